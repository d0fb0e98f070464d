"""A kernel's source run as Python. As in machine code, columns are attributes, casts wrap, and 1 / 0 is infinite."""

from functools import cache, wraps
from types import FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from stealthlab.engine.jit.intrinsics import IN_PYTHON


class _Row(np.void):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:  # `np.record` would hide a column named `size` or `item`
        return self[name] if name in super().__getattribute__("dtype").fields else super().__getattribute__(name)

    __setattr__ = np.void.__setitem__


class _Cast(SimpleNamespace):
    def __call__(self, value: Any) -> Any:
        return np.uint64(int(value) % 2**64).astype(self.dtype)


_NUMPY = SimpleNamespace(**vars(np) | {kind.name: _Cast(dtype=kind) for kind in map(np.dtype, "bBhHiIlLqQ")})


def _as_in_kernel(value: Any) -> Any:
    if isinstance(value, tuple) and not hasattr(value, "is_plain"):
        return _marked(type(value))(map(_as_in_kernel, value))
    if isinstance(value, np.ndarray | np.void) and value.dtype.names and value.dtype.type is not _Row:
        return np.asarray(value).view((_Row, value.dtype))[()]
    if isinstance(value, np.integer) and value.itemsize < 8:  # numba widens it for any arithmetic
        return int(value)
    if callable(value):
        return IN_PYTHON.get(value, value)
    return np.float64(value) if type(value) is float else _NUMPY if value is np else value


@cache
def _marked(kind: Any) -> Any:
    """Makes tuples that the next call need not go through again."""
    return type(kind.__name__, (kind,), {"is_plain": True, "__new__": tuple.__new__})


@cache
def plain(function: Any) -> Any:
    @cache
    def body() -> Any:  # globals are read at the first call, as numba reads them
        names = {name: _as_in_kernel(value) for name, value in function.__globals__.items()}
        return np.errstate(all="ignore")(FunctionType(function.__code__, names, None, function.__defaults__))

    @wraps(function)
    def call(*values: Any, **named: Any) -> Any:
        return body()(*map(_as_in_kernel, values), **dict(_as_in_kernel((*named.items(),))))

    return call
