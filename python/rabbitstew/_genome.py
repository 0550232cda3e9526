"""The genes of one robot."""

import json
from collections.abc import Mapping
from typing import Any, Self

from . import _checks, _engine


class Genome:
    """The genes of one robot. It cannot be changed, and can be compared, hashed and pickled."""

    def __init__(self, genes: Mapping[str, Any] | str) -> None:
        """From genes as a champion's file has them, as data or as JSON. They are checked when they are used."""
        self._source: _engine.Genome | str = (
            genes if isinstance(genes, str) else _checks.as_json("genes", genes)
        )

    @classmethod
    def _of(cls, inner: _engine.Genome) -> Self:
        genome = cls.__new__(cls)
        genome._source = inner
        return genome

    @property
    def _text(self) -> str:
        return self._source if isinstance(self._source, str) else self._source.text()

    @property
    def genes(self) -> dict[str, Any]:
        """A copy of them, as plain data."""
        genes: dict[str, Any] = json.loads(self._text)
        return genes

    def _canonical(self) -> str:
        return json.dumps(self.genes, sort_keys=True)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Genome) and self._canonical() == other._canonical()

    def __hash__(self) -> int:
        return hash(self._canonical())

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self._text,)

    def __repr__(self) -> str:
        return f"<Genome {self._text:.60}…>"
