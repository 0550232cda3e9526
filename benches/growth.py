"""Prints how the time and memory of a command grow when its job is ten times the usual one."""

import argparse
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from growth_jobs import JOBS, Job


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def cost(binary: Path, job: Job, size: int) -> Cost:
    """GNU time starts the command, since a child of Python's would inherit Python's peak."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed = ["/usr/bin/time", "--format=%U %S %M", "--output=cost", str(binary)]
        subprocess.run([*timed, *job(folder, size).split()], cwd=folder, check=True, capture_output=True)
        user, system, kilobytes = map(float, (folder / "cost").read_text().split())
    return Cost(user + system, kilobytes / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath, help="a release build of rabbitstew")
    parser.add_argument("--repeats", type=int, default=3, help="the least time counts")
    parser.add_argument("--only", default="", help="only the jobs whose names have this text")
    arguments = parser.parse_args()
    print("| Job | Usual size | CPU seconds | At ten times | Ratio | MB | At ten times | Ratio |")
    for name, size, job in (it for it in JOBS if arguments.only in it[0]):
        usual, large = (
            min(cost(arguments.binary, job, it) for _ in range(arguments.repeats)) for it in (size, 10 * size)
        )
        time = f"{usual.seconds:.2f} | {large.seconds:.2f} | {large.seconds / usual.seconds:.1f}"
        memory = f"{usual.megabytes:.0f} | {large.megabytes:.0f} | {large.megabytes / usual.megabytes:.1f}"
        print(f"| {name} | {size:,} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
