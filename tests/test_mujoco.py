"""Wherever the motion is smooth, `simulate` and MuJoCo must agree on all the MJCF that we read."""

import re

import numpy as np
import pytest

import creatures
from engines import in_mujoco, in_rabbitstew, in_rapier


def numbers(values):
    return " ".join(f"{value:.5f}" for value in np.ravel(values))


def mechanism(seed):
    """A random tree with every shape, joint and actuator, several to a body, and no contacts or limits."""
    rng, actuators = np.random.default_rng(seed), []

    def placement(spread):
        return f'pos="{numbers(rng.normal(0, spread, 3))}" quat="{numbers(rng.normal(0, 1, 4))}"'

    def geom():
        shape = rng.choice(["box", "sphere", "cylinder", "capsule"])
        weight = rng.choice(['density="600"', 'mass="1.5"', ""])
        size = numbers(rng.uniform(0.05, 0.12, 3))
        return f'<geom type="{shape}" size="{size}" {placement(0.05)} {weight} contype="0" conaffinity="0"/>'

    def joint(kind):
        name, gear = f"j{len(actuators)}", rng.choice([-1.5, 0.7])
        drives = ["motor", 'motor ctrlrange="-0.5 0.2"', 'motor forcerange="-0.3 0.6"']
        if kind == "ball":
            gear = numbers(rng.normal(0, 1, 3))
        else:
            drives += ['position kp="8" kv="0.3"', 'position kp="30" forcerange="-1 1"', 'velocity kv="0.5"']
        actuators.append(f'<{rng.choice(drives)} name="{name}" joint="{name}" gear="{gear}"/>')
        passive = rng.choice(["", 'damping="0.3"', 'stiffness="4"', 'armature="0.05"'])
        rest = {"hinge": 'springref="20"', "slide": 'springref="0.1"', "ball": ""}[kind]
        axis, anchor = numbers(rng.normal(0, 1, 3)), numbers(rng.normal(0, 0.1, 3))
        return f'<joint name="{name}" type="{kind}" axis="{axis}" pos="{anchor}" {passive} {rest}/>'

    def body(depth, joints=None):
        kinds = [[], ["hinge"], ["hinge"], ["slide"], ["ball"], ["slide", "hinge"]][rng.integers(6)]
        inside = (joints or "".join(map(joint, kinds))) + "".join(geom() for _ in range(rng.integers(1, 3)))
        children = "".join(body(depth - 1) for _ in range(rng.integers(1, 3) if depth else 0))
        return f"<body {placement(0.2)}>{inside}{children}</body>"

    bodies = body(2, "<freejoint/>") + body(1, joint("hinge"))
    return (
        f'<mujoco><option timestep="0.0001" gravity="1 -2 -9" integrator="implicitfast"/>'
        f"<worldbody>{bodies}</worldbody><actuator>{''.join(actuators)}</actuator></mujoco>"
    )


@pytest.mark.parametrize("seed", range(30))
def test_free_motion_matches(binary, seed):
    xml = mechanism(seed)
    ours, theirs = in_rabbitstew(binary, xml, 0.3), in_mujoco(xml, 0.3)
    np.testing.assert_allclose(ours.masses, theirs.masses, rtol=1e-5)
    np.testing.assert_allclose(ours.positions, theirs.positions, atol=1e-3)
    np.testing.assert_allclose(np.abs((ours.orientations * theirs.orientations).sum(axis=1)), 1, atol=2e-5)


@pytest.mark.parametrize("condim", [3, 4, 6])
def test_a_ball_rolls_about_as_far_against_each_kind_of_friction(binary, condim):
    xml = f"""<mujoco><option timestep="0.0005" gravity="1 0 -9.81" cone="elliptic"/><worldbody>
        <geom type="plane" size="0 0 1" friction="1 0.005 0.005"/>
        <body pos="0 0 0.1"><freejoint/><geom size="0.1" condim="{condim}"/></body></worldbody></mujoco>"""
    ours, theirs = in_rabbitstew(binary, xml, 2), in_mujoco(xml, 2)
    # Rolling friction takes its share of the radius, times the weight, from the pull.
    pull = 1 - (condim == 6) * 0.005 / 0.1 * 9.81
    assert ours.positions[0, 0] == pytest.approx(5 / 7 * pull * 2, rel=0.01)
    assert ours.positions[0, 0] == pytest.approx(theirs.positions[0, 0], rel=0.15)


def test_a_planar_robot_goes_nowhere_in_a_vacuum(binary):
    xml = """<mujoco><option timestep="0.005" gravity="0 0 0"/><worldbody><body>
        <joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/><joint axis="0 1 0"/>
        <geom type="capsule" fromto="0 0 0 0.4 0 0" size="0.04" mass="2"/>
        <body><joint name="waist" axis="0 1 0" range="-80 80" damping="0.1"/>
          <geom type="capsule" fromto="0 0 0 -0.4 0 0" size="0.04" mass="1"/></body></body></worldbody>
        <actuator><motor name="waist" joint="waist" gear="10"/></actuator></mujoco>"""
    start, end = (in_rabbitstew(binary, xml, seconds) for seconds in (0, 10))
    assert np.abs(end.positions - start.positions).max() > 0.02
    np.testing.assert_allclose(end.masses @ end.positions, start.masses @ start.positions, atol=1e-5)


@pytest.mark.parametrize("peer", [in_mujoco, in_rapier])
def test_a_caterpillar_crawls_about_as_far(binary, peer):
    xml = creatures.scene(creatures.caterpillar()).replace('timestep="0.005"', 'timestep="0.002"')
    start = in_rabbitstew(binary, xml, 0).positions.mean(axis=0)
    ours, theirs = (
        end.positions.mean(axis=0) - start for end in (in_rabbitstew(binary, xml, 10), peer(xml, 10))
    )
    assert abs(theirs[0]) > 0.5
    assert ours[0] == pytest.approx(theirs[0], rel=0.25)


@pytest.mark.parametrize("parts", [9, 17, 40, 100])
def test_creatures_of_many_parts_move_alike_in_free_fall(binary, parts):
    for creature in (
        creatures.chain(parts),
        creatures.random_creature(np.random.default_rng(parts), parts, 0),
    ):
        xml = creatures.scene(creature).replace('timestep="0.005"', 'timestep="0.0001"')
        xml = re.sub(' range="[^"]*"', "", xml).replace("<geom ", '<geom contype="0" conaffinity="0" ')
        start, ours, theirs = (
            in_rabbitstew(binary, xml, 0),
            in_rabbitstew(binary, xml, 0.1),
            in_mujoco(xml, 0.1),
        )
        assert np.ptp(theirs.positions - start.positions, axis=0).max() > 0.02
        assert ours.positions == pytest.approx(theirs.positions, abs=2e-3)
