"""Runs the built-in studies of creatures 20 times each, beside random search, and describes their champions."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from searches import a12

NEEDED = 0.1  # a motor is needed if its loss costs this share of the score


@dataclass(frozen=True)
class Study:
    population: str
    measures: tuple[str, ...]
    is_contest: bool = False


STUDIES = {
    "walk": Study("walkers", ("distance", "upright")),
    "swim": Study("swimmers", ("distance",)),
    "jump": Study("jumpers", ("clearance", "contact")),
    "follow": Study("followers", ("distance",)),
    "contest": Study("holistic", ("alone_distance",), is_contest=True),
    "cube": Study("red", ("alone_distance",), is_contest=True),
}


def rabbitstew(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def champions(binary: str, name: str, out: Path, options: list[str]) -> pd.DataFrame:
    """Runs a study, and returns the outcomes of its evolved bodies, each with its champion's file."""
    rabbitstew(binary, "run", name, "--out", out, *options)
    population = STUDIES[name].population
    runs = pd.read_csv(out / "outcomes.csv")
    own = runs[runs["population"] == population]
    return own.assign(file=[f"{out}/champions/{population}-r{it}.json" for it in own["replicate"]])


def motors_needed(binary: str, champion: str) -> int:
    cuts = json.loads(rabbitstew(binary, "audit", champion, "--json"))["cuts"]
    motors = [cut["alone"] for cut in cuts if ".motor." in cut["name"]]
    return sum(it["loss"] > NEEDED * (it["score"] + it["loss"]) for it in motors)


def wins(binary: str, champion: str, rival: str) -> bool:
    [bouts] = json.loads(rabbitstew(binary, "evaluate", champion, "--against", rival, "--json"))
    return bool(bouts["score"] > 1)


def report(binary: str, name: str, folder: Path, options: list[str]) -> None:
    study = STUDIES[name]
    evolved = champions(binary, name, folder / name, options)
    control = [*options, f"--set=populations.{study.population}.search={{ kind = 'random' }}"]
    drawn = champions(binary, name, folder / f"{name}-random", control)
    medians = evolved[["outcome", *study.measures, "parts"]].median()
    print(f"{name}: {medians.round(2).to_dict()}, flags {evolved['flags'].value_counts().to_dict()}")
    if study.is_contest:
        won = sum(wins(binary, *pair) for pair in zip(evolved["file"], drawn["file"], strict=True))
        print(f"  It beats the champion of random search in {won} of {len(evolved)} runs.")
    else:
        needed = evolved["file"].map(lambda file: motors_needed(binary, file)).median()
        chance = a12(list(evolved["outcome"]), list(drawn["outcome"]))
        print(f"  It needs {needed} motors. Against random search, A12 is {chance:.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument(
        "--keep",
        type=Path,
        default=Path("target/gallery"),
        help="a folder for the runs, as in scripts/gallery",
    )
    args = parser.parse_args()
    for name in args.studies:
        report(args.binary, name, args.keep, [f"--replicates={args.runs}"])


if __name__ == "__main__":
    main()
