"""Running plain functions over dataclasses as compiled code over numpy records."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import cache, wraps
from itertools import groupby
from types import FunctionType, ModuleType
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from tcs.support.problems import refuse

try:
    import numba
    import numba.core.event
    import numba.extending
except ImportError:
    raise refuse(
        "Fighting many battles needs numba, which has no build for this Python on this kind of computer.",
        "Install tcs under Python 3.13. Checking, scoring, printing and events work as they are.",
    ) from None

__all__ = [
    "OPTIONS",
    "Progress",
    "as_records",
    "functions_of",
    "item_type",
    "let_numba_call",
    "numba",
    "record_type",
]

# Compiled code allocates nothing, so numba need not count references, which would make a battle 40% slower.
OPTIONS = {"error_model": "numpy", "_nrt": False}
_SCALARS = {int: np.int64, float: np.float64, bool: np.bool_}
_REGISTERED: set[object] = set()


def _with_arrays(function: Any) -> Any:
    """A copy of a function, with its tables of numbers as arrays. numba makes a branch for each item of a tuple."""
    tables = {
        name: np.array(table)
        for name in function.__code__.co_names
        if type(table := function.__globals__.get(name)) is tuple and type(table[0]) in (int, float)
    }
    return wraps(function)(FunctionType(function.__code__, function.__globals__ | tables))


def let_numba_call(function: Any, instead: Any = None, *, is_inline: bool = True) -> None:
    """Let compiled code call a function, or another `instead`. A second call for the same function changes nothing."""
    if function not in _REGISTERED:
        _REGISTERED.add(function)
        options = {**OPTIONS, "forceinline": is_inline}
        body = _with_arrays(instead or function)
        numba.extending.overload(function, jit_options=options, strict=False)(lambda *_: body)


class Progress(numba.core.event.Listener):  # type: ignore[misc]
    """Tells the share of the functions that have been compiled, as each begins."""

    def __init__(self, tell: Callable[[float], None]) -> None:
        self._tell, self._done = tell, set[str]()

    def on_start(self, event: Any) -> None:
        self._tell(min(len(self._done) / len(_REGISTERED), 0.99))

    def on_end(self, event: Any) -> None:
        function = event.data["dispatcher"].py_func
        if function.__module__.startswith("tcs."):
            self._done.add(f"{function.__module__}.{function.__name__}")


def functions_of(*modules: ModuleType) -> list[Any]:
    """The functions that these modules define."""
    return [
        function
        for module in modules
        for function in vars(module).values()
        if inspect.isfunction(function) and function.__module__ == module.__name__
    ]


def _field_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        items, room = get_args(annotation)
        return _field_type(get_args(items)[0]), (room,)
    return _SCALARS[annotation] if annotation in _SCALARS else record_type(annotation)


@cache
def record_type(kind: Any) -> np.dtype[np.void]:
    """The record with a dataclass's fields, other than its text."""
    hints = get_type_hints(kind, include_extras=True)
    named = [(each.name, _field_type(hints[each.name])) for each in fields(kind) if hints[each.name] is not str]
    return np.dtype(named, align=True)


@cache
def _blank(dtype: np.dtype[np.void]) -> Any:
    return _as_tuple(np.zeros((), dtype)[()], dtype)


def _as_tuple(value: Any, dtype: np.dtype[Any]) -> Any:
    """A value as numpy takes it for this type, with each list filled out to its room."""
    if dtype.subdtype:
        item, (room,) = dtype.subdtype
        if not item.names:
            return [*value, *[0] * (room - len(value))]
        return [*(_as_tuple(each, item) for each in value), *[_blank(item)] * (room - len(value))]
    if dtype.names:
        get = value.__getitem__ if isinstance(value, np.void) else value.__getattribute__
        return tuple(_as_tuple(get(name), dtype[name]) for name in dtype.names)
    return value


@cache
def item_type(kind: Any) -> np.dtype[Any]:
    """The type of an array of a dataclass, or of numbers."""
    found: np.dtype[Any] = np.dtype(_field_type(kind))
    return found


def as_records(items: Sequence[Any], kind: Any) -> np.ndarray[Any, Any]:
    """A list of one dataclass, or of numbers, as an array."""
    dtype = item_type(kind)
    if not dtype.names:
        return np.array(items, dtype)
    # Most hulls are the same as the one before, and comparing is far quicker than converting.
    runs = [(_as_tuple(item, dtype), len(list(alike))) for item, alike in groupby(items)]
    return np.repeat(np.array([record for record, _ in runs], dtype), [length for _, length in runs])
