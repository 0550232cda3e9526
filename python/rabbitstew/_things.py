"""The parts and objects of a trial, by name."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ._errors import InputError

Pair: TypeAlias = tuple[int, int | None]
"""The indices of two bodies that touch. The ground has none."""
Points: TypeAlias = Sequence[tuple[str, Sequence[float]]]

ROBOT = "robot"
GROUND = "ground"


class Things:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._indices = {name: index for index, name in enumerate(names)}
        self._members: dict[str, set[int | None]] = {GROUND: {None}}
        for index, name in enumerate(names):
            for owner in (name, name.split(".")[0]):
                self._members.setdefault(owner, set()).add(index)

    def index(self, name: str, others: Iterable[str] = ()) -> int:
        if name not in self._indices:
            raise InputError(f"there is no {name!r}; there are {', '.join([ROBOT, *self.names, *others])}")
        return self._indices[name]

    def matching(self, pairs: list[Pair], a: str, b: str | None) -> list[int]:
        """The indices of the pairs that join two things or, with no `b`, that join `a` to anything else."""
        own, other = (self._members.get(it) or {self.index(it)} for it in (a, b or a))

        def joins(first: int | None, second: int | None) -> bool:
            return first in own and (second not in own if b is None else second in other)

        return [
            index
            for index, (first, second) in enumerate(pairs)
            if joins(first, second) or joins(second, first)
        ]
