"""Calling one kernel many times on the same tables."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numba

from stealthlab.engine.jit.kernels import IS_PLAIN


def bound(kernel: Any, *values: Any) -> Callable[[], Any]:
    """The call, with its arguments' types worked out once. For a short kernel on many tables, that is half its cost."""
    return partial(kernel if IS_PLAIN else kernel.compile(tuple(map(numba.typeof, values))), *values)
