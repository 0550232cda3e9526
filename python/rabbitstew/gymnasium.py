"""Gymnasium environments. Importing this registers `rabbitstew/Walk-v0` and the others of `WORLDS`, and also
the tasks of `rabbitstew.evogym`, which follow Evolution Gym in place of the rules below.

A step is one decision. Its reward is what the world's fitness has gained by it, so an episode's rewards add up to the
trial's score. An episode is truncated when its time is up, and terminated if it ends for any other reason.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from . import _arena, _checks, _engine, evogym  # noqa: F401 (it registers its tasks)
from ._arena import HEIGHT, WIDTH, Array
from ._code import Fitness
from ._errors import InputError
from ._replay import Replay
from ._robot import Robot, Robots, replay_of, several
from ._study import designed_robot
from ._vector import Outcomes, PlayVectorEnv

__all__ = ["WORLDS", "RobotEnv", "RobotVectorEnv"]

WORLDS: Mapping[str, str] = {
    "walk": "quadruped",
    "swim": "caterpillar",
    "jump": "quadruped",
    "follow": "pioneer",
    "push": "ball",
    "reach": "arm",
    "hop": "lamp",
}
"""Each world that has a registered environment, with its usual body."""


def _line_up(robot: Robot, opponents: Robots) -> list[Robot]:
    if robot._inner.is_swarm:
        raise InputError("a swarm has many agents; use rabbitstew.pettingzoo.SwarmEnv")
    robot._inner.check_fitness()
    return [robot, *several(opponents)]


class RobotEnv(gymnasium.Env[Array, Array], EzPickle):
    """An agent in the place of a robot's brain. Any opponents keep theirs.

    With `render_mode="rgb_array"`, `render` gives a picture of `width` by `height` pixels.
    """

    def __init__(
        self,
        robot: Robot,
        *,
        opponents: Robots = (),
        record: bool = False,
        render_mode: str | None = None,
        width: int = WIDTH,
        height: int = HEIGHT,
    ) -> None:
        self._camera = _arena.Camera(render_mode, width, height)
        EzPickle.__init__(
            self,
            robot,
            opponents=opponents,
            record=record,
            render_mode=render_mode,
            width=width,
            height=height,
        )
        self.robot, self.render_mode, self.metadata = robot, render_mode, _arena.metadata(robot)
        self.observation_space, self.action_space = (
            _arena.observation_space(robot),
            _arena.action_space(robot),
        )
        self._robots, self._record, self._effectors = _line_up(robot, opponents), record, len(robot.effectors)
        self._play: _engine.Play | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._play = _arena.begin(self._robots, 1, self.np_random, self._record)
        return self._play.observe([0])[0], {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        play, commands = _arena.begun(self._play), _checks.commands("an action", action, self._effectors)
        readings, [reward], [is_late] = _engine.advance_all([play], commands)
        info = {} if is_late is None else _arena.summary(play, 0)
        return readings[0], reward, is_late is False, is_late is True, info

    def render(self) -> Any:
        """The present state, as an array of height by width by red, green and blue."""
        pictures = self._camera.draw([self._play])
        return None if pictures is None else pictures[0]

    def replay(self) -> Replay:
        """The episode so far, if it is being recorded."""
        return replay_of(_arena.begun(self._play), self.robot._inner.name)


class RobotVectorEnv(PlayVectorEnv[Array]):
    """So many of those, stepped together on all cores. One that has ended begins again at the next step.

    It gives the same numbers as Gymnasium's own `SyncVectorEnv` of them.
    """

    def __init__(
        self,
        robot: Robot,
        num_envs: int,
        *,
        opponents: Robots = (),
        render_mode: str | None = None,
        width: int = WIDTH,
        height: int = HEIGHT,
    ) -> None:
        camera, self.robot = _arena.Camera(render_mode, width, height), robot
        spaces = _arena.observation_space(robot), _arena.action_space(robot)
        super().__init__(_line_up(robot, opponents), num_envs, spaces, camera)

    def _observe(self, play: _engine.Play) -> Array:
        readings: Array = play.observe([0])[0]
        return readings

    def _advance(self, plays: Sequence[_engine.Play], actions: NDArray[np.float64]) -> Outcomes[Array]:
        readings, rewards, endings = _engine.advance_all(plays, actions.clip(-1, 1).astype(np.float32))
        return Outcomes(readings, rewards, [it is False for it in endings], [it is True for it in endings])

    def _last_info(self, play: _engine.Play) -> dict[str, Any]:
        return _arena.summary(play, 0)


def _make(
    body: str | Mapping[str, Any], fitness: Fitness | str | None = None, record: bool = False, **world: Any
) -> RobotEnv:
    rendering = _take_rendering(world)
    return RobotEnv(_robot(body, fitness, world), record=record, **rendering)


def _make_vector(
    num_envs: int, body: str | Mapping[str, Any], fitness: Fitness | str | None = None, **world: Any
) -> RobotVectorEnv:
    rendering = _take_rendering(world)
    return RobotVectorEnv(_robot(body, fitness, world), num_envs, **rendering)


def _take_rendering(keywords: dict[str, Any]) -> dict[str, Any]:
    """Removes the keywords that are not keys of the world."""
    return {key: keywords.pop(key) for key in ("render_mode", "width", "height") if key in keywords}


def _robot(body: str | Mapping[str, Any], fitness: Fitness | str | None, world: dict[str, Any]) -> Robot:
    if "max_episode_steps" in world or "record" in world:
        raise InputError(
            'for max_episode_steps or record, give vectorization_mode="sync"; `seconds` sets a trial\'s length'
        )
    if isinstance(fitness, str):
        return designed_robot(world | {"fitness": fitness}, body)
    return designed_robot(world, body, fitness=fitness)


for _kind, _body in WORLDS.items():
    gymnasium.register(
        f"rabbitstew/{_kind.title()}-v0",
        entry_point=f"{__name__}:_make",
        vector_entry_point=f"{__name__}:_make_vector",
        kwargs={"kind": _kind, "body": _body},
    )
