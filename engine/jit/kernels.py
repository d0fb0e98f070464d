"""How kernels are compiled, and where the machine code is kept.

numba's own cache goes stale when a callee or a constant in another file changes. Here the cache folder is named by a
hash of every source file that a kernel can read, so changed code never meets old machine code.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

from stealthlab.engine.jit.cache import KernelCache
from stealthlab.engine.jit.pipeline import Pipeline

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_VARIABLE = "STEALTHLAB_CACHE"
SOURCE_ROOT = Path(__file__).resolve().parents[2]
KERNEL_SOURCES = ("engine/**/*.py", "planner/**/*.py", "sandbox/**/*_kernel.py")

# Without numba's runtime there is no reference counting, which costs up to 25 times on tuples of arrays, and a kernel
# that allocates does not compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": Pipeline}


def source_hash(root: Path) -> str:
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(path for pattern in KERNEL_SOURCES for path in root.glob(pattern)):
        digest.update(bytes(path) + path.read_bytes())  # a kernel is filed under its path too
    return digest.hexdigest()[:16]


_CACHES = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("stealthlab")).absolute()
CACHE_FOLDER = _CACHES / f"kernels-{source_hash(SOURCE_ROOT)}"


def kernel(function: Function) -> Function:
    """A cached, compiled function that Python and other kernels can call. It releases the GIL and cannot allocate."""
    compiled = numba.njit(forceinline=False, **_OPTIONS)(function)
    compiled._cache = KernelCache(function, CACHE_FOLDER)
    return compiled


def inlined(function: Function) -> Function:
    """A part of a kernel, copied into each caller so that no tuple of arrays is passed. Python cannot call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def outlined(function: Function) -> Function:
    """A large or seldom used part of a kernel, which its callers share. Python cannot call it."""
    return numba.njit(forceinline=False, no_cpython_wrapper=True, **_OPTIONS)(function)
