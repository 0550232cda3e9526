"""The jobs of growth.py: each kind of input, at any size."""

import json
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

# Writes whatever files a job of this size needs, and gives its command.
Job = Callable[[Path, int], str]

QUIET = "--threads 1 --set analysis.audit=false --set analysis.trials=1"
PPO = "--set populations.a.size=1 --set populations.a.learning.kind=ppo"
CRAWLERS = (
    "world = { kind = 'walk', seconds = 1 }\n[populations.a]\nbody.kind = 'caterpillar'\nbrain.kind = 'dense'"
)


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


def walkers(body: str, brain: str = "dense", world: str = "kind = 'walk'") -> str:
    return f"world = {{ {world}, seconds = 1 }}\n[populations.a]\nsize = 20\nbody = {{ {body} }}\nbrain.kind = '{brain}'"


def mesh(folder: Path, triangles: int) -> str:
    """A robot of one part, which is a bumpy ball."""
    side = math.isqrt(triangles // 2)
    around, down = np.meshgrid(np.linspace(0, math.tau, side + 1), np.linspace(0, math.pi, side + 1))
    radius = 0.1 + 0.005 * np.sin(7 * around) * np.sin(9 * down)
    points = radius * np.array([np.cos(around) * np.sin(down), np.sin(around) * np.sin(down), np.cos(down)])
    corners = (row * (side + 1) + column + 1 for row in range(side) for column in range(side))
    lines = [f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points.reshape(3, -1).T]
    lines += [f"f {it} {it + side + 1} {it + side + 2} {it + 1}" for it in corners]
    (folder / "ball.obj").write_text("\n".join(lines))
    body = '<body pos="0 0 1"><freejoint/><geom type="mesh" mesh="ball"/></body>'
    asset = '<asset><mesh file="ball.obj"/></asset>'
    (folder / "scene.xml").write_text(f"<mujoco>{asset}<worldbody>{body}</worldbody></mujoco>")
    return "simulate scene.xml --seconds 1"


def urdf(folder: Path, count: int) -> str:
    """A fixed base, with a pendulum on each of its joints."""
    shape = '<collision><origin xyz="0.1 0 0"/><geometry><sphere radius="0.03"/></geometry></collision>'
    inertia = '<inertia ixx="0.01" iyy="0.01" izz="0.01" ixy="0" ixz="0" iyz="0"/>'
    mass = f'<inertial><origin xyz="0.1 0 0"/><mass value="1"/>{inertia}</inertial>'
    joint = '<parent link="world"/><child link="{0}"/><origin xyz="0 {0} 1"/><axis xyz="0 1 0"/>'
    limb = f'<link name="{{0}}">{shape}{mass}</link><joint name="{{0}}" type="continuous">{joint}</joint>'
    limbs = "".join(map(limb.format, range(count)))
    (folder / "robot.urdf").write_text(f'<robot name="rack"><link name="world"/>{limbs}</robot>')
    return "simulate robot.urdf --seconds 200"


def couplings(folder: Path, count: int) -> str:
    """Pairs of pendulums, each of which a tendon and an equality join."""
    body = '<body pos="0 {0} 1"><joint name="{0}" axis="0 1 0"/><geom size="0.03" pos="0.1 0 0"/></body>'
    pairs = [(2 * number, 2 * number + 1) for number in range(count)]
    tendon = '<fixed stiffness="1"><joint joint="{}" coef="1"/><joint joint="{}" coef="1"/></fixed>'
    sections = {
        "worldbody": map(body.format, range(2 * count)),
        "equality": (f'<joint joint1="{first}" joint2="{second}"/>' for first, second in pairs),
        "tendon": (tendon.format(*pair) for pair in pairs),
    }
    text = "".join(f"<{tag}>{''.join(items)}</{tag}>" for tag, items in sections.items())
    (folder / "scene.xml").write_text(f"<mujoco>{text}</mujoco>")
    return "simulate scene.xml --seconds 100"


def terrain(folder: Path, thousands: int) -> str:
    waves = np.sin(np.linspace(0, 20, math.isqrt(1000 * thousands)))
    Image.fromarray((127 + 127 * np.outer(waves, waves)).astype(np.uint8)).save(folder / "hills.png")
    world = "kind = 'walk', terrain = { kind = 'image', path = 'hills.png' }"
    return study("--generations 2", walkers("kind = 'quadruped'", world=world))(folder, thousands)


def objects(folder: Path, count: int) -> str:
    """Loose boxes in rows, each with a place that is drawn anew for each start."""
    box = (
        "{{ name = 'box-{}', size = [0.2, 0.2, 0.2], mass = 1, position = [{}, {{ uniform = [{}, {}.5] }}] }}"
    )
    listed = ", ".join(box.format(it, 2 + it // 10, it % 10, it % 10) for it in range(count))
    world = f"kind = 'arena', fitness = 'robot.x', objects = [{listed}]"
    return study("--generations 5", walkers("kind = 'pioneer'", world=world))(folder, count)


def held_out_tests(folder: Path, count: int) -> str:
    tests = "".join(f"\n[tests.t{number}]\nworld.friction = {0.5 + number / 100}" for number in range(count))
    return study("--generations 1 --replicates 10", CRAWLERS + tests)(folder, count)


def modules(folder: Path, count: int) -> str:
    """A snake, in ARIEL's file."""
    kinds = ["CORE", *(["HINGE", "BRICK"] * count)][:count]
    nodes = [{"id": number, "type": kind, "rotation": "DEG_0"} for number, kind in enumerate(kinds)]
    edges = [{"source": number - 1, "target": number, "face": "FRONT"} for number in range(1, count)]
    (folder / "snake.json").write_text(json.dumps({"nodes": nodes, "edges": edges}))
    return study("--generations 5", walkers("kind = 'modular', path = 'snake.json'", "cpg"))(folder, count)


def voxels(folder: Path, count: int) -> str:
    """A slab of actuators, in an .npz file."""
    width = min(32, 2 * math.isqrt(count))
    np.savez(folder / "slab.npz", np.full((count // width, width), 3))
    soft = walkers("kind = 'voxels', path = 'slab.npz'", "oscillator", "kind = 'evogym'")
    return study("--generations 2", soft)(folder, count)


def soft_world(folder: Path, count: int) -> str:
    """A fixed floor, 100 voxels wide."""
    beside = {str(it): [it + step for step in (-100, 100) if 0 <= it + step < count] for it in range(count)}
    for it in range(count):
        beside[str(it)] += [it + step for step in (-1, 1) if 0 <= it % 100 + step < 100]
    floor = {"indices": list(range(count)), "types": [5] * count, "neighbors": beside}
    world = {"grid_width": 100, "grid_height": count // 100, "objects": {"ground": floor}}
    (folder / "floor.json").write_text(json.dumps(world))
    keys = f"kind = 'evogym', path = 'floor.json', start = [1, {count // 100}]"
    return study("--generations 2", walkers("kind = 'voxels'", "oscillator", keys))(folder, count)


def video(folder: Path, frames: int) -> str:
    log(folder, frames)
    return f"export log.json --output log.gif --end {frames / 50} --fps 50"


def search(kind: str) -> Job:
    modular = walkers("kind = 'modular', encoding = 'cppn'", "cpg").replace("seconds = 1", "seconds = 0.1")
    return study("--generations 5 --set populations.a.size={}", f"{modular}\nsearch = {{ {kind} }}")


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
    ("Triangles of a mesh", 100_000, mesh),
    ("Links of URDF, side by side", 20, urdf),
    ("Equalities and tendons", 10, couplings),
    ("Thousands of pixels in a terrain", 1_000, terrain),
    ("Objects that vary", 10, objects),
    ("Held-out tests", 10, held_out_tests),
    ("Modules of a snake", 10, modules),
    ("Voxels of a soft robot", 32, voxels),
    ("Voxels of its world", 1_000, soft_world),
    ("Steps of `ppo`", 20_000, study(f"--generations 1 {PPO} --set populations.a.learning.steps={{}}")),
    ("Robots under `neat`", 300, search("kind = 'neat'")),
    ("Robots under `novelty`", 300, search("kind = 'novelty', descriptors = ['forward', 'height']")),
    ("Frames of a video", 100, video),
]
