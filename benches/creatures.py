"""MJCF scenes of motorised creatures on a plane."""

from dataclasses import dataclass, field

import mujoco
import numpy as np

TIMESTEP = 0.005  # s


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


def chain(parts: int) -> Creature:
    """Boxes in a row, on hinges that bend it up and sideways in turn."""
    box = '<geom type="box" size="0.12 0.05 0.05" density="500"/>'
    creature = Creature(Limb(f'<body pos="0 0 0.06"><freejoint/>{box}'), [])
    last = creature.root
    for k in range(parts - 1):
        joint = (
            f'<joint name="j{k}" pos="-0.12 0 0" axis="0 {1 - k % 2} {k % 2}" range="-45 45" damping="1"/>'
        )
        last.children.append(Limb(f'<body pos="0.24 0 0">{joint}{box}'))
        last = last.children[0]
        creature.motors.append(f'<motor name="j{k}" joint="j{k}" gear="8"/>')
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
