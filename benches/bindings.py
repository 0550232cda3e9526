"""Prints what Python costs: batch `evaluate` against the command line, its memory, and the speed of the environments."""

import argparse
import csv
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np

import rabbitstew
import rabbitstew.gymnasium

SIZE, GENERATIONS = 100, 40
# The `random` search draws fresh genomes, so both sides score the same sort, and neither meets a trial twice.
# With one time step, every generation costs the same.
STUDY = """
generations = {generations}
world = {{ kind = "walk", seconds = 8, timestep_variation = 0 }}
analysis = {{ trials = 1, audit = false }}
champions.replays = "none"
populations.a = {{ size = {size}, body.kind = "{body}", brain.kind = "{brain}", search.kind = "random" }}
"""
ROBOTS = [("caterpillar", "dense"), ("quadruped", "oscillator"), ("graph", "neural-graph")]


def command_rate(binary: str, study: Path) -> float:
    """Evaluations a second. A run of one generation is taken off, and with it the start, the analysis and the report."""

    def run(generations: int) -> tuple[int, float]:
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            subprocess.run(
                [binary, "run", study, f"--out={out}", f"--generations={generations}"],
                check=True,
                capture_output=True,
            )
            seconds = time.perf_counter() - start
            with open(Path(out, "generations.csv"), newline="") as file:
                return max(int(row["evaluations"]) for row in csv.DictReader(file)), seconds

    (few, short), (many, long) = run(1), run(GENERATIONS)
    return (many - few) / (long - short)


def python_rate(study: Path) -> float:
    """The same, with the making of the genomes."""
    population, chance = rabbitstew.Study(study).population(), np.random.default_rng(0)
    is_graph = "graph" in study.read_text()
    start = time.perf_counter()
    for _ in range(GENERATIONS):
        if is_graph:
            population.evaluate([population.founder(chance) for _ in range(SIZE)], ["height"])
        else:
            population.evaluate(chance.normal(size=(SIZE, population.dimension)), ["height"])
    return SIZE * GENERATIONS / (time.perf_counter() - start)


def throughput(binary: str, repeats: int) -> None:
    print("Evaluations a second  Command line  Python  Ratio (range)")
    for body, brain in ROBOTS:
        with tempfile.TemporaryDirectory() as folder:
            study = Path(folder, "study.toml")
            study.write_text(STUDY.format(generations=GENERATIONS, size=SIZE, body=body, brain=brain))
            rates = [(command_rate(binary, study), python_rate(study)) for _ in range(repeats)]
        ratios, (own, other) = [b / a for a, b in rates], map(median, zip(*rates, strict=True))
        print(
            f"{body:20}  {own:12.0f}  {other:6.0f}  {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def resident() -> float:
    """In megabytes."""
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def memory() -> None:
    print("Megabytes after 10,000 evaluations, after 20,000, and so on to 100,000")
    cases = [
        ("vectors", ROBOTS[0], None),
        ("graphs", ROBOTS[2], None),
        ("a function", ROBOTS[0], lambda it: it.path[-1, 0]),
    ]
    for name, (body, brain), fitness in cases:
        own = {"body": {"kind": body}, "brain": {"kind": brain}}
        study = rabbitstew.Study(
            {"world": {"kind": "walk", "seconds": 0.2}, "populations": {"a": own}}, fitness=fitness
        )
        population, chance, sizes = study.population(), np.random.default_rng(0), []
        for batch in range(1, 1001):
            if body == "graph":
                population.evaluate(
                    [population.mutate(population.founder(chance), chance) for _ in range(SIZE)], ["height"]
                )
            else:
                population.evaluate(chance.normal(size=(SIZE, population.dimension)), ["height"])
            sizes += [resident()] * (batch % 100 == 0)
        print(f"{name:12}" + "".join(f"{size:7.1f}" for size in sizes))


def environments() -> None:
    print("Steps a second of a quadruped, with random actions")
    for name, count in [("rabbitstew/Walk-v0", 1), ("rabbitstew/Walk-v0", 64), ("Ant-v5", 1), ("Ant-v5", 64)]:
        env = gymnasium.make_vec(name, count, None if "/" in name and count > 1 else "sync")
        actions = [env.action_space.sample() for _ in range(20_000 // count + 400)]
        env.reset(seed=0)
        start = time.perf_counter()
        for action in actions:
            env.step(action)
        print(f"{count:3} of {name:20}{count * len(actions) / (time.perf_counter() - start):9.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "binary", help="a release build of rabbitstew; this Python must have one of the package"
    )
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    throughput(arguments.binary, arguments.repeats)
    memory()
    environments()


if __name__ == "__main__":
    main()
