"""Applies the rule of tuning.toml to its results folder: prints each arm's mean outcome at each level of each setting."""

import sys
from pathlib import Path

import pandas as pd
from medians import publish


def main(folder: Path) -> None:
    runs = pd.read_csv(folder / "outcomes.csv").merge(pd.read_csv(folder / "conditions.csv"))
    settings = pd.DataFrame(
        {
            "mutation": runs["populations.*.search.mutation"],
            "islands": runs["populations.*.search.islands"],
            "first": runs["case"].isin(["first", "both"]),
            "second": runs["case"].isin(["second", "both"]),
        }
    )
    terrain = runs["world.terrain"].str.extract("(flat|steps)")[0].rename("terrain")
    publish("tuning", pd.concat([runs["population"], terrain, settings, runs["outcome"]], axis=1))
    for setting in [terrain, *(settings[name] for name in settings)]:
        print(runs["outcome"].groupby([runs["population"], setting]).mean().unstack().round(3), end="\n\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
