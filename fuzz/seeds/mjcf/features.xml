<mujoco model="Käfer">
<compiler settotalmass="3" boundinertia="0" eulerseq="xyz"/><option timestep="0.002" gravity="0 0 -9"/>
<default><joint damping="1" armature="0"/><default class="leg"><geom type="capsule" size="0.1"/></default></default>
<worldbody><geom type="plane" zaxis="0 0 1"/><body name="a" pos="0 0 1"><joint type="free" damping="0"/>
<inertial mass="1" fullinertia="1 1 1 0 0 0"/><geom type="box" size="1 1 1" condim="1"/><frame euler="0 0 1">
<body name="b" childclass="leg"><joint name="j" type="hinge" range="-1 1" ref="0" frictionloss="1"/>
<joint name="k" type="ball" range="0 1" stiffness="1"/><geom fromto="0 0 0 1 0 0" density="1"/></body>
</frame></body></worldbody><contact><exclude body1="a" body2="b"/></contact>
<actuator><position joint="j" kp="1" kv="0" gear="1" forcerange="-1 1"/><motor joint="k" gear="0 1" ctrlrange="0 1"/>
</actuator></mujoco>
