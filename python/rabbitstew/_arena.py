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


_NO_RENDERING = "there are no render modes; give record=True, and call env.unwrapped.replay()"


class RenderModeError(InputError, TypeError):
    """A `TypeError` is what an environment with no `render_mode` raises. Stable-Baselines3 asks every environment for
    "rgb_array", and on that error asks again without."""


def check_render_mode(mode: str | None) -> None:
    if mode is not None:
        raise RenderModeError(_NO_RENDERING)


def render_nothing() -> None:
    """With a `render_mode` of None, `render` computes nothing, and by custom warns."""
    warnings.warn(_NO_RENDERING, stacklevel=3)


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
