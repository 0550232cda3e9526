"""Draws and tabulates the results folder of `contest-full`."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from medians import Median, draw_arms, draw_curve, publish, sign_flip

DESIGNED = ["weights", "structure", "legged"]
# The generations of the table: the first, the early one that the study names, the end of the warm-up, and the last.
MILESTONES = [1, 10, 60, 100]


def meetings(folder: Path) -> pd.DataFrame:
    """Jucovy's measure: the mean score of the best evolved bodies against the best robots of each designed arm."""
    bouts = pd.read_csv(folder / "champion-bouts.csv").query("population_a == 'holistic'")
    scores = bouts.groupby(["condition", "replicate", "generation", "population_b"])["score_a"].mean()
    return scores.unstack()[DESIGNED].reset_index()


def last_bouts(folder: Path, runs: pd.DataFrame) -> pd.DataFrame:
    """The final `holistic` champions against those of each other arm, and whether the audit flags either robot."""
    duels = pd.read_csv(folder / "head-to-head.csv").query("population_a == 'holistic'")
    flags = runs.set_index(["condition", "replicate", "population"])["flags"].notna()
    sides = (duels[["condition", "replicate", f"population_{side}"]] for side in "ab")
    first, second = (flags[pd.MultiIndex.from_frame(side)].to_numpy() for side in sides)
    return duels.assign(flagged=first | second)


def weigh(scores: pd.Series) -> str:
    return f"{Median.of(scores):.2f} | {(scores > 1).sum()} of {len(scores)} | {sign_flip(scores - 1):.2g}"


def show_progress(axes: Axes, met: pd.DataFrame) -> None:
    for rival in DESIGNED:
        scores = met.pivot(index="generation", columns="replicate", values=rival)
        draw_curve(axes, scores, f"against {rival}")
        for generation, row in scores.loc[scores.index.intersection(MILESTONES)].iterrows():
            print(f"| `{rival}` | generation {generation} | {weigh(row)} |")
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set(xlabel="Generation", ylabel="Score of the evolved bodies", ylim=(0, 2))


def show_last_bouts(axes: Axes, duels: pd.DataFrame) -> None:
    rivals = {str(name): rows for name, rows in duels.groupby("population_b", sort=False)}
    draw_arms(axes, {name: rows["score_a"] for name, rows in rivals.items()})
    axes.axhline(1, color="black", linewidth=0.6)
    axes.set(title="The last champion against each arm's", ylim=(0, 2))
    for name, rows in rivals.items():
        print(
            f"| `{name}` | {weigh(rows['score_a'])} | unflagged: {weigh(rows.query('not flagged')['score_a'])} |"
        )


def show_alone(axes: Axes, runs: pd.DataFrame) -> None:
    arms = {str(name): rows for name, rows in runs.groupby("population", sort=False)}
    draw_arms(axes, {name: rows["alone_distance"] for name, rows in arms.items()})
    axes.set(title="Where the last champions end, alone", ylabel="Metres from the centre", ylim=(0, 2.2))
    for name, rows in arms.items():
        medians = (
            f"{Median.of(rows[it]):.2f}" for it in ("outcome", "alone_distance", "alone_arrival", "parts")
        )
        flags = rows["flags"].dropna()
        print(f"| `{name}` | {' | '.join(medians)} | {len(flags)} | {flags.value_counts().to_dict()} |")


def main(folder: Path) -> None:
    runs, met = pd.read_csv(folder / "outcomes.csv"), meetings(folder)
    duels = last_bouts(folder, runs)
    figure, panels = plt.subplots(2, 3, figsize=(13, 6), width_ratios=[1, 1.05, 1.2])
    for (progress, last, alone), terrain in zip(panels, runs["condition"].unique(), strict=True):
        print(terrain)
        show_progress(progress, met[met["condition"] == terrain])
        progress.set(title=f"{terrain.capitalize()}: champion bouts")
        show_last_bouts(last, duels[duels["condition"] == terrain])
        show_alone(alone, runs[runs["condition"] == terrain])
    panels[0][0].legend()

    columns = [
        "condition",
        "replicate",
        "population",
        "outcome",
        "alone_distance",
        "alone_arrival",
        "parts",
        "flags",
    ]
    publish("contest", runs[columns], figure)
    publish("contest-bouts", met)
    publish("contest-head-to-head", duels)
    publish("contest-tests", pd.read_csv(folder / "comparisons.csv"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
