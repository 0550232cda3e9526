"""Prints CPU time per physics step beside MuJoCo's and Rapier's, with motors running and self-collision on."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

from creatures import TIMESTEP, caterpillar, chain, random_creature, scene
from engines import Ending, in_mujoco, in_rabbitstew, in_rapier

Engine = Callable[[str, float], Ending]
REPEATS = 3  # the least time counts


def cost(engine: Engine, xml: str, seconds: float) -> float:
    """Microseconds a step."""
    return engine(xml, seconds).cpu_seconds * 1e6 * TIMESTEP / seconds


def row(name: str, scenes: list[str], seconds: float, binary: str, peers: list[Engine]) -> float:
    """Prints a line of a table, and returns our cost. Engines take turns, so that a busy spell slows them alike."""
    ours: Engine = partial(in_rabbitstew, binary)
    costs = []
    for xml in scenes:
        # Starting the process is left out. Reading the controls is not.
        start_up = min(ours(xml, 0).cpu_seconds for _ in range(REPEATS)) * 1e6 * TIMESTEP / seconds
        least = np.min([[cost(it, xml, seconds) for it in (ours, *peers)] for _ in range(REPEATS)], axis=0)
        costs.append([least[0] - start_up, *least[1:]])
    own, *others = np.mean(costs, axis=0)
    print(f"{name:28}{own:10.2f}" + "".join(f"{it:10.1f}{it / own:7.1f}x" for it in others), flush=True)
    return float(own)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    binary, rng = parser.parse_args().binary, np.random.default_rng(1)
    print(f"{'Microseconds a step':28}{'Rabbitstew':>10}{'MuJoCo':>10}{'Rapier':>18}")

    singles = [scene(random_creature(rng, 4 + k % 9, 0)) for k in range(18)]
    couples = [scene(random_creature(rng, 4 + k, -0.9), random_creature(rng, 12 - k, 0.9)) for k in range(9)]
    row("caterpillar", [scene(caterpillar())] * 4, 60, binary, [in_mujoco, in_rapier])
    row("one creature", singles, 20, binary, [in_mujoco, in_rapier])
    row("two creatures", couples, 20, binary, [in_mujoco, in_rapier])

    for parts in (10, 25, 100):
        trees = [scene(random_creature(rng, parts, 0)) for _ in range(3)]
        row(f"chain of {parts}", [scene(chain(parts))], 400 / parts, binary, [in_mujoco])
        row(f"tree of {parts}", trees, 400 / parts, binary, [in_mujoco])

    ten = [random_creature(rng, 9, 50 * k - 225) for k in range(10)]
    alone = row("ten creatures, each alone", [scene(it) for it in ten], 30, binary, [in_mujoco])
    together = row("the ten, far apart", [scene(*ten)], 30, binary, [in_mujoco])
    print(f"Ten cost {together / alone:.1f} times one.")


if __name__ == "__main__":
    main()
