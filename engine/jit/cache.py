"""A kernel's machine code on disk. What is missing, damaged or cannot be saved costs a compile, and nothing more.

numba's own cache goes stale when a callee or a constant in another file changes, raises in a folder that it cannot
write to, and runs whatever machine code it finds. Here a kernel is filed under a hash of its module and of all that
the module imports, so changed code never meets old machine code, and an edit recompiles only what it can reach.
"""

import hashlib
import os
import pickle
import re
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from stealthlab.engine.atomic import replace_file

SUFFIX = ".kernel"
CHECKSUM_SIZE = 4  # bytes, at the start of each file
CACHE_VARIABLE = "STEALTHLAB_CACHE"
SOURCE_ROOT = Path(__file__).resolve().parents[2]
KERNEL_SOURCES = ("engine/**/*.py", "planner/**/*.py", "sandbox/**/*_kernel.py")
_IMPORT = re.compile(rb"\nfrom stealthlab\.([\w.]+) import (\w[\w, ]*)?")


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


_CACHES = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("stealthlab")).absolute()
CACHE_FOLDER = _CACHES / f"kernels-{_digest(sys.version, numba.__version__, numba.config.BOUNDSCHECK)}"
_HASHES = {
    path: hashlib.sha256(path.read_bytes()).hexdigest()
    for pattern in KERNEL_SOURCES
    for path in SOURCE_ROOT.glob(pattern)
}  # as they are when this process starts, whatever is saved later
SOURCE_HASH = _digest(sorted(_HASHES.values()))


@cache
def _imports(path: Path) -> set[Path]:
    found = set()
    for module, names in _IMPORT.findall(path.read_bytes()):
        source = SOURCE_ROOT.joinpath(*module.decode().split("."))
        found |= {source.with_suffix(".py"), *(source / f"{name.strip()}.py" for name in names.decode().split(","))}
    return found & _HASHES.keys()


@cache
def _hash_with_imports(path: Path) -> str:
    reached, waiting = {path}, [path]
    while waiting:
        waiting += (new := _imports(waiting.pop()) - reached)
        reached |= new
    return _digest(sorted(_HASHES.get(path) or hashlib.sha256(path.read_bytes()).hexdigest() for path in reached))


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_SIZE)


def read_checked(path: Path) -> bytes:
    """Nothing, if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return b""
    content = stored[CHECKSUM_SIZE:]
    return content if stored.startswith(_checksum(content)) else b""


def write_checked(path: Path, content: bytes) -> bool:
    """Whether the file is now sound."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, _checksum(content) + content)
    except OSError:
        return bool(read_checked(path))  # Windows does not replace one that another process wrote and is reading
    return True


class KernelCache(NullCache):
    """One file for each signature. Loading does not first import all that numba can compile, and scipy with it."""

    on_failed_save: ClassVar[Callable[[], object]] = lambda: None
    used: ClassVar[set[Path]] = set()  # by this process

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, signature: Any, codegen: Any) -> Path:
        code = self._function.__code__
        sources = _hash_with_imports(Path(code.co_filename).resolve())
        key = _digest(self._function.__module__, code.co_firstlineno, sources, str(signature), codegen.magic_tuple())
        self.used.add(path := CACHE_FOLDER / f"{code.co_name}-{key}{SUFFIX}")
        return path

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        if content := read_checked(self._path(signature, target_context.codegen())):
            its_signature, parts = pickle.loads(content)
            if its_signature == signature:  # two types can have one name
                return CompileResult._rebuild(target_context, *parts)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that mean nothing in another process
            return
        if not write_checked(self._path(signature, compiled.codegen), dumps((signature, compiled._reduce()))):
            KernelCache.on_failed_save()
