"""Draws and tabulates the results folder of soft.toml."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from medians import Median, draw_curve, publish


def main(folder: Path) -> None:
    runs, generations = (pd.read_csv(folder / f"{it}.csv") for it in ("outcomes", "generations"))
    figure, panels = plt.subplots(1, 3, figsize=(11, 3))
    for axes, (task, own) in zip(panels, runs.groupby("condition", sort=False), strict=True):
        rows = generations[generations["condition"] == task]
        best, newborn = (
            rows.pivot(index="generation", columns="replicate", values=it)
            for it in ("best", "mean_before_learning")
        )
        draw_curve(axes, best, "The best score")
        draw_curve(axes, newborn, "The mean score before learning")
        axes.set(title=str(task), xlabel="Generation")
        print(task, f"first {Median.of(best.iloc[0]):.2f}, last {Median.of(own['outcome']):.2f};", end=" ")
        print(f"{own['finished'].sum():.0f} finish; flags {own['flags'].value_counts().to_dict()}")
    panels[0].set(ylabel="Reward")
    panels[0].legend()
    columns = ["condition", "replicate", "outcome", "finished", "voxels", "joints", "sinking", "flags"]
    publish("soft", runs[columns], figure)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
