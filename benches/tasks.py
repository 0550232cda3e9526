"""Times one scene under a built-in task, a task in the study file, a Python task and a Python controller."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

# Random search tries the same robots whatever their scores, so each arm simulates as much.
STUDY = """
analysis = { trials = 1, audit = false }
[world]
kind = "walk"
seconds = 4
points.goal = [3, 0, 0]
objects = [{ name = "box", size = [0.3, 0.3, 0.2], position = [0.8, 0] }]
[populations.pushers]
size = 50
body = { kind = "pioneer", sensors = ["direction"], landmarks = ["box", "goal"] }
brain = { kind = "dense", hidden = [] }
search = { kind = "random" }
"""

PYTHON = """
import numpy as np
import rabbitstew

class Push(rabbitstew.Task):
    def reward(self, scene):
        return -scene.distance("box", "goal") - scene.distance("robot", "box")

class Linear(rabbitstew.Controller):
    @classmethod
    def size(cls, sensors, effectors):
        return len(sensors) * len(effectors)

    def __call__(self, senses):
        return np.tanh(self.parameters.reshape(2, -1) @ senses.readings)
"""

FORMULA = ["world.kind=arena", 'world.fitness="-distance(box, goal) - mean(distance(robot, box))"']
# Each arm's keys, and the generations that are timed.
ARMS = {
    "built-in task": ([], 40),
    "study-file task": (FORMULA, 40),
    "study-file task, random layouts": ([*FORMULA, "world.objects.box.position.1={uniform=[-0.1,0.1]}"], 40),
    "study-file task, with contacts": (
        ["world.kind=arena", 'world.fitness="mean(touching(robot, box))"'],
        40,
    ),
    "Python task": (["world.kind=arena", "world.python=push.py", "world.task=Push"], 6),
    "Python controller": (
        ['populations.pushers.brain={kind="python",path="push.py",controller="Linear"}'],
        6,
    ),
}


def cpu_seconds(command: list[str], keys: list[str], generations: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "push.toml").write_text(STUDY)
        Path(folder, "push.py").write_text(PYTHON)
        flags = [f"--generations={generations}", "--threads=1", *(f"--set={key}" for key in keys)]
        before = os.times().children_user
        done = subprocess.run(
            [*command, "run", "push.toml", *flags], cwd=folder, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        return os.times().children_user - before


def trial_seconds(command: list[str], keys: list[str], generations: int) -> float:
    """Leaves out the start and the analysis, as a run of one generation has them."""
    return (cpu_seconds(command, keys, generations + 1) - cpu_seconds(command, keys, 1)) / generations / 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", nargs="+", help="the command that the Python package installs")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    rounds = [[trial_seconds(args.command, *arm) for arm in ARMS.values()] for _ in range(args.rounds)]
    for index, name in enumerate(ARMS):
        ratios = [times[index] / times[0] for times in rounds]
        milliseconds = 1000 * median(times[index] for times in rounds)
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{name}: {milliseconds:.2f} ms a trial, {median(ratios):.2f} times the built-in ({spread})")


if __name__ == "__main__":
    main()
