"""A kernel's machine code on disk. What is missing, damaged or cannot be saved costs a compile, and nothing more.

numba's own cache raises in a folder that it cannot write to, and runs whatever machine code it finds.
"""

import hashlib
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from stealthlab.engine.atomic import replace_file

SUFFIX = ".kernel"
CHECKSUM_SIZE = 4  # bytes, at the start of each file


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

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def _path(self, signature: Any, codegen: Any) -> Path:
        code = self._function.__code__
        key = f"{code.co_filename} {code.co_firstlineno} {signature} {codegen.magic_tuple()}"
        digest = hashlib.sha256(ascii(key).encode())
        return self._folder / f"{code.co_name}-{digest.hexdigest()[:16]}{SUFFIX}"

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
