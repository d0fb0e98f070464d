"""The three decorators that hold every compile option."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from stealthlab.engine.jit.cache import KernelCache
from stealthlab.engine.jit.pipeline import Pipeline

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime there is no reference counting, which costs up to 25 times on tuples of arrays, and a kernel
# that allocates does not compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": Pipeline}


def kernel(function: Function) -> Function:
    """A cached, compiled function that Python and other kernels can call. It releases the GIL and cannot allocate."""
    compiled = numba.njit(forceinline=False, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return compiled


def inlined(function: Function) -> Function:
    """A part of a kernel, copied into each caller so that no tuple of arrays is passed. Python cannot call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def outlined(function: Function) -> Function:
    """A large or seldom used part of a kernel, which its callers share. Python cannot call it."""
    return numba.njit(forceinline=False, no_cpython_wrapper=True, **_OPTIONS)(function)
