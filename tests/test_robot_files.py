"""A robot starts as its file has it, its joints move, and a refusal gives every cause."""

from itertools import product

import mujoco
import numpy as np
import pytest
from robot_files import champion, export, run, simulate, trace, write_study

# A trunk on four servos, which as written start outside their range.
LEGS = "".join(
    f'<body name="leg{k}" pos="{x} {y} 0"><joint name="hip{k}" axis="0 {x} 0" range="0.5 3" ref="0.1"/>'
    f'<geom type="capsule" size="0.02" fromto="0 0 0 {x} 0 0"/></body>'
    for k, (x, y) in enumerate(product([-0.2, 0.2], [-0.15, 0.15]))
)
TABLE = f"""<mujoco>
  <compiler angle="radian"/><option timestep="0.0005" integrator="implicitfast"/>
  <worldbody><body name="trunk" pos="0 0 1"><freejoint/><geom type="box" size="0.2 0.1 0.02"/>
    {LEGS}
  </body></worldbody>
  <actuator>{"".join(f'<position joint="hip{k}" kp="60" kv="2"/>' for k in range(4))}</actuator>
  <keyframe>
    <key name="tossed" qpos="1 2 3 0.5 0.5 0.5 -0.5 0.6 1 1.4 2" ctrl="1 2 0.7 1.5"/>
    <key name="home" qpos="0 0 0.2 1 0 0 0 1.2 1.2 1.2 1.2" ctrl="1.2 1.2 1.2 1.2"/>
  </keyframe>
</mujoco>"""


def link(name):
    return f"""<link name="{name}">
      <inertial><mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.01"/></inertial>
      <collision><geometry><box size="0.3 0.2 0.1"/></geometry></collision></link>"""


def joint(parent, child, kind):
    return f"""<joint name="{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>
      <origin xyz="0.02 0 0.01"/><axis xyz="0 0 1"/><limit effort="0.1" velocity="50"/></joint>"""


@pytest.mark.parametrize("seconds", [0, 0.2])
def test_a_scene_starts_from_a_keyframe_as_in_mujoco(binary, tmp_path, seconds):
    (tmp_path / "table.xml").write_text(TABLE)
    model = mujoco.MjModel.from_xml_string(TABLE)
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("tossed").id)
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    mujoco.mj_kinematics(model, data)
    ours = simulate(binary, tmp_path / "table.xml", seconds, "--keyframe=tossed")
    np.testing.assert_allclose(np.stack(ours.position), data.xipos[1:], atol=2e-3 if seconds else 1e-5)


@pytest.mark.parametrize(
    ("keys", "angle"),
    [("", 1.2), (", pose = { hip0 = 1.5, hip1 = 1.5, hip2 = 1.5, hip3 = 1.5 }", 1.5)],
)
def test_a_robot_stands_in_its_pose_while_its_brain_is_silent(binary, tmp_path, keys, angle):
    (tmp_path / "table.xml").write_text(TABLE)
    steps = trace(
        binary, champion(binary, tmp_path, f'kind = "file", path = "table.xml", reach = 0.001{keys}')
    )
    # A trace counts from the pose as it is written, which is the joints' `ref`.
    assert steps.filter(regex=r"hip\d.position").to_numpy() == pytest.approx(angle - 0.1, abs=0.02)
    assert steps["trunk.z"].to_numpy() == pytest.approx(0.2 * np.sin(angle - 0.1) + 0.02, abs=3e-3)
    assert steps["trunk.qw"].to_numpy() == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("middle", ["fixed", "continuous"])
def test_links_that_overlap_as_drawn_do_not_jam(binary, tmp_path, middle):
    links = link("base") + link("middle") + link("rotor")
    joints = joint("base", "middle", middle) + joint("middle", "rotor", "continuous")
    (tmp_path / "stack.urdf").write_text(f'<robot name="stack">{links}{joints}</robot>')
    (tmp_path / "controls.csv").write_text("time,rotor\n0,0.1\n")
    ends = simulate(binary, tmp_path / "stack.urdf", 0.5, f"--controls={tmp_path / 'controls.csv'}")
    w, _, _, z = ends.orientation["rotor"]
    # Nothing but the rotor's own motor turns it: ½ · (0.1 N·m / 0.01 kg·m²) · (0.5 s)².
    assert 2 * np.arctan2(z, w) == pytest.approx(1.25, rel=0.01)

    body = 'kind = "file", path = "stack.urdf", base = "fixed"'
    assert np.ptp(trace(binary, champion(binary, tmp_path, body, seconds=1))["rotor.position"]) > 0.1


FAULTY_MJCF = """<mujoco><worldbody><body><joint name="j"/><geom size="0.1"/>
    <geom type="mesh" mesh="lost"/>
    <geom type="box" size="1 1"/>
    <composite/></body></worldbody>
    <tendon><spatial range="0 1"><geom geom="pulley"/></spatial></tendon>
    <actuator><muscle joint="j"/>
    <motor joint="k"/></actuator></mujoco>"""
FAULTY_URDF = """<robot name="r"><link name="a">
    <collision><geometry><mesh filename="lost.stl"/></geometry></collision></link>
    <link name="b"><collision><geometry><sphere radius="0"/></geometry></collision></link>
    <link name="c"><inertial/></link>
    <joint name="j" type="screw"><parent link="a"/><child link="b"/></joint>
    <joint name="k" type="revolute"><parent link="b"/><child link="c"/><axis xyz="0 0 0"/></joint></robot>"""


@pytest.mark.parametrize(
    ("name", "text"), [("robot.xml", FAULTY_MJCF), ("robot.urdf", FAULTY_URDF)], ids=["mjcf", "urdf"]
)
def test_a_refusal_lists_every_cause(binary, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    study = write_study(tmp_path, f'kind = "file", path = "{name}"')
    for command in [("simulate", tmp_path / name, "--seconds=0"), ("check", study)]:
        refusal = run(binary, *command, status=2).stderr
        # Each line but the first has one fault.
        assert all(f"{name}:{line}: " in refusal for line in range(2, text.count("\n") + 2)), refusal


# A parallelogram, whose far side is a rod that `connect` ties to the second leg.
PARALLELOGRAM = """<mujoco><compiler angle="radian"/><default><joint axis="0 1 0" damping="0.1"/>
  <geom type="capsule" size="0.01" contype="0"/></default><worldbody>
  <body pos="0 0 1"><joint name="first"/><geom fromto="0 0 0 0 0 -0.2"/>
    <body name="rod" pos="0 0 -0.2"><joint name="rod"/><geom fromto="0 0 0 0.3 0 0"/></body></body>
  <body name="second" pos="0.3 0 1"><joint name="second"/><geom fromto="0 0 0 0 0 -0.2"/></body></worldbody>
  <equality><connect body1="rod" body2="second" anchor="0.3 0 0"/></equality>
  <actuator><motor joint="first"/></actuator></mujoco>"""


def test_the_rest_of_a_loop_follows_a_posed_joint(binary, tmp_path):
    (tmp_path / "robot.xml").write_text(PARALLELOGRAM)
    start = trace(
        binary, champion(binary, tmp_path, 'kind = "file", path = "robot.xml", pose.first = 0.9')
    ).iloc[0]
    assert [start[f"{it}.position"] for it in ("first", "rod", "second")] == pytest.approx(
        [0.9, -0.9, 0.9], abs=2e-3
    )

    study = write_study(tmp_path, 'kind = "file", path = "robot.xml", pose = { first = 0.9, second = -0.5 }')
    assert "cannot close" in run(binary, "check", study, status=2).stderr


def test_a_robot_that_leaves_friction_to_its_floor_grips_without_that_floor(binary, tmp_path):
    (
        tmp_path / "robot.xml"
    ).write_text("""<mujoco><default><geom condim="1" friction="0.7"/></default><worldbody>
      <body><freejoint/><geom size="0.1"/><body pos="0.3 0 0"><joint name="j"/><geom size="0.1"/></body></body>
      </worldbody><actuator><motor joint="j"/></actuator></mujoco>""")
    exported = export(binary, champion(binary, tmp_path, 'kind = "file", path = "robot.xml"'), "out.xml")
    foot = mujoco.MjModel.from_xml_path(str(exported)).geom(1)
    assert foot.condim[0] >= 3 and foot.friction[0] == pytest.approx(0.7)
