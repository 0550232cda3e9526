"""A fitness function, and the name by which a study knows it."""

import numbers
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._digest import digest, innermost
from ._errors import InputError
from ._trial import Trial

Fitness: TypeAlias = Callable[[Trial], float]

PREFIX = "python:"


@dataclass(frozen=True)
class Named:
    """A fitness function that studies know by this name alone. You vouch that one name always gives the same scores."""

    name: str
    function: Fitness

    def __call__(self, trial: Trial) -> float:
        return self.function(trial)


class FitnessCallback:
    """The function as the engine calls it."""

    def __init__(self, fitness: Fitness) -> None:
        if not callable(fitness):
            raise InputError(
                'fitness is a function of a Trial; for a formula, use set={"world.fitness": ...}'
            )
        self._fitness = fitness
        self.name = self._name_now()
        """A changed function has another, and so makes a different study."""
        self.key = PREFIX + self.name
        """The value of `world.fitness`."""

    def _name_now(self) -> str:
        if isinstance(self._fitness, Named):
            if not re.fullmatch(r"[\w.-]{1,100}", self._fitness.name):
                raise InputError(
                    f"{self._fitness.name!r}: a name is up to 100 letters, digits, dots, - and _"
                )
            return self._fitness.name
        function = innermost(self._fitness)
        return f"{getattr(function, '__name__', type(function).__name__).strip('<>')}-{digest(self._fitness)}"

    def check(self, where: str) -> None:
        """Refuses a function that is no longer the one that was named."""
        if self._name_now() != self.name:
            raise InputError(
                f"the fitness function {self.name}, or something that it uses, is different {where}; "
                "if that leaves its scores alone, give it as rabbitstew.Named(name, function)"
            )

    def check_is(self, key: str, owner: object) -> None:
        """Refuses a function that is not the one behind some stored scores."""
        if key != self.key:
            vouch = f"rabbitstew.Named({key.removeprefix(PREFIX)!r}, function)"
            remedy = f"; if they score alike, give it as {vouch}" * key.startswith(PREFIX)
            raise InputError(f"{owner}: was scored by {key}, and this is {self.key}{remedy}")

    def __call__(self, fields: dict[str, Any]) -> float:
        score: object = self._fitness(Trial(**fields))
        if isinstance(score, np.ndarray | np.generic) and score.ndim == 0:
            score = score.item()
        if not isinstance(score, numbers.Real):
            raise InputError(f"the fitness function {self.name} must return a number, not {score!r:.80}")
        return float(score)
