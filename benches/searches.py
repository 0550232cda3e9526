"""Compares searches on bodies that evolve. Each arm changes one thing from the defaults, at the same budget."""

import argparse
import csv
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean, median

TASKS = {
    # The metres that it goes upright. Scores vary little from trial to trial.
    "walk": """
        budget.evaluations = 3000
        world = { kind = "walk", seconds = 5, fitness = "distance * upright / 5" }
        [populations.robots]
        size = 50
        brain.kind = "neural-graph"
        body = { kind = "graph", shapes = ["box"], joints = ["hinge"], least_parts = 6, power = 100 }
    """,
    # The metres that it gains on a light. It must steer, and scores vary with where the light is.
    "follow": """
        budget.evaluations = 2000
        world = { kind = "follow", seconds = 5, starts = 2, light_distance = 5, fitness = "5 - distance" }
        [populations.robots]
        size = 50
        brain.kind = "neural-graph"
        body = { kind = "graph", shapes = ["box"], joints = ["hinge"], wheels = false, most_parts = 9, power = 100 }
    """,
}

SHAPES = (
    '[{ measure = "parts", range = [2, 13], cells = 11 }, { measure = "contact", range = [0, 1], cells = 5 }]'
)
NOT_SYMMETRIC, NO_RHYTHM = ["body.symmetric=false"], ["brain.rhythm=false"]
SIMS_MUTATION = ['body.mutation="sims"', 'brain.mutation="sims"']

# Each arm's keys, within the population. The first is what the others are compared with.
ARMS = {
    "defaults": [],
    "random": ['search.kind="random"'],
    "one-body": ["one_body=true"],
    "not-symmetric": NOT_SYMMETRIC,
    "no-rhythm": NO_RHYTHM,
    "sims-mutation": SIMS_MUTATION,
    "as-sims": [*NOT_SYMMETRIC, *NO_RHYTHM, *SIMS_MUTATION, 'body.motor="torque"'],
    "oscillator": ['brain.kind="oscillator"'],
    "sims": ['search.kind="sims"'],
    "tournament": ['search.kind="tournament"'],
    "islands": ['search={ kind = "sims", crossover = 0, grafting = 0, islands = 4 }'],
    "protection": ['search={ kind = "sims", protection = true }'],
    "afpo": ['search={ kind = "afpo", protection = true }'],
    "map-elites": [f'search={{ kind = "map-elites", axes = {SHAPES} }}'],
    "hill-climb": ["size=20", 'learning={ kind = "hill-climb", steps = 4, inherited = true }'],
    "cma-es": ["size=10", 'learning={ kind = "cma-es", steps = 29, inherited = true }'],
}


def outcomes(binary: str, folder: Path, task: str, arm: str, options: list[str]) -> list[float]:
    study, out = folder / f"{task}.toml", folder / f"{task}-{arm}"
    study.write_text(f"analysis = {{ trials = 12, audit = false }}\n{TASKS[task]}")
    keys = [f"--set=populations.robots.{key}" for key in ARMS[arm]]
    command = [binary, "run", str(study), f"--out={out}", *keys, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    with open(out / "outcomes.csv", newline="") as table:
        return [float(run["outcome"]) for run in csv.DictReader(table)]


def a12(own: list[float], other: list[float]) -> float:
    """The chance that a run of one arm beats a run of the other (Vargha and Delaney 2000)."""
    return fmean((a > b) + (a == b) / 2 for a in own for b in other)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=list(ARMS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which resume from it")
    args = parser.parse_args()
    options = [f"--seed={args.seed}", f"--replicates={args.runs}"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for task in args.tasks:
            usual = outcomes(args.binary, folder, task, "defaults", options)
            for arm in args.arms:
                own = outcomes(args.binary, folder, task, arm, options)
                print(
                    f"{task}, {arm}: {median(own):.2f} m ({min(own):.2f} to {max(own):.2f}), "
                    f"A12 {a12(own, usual):.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
