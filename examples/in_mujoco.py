"""Runs an exported controller in MuJoCo, on the robot's own MJCF file, and prints how far the robot goes."""

import argparse
import runpy
from pathlib import Path

import mujoco


def measure(name: str, data: mujoco.MjData) -> float:
    """What a sensor reads. Any but a joint's is on the first body, and the landmark `ahead` is far along X."""
    place, kind = name.rsplit(".", 1)
    if kind in ("angle", "velocity"):
        return float((data.joint(place).qpos if kind == "angle" else data.joint(place).qvel)[0])
    vectors = {"ahead": data.xmat[1, :3], "tilt": data.xmat[1, 6:], "gyro": data.qvel[3:6]}
    return float(vectors[place.rsplit(".", 1)[-1]]["xyz".index(kind)])


def walk(model: mujoco.MjModel, source: Path, seconds: float) -> tuple[float, bool]:
    """How far the robot goes along X from its first keyframe, and whether it stays within 60° of upright."""
    controller, data = runpy.run_path(str(source)), mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    mujoco.mj_forward(model, data)
    state, start, is_upright = controller["reset"](), data.qpos[0], True
    for _ in range(round(seconds / controller["PERIOD"])):
        inputs = {name: measure(name, data) for name in controller["INPUTS"]}
        for name, value in controller["step"](state, inputs).items():
            data.actuator(name.removesuffix(".motor")).ctrl = value
        mujoco.mj_step(model, data, round(controller["PERIOD"] / model.opt.timestep))
        is_upright &= data.xmat[1, 8] > 0.5
    return data.qpos[0] - start, is_upright


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robot")
    parser.add_argument("controller", type=Path)
    parser.add_argument("--seconds", type=float, default=6)
    arguments = parser.parse_args()
    forward, is_upright = walk(
        mujoco.MjModel.from_xml_path(arguments.robot), arguments.controller, arguments.seconds
    )
    print(f"It goes {forward:.2f} m forward, and {'stays upright' if is_upright else 'falls over'}.")
