"""Holds soft robots against Evolution Gym 2.0.0: their observations and rewards, their speed, PPO, and champions.

Run it with a Python that has Rabbitstew's package, and give it a Python 3.10 that has evogym and stable-baselines3.
"""

import argparse
import json
import pickle
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median, stdev
from typing import Any

import numpy as np

import rabbitstew
from evogym_jobs import Jobs, Rows
from rabbitstew import evogym

PREFIX = "rabbitstew/EvoGym-"
TASKS = [name.removeprefix(PREFIX) for name in evogym.BASELINE_ENV_NAMES]
OURS = Jobs(PREFIX)

# A body on two legs, which has all four materials.
LEARNER = [[3, 3, 3, 3, 3], [3, 1, 2, 1, 3], [4, 3, 0, 3, 4], [4, 4, 0, 4, 4], [4, 4, 0, 4, 4]]
LEARNED = ["Walker-v0", "DownStepper-v0", "Pusher-v0"]
CHECKPOINTS = 10


class Peer:
    """The `Jobs` of the real Evolution Gym, in a process of its own."""

    def __init__(self, python: str) -> None:
        command = [python, str(Path(__file__).with_name("evogym_jobs.py"))]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, name: str, *arguments: object) -> Any:
        assert self._process.stdin and self._process.stdout
        pickle.dump((name, arguments), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def bodies(count: int) -> Iterator[Rows]:
    for _ in range(count):
        yield evogym.sample_robot((5, 5))[0].astype(int).tolist()


def draws(task: str, body: Rows, observations: Rows) -> list[int]:
    """What one of our episodes drew, in the form that Evolution Gym draws it."""
    if task == "Catcher-v0":
        OURS.begin(task, body)
        package = OURS.env.unwrapped.get_pos_com_obs("package")
        return [round(package[0] * 10 - 22.5), round(package[1] * 10 - 42)]
    if task == "BidirectionalWalker-v0":
        goals = {round(it[-3]): round(it[-2] * 10) for it in observations}
        # A goal that never shows was met together with the one before.
        return [goals[max(it for it in goals if it <= number)] for number in range(max(goals) + 1)]
    return []


def agreement(peer: Peer, arguments: argparse.Namespace) -> None:
    """The greatest difference of any observation or reward, under random actions."""
    chance, total = np.random.default_rng(arguments.seed), 0
    for task in arguments.tasks or TASKS:
        errors = []
        for body in bodies(arguments.bodies or 20):
            actions = chance.uniform(0.6, 1.6, (arguments.steps or 50, np.isin(body, (3, 4)).sum())).tolist()
            ours = OURS.play(task, body, actions)
            theirs = peer.ask("play", task, body, actions, draws(task, body, ours[0]))
            is_alike = len(ours[1]) == len(theirs[1])
            errors.append(
                max(
                    abs(np.array(a) - np.array(b)).max() if is_alike else np.inf
                    for a, b in zip(ours, theirs, strict=True)
                )
            )
        total += (within := sum(it < 1e-6 for it in errors))
        print(
            f"{task:24}{within:3} of {len(errors)} within 1e-6; median {median(errors):.0e}, worst {max(errors):.0e}",
            flush=True,
        )
    print(f"{total} episodes are within 1e-6.")


def speed(peer: Peer, arguments: argparse.Namespace) -> None:
    """Steps for each CPU second, on the same gaits: in Evolution Gym, in our Gymnasium environment, and in a study."""
    ratios = {}
    for task in arguments.tasks or TASKS:
        sums = np.zeros((3, 2))
        for body in bodies(arguments.bodies or 5):
            robot = {"body": {"kind": "voxels", "grid": body}, "brain": {"kind": "oscillator"}}
            population = rabbitstew.Study(
                {"world": {"kind": "evogym", "task": task}, "populations": {"a": robot}}
            ).population()
            genome = population.founder(arguments.seed)
            start = time.process_time()
            steps = round(population.evaluate([genome], threads=1).measures["duration"][0] * 100)
            sums[2] += steps, time.process_time() - start
            brain, blind = population.grow(genome).brain(), np.zeros(len(population.grow(genome).sensors))
            actions = [(1.1 + 0.5 * brain(blind).astype(float)).tolist() for _ in range(steps)]
            sums[:2] += peer.ask("time", task, body, actions), OURS.time(task, body, actions)
        theirs, scripted, studied = sums[:, 0] / sums[:, 1]
        ratios[task] = scripted / theirs, studied / theirs
        print(
            f"{task:24}{theirs:6.0f}{scripted:8.0f}{studied:8.0f}{scripted / theirs:6.0f}×{studied / theirs:5.0f}×",
            flush=True,
        )
    scripted, studied = np.median(list(ratios.values()), axis=0)
    print(f"On the median task, {scripted:.0f} times through Gymnasium, and {studied:.0f} times in a study.")


def ppo(peer: Peer, arguments: argparse.Namespace) -> None:
    """The best score at any checkpoint, and the CPU seconds, of Stable-Baselines3 on Evolution Gym and of `ppo` on ours."""
    steps = arguments.steps or 102_400
    for task in arguments.tasks or LEARNED:
        runs = []
        for seed in range(arguments.seed, arguments.seed + 5):
            scores, seconds = peer.ask("train", task, LEARNER, steps, CHECKPOINTS, seed)
            runs.append([max(scores), seconds, *train(task, steps, seed)])
            print(
                f"{task}, seed {seed}: theirs {{:.2f}} in {{:.0f}} s, ours {{:.2f}} in {{:.1f}} s".format(
                    *runs[-1]
                ),
                flush=True,
            )
        theirs, slow, ours, fast = zip(*runs, strict=True)
        print(
            f"{task}: theirs {mean(theirs):.2f} ± {stdev(theirs):.2f}, ours {mean(ours):.2f} ± {stdev(ours):.2f}, ",
            end="",
        )
        print(f"in {sum(slow) / sum(fast):.0f} times less CPU time", flush=True)


def train(task: str, steps: int, seed: int) -> tuple[float, float]:
    robot = {"size": 1, "body": {"kind": "voxels", "grid": LEARNER}, "brain": {"kind": "dense"}}
    robot["learning"] = {"kind": "ppo", "steps": steps, "checkpoints": CHECKPOINTS}
    study = {"seed": seed, "generations": 1, "analysis": {"audit": False, "trials": 1}}
    with tempfile.TemporaryDirectory() as folder:
        start = time.process_time()
        settings = study | {"world": {"kind": "evogym", "task": task}, "populations": {"a": robot}}
        results = rabbitstew.Study(settings).run(Path(folder, "results"), threads=1, progress=False)
        return float(results.generations["best"].iloc[0]), time.process_time() - start


def champions(peer: Peer, arguments: argparse.Namespace) -> None:
    """Plays champions in Evolution Gym, with their own brains. Each must read only the task's observation."""
    for path in arguments.champions:
        champion = rabbitstew.Champion(path)
        robot, task = champion.robot, json.loads(path.read_text())["world"]["task"]
        assert robot.grid is not None
        brain, score, steps, has_ended = robot.brain(), 0.0, 0, False
        observation = peer.ask("begin", task, robot.grid.tolist())
        while not has_ended:
            action = 1.1 + 0.5 * brain(observation).astype(float)
            observation, reward, has_ended = peer.ask("step", action.tolist())
            score, steps = score + reward, steps + 1
        own_steps = round(champion.measures["duration"] * 100)
        print(
            f"{path.name:40}ours {champion.score:6.2f} in {own_steps} steps, theirs {score:6.2f} in {steps}",
            flush=True,
        )


def main() -> None:
    parts = {it.__name__: it for it in (agreement, speed, ppo, champions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="the Python that has evogym")
    parser.add_argument("part", choices=parts)
    parser.add_argument("champions", nargs="*", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=TASKS, metavar="TASK")
    parser.add_argument("--bodies", type=int)
    parser.add_argument("--steps", type=int)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random.seed(arguments.seed)
    print(parts[arguments.part].__doc__)
    parts[arguments.part](Peer(arguments.python), arguments)


if __name__ == "__main__":
    main()
