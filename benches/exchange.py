"""Evolves bodies and exports them. Prints how closely MuJoCo's copies match, and how well the walkers walk there."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from copy import copy
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MASS = 9  # kg
# Every shape, joint and motor that a graph can have.
ZOO = f"""
generations = 8
world = {{ kind = "walk", seconds = 2 }}
analysis = {{ trials = 1, audit = false }}
populations.zoo = {{ size = 12, body = {{ kind = "graph", mass = {MASS} }}, brain.kind = "oscillator" }}
sweep."populations.zoo.body.motor" = ["torque", "position", "velocity"]
"""
POSES = 5  # compared in each trial
TOLERANCE = 1e-4  # of each gap
FINE_STEP = 0.0005  # s, in the second run of each walker
HINGE, BALL, FREE = (int(getattr(mujoco.mjtJoint, f"mjJNT_{it}")) for it in ("HINGE", "BALL", "FREE"))


@dataclass
class Gaps:
    """The most by which MuJoCo's copies differ from a body. Those of mass and inertia are relative."""

    mass: float
    inertia: float
    joints: float
    position: float
    orientation: float


class Specimen:
    """A champion's body as MuJoCo loads it from each format, and the trace of its trial in Rabbitstew."""

    def __init__(self, binary: str, champion: Path) -> None:
        self.score: float = json.loads(champion.read_text())["score"]
        with tempfile.TemporaryDirectory() as folder:
            mjcf, urdf, trace = (str(Path(folder, f"export.{it}")) for it in ("xml", "urdf", "csv"))
            for output in (mjcf, urdf, trace):
                rabbitstew(binary, "export", str(champion), "-o", output)
            self.mjcf, spec = mujoco.MjModel.from_xml_path(mjcf), mujoco.MjSpec.from_file(urdf)
            spec.compiler.fusestatic = False  # or welded links would be merged
            self.urdf = spec.compile()
            with open(trace, newline="") as file:
                heading, *rows = csv.reader(file)
        self.trace = dict(zip(heading, np.array(rows, dtype=float).T, strict=True))
        self.parts = [self.mjcf.body(body).name for body in range(1, self.mjcf.nbody)]
        if {f"champion.{part}.qw" for part in self.parts} != {it for it in heading if it.endswith(".qw")}:
            raise ValueError(f"{champion} has other parts than its MJCF")

    def columns(self, stem: str, *ends: str) -> Array:
        return np.column_stack([self.trace[f"champion.{stem}.{end}"] for end in ends])

    def pose(self, part: str) -> Array:
        """A row per step, as MuJoCo's coordinates of a free joint."""
        return self.columns(part, "x", "y", "z", "qw", "qx", "qy", "qz")


def rabbitstew(binary: str, *arguments: str) -> None:
    done = subprocess.run([binary, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)


def evolve(binary: str, study: str, out: Path, *options: str) -> list[Path]:
    rabbitstew(binary, "run", study, f"--out={out}", *options)
    return sorted(out.glob("champions/*.json"))


def evolve_zoo(binary: str, folder: Path, count: int, *options: str) -> list[Path]:
    (folder / "zoo.toml").write_text(ZOO)
    replicates = f"--replicates={-(-count // 3)}"
    return evolve(binary, str(folder / "zoo.toml"), folder / "zoo", replicates, *options)[:count]


def matrix(quaternion: Array) -> Array:
    entries = np.empty(9)
    mujoco.mju_quat2Mat(entries, quaternion)
    return entries.reshape(3, 3)


def posed(specimen: Specimen, step: int) -> tuple[mujoco.MjData, mujoco.MjData]:
    """The MJCF and the URDF, with their joints where ours were after `steps` steps."""
    mjcf, urdf = mujoco.MjData(specimen.mjcf), mujoco.MjData(specimen.urdf)
    for joint in map(specimen.mjcf.joint, range(specimen.mjcf.njnt)):
        part = specimen.mjcf.body(joint.bodyid[0]).name
        if joint.type[0] == FREE:
            mjcf.joint(joint.name).qpos = urdf.joint(joint.name).qpos = specimen.pose(part)[step]
        elif joint.type[0] == BALL:
            first = int(joint.name.rsplit(".joint.", 1)[1])
            axes = [f"{part}.joint.{first + axis}" for axis in range(3)]
            vector = np.array([specimen.columns(axis, "position")[step, 0] for axis in axes])
            mujoco.mju_quatIntegrate(mjcf.joint(joint.name).qpos, vector, 1)
            # In URDF it is three hinges: R = Rx(a) Ry(b) Rz(c).
            r = matrix(mjcf.joint(joint.name).qpos)
            angles = np.arctan2(-r[1, 2], r[2, 2]), np.arcsin(r[0, 2]), np.arctan2(-r[0, 1], r[0, 0])
            for axis, angle in zip(axes, angles, strict=True):
                urdf.joint(axis).qpos = angle
        else:
            position = specimen.columns(joint.name, "position")[step]
            mjcf.joint(joint.name).qpos = urdf.joint(joint.name).qpos = position
    for model, data in ((specimen.mjcf, mjcf), (specimen.urdf, urdf)):
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
    return mjcf, urdf


def at_the_start(model: mujoco.MjModel) -> mujoco.MjData:
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("start").id)
    mujoco.mj_forward(model, data)
    return data


def largest(differences: list[Array]) -> float:
    return float(np.max([np.abs(it).max() for it in differences], initial=0))


def joint_gap(specimen: Specimen) -> float:
    """Between the ranges in the two formats. It is infinite if an axis or a motor is missing or extra."""
    mjcf, urdf = specimen.mjcf, specimen.urdf
    axes, motors = (sum(it.endswith(end) for it in specimen.trace) for end in (".position", ".command"))
    if not mjcf.nv == urdf.nv == axes + 6 * (mjcf.jnt_type[0] == FREE) or mjcf.nu != motors:
        return np.inf
    differences = []
    for joint in map(mjcf.joint, range(mjcf.njnt)):
        twin, is_ball = urdf.joint(joint.name), joint.type[0] == BALL
        if twin.type[0] != (HINGE if is_ball else joint.type[0]):
            return np.inf
        if joint.limited[0]:
            differences.append((joint.range - twin.range)[int(is_ball) :])
    return largest(differences)


def gaps(specimen: Specimen, mass: float) -> Gaps:
    """MuJoCo works out the MJCF's inertias from its shapes, and reads ours in the URDF."""
    models, start = (specimen.mjcf, specimen.urdf), at_the_start(specimen.mjcf)
    masses = [model.body_mass.sum() / mass - 1 for model in models]
    inertias, positions, orientations = [], [], []
    for part in specimen.parts:
        own, twin = (model.body(part) for model in models)
        masses.append(twin.mass / own.mass - 1)
        a, b = (matrix(it.iquat) @ np.diag(it.inertia) @ matrix(it.iquat).T for it in (own, twin))
        inertias.append((a - b) / own.inertia.max())
        positions.append(start.body(part).xpos - specimen.pose(part)[0, :3])
        orientations.append(matrix(start.body(part).xquat) - matrix(specimen.pose(part)[0, 3:]))
    for step in np.linspace(0, len(specimen.trace["time"]) - 1, POSES, dtype=int):
        mjcf, urdf = posed(specimen, step)
        positions += [it.subtree_com[0] - specimen.columns("centre", *"xyz")[step] for it in (mjcf, urdf)]
        for part in specimen.parts:
            own, twin, pose = mjcf.body(part), urdf.body(part), specimen.pose(part)[step]
            positions += [own.xpos - pose[:3], twin.xipos - own.xipos]
            orientations += [matrix(it.xquat) - matrix(pose[3:]) for it in (own, twin)]
    return Gaps(
        largest(masses), largest(inertias), joint_gap(specimen), largest(positions), largest(orientations)
    )


def walk_score(centres: Array, orientations: Array) -> float:
    """The fitness of the `walk` study: distance, times the share of the time that the root stays upright."""
    up = matrix(orientations[0])[2]
    is_upright = [matrix(it)[2] @ up > 0.5 for it in orientations[1:]]
    return float(np.linalg.norm((centres[-1] - centres[0])[:2]) * np.mean(is_upright))


def replayed(specimen: Specimen, divisor: int) -> Iterator[mujoco.MjData]:
    """MuJoCo's state for each row of the trace, under its commands, with each step divided into finer ones."""
    model = copy(specimen.mjcf)
    model.opt.timestep /= divisor
    data = at_the_start(model)
    commands = np.hstack([specimen.columns(model.actuator(k).name, "command") for k in range(model.nu)])
    yield data
    for row in commands[1:]:
        data.ctrl = row
        mujoco.mj_step(model, data, divisor)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        yield data


def score_in_mujoco(specimen: Specimen, divisor: int) -> float:
    """A run that MuJoCo finds unstable scores nothing."""
    rows = []
    for data in replayed(specimen, divisor):
        if data.warning.number.any():
            return 0
        rows.append(np.concatenate([data.subtree_com[1], data.xquat[1]]))
    return walk_score(*np.hsplit(np.array(rows), [3]))


def report_bodies(specimens: list[Specimen]) -> bool:
    table = np.array([astuple(gaps(specimen, MASS)) for specimen in specimens])
    matches = (table <= TOLERANCE).all(axis=1)
    parts = [len(specimen.parts) for specimen in specimens]
    print(
        f"{matches.sum()} of {len(table)} bodies match, of {min(parts)} to {max(parts)} parts. Largest gaps:"
    )
    for field, column in zip(fields(Gaps), table.T, strict=True):
        print(f"  {field.name:12}{column.max():.1e}")
    return bool(matches.all())


def report_walkers(walkers: list[Specimen]) -> None:
    print(f"\nWalker   Score   Kept in MuJoCo   At a step of {FINE_STEP * 1e3} ms")
    shares = []
    for number, walker in enumerate(walkers, 1):
        traced = walk_score(walker.columns("centre", *"xyz"), walker.pose(walker.parts[0])[:, 3:])
        if not np.isclose(traced, walker.score, rtol=0.02):
            sys.exit(f"walker {number} scored {walker.score}, and by this program's formula {traced}")
        divisors = 1, round(walker.mjcf.opt.timestep / FINE_STEP)
        shares.append([score_in_mujoco(walker, divisor) / traced for divisor in divisors])
        print(f"{number:6}{traced:8.2f}{shares[-1][0]:17.0%}{shares[-1][1]:25.0%}")
    for name, summary in (("Least", np.min), ("Median", np.median), ("Most", np.max)):
        usual, finer = summary(shares, axis=0)
        print(f"{name:14}{usual:17.0%}{finer:25.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--bodies", type=int, default=100, help="from short runs")
    parser.add_argument("--walkers", type=int, default=10, help="replicates of the `walk` study")
    parser.add_argument("--generations", type=int, default=100, help="of each of those")
    parser.add_argument("--seed", type=int, default=2, help="of those")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--keep", type=Path, help="a folder for the runs, which resume from it")
    args = parser.parse_args()
    mujoco.set_mju_user_warning(lambda words: print(f"MuJoCo: {words}", file=sys.stderr))
    threads = [f"--threads={args.threads}"] if args.threads else []
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        zoo = evolve_zoo(args.binary, folder, args.bodies, *threads)
        all_match = report_bodies([Specimen(args.binary, champion) for champion in zoo])
        if args.walkers:
            size = f"--replicates={args.walkers}", f"--generations={args.generations}", f"--seed={args.seed}"
            champions = evolve(
                args.binary, "walk", folder / "walk", *size, "--set=analysis.audit=false", *threads
            )
            report_walkers([Specimen(args.binary, champion) for champion in champions])
    sys.exit(not all_match)


if __name__ == "__main__":
    main()
