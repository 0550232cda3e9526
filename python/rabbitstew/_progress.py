"""How a study that is running goes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Progress:
    """How far a study has got."""

    stage: str
    """`evolving`, which counts generations over all runs, and then `analysing`, which counts runs."""
    done: int
    total: int
    condition: str | None = None
    """This and the rest are of the generation that has just been stored, if one has."""
    replicate: int | None = None
    generation: int | None = None
    best: dict[str, float] = field(default_factory=dict)
    """The best score of each population."""


@contextmanager
def reporting(wish: bool | Callable[[Progress], object]) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives what takes the engine's news."""
    stage, bar = Progress("evolving", 0, 0), _Bar()
    show = wish if callable(wish) else bar.show if wish else lambda _: None

    def report(news: dict[str, Any]) -> None:
        nonlocal stage
        if "stage" in news:
            stage = Progress(**news)
            show(stage)
        else:
            show(replace(stage, best=dict(news.pop("best")), **news))

    try:
        yield report
    finally:
        bar.close()


class _Bar:
    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar: Any = None

    def show(self, progress: Progress) -> None:
        if progress.stage != self._stage:
            # The plain bar needs no widgets, and works in notebooks too.
            from tqdm import tqdm

            self.close()
            unit = "generation" if progress.stage == "evolving" else "run"
            self._bar = tqdm(
                desc=progress.stage, initial=progress.done, total=progress.total, unit=f" {unit}"
            )
            self._stage = progress.stage
        self._bar.set_postfix(progress.best, refresh=False)
        self._bar.update(max(0, progress.done - self._bar.n))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
