"""Evolves champions in four small studies, and counts those that lose a fifth at a finer time step."""

import argparse
import csv
import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

FINER_STEPS = (0.001, 0.0005)  # s
STARTS = 8  # fresh ones, at each step
FRAIL = 0.8  # the share of its gain that a champion must keep


@dataclass(frozen=True)
class Study:
    world: str
    population: str
    idle_score: float = 0  # that of a robot which stays where it is

    def text(self) -> str:
        return f"generations = 40\nworld = {{ {self.world} }}\n[populations.robots]\n{self.population}"


STUDIES = {
    "servos": Study(
        'kind = "walk", seconds = 4',
        """size = 30
        body = { kind = "graph", motor = "position", wheels = false }
        brain.kind = "oscillator"
        search.kind = "tournament"
        """,
    ),
    "torques": Study(
        'kind = "walk", seconds = 4',
        """size = 30
        body = { kind = "graph", motor = "torque" }
        brain.kind = "neural-graph"
        search.kind = "tournament"
        """,
    ),
    "swim": Study(
        'kind = "swim", seconds = 6, fitness = "late_speed"',
        """size = 50
        brain.kind = "neural-graph"
        search.kind = "sims"
        [populations.robots.body]
        kind = "graph"
        shapes = ["box"]
        joints = ["hinge"]
        wheels = false
        motor = "position"
        sensors = ["joint-angle", "clock"]
        most_parts = 8
        power = 400
        top_speed = 10
        """,
    ),
    "warm-up": Study(
        'kind = "contest", seconds = 8, starts = 2, warm_up = 40',
        """size = 50
        body.kind = "graph"
        brain.kind = "neural-graph"
        search.kind = "sims"
        """,
        idle_score=1,
    ),
}


def rabbitstew(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)


def fresh_score(binary: str, champion: Path, timestep: float | None) -> float:
    """By replays, and so apart from the audit."""
    file = json.loads(champion.read_text())
    if timestep:
        file["world"]["timestep"] = timestep
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "champion.json")
        copy.write_text(json.dumps(file))
        logs = [Path(folder, f"{start}.json") for start in range(STARTS)]
        for start, log in enumerate(logs):
            rabbitstew(binary, "export", copy, "--output", log, "--seed", start)
        own = (json.loads(log.read_text())["rabbitstew"]["contestants"][0] for log in logs)
        return fmean(contestant.get("score") or 0 for contestant in own)


def report(binary: str, name: str, folder: Path, options: list[str]) -> None:
    study, out = STUDIES[name], folder / name
    (folder / f"{name}.toml").write_text(study.text())
    rabbitstew(binary, "run", folder / f"{name}.toml", f"--out={out}", *options)
    with open(out / "outcomes.csv", newline="") as table:
        runs = list(csv.DictReader(table))

    def gains(run: dict[str, str]) -> list[float]:
        champion = out / "champions" / f"robots-r{run['replicate']}.json"
        return [fresh_score(binary, champion, step) - study.idle_score for step in (None, *FINER_STEPS)]

    with ThreadPoolExecutor(2) as pool:
        rows = list(pool.map(gains, runs))
    kept = [min(finer) / own if own > 0 else 1 for own, *finer in rows]
    flagged = ["time-step" in run["flags"] for run in runs]
    frail = [is_flagged for share, is_flagged in zip(kept, flagged, strict=True) if share < FRAIL]
    print(
        f"{name}: {len(frail)} of {len(runs)} are frail, and the audit flags {sum(frail)} of those "
        f"and {sum(flagged)} in all. The median gains {median(row[0] for row in rows):.2f}, "
        f"and keeps {median(kept):.0%}. The least keeps {min(kept):.0%}.",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--studies", nargs="+", choices=STUDIES, default=list(STUDIES))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=24)
    parser.add_argument("--set", action="append", default=[], help="KEY=VALUE, as for `run`")
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which resume from it")
    args = parser.parse_args()
    options = [f"--seed={args.seed}", f"--replicates={args.runs}", *(f"--set={it}" for it in args.set)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in args.studies:
            report(args.binary, name, folder, options)


if __name__ == "__main__":
    main()
