"""Prints how fast whole studies run: simulated seconds for each second of a core, and what more threads gain."""

import argparse
import csv
import os
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

STUDIES = ["caterpillar", "walk", "swim", "contest"]
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Timing:
    """In seconds."""

    simulated: float
    cpu: float
    wall: float


def run(binary: str, study: str, threads: int) -> Timing:
    """Times the whole command, with its start, its files, its audit and its report."""
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--threads={threads}", f"--out={folder}"]
        cpu, wall = children_cpu(), time.perf_counter()
        # Storing runs beside the threads that score, and must not have a core to itself.
        pin = partial(os.sched_setaffinity, 0, CORES[:threads])
        subprocess.run([binary, "run", study, *options], capture_output=True, check=True, preexec_fn=pin)
        cpu, wall = children_cpu() - cpu, time.perf_counter() - wall
        with open(Path(folder, "generations.csv"), newline="") as file:
            totals = {
                (row["condition"], row["replicate"], row["population"]): float(row["seconds"])
                for row in csv.DictReader(file)
            }
    return Timing(sum(totals.values()), cpu, wall)


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    parser.add_argument("--repeats", type=int, default=1, help="the least time counts")
    parser.add_argument("--studies", nargs="+", default=STUDIES, help="built-in studies, or files")
    arguments, cores = parser.parse_args(), len(CORES)
    counts = sorted({2**power for power in range(cores.bit_length())} | {cores})
    print(
        f"{'Study':12}{'Threads':>8}{'Seconds':>9}{'Speed-up':>10}{'Cores busy':>12}{'Simulated s a core-second':>27}"
    )
    for study in arguments.studies:
        rounds = [[run(arguments.binary, study, it) for it in counts] for _ in range(arguments.repeats)]
        best = [min(timings, key=lambda it: it.wall) for timings in zip(*rounds, strict=True)]
        for threads, it in zip(counts, best, strict=True):
            figures = f"{it.wall:9.1f}{best[0].wall / it.wall:10.2f}{it.cpu / it.wall:12.2f}{it.simulated / it.cpu:27.0f}"
            print(f"{study:12}{threads:8}{figures}", flush=True)


if __name__ == "__main__":
    main()
