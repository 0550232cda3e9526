"""The genomes of one population, for an optimiser of your own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _engine
from ._champion import Champion
from ._checks import Seed
from ._code import Library
from ._errors import InputError
from ._genome import Genome
from ._robot import Robot, Robots, several

Genes: TypeAlias = Genome | ArrayLike
"""A genome, or a vector."""

HIGHEST_RATE = 1000
FARTHEST = 1e6
"""Every gene has reached its bound long before, and single precision has room to spare."""


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The results of a batch, with a row for each genome."""

    scores: NDArray[np.float64]
    """Higher is better. A failed trial counts at the world's worst score."""
    descriptors: NDArray[np.float64]
    """With a column for each formula. NaN if it has no value, or if the robot has failed a trial."""
    measures: dict[str, NDArray[np.float64]]
    """The world's, as means over the trials that ran to their end. NaN if none did."""
    failures: list[str | None]
    """A word of `failures.csv` for each robot that has failed a trial."""


class Population:
    """A study's body and brain in its world: it makes genomes, varies them and scores them.

    `Study.population` gives one. Wherever it takes a genome, a vector will do too. A seed is a whole number, or a
    NumPy generator to draw one from. The operators are those of a study's searches, and like them they draw again if a
    child makes no valid robot.
    """

    def __init__(self, inner: _engine.Population, library: Library, recipe: tuple[Any, ...]) -> None:
        self._inner, self._library, self._recipe = inner, library, recipe

    def __reduce__(self) -> tuple[Any, ...]:
        return self._recipe

    @property
    def dimension(self) -> int:
        """The length of its genomes as vectors. Random ones spread about 1 around zero."""
        if self._inner.dimension is None:
            raise InputError(
                f'the genomes of "{self._inner.name}" are not vectors, which takes a fixed body, a brain such as '
                '"dense" and the "direct" genome; make them with founder, mutate and cross'
            )
        return self._inner.dimension

    def founder(self, seed: Seed) -> Genome:
        """A random genome, or the first of the study's `founders`."""
        return Genome._of(self._inner.founder(_checks.seed(seed)))

    def mutate(self, genome: Genes, seed: Seed, rate: float = 1) -> Genome:
        """A changed copy. A rate of 1 makes a few small changes."""
        if not 0 <= rate <= HIGHEST_RATE:
            raise InputError(f"rate is from 0 to {HIGHEST_RATE}, not {rate}")
        return Genome._of(self._inner.mutate(self._one(genome), rate, _checks.seed(seed)))

    def cross(self, first: Genes, second: Genes, seed: Seed) -> Genome:
        """Stretches of each parent in turn."""
        return Genome._of(self._inner.cross(self._one(first), self._one(second), _checks.seed(seed)))

    def graft(self, first: Genes, second: Genes, seed: Seed) -> Genome:
        """The first parent, with one coherent piece of the second."""
        return Genome._of(self._inner.graft(self._one(first), self._one(second), _checks.seed(seed)))

    def grow(self, genome: Genes) -> Robot:
        """The robot that a genome makes."""
        own = self._one(genome)
        return Robot(self._inner.grow(own), (self.grow, (Genome._of(own),)))

    def vector(self, genome: Genes) -> NDArray[np.float64]:
        """A genome as a vector."""
        return np.asarray(self._one(genome).vector() if self.dimension else (), dtype=np.float64)

    def evaluate(
        self,
        genomes: Iterable[Genome] | ArrayLike,
        descriptors: Sequence[str] = (),
        *,
        against: Robots = (),
        replicate: int = 1,
        threads: int | None = None,
    ) -> Evaluation:
        """Scores some genomes, or the rows of a matrix, on all cores and without the GIL.

        Descriptors are formulas over the world's measures and `score`. Robots are alone, or else play `against` each of some others in turn.
        All meet the starts of the last generation of one of the study's replicates, so another `replicate` gives others.
        """
        formulas = [descriptors] if isinstance(descriptors, str) else list(descriptors)
        rivals, starts = [it._inner for it in several(against)], _checks.whole("replicate", replicate, 1)
        found = self._inner.evaluate(self._many(genomes), formulas, rivals, starts, _checks.threads(threads))
        scores, described, measures, failures = found
        return Evaluation(
            scores, described, dict(zip(self._inner.measures, measures.T, strict=True)), failures
        )

    def champion(self, genome: Genes, *, replicate: int = 1) -> Champion:
        """A genome as a champion, scored alone, to be watched, saved or exported."""
        text = self._inner.champion(self._one(genome), _checks.whole("replicate", replicate, 1))
        return Champion._of(self._inner.name, text, self._library)

    def _one(self, genome: Genes) -> _engine.Genome:
        if not isinstance(genome, Genome):
            return self._many(_checks.numbers("a vector", genome, self.dimension)[np.newaxis])[0]
        return self._inner.read(genome._source) if isinstance(genome._source, str) else genome._source

    def _many(self, genomes: Iterable[Genome] | ArrayLike) -> list[_engine.Genome]:
        if not isinstance(genomes, Iterable):
            raise InputError("give a list of genomes, or a matrix with a vector in each row")
        if not hasattr(genomes, "__array__") or getattr(genomes, "dtype", None) == np.dtype(object):
            genomes = cast("list[Genome]", list(genomes))
            if not genomes or any(isinstance(it, Genome) for it in genomes):
                return [self._one(it) for it in genomes]
        vectors = _checks.numbers("vectors", cast("ArrayLike", genomes), None, self.dimension)
        return self._inner.nearest(vectors.clip(-FARTHEST, FARTHEST).astype(np.float32))

    def __repr__(self) -> str:
        return f"<Population {self._inner.name}>"
