"""Holds modular robots against Revolve2 1.2.4: their bodies, brains, distances and speed.

Run it with the Python of an environment that has revolve2-standards and revolve2-mujoco-simulator. Rabbitstew runs as a
program of its own, with the study that docs/revolve2.md gives.
"""

import argparse
import csv
import json
import os
import re
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any
from xml.etree import ElementTree

os.environ["MUJOCO_GL"] = "disable"

import mujoco
import numpy as np
from numpy.typing import NDArray
from revolve2.modular_robot import ModularRobot
from revolve2.modular_robot.body.base import ActiveHinge
from revolve2.modular_robot.body.base._body import _GridMaker
from revolve2.modular_robot.brain.cpg import (
    BrainCpgNetworkStatic,
    active_hinges_to_cpg_network_structure_neighbor,
)
from revolve2.modular_robot_simulation import ModularRobotScene, simulate_scenes
from revolve2.simulators.mujoco_simulator import LocalSimulator
from revolve2.simulators.mujoco_simulator._scene_to_model import scene_to_model
from revolve2.standards import fitness_functions, modular_robots_v1, modular_robots_v2, terrains
from revolve2.standards.morphological_measures import MorphologicalMeasures
from revolve2.standards.simulation_parameters import make_standard_batch_parameters
from scipy.stats import spearmanr

ROOT = Path(__file__).parent.parent
STUDY = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/revolve2.md").read_text(), re.DOTALL)[0]
DESIGNS = re.findall(r"^(\w+) =", (ROOT / "crates/body/kits/designs.toml").read_text(), re.MULTILINE)
BODIES = [f"{it}_v1" for it in DESIGNS] + [f"{it}_v2" for it in ("ant", "gecko", "snake", "spider")]
RACED = ["gecko_v2", "spider_v2", "snake_v1"]
SECONDS, PERIOD = 30, 0.05
SIGNS = np.array(list(np.ndindex(2, 2, 2))) * 2 - 1

Array = NDArray[np.float64]
Weights = dict[str, float]


class Theirs:
    """A standard body in Revolve2, with each hinge under the name that Rabbitstew gives its place."""

    def __init__(self, name: str) -> None:
        self.body = getattr(modular_robots_v1 if name.endswith("v1") else modular_robots_v2, name)()
        self.hinges = self.body.find_modules_of_type(ActiveHinge)
        self.structure, self.outputs = active_hinges_to_cpg_network_structure_neighbor(self.hinges)
        self.places = [place(hinge) for hinge in self.hinges]

    def brain(self, weights: Weights) -> Any:
        pairs = [(it.cpg_index_lowest.index, it.cpg_index_highest.index) for it in self.structure.connections]
        names = self.places + [f"{self.places[a]} to {self.places[b]}" for a, b in pairs]
        assert sorted(names) == sorted(weights), (names, weights)
        values = np.array([float(np.float32(weights[name])) for name in names])
        return BrainCpgNetworkStatic.uniform_from_params(values, self.structure, 0.5**0.5, self.outputs)

    def scene(self, weights: Weights) -> tuple[Any, Any]:
        robot, scene = (
            ModularRobot(self.body, self.brain(weights)),
            ModularRobotScene(terrain=terrains.flat()),
        )
        scene.add_robot(robot)
        return robot, scene

    def targets(self, weights: Weights) -> dict[str, list[float]]:
        """Each hinge's target at each decision of a trial, as a share of its range."""
        places, targets = (
            dict(zip(self.hinges, self.places, strict=True)),
            {it: list[float]() for it in self.places},
        )

        class Servos:
            def set_active_hinge_target(self, hinge: Any, target: float) -> None:
                targets[places[hinge]].append(target / hinge.range)

        brain = self.brain(weights).make_instance()
        for _ in range(round(SECONDS / PERIOD)):
            brain.control(PERIOD, None, Servos())
        return targets


def place(module: Any) -> str:
    """A module's cell, as it is really built. Revolve2 counts each face of a V2 core as a module, and we do not."""
    cell = np.zeros(3)
    while module.parent is not None:
        mounted = module.parent if type(module.parent).__name__.startswith("AttachmentFace") else module
        slot = mounted.parent.attachment_points[mounted.parent_child_index].orientation
        cell = np.array(slot.matrix33) @ (np.array(module.orientation.matrix33) @ cell + [1, 0, 0])
        module = mounted.parent
    return ",".join(str(round(it)) for it in cell)


def their_trial(task: tuple[str, Weights]) -> tuple[float, float]:
    """The distance in Revolve2, and the CPU seconds that it took."""
    (robot, scene), start = Theirs(task[0]).scene(task[1]), time.process_time()
    simulator = LocalSimulator(headless=True, num_simulators=1)
    states = simulate_scenes(simulator, make_standard_batch_parameters(), scene)
    ends = [states[at].get_modular_robot_simulation_state(robot) for at in (0, -1)]
    return fitness_functions.xy_displacement(*ends), time.process_time() - start


class Ours:
    def __init__(self, binary: str, folder: Path) -> None:
        self.binary, self.folder = binary, folder
        (folder / "study.toml").write_text(STUDY)

    def call(self, *arguments: str | Path) -> tuple[str, float]:
        """What a command prints, and the CPU seconds that it took."""
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(
            [self.binary, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, check=True
        )
        return done.stdout.decode(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    def run(self, name: str, *options: str) -> tuple[Path, float]:
        """The results folder of the study with one of the standard bodies, and the CPU seconds that it took."""
        (design, kit), out = name.split("_"), Path(tempfile.mkdtemp(dir=self.folder))
        keys = [
            f'--set=populations.robots.body.{key}="{it}"' for key, it in (("design", design), ("kit", kit))
        ]
        return out, self.call("run", self.folder / "study.toml", "--out", out, *keys, *options)[1]

    def founder(self, name: str, *options: str) -> Path:
        out, _ = self.run(name, "--generations=1", "--set=analysis={trials=1,audit=false}", *options)
        return out / "champions/robots-r1.json"

    def export(self, champion: Path, extension: str) -> Path:
        self.call("export", champion, "-o", champion.with_suffix(extension))
        return champion.with_suffix(extension)

    def model(self, champion: Path) -> Any:
        """The exported body in MuJoCo, without the motors, whose keys this old MuJoCo does not know."""
        file = ElementTree.parse(self.export(champion, ".xml")).getroot()
        for element in file.findall("actuator") + file.findall("keyframe"):
            file.remove(element)
        file.findall("compiler")[0].set("autolimits", "true")
        return mujoco.MjModel.from_xml_string(ElementTree.tostring(file))


def solids(model: Any) -> tuple[Array, Array, Array]:
    """From the core's centre: the corners of all boxes; each hinge's pivot, axis and range; each link's centre and mass."""
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    boxes = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_BOX)
    origin = data.geom_xpos[boxes[0]]
    corners = [
        data.geom_xpos[it] + (SIGNS * model.geom_size[it]) @ data.geom_xmat[it].reshape(3, 3).T
        for it in boxes
    ]
    hinges = np.hstack([data.xanchor - origin, data.xaxis, model.dof_armature[model.jnt_dofadr, None]])[1:]
    members = [model.body_weldid == link for link in model.jnt_bodyid]
    links = [
        [*np.average(data.xipos[it] - origin, 0, model.body_mass[it]), model.body_mass[it].sum()]
        for it in members
    ]
    return np.vstack(corners) - origin, hinges, np.array(links)


def corners_of(link: Any) -> Array:
    """The corners of a link's boxes as Revolve2 declares them, before it rounds them to six digits for MuJoCo."""

    def placed(pose: Any, points: Array) -> Array:
        return np.array(points @ np.array(pose.orientation.matrix33).T + np.array(pose.position))

    boxes = [placed(it.pose, SIGNS * np.array(it.aabb.size) / 2) for it in link.geometries]
    return placed(link.initial_pose, np.vstack(boxes))


def gap(ours: Array, theirs: Array) -> float:
    """The greatest difference between any row and its nearest counterpart."""
    assert ours.shape == theirs.shape
    differences = np.abs(ours[:, None] - theirs[None]).max(axis=2)
    return float(max(differences.min(axis=0).max(), differences.min(axis=1).max()))


def compare_bodies(ours: Ours) -> None:
    print(
        "body: simulated corners, hinges and links, declared corners and masses, outputs; descriptors that differ (ours, theirs)"
    )
    for name in BODIES:
        theirs, champion = Theirs(name), ours.founder(name)
        file = json.loads(champion.read_text())
        scene, _ = theirs.scene(file["genome"])[1].to_simulation_scene()
        models = [ours.model(champion), scene_to_model(scene, 0.001, False, True)[0]]
        gaps = [gap(a, b) for a, b in zip(*map(solids, models), strict=True)]

        declared = solids(ours.model(ours.founder(name, "--set=populations.robots.body.like_revolve2=false")))
        links = scene.multi_body_systems[1]._rigid_bodies
        gaps.append(gap(declared[0], np.vstack([corners_of(link) for link in links])))
        gaps.append(gap(np.sort(declared[2][:, 3])[:, None], np.sort([it.mass() for it in links])[:, None]))

        with open(ours.export(champion, ".csv"), newline="") as table:
            rows = list(csv.DictReader(table))
        decided = rows[1 :: round(PERIOD / float(rows[1]["time"]))]
        commands = np.array(
            [[float(row[key]) for row in decided] for key in rows[0] if key.endswith(".command")]
        )
        gaps.append(gap(commands, np.array(list(theirs.targets(file["genome"]).values()))))

        # Revolve2 keeps the cells of every body that it has measured, and adds them to the next.
        _GridMaker._x, _GridMaker._y, _GridMaker._z, _GridMaker._modules = [], [], [], []
        measured, own = MorphologicalMeasures(theirs.body), file["measures"]
        others = {key: getattr(measured, key) for key in ("limbs", "branching", "coverage", "symmetry")}
        sides = sorted([measured.bounding_box_depth, measured.bounding_box_width])
        others |= {"joints": measured.num_active_hinges, "proportion": sides[0] / sides[1]}
        differing = [
            f"{key} ({own[key]:.2f}, {it:.2f})" for key, it in others.items() if abs(own[key] - it) > 1e-9
        ]
        print(f"{name}: {', '.join(f'{it:.0e}' for it in gaps)}; {', '.join(differing)}", flush=True)


def random_brains(
    ours: Ours, name: str, count: int, seed: int
) -> tuple[list[tuple[str, Weights]], list[Path]]:
    """Brains whose weights are drawn evenly from -1 to 1: as trials for Revolve2, and as our champions' files."""
    file, random = json.loads(ours.founder(name).read_text()), np.random.default_rng(seed)
    genomes = [{key: random.uniform(-1, 1) for key in file["genome"]} for _ in range(count)]
    paths = [ours.folder / f"{at}.json" for at in range(count)]
    for path, genome in zip(paths, genomes, strict=True):
        path.write_text(json.dumps(file | {"genome": genome}))
    return [(name, genome) for genome in genomes], paths


def compare_distances(ours: Ours, brains: int, seed: int) -> None:
    pairs: list[tuple[float, float]] = []
    for name in RACED:
        trials, paths = random_brains(ours, name, brains, seed)
        own = [it["score"] for it in json.loads(ours.call("evaluate", *paths, "--trials=1", "--json")[0])]
        with ProcessPoolExecutor() as pool:
            distances = [it[0] for it in pool.map(their_trial, trials)]
        pairs += zip(own, distances, strict=True)
        medians = f"medians {median(own):.3f} m here and {median(distances):.3f} m there"
        print(f"{name}: rank correlation {spearmanr(own, distances)[0]:.3f}; {medians}", flush=True)
    print(f"All together: {spearmanr(pairs)[0]:.3f}")


def compare_speeds(ours: Ours, seed: int) -> None:
    """Each program has one core, and the other core is idle."""
    print("simulated seconds a core-second: Revolve2; ours, one robot at a time; ours, in a whole study")
    for name in RACED:
        trials, paths = random_brains(ours, name, 100, seed)
        theirs = SECONDS / median(their_trial(it)[1] for it in trials[:10])
        alone = SECONDS * len(paths) / ours.call("evaluate", *paths, "--trials=1")[1]
        out, cpu = ours.run(name, "--generations=40", "--set=populations.robots.size=40", "--threads=1")
        with open(out / "outcomes.csv", newline="") as table:
            study = float(next(csv.DictReader(table))["seconds"]) / cpu
        print(
            f"{name}: {theirs:.0f}; {alone:.0f} ({alone / theirs:.0f} times); {study:.0f} ({study / theirs:.0f} times)"
        )


def compare_champions(ours: Ours, runs: int, seed: int) -> None:
    shares = []
    for name in RACED:
        out, _ = ours.run(name, f"--replicates={runs}", f"--seed={seed}")
        files = [json.loads(path.read_text()) for path in out.glob("champions/*.json")]
        with ProcessPoolExecutor() as pool:
            distances = [it[0] for it in pool.map(their_trial, [(name, file["genome"]) for file in files])]
        kept = [distance / file["score"] for distance, file in zip(distances, files, strict=True)]
        shares += kept
        here = median(file["score"] for file in files)
        print(
            f"{name}: {here:.2f} m here; keeps {median(kept):.0%} ({min(kept):.0%} to {max(kept):.0%})",
            flush=True,
        )
    print(f"All champions keep a median of {median(shares):.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("what", choices=["bodies", "distances", "champions", "speeds"])
    parser.add_argument("--brains", type=int, default=200, help="random brains for each body")
    parser.add_argument("--runs", type=int, default=10, help="champions for each body")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = Ours(args.binary, Path(folder))
        if args.what == "bodies":
            compare_bodies(ours)
        elif args.what == "distances":
            compare_distances(ours, args.brains, args.seed)
        elif args.what == "speeds":
            compare_speeds(ours, args.seed)
        else:
            compare_champions(ours, args.runs, args.seed)


if __name__ == "__main__":
    main()
