"""The three decorators that hold every compile option."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numba
from numba.core.registry import CPUDispatcher

from stealthlab.engine.jit.cache import KernelCache
from stealthlab.engine.jit.pipeline import Pipeline
from stealthlab.engine.jit.plain import plain

Function = TypeVar("Function", bound=Callable[..., Any])

CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS  # that this process may use
IS_PLAIN = bool(numba.config.DISABLE_JIT)
# Without numba's runtime there is no reference counting, which costs up to 25 times on tuples of arrays, and a kernel
# that allocates does not compile.
_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


class _Part(CPUDispatcher):
    def __call__(self, *values: Any, **named: Any) -> Any:
        """Its machine code exists only within kernels, so Python runs its source."""
        return plain(self.py_func)(*values, **named)


class _Kernel(CPUDispatcher):
    @cached_property
    def _part(self) -> Any:
        return _compiled(self.py_func, _Part, forceinline=False)

    @property
    def _numba_type_(self) -> Any:
        """Another kernel calls it as a part, so that it is not first turned into machine code by itself."""
        return self._part._numba_type_


def _compiled(function: Any, kind: Any, forceinline: bool) -> Any:
    options = _OPTIONS | {"forceinline": forceinline, "no_cpython_wrapper": kind is _Part}
    compiled = kind(function, targetoptions=options, pipeline_class=Pipeline)
    if kind is not _Part:
        compiled._cache = KernelCache(function)
    return plain(function) if IS_PLAIN else compiled


def kernel(function: Function) -> Function:
    """A cached, compiled function that Python and other kernels can call. It releases the GIL and cannot allocate."""
    return _compiled(function, _Kernel, forceinline=False)


def inlined(function: Function) -> Function:
    """A part of a kernel, copied into each caller so that no tuple of arrays is passed."""
    return _compiled(function, _Part, forceinline=True)


def outlined(function: Function) -> Function:
    """A large or seldom used part of a kernel, which its callers share."""
    return _compiled(function, _Part, forceinline=False)
