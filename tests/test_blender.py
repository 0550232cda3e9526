"""In Blender, every bone of an exported motion is where the simulation had it. `pytest -s` prints the gaps."""

import json
import os
import re
import shutil
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.transform import Rotation

BLENDER = shutil.which("blender")
pytestmark = pytest.mark.skipif(not BLENDER, reason="Blender is not installed")

STUDY = """
generations = 2
world = {{ kind = "{world}", seconds = 1.5, motor_noise = 0.5 }}
analysis = {{ trials = 1, audit = false }}
populations.a = {{ size = 8, body = {{ {body} }}, brain.kind = "{brain}" }}
"""
# In centimetres, with a branch, a joint of no length, and a first frame that is not the rest pose.
SKELETON = """HIERARCHY
ROOT Hips { OFFSET 0 92 0 CHANNELS 6 Xposition Yposition Zposition Yrotation Xrotation Zrotation
JOINT rig:Spine { OFFSET 0 0 0 CHANNELS 3 Zrotation Yrotation Xrotation
JOINT Head { OFFSET 0 60 0 CHANNELS 0 End Site { OFFSET 0 20 3 } }
JOINT RightArm { OFFSET -20 50 0 CHANNELS 3 Xrotation Zrotation Yrotation
JOINT RightHand { OFFSET -55 0 0 CHANNELS 0 End Site { OFFSET -15 0 0 } } } }
JOINT Leg { OFFSET 0 -5 0 CHANNELS 0 End Site { OFFSET 0 -90 0 } } }
MOTION
Frames: 1
Frame Time: 0.04
0 95 0 10 0 0 0 5 10 20 50 30
"""
SIMULATED = np.eye(3)
CHARACTER = Rotation.from_euler("z", -90, degrees=True).as_matrix()


def run(binary, folder, *words):
    subprocess.run([binary, *words], cwd=folder, check=True, capture_output=True)


def in_blender(folder, jobs):
    script, output = Path(__file__).with_name("in_blender.py"), folder / "found.json"
    command = [BLENDER, "-b", "--factory-startup", "--python-exit-code", "1", "-P", script]
    # Blender takes the standard library of the first Python on its path.
    environment = os.environ | {"PATH": os.defpath}
    subprocess.run(
        [*command, "--", json.dumps(jobs), output], check=True, env=environment, stdout=subprocess.DEVNULL
    )
    return json.loads(output.read_text())


def simulated(trace, part, point, rate, frames):
    """Where a point of a part is at each frame."""
    place, turn = ([f"champion.{part}.{it}" for it in ends] for ends in ("xyz", ["qx", "qy", "qz", "qw"]))
    path = trace[place].to_numpy() + Rotation.from_quat(trace[turn].to_numpy().copy()).apply(point)
    return np.column_stack([np.interp(np.arange(frames) / rate, trace["time"], it) for it in path.T])


@pytest.mark.parametrize(
    ("body", "world", "rate", "limb", "tip", "height"),
    [
        ('kind = "arm", top_speed = 10', "reach", 24, "hand", [0, 0, -0.16], 1.4425),
        ('kind = "lamp"', "hop", 30, "head", [0.11, 0, -0.03], None),
        ('kind = "humanoid", driven = []', "reach", 60, "head", [0, 0, 0.21], 1.75),
        ('kind = "figure", path = "hero.bvh"', "reach", 25, "RightHand", [0, -0.15, 0], None),
    ],
)
def test_a_figure_moves_as_it_was_simulated(binary, tmp_path, body, world, rate, limb, tip, height):
    # Blender wants each statement on a line of its own.
    (tmp_path / "hero.bvh").write_text(re.sub(r" (?=[{}]|OFFSET|CHANNELS|End)", "\n", SKELETON))
    (tmp_path / "s.toml").write_text(STUDY.format(world=world, body=body, brain="oscillator"))
    run(binary, tmp_path, "run", "s.toml", "--out=r")
    run(binary, tmp_path, "export", "r/champions/a-r1.json", "-o", "t.csv")
    trace, jobs, is_imported = pd.read_csv(tmp_path / "t.csv"), [], "bvh" in body
    for name in ["m.bvh", "m.glb", "m.gltf"]:
        run(binary, tmp_path, "export", "r/champions/a-r1.json", "-o", name, f"--fps={rate}")
        jobs.append([str(tmp_path / name), rate, {"global_scale": 0.01 if is_imported else 1}])
    axes = CHARACTER if is_imported else SIMULATED
    parts = [it.split(".")[1] for it in trace.columns if it.endswith(".qw")]

    motion, *scenes = in_blender(tmp_path, jobs)
    for name, found in zip(["BVH", "GLB", "glTF"], [motion, *scenes], strict=True):
        ends, count = [it["ends"] for it in found["frames"]], len(found["frames"])
        assert count == np.ceil(1.5 * rate) + 1
        assert {part: found["parents"][part] for part in parts} == motion["parents"]
        points = [(part, [0, 0, 0], [it[part][0] for it in ends]) for part in parts]
        points.append((limb, tip, [it[limb][1] if name == "BVH" else it[f"{limb}_end"][0] for it in ends]))
        gaps = [
            np.array(seen) @ axes - simulated(trace, part, point, rate, count) for part, point, seen in points
        ]
        gap = np.linalg.norm(gaps, axis=2).max()
        print(f"{body}, {name}: {gap * 1e3:.3f} mm")
        assert gap < 1e-3 and np.ptp(points[-1][2], axis=0).max() > 0.1
    if is_imported:
        (source,) = in_blender(tmp_path, [[str(tmp_path / "hero.bvh"), rate, {"global_scale": 0.01}]])
        for found, part in product([motion, *scenes], parts):
            np.testing.assert_allclose(found["rest"][part], source["rest"][part], atol=1e-5)
    target = [1, 0, 0] if world == "hop" else [0.45, 0.1, 1.5]
    np.testing.assert_allclose(np.array(scenes[0]["targets"]) @ axes, [target], atol=1e-3)
    assert height is None or scenes[0]["frames"][0]["top"] == pytest.approx(height, abs=0.012)


def test_any_other_body_gets_bones_too(binary, tmp_path):
    (tmp_path / "s.toml").write_text(STUDY.format(world="walk", body='kind = "quadruped"', brain="program"))
    run(binary, tmp_path, "run", "s.toml", "--out=r")
    for words in [["t.csv"], ["m.bvh", "--fps=50"]]:
        run(binary, tmp_path, "export", "r/champions/a-r1.json", "-o", *words)
    (found,) = in_blender(tmp_path, [[str(tmp_path / "m.bvh"), 50, {}]])
    middle = simulated(pd.read_csv(tmp_path / "t.csv"), "hind-left-shin", [0.1, 0, 0], 50, 76)
    np.testing.assert_allclose([it["ends"]["hind-left-shin"][1] for it in found["frames"]], middle, atol=1e-3)
