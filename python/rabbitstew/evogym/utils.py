"""Functions on grids of codes, under the names that Evolution Gym gives them."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _checks
from .._errors import InputError

VOXEL_TYPES = {"EMPTY": 0, "RIGID": 1, "SOFT": 2, "H_ACT": 3, "V_ACT": 4, "FIXED": 5}
ACTUATORS = (VOXEL_TYPES["H_ACT"], VOXEL_TYPES["V_ACT"])

_MOST_DRAWS = 100_000


def get_uniform(x: int) -> NDArray[np.float64]:
    """Equal chances for so many outcomes."""
    return np.full(_checks.whole("x", x, 1), 1 / x)


def draw(pd: ArrayLike) -> int:
    """An index, drawn by the `random` module in proportion to these weights."""
    return _draws(pd, 1)[0]


def _draws(pd: ArrayLike, count: int) -> list[int]:
    weights = _checks.numbers("pd", pd, None)
    if (weights < 0).any() or weights.sum() == 0:
        raise InputError("pd must have no negative weight, and some that is not zero")
    return random.choices(range(len(weights)), weights.tolist(), k=count)


def sample_robot(
    robot_shape: Sequence[int], pd: ArrayLike | None = None
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """A random robot of so many rows and columns, and its connections. `pd` has the weights of the codes 0 to 4."""
    weights = _checks.numbers("pd", [3, 1, 1, 1, 1] if pd is None else pd, 5)
    rows, columns = (_checks.whole("a side of robot_shape", side, 1) for side in robot_shape)
    for _ in range(_MOST_DRAWS):
        robot = np.array(_draws(weights, rows * columns), np.float64).reshape(rows, columns)
        if has_actuator(robot) and is_connected(robot):
            return robot, get_full_connectivity(robot)
    raise InputError(f"none of {_MOST_DRAWS} random grids was connected and had an actuator; change pd")


def is_connected(robot: ArrayLike) -> bool:
    """Whether the voxels are one piece."""
    left = {(row, column) for row, column in np.argwhere(np.asarray(robot)).tolist()}
    if not left:
        return False
    waiting = [left.pop()]
    while waiting:
        row, column = waiting.pop()
        beside = left & {(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)}
        left -= beside
        waiting += beside
    return not left


def has_actuator(robot: ArrayLike) -> bool:
    """Whether any voxel is an actuator."""
    return bool(np.isin(robot, ACTUATORS).any())


def get_full_connectivity(robot: ArrayLike) -> NDArray[np.int64]:
    """A column for each pair of voxels that lie side by side, with their indices in the flattened grid."""
    is_voxel = np.asarray(robot) != 0
    cells = np.arange(is_voxel.size).reshape(is_voxel.shape)
    across, down = cells[:, :-1][is_voxel[:, :-1] & is_voxel[:, 1:]], cells[:-1][is_voxel[:-1] & is_voxel[1:]]
    pairs = np.hstack([[across, across + 1], [down, down + is_voxel.shape[1]]])
    return pairs[:, np.lexsort(pairs[::-1])].astype(np.int64)


def hashable(robot: NDArray[Any]) -> str:
    """The codes as a text of digits."""
    return "".join(str(int(code)) for code in np.ravel(robot))
