"""Evolution Gym's tasks as Gymnasium environments, with its actions, observations, rewards and ends."""

import tempfile
import webbrowser
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Space
from gymnasium.utils import EzPickle
from numpy.typing import ArrayLike, NDArray

from .. import _arena, _checks, _engine
from .._errors import InputError
from .._replay import Replay
from .._robot import Robot, replay_of
from .._study import designed_robot
from .._vector import Outcomes, PlayVectorEnv
from .utils import ACTUATORS

__all__ = ["BASELINE_ENV_NAMES", "EvoGymEnv", "EvoGymVectorEnv"]

Array: TypeAlias = NDArray[np.float64]

_STEPS = dict(_engine.soft_tasks())
BASELINE_ENV_NAMES = [f"rabbitstew/EvoGym-{task}" for task in _STEPS]
"""The name of each task's environment."""

_SHOWN, _DRAWN = ("human", "screen"), ("rgb_array", "img")
_WORLD_KEYS = ("contact", "path", "start", "finish")
_ACTIONS, _OBSERVATIONS = (0.6, 1.6), (-100.0, 100.0)


def _whole_numbers(name: str, values: ArrayLike, *shape: int | None) -> NDArray[np.int64]:
    numbers = _checks.numbers(name, values, *shape)
    if len(odd := numbers[(numbers != numbers.round()) | (abs(numbers) > 1e9)]):
        raise InputError(f"{name} must be small whole numbers, and has {odd[0]}")
    return numbers.astype(np.int64)


def _robot(
    task: str, body: ArrayLike | None, connections: ArrayLike | None, world: Mapping[str, Any]
) -> Robot:
    if body is None:
        raise InputError("give body=, a grid of codes such as the first value of sample_robot((5, 5))")
    if others := sorted(set(world) - set(_WORLD_KEYS)):
        raise InputError(
            f"{others[0]} is no keyword of these environments, which take only {', '.join(_WORLD_KEYS)} of the world's "
            "keys; max_episode_steps sets an episode's length"
        )
    table = {"kind": "voxels", "grid": _whole_numbers("body", body, None, None)}
    if connections is not None:
        table["connections"] = _whole_numbers("connections", connections, 2, None).T
    return designed_robot({"kind": "evogym", "task": task, **world}, table)


def _spaces(robot: Robot) -> tuple[Space[Any], Space[Any]]:
    observations = Box(*_OBSERVATIONS, (len(robot.sensors),), np.float64)
    return observations, Box(*_ACTIONS, (len(robot.effectors),), np.float64)


class EvoGymEnv(gymnasium.Env[Array, Array], EzPickle):
    """One task, for one body. It also takes the keys `contact`, `path`, `start` and `finish` of the world `evogym`.

    There is no window. With `render_mode="human"`, `close` opens the latest episode in a browser.
    """

    metadata = {"render_modes": [*_SHOWN, *_DRAWN], "render_fps": 50}  # noqa: RUF012 (Gymnasium's own attribute)

    def __init__(
        self,
        task: str,
        body: ArrayLike | None = None,
        connections: ArrayLike | None = None,
        render_mode: str | None = None,
        render_options: Mapping[str, Any] | None = None,
        *,
        record: bool = False,
        width: int = _arena.WIDTH,
        height: int = _arena.HEIGHT,
        **world: Any,
    ) -> None:
        own = {"record": record, "width": width, "height": height}
        EzPickle.__init__(self, task, body, connections, render_mode, render_options, **own, **world)
        is_known = render_mode in self.metadata["render_modes"]
        self._camera = _arena.Camera("rgb_array" if is_known else render_mode, width, height)
        self.robot, self.render_mode = _robot(task, body, connections, world), render_mode
        self.observation_space, self.action_space = _spaces(self.robot)
        self._actuators = np.flatnonzero(np.isin(np.asarray(body), ACTUATORS))
        self._record = record or render_mode in _SHOWN
        self._play = _engine.Play([self.robot._inner], 1, 0, 0, self._record)
        self._to_show: _engine.Play | None = None

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._play = _arena.begin([self.robot], 1, self.np_random, self._record)
        return _engine.soft_observation(self._play), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        actions = _checks.numbers("an action", np.reshape(action, -1), len(self._actuators))
        [observation], [reward], [has_ended] = _engine.soft_step([self._play], actions[None])
        self._to_show = self._play
        return observation, reward, has_ended, False, {}

    def render(self) -> Any:
        """The present state, as an array of height by width by red, green and blue."""
        pictures = None if self.render_mode in _SHOWN else self._camera.draw([self._play])
        return None if pictures is None else pictures[0]

    def close(self) -> None:
        play, self._to_show = self._to_show, None
        if play is not None and self.render_mode in _SHOWN:
            page = Path(tempfile.mkdtemp(prefix="rabbitstew-"), "episode.html")
            replay_of(play, "robot").export(page)
            if not webbrowser.open(page.as_uri()):
                print(f"The episode is in {page}")

    def replay(self) -> Replay:
        """The episode so far, if it is being recorded."""
        return replay_of(self._play, "robot")

    def get_time(self) -> int:
        """The steps since the last reset."""
        return self._play.steps

    def get_actuator_indices(self, robot_name: str = "robot") -> NDArray[np.intp]:
        """The index of each action's voxel in the flattened body."""
        return self._actuators.copy()

    def get_dim_action_space(self, robot_name: str = "robot") -> int:
        return len(self._actuators)

    def _points(self, time: int, name: str) -> Sequence[Array]:
        if time != self._play.steps:
            raise InputError(f"only the present state is kept, whose time is {self._play.steps}, not {time}")
        return list(_engine.soft_points(self._play, name))

    def object_pos_at_time(self, time: int, object_name: str) -> Array:
        """The x of each of an object's points, above their y. The time must be the present."""
        return self._points(time, object_name)[0]

    def object_vel_at_time(self, time: int, object_name: str) -> Array:
        """The velocities of those points."""
        return self._points(time, object_name)[1]

    def get_pos_com_obs(self, object_name: str) -> Array:
        return np.asarray(self.object_pos_at_time(self._play.steps, object_name).mean(axis=1))

    def get_vel_com_obs(self, object_name: str) -> Array:
        return np.asarray(self.object_vel_at_time(self._play.steps, object_name).mean(axis=1))

    def get_relative_pos_obs(self, object_name: str) -> Array:
        points = self.object_pos_at_time(self._play.steps, object_name)
        return np.ravel(points - points.mean(axis=1, keepdims=True))


class EvoGymVectorEnv(PlayVectorEnv[Array]):
    """Many episodes of one task and one body, stepped on all cores. It gives the numbers of Gymnasium's `SyncVectorEnv`."""

    def __init__(
        self,
        task: str,
        num_envs: int,
        body: ArrayLike | None = None,
        connections: ArrayLike | None = None,
        render_mode: str | None = None,
        render_options: Mapping[str, Any] | None = None,
        *,
        max_episode_steps: int | None = None,
        width: int = _arena.WIDTH,
        height: int = _arena.HEIGHT,
        **world: Any,
    ) -> None:
        self.robot = _robot(task, body, connections, world)
        camera = _arena.Camera("rgb_array" if render_mode in _DRAWN else render_mode, width, height)
        super().__init__([self.robot], num_envs, _spaces(self.robot), camera)
        self.metadata["render_fps"], self._limit = (
            EvoGymEnv.metadata["render_fps"],
            max_episode_steps or _STEPS[task],
        )

    def _observe(self, play: _engine.Play) -> Array:
        return _engine.soft_observation(play)

    def _advance(self, plays: Sequence[_engine.Play], actions: Array) -> Outcomes[Array]:
        observations, rewards, endings = _engine.soft_step(plays, actions)
        return Outcomes(observations, rewards, endings, [play.steps >= self._limit for play in plays])


for _task, _steps in _STEPS.items():
    gymnasium.register(
        f"rabbitstew/EvoGym-{_task}",
        entry_point=f"{__name__}:EvoGymEnv",
        vector_entry_point=f"{__name__}:EvoGymVectorEnv",
        max_episode_steps=_steps,
        kwargs={"task": _task},
    )
