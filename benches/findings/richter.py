"""Draws and tabulates a results folder of `caterpillar-parts` or `caterpillar-length`."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from medians import Median, draw_arms, publish
from scipy.stats import mannwhitneyu

AXES = {"parts": "Parts", "length": "Length of a part, in metres"}
HIS_BEST = {"parts": (4.0, 4.0), "length": (0.5, 1.0)}
SCORES = {"average": "The last generation's mean", "outcome": "Its best"}


def main(folder: Path) -> None:
    conditions = pd.read_csv(folder / "conditions.csv")
    swept = conditions.columns[-1].rpartition(".")[2]
    last = pd.read_csv(folder / "generations.csv").groupby(["condition", "replicate"]).tail(1)
    runs = (
        pd.read_csv(folder / "outcomes.csv")
        .merge(last[["condition", "replicate", "mean"]])
        .merge(conditions)
        .rename(columns={conditions.columns[-1]: "value", "mean": "average"})
    )[["value", "replicate", *SCORES, "flags"]]

    figure, panels = plt.subplots(1, 2, figsize=(8.5, 3), sharey=True)
    for axes, (score, title) in zip(panels, SCORES.items(), strict=True):
        draw_arms(axes, {f"{value:g}": arm[score] for value, arm in runs.groupby("value")})
        axes.set(title=title, xlabel=AXES[swept])
    panels[0].set(ylabel="Metres forward in 4 s", ylim=(0, None))
    publish(f"caterpillar-{swept}", runs.rename(columns={"value": swept}), figure)

    print(runs["flags"].fillna("none").str.split().explode().value_counts())
    low, high = HIS_BEST[swept]
    best = runs["average"][runs["value"].between(low, high)]
    for value, arm in runs.groupby("value"):
        p = mannwhitneyu(best, arm["average"]).pvalue
        print(
            f"{value:g}: mean {Median.of(arm['average']):.1f}, p = {p:.2g}; best {Median.of(arm['outcome']):.1f}"
        )
    print(f"His best: {Median.of(best):.1f}")
    for side, chosen in {"Below": runs["value"] < low, "Above": runs["value"] > high}.items():
        others = runs["average"][chosen]
        print(f"{side} it: {Median.of(others):.1f}, p = {mannwhitneyu(best, others).pvalue:.2g}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
