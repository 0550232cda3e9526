<robot name="flapper">
  <link name="trunk">
    <inertial>
      <mass value="2"/>
      <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry>
        <box size="0.2 0.2 0.1"/>
      </geometry>
    </collision>
  </link>
  <link name="tail">
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <collision>
      <geometry>
        <mesh filename="wedge.obj"/>
      </geometry>
    </collision>
  </link>
  <joint name="wag" type="revolute">
    <parent link="trunk"/>
    <child link="tail"/>
    <origin xyz="0.12 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.7" upper="0.7" effort="2" velocity="6"/>
  </joint>
  <rabbitstew_mesh kind="hulls" of="wedge.obj [1, 1, 1]" data="0 0 0 0.2 0 0 0 0.1 0 0 0 0.1"/>
</robot>
