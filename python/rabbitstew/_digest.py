"""A digest of what a function does: of the code that is loaded, and not of a file that may have changed since."""

import dis
import functools
import inspect
import pickle
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from joblib.hashing import NumpyHasher


def digest(function: object) -> str:
    """Covers the data that the function uses, and the functions and classes that it uses from its own module."""
    return str(_Hasher(getattr(innermost(function), "__module__", None)).hash(function))[:8]


def innermost(function: object) -> object:
    return innermost(function.func) if isinstance(function, functools.partial) else function


class _Hasher(NumpyHasher):  # type: ignore[misc]
    """joblib's hash. Like pickle, it would take a function or a class by its name alone."""

    def __init__(self, module: str | None) -> None:
        super().__init__()
        self._module = module

    def save(self, obj: Any) -> None:
        try:
            super().save(obj)
        except (TypeError, pickle.PicklingError):
            super().save(type(obj).__name__)

    def reducer_override(self, value: Any) -> Any:
        is_own = getattr(value, "__module__", None) == self._module
        match value:
            case ModuleType():
                parts: list[Any] = [value.__name__]
            case CodeType():
                parts = [value.co_code, value.co_consts, value.co_names]
            case property() | staticmethod() | classmethod():
                parts = [getattr(value, "fget", None), getattr(value, "__func__", None)]
            case FunctionType() if is_own:
                used = [value.__globals__.get(it) for it in _globals(value.__code__)]
                cells = [it.cell_contents for it in value.__closure__ or () if it != CellType()]
                parts = [value.__code__, value.__defaults__, value.__kwdefaults__, used, cells]
            case type() if is_own:
                parts = [*value.__bases__, *(it for it in vars(value).items() if _is_behaviour(*it))]
            case _ if is_own and hasattr(value, "__wrapped__"):
                parts = [value.__wrapped__]
            case _:
                return NotImplemented
        # A list's items are hashed after the list is noted, so a function may refer to itself.
        return list, (), None, iter(parts)


def _is_behaviour(name: str, member: object) -> bool:
    return (name == "__call__" or not name.startswith("__")) and not inspect.ismemberdescriptor(member)


def _globals(code: CodeType) -> list[str]:
    own = [it.argval for it in dis.get_instructions(code) if it.opname == "LOAD_GLOBAL"]
    return own + [name for it in code.co_consts if isinstance(it, CodeType) for name in _globals(it)]
