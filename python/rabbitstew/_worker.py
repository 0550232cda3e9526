"""What runs on a cluster's workers. Any release must be able to call `work` of any other, and be refused by it."""

import socket
import threading
from typing import Any

from . import _engine
from ._errors import Error

MOST_STUDIES = 4

_lock = threading.Lock()
_workers: dict[str, _engine.Worker] = {}


def identity() -> str:
    return f"Rabbitstew {_engine.VERSION} with engine revision {_engine.ENGINE_REVISION}"


def check(who: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise Error(f"{who} has {found}, and this is {wanted}; install the same everywhere")


def work(wanted: str, *task: Any) -> str:
    check(f"a worker on {socket.gethostname()}", identity(), wanted)
    token, dossier, umpire, errand = task
    # Checking a study takes longer than a small errand, so each is kept for the next.
    with _lock:
        worker = _workers.pop(token) if token in _workers else _engine.Worker(dossier, umpire)
        _workers[token] = worker
        if len(_workers) > MOST_STUDIES:
            del _workers[next(iter(_workers))]
    return worker.run(errand)
