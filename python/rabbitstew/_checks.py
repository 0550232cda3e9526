"""Turns what callers give into what the engine takes, or says why it cannot."""

import json
import operator
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]
Seed: TypeAlias = SupportsIndex | np.random.Generator

MOST_THREADS = 1024
LARGEST_U32 = 2**32 - 1


def whole(name: str, value: SupportsIndex, least: int, most: int = LARGEST_U32) -> int:
    number = operator.index(value) if isinstance(value, SupportsIndex) else None
    if number is None or not least <= number <= most:
        raise InputError(f"{name} is a whole number from {least} to {most}, not {value!r}")
    return number


def path(given: AnyPath) -> Path:
    """With `~` for the home folder, as a shell would have it."""
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"{given!r:.80} is not a path")
    return Path(os.path.expanduser(given))


def threads(count: int | None) -> int | None:
    return None if count is None else whole("threads", count, 1, MOST_THREADS)


def seed(given: Seed) -> int:
    """A generator gives a new one each time."""
    if isinstance(given, np.random.Generator):
        return int(given.integers(LARGEST_U32, endpoint=True))
    return whole("seed", given, 0)


def numbers(name: str, values: ArrayLike, *shape: int | None) -> NDArray[np.float64]:
    """Finite ones, in an array of this shape. None stands for any length."""
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.ndim != len(shape) or any(
        it not in (None, size) for it, size in zip(shape, array.shape, strict=True)
    ):
        raise InputError(f"{name} must have the shape {str(shape).replace('None', 'n')}, not {array.shape}")
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0].tolist())
        raise InputError(f"{name} must be finite, and {array[place]} is at {list(place)}")
    return array


def commands(name: str, values: ArrayLike, *shape: int) -> NDArray[np.float32]:
    """Effectors' values, always with a row for each robot."""
    return np.atleast_2d(numbers(name, values, *shape).clip(-1, 1).astype(np.float32))


def as_json(name: str, value: object, convert: Callable[[object], object] = lambda _: None) -> str:
    """`convert` is asked first about what is no plain data, and returns None for what it does not know."""
    try:
        return json.dumps(value, allow_nan=False, default=lambda it: convert(it) or _plain(it))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a {type(value).__name__} is not a number, a text, a list or a dict")
