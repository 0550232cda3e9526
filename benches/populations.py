"""Prints CPU time per step for a population that shares a body, with its brains, beside MuJoCo's `rollout` of that body."""

import argparse
import csv
import json
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import mujoco
import numpy as np
from mujoco import rollout

from robots import cpu_seconds, load, output

SECONDS = 8
CONTROL_PERIOD = 0.02  # s
STUDY = """
analysis = {{ trials = 1, audit = false }}
world = {{ kind = "walk", seconds = {seconds}, timestep = {timestep}, timestep_variation = 0 }}

[populations.robots]
size = 64
body = {body}
brain = {{ kind = "dense" }}
search = {{ kind = "random" }}
"""


def cost_of_a_second(binary: str, folder: Path, text: str) -> float:
    """The CPU seconds of one simulated second of a study, with its breeding and storing. A run of one generation is taken off."""
    study, costs = folder / "study.toml", []
    study.write_text(text)
    for generations in (1, 7):
        out = Path(tempfile.mkdtemp(dir=folder))
        cpu = cpu_seconds(binary, "run", study, f"--generations={generations}", "--threads=1", "--out", out)
        with open(out / "generations.csv", newline="") as file:
            costs.append([cpu, max(float(row["seconds"]) for row in csv.DictReader(file))])
    cpu, simulated = np.diff(costs, axis=0)[0]
    return float(cpu / simulated)


def in_mujoco(model: mujoco.MjModel) -> float:
    """Microseconds a step, with no brain. The controls are random sines about those of the first keyframe."""
    data, whole, rng = mujoco.MjData(model), mujoco.mjtState.mjSTATE_FULLPHYSICS, np.random.default_rng(1)
    mujoco.mj_resetDataKeyframe(model, data, 0)
    state = np.empty(mujoco.mj_stateSize(model, whole))
    mujoco.mj_getState(model, data, state, whole)
    times = np.arange(0, SECONDS, model.opt.timestep)[:, None] // CONTROL_PERIOD * CONTROL_PERIOD
    rates, phases = rng.uniform(0, 2 * np.pi, (2, 16, 1, model.nu))
    reach = np.minimum(np.ptp(model.actuator_ctrlrange, axis=1) / 4, 0.5)
    controls = data.ctrl + reach * np.sin(rates * times + phases)
    before = time.process_time()
    rollout.rollout(model, data, state, controls)
    return 1e6 * (time.process_time() - before) / (len(controls) * len(times))


def row(name: str, binary: str, folder: Path, body: str, model: mujoco.MjModel) -> None:
    """The engines take turns, and the least of three times counts."""
    step = model.opt.timestep
    study = STUDY.format(seconds=SECONDS, timestep=step, body=body)
    rounds = [[1e6 * step * cost_of_a_second(binary, folder, study), in_mujoco(model)] for _ in range(3)]
    ours, theirs = np.min(rounds, axis=0)
    print(f"{name:32}{1e3 * step:6.0f}{ours:12.2f}{theirs:8.1f}{theirs / ours:7.1f}x", flush=True)


def of_file(path: Path) -> str:
    return f'{{ kind = "file", path = {json.dumps(str(path.resolve()))} }}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    parser.add_argument("scenes", nargs="*", type=Path, help="more robots, as MJCF files with a floor")
    arguments = parser.parse_args()
    print(f"{'Microseconds a step':32}{'of ms':>6}{'Rabbitstew':>12}{'MuJoCo':>8}")
    with tempfile.TemporaryDirectory() as name:
        folder, ant = Path(name), Path(str(files("gymnasium") / "envs/mujoco/assets/ant.xml"))
        model = load(ant)
        row("ant, with its own RK4", arguments.binary, folder, of_file(ant), model)
        model.opt.integrator = mujoco.mjtIntegrator.mjINT_EULER
        row("ant, with Euler in MuJoCo", arguments.binary, folder, of_file(ant), model)

        pioneer, study = '{ kind = "pioneer" }', folder / "pioneer.toml"
        study.write_text(STUDY.format(seconds=1, timestep=0.005, body=pioneer))
        output(arguments.binary, "run", study, "--generations=1", "--out", folder / "pioneer")
        output(
            arguments.binary,
            "export",
            folder / "pioneer/champions/robots-r1.json",
            "-o",
            folder / "pioneer.xml",
        )
        row("Pioneer", arguments.binary, folder, pioneer, load(folder / "pioneer.xml"))
        for scene in arguments.scenes:
            row(scene.parent.name, arguments.binary, folder, of_file(scene), load(scene))


if __name__ == "__main__":
    main()
