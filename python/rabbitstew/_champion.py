"""A robot with all that it takes to earn its score again."""

import json
from typing import Any, Self

from . import _checks, _engine
from ._checks import AnyPath
from ._fitness import Fitness, FitnessCallback
from ._genome import Genome
from ._replay import Replay, export
from ._robot import Robot


class Champion:
    """A robot with the world, opponents and seed of its score. In a notebook it shows its first bout."""

    def __init__(self, path: AnyPath, *, fitness: Fitness | None = None) -> None:
        """Reads a champion's file. If a Python function scored it, it needs that to be scored again."""
        self._open(_checks.path(path), None, None if fitness is None else FitnessCallback(fitness))

    @classmethod
    def _of(cls, path: AnyPath, text: str | None, callback: FitnessCallback | None) -> Self:
        champion = cls.__new__(cls)
        champion._open(path, text, callback)
        return champion

    def _open(self, path: AnyPath, text: str | None, callback: FitnessCallback | None) -> None:
        self._inner, self._callback = _engine.Champion(path, text, callback), callback
        self._file: dict[str, Any] = json.loads(self._inner.text())
        if callback:
            callback.check_is(self._file["world"]["fitness"], path)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._name, self._inner.text(), self._callback)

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
        export(self._name, self._inner.text(), path, flags + ["--alone"] * alone + ["--force"] * bool(force))

    @property
    def _name(self) -> str:
        return str(self._file["population"])

    def __repr__(self) -> str:
        return f"<Champion of {self._name}, generation {self._file['generation']}: {self.score:.4g}>"

    def _repr_html_(self) -> str:
        return self.replay()._repr_html_()
