"""Finds a user's fitness functions, tasks and controllers, by the names that a study knows them by."""

import linecache
import numbers
import re
import sys
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from ._controller import Controller, FittedController
from ._digest import digest, innermost
from ._errors import InputError
from ._task import Task, TaskRunner
from ._trial import Trial

Fitness: TypeAlias = Callable[[Trial], float]
File: TypeAlias = tuple[str, str] | None
"""The path and the text of a Python file that a study names."""

PREFIX = "python:"

_importing = threading.RLock()


@dataclass(frozen=True)
class Named:
    """A fitness function, a task or a controller that studies know by this name alone.

    You vouch that one name always gives the same scores.
    """

    name: str
    function: Callable[..., Any]

    def __call__(self, trial: Trial) -> float:
        score: float = self.function(trial)
        return score


Code: TypeAlias = Iterable[type[Task] | type[Controller] | Named]


class Library:
    """The code that a caller has given, and leave to run the files that a study names."""

    def __init__(self, fitness: Fitness | None = None, code: Code = (), *, runs_files: bool = False) -> None:
        if fitness is not None and not callable(fitness):
            raise InputError(
                'fitness is a function of a Trial; for a formula, use set={"world.fitness": ...}'
            )
        self._given: dict[str, Any] = {}
        self._runs_files = runs_files
        self.fitness_key = None if fitness is None else PREFIX + self.add(fitness)
        """The value of `world.fitness`, if a function was given."""
        for each in code:
            self.add(each)

    def add(self, code: object) -> str:
        """Returns its name. Changed code has another, and so makes a different study."""
        name = _name_of(code)
        self._given[name] = code
        return name

    def check(self, where: str) -> None:
        """Refuses code that is no longer what was named."""
        for name, code in self._given.items():
            if _name_of(code) != name:
                raise InputError(
                    f"{_noun(code)} {name}, or something that it uses, is different {where}; "
                    "if that leaves its scores alone, give it as rabbitstew.Named(name, function)"
                )

    def check_fitness_is(self, key: str, owner: object) -> None:
        """Refuses a function that is not the one behind some stored scores."""
        if self.fitness_key not in (None, key):
            vouch = f"rabbitstew.Named({key.removeprefix(PREFIX)!r}, function)"
            remedy = f"; if they score alike, give it as {vouch}" * key.startswith(PREFIX)
            raise InputError(f"{owner}: was scored by {key}, and this is {self.fitness_key}{remedy}")

    def __str__(self) -> str:
        return " or ".join(f"{_noun(code)} {name}" for name, code in self._given.items())

    # The engine calls these three.

    def fitness(self, name: str, file: File) -> Callable[[dict[str, Any]], float] | None:
        function = self._find(name, file)
        if function is not None and not callable(function):
            raise InputError(f"{name} is not a function")
        return None if function is None else partial(_score, name, function)

    def task(self, name: str, file: File) -> TaskRunner | None:
        found = self._find_class(name, file, Task)
        return None if found is None else TaskRunner(found)

    def controller(self, name: str, file: File) -> Callable[..., FittedController] | None:
        found = self._find_class(name, file, Controller)
        return None if found is None else partial(FittedController, found)

    def _find_class(self, name: str, file: File, base: type) -> Any:
        found = self._find(name, file)
        if found is not None and not (isinstance(found, type) and issubclass(found, base)):
            raise InputError(f"{name} is not a subclass of rabbitstew.{base.__name__}")
        return found

    def _find(self, name: str, file: File) -> Any:
        if name in self._given:
            code = self._given[name]
            return code.function if isinstance(code, Named) else code
        if file is None or not self._runs_files:
            return None
        module = _imported(*file)
        if not hasattr(module, name):
            own = [
                key for key, it in vars(module).items() if getattr(it, "__module__", None) == module.__name__
            ]
            raise InputError(f"{file[0]} has no {name}; it has {', '.join(own) or 'no function or class'}")
        return getattr(module, name)


def _name_of(code: object) -> str:
    if isinstance(code, Named):
        if not re.fullmatch(r"[\w.-]{1,100}", code.name):
            raise InputError(f"{code.name!r}: a name is up to 100 letters, digits, dots, - and _")
        return code.name
    inner = innermost(code)
    return f"{getattr(inner, '__name__', type(inner).__name__).strip('<>')}-{digest(code)}"


def _noun(code: object) -> str:
    return "the class" if isinstance(code, type) else "the fitness function"


def _imported(path: str, text: str) -> ModuleType:
    """A study's file as a module, which is run once in each process."""
    name = f"rabbitstew_{PurePosixPath(path).stem}"
    with _importing:
        if getattr(sys.modules.get(name), "__source__", None) != text:
            module = sys.modules[name] = ModuleType(name)
            linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
            exec(compile(text, path, "exec"), vars(module))  # noqa: S102 (the user has asked for it)
            vars(module)["__source__"] = text
        return sys.modules[name]


def _score(name: str, function: Fitness, fields: dict[str, Any]) -> float:
    score: object = function(Trial(**fields))
    if isinstance(score, np.ndarray | np.generic) and score.ndim == 0:
        score = score.item()
    if not isinstance(score, numbers.Real):
        raise InputError(f"the fitness function {name} must return a number, not {score!r:.80}")
    return float(score)
