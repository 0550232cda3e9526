"""Prints what a step of `flock` costs at several sizes, on one thread and on two, beside krABMaga's and Enki's.

It needs `cargo build --release --workspace`, the same in benches/krabmaga, and Debian's python3-enki2.
"""

import argparse
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
STEPS_A_SECOND = 10
SIZES = {1_000: 600, 10_000: 600, 500_000: 128, 1_000_000: 64}  # robots, and the steps that are timed
MOST_FOR_ENKI = 10_000  # its cost grows with the square


@dataclass
class Cost:
    nanoseconds: float  # of wall time, for one step of one robot
    megabytes: float  # the peak of the whole process


def measure(program: list[str], robots: int, steps: int, threads: int = 1) -> Cost:
    environment = {**os.environ, "RAYON_NUM_THREADS": str(threads)}
    with subprocess.Popen(
        [*program, str(robots), str(steps)], stdout=subprocess.PIPE, env=environment
    ) as child:
        assert child.stdout
        seconds, usage = float(child.stdout.read()), os.wait4(child.pid, 0)[2]
    return Cost(seconds * 1e9 / robots / steps, usage.ru_maxrss / 1024)


def spread(values: list[float], digits: int = 0) -> str:
    return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds", type=int, default=3, help="all take turns, so that a busy spell slows them alike"
    )
    parser.add_argument("--ours", default=str(HERE.parent / "target/release/swarm"))
    parser.add_argument("--krabmaga", default=str(HERE / "krabmaga/target/release/krabmaga-boids"))
    parser.add_argument("--enki", default="/usr/bin/python3", help="a Python that has pyenki")
    arguments = parser.parse_args()

    costs: dict[tuple[str, int], list[Cost]] = {}
    for _ in range(arguments.rounds):
        for robots, steps in SIZES.items():
            turn = {
                "1 thread": measure([arguments.ours], robots, steps),
                "2 threads": measure([arguments.ours], robots, steps, threads=2),
                "krABMaga": measure([arguments.krabmaga], robots, min(steps, 5_000_000 // robots)),
            }
            if robots <= MOST_FOR_ENKI:
                turn["Enki"] = measure([arguments.enki, str(HERE / "enki.py")], robots, 20_000 // robots)
            for name, cost in turn.items():
                costs.setdefault((name, robots), []).append(cost)

    def ratios(top: tuple[str, int], bottom: tuple[str, int]) -> str:
        return spread(
            [a.nanoseconds / b.nanoseconds for a, b in zip(costs[top], costs[bottom], strict=True)], 2
        )

    print(f"{'Robots':>9}  {'':10}{'ns a robot-step':30}{'MB':>6}  Times our cost on 1 thread")
    for (name, robots), all_rounds in costs.items():
        time, memory = spread([it.nanoseconds for it in all_rounds]), max(it.megabytes for it in all_rounds)
        print(f"{robots:9}  {name:10}{time:30}{memory:6.0f}  {ratios((name, robots), ('1 thread', robots))}")
    paces = [1e9 / (it.nanoseconds * 500_000 * STEPS_A_SECOND) for it in costs["2 threads", 500_000]]
    print(f"500,000 on two threads run at {spread(paces, 2)} times real time.")
    print(f"Two threads give {ratios(('1 thread', 500_000), ('2 threads', 500_000))} times one.")
    for name in ("1 thread", "2 threads"):
        print(
            f"On {name}, a robot of 1,000,000 costs {ratios((name, 1_000_000), (name, 10_000))} times one of 10,000."
        )


if __name__ == "__main__":
    main()
