"""Draws and tabulates a results folder of `arm-sweep`, and asks what five runs a case would have found."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from medians import Median, draw_arms, publish

BUDGET = 2000
THEIR_RUNS = 5
RESAMPLES = 10_000


def mutation(population: str, thousandths: list[int]) -> dict[str, str]:
    prefix = "" if population == "defaults" else f"{population}-"
    return {"0": population} | {f"{rate / 1000:g}": f"{prefix}mutation-{rate}" for rate in thousandths}


# Each sweep's title and axis, and the case at each of its points.
SWEEPS = {
    ("No mutation", "Population"): {
        f"{size}": "defaults" if size == 100 else f"size-{size}" for size in (10, 20, 30, 50, 80, 100, 200)
    },
    ("A population of 100", "Chance of mutation"): mutation("defaults", [4, 12, 26, 100, 500]),
    ("A population of 50", "Chance of mutation"): mutation("size-50", [4, 12, 26]),
    ("A population of 30", "Chance of mutation"): mutation("size-30", [4, 12, 26]),
}


def chances_to_seem_best(arms: list[np.ndarray]) -> np.ndarray:
    """How often each arm has the least mean, over sweeps that draw five of each arm's runs."""
    chance = np.random.default_rng(1)
    means = np.array([chance.choice(arm, (RESAMPLES, THEIR_RUNS)).mean(axis=1) for arm in arms])
    return np.bincount(means.argmin(axis=0), minlength=len(arms)) / RESAMPLES


def main(folder: Path) -> None:
    runs = pd.read_csv(folder / "outcomes.csv")
    needed = runs.pivot(index="replicate", columns="condition", values="evaluations_to_target")
    spent = needed.fillna(BUDGET)

    widths = [len(points) for points in SWEEPS.values()]
    figure, panels = plt.subplots(1, len(SWEEPS), figsize=(10, 3), sharey=True, width_ratios=widths)
    for axes, ((title, axis), points) in zip(panels, SWEEPS.items(), strict=True):
        draw_arms(axes, {point: spent[case] for point, case in points.items()})
        axes.set(title=title, xlabel=axis)
        chances = chances_to_seem_best([spent[case].to_numpy() for case in points.values()])
        print(f"{title}: best of five runs", dict(zip(points, chances.round(2).tolist(), strict=True)))
    panels[0].set(ylabel="Evaluations to within 2 cm", ylim=(0, None))
    publish("arm-sweep", needed.reset_index(), figure)

    for case in needed:
        print(f"| {case} | {needed[case].count()} | {Median.of(spent[case]):,.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
