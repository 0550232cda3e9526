"""The transport for Dask, whose workers may come and go."""

import sys
import time
import warnings
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from . import _worker
from ._code import Library
from ._errors import InputError
from ._transport import Transport

RECOUNT = 2.0
"""The seconds after which the scheduler is asked again how many threads its workers have."""


class DaskTransport(Transport):
    def __init__(self, client: Any, executor: Executor | None, slots: int | None, library: Library) -> None:
        super().__init__(executor or client.get_executor(pure=False), slots or 0, library)
        self._client, self._due = client, float("inf") if slots else 0.0
        self._slots = self.slots
        _vet(client)

    @property
    def slots(self) -> int:
        if time.monotonic() > self._due:
            self._due = time.monotonic() + RECOUNT
            self._slots = sum(self._client.nthreads().values())
        return self._slots


def _vet(client: Any) -> None:
    """Refuses a cluster that has another Rabbitstew, or none. Each task checks too, for workers that join later."""

    # Being local, it travels whole, and so runs where there is no package.
    def identity() -> str:
        try:
            from rabbitstew._worker import identity
        except ImportError:
            return "no Rabbitstew"
        return identity()

    for address, found in client.run(identity).items():
        _worker.check(f"the worker {address}", found, _worker.identity())
    _worker.check("the scheduler", client.run_on_scheduler(identity), _worker.identity())


class _Connection(DaskTransport):
    def close(self) -> None:
        super().close()
        self._client.close()


def connect(address: str) -> DaskTransport:
    """For `run --dask`."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            f"--dask: {sys.executable} has no Dask; add it with `pip install dask[distributed]`"
        ) from None
    # A run's file is meant to travel with its task.
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        is_file = address.endswith(".json") or Path(address).is_file()
        if not address or is_file and not Path(address).is_file():
            raise ValueError("no such file or address")
        client: Any = distributed.Client(
            **{"scheduler_file" if is_file else "address": address}, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"--dask {address}: cannot reach a scheduler: {error}") from None
    try:
        transport = _Connection(client, None, None, Library(runs_files=True))
    except Exception:
        client.close()
        raise
    if transport.slots == 0:
        print("the scheduler has no workers yet; waiting for them", file=sys.stderr)
    return transport
