"""What the environments for Gymnasium and PettingZoo share."""

import warnings
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from gymnasium.spaces import Box, Space
from numpy.typing import NDArray

from . import _checks, _engine
from ._errors import InputError
from ._robot import Robot

Array: TypeAlias = NDArray[np.float32]
Pixels: TypeAlias = NDArray[np.uint8]

WIDTH, HEIGHT = 640, 480
"""The pixels of a rendered picture, unless others are asked for."""
_SIDES = (16, 4096)


class RenderModeError(InputError, TypeError):
    """Gymnasium's `make` and Stable-Baselines3 take a `TypeError` to mean that a `render_mode` is not supported."""


class Camera:
    """Draws an environment's trials as its `render_mode` asks."""

    def __init__(self, mode: str | None, width: int, height: int) -> None:
        if mode not in (None, "rgb_array"):
            raise RenderModeError(
                f'the only render_mode is "rgb_array", not {mode!r}; to watch an episode, give record=True, '
                "and call env.unwrapped.replay()"
            )
        self.mode = mode
        self._size = _checks.whole("width", width, *_SIDES), _checks.whole("height", height, *_SIDES)

    def draw(self, plays: Sequence[_engine.Play | None]) -> tuple[Pixels, ...] | None:
        """A picture of each trial. With a `render_mode` of None it computes nothing, and by custom warns."""
        if self.mode is None:
            warnings.warn('nothing is rendered without render_mode="rgb_array"', stacklevel=3)
            return None
        return tuple(begun(play).render(*self._size) for play in plays)


def metadata(robot: Robot) -> dict[str, Any]:
    """A picture of each step plays in real time at `render_fps`."""
    return {"render_modes": ["rgb_array"], "render_fps": round(1 / robot._inner.period, 6)}


def observation_space(robot: Robot) -> Space[Array]:
    if not robot.sensors:
        raise InputError("this robot has no sensors, and an observation cannot be empty")
    most = np.finfo(np.float32).max
    return Box(-most, most, (len(robot.sensors),), np.float32)


def action_space(robot: Robot) -> Space[Array]:
    return Box(-1, 1, (len(robot.effectors),), np.float32)


def begin(robots: Sequence[Robot], driven: int, chance: np.random.Generator, record: bool) -> _engine.Play:
    """Any of an evaluation's trials, on new starts."""
    seed, trial = _checks.seed(chance), int(chance.integers(robots[0]._inner.trials))
    return _engine.Play([it._inner for it in robots], driven, seed, trial, record)


def begun(play: _engine.Play | None) -> _engine.Play:
    if play is None:
        raise InputError("no trial has begun; call reset")
    return play


def summary(play: _engine.Play, robot: int) -> dict[str, Any]:
    """The `info` of a trial's last step."""
    account = play.account(robot)
    return {key: account[key] for key in ("score", "measures", "failure") if account[key] is not None}
