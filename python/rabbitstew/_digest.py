"""A digest of what a function does: of the code that is loaded, and not of a file that may have changed since."""

import argparse
import dis
import functools
import hashlib
import inspect
import numbers
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath
from types import CodeType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

PLAIN = numbers.Number | str | bytes | range | slice | PurePath | None
GLOBAL_LOADS = {"LOAD_GLOBAL", "LOAD_NAME"}


def digest(function: object) -> str:
    """It follows the function into the data that it uses, and into the other functions and classes of its module."""
    words = _Reader(getattr(innermost(function), "__module__", None)).read(function)
    return hashlib.sha256("\n".join(words).encode(errors="replace")).hexdigest()[:8]


def innermost(function: object) -> object:
    return innermost(function.func) if isinstance(function, functools.partial) else function


class _Reader:
    def __init__(self, module: str | None) -> None:
        self._module = module
        # They are kept alive, or another object might get the id of one.
        self._seen: dict[int, object] = {}

    def read(self, value: Any) -> Iterator[str]:
        if isinstance(value, PLAIN):
            yield repr(value)
        elif isinstance(value, np.ndarray) and value.dtype != object:
            yield f"{value.dtype}{value.shape}{hashlib.sha256(value.tobytes()).hexdigest()}"
        elif isinstance(value, set | frozenset):
            yield repr(sorted(repr(it) for it in value if isinstance(it, PLAIN | tuple)))
        elif isinstance(value, tuple | CodeType) or id(value) not in self._seen:
            self._seen[id(value)] = value
            yield "("
            for part in self._parts(value):
                yield from self.read(part)
            yield ")"

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case list() | tuple():
                return list(value)
            case dict():
                return list(value.items())
            case CodeType():
                return [(it.opname, it.argval) for it in dis.get_instructions(value) if it.opname != "NOP"]
            case functools.partial():
                return [value.func, value.args, value.keywords]
            case SimpleNamespace() | argparse.Namespace():
                return [vars(value)]
            case property():
                return [value.fget]
            case staticmethod() | classmethod():
                return [value.__func__]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if getattr(value, "__module__", None) != self._module:
            return [getattr(value, "__name__", None) if callable(value) or inspect.ismodule(value) else None]
        if isinstance(value, FunctionType):
            used = [(it, value.__globals__.get(it)) for it in sorted(_globals(value.__code__))]
            return [value.__code__, value.__defaults__, value.__kwdefaults__, used, _enclosed(value)]
        if inspect.isclass(value):
            own = [
                it for it in sorted(vars(value).items()) if it[0] == "__call__" or not it[0].startswith("__")
            ]
            return [value.__bases__, [it for it in own if not inspect.ismemberdescriptor(it[1])]]
        return (
            [value.__wrapped__]
            if hasattr(value, "__wrapped__")
            else [type(value), object.__getstate__(value)]
        )


def _globals(code: CodeType) -> set[str]:
    own = {it.argval for it in dis.get_instructions(code) if it.opname in GLOBAL_LOADS}
    return own.union(*(_globals(it) for it in code.co_consts if isinstance(it, CodeType)))


def _enclosed(function: FunctionType) -> list[object]:
    values = []
    for cell in function.__closure__ or ():
        # A variable that has yet to be given a value has an empty cell.
        with suppress(ValueError):
            values.append(cell.cell_contents)
    return values
