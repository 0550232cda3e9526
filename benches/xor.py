"""Solves XOR with `neat` and with neat-python, each from a population of 150 minimal networks of sigmoid nodes."""

import argparse
import json
import random
import resource
import subprocess
import time
from statistics import median
from typing import Any

import neat

CASES = [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]
MOST_GENERATIONS = 300


def score(genomes: list[tuple[int, Any]], config: Any) -> None:
    for _, genome in genomes:
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        genome.fitness = 4 - sum((network.activate(inputs)[0] - wanted) ** 2 for inputs, wanted in CASES)


def their_generations(path: str, seed: int) -> int | None:
    kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
    config = neat.Config(*kinds, path)
    random.seed(seed)
    population = neat.Population(config)
    is_solved = population.run(score, MOST_GENERATIONS).fitness >= config.fitness_threshold
    return population.generation + 1 if is_solved else None


def report(name: str, runs: list[int | None], cpu: float) -> None:
    solved, middle = sum(it is not None for it in runs), median(it or float("inf") for it in runs)
    print(f"{name}: {solved} of {len(runs)} solved, in a median of {middle} generations; {cpu:.1f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the release build of the bench `xor`")
    parser.add_argument("config", help="examples/xor/config-feedforward, from neat-python's repository")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=100)
    args = parser.parse_args()
    ours = json.loads(subprocess.check_output([args.binary, str(args.seed), str(args.runs)]))
    report("neat", ours, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))
    start = time.process_time()
    theirs = [their_generations(args.config, args.seed + run) for run in range(args.runs)]
    report("neat-python", theirs, time.process_time() - start)


if __name__ == "__main__":
    main()
