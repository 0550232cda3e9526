"""What runs on a cluster's workers. Any release must be able to call `work` of any other, and be refused by it."""

import pickle
import socket
import threading
from typing import Any

from . import _engine
from ._code import Library
from ._errors import Error

MOST_STUDIES = 4
FROM_USER = "The study's own code raised this on a worker."

_lock = threading.Lock()
_workers: dict[str, _engine.Worker] = {}


def identity() -> str:
    return f"Rabbitstew {_engine.VERSION} with engine revision {_engine.ENGINE_REVISION}"


def check(who: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise Error(f"{who} has {found}, and this is {wanted}; install the same everywhere")


def work(wanted: str, *arguments: Any) -> str:
    check(f"a worker on {socket.gethostname()}", identity(), wanted)
    token, bundle, library, task = arguments
    # Checking a study takes longer than a small task, so each is kept for the next.
    with _lock:
        worker = _workers.pop(token) if token in _workers else _engine.Worker(bundle, _unpacked(library))
        _workers[token] = worker
        if len(_workers) > MOST_STUDIES:
            del _workers[next(iter(_workers))]
    try:
        return worker.run(task)
    except Exception as error:
        if not isinstance(error, Error):
            error.add_note(FROM_USER)
        raise


def _unpacked(library: Library | bytes) -> Library:
    if not isinstance(library, bytes):
        return library
    where = f"on the worker on {socket.gethostname()}"
    try:
        unpacked: Library = pickle.loads(library)
    except Exception as error:
        raise Error(
            f"the study's fitness function, task or controller cannot be loaded {where}: {error!r}"
        ) from error
    unpacked.check(where)
    return unpacked
