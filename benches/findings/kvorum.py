"""Draws and tabulates the results folders of KVORUM's four scenarios, from the folder that holds them."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from medians import Median, draw_arms, publish

# Each study's outcome in words, and the sign that makes it so.
OUTCOMES = {
    "hunt": ("Catches in 300 s", 1),
    "route": ("Seconds to the goal", -1),
    "forage": ("Food delivered", 1),
    "energy": ("Share of 900 s survived", 1),
}


def runs_of(folder: Path) -> pd.DataFrame:
    runs = pd.read_csv(folder / "outcomes.csv").assign(study=folder.name)
    runs["outcome"] *= OUTCOMES[folder.name][1]
    return runs.filter(["study", "population", "replicate", "outcome", "found"])


def main(results: Path) -> None:
    studies = {name: runs_of(results / name) for name in OUTCOMES}
    widths = [runs["population"].nunique() for runs in studies.values()]
    figure, panels = plt.subplots(1, len(studies), figsize=(10, 2.8), width_ratios=widths)
    for axes, (name, runs) in zip(panels, studies.items(), strict=True):
        arms = {str(arm): it["outcome"] for arm, it in runs.groupby("population", sort=False)}
        draw_arms(axes, arms)
        axes.set(title=name, ylabel=OUTCOMES[name][0])
        axes.set_ylim(bottom=-0.03 * runs["outcome"].max())
        print(name, {arm: f"{Median.of(outcomes):.3g}" for arm, outcomes in arms.items()})
    print("Share of trials that arrive:", studies["route"].groupby("population")["found"].mean().to_dict())
    publish("kvorum", pd.concat(studies.values()), figure)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
