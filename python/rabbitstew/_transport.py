"""Carries a study's tasks to the workers of an executor."""

import os
import uuid
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from types import TracebackType
from typing import Any, Self

from . import _checks, _engine, _worker
from ._code import Library
from ._errors import Error, InputError


class Transport:
    """The engine reads `slots` and calls `send`, from many threads."""

    def __init__(self, executor: Executor, slots: int, library: Library) -> None:
        self._executor, self._slots = executor, slots
        self._library = library if isinstance(executor, ThreadPoolExecutor) else _packed(library)
        self._token = uuid.uuid4().hex
        self._pending: set[Future[str]] = set()
        self._failure: BaseException | None = None

    @property
    def slots(self) -> int:
        return self._slots

    def send(self, bundle: str, task: str, recipient: _engine.ReplyCallback) -> None:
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
            arguments = (self._token, bundle, self._library, task)
            future = self._executor.submit(_worker.work, _worker.identity(), *arguments)
        except Exception as failure:  # noqa: BLE001 (the engine's thread has nobody to raise it to)
            self._fail(failure, recipient)
        else:
            self._pending.add(future)
            future.add_done_callback(deliver)

    def _fail(self, failure: BaseException, recipient: _engine.ReplyCallback) -> None:
        self._failure = self._failure or failure
        words = f"the workers have failed, and the same command resumes: {type(failure).__name__}: {failure}"
        recipient.fail(failure if isinstance(failure, Error) else Error(words))

    def close(self) -> None:
        """Withdraws the tasks that no worker has begun."""
        for future in self._pending.copy():
            future.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        failure = self._failure
        self.close()
        if isinstance(error, Error) and failure is not None:
            if _worker.FROM_USER in getattr(failure, "__notes__", ()):
                raise failure from failure.__cause__
            raise error from failure


def _packed(library: Library) -> bytes:
    """As bytes, so that only workers need the modules that it uses, and no scheduler."""
    import cloudpickle

    try:
        return bytes(cloudpickle.dumps(library))
    except Exception as error:
        raise InputError(f"{library} cannot be sent to workers: {error}") from error


def transport_for(executor: Any, workers: int | None, library: Library) -> Transport:
    slots = None if workers is None else _checks.whole("workers", workers, 1)
    # Dask's executor is known by its client.
    client = getattr(executor, "_client", executor)
    if hasattr(client, "get_executor") and hasattr(client, "nthreads"):
        from ._dask import DaskTransport

        return DaskTransport(client, None if client is executor else executor, slots, library)
    if not hasattr(executor, "submit"):
        raise InputError(f"executor is a concurrent.futures executor or a Dask client, not {executor!r:.80}")
    if isinstance(executor, ProcessPoolExecutor):
        # It may fork at its first task, which is safe only before the engine has threads that hold locks.
        executor.submit(int).result()
    return Transport(
        executor, slots or getattr(executor, "_max_workers", None) or os.cpu_count() or 1, library
    )
