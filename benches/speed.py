"""Prints CPU time per physics step beside MuJoCo's, with motors running and self-collision on."""

import argparse
from dataclasses import dataclass, field

import mujoco
import numpy as np

from engines import in_mujoco, in_rabbitstew

TIMESTEP = 0.005  # s
SECONDS = 60
REPEATS = 3  # the least time counts


@dataclass
class Limb:
    """A body of a creature, as MJCF."""

    opening: str
    children: list["Limb"] = field(default_factory=list)

    def xml(self) -> str:
        return self.opening + "".join(child.xml() for child in self.children) + "</body>"


@dataclass
class Creature:
    root: Limb
    motors: list[str]


def scene(*creatures: Creature) -> str:
    bodies = "".join(creature.root.xml() for creature in creatures)
    motors = "".join(motor for creature in creatures for motor in creature.motors)
    return (
        f'<mujoco><option timestep="{TIMESTEP}" integrator="implicitfast"/><worldbody>'
        f'<geom type="plane" size="0 0 1"/>{bodies}</worldbody><actuator>{motors}</actuator></mujoco>'
    )


def caterpillar() -> Creature:
    """Five boxes on four hinges."""
    box = '<geom type="box" size="0.2 0.1 0.1" density="500"/>'
    creature = Creature(Limb(f'<body pos="0 0 0.11"><freejoint/>{box}'), [])
    last = creature.root
    for k in range(4):
        joint = f'<joint name="j{k}" pos="-0.2 0 0" axis="0 1 0" range="-70 70" damping="6"/>'
        last.children.append(Limb(f'<body pos="0.4 0 0">{joint}{box}'))
        last = last.children[0]
        creature.motors.append(f'<motor name="j{k}" joint="j{k}" gear="60"/>')
    return creature


def random_creature(rng: np.random.Generator, parts: int, x: float) -> Creature:
    """Boxes, spheres and cylinders on hinges, balls and sliders, with no two overlapping at the start."""

    def geom() -> str:
        size = " ".join(f"{half:.3f}" for half in rng.uniform(0.07, 0.14, 3))
        return (
            f'<geom type="{rng.choice(["box", "box", "sphere", "cylinder"])}" size="{size}" density="500"/>'
        )

    limbs = [Limb(f'<body pos="{x} 0 1.2"><freejoint/>{geom()}')]
    creature = Creature(limbs[0], [])
    while len(limbs) < parts:
        name, parent = f"j{x}-{len(limbs)}", limbs[rng.integers(len(limbs))]
        offset = np.eye(3)[rng.integers(3)] * rng.choice([-0.24, 0.24])
        centre, anchor, axis = (" ".join(map(str, v)) for v in (offset, -offset / 2, np.roll(offset, 1)))
        kind = rng.choice(["hinge", "hinge", "hinge", "ball", "slide"])
        reach, gear, damping = {"hinge": ("-70 70", 25, 2.5), "ball": ("0 70", 25, 2.5)}.get(
            kind, ("0 0.1", 100, 50)
        )
        joint = f'<joint name="{name}" type="{kind}" pos="{anchor}" axis="{axis}" range="{reach}" damping="{damping}"/>'
        parent.children.append(Limb(f'<body pos="{centre}">{joint}{geom()}'))
        if overlaps(creature):
            parent.children.pop()
        else:
            limbs.append(parent.children[-1])
            creature.motors.append(f'<motor name="{name}" joint="{name}" gear="{gear}"/>')
    return creature


def overlaps(creature: Creature) -> bool:
    model = mujoco.MjModel.from_xml_string(scene(creature))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return bool(data.ncon)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="a release build of rabbitstew")
    binary, rng = parser.parse_args().binary, np.random.default_rng(1)
    suites = {
        "caterpillar": [scene(caterpillar())] * 6,
        "one creature": [scene(random_creature(rng, 4 + k % 9, 0)) for k in range(18)],
        "two creatures": [
            scene(random_creature(rng, 4 + k, -0.9), random_creature(rng, 12 - k, 0.9)) for k in range(9)
        ],
    }
    for name, scenes in suites.items():
        ours = theirs = 0.0
        for xml in scenes:
            # Starting the process is left out. Reading the controls is not.
            ours += min(in_rabbitstew(binary, xml, SECONDS).cpu_seconds for _ in range(REPEATS))
            ours -= min(in_rabbitstew(binary, xml, 0).cpu_seconds for _ in range(REPEATS))
            theirs += min(in_mujoco(xml, SECONDS).cpu_seconds for _ in range(REPEATS))
        per_step = 1e6 * TIMESTEP / SECONDS / len(scenes)
        print(
            f"{name}: {ours * per_step:.2f} us a step, MuJoCo {theirs * per_step:.2f}, ratio {theirs / ours:.1f}"
        )


if __name__ == "__main__":
    main()
