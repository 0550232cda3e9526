"""Loops, tendons, actuators, contacts and fluids move a mechanism as they do in MuJoCo."""

import mujoco
import numpy as np
import pytest
from robot_files import FREE_FALL, champion, export, simulate, trace

from engines import in_mujoco, in_rabbitstew

# MuJoCo's constraints are soft, unless they are told otherwise.
SCENE = """<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.0002" integrator="implicitfast" cone="elliptic"/>
  <default>
    <geom solref="0.001 1"/><pair solref="0.001 1"/>
    <equality solref="0.0004 1" solimp="0.999 0.999"/><tendon solreflimit="0.002 1" solimplimit="0.999 0.999"/>
  </default>
  <worldbody>{bodies}</worldbody>{rest}
</mujoco>"""
# Two arms side by side, each with two hinges.
ARMS = "".join(
    f"""<body name="upper{k}" pos="{x} 0 1">
      <joint name="shoulder{k}" axis="0 1 0" damping="0.05" ref="{0.2 * k}"/>
      <geom type="capsule" size="0.03" fromto="0 0 0 0.2 0 -0.2" contype="0" conaffinity="0"/>
      <body name="lower{k}" pos="0.2 0 -0.2">
        <joint name="elbow{k}" axis="0 1 0" damping="0.05" armature="0.002"/>
        <geom type="box" size="0.15 0.02 0.03" pos="{reach / 2} 0 0" contype="0" conaffinity="0"/>
        <site name="hand{k}" pos="{reach} 0 0" euler="0 {0.5 * k} 0"/>
      </body>
    </body>"""
    for k, (x, reach) in enumerate([(0, 0.3), (0.45, -0.15)])
)
LOAD = """<body name="load" pos="0.5 0.1 0.7" euler="0.3 0.2 0.1">
  <freejoint/><geom type="box" size="0.03 0.04 0.05" contype="0" conaffinity="0"/>
  <site name="rotor" pos="0.01 0 0.02" euler="1 0 0"/>
</body>"""
SERVO = '<actuator><position name="a" joint="shoulder0" kp="20" {}/></actuator>'


def tendon(attributes, rest=""):
    terms = '<joint joint="shoulder1" coef="0.5"/><joint joint="elbow0" coef="-1"/>'
    return f'<tendon><fixed name="t" {attributes}>{terms}</fixed></tendon>{rest}'


def equality(text):
    return f"<equality><{text}/></equality>"


def actuator(text):
    return f'<actuator><{text} name="a"/></actuator>'


def assert_follows(binary, scene, plain, tolerance=2e-3):
    """`plain` is the scene without the feature under test, and must end somewhere else."""
    effect = 0
    for seconds in (0.2, 0.6):
        ours, theirs = in_rabbitstew(binary, scene, seconds), in_mujoco(scene, seconds)
        np.testing.assert_allclose(ours.masses, theirs.masses, rtol=1e-5)
        np.testing.assert_allclose(ours.positions, theirs.positions, atol=tolerance)
        cosines = np.abs((ours.orientations * theirs.orientations).sum(axis=1))
        assert 2 * np.arccos(min(cosines.min(), 1)) < 15 * tolerance
        effect = max(effect, np.abs(in_mujoco(plain, seconds).positions - theirs.positions).max())
    assert effect > 10 * tolerance


FEATURES = {
    "connect": equality('connect body1="lower0" body2="lower1" anchor="0.3 0 0"'),
    "connect sites": equality('connect site1="hand0" site2="hand1"'),
    "connect to the world": equality('connect body1="load" anchor="0.1 0 0.1"'),
    "weld": equality('weld body1="lower0" body2="load"'),
    "weld with an anchor": equality('weld body1="load" body2="lower1" anchor="0.1 0 0.05"'),
    "weld to the world": equality('weld body1="lower0"'),
    "joint": equality('joint joint1="elbow0" joint2="shoulder1" polycoef="0 -0.7 0.4 0.2 0.1"'),
    "locked joint": equality('joint joint1="shoulder1"'),
    "tendon equality": tendon("", equality('tendon tendon1="t"')),
    "tendon limit": tendon('range="0.05 0.15"'),
    "tendon spring": tendon('stiffness="15" damping="0.3"'),
    "tendon spring with slack": tendon('stiffness="9" springlength="0.6 0.9"'),
    "tendon motor": tendon("", actuator('motor tendon="t" gear="0.5"')),
    "tendon servo": tendon("", actuator('position tendon="t" kp="3" kv="0.1" gear="2"')),
    "spatial tendon": """<tendon><spatial stiffness="90"><site site="hand1"/><site site="rotor"/></spatial>
      </tendon>""",
    "site": actuator('motor site="hand1" gear="1 0 3 0 0.2 0"'),
    "site on a free body": actuator('motor site="rotor" gear="0 2 0 0 0 0.003"'),
}


@pytest.mark.parametrize("name", FEATURES)
def test_equalities_tendons_and_sites(binary, name):
    scene, plain = (SCENE.format(bodies=ARMS + LOAD, rest=rest) for rest in (FEATURES[name], ""))
    assert_follows(binary, scene, plain)


@pytest.mark.parametrize(
    "name", ["connect", "weld", "joint", "tendon equality", "tendon servo", "spatial tendon", "site"]
)
def test_a_mechanism_moves_alike_in_a_study_and_once_exported(binary, tmp_path, name):
    bodies = ARMS + LOAD.replace("<freejoint/>", '<joint axis="1 1 0" pos="0.1 0 0"/>')
    motor = '<actuator><motor name="b" joint="elbow1" gear="0.3"/></actuator>'
    (tmp_path / "arms.xml").write_text(
        SCENE.format(bodies=f"<body>{bodies}</body>", rest=FEATURES[name] + motor)
    )
    path = champion(binary, tmp_path, 'kind = "file", path = "arms.xml"', FREE_FALL + "timestep = 0.0002")
    steps, model = trace(binary, path), mujoco.MjModel.from_xml_path(str(export(binary, path, "export.xml")))
    data = mujoco.MjData(model)
    for row in steps[[f"{model.actuator(k).name}.command" for k in range(model.nu)]].to_numpy()[1:]:
        data.ctrl = row
        mujoco.mj_step(model, data)
    mujoco.mj_kinematics(model, data)
    for part in ("lower0", "lower1", "load"):
        ours = steps[[f"{part}.{axis}" for axis in "xyz"]].to_numpy()
        np.testing.assert_allclose(ours[-1], data.body(part).xpos, atol=3e-3)
    assert steps["elbow1.position"].abs().max() > 0.1


@pytest.mark.parametrize(
    "gearing",
    [
        equality('joint joint1="elbow0" joint2="shoulder1" polycoef="0 0.3"'),
        tendon('stiffness="20" damping="0.1"'),
    ],
    ids=["equality", "tendon"],
)
def test_gears_stay_in_mesh_over_whole_turns(binary, gearing):
    wheels = "".join(
        f'<body pos="{k} 0 0"><joint name="{name}"/><geom size="0.05" pos="0.05 0 0"/></body>'
        for k, name in enumerate(["shoulder1", "elbow0"])
    )
    drive = actuator('general joint="shoulder1" gainprm="0" biastype="affine" biasprm="0.15"')
    assert_follows(binary, *(SCENE.format(bodies=wheels, rest=it + drive) for it in (gearing, "")))


@pytest.mark.parametrize(
    ("template", "feature"),
    [
        (SERVO, 'dampratio="1"'),
        (SERVO.replace("kp", 'gear="2" kp'), 'dampratio="0.4"'),
        (SERVO.replace("shoulder0", "elbow1"), 'dampratio="9"'),
        (SERVO.replace("kp", 'kv="1" kp'), 'timeconst="0.2"'),
        (actuator('general joint="shoulder0" gainprm="3" {}'), 'dyntype="filter" dynprm="0.2"'),
        (actuator('general joint="shoulder0" gainprm="3" {}'), 'dyntype="filterexact" dynprm="0.1"'),
    ],
)
def test_damping_ratios_and_filters(binary, template, feature):
    scene, plain = (SCENE.format(bodies=ARMS, rest=template.format(it)) for it in (feature, ""))
    assert_follows(binary, scene, plain, 1e-3)


@pytest.mark.parametrize(("body", "share"), [("lower0", 1), ("upper1", 2.5), ("load", 0.5)])
def test_gravity_compensation(binary, body, share):
    plain = SCENE.format(bodies=ARMS + LOAD, rest="")
    assert_follows(binary, plain.replace(f'name="{body}"', f'name="{body}" gravcomp="{share}"'), plain)


@pytest.mark.parametrize(
    "fluid", ['density="300"', 'viscosity="0.5"', 'density="20" viscosity="0.1" wind="3 1 0"']
)
def test_a_simple_fluid(binary, fluid):
    scene, plain = (SCENE.format(bodies=ARMS + LOAD, rest=f"<option {it}/>") for it in (fluid, ""))
    assert_follows(binary, scene, plain)


def slope(floor="", block="", rest=""):
    """A flat block, on a floor that is as good as tilted by 27°."""
    bodies = f"""<geom name="floor" type="plane" size="1 1 1" {floor}/>
      <body pos="0 0 0.02"><freejoint/><geom name="block" type="box" size="0.1 0.1 0.02" {block}/></body>"""
    return SCENE.format(bodies=bodies, rest=f'<option gravity="5 0 -10"/>{rest}')


def pair(attributes):
    return f'<contact><pair geom1="floor" geom2="block" {attributes}/></contact>'


@pytest.mark.parametrize(
    "scene",
    [
        slope(block='priority="1" friction="0.2"'),
        slope(floor='priority="2" friction="0.3"', block='priority="1" friction="0.1"'),
        slope(block='priority="1" condim="1"'),
        slope(rest=pair('friction="0.2 0.2"')),
        slope(rest=pair('condim="1"')),
        slope(block='contype="0" conaffinity="0"', rest=pair('friction="0.3 0.3"')),
    ],
    ids=["priority", "higher priority", "slippery priority", "pair", "slippery pair", "masked pair"],
)
def test_priorities_and_pairs_decide_on_friction(binary, scene):
    assert_follows(binary, scene, slope(), 5e-3)


def test_an_ellipsoid_rocks_on_the_floor(binary):
    # Tilted by 0.5 rad about Y, it just touches.
    height = np.hypot(0.2 * np.sin(0.5), 0.1 * np.cos(0.5))
    bodies = f"""<geom type="plane" size="1 1 1"/>
      <body pos="0 0 {height}" euler="0 0.5 0"><freejoint/>
        <geom type="ellipsoid" size="0.2 0.15 0.1"/></body>"""
    scene = SCENE.format(bodies=bodies, rest="")
    assert_follows(
        binary, scene, scene.replace('"ellipsoid" size="0.2 0.15 0.1"', f'"sphere" size="{height}"')
    )


def test_a_joint_that_mimics_another_moves_as_under_a_joint_equality(binary, tmp_path):
    def link(name, parent, mimic=""):
        return f"""<link name="{name}"><inertial><origin xyz="0.2 0 0"/><mass value="1"/>
          <inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/></inertial></link>
          <joint name="{name}" type="continuous"><parent link="{parent}"/><child link="{name}"/>
          <origin xyz="0.4 0 0"/><axis xyz="0 1 0"/>{mimic}</joint>"""

    links = link("a", "world") + link("b", "a", '<mimic joint="a" multiplier="-0.5"/>')
    (tmp_path / "finger.urdf").write_text(f'<robot name="finger"><link name="world"/>{links}</robot>')
    inertial = '<inertial pos="0.2 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>'
    bodies = "".join(f'<body pos="0.4 0 0"><joint name="{it}" axis="0 1 0"/>{inertial}' for it in "ab")
    coupling = equality('joint joint1="b" joint2="a" polycoef="0 -0.5"')
    coupled, plain = (
        in_mujoco(SCENE.format(bodies=bodies + 2 * "</body>", rest=it), 0.4) for it in (coupling, "")
    )
    ours = np.stack(simulate(binary, tmp_path / "finger.urdf", 0.4).position)
    np.testing.assert_allclose(ours, coupled.positions, atol=5e-3)
    assert np.abs(ours - plain.positions).max() > 0.05
