"""A fitness function, and the name by which a study knows it."""

import ast
import functools
import hashlib
import inspect
import numbers
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from ._errors import InputError
from ._trial import Trial

Fitness: TypeAlias = Callable[[Trial], float]


class Umpire:
    """The function as the engine calls it. It can be pickled if the function can."""

    def __init__(self, fitness: Fitness) -> None:
        if not callable(fitness):
            raise InputError(
                'fitness is a function of a Trial; for a formula, use set={"world.fitness": ...}'
            )
        self.fitness = fitness
        digest = hashlib.sha256("\n".join(_essence(fitness, set())).encode()).hexdigest()[:8]
        self.key = f"python:{_name(fitness)}-{digest}"
        """The value of `world.fitness`. A changed function makes a different study, which cannot resume the old."""

    def __call__(self, fields: dict[str, Any]) -> float:
        score = self.fitness(Trial(**fields))
        if not isinstance(score, numbers.Real | np.bool_):
            raise InputError(
                f"the fitness function {_name(self.fitness)} must return a number, not {score!r:.80}"
            )
        return float(score)


def _name(function: object) -> str:
    if isinstance(function, functools.partial):
        return _name(function.func)
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def _essence(value: object, seen: set[int]) -> Iterator[str]:
    """Source without its comments and layout, and the numbers, text, arrays and functions beside it that it uses."""
    if isinstance(value, np.ndarray | np.generic):
        yield repr(value.tolist())
    elif isinstance(value, numbers.Number | str | None):
        yield repr(value)
    elif id(value) not in seen:
        for part in _parts(value):
            yield from _essence(part, seen | {id(value)})


def _parts(value: object) -> list[object]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return [value.__func__, getattr(value.__self__, "__dict__", None)]
    if inspect.isfunction(value):
        outer = inspect.getclosurevars(value)
        used = sorted({**outer.globals, **outer.nonlocals}.items())
        own = [
            it for it in used if not callable(it[1]) or getattr(it[1], "__module__", None) == value.__module__
        ]
        return [_source(value), value.__defaults__, value.__kwdefaults__, own]
    if callable(value) and not inspect.isclass(value):
        return [type(value).__call__, getattr(value, "__dict__", None)]
    return []


def _source(function: Any) -> str:
    try:
        if function.__name__ != "<lambda>":
            return ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(function))))
    except (OSError, SyntaxError):
        pass
    # A lambda's source is its whole line. Bytecode differs between versions of Python, so it is the last resort.
    code = function.__code__
    return repr((code.co_code, code.co_names, [it for it in code.co_consts if not inspect.iscode(it)]))
