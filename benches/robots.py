"""Times a step of real robots beside MuJoCo's, or follows the manual's recipe for a gait and tries that in MuJoCo."""

import argparse
import json
import re
import resource
import runpy
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import mujoco

ROOT = Path(__file__).parent.parent
STEPS = 20_000
SECONDS = 6


def load(scene: Path) -> mujoco.MjModel:
    """MuJoCo's model, without the visual meshes whose files are missing."""
    spec = mujoco.MjSpec.from_file(str(scene))
    missing = [it for it in spec.meshes if it.file and not (scene.parent / spec.meshdir / it.file).exists()]
    names = {mesh.name or Path(mesh.file).stem for mesh in missing}
    for element in [geom for geom in spec.geoms if geom.meshname in names] + missing:
        spec.delete(element)
    return spec.compile()


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def cpu_seconds(*command: str | Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output(*command)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def time_steps(binary: str, scene: Path) -> None:
    """Both engines start from the first keyframe and hold its controls, at the file's own time step."""
    model = load(scene)
    command = [binary, "simulate", str(scene), *([f"--keyframe={model.key(0).name}"] if model.nkey else [])]
    ours, theirs = [], []
    for _ in range(5):
        data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, data, 0)
        start = time.process_time()
        mujoco.mj_step(model, data, STEPS)
        theirs.append(time.process_time() - start)
        whole = cpu_seconds(*command, f"--seconds={STEPS * model.opt.timestep}")
        ours.append(whole - cpu_seconds(*command, "--seconds=0"))
    a, b = (1e6 * median(seconds) / STEPS for seconds in (ours, theirs))
    print(f"{scene.parent.name}: {a:.1f} µs a step, and {b:.1f} in MuJoCo; {b / a:.1f} times as fast")


def try_gait(binary: str, scene: Path, seed: int) -> None:
    [recipe] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/your-robot.md").read_text(), re.DOTALL)
    with tempfile.TemporaryDirectory() as name:
        study, out, controller = (Path(name, it) for it in ("gait.toml", "out", "controller.py"))
        study.write_text(recipe.replace('"robot.xml"', json.dumps(str(scene.resolve()))))
        start = time.monotonic()
        cpu = cpu_seconds(binary, "run", study, f"--seed={seed}", "--threads=2", "--out", out)
        wall, champion = time.monotonic() - start, out / "champions/robots-r1.json"
        on_flat = output(binary, "evaluate", champion, "--json", '--set=world.terrain={ kind = "flat" }')
        measures = json.loads(on_flat)[0]["measures"]
        output(binary, "export", champion, "-o", controller)
        walk = runpy.run_path(str(ROOT / "examples/in_mujoco.py"))["walk"]
        forward, is_upright = walk(load(scene), controller, SECONDS)
    print(
        f"{scene.parent.name}, seed {seed}: {wall:.0f} s ({cpu:.0f} of CPU); {measures['forward'] / SECONDS:.2f} m/s, "
        f"upright for {measures['upright']:.1f} s; in MuJoCo {forward / SECONDS:.2f} m/s, upright: {is_upright}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument(
        "scenes", nargs="+", type=Path, help="MJCF files, such as MuJoCo Menagerie's scene.xml"
    )
    parser.add_argument("--gait", type=int, metavar="SEED", help="evolve a gait from this seed")
    arguments = parser.parse_args()
    for scene in arguments.scenes:
        if arguments.gait is None:
            time_steps(arguments.binary, scene)
        else:
            try_gait(arguments.binary, scene, arguments.gait)
