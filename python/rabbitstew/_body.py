"""A body that is built part by part."""

import math
from typing import Literal, Self
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from numpy.typing import ArrayLike

from . import _checks
from ._errors import InputError

SIZES = {"box": 3, "sphere": 1, "cylinder": 2, "capsule": 2}
JOINTS = {"hinge": "hinge", "slider": "slide", "fixed": None}
SERVO_BAND = {"hinge": 0.15, "slider": 0.02}
"""A servo gives all its strength when it is this far from its aim, in radians or metres."""
DAMPING_SECONDS = 0.03
"""A servo's damping over its stiffness."""


class Body:
    """A designed body, which a study or `designed_robot` takes in place of a `body` table or of its `path`.

    It faces along X, with Y to its left and Z up. Lengths are in metres.
    """

    def __init__(self, name: str = "robot") -> None:
        self.name = name
        self._file = Element("mujoco", model=name)
        self._world, self._actuators = SubElement(self._file, "worldbody"), SubElement(self._file, "actuator")
        self._parts: dict[str, Element] = {}

    def add(
        self,
        name: str,
        size: ArrayLike,
        *,
        shape: Literal["box", "sphere", "cylinder", "capsule"] = "box",
        mass: float = 1.0,
        parent: str | None = None,
        position: ArrayLike = (0, 0, 0),
        rotation_degrees: ArrayLike = (0, 0, 0),
        joint: Literal["hinge", "slider", "fixed"] = "hinge",
        axis: ArrayLike = (0, 1, 0),
        anchor: ArrayLike = (0, 0, 0),
        limits: ArrayLike | None = None,
        motor: Literal["position", "velocity", "torque"] | None = "position",
        strength: float = 5.0,
        top_speed: float = 10.0,
    ) -> Self:
        """Adds a part, and returns the body. The first part is the root, which is free and has no `parent`.

        `size` is a box's three sides, a sphere's diameter, or the diameter and full length of the other shapes, which
        lie along Z. `position` is the part's centre in its parent's frame, and `rotation_degrees` turns it about its own
        X, Y and Z in turn. The joint's `axis` and `anchor` are in the part's own frame. `limits` are in degrees for a
        hinge and metres for a slider; a servo needs them, and has ±45° or ±0.1 m by default. `strength` is the motor's
        greatest torque or force, and `top_speed` is what a full command asks of a `velocity` motor.
        """
        if name in self._parts or not name:
            raise InputError(f"a part needs a name of its own, not {name!r}")
        if (parent is None) != (not self._parts) or parent not in (None, *self._parts):
            known = f"one of {', '.join(self._parts)}" if self._parts else "none, since it is the first part"
            raise InputError(f"the parent of {name!r} must be {known}")
        for key, value, known in (
            ("shape", shape, ", ".join(SIZES)),
            ("joint", joint, ", ".join(JOINTS)),
            ("motor", motor or "torque", "position, velocity, torque"),
        ):
            if value not in known.split(", "):
                raise InputError(f"the {key} of {name!r} is one of {known}, not {value!r}")

        def words(key: str, values: ArrayLike, count: int) -> str:
            return _spaced(*_checks.numbers(f"the {key} of {name!r}", values, count))

        halves = _checks.numbers(f"the size of {name!r}", size, SIZES[shape]) / 2
        if shape == "capsule":
            halves[1] -= halves[0]
        if (
            min(*halves, *_checks.numbers("mass, strength and top_speed", [mass, strength, top_speed], 3))
            <= 0
        ):
            raise InputError(f"the size, mass, strength and top_speed of {name!r} must be above zero")
        part = Element(
            "body",
            name=name,
            pos=words("position", position, 3),
            euler=words("rotation", rotation_degrees, 3),
        )
        SubElement(part, "geom", type=shape, size=_spaced(*halves), mass=_spaced(mass))
        if parent is None:
            SubElement(part, "freejoint")
        elif kind := JOINTS[joint]:
            own = SubElement(
                part,
                "joint",
                name=name,
                type=kind,
                axis=words("axis", axis, 3),
                pos=words("anchor", anchor, 3),
            )
            if limits is None and motor == "position":
                limits = (-45, 45) if joint == "hinge" else (-0.1, 0.1)
            if limits is not None:
                own.set("range", words("limits", limits, 2))
            if motor:
                self._drive(own, joint, motor, strength, top_speed)
        (self._world if parent is None else self._parts[parent]).append(part)
        self._parts[name] = part
        return self

    def _drive(self, joint: Element, kind: str, motor: str, strength: float, top_speed: float) -> None:
        if motor == "position":
            ends = [float(it) for it in joint.attrib["range"].split()]
            stiffness = strength / SERVO_BAND[kind]
            settings = {"kp": _spaced(stiffness), "kv": _spaced(stiffness * DAMPING_SECONDS)}
            settings["ctrlrange"] = _spaced(*(map(math.radians, ends) if kind == "hinge" else ends))
        elif motor == "velocity":
            settings = {"kv": _spaced(10 * strength / top_speed), "ctrlrange": _spaced(-top_speed, top_speed)}
        else:
            settings = {"ctrlrange": _spaced(-strength, strength)}
        settings |= {"joint": joint.attrib["name"], "forcerange": _spaced(-strength, strength)}
        SubElement(self._actuators, "motor" if motor == "torque" else motor, settings)

    def to_mjcf(self) -> str:
        """The text of an MJCF file, which a study's `file` body and MuJoCo both read."""
        ElementTree.indent(self._file)
        return ElementTree.tostring(self._file, encoding="unicode") + "\n"

    def __repr__(self) -> str:
        return f"<Body {self.name}: {', '.join(self._parts)}>"


def _spaced(*values: float) -> str:
    return " ".join(repr(float(it)) for it in values)
