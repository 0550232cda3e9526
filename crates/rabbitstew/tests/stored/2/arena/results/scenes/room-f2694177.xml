<mujoco>
  <worldbody>
    <geom name="wall" type="box" size="0.05 1 0.4" pos="2 0 0.4" friction="0.5"/>
    <body name="door" pos="1 0.5 0.45">
      <joint axis="0 0 1" range="0 90" damping="0.1"/>
      <geom type="box" size="0.02 0.4 0.4" pos="0 0.4 0"/>
      <body name="handle" pos="0.05 0.7 0"><joint axis="1 0 0"/><geom type="capsule" size="0.01 0.05"/></body>
    </body>
    <body name="crate" pos="-1 0 0.3"><freejoint/><geom type="cylinder" size="0.2 0.2" mass="2"/></body>
  </worldbody>
</mujoco>
