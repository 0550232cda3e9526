"""Tasks that are written in Python."""

import difflib
import math
from collections.abc import Sequence
from typing import ClassVar, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks
from ._errors import InputError
from ._things import GROUND, ROBOT, Pair, Points, Things

Moment: TypeAlias = tuple[float, NDArray[np.float64], list[Pair]]
"""The time; a position, a rotation and a velocity for each body and then for the whole robot; the recent contacts."""
Placement: TypeAlias = tuple[str, list[float], float | None, float]
METHODS = ("reset", "observe", "reward", "is_done", "measure")


class Scene:
    """A trial as it is now. Things go by name: `robot`, a part such as `robot.trunk`, an object, or a point.

    Places are in metres, with Z up.
    """

    def __init__(self, names: list[str], points: Points) -> None:
        self.time = 0.0
        """The seconds since the start."""
        self._things, self._points = Things(names), dict(points)
        self._rows: NDArray[np.float64] = np.empty(0)
        self._contacts: list[Pair] = []
        self._placements: list[Placement] | None = []

    @property
    def names(self) -> list[str]:
        """Of every part, object and point."""
        return [ROBOT, *self._things.names, *self._points]

    def position(self, name: str) -> NDArray[np.float64]:
        """Of a point, or of anything else's centre of mass."""
        return np.array(self._points[name]) if name in self._points else self._row(name)[:3]

    def rotation(self, name: str) -> NDArray[np.float64]:
        """A quaternion, as w, x, y, z. The robot turns as its first part does."""
        return self._row(name)[3:7]

    def velocity(self, name: str) -> NDArray[np.float64]:
        """In m/s, in the world's axes."""
        return self._row(name)[7:]

    def distance(self, a: str, b: str) -> float:
        """Between two positions."""
        return math.dist(self.position(a), self.position(b))

    def offset(self, name: str, seen_from: str = ROBOT) -> NDArray[np.float64]:
        """The vector to a position from something else, in that thing's own axes."""
        (w, x, y, z), (a, b, c) = (
            self.rotation(seen_from).tolist(),
            (self.position(name) - self.position(seen_from)).tolist(),
        )
        # v + w t + t × q, where t = 2 v × q, turns v by the inverse of the quaternion (w, q).
        p, q, r = 2 * (b * z - c * y), 2 * (c * x - a * z), 2 * (a * y - b * x)
        return np.array([a + w * p + q * z - r * y, b + w * q + r * x - p * z, c + w * r + p * y - q * x])

    def touching(self, a: str, b: str | None = None) -> bool:
        """Whether two things have touched since the last decision. `b` may be `ground`, and by default is anything else."""
        return bool(self._things.matching(self._contacts, a, b))

    def place(self, name: str, position: ArrayLike, *, heading_degrees: float = 0.0) -> None:
        """Moves a loose object or a point, once `reset` has returned. With no z, it keeps its height above the ground."""
        if self._placements is None:
            raise InputError("things can be placed only in a task's reset")
        place = _checks.numbers(f"the position of {name!r}", position, None).tolist()
        if len(place) not in (2, 3) or max(map(abs, place)) > 1000 or not math.isfinite(heading_degrees):
            raise InputError(f"the position of {name!r} is x and y, or x, y and z, each within 1000 m")
        self._placements.append(
            (name, place[:2], place[2] if len(place) == 3 else None, math.radians(heading_degrees))
        )

    def _row(self, name: str) -> NDArray[np.float64]:
        if name == GROUND or name in self._points:
            raise InputError(f"{name!r} is no part or object, so it does not move")
        row: NDArray[np.float64] = self._rows[-1 if name == ROBOT else self._things.index(name, self._points)]
        return row


class Task:
    """The base of a task for the `arena` world. Each trial has a new instance, and every method may be left out.

    What it does must follow from the scene and `rng` alone.
    """

    observations: ClassVar[Sequence[str]] = ()
    """The names of the numbers that `observe` gives."""
    measures: ClassVar[Sequence[str]] = ()
    """The names of the numbers that `measure` gives."""

    def reset(self, scene: Scene, rng: np.random.Generator) -> None:
        """Is called at the start of the trial, and may `place` things."""

    def observe(self, scene: Scene) -> ArrayLike:
        """What the robot senses at its next decision, after its own sensors."""
        return ()

    def reward(self, scene: Scene) -> float:
        """What the robot has earned since its last decision. The measure `reward` is the sum."""
        return 0.0

    def is_done(self, scene: Scene) -> bool:
        """Whether the trial ends now."""
        return False

    def measure(self, scene: Scene) -> ArrayLike:
        """Numbers for tables and formulas. It is asked at every decision, and the last answer counts."""
        return ()


class TaskRunner:
    """A class of task, as the engine calls it."""

    def __init__(self, task: type[Task]) -> None:
        _check_spelling(task)
        self._task = task
        self.names = [_names(task, "observations", 1000), _names(task, "measures", 50)]

    def start(self, names: list[str], points: Points, seed: int) -> "TaskTrial":
        return TaskTrial(self._task(), Scene(names, points), np.random.default_rng(seed))


class TaskTrial:
    """A task in one trial, as the engine calls it."""

    def __init__(self, task: Task, scene: Scene, rng: np.random.Generator) -> None:
        self._task, self._scene, self._rng = task, scene, rng

    def reset(self, moment: Moment) -> list[Placement]:
        scene = self._show(moment)
        self._task.reset(scene, self._rng)
        placements, scene._placements = scene._placements, None
        return placements or []

    def begin(self, points: Points) -> None:
        self._scene._points = dict(points)

    def step(self, moment: Moment) -> tuple[list[float], float, bool, list[float]]:
        task, scene = self._task, self._show(moment)
        reward = self._reward() if scene.time else 0.0
        observations = self._numbers("observe", task.observe(scene), len(task.observations))
        measures = self._numbers("measure", task.measure(scene), len(task.measures))
        return observations, reward, bool(scene.time and task.is_done(scene)), measures

    def _reward(self) -> float:
        reward: float | None = self._task.reward(self._scene)
        if reward is None:
            raise InputError(f"{type(self._task).__name__}.reward must return a number, not None")
        return self._numbers("reward", [reward], 1)[0]

    def _show(self, moment: Moment) -> Scene:
        self._scene.time, self._scene._rows, self._scene._contacts = moment
        return self._scene

    def _numbers(self, method: str, values: ArrayLike, count: int) -> list[float]:
        if count == 0 and isinstance(values, tuple) and not values:
            return []
        numbers: list[float] = _checks.numbers(
            f"what {type(self._task).__name__}.{method} returns", values, count
        ).tolist()
        return numbers


def _check_spelling(task: type[Task]) -> None:
    """Refuses a method that is nearly named as one which the task leaves out."""
    left_out = [it for it in METHODS if getattr(task, it) is getattr(Task, it)]
    for name, value in vars(task).items():
        if callable(value) and not name.startswith("_"):
            for meant in difflib.get_close_matches(name, left_out, n=1, cutoff=0.9):
                raise InputError(f'{task.__name__}.{name} is never called; did you mean "{meant}"?')


def _names(task: type[Task], key: str, most: int) -> list[str]:
    names = getattr(task, key)
    is_list = isinstance(names, Sequence) and not isinstance(names, str)
    if (
        not is_list
        or not all(isinstance(it, str) for it in names)
        or len(set(names)) < len(names)
        or len(names) > most
    ):
        raise InputError(
            f"{task.__name__}.{key} is a list of up to {most} different names, not {names!r:.80}"
        )
    return list(names)
