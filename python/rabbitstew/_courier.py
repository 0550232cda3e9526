"""Carries a study's errands to the workers of an executor."""

import os
import uuid
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from types import TracebackType
from typing import Any, Self

from . import _checks, _engine, _worker
from ._errors import Error, InputError
from ._fitness import Umpire


class Courier:
    """The engine reads `seats` and calls `send`, from many threads."""

    def __init__(self, executor: Executor, seats: int, umpire: Umpire | None) -> None:
        self._executor, self._seats = executor, seats
        self._umpire = (
            umpire if umpire is None or isinstance(executor, ThreadPoolExecutor) else _packed(umpire)
        )
        self._token = uuid.uuid4().hex
        self._pending: set[Future[str]] = set()
        self._failure: BaseException | None = None

    @property
    def seats(self) -> int:
        return self._seats

    def send(self, dossier: str, errand: str, recipient: _engine.Recipient) -> None:
        def deliver(future: Future[str]) -> None:
            self._pending.discard(future)
            failure = (
                Error("a task was cancelled, or its scheduler has gone; the same command resumes")
                if future.cancelled()
                else future.exception()
            )
            if failure is None:
                recipient.receive(future.result())
            else:
                self._fail(failure, recipient)

        try:
            task = (self._token, dossier, self._umpire, errand)
            future = self._executor.submit(_worker.work, _worker.identity(), *task)
        except Exception as failure:  # noqa: BLE001 (the engine's thread has nobody to raise it to)
            self._fail(failure, recipient)
        else:
            self._pending.add(future)
            future.add_done_callback(deliver)

    def _fail(self, failure: BaseException, recipient: _engine.Recipient) -> None:
        self._failure = self._failure or failure
        words = f"the workers have failed, and the same command resumes: {type(failure).__name__}: {failure}"
        recipient.fail(failure if isinstance(failure, Error) else Error(words))

    def close(self) -> None:
        """Withdraws the errands that no worker has begun."""
        for future in self._pending.copy():
            future.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        failure = self._failure
        self.close()
        if isinstance(error, Error) and failure is not None:
            if _worker.FROM_FITNESS in getattr(failure, "__notes__", ()):
                raise failure from failure.__cause__
            raise error from failure


def _packed(umpire: Umpire) -> bytes:
    """As bytes, so that only workers need the modules that it uses, and no scheduler."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(umpire))
    except Exception as error:
        raise InputError(f"the fitness function {umpire.name} cannot be sent to workers: {error}") from error


def courier_for(executor: Any, workers: int | None, umpire: Umpire | None) -> Courier:
    seats = None if workers is None else _checks.whole("workers", workers, 1)
    # Dask's executor is known by its client.
    client = getattr(executor, "_client", executor)
    if hasattr(client, "get_executor") and hasattr(client, "nthreads"):
        from ._dask import DaskCourier

        return DaskCourier(client, None if client is executor else executor, seats, umpire)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor is a concurrent.futures executor or a Dask client, not {executor!r:.80}")
    if isinstance(executor, ProcessPoolExecutor):
        # It may fork at its first task, which is safe only before the engine has threads that hold locks.
        executor.submit(int).result()
    return Courier(executor, seats or getattr(executor, "_max_workers", None) or os.cpu_count() or 1, umpire)
