"""Filling the kernel cache. Compiling holds the GIL and ignores Ctrl-C for seconds, so another process does it."""

import gc
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

from stealthlab.engine.jit.cache import (
    CACHE_FOLDER,
    CACHE_VARIABLE,
    SOURCE_HASH,
    KernelCache,
    read_checked,
    write_checked,
)
from stealthlab.engine.jit.kernels import CORES, IS_PLAIN
from stealthlab.engine.level.model import Level
from stealthlab.sandbox.kernel_calls import load_all_but_search_kernels, load_all_kernels, load_director_kernels

COMPILING = "Compiling for this machine. It can take a minute, and happens only once for each kind of level."
NOT_CACHED = f"{CACHE_FOLDER.parent}: cannot be written, so every run compiles; {CACHE_VARIABLE} names another folder"
AHEAD = "ahead"  # the part of a second process
POLL = 0.05  # s between looks at whether to give up
COLLECT_EVERY = 200_000  # new objects. At the usual 700, looking for garbage is a tenth of compiling.
UNUSED_FOR = 30 * 24 * 3600  # s, after which the cache of other code is deleted


class Kernels(StrEnum):
    """The sets, each compiled when it is first needed."""

    PLAIN = "plain"
    MECHANICS = "mechanics"  # for missions, and for suspicion, takedowns and noise
    DIRECTOR = "director"


def kernels_for(level: Level) -> Kernels:
    return Kernels.MECHANICS if level.has_mechanics else Kernels.PLAIN


_settled: set[Path] = set()  # the indexes that this process has checked, or has tried to make
_compiling = {kernels: threading.Lock() for kernels in Kernels}  # one thread's processes do it, and others wait


def _index(kernels: str) -> Path:
    """Lists the cache's files, once they hold the whole set."""
    return CACHE_FOLDER / f"{kernels}-{SOURCE_HASH}.ready"


def is_cached(kernels: Kernels) -> bool:
    names = read_checked(_index(kernels)).decode().split()
    return IS_PLAIN or (bool(names) and all(read_checked(CACHE_FOLDER / name) for name in names))


def is_compiled(kernels: Kernels) -> bool:
    """Whether `compile_kernels` has nothing left to do."""
    if _index(kernels) not in _settled and is_cached(kernels):
        _settled.add(_index(kernels))
    return _index(kernels) in _settled


def compile_kernels(kernels: Kernels, give_up: Callable[[], bool] = lambda: False) -> None:
    """Fill the cache if it is cold or damaged, unless `give_up` comes true first.

    If the cache cannot be written, each kernel is left to be compiled when it is first called.
    """
    while not is_compiled(kernels) and not give_up():
        if _compiling[kernels].acquire(timeout=POLL):
            try:
                if not is_compiled(kernels):
                    _compile(kernels, give_up)
            finally:
                _compiling[kernels].release()


def _compile(kernels: Kernels, give_up: Callable[[], bool]) -> None:
    environment = {**os.environ, CACHE_VARIABLE: str(CACHE_FOLDER.parent)}
    command = [sys.executable, "-P", "-m", "stealthlab.sandbox.warmup"]  # -P, as a game's folder may hold a stealthlab/
    with ExitStack() as children:

        def start(output: Any, *words: str) -> subprocess.Popen[bytes]:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": subprocess.STDOUT}
            child = children.enter_context(subprocess.Popen([*command, kernels, *words], env=environment, **streams))
            children.callback(child.kill)
            return child

        child = start(subprocess.PIPE)
        if kernels != Kernels.DIRECTOR and CORES > 1:
            start(subprocess.DEVNULL, AHEAD)  # whatever it fails at or does not get to, the first does itself
        while not give_up():
            with suppress(subprocess.TimeoutExpired):
                output, _ = child.communicate(timeout=POLL)
                if child.returncode:
                    raise RuntimeError(f"the kernels did not compile:\n{output.decode(errors='replace')}")
                _settled.add(_index(kernels))
                return


def _delete_old_caches() -> None:
    others = set(CACHE_FOLDER.parent.glob("kernels-" + "[0-9a-f]" * 16)) - {CACHE_FOLDER}
    for path in (*others, *CACHE_FOLDER.glob("*")):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > UNUSED_FOR:
                shutil.rmtree(path) if path in others else path.unlink()


def _fill_cache(kernels: str, part: str = "") -> None:
    gc.set_threshold(COLLECT_EVERY)
    KernelCache.on_failed_save = lambda: os._exit(0)  # what this process cannot save is of no use to anyone
    if part == AHEAD:
        load_all_but_search_kernels(kernels == Kernels.MECHANICS)
        return
    with suppress(OSError):
        _delete_old_caches()  # first, since the disk may be full of them
    load_director_kernels() if kernels == Kernels.DIRECTOR else load_all_kernels(kernels == Kernels.MECHANICS)
    sound = [path.name for path in KernelCache.used if read_checked(path)]
    write_checked(_index(kernels), "\n".join(sound).encode())


if __name__ == "__main__":
    _fill_cache(*sys.argv[1:])
