"""An exported controller, in C or in Python, gives the commands that the champion gave in a trial."""

import ctypes
import runpy
import subprocess

import numpy as np
import pytest
from robot_files import export, trace

import exchange

# A hinge whose zero is not where it is written, a slider, and three kinds of actuator.
ROBOT = """<mujoco><compiler angle="radian"/><worldbody><body name="trunk" pos="0 0 0.4"><freejoint/>
  <geom type="box" size="0.2 0.1 0.03"/>
  <body pos="0.15 0 0"><joint name="hip" axis="0 1 0" ref="0.3" range="-0.7 1.3" damping="1"/>
    <geom type="capsule" size="0.03" fromto="0 0 0 0 0 -0.3"/></body>
  <body pos="-0.15 0 0"><joint name="ram" type="slide" range="-0.1 0.1" damping="9"/>
    <geom type="capsule" size="0.03" fromto="0 0 0 0 0 -0.3"/></body>
  <body pos="0 0.2 0"><joint name="wheel" axis="0 1 0" damping="0.1"/><geom size="0.08"/></body></body></worldbody>
  <actuator><position name="hip" joint="hip" kp="40" ctrlrange="-0.5 1.1"/>
    <motor name="ram" joint="ram" gear="30" ctrlrange="-2 1"/>
    <velocity name="wheel" joint="wheel" kv="1" ctrlrange="-5 5"/></actuator></mujoco>"""
# By the manual, an effector spans its actuator's ctrlrange.
CONTROLS = {"hip.motor": (-0.5, 1.1), "ram.motor": (-2, 1), "wheel.motor": (-5, 5)}
STUDY = """
seed = {seed}
generations = 4
analysis = {{ trials = 1, audit = false }}
world = {{ kind = "walk", seconds = 2, motor_variation = 0, timestep_variation = 0 }}

[populations.a]
size = 8
brain.kind = "{brain}"
body = {{ kind = "file", path = "robot.xml", about_pose = false, sensors = {sensors} }}
"""
SENSORS = ["joint-angle", "joint-velocity", "tilt", "gyro", "accelerometer", "contact", "clock"]


def measured(name, before, decisions):
    """What a real sensor would measure at each decision. Joints are read from the step before it."""
    joint, kind = name.rsplit(".", 1)
    if joint in ("hip", "ram", "wheel") and kind in ("angle", "velocity"):
        return (
            before[f"{joint}.rate"]
            if kind == "velocity"
            else before[f"{joint}.position"] + 0.3 * (joint == "hip")
        )
    return decisions[name] * (9.81 if "accelerometer" in name else 1)


def run_c(source, inputs, count):
    library = source.with_suffix(".so")
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-O2", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, source, "-o", library, "-lm"], check=True)
    controller, state = ctypes.CDLL(str(library)), (ctypes.c_float * 10_000)()
    controller.controller_reset(state)
    outputs = np.zeros((len(inputs), count), np.float32)
    for given, taken in zip(np.ascontiguousarray(inputs, np.float32), outputs, strict=True):
        controller.controller_step(state, given.ctypes, taken.ctypes)
    return outputs


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize(
    "brain", ["dense", "recurrent", "oscillator", "neural-graph", "program", "markov", "cgp"]
)
def test_an_exported_controller_gives_the_champions_commands(binary, tmp_path, brain, seed):
    (tmp_path / "robot.xml").write_text(ROBOT)
    (tmp_path / "study.toml").write_text(STUDY.format(brain=brain, seed=seed, sensors=SENSORS))
    champion = exchange.evolve(binary, str(tmp_path / "study.toml"), tmp_path / "out", "--threads=1")[0]
    python = runpy.run_path(str(export(binary, champion, "controller.py")))
    steps = trace(binary, champion)
    stride = round(python["PERIOD"] / steps.time[1])
    before, decisions = steps.iloc[:-1:stride], steps.iloc[1::stride]

    inputs = np.reshape(
        [measured(name, before, decisions) for name in python["INPUTS"]], (-1, len(decisions))
    ).T
    ours = np.array(
        [np.interp(decisions[f"{name}.command"], [-1, 1], CONTROLS[name]) for name in python["OUTPUTS"]]
    ).T
    state = python["reset"]()
    in_python = [
        list(python["step"](state, dict(zip(python["INPUTS"], row, strict=True))).values()) for row in inputs
    ]
    assert python["OUTPUTS"] == list(CONTROLS)
    assert np.abs(run_c(export(binary, champion, "controller.c"), inputs, len(CONTROLS)) - ours).max() < 1e-5
    assert np.abs(in_python - ours).max() < 1e-4


@pytest.mark.parametrize("steering", ["weights", "sides"])
def test_an_exported_cpg_steers_as_the_champion_did(binary, tmp_path, steering):
    study = STUDY.format(brain="cpg", seed=1, sensors=[]).split("body =")[0].replace('"walk"', '"follow"')
    body = 'body = { kind = "modular", design = "gecko" }'
    (tmp_path / "study.toml").write_text(f'{study}brain.steering = "{steering}"\n{body}')
    champion = exchange.evolve(binary, str(tmp_path / "study.toml"), tmp_path / "out", "--threads=1")[0]
    python = runpy.run_path(str(export(binary, champion, "controller.py")))
    steps = trace(binary, champion)
    decisions = steps.iloc[1 :: round(python["PERIOD"] / steps.time[1])]
    assert list(python["INPUTS"]) == ["core.target.x", "core.target.y"]
    ours = decisions[[f"{name}.command" for name in python["OUTPUTS"]]].to_numpy() * np.pi / 3
    in_c = run_c(export(binary, champion, "controller.c"), decisions[list(python["INPUTS"])], 6)
    assert np.abs(in_c - ours).max() < 1e-5
