"""Turns settings that hold Python's own objects into plain data."""

import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from . import _checks
from ._body import Body
from ._code import Library, Named
from ._controller import Controller
from ._task import Task


class Settings(ExitStack):
    """Classes go into a library under their names, and bodies into files that last until the end of the `with`."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library

    def as_json(self, key: str, value: object) -> str:
        return _checks.as_json(key, _with_body_tables(key, value), self._convert)

    def changes(self, changes: Mapping[str, object]) -> list[tuple[str, str]]:
        return [(key, self.as_json(key, value)) for key, value in changes.items()]

    def _convert(self, value: object) -> object:
        if isinstance(value, Named) or (isinstance(value, type) and issubclass(value, Task | Controller)):
            return self._library.add(value)
        if not isinstance(value, Body):
            return None
        path = Path(
            self.enter_context(tempfile.TemporaryDirectory()), re.sub(r"\W", "-", value.name)[:50] + ".xml"
        )
        path.write_text(value.to_mjcf(), encoding="utf-8")
        return str(path)


def _with_body_tables(key: object, value: object) -> object:
    """With each body that stands for a whole table made into one."""
    if isinstance(value, Mapping):
        return {name: _with_body_tables(name, it) for name, it in value.items()}
    if isinstance(value, list | tuple):
        return [_with_body_tables(key, it) for it in value]
    is_table = isinstance(value, Body) and str(key).split(".")[-1] == "body"
    return {"kind": "file", "path": value} if is_table else value
