"""Medians of runs with their intervals, as numbers, as text and as figures for docs/results.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from scipy.stats import permutation_test, quantile_test

PUBLISHED = Path(__file__).parents[2] / "docs/results"

plt.rcParams.update(
    {
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "font.size": 9,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "results",
    }
)


@dataclass
class Median:
    """With its exact 95% interval, from order statistics."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, runs: ArrayLike) -> "Median":
        values = np.asarray(runs, dtype=float)
        low, high = np.array(quantile_test(values).confidence_interval(0.95))
        return cls(float(np.median(values)), low, high)

    def __format__(self, digits: str) -> str:
        return f"{self.value:{digits}} ({self.low:{digits}} to {self.high:{digits}})"


def sign_flip(differences: ArrayLike) -> float:
    """The two-sided p value for paired differences, from 200,000 random patterns of signs if there are more."""
    test = permutation_test([differences], np.sum, permutation_type="samples", n_resamples=200_000, rng=1)
    return float(test.pvalue)


def draw_arms(axes: Axes, arms: Mapping[str, ArrayLike], colour: str = "C0") -> None:
    """A dot for each run, and beside them each arm's median and interval."""
    for place, runs in enumerate(arms.values()):
        values, median = np.asarray(runs, dtype=float), Median.of(runs)
        spread = np.linspace(-0.25, 0.05, len(values))
        axes.plot(place + spread, values, ".", color=colour, alpha=0.45, markersize=4, markeredgewidth=0)
        reach = [[median.value - median.low], [median.high - median.value]]
        axes.errorbar(place + 0.17, median.value, reach, fmt="o", color="black", markersize=3, linewidth=1)
    axes.set_xticks(range(len(arms)), list(arms))


def draw_curve(axes: Axes, runs: pd.DataFrame, label: str) -> None:
    """The median of each row, within a band."""
    medians = [Median.of(row) for row in runs.to_numpy()]
    [line] = axes.plot(runs.index, [it.value for it in medians], label=label)
    lows, highs = [it.low for it in medians], [it.high for it in medians]
    axes.fill_between(runs.index, lows, highs, color=line.get_color(), alpha=0.18, linewidth=0)


def publish(name: str, runs: pd.DataFrame, figure: Figure | None = None) -> None:
    runs.to_csv(PUBLISHED / f"{name}.csv", index=False, float_format="%.5g")
    if figure:
        figure.savefig(PUBLISHED / f"{name}.svg", metadata={"Creator": None, "Date": None})
