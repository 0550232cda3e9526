"""Lets any simulator write replays for the viewer."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import _checks, _engine
from ._replay import Replay

ORANGE = (0.9, 0.62, 0.0)


class Recorder:
    """Takes some objects, and then their poses frame by frame.

    Lengths are in metres, with Z up. Cylinders and capsules lie along their own Z, a colour is red, green and blue
    from 0 to 1, and the camera follows the first object.
    """

    def __init__(self, title: str, interval: float) -> None:
        """For a replay with this many seconds between its frames."""
        self._title, self._inner = title, _engine.Recorder(title, interval)

    def box(self, name: str, sides: ArrayLike, colour: ArrayLike = ORANGE) -> None:
        """Adds a box with these three whole sides."""
        self._add(name, "box", _checks.numbers("sides", sides, 3).tolist(), colour)

    def sphere(self, name: str, radius: float, colour: ArrayLike = ORANGE) -> None:
        """Adds a sphere."""
        self._add(name, "sphere", [radius], colour)

    def cylinder(self, name: str, radius: float, length: float, colour: ArrayLike = ORANGE) -> None:
        """Adds a cylinder."""
        self._add(name, "cylinder", [radius, length], colour)

    def capsule(self, name: str, radius: float, length: float, colour: ArrayLike = ORANGE) -> None:
        """Adds a capsule, whose length leaves out the caps."""
        self._add(name, "capsule", [radius, length], colour)

    def _add(self, name: str, shape: str, sizes: Sequence[float], colour: ArrayLike) -> None:
        self._inner.add(name, shape, sizes, _checks.numbers("colour", colour, 3).tolist())

    def frame(self, positions: ArrayLike, orientations: ArrayLike | None = None) -> None:
        """Adds a frame, with a row for each object in the order of adding: its centre, and a quaternion w, x, y, z."""
        places = _checks.numbers("positions", positions, None, 3).tolist()
        given = [[1, 0, 0, 0]] * len(places) if orientations is None else orientations
        turns = _checks.numbers("orientations", given, len(places), 4).tolist()
        self._inner.frame(list(zip(places, turns, strict=True)))

    def replay(self) -> Replay:
        """What has been recorded so far."""
        return Replay._of(self._title, self._inner.log())
