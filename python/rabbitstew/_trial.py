"""What a robot or a swarm did in one trial."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._replay import Replay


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
    """A robot's centre of mass at the start, then about every 20 ms, and at the end."""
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
