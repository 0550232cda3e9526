"""Draws and tabulates one terrain of `contest-full`, from its results folder."""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from medians import Median, draw_arms, draw_curve, publish
from scipy.stats import permutation_test

PIONEERS = ["weights", "structure"]


def meetings(folder: Path) -> pd.DataFrame:
    """Jucovy's measure: the mean score of the best evolved bodies against those of each other arm."""
    bouts = pd.read_csv(folder / "champion-bouts.csv").query("population_a == 'holistic'")
    scores = bouts.groupby(["replicate", "generation", "population_b"])["score_a"].mean()
    return scores.unstack().reset_index()


def weigh(duels: pd.DataFrame) -> str:
    """The evolved bodies' score in some runs of the main outcome, with SciPy's sign-flip test."""
    p = permutation_test([duels["score_a"] - duels["score_b"]], np.sum, permutation_type="samples").pvalue
    return f"{Median.of(duels['score_a']):.2f} | {(duels['score_a'] > 1).sum()} of {len(duels)} | p = {p:.2g}"


def main(folder: Path) -> None:
    runs, met = pd.read_csv(folder / "outcomes.csv"), meetings(folder)
    [terrain] = runs["condition"].unique()
    arms = {str(name): arm for name, arm in runs.groupby("population", sort=False)}

    figure, [(curves, outcomes), (arrivals, distances)] = plt.subplots(2, 2, figsize=(8.5, 5))
    for rival in PIONEERS:
        scores = met.pivot(index="generation", columns="replicate", values=rival)
        draw_curve(curves, scores, f"against {rival}")
        for generation, row in scores.iterrows():
            print(f"{rival} | {generation} | {Median.of(row):.2f} | ahead in {(row > 1).sum()}")
    curves.axhline(1, color="black", linewidth=0.6)
    curves.set(title="Evolved bodies in champion bouts", xlabel="Generation", ylabel="Score", ylim=(0, 2))
    curves.legend()
    draw_arms(outcomes, {name: arm["outcome"] for name, arm in arms.items()})
    outcomes.set(title="Last champions against the panel", ylabel="Outcome", ylim=(0, 2))
    draw_arms(arrivals, {name: arm["alone_arrival"] for name, arm in arms.items()})
    arrivals.set(title="Last champions alone", ylabel="Seconds to the centre, at most 8", ylim=(0, 8.4))
    draw_arms(distances, {name: arm["alone_distance"] for name, arm in arms.items()})
    distances.set(title="Where they end, alone", ylabel="Metres from the centre", ylim=(0, 2.2))

    columns = ["population", "replicate", "outcome", "alone_arrival", "alone_distance", "parts", "flags"]
    publish(f"contest-{terrain}", runs[columns], figure)
    publish(f"contest-{terrain}-bouts", met)
    comparisons = pd.read_csv(folder / "comparisons.csv").drop(columns=["condition_a", "condition_b"])
    publish(f"contest-{terrain}-tests", comparisons)
    for name, arm in arms.items():
        medians = (f"{Median.of(arm[it]):.2f}" for it in ("outcome", "alone_arrival", "alone_distance"))
        flags = arm["flags"].dropna().str.split().explode().value_counts().to_dict()
        print(f"| `{name}` | {' | '.join(medians)} | {flags} |")

    duels = pd.read_csv(folder / "head-to-head.csv").drop(columns="condition")
    publish(f"contest-{terrain}-head-to-head", duels)
    decisive = duels.query("population_a == 'holistic' and population_b == 'structure'")
    flagged = pd.concat([arms["holistic"], arms["structure"]]).dropna(subset="flags")["replicate"]
    print("All runs:", weigh(decisive))
    print("Those with neither champion flagged:", weigh(decisive[~decisive["replicate"].isin(flagged)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
