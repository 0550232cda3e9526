"""Tests Conrad's extradimensional bypass: evolves a new brain for each last `holistic` body of `contest-full`.

The new champion then meets the old one, and each of them plays alone and against the other arms of its run.
"""

import argparse
import json
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from medians import Median, draw_arms, publish, sign_flip

STUDY = Path(__file__).with_suffix(".toml")
TERRAINS = {"flat": "{ kind = 'flat' }", "steps": "{ kind = 'steps', rise = 0.06 }"}
RIVALS = ["weights", "structure", "legged", "fixed"]


def champion(folder: Path, terrain: str, replicate: int, population: str) -> Path:
    return folder / "champions" / f"{terrain}+{population}-r{replicate}.json"


def retrain(binary: str, contest: Path, runs: list[tuple[str, int]], out: Path) -> None:
    """Runs bypass.toml with one case for each run of the contest. It resumes if it is stopped."""
    cases = (
        f"{{ name = '{terrain}-{replicate}', world.terrain = {TERRAINS[terrain]}, "
        f"populations.retrained.founders = ['{champion(contest.resolve(), terrain, replicate, 'holistic')}'] }}"
        for terrain, replicate in runs
    )
    subprocess.run(
        [binary, "run", STUDY, "--out", out, "--set", f"sweep.cases=[{', '.join(cases)}]"], check=True
    )


def evaluate(binary: str, robots: list[Path], rival: Path | None) -> list[float]:
    """Each robot's score against the rival, or else how far from the centre it ends alone, on the same 40 starts."""
    company = ["--against", str(rival)] if rival else ["--alone"]
    command = [binary, "evaluate", *map(str, robots), *company, "--seed", "1", "--trials", "40", "--json"]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return [it["score"] if rival else it["measures"]["distance"] for it in found]


def compare(binary: str, contest: Path, out: Path, terrain: str, replicate: int) -> dict[str, object]:
    old = champion(contest, terrain, replicate, "holistic")
    new = champion(out, f"{terrain}-{replicate}", 1, "retrained")
    row: dict[str, object] = {"terrain": terrain, "replicate": replicate}
    [row["new_against_old"]] = evaluate(binary, [new], old)
    row["old_alone"], row["new_alone"] = evaluate(binary, [old, new], None)
    for name in RIVALS:
        rival = champion(contest, terrain, replicate, name)
        row[f"old_against_{name}"], row[f"new_against_{name}"] = evaluate(binary, [old, new], rival)
    return row


def report(rows: pd.DataFrame) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(11, 3))
    for axes, (terrain, own) in zip(panels, rows.groupby("terrain"), strict=True):
        scores = {name: own[f"new_against_{name}"] for name in ["old", *RIVALS]}
        draw_arms(axes, {name.replace("old", "the old brain"): it for name, it in scores.items()})
        axes.axhline(1, color="black", linewidth=0.6)
        axes.set(title=f"{str(terrain).capitalize()}: the new brain against", ylabel="Score", ylim=(0, 2))
        for name, it in scores.items():
            print(
                f"| {terrain} | against {name} | {Median.of(it):.2f} | {(it > 1).sum()} | {sign_flip(it - 1):.2g} |"
            )
        for measure in ["alone", *(f"against_{name}" for name in RIVALS)]:
            old, new = own[f"old_{measure}"], own[f"new_{measure}"]
            print(
                f"| {terrain} | {measure} | {Median.of(old):.2f} | {Median.of(new):.2f} | {sign_flip(new - old):.2g} |"
            )
        print(terrain, "flags:", own["flags"].value_counts().to_dict())
    publish("bypass", rows, figure)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("contest", type=Path, help="the results folder of contest-full")
    parser.add_argument("--out", type=Path, default=Path("results/bypass"), help="the new results folder")
    parser.add_argument("--binary", default="rabbitstew")
    arguments = parser.parse_args()
    evolved = pd.read_csv(arguments.contest / "outcomes.csv").query("population == 'holistic'")
    runs = list(zip(evolved["condition"], evolved["replicate"], strict=True))
    retrain(arguments.binary, arguments.contest, runs, arguments.out)
    rows = pd.DataFrame(compare(arguments.binary, arguments.contest, arguments.out, *run) for run in runs)
    flags = pd.read_csv(arguments.out / "outcomes.csv").set_index("condition")["flags"]
    report(rows.assign(flags=[flags[f"{terrain}-{replicate}"] for terrain, replicate in runs]))


if __name__ == "__main__":
    main()
