"""Controllers that are written in Python."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _checks
from ._errors import InputError


@dataclass(frozen=True, eq=False)
class Senses:
    """What a controller is given at each decision. NumPy takes it for its readings."""

    readings: NDArray[np.float32]
    """In the order of `Robot.sensors`. A swarm's have a row for each rover."""
    time: float
    """The seconds since the trial began."""
    ids: NDArray[np.int64]
    """Of the rovers in those rows. Each keeps its own for life, while rows shift as rovers come and go."""
    _columns: dict[str, int | slice] = field(repr=False)

    def __len__(self) -> int:
        return len(self.readings)

    def __contains__(self, name: str) -> bool:
        return name in self._columns

    def __getitem__(self, name: Any) -> NDArray[np.float32]:
        """One reading by its name, or all those of a rover's sensor by the sensor's. Any other index is the array's."""
        if not isinstance(name, str):
            picked: NDArray[np.float32] = self.readings[name]
            return picked
        if name not in self._columns:
            raise InputError(f"there is no sensor {name!r}; there are {', '.join(self._columns) or 'none'}")
        return self.readings[..., self._columns[name]]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return (
            np.array(self.readings, dtype=dtype, copy=True)
            if copy
            else np.asarray(self.readings, dtype=dtype)
        )


class Controller:
    """The base of a controller whose parameters a study evolves. Each robot has a new instance in each trial.

    What it does must follow from its parameters, its senses and `rng` alone.
    """

    def __init__(
        self,
        parameters: ArrayLike,
        sensors: Sequence[str],
        effectors: Sequence[str],
        rng: np.random.Generator,
    ) -> None:
        self.parameters: NDArray[np.float64] = np.asarray(parameters, dtype=np.float64)
        """The vector that evolves."""
        self.sensors, self.effectors = list(sensors), list(effectors)
        """The names of the numbers that it reads and writes."""
        self.rng = rng
        """The trial's random numbers."""
        self.reset()

    @classmethod
    def size(cls, sensors: Sequence[str], effectors: Sequence[str]) -> int:
        """How many parameters it has, in a body with these sensors and effectors."""
        raise InputError(f"{cls.__name__} needs a class method size(cls, sensors, effectors)")

    def reset(self) -> None:
        """Is called at the start of the trial, to unpack the parameters and to clear any memory."""

    def __call__(self, senses: Senses) -> ArrayLike:
        """A value from −1 to 1 for each effector."""
        raise InputError(f"{type(self).__name__} needs a method __call__(self, senses)")


class FittedController:
    """A class of controller in one body, as the engine calls it."""

    def __init__(self, controller: type[Controller], sensors: list[str], effectors: list[str]) -> None:
        self._controller, self._sensors, self._effectors = controller, sensors, effectors
        self._columns: dict[str, int | slice] = {name: column for column, name in enumerate(sensors)}
        self.size = _checks.whole(f"{controller.__name__}.size", controller.size(sensors, effectors), 1)

    def start(
        self, parameters: NDArray[np.float32], seed: int
    ) -> Callable[[float, NDArray[np.float32]], NDArray[np.float32]]:
        controller = self._controller(parameters, self._sensors, self._effectors, np.random.default_rng(seed))
        ids, count = np.zeros(1, np.int64), len(self._effectors)
        what = f"what {self._controller.__name__} returns"

        def decide(time: float, readings: NDArray[np.float32]) -> NDArray[np.float32]:
            commands = _checks.numbers(what, controller(Senses(readings, time, ids, self._columns)), count)
            return np.minimum(np.maximum(commands, -1), 1).astype(np.float32)

        return decide
