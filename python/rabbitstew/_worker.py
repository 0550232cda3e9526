"""What runs on a cluster's workers. Any release must be able to call `work` of any other, and be refused by it."""

import pickle
import socket
import threading
from typing import Any

from . import _engine
from ._errors import Error
from ._fitness import FitnessCallback

MOST_STUDIES = 4
FROM_FITNESS = "The fitness function raised this on a worker."

_lock = threading.Lock()
_workers: dict[str, _engine.Worker] = {}


def identity() -> str:
    return f"Rabbitstew {_engine.VERSION} with engine revision {_engine.ENGINE_REVISION}"


def check(who: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise Error(f"{who} has {found}, and this is {wanted}; install the same everywhere")


def work(wanted: str, *arguments: Any) -> str:
    check(f"a worker on {socket.gethostname()}", identity(), wanted)
    token, bundle, callback, task = arguments
    # Checking a study takes longer than a small task, so each is kept for the next.
    with _lock:
        worker = _workers.pop(token) if token in _workers else _engine.Worker(bundle, _unpacked(callback))
        _workers[token] = worker
        if len(_workers) > MOST_STUDIES:
            del _workers[next(iter(_workers))]
    try:
        return worker.run(task)
    except Exception as error:
        if not isinstance(error, Error):
            error.add_note(FROM_FITNESS)
        raise


def _unpacked(callback: FitnessCallback | bytes | None) -> FitnessCallback | None:
    if not isinstance(callback, bytes):
        return callback
    where = f"on the worker on {socket.gethostname()}"
    try:
        unpacked: FitnessCallback = pickle.loads(callback)
    except Exception as error:
        raise Error(f"the fitness function cannot be loaded {where}: {error!r}") from error
    unpacked.check(where)
    return unpacked
