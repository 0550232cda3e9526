"""A robot with all that it takes to earn its score again."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _checks, _engine
from ._checks import AnyPath
from ._code import Code, Fitness, Library
from ._errors import InputError
from ._genome import Genome
from ._replay import PictureOptions, Replay, export, picture_flags
from ._robot import Robot
from ._settings import Settings


@dataclass(frozen=True, eq=False)
class Scores:
    """How a champion did on fresh starts."""

    score: float
    """Its outcome, or NaN if every trial failed and the world gives failure no score."""
    scores: NDArray[np.float64]
    """Of each trial. A void one has NaN."""
    measures: dict[str, float]
    """The means over the trials that ran to their end."""
    failed_trials: int


class Champion:
    """A robot with the world, opponents and seed of its score. In a notebook it shows its first bout."""

    def __init__(
        self, path: AnyPath, *, fitness: Fitness | None = None, code: Code = (), run_python: bool = False
    ) -> None:
        """Reads a champion's file.

        If its study was given a `fitness` function, or classes of task or controller, it needs those again: the classes
        go in `code`. If its study named Python files, it carries them, and `run_python` lets them run.
        """
        self._open(_checks.path(path), None, Library(fitness, code, runs_files=run_python))

    @classmethod
    def _of(cls, path: AnyPath, text: str | None, library: Library) -> Self:
        champion = cls.__new__(cls)
        champion._open(path, text, library)
        return champion

    def _open(self, path: AnyPath, text: str | None, library: Library) -> None:
        self._inner, self._library = _engine.Champion(path, text, library), library
        self._file: dict[str, Any] = json.loads(self._inner.text())
        if not self._file.get("changed"):
            library.check_fitness_is(self._file["world"]["fitness"], path)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._name, self._inner.text(), self._library)

    @property
    def score(self) -> float:
        """On the trials of its own generation. `Results.outcomes` has one on fresh starts."""
        return float(self._file["score"])

    @property
    def measures(self) -> dict[str, float]:
        """The means over those trials."""
        return dict(self._file["measures"] or {})

    @property
    def seed(self) -> int:
        """That of those trials."""
        return int(self._file["seed"])

    @property
    def genome(self) -> Genome:
        """Its genes."""
        return Genome(self._file["genome"])

    @property
    def robot(self) -> Robot:
        """Its body and brain, for trials of your own."""
        return Robot(self._inner.robot(), (getattr, (self, "robot")))

    def changed(self, set: Mapping[str, Any] | None = None, *, cut: str | Iterable[str] = ()) -> Self:
        """The champion under other settings, as in `{"world.friction": 0.1}`, and with these sensors and motors cut.

        Its score is what it earns then.
        """
        with Settings(self._library) as settings:
            text = self._inner.changed(
                settings.changes(set or {}), [cut] if isinstance(cut, str) else list(cut)
            )
        return self._of(self._name, text, self._library)

    def evaluate(
        self,
        *,
        trials: int | None = None,
        seed: _checks.Seed | None = None,
        against: "Iterable[Champion] | None" = None,
    ) -> Scores:
        """Scores it on fresh starts, which by default are those of its outcome, as `rabbitstew evaluate` does.

        In a contest it meets the opponents in its file, or else those that it is put `against`, which may be none.
        """
        count = None if trials is None else _checks.whole("trials", trials, 1, 100_000)
        starts = None if seed is None else _checks.seed(seed)
        opponents = None if against is None else [it._inner for it in against]
        found = json.loads(self._inner.evaluate(count, starts, opponents))
        score = math.nan if found["score"] is None else found["score"]
        return Scores(score, np.array(found["scores"], np.float64), found["measures"], found["failed_trials"])

    def audit(self) -> dict[str, Any]:
        """What `rabbitstew audit --json` prints."""
        found: dict[str, Any] | None = json.loads(self._inner.audit())
        if found is None:
            raise InputError("this champion cannot be audited: it cannot start, or is a whole community")
        return found

    def replay(self, *, bout: int = 1, seed: _checks.Seed | None = None, alone: bool = False) -> Replay:
        """Plays one of the bouts behind its score again, or the same from other starts or with no opponent."""
        starts = None if seed is None else _checks.seed(seed)
        return Replay._of(self._name, self._inner.film(_checks.whole("bout", bout, 1) - 1, starts, alone))

    def save(self, path: AnyPath, *, force: bool = False) -> None:
        """Writes its file, which every command takes.

        Without `force`, it replaces only a file that Rabbitstew wrote and nobody has changed since.
        """
        self._inner.save(_checks.path(path), bool(force))

    def export(
        self,
        path: AnyPath,
        *,
        bout: int | None = None,
        seed: _checks.Seed | None = None,
        alone: bool = False,
        fps: float | None = None,
        force: bool = False,
        **picture: Unpack[PictureOptions],
    ) -> None:
        """Writes a bout or its body as `rabbitstew export` does. The extension picks the format.

        Without `force`, it replaces only a file that Rabbitstew wrote and nobody has changed since.
        """
        starts = None if seed is None else _checks.seed(seed)
        flags = [
            f"--{flag}={it}"
            for flag, it in {"bout": bout, "seed": starts, "fps": fps}.items()
            if it is not None
        ]
        flags += picture_flags(picture)
        flags += ["--alone"] * alone + ["--force"] * bool(force)
        export(self._name, self._inner.text(), path, [*flags, "--run-python"], self._library)

    @property
    def _name(self) -> str:
        return str(self._file["population"])

    def __repr__(self) -> str:
        return f"<Champion of {self._name}, generation {self._file['generation']}: {self.score:.4g}>"

    def _repr_html_(self) -> str:
        return self.replay()._repr_html_()
