"""What a robot or a swarm did in one trial."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._replay import Replay
from ._things import GROUND, Pair, Points, Things

Array: TypeAlias = NDArray[np.float64]
History: TypeAlias = tuple[list[str], Points, Array, Array, list[Pair], Array]
"""The bodies' names, the points, the times, each body's pose at each time, and each pair's force at each time."""

NO_HISTORY: History = ([], [], np.empty(0), np.empty((0, 0, 7)), [], np.empty((0, 0)))


@dataclass(frozen=True, kw_only=True, eq=False)
class Trial:
    """What a robot or a swarm did in one trial. Places are in metres, with Z up."""

    score: float | None = None
    """None if the trial was void, and while a fitness function is working it out."""
    failure: str | None = None
    """A word of `failures.csv`, if it was cut short."""
    measures: dict[str, float]
    """The world's, by name. A trial that was cut short has none."""
    seconds: float
    path: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 3)), repr=False)
    """A robot's centre of mass at the start, then about every 20 ms, and at the end. A soft robot's is every 10 ms."""
    target: NDArray[np.float64] | None = field(default=None, repr=False)
    """The place that it was to make for, if the world has one that stays put."""
    positions: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 2)), repr=False)
    """Of the population's rovers at the end, in the order of their ids."""
    headings: NDArray[np.float64] = field(default_factory=lambda: np.empty(0), repr=False)
    """Theirs, in radians anticlockwise from X."""
    roles: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64), repr=False)
    """Those that they show."""
    replay: Replay | None = field(default=None, repr=False)
    """If it was recorded."""
    _history: History = field(default=NO_HISTORY, repr=False)

    @property
    def times(self) -> Array:
        """The seconds of each sample of `paths`, `rotations` and `contacts`: the start, and then about every 20 ms."""
        return self._history[2]

    @property
    def paths(self) -> dict[str, Array]:
        """The centre of each part and object at each sample, by names such as `robot.trunk`, `opponent.trunk` and `box`."""
        return {name: self._history[3][:, index, :3] for index, name in enumerate(self._history[0])}

    @property
    def rotations(self) -> dict[str, Array]:
        """Their quaternions at each sample, as w, x, y, z."""
        return {name: self._history[3][:, index, 3:] for index, name in enumerate(self._history[0])}

    @property
    def points(self) -> dict[str, Array]:
        """The world's named points."""
        return {name: np.array(place) for name, place in self._history[1]}

    @property
    def contacts(self) -> dict[tuple[str, str], Array]:
        """For each two things that have touched: the mean force between them since the sample before, in newtons."""
        names, _, _, _, pairs, forces = self._history
        return {
            (names[a], GROUND if b is None else names[b]): it
            for (a, b), it in zip(pairs, forces, strict=True)
        }

    def force(self, a: str, b: str | None = None) -> Array:
        """The sum of the `contacts` between two things, or between `a` and anything else. `robot` is all its parts."""
        names, _, _, _, pairs, forces = self._history
        total: Array = forces[Things(names).matching(pairs, a, b)].sum(axis=0)
        return total
