"""Prints how the time and memory of a command grow when its job is ten times the usual one."""

import argparse
import json
import math
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# Writes whatever files a job of this size needs, and gives its command.
Job = Callable[[Path, int], str]

QUIET = "--threads 1 --set analysis.audit=false --set analysis.trials=1"
CRAWLERS = (
    "world = { kind = 'walk', seconds = 1 }\n[populations.a]\nbody.kind = 'caterpillar'\nbrain.kind = 'dense'"
)


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def log(folder: Path, kilobytes: int) -> str:
    names = [f"box {number}" for number in range(15)]
    frames = [
        {name: {"t": [round(math.sin(frame + place), 5), place, 0.12345]} for place, name in enumerate(names)}
        for frame in range(kilobytes * 7 // 4)
    ]
    objects = [{"name": name, "mesh": "cube"} for name in names]
    contents = {"name": "boxes", "timeStep": 0.02, "objects": objects, "frames": frames}
    (folder / "log.json").write_text(json.dumps(contents))
    return "export log.json --output log.glb"


def controls(folder: Path, rows: int) -> str:
    nested(folder, 1)
    lines = (f"{row * 0.002:.3f},{math.sin(row):.5f}" for row in range(rows))
    (folder / "controls.csv").write_text("\n".join(["time,motor", *lines]))
    return f"simulate scene.xml --seconds {rows * 0.002} --controls controls.csv"


def nested(folder: Path, depth: int) -> str:
    """A chain that hangs."""
    link = '<body pos="0 0 -0.1"><joint name="{}" axis="0 1 0"/><geom size="0.03"/>'
    chain = "".join(map(link.format, range(depth))) + "</body>" * depth
    motor = '<actuator><motor name="motor" joint="0"/></actuator>'
    (folder / "scene.xml").write_text(f"<mujoco><worldbody>{chain}</worldbody>{motor}</mujoco>")
    return "simulate scene.xml --seconds 200"


def boxes(folder: Path, places: list[tuple[float, float, float]], seconds: int) -> str:
    box = '<body pos="{} {} {}"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>'
    bodies = '<geom type="plane" size="1 1 1"/>' + "".join(box.format(*place) for place in places)
    (folder / "scene.xml").write_text(f"<mujoco><worldbody>{bodies}</worldbody></mujoco>")
    return f"simulate scene.xml --seconds {seconds}"


def loose(folder: Path, count: int) -> str:
    """Boxes that fall side by side."""
    side = math.isqrt(count)
    return boxes(folder, [(number // side, number % side, 0.3) for number in range(count)], 10)


def heap(folder: Path, count: int) -> str:
    """Boxes that fall on each other, in layers of 25."""
    cells = [(number % 5, number // 5 % 5, number // 25) for number in range(count)]
    shifted = [(x + math.sin(z) / 2, y + math.cos(z) / 2, z + 0.5) for x, y, z in cells]
    return boxes(folder, [(x / 4, y / 4, z / 4) for x, y, z in shifted], 3)


def study(flags: str, text: str = CRAWLERS) -> Job:
    def job(folder: Path, size: int) -> str:
        (folder / "study.toml").write_text(text)
        return f"run study.toml {QUIET} {flags.format(size)}"

    return job


def parts(folder: Path, count: int) -> str:
    (folder / "snake.toml").write_text(
        "[nodes.link]\nsize = [0.2, 0.08, 0.08]\n"
        f"connections = [{{ to = 'link', axis = 'y', recursion = {count - 1} }}]"
    )
    snakes = CRAWLERS.replace("body.kind = 'caterpillar'", "body = { kind = 'file', path = 'snake.toml' }")
    return study("--generations 5 --set world.settle=false", snakes)(folder, count)


def conditions(folder: Path, count: int) -> str:
    frictions = ",".join(str(1 + number / 1000) for number in range(count))
    return study(f"--generations 2 --set sweep.world.friction=[{frictions}]")(folder, count)


def rovers(_: Path, count: int) -> str:
    return f"run flock {QUIET} --set world.seconds=5 --set world.robots={count}"


JOBS: list[tuple[str, int, Job]] = [
    ("Kilobytes of a log", 2_000, log),
    ("Rows of controls", 100_000, controls),
    ("Nested bodies of MJCF", 20, nested),
    ("Boxes side by side", 99, loose),
    ("Boxes in a heap", 50, heap),
    ("Parts of a robot", 10, parts),
    ("Neurons", 25, study("--generations 10 --set populations.a.brain.hidden=[{}]")),
    ("Robots in a population", 300, study("--generations 5 --set populations.a.size={}")),
    ("Generations", 100, study("--generations {}")),
    ("Replicates", 30, study("--generations 2 --replicates {}")),
    ("Conditions", 20, conditions),
    ("Rovers", 10_000, rovers),
]


def cost(binary: Path, job: Job, size: int) -> Cost:
    """GNU time starts the command, since a child of Python's would inherit Python's peak."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed = ["/usr/bin/time", "--format=%U %S %M", "--output=cost", str(binary)]
        subprocess.run([*timed, *job(folder, size).split()], cwd=folder, check=True, capture_output=True)
        user, system, kilobytes = map(float, (folder / "cost").read_text().split())
    return Cost(user + system, kilobytes / 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=os.path.abspath, help="a release build of rabbitstew")
    parser.add_argument("--repeats", type=int, default=3, help="the least time counts")
    arguments = parser.parse_args()
    print("| Job | Usual size | CPU seconds | At ten times | Ratio | MB | At ten times | Ratio |")
    for name, size, job in JOBS:
        usual, large = (
            min(cost(arguments.binary, job, it) for _ in range(arguments.repeats)) for it in (size, 10 * size)
        )
        time = f"{usual.seconds:.2f} | {large.seconds:.2f} | {large.seconds / usual.seconds:.1f}"
        memory = f"{usual.megabytes:.0f} | {large.megabytes:.0f} | {large.megabytes / usual.megabytes:.1f}"
        print(f"| {name} | {size:,} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
