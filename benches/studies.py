"""Prints how fast whole studies run: simulated seconds for each second of a core, and what more threads gain."""

import argparse
import csv
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean

STUDIES = ["caterpillar", "walk", "swim", "contest"]
HEADINGS = ["Threads", "Seconds", "Speed-up", "That of copies", "Cores busy", "Simulated s a core-second"]
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Timing:
    """In seconds."""

    simulated: float
    cpu: float
    wall: float


def run(binary: str, study: str, cores: list[int]) -> Timing:
    """Times the whole command, with its start, its files, its audit and its report."""
    with tempfile.TemporaryDirectory() as folder:
        options = [f"--threads={len(cores)}", f"--out={folder}"]
        cpu, wall = children_cpu(), time.perf_counter()
        # Storing runs beside the threads that score, and must not have a core to itself.
        pin = partial(os.sched_setaffinity, 0, cores)
        subprocess.run([binary, "run", study, *options], capture_output=True, check=True, preexec_fn=pin)
        cpu, wall = children_cpu() - cpu, time.perf_counter() - wall
        with open(Path(folder, "generations.csv"), newline="") as file:
            totals = {
                (row["condition"], row["replicate"], row["population"]): float(row["seconds"])
                for row in csv.DictReader(file)
            }
    return Timing(sum(totals.values()), cpu, wall)


def copies(binary: str, study: str, cores: list[int]) -> float:
    """The mean seconds of one-thread runs that go on side by side. They share nothing but the machine."""
    with ProcessPoolExecutor(len(cores)) as pool:
        return fmean(it.wall for it in pool.map(partial(run, binary, study), [[core] for core in cores]))


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    parser.add_argument("--repeats", type=int, default=1, help="the least time counts")
    parser.add_argument("--studies", nargs="+", default=STUDIES, help="built-in studies, or files")
    arguments, cores = parser.parse_args(), len(CORES)
    counts = sorted({2**power for power in range(cores.bit_length())} | {cores})
    print(f"{'Study':12}" + "".join(f"  {heading}" for heading in HEADINGS))
    for study in arguments.studies:
        timings: dict[int, list[Timing]] = {count: [] for count in counts}
        crowded: dict[int, list[float]] = {count: [] for count in counts}
        for _, count in product(range(arguments.repeats), counts):
            timings[count].append(run(arguments.binary, study, CORES[:count]))
            alone = timings[1][-1].wall
            crowded[count].append(copies(arguments.binary, study, CORES[:count]) if count > 1 else alone)
        alone = min(crowded[1])
        for count in counts:
            it = min(timings[count], key=lambda timing: timing.wall)
            figures = [
                f"{count}",
                f"{it.wall:.1f}",
                f"{alone / it.wall:.2f}",
                f"{count * alone / min(crowded[count]):.2f}",
                f"{it.cpu / it.wall:.2f}",
                f"{it.simulated / it.cpu:.0f}",
            ]
            cells = (
                figure.rjust(len(heading) + 2) for figure, heading in zip(figures, HEADINGS, strict=True)
            )
            print(f"{study:12}" + "".join(cells), flush=True)


if __name__ == "__main__":
    main()
