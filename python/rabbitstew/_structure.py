"""The structure of a robot, as it can be read. Lengths are in metres, and rotations are quaternions as w, x, y, z."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Shape:
    """One shape of a part, posed in the part's frame."""

    kind: str
    """`box`, `sphere`, `ellipsoid`, `mesh`, `cylinder` or `capsule`. The last two lie along Z."""
    size: list[float]
    """A sphere's diameter, a cylinder's or capsule's diameter and full length, or the sides of the box around any other."""
    position: list[float]
    rotation: list[float]


@dataclass(frozen=True)
class Joint:
    """A joint between a part and its parent, in the part's frame."""

    kind: str
    """`free`, `hinge`, `slider` or `ball`."""
    axis: list[float] | None
    anchor: list[float]
    range: list[float] | None
    """In radians or metres, if it is limited."""


@dataclass(frozen=True)
class Motor:
    """What one of a robot's effectors drives."""

    name: str
    """As in `Robot.effectors`."""
    joint: int
    """An index among the part's joints."""
    axis: int
    """An index among that joint's degrees of freedom."""
    drive: str
    """What a command sets: `torque`, `position` or `velocity`."""
    strength: float | None
    """The greatest torque or force, if it is limited."""
    top_speed: float | None
    """The speed at which it has no torque left, if there is one."""


@dataclass(frozen=True)
class Part:
    """One rigid piece of a robot, posed in its parent's frame with every joint at zero."""

    name: str
    parent: str | None
    position: list[float]
    rotation: list[float]
    mass: float
    shapes: list[Shape]
    joints: list[Joint]
    motors: list[Motor]


def parts_of(text: str) -> list[Part]:
    def part(fields: dict[str, Any]) -> Part:
        lists: dict[str, type] = {"shapes": Shape, "joints": Joint, "motors": Motor}
        fields |= {key: [kind(**it) for it in fields[key]] for key, kind in lists.items()}
        return Part(**fields)

    return [part(fields) for fields in json.loads(text)]
