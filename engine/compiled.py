"""How kernels are compiled, and where the machine code is kept.

numba's own cache goes stale when a callee or a constant in another file changes. Here the cache folder is named by a
hash of every source file that a kernel can read, so changed code never meets old machine code.
"""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs

from engine.shortcuts import LightCache, Pipeline

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_VARIABLE = "STEALTHLAB_CACHE"
SOURCE_ROOT = Path(__file__).resolve().parent.parent
KERNEL_SOURCES = ("engine/**/*.py", "planner/**/*.py", "sandbox/**/*_kernel.py")

# Without numba's runtime there is no reference counting, which costs up to 25 times on tuples of arrays, and a kernel
# that allocates does not compile.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True, "pipeline_class": Pipeline}


def source_hash(root: Path) -> str:
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(path for pattern in KERNEL_SOURCES for path in root.glob(pattern)):
        # numba recompiles a file that was moved or touched, so that must not look like a warm cache either.
        digest.update(f"{path} {path.stat().st_mtime_ns}".encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folder() -> Path:
    name = f"kernels-{source_hash(SOURCE_ROOT)}"
    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("stealthlab")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:  # numba cannot start without a writable folder
        scratch = tempfile.mkdtemp(prefix="stealthlab-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        folder = Path(scratch) / name
        folder.mkdir()
    return folder


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """A cached, compiled function that Python and other kernels can call. It releases the GIL and cannot allocate."""
    host_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        compiled = numba.njit(forceinline=False, **_OPTIONS)(function)
        compiled._cache = LightCache(function)
        return compiled
    finally:
        numba.config.CACHE_DIR = host_folder


def inlined(function: Function) -> Function:
    """A part of a kernel, copied into each caller so that no tuple of arrays is passed. Python cannot call it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def outlined(function: Function) -> Function:
    """A large or seldom used part of a kernel, which its callers share. Python cannot call it."""
    return numba.njit(forceinline=False, no_cpython_wrapper=True, **_OPTIONS)(function)
