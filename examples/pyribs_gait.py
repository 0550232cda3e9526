"""pyribs evolves gaits for the quadruped: the fastest for each height of its back and share of parts on the ground.

pip install ribs
python examples/pyribs_gait.py [ITERATIONS]
"""

import sys

import numpy as np
from ribs.archives import GridArchive
from ribs.emitters import EvolutionStrategyEmitter
from ribs.schedulers import Scheduler

import rabbitstew

DESCRIPTORS = {"height": (0.0, 0.6), "contact": (0.0, 0.6)}


def main(iterations: int) -> None:
    walkers = {"body": {"kind": "quadruped"}, "brain": {"kind": "oscillator"}}
    study = rabbitstew.Study({"world": {"kind": "walk", "seconds": 4}, "populations": {"walkers": walkers}})
    population = study.population()

    ranges = list(DESCRIPTORS.values())
    archive = GridArchive(solution_dim=population.dimension, dims=[12, 12], ranges=ranges, seed=1)
    start = np.zeros(population.dimension)
    emitters = [
        EvolutionStrategyEmitter(archive, x0=start, sigma0=1, batch_size=20, seed=it) for it in range(2)
    ]
    scheduler = Scheduler(archive, emitters)

    for iteration in range(1, iterations + 1):
        found = population.evaluate(scheduler.ask(), list(DESCRIPTORS))
        # A robot that fails has the worst score, and no descriptors.
        scheduler.tell(found.scores, np.nan_to_num(found.descriptors))
        print(f"{iteration}: {len(archive)} gaits, of which the best goes {archive.stats.obj_max:.2f} m")

    elites = archive.data()
    champion = population.champion(elites["solution"][np.argmax(elites["objective"])])
    champion.save("gait.json")
    print("To watch it: rabbitstew view gait.json")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
