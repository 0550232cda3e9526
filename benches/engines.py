"""Runs one MJCF scene, under the same controls, in Rabbitstew and in MuJoCo."""

import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np
from mujoco import rollout
from numpy.typing import NDArray

Array = NDArray[np.float64]
CONTROL_PERIOD = 0.02  # s


@dataclass
class Ending:
    """Each body's mass, centre of mass and orientation at the end, and the CPU time that it took."""

    masses: Array
    positions: Array
    orientations: Array
    cpu_seconds: float


def controls(actuators: int, seconds: float) -> Array:
    """A row per control period: the time, then a sine for each actuator, in waves of four."""
    times = np.arange(round(seconds / CONTROL_PERIOD) + 1)[:, None] * CONTROL_PERIOD
    which = np.arange(actuators)
    return np.hstack([times, np.sin(2 * np.pi * (0.7 + which // 4 * 0.3) * times + 1.1 * which + 1)]).round(4)


def in_rabbitstew(binary: str, xml: str, seconds: float) -> Ending:
    model = mujoco.MjModel.from_xml_string(xml)
    with tempfile.TemporaryDirectory() as folder:
        scene, table = Path(folder, "scene.xml"), Path(folder, "controls.csv")
        scene.write_text(xml)
        heading = ",".join(["time", *(model.actuator(k).name for k in range(model.nu))])
        np.savetxt(table, controls(model.nu, seconds), "%.4f", ",", header=heading)
        command = [binary, "simulate", str(scene), f"--seconds={seconds}", f"--controls={table}", "--json"]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    if report["diverged"]:
        raise ArithmeticError("the scene diverged")
    keys = ("mass", "position", "orientation")
    masses, positions, orientations = (np.array([body[key] for body in report["bodies"]]) for key in keys)
    return Ending(masses, positions, orientations, spent)


def in_mujoco(xml: str, seconds: float) -> Ending:
    model = mujoco.MjModel.from_xml_string(xml)
    data, whole = mujoco.MjData(model), mujoco.mjtState.mjSTATE_FULLPHYSICS
    state = np.empty(mujoco.mj_stateSize(model, whole))
    mujoco.mj_getState(model, data, state, whole)
    per_step = controls(model.nu, seconds)[:-1, 1:].repeat(round(CONTROL_PERIOD / model.opt.timestep), axis=0)
    # A rollout keeps Python out of the loop.
    before = time.process_time()
    states, _ = rollout.rollout(model, data, state[None], per_step[None])
    spent = time.process_time() - before
    mujoco.mj_setState(model, data, states[0, -1], whole)
    mujoco.mj_kinematics(model, data)
    return Ending(model.body_mass[1:].copy(), data.xipos[1:].copy(), data.xquat[1:].copy(), spent)
