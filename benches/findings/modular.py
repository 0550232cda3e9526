"""Draws and tabulates the results folder of `encodings` or of `lamarck`, which is known by its name."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from medians import Median, draw_arms, draw_curve, publish

SHAPE = ["parts", "joints", "limbs", "symmetry"]
# For each study: the outcome in words, and the columns of generations.csv to plot, with their titles.
STUDIES = {
    "encodings": ("Metres walked", {"best": "The best score", "mean_limbs": "Mean limbs"}),
    "lamarck": (
        "Metres gained on the goal",
        {"mean": "The mean score", "newborn": "The mean score before learning"},
    ),
}


def table(path: Path) -> pd.DataFrame:
    """With each arm named by the values of its condition."""
    rows = pd.read_csv(path)
    return rows.assign(arm=rows["condition"].str.replace(r"[\w.]+=", "", regex=True))


def main(folder: Path) -> None:
    (outcome, curves), runs = STUDIES[folder.name], table(folder / "outcomes.csv")
    generations = table(folder / "generations.csv")
    generations["newborn"] = generations.get("mean_before_learning", generations["mean"]).fillna(
        generations["mean"]
    )
    figure, [first, *others] = plt.subplots(1, 3, figsize=(11, 3.2), width_ratios=[1.9, 1, 1])
    arms = dict(list(runs.groupby("arm", sort=False)))
    draw_arms(first, {str(arm).replace("+", "\n"): it["outcome"] for arm, it in arms.items()})
    first.set(title="The champions on fresh starts", ylabel=outcome)
    for axes, (column, title) in zip(others, curves.items(), strict=True):
        for arm, rows in generations[~generations["arm"].str.contains("random")].groupby("arm", sort=False):
            curve = rows.pivot(index="evaluations", columns="replicate", values=column)
            draw_curve(axes, curve.iloc[:: max(len(curve) // 50, 1)], str(arm).split("+")[0])
            print(arm, column, f"first {Median.of(curve.iloc[0]):.2f}, last {Median.of(curve.iloc[-1]):.2f}")
        axes.set(title=title, xlabel="Evaluations")
    others[0].legend()
    for arm, it in arms.items():
        print(
            arm,
            f"{Median.of(it['outcome']):.2f}",
            it[SHAPE].median().round(2).to_dict(),
            it["flags"].value_counts().to_dict(),
        )
    publish(folder.name, runs.filter(["arm", "replicate", "outcome", "flags", *SHAPE]), figure)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
