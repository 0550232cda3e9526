<mujoco>
  <asset>
    <mesh file="wedge.obj"/>
  </asset>
  <worldbody>
    <body name="trunk" pos="0 0 0.05">
      <freejoint/>
      <geom type="box" size="0.1 0.1 0.05"/>
      <body name="tail" pos="0.12 0 0">
        <joint name="wag" axis="0 1 0" range="-40 40"/>
        <geom type="mesh" mesh="wedge"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position name="wag" joint="wag" kp="2"/>
  </actuator>
  <keyframe>
    <key name="home" qpos="0 0 0.05 1 0 0 0 -0.1"/>
  </keyframe>
  <rabbitstew_mesh kind="hull" of="wedge.obj [1, 1, 1]" data="0 0 0 0.2 0 0 0 0.1 0 0 0 0.1"/>
  <rabbitstew_mesh kind="legacy mass" of="wedge.obj [1, 1, 1]" data="0.00033333336 0.05 0.025 0.025 0.00000021897658 0.0000006976901 0.0000005833333 0.37951827 0.049116105 -0.11857669 0.91623855"/>
  <rabbitstew_mesh kind="looks" of="wedge.obj [1, 1, 1]" data="0 0 0 0 0.1 0 0.2 0 0 0 0 0.1;0 1 2 0 2 3 0 3 1 2 1 3"/>
</mujoco>
