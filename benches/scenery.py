"""Prints what distant obstacles and rough ground add to the CPU time of a simulated second, as ratios to flat ground."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from populations import cost_of_a_second

STUDY = """
analysis = {{ trials = 1, audit = false }}
world = {{ kind = "walk", seconds = 8, terrain = {terrain} }}

[populations.robots]
size = 64
body = {body}
brain = {{ kind = "oscillator" }}
search = {{ kind = "random" }}
"""
BODIES = {
    "quadruped": '{ kind = "quadruped" }',
    "Pioneer with sonars": '{ kind = "pioneer", sensors = ["range"] }',
}
TERRAINS = {
    "flat": '{ kind = "flat" }',
    "300 distant obstacles": '{ kind = "obstacles", count = 300, extent = 200, clearing = 30 }',
    "distant hills": '{ kind = "rough", extent = 40, clearing = 12 }',
    "rough ground": '{ kind = "rough" }',
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    parser.add_argument("--repeats", type=int, default=3, help="the least time counts")
    arguments = parser.parse_args()
    for name, body in BODIES.items():
        studies = [STUDY.format(body=body, terrain=terrain) for terrain in TERRAINS.values()]
        with tempfile.TemporaryDirectory() as folder:
            rounds = [
                [cost_of_a_second(arguments.binary, Path(folder), study) for study in studies]
                for _ in range(arguments.repeats)
            ]
        flat, *others = np.min(rounds, axis=0)
        ratios = (f"{terrain} {it / flat:.2f}" for terrain, it in zip([*TERRAINS][1:], others, strict=True))
        print(f"{name}: {1e3 * flat:.2f} ms on the flat; {', '.join(ratios)}", flush=True)


if __name__ == "__main__":
    main()
