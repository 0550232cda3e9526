"""Prints the memory that `check` estimates for studies of many shapes, beside the peak that `run` then has resident."""

import argparse
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

UNITS = {"MB": 1, "GB": 1024}
WALK = "world = { kind = 'walk', seconds = 0.1 }"
CONTEST = "world = { kind = 'contest', seconds = 0.1, warm_up = 0, starts = 1 }"
LARGE = "body.kind = 'pioneer', brain = { kind = 'recurrent', hidden = 256 }"
SMALL = "body.kind = 'pioneer', brain.kind = 'recurrent'"
GRAPH = "body.kind = 'graph', brain.kind = 'neural-graph'"
SCRIPT = "body.kind = 'rover', brain.kind = 'scripted'"
ARCHIVE = (
    "search = { kind = 'map-elites', axes = [{ measure = 'distance', range = [0, 0.01], cells = 100 }] }"
)


@dataclass
class Case:
    name: str
    world: str
    population: str
    threads: int = 1
    others: str = "generations = 2"

    def study(self) -> str:
        quick = "analysis = { trials = 4, audit = false, milestones = 0 }"
        return f"{self.others}\n{quick}\n{self.world}\npopulations.a = {{ {self.population} }}\n"


def flock(robots: int, side: int, seconds: float = 0.3) -> str:
    return f"world = {{ kind = 'flock', robots = {robots}, size = [{side}, {side}], seconds = {seconds} }}"


CASES = [
    Case("60 small brains", WALK, SMALL),
    Case("100,000 small brains", WALK, f"size = 100_000, {SMALL}"),
    Case("20,000 body graphs", WALK, f"size = 20_000, {GRAPH}", 2),
    Case("200 brains of 256 neurons", WALK, f"size = 200, {LARGE}"),
    Case("The same, one generation", WALK, f"size = 200, {LARGE}", 1, "generations = 1"),
    Case("The same, by `random`", WALK, f"size = 200, {LARGE}, search.kind = 'random'"),
    Case("60 of those, by `tournament`", WALK, f"size = 60, {LARGE}, search.kind = 'tournament'"),
    Case("60, by `map-elites`", WALK, f"size = 60, {LARGE}, {ARCHIVE}"),
    Case("60, with snapshots", WALK, f"size = 60, {LARGE}", 1, "generations = 2\nrecords.snapshot_every = 1"),
    Case("40, in 8 replicates", WALK, f"size = 40, {LARGE}", 1, "generations = 2\nreplicates = 8"),
    Case("The same", WALK, f"size = 40, {LARGE}", 8, "generations = 2\nreplicates = 8"),
    Case("Small brains, in 64 replicates", WALK, SMALL, 64, "generations = 2\nreplicates = 64"),
    Case("1,000 genomes of sites", WALK, f"size = 1000, {SMALL}, genome.kind = 'circular'"),
    Case("A round robin of 200", CONTEST, f"size = 200, {SMALL}, pairing.kind = 'round-robin'", 2),
    Case("A knockout of 10,000", CONTEST, f"size = 10_000, {SMALL}, pairing.kind = 'knockout'", 2),
    Case("500,000 rovers", flock(500_000, 3000), SCRIPT),
    Case("The same", flock(500_000, 3000), SCRIPT, 4),
    Case(
        "2,000 rovers of 256 neurons",
        flock(2000, 200),
        "size = 4, body.kind = 'rover', brain = { kind = 'recurrent', hidden = 256 }",
        2,
    ),
    Case("100 rovers on 64 million cells", flock(100, 8000), SCRIPT),
    Case("20,000 rovers for a minute", flock(20_000, 600, 60), SCRIPT),
]


def measure(binary: Path, case: Case) -> tuple[list[float], float]:
    """The estimate, any higher one for full archives, and the peak, in megabytes."""
    environment = os.environ | {"RAYON_NUM_THREADS": str(case.threads)}
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder, "study.toml")
        study.write_text(case.study())
        said = subprocess.check_output([binary, "check", study], env=environment, text=True)
        amounts = re.findall(r"(?:needs about|up to) (\S+) (\w+)", said)
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(
            [binary, "run", study], cwd=folder, env=environment, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"the run of {case.name} has failed")
    return [float(amount) * UNITS[unit] for amount, unit in amounts], usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("rows", nargs="*", type=int, help="only these, counted from 0")
    arguments = parser.parse_args()
    print("| Study | Threads | Estimate, in MB | Peak | Ratio |\n|---|---|---|---|---|")
    for case in [CASES[row] for row in arguments.rows] or CASES:
        estimates, peak = measure(arguments.binary.resolve(), case)
        estimate = " to ".join(f"{it:,.0f}" for it in estimates)
        ratio = " to ".join(f"{peak / it:.2f}" for it in estimates)
        print(f"| {case.name} | {case.threads} | {estimate} | {peak:,.0f} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
