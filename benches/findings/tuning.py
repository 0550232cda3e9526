"""Applies the rules of tuning.toml to its results folder: prints each arm's mean outcome at each level of each setting."""

import sys
from pathlib import Path

import pandas as pd
from medians import publish


def main(folder: Path) -> None:
    runs = pd.read_csv(folder / "outcomes.csv").merge(pd.read_csv(folder / "conditions.csv"))
    settings = pd.DataFrame(
        {
            "terrain": runs["world.terrain"].str.extract("(flat|steps)")[0],
            "mutation": runs["populations.*.search.mutation"],
            "islands": runs["populations.*.search.islands"],
            "solo": runs["populations.*.pairing.solo"],
            "mating": runs["case"] == "mating",
        }
    )
    publish("tuning", pd.concat([runs["population"], settings, runs["outcome"]], axis=1))
    print(runs.groupby("population")["outcome"].mean().round(3), end="\n\n")
    for setting in (settings[name] for name in settings):
        print(runs["outcome"].groupby([runs["population"], setting]).mean().unstack().round(3), end="\n\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
