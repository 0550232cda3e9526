"""A study: loading or building it, and running it."""

import json
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _checks, _engine
from ._body import Body
from ._checks import AnyPath
from ._code import Fitness, Library
from ._errors import InputError
from ._population import Population
from ._progress import Progress, reporting
from ._results import Results
from ._robot import Robot
from ._settings import Settings
from ._transport import transport_for

if TYPE_CHECKING:
    from distributed import Client

SENSORS = ["contact", "joint-angle", "tilt", "velocity", "direction", "offset", "clock"]


class Study:
    """A study that has been checked and is ready to run."""

    def __init__(
        self,
        study: AnyPath | Mapping[str, Any],
        *,
        seed: int | None = None,
        replicates: int | None = None,
        generations: int | None = None,
        set: Mapping[str, Any] | None = None,
        fitness: Fitness | None = None,
    ) -> None:
        """From a file, the name of a built-in study, or a dict with the keys of a study file.

        `set` changes any keys, as in `{"world.seconds": 15}`. `fitness` is a function from a `Trial` to its score,
        which takes the place of the world's formula. A `Task`, a `Controller` or a `Body` may stand where its name or
        its table would. Any Python file that the study names is run.
        """
        self._library = Library(fitness, runs_files=True)
        flags = {"seed": seed, "replicates": replicates, "generations": generations}
        flags_and_fitness = {**flags, "world.fitness": self._library.fitness_key}
        changes = {**(set or {}), **{key: it for key, it in flags_and_fitness.items() if it is not None}}
        with Settings(self._library) as settings:
            path, table = (
                (None, settings.as_json("study", study))
                if isinstance(study, Mapping)
                else (_checks.path(study), "")
            )
            self._inner = _engine.Study(path, table, settings.changes(changes), self._library)
        for warning in self._inner.warnings():
            warnings.warn(warning, stacklevel=2)

    def __getstate__(self) -> tuple[str, str, Library]:
        return self._inner.bundle(), self._inner.name, self._library

    def __setstate__(self, state: tuple[str, str, Library]) -> None:
        self._inner, self._library = _engine.Study.from_bundle(*state), state[2]

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of its keys, with the defaults filled in."""
        settings: dict[str, Any] = json.loads(self._inner.settings())
        return settings

    @property
    def conditions(self) -> list[str]:
        """The name of each combination of its sweep's values."""
        return self._inner.conditions()

    def to_toml(self) -> str:
        """The text of its results folder's `study.toml`."""
        return self._inner.toml()

    def population(self, name: str | None = None, *, condition: str | None = None) -> Population:
        """One of its populations, for an optimiser of your own. Where a name is left out, the first is taken."""
        recipe = partial(self.population, condition=condition), (name,)
        return Population(_engine.Population(self._inner, condition, name), self._library, recipe)

    def run(
        self,
        out: AnyPath | None = None,
        *,
        threads: int | None = None,
        executor: "Executor | Client | None" = None,
        workers: int | None = None,
        progress: bool | Callable[[Progress], object] = True,
        across_revisions: bool = False,
    ) -> Results:
        """Runs it into a folder, which is `results/NAME` unless it is given. The same call again resumes.

        Ctrl-C stores what is finished and raises `KeyboardInterrupt`. `progress` is whether to show a bar, or a function
        to call instead; an exception from that stops the study likewise. With a `concurrent.futures` executor or a
        Dask client, its workers play the trials. `workers` is how many tasks it runs at once, if it does not say.
        """
        folder = Path("results", self._inner.name) if out is None else _checks.path(out)
        if executor is None and workers is not None:
            raise InputError(
                "workers describes an executor, and there is none; for this machine's cores, give threads"
            )
        self._library.check("since the study was made")
        count = _checks.threads(threads)
        way = nullcontext() if executor is None else transport_for(executor, workers, self._library)
        with way as transport, reporting(progress) as report:
            self._inner.run(folder, count, across_revisions, transport, report)
        return Results._of(folder, self._library)

    def __repr__(self) -> str:
        return f"<Study {self._inner.name}>"


def built_in_studies() -> dict[str, str]:
    """The name and the description of each."""
    return dict(_engine.built_in_studies())


def designed_robot(
    world: str | Mapping[str, Any], body: str | Mapping[str, Any] | Body, *, fitness: Fitness | None = None
) -> Robot:
    """A body that does not evolve, in a world, for a controller of your own. Each is a kind, or a study's table.

    Unless its table says otherwise, a jointed body has every sort of sensor but `range`. Its own brain is a random network.
    """
    table = {"kind": "file", "path": body} if isinstance(body, Body) else body
    stage, shape = ({"kind": it} if isinstance(it, str) else it for it in (world, table))
    name = str(shape.get("kind", "robot")).lower()
    own = {
        "body": shape if name in ("rover", "voxels") else {"sensors": SENSORS, **shape},
        "brain": {"kind": "dense"},
    }
    population = Study({"world": stage, "populations": {name: own}}, fitness=fitness).population()
    if not population._inner.has_one_body:
        raise InputError(f'a "{name}" body evolves; grow one from a genome, or take the robot of a champion')
    return population.grow(population.founder(0))
