"""A robot in its world."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _engine
from ._controller import Senses
from ._errors import InputError
from ._replay import Replay
from ._structure import Part, parts_of
from ._trial import Trial

Policy: TypeAlias = Callable[[Senses], ArrayLike]


class Robot:
    """A body and its brain, in their world. In a swarm's world it stands for all the population's rovers.

    `Population.grow`, `Champion.robot` and `designed_robot` make one.
    """

    def __init__(self, inner: _engine.Robot, recipe: tuple[Any, ...]) -> None:
        self._inner, self._recipe = inner, recipe

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    @property
    def sensors(self) -> list[str]:
        """The name of each number that its brain reads."""
        return self._inner.sensors

    @property
    def effectors(self) -> list[str]:
        """The name of each number that its brain writes, from −1 to 1."""
        return self._inner.effectors

    @property
    def parts(self) -> list[str]:
        """Their names, from the root on. A rover has none."""
        return self._inner.parts

    @property
    def structure(self) -> list[Part]:
        """Its parts from the root on, with their shapes, joints and motors. A rover has none."""
        return parts_of(self._inner.structure())

    @property
    def shape(self) -> dict[str, float]:
        """Its `joints`, `limbs`, `branching`, `coverage`, `proportion` and `symmetry`. A rover has none."""
        return dict(self._inner.shape)

    @property
    def design(self) -> str | None:
        """If it is modular: its modules, spelt out as `body.design` takes them."""
        return self._inner.design

    @property
    def grid(self) -> NDArray[np.int64] | None:
        """If it is soft: the codes of its voxels, as Evolution Gym takes them."""
        return None if self._inner.grid is None else np.array(self._inner.grid)

    @property
    def mass(self) -> float | None:
        """In kilograms. Only a jointed robot has one."""
        return self._inner.mass

    @property
    def period(self) -> float:
        """The seconds between its decisions."""
        return self._inner.period

    def brain(self, seed: _checks.Seed = 0) -> Callable[[ArrayLike], NDArray[np.float32]]:
        """A fresh copy of its brain, for another simulator. Each call takes its readings, and returns its commands."""
        brain, sensors = _engine.Brain(self._inner, _checks.seed(seed)), len(self.sensors)
        return lambda readings: brain.think(_checks.numbers("the readings", readings, sensors).tolist())

    def play(
        self,
        controller: Policy | None = None,
        *,
        opponents: "Robots" = (),
        seed: _checks.Seed = 0,
        trial: int = 1,
        record: bool = False,
    ) -> Trial:
        """Plays one trial, with its own brain or with a controller in the place of that.

        A controller takes `Senses` and returns a value for each effector; a swarm's returns a row of them for each
        rover. Any opponents share the trial, and keep their brains. The seed decides the starts, and `trial` is which of an evaluation's
        trials on them to play.
        """
        robots, number = (
            [it._inner for it in (self, *several(opponents))],
            _checks.whole("trial", trial, 1) - 1,
        )
        play = _engine.Play(robots, int(controller is not None), _checks.seed(seed), number, record, True)
        decide, ending = self._driver(play, controller) if controller is not None else lambda: None, None
        while ending is None:
            decide()
            _, ending = play.advance()
        return Trial(**play.account(0), replay=replay_of(play, self._inner.name) if record else None)

    def _driver(self, play: _engine.Play, controller: Policy) -> Callable[[], None]:
        is_swarm, effectors = self._inner.is_swarm, len(self.effectors)
        columns: dict[str, int | slice] = {name: column for column, name in enumerate(self.sensors)}
        if is_swarm:
            sizes = dict(self._inner.instruments)
            ends = zip(sizes.items(), accumulate(sizes.values()), strict=True)
            columns |= {name: slice(end - size, end) for (name, size), end in ends}

        def decide() -> None:
            robots = play.rovers() if is_swarm else [0]
            if robots:
                readings, shape = play.observe(robots), (len(robots), effectors) if is_swarm else (effectors,)
                senses = Senses(readings if is_swarm else readings[0], play.time, np.array(robots), columns)
                play.act(robots, _checks.commands("what the controller returns", controller(senses), *shape))

        return decide

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<Robot {self._inner.name}: {len(self.sensors)} sensors, {len(self.effectors)} effectors>"


Robots: TypeAlias = Robot | Iterable[Robot]


def several(robots: Robots) -> list[Robot]:
    given = list(robots) if isinstance(robots, Iterable) else [robots]
    for robot in given:
        if not isinstance(robot, Robot):
            raise InputError(
                f"{robot!r:.80} is not a Robot; a champion has one as `robot`, and a genome must be grown"
            )
    return given


def replay_of(play: _engine.Play, name: str) -> Replay:
    log = play.log()
    if log is None:
        raise InputError("this trial is not being recorded; give record=True")
    return Replay._of(name, log)
