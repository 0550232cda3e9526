"""Runs one MJCF scene, under the same controls, in Rabbitstew, in MuJoCo and in Rapier."""

import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np
import rapier3d
from mujoco import rollout
from numpy.typing import NDArray
from rapier3d.loaders.mjcf import MjcfLoaderOptions, MjcfRobot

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
    """A row per control period: the time, then a sine for each actuator, in waves of four and at up to 1.6 Hz."""
    times = np.arange(round(seconds / CONTROL_PERIOD) + 1)[:, None] * CONTROL_PERIOD
    which = np.arange(actuators) % 16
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


def in_rapier(xml: str, seconds: float) -> Ending:
    """With joints in reduced coordinates, like the others'. Its own timer leaves out Python, which makes each call."""
    model = mujoco.MjModel.from_xml_string(xml)
    world = rapier3d.PhysicsWorld(gravity=tuple(model.opt.gravity))
    world.set_num_threads(1)
    world.integration_parameters.dt = model.opt.timestep
    robot, _ = MjcfRobot.from_str(xml, MjcfLoaderOptions(skip_plane_geoms=False))
    handles = robot.insert_using_multibody_joints(
        world.rigid_bodies, world.colliders, world.multibody_joints, world.impulse_joints
    )
    spent = 0.0
    for row in controls(model.nu, seconds)[:-1, 1:].tolist():
        handles.apply_controls(world.rigid_bodies, world.multibody_joints, row)
        for _ in range(round(CONTROL_PERIOD / model.opt.timestep)):
            world.step()
            spent += world.physics_pipeline.counters.step_time_ms / 1e3
    bodies = [world.rigid_bodies[handle.body] for handle in handles.bodies[1:] if handle]
    positions = [[it.x, it.y, it.z] for it in (body.center_of_mass for body in bodies)]
    turns = [np.roll(body.rotation.quaternion, 1) for body in bodies]
    return Ending(np.array([body.mass for body in bodies]), np.array(positions), np.array(turns), spent)
