"""A fitness that no formula can give: Pioneers evolve to enclose as much ground as they can, and come back.

python examples/custom_fitness.py [GENERATIONS]
"""

import sys

import numpy as np

import rabbitstew

PENALTY = 2.0
"""In square metres, for each metre between the end and the start."""


def lap(trial: rabbitstew.Trial) -> float:
    """The area within the path, by the shoelace formula, less a penalty for the gap that it leaves."""
    x, y = (trial.path[:, :2] - trial.path[0, :2]).T
    area = abs(np.sum(x[:-1] * y[1:] - x[1:] * y[:-1])) / 2
    return float(area - PENALTY * np.hypot(x[-1], y[-1]))


def main(generations: int) -> None:
    drivers = {"size": 40, "body": {"kind": "pioneer"}, "brain": {"kind": "oscillator"}}
    settings = {"world": {"kind": "walk", "seconds": 8}, "populations": {"drivers": drivers}}
    results = rabbitstew.Study(settings, generations=generations, fitness=lap).run("results/lap")
    print(results.finding)

    trial = results.champions["drivers-r1"].robot.play()
    print(
        f"On a new start the champion scores {trial.score:.2f}, and ends {trial.measures['distance']:.2f} m from it."
    )
    print("To watch it: rabbitstew view results/lap")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 30)
