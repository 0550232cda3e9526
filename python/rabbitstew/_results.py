"""A results folder."""

import html
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from . import _checks, _engine
from ._champion import Champion
from ._checks import AnyPath
from ._code import Code, Fitness, Library
from ._errors import InputError
from ._replay import Replay

if TYPE_CHECKING:
    import pandas

T = TypeVar("T")

NAMES = [
    "condition",
    "population",
    "body",
    "flags",
    "test",
    "condition_a",
    "population_a",
    "condition_b",
    "population_b",
]
"""The columns that are text, even if they look like numbers."""
MOST_ROWS_SHOWN = 20


class Results:
    """A results folder, finished or not. Each table is read when it is asked for."""

    def __init__(
        self, folder: AnyPath, *, fitness: Fitness | None = None, code: Code = (), run_python: bool = False
    ) -> None:
        """The other arguments are for playing champions that need Python, as `Champion` takes them."""
        self._open(folder, Library(fitness, code, runs_files=run_python))

    @classmethod
    def _of(cls, folder: AnyPath, library: Library) -> Self:
        results = cls.__new__(cls)
        results._open(folder, library)
        return results

    def _open(self, folder: AnyPath, library: Library) -> None:
        self.folder = _checks.path(folder).absolute()
        """Where they are."""
        self.finding = "\n".join(_engine.finding(_checks.path(folder), library))
        """What the study had found when this was opened, in the command line's words."""
        self._library = library

    def table(self, name: str) -> "pandas.DataFrame":
        """Any of its CSV files, such as `lineage`, with every digit."""
        import pandas

        known = sorted(path.stem for path in self.folder.glob("*.csv"))
        if name.removesuffix(".csv") not in known:
            remedy = f"it has {', '.join(known)}" if known else "`rabbitstew report` writes the tables"
            raise InputError(f"{self.folder}: has no table {name!r}; {remedy}")
        path = self.folder / f"{name.removesuffix('.csv')}.csv"
        # Before 3.1, the last digit may be off unless this is asked for. From then on, asking is deprecated.
        is_old = [int(it) for it in pandas.__version__.split(".")[:2]] < [3, 1]
        exact: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
        table: pandas.DataFrame = pandas.read_csv(path, dtype=dict.fromkeys(NAMES, str), **exact)
        return table

    @property
    def generations(self) -> "pandas.DataFrame":
        """A row for each generation of each population in each run."""
        return self.table("generations")

    @property
    def outcomes(self) -> "pandas.DataFrame":
        """A row for each population in each run, scored on fresh starts."""
        return self.table("outcomes")

    @property
    def tests(self) -> "pandas.DataFrame":
        """A row for each held-out test of each population in each run."""
        return self.table("tests")

    @property
    def comparisons(self) -> "pandas.DataFrame":
        """A row for each statistical test."""
        return self.table("comparisons")

    @property
    def champions(self) -> Mapping[str, Champion]:
        """By the names of their files, such as `holistic-r1`."""
        return _Shelf(self.folder / "champions", lambda path: Champion._of(path, None, self._library))

    @property
    def replays(self) -> Mapping[str, Replay]:
        """Likewise."""
        return _Shelf(self.folder / "replays", Replay)

    def __repr__(self) -> str:
        return f"<Results in {self.folder}>"

    def _repr_html_(self) -> str:
        has_table = (self.folder / "outcomes.csv").exists()
        table = self.outcomes.iloc[:, :4].to_html(index=False, max_rows=MOST_ROWS_SHOWN) if has_table else ""
        return f"<p>{html.escape(self.finding)}</p>{table}"


class _Shelf(Mapping[str, T]):
    """The JSON files in a folder, each read when it is asked for."""

    def __init__(self, folder: Path, read: Callable[[Path], T]) -> None:
        self._paths, self._read = {path.stem: path for path in sorted(folder.glob("*.json"))}, read

    def __getitem__(self, name: str) -> T:
        if name not in self._paths:
            raise KeyError(
                f"there is no {name}; the nearest are {', '.join(get_close_matches(str(name), self._paths, 5, 0))}"
            )
        return self._read(self._paths[name])

    def __contains__(self, name: object) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"<{', '.join(self._paths)}>"
