<mujoco>
  <asset><mesh file="wedge.obj"/></asset>
  <worldbody>
    <body name="trunk" pos="0 0 0.05">
      <freejoint/>
      <geom type="box" size="0.1 0.1 0.05"/>
      <body name="tail" pos="0.12 0 0"><joint name="wag" axis="0 1 0" range="-40 40"/><geom type="mesh" mesh="wedge"/></body>
    </body>
  </worldbody>
  <actuator><position name="wag" joint="wag" kp="2"/></actuator>
  <keyframe><key name="home" qpos="0 0 0.05 1 0 0 0 -0.1"/></keyframe>
</mujoco>
