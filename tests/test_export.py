"""An exported body is the same body in MuJoCo. `benches/exchange.py` tries many more."""

from dataclasses import astuple
from importlib.resources import files

import mujoco
import numpy as np
import pytest

import exchange

STUDY = """
generations = {generations}
analysis = {{ trials = 1, audit = false }}
populations.a = {{ size = 12, body = {{ {body} }}, brain.kind = "oscillator" }}

[world]
kind = "walk"
seconds = {seconds}
fitness = "distance * upright / {seconds}"
heading_degrees = 0
{world}
"""
SPACE = 'gravity = 0\nsettle = false\nterrain.kind = "none"\ntimestep = 0.001'


def champion(binary, folder, body, generations=1, seconds=0.2, world=""):
    study = folder / "study.toml"
    study.write_text(STUDY.format(body=body, generations=generations, seconds=seconds, world=world))
    return exchange.Specimen(binary, exchange.evolve(binary, str(study), folder / "out", "--threads=1")[0])


def gymnasium(name):
    return str(files("gymnasium") / f"envs/mujoco/assets/{name}.xml")


def assert_matches(specimen, mass):
    gaps = exchange.gaps(specimen, mass)
    assert np.max(astuple(gaps)) <= exchange.TOLERANCE, gaps


def test_evolved_bodies_match(binary, tmp_path):
    for path in exchange.evolve_zoo(binary, tmp_path, 9, "--generations=1", "--threads=1"):
        assert_matches(exchange.Specimen(binary, path), exchange.MASS)


@pytest.mark.parametrize(
    ("kind", "mass"), [("ball", 1), ("caterpillar", 5), ("pioneer", 9), ("quadruped", 9)]
)
def test_designed_bodies_match(binary, tmp_path, kind, mass):
    assert_matches(champion(binary, tmp_path, f'kind = "{kind}"'), mass)


@pytest.mark.parametrize("name", ["hopper", "humanoid"])
def test_a_robot_from_a_file_goes_out_as_it_came_in(binary, tmp_path, name):
    original = mujoco.MjModel.from_xml_path(gymnasium(name))
    specimen = champion(binary, tmp_path, f"kind = 'file', path = '{gymnasium(name)}'")
    assert_matches(specimen, original.body_mass.sum())
    for field in ("body_mass", "dof_armature", "dof_damping", "jnt_stiffness", "jnt_range", "jnt_axis"):
        np.testing.assert_allclose(getattr(specimen.mjcf, field), getattr(original, field), 1e-5, 1e-6)
    torques = [it.actuator_gear[:, 0] * it.actuator_ctrlrange[:, 1] for it in (specimen.mjcf, original)]
    np.testing.assert_allclose(*torques, rtol=1e-6)


def test_servos_follow_the_same_course_where_nothing_is_touched(binary, tmp_path):
    specimen = champion(binary, tmp_path, 'kind = "quadruped"', seconds=0.5, world=SPACE)
    joints = [specimen.mjcf.joint(joint).name for joint in range(1, specimen.mjcf.njnt)]
    ours = np.hstack([specimen.columns(joint, "position") for joint in joints])
    theirs = np.array([data.qpos[7:].copy() for data in exchange.replayed(specimen, 1)])
    assert np.sqrt(np.mean((ours - theirs) ** 2)) < 0.1 * ours.std()


def test_a_rolling_ball_keeps_its_score(binary, tmp_path):
    specimen = champion(binary, tmp_path, 'kind = "ball"', seconds=1)
    assert specimen.score > 0.1
    assert exchange.score_in_mujoco(specimen, 1) == pytest.approx(specimen.score, rel=0.05)


def test_gymnasiums_ant_gets_about_upright(binary, tmp_path):
    body = f"kind = 'file', path = '{gymnasium('ant')}'"
    assert champion(binary, tmp_path, body, generations=8, seconds=3).score > 1.5
