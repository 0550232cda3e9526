"""MJCF and URDF mean the same to `simulate` as to MuJoCo, however they are spelt."""

import xml.etree.ElementTree as ET
from importlib.resources import files
from itertools import count

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engines import in_mujoco, in_rabbitstew

GYMNASIUM = "ant half_cheetah hopper humanoid inverted_double_pendulum pusher reacher swimmer walker2d_v5"


def numbers(values):
    return " ".join(f"{value:.6f}" for value in np.ravel(values))


def assert_moves_alike(binary, xml, seconds):
    ours, theirs = in_rabbitstew(binary, xml, seconds), in_mujoco(xml, seconds)
    np.testing.assert_allclose(ours.masses, theirs.masses, rtol=1e-5)
    np.testing.assert_allclose(ours.positions, theirs.positions, atol=1e-3)
    np.testing.assert_allclose(np.abs((ours.orientations * theirs.orientations).sum(axis=1)), 1, atol=2e-5)


def tensor(rng):
    """The XX, YY, ZZ, XY, XZ and YZ entries of the inertia of a solid."""
    axes = Rotation.from_quat(rng.normal(0, 1, 4)).as_matrix()
    return (axes @ np.diag(rng.uniform(0.02, 0.039, 3)) @ axes.T)[[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]]


def idiomatic_mjcf(seed):
    """A random mechanism that uses each of the format's shorthands, and has no contacts or limits."""
    rng, actuators = np.random.default_rng(seed), []
    unit, per_radian = [("degree", 180 / np.pi), ("radian", 1)][seed % 2]

    def maybe(text):
        return rng.choice([text, ""])

    def some(size, spread=1.0):
        return numbers(rng.normal(0, spread, size))

    def placement():
        spellings = [f'quat="{some(4)}"', f'xyaxes="{some(6)}"', f'zaxis="{some(3)}"', 'zaxis="0 0 -1"', ""]
        spellings += [f'euler="{some(3, per_radian)}"', f'axisangle="{some(3)} {some(1, per_radian)}"']
        return f'pos="{some(3, 0.15)}" {rng.choice(spellings)}'

    def of_class(attribute="class"):
        return maybe(f'{attribute}="{rng.choice(["heavy", "stiff", "main"])}"')

    def framed(text):
        return rng.choice([text, text, f"<frame {placement()} {of_class('childclass')}>{text}</frame>"])

    def geom():
        shape = rng.choice(["box", "cylinder", "capsule"])
        place = rng.choice([placement(), f'fromto="{some(6, 0.15)}"'])
        size = maybe(f'size="{numbers(rng.uniform(0.05, 0.1, rng.integers(1, 4)))}"')
        return framed(f'<geom type="{shape}" {place} {size} {of_class()}/>')

    def inertial():
        diagonal = f'{placement()} diaginertia="{numbers(rng.uniform(0.02, 0.039, 3))}"'
        full = f'pos="{some(3, 0.1)}" fullinertia="{numbers(tensor(rng))}"'
        return maybe(f'<inertial mass="2" {rng.choice([diagonal, full])}/>')

    def joint(kind):
        name, scale = f"j{len(actuators)}", per_radian if kind == "hinge" else 0.3
        general = 'general gainprm="2" biastype="affine" biasprm="0.3 -4 -0.2"'
        drive = rng.choice(["motor", "position", 'position kp="5"', "velocity", general])
        actuators.append(f'<{drive} name="{name}" joint="{name}" {of_class()}/>')
        rests = " ".join(maybe(f'{it}="{some(1, 0.3 * scale)}"') for it in ("ref", "springref"))
        return f'<joint name="{name}" type="{kind}" axis="{some(3)}" {rests} {of_class()}/>'

    def body(depth, joints=None):
        kinds = [[], ["hinge"], ["slide"], ["hinge", "hinge"], ["slide", "hinge"]][rng.integers(5)]
        inside = (joints or "".join(framed(joint(kind)) for kind in kinds)) + inertial() + geom() + geom()
        children = "".join(body(depth - 1) for _ in range(rng.integers(1, 3) if depth else 0))
        return framed(f"<body {placement()} {of_class('childclass')}>{inside}{children}</body>")

    bodies = body(2, "<freejoint/>") + body(1, joint("hinge"))
    masses = ['settotalmass="40"', 'inertiafromgeom="true"', 'boundmass="3" boundinertia="0.03"', ""]
    return f"""<mujoco>
      <compiler angle="{unit}" eulerseq="{rng.choice(["xyz", "ZYX", "zxZ"])}" {rng.choice(masses)}/>
      <option timestep="0.0001" integrator="implicitfast"/>
      <default>
        <geom contype="0" conaffinity="0" size="0.06 0.07 0.08"/><joint armature="0.02"/>
        <default class="heavy">
          <geom density="2000" size="0.09"/><joint damping="0.5" pos="0.1 0 0"/><position kp="9" kv="0.1"/>
          <default class="stiff">
            <geom mass="1"/><joint stiffness="6"/><general gear="-2" ctrlrange="-0.5 0.7"/>
          </default>
        </default>
      </default>
      <worldbody>{bodies}</worldbody><actuator>{"".join(actuators)}</actuator></mujoco>"""


def urdf(seed):
    """A random tree that swings from a fixed base."""
    rng, labels = np.random.default_rng(seed), count()

    def origin():
        return f'<origin xyz="{numbers(rng.normal(0, 0.2, 3))}" rpy="{numbers(rng.normal(0, 1, 3))}"/>'

    def link(parent, depth):
        name, kind = f"l{next(labels)}", rng.choice(["revolute", "continuous", "prismatic", "fixed"])
        entries = zip(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"], tensor(rng), strict=True)
        inertia = " ".join(f'{key}="{value}"' for key, value in entries)
        return f"""
          <link name="{name}"><inertial>{origin()}<mass value="1.5"/><inertia {inertia}/></inertial></link>
          <joint name="{name}" type="{kind}">
            <parent link="{parent}"/><child link="{name}"/>{origin()}
            <axis xyz="{numbers(rng.normal(0, 1, 3))}"/><dynamics damping="{rng.choice([0, 0.4])}"/>
            <limit lower="-9" upper="9" effort="1" velocity="99"/>
          </joint>""" + "".join(link(name, depth - 1) for _ in range(rng.integers(1, 3) if depth else 0))

    settings = '<compiler fusestatic="false"/>'
    return f'<robot name="r"><mujoco>{settings}</mujoco><link name="world"/>{link("world", 3)}</robot>'


@pytest.mark.parametrize("seed", range(30))
def test_the_shorthands_of_mjcf(binary, seed):
    assert_moves_alike(binary, idiomatic_mjcf(seed), 0.2)


@pytest.mark.parametrize("seed", range(10))
def test_urdf(binary, seed):
    assert_moves_alike(binary, urdf(seed), 0.1)


@pytest.mark.parametrize("name", GYMNASIUM.split())
def test_gymnasiums_robots_in_free_flight(binary, name):
    root = ET.fromstring((files("gymnasium") / f"envs/mujoco/assets/{name}.xml").read_text())
    for option in root.findall("option"):
        root.remove(option)
    option = ET.SubElement(root, "option", timestep="0.00002", integrator="implicitfast")
    ET.SubElement(option, "flag", contact="disable", limit="disable")
    for index, actuator in enumerate(root.iterfind("actuator/*")):
        actuator.set("name", f"m{index}")
    assert_moves_alike(binary, ET.tostring(root, encoding="unicode"), 0.06)
