"""A pool of processes that ends quietly and at once: on Ctrl-C, on an error, and if its parent is killed.

Workers are told to stop rather than killed, since the pool waits for ever on a result that was cut off halfway.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

ROLL_CALL = 0.01  # s that a worker takes to answer, so that one cannot answer for all
MOST_ON_WINDOWS = 61  # workers; Python's pool refuses more there
_unwanted = threading.Event()  # only ever set in a worker


def check_wanted() -> None:
    """For long jobs to call as they go."""
    if _unwanted.is_set():
        raise CancelledError


@contextmanager
def workers_for(count: int, get_ready: Callable[[], object]) -> Iterator[Executor]:
    """A pool in which every worker has already called `get_ready`."""
    count = min(count, MOST_ON_WINDOWS) if sys.platform == "win32" else count
    context = multiprocessing.get_context("spawn")
    line, our_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _start, (line, get_ready))
    try:
        ready: set[int] = set()
        while len(ready) < count:
            with _interrupts_held():  # workers inherit this, so Ctrl-C cannot catch one while it imports
                answers = [pool.submit(_answer) for _ in range(count)]
            ready.update(answer.result() for answer in answers)
        yield pool
    finally:
        our_end.close()
        pool.shutdown(cancel_futures=True)
        line.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):  # Windows
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(line: Connection, get_ready: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    threading.Thread(target=_watch, args=(line,), daemon=True).start()
    get_ready()


def _watch(line: Connection) -> None:
    """Nothing is ever sent: the line closes when the parent leaves the pool, or dies."""
    with suppress(EOFError, OSError):
        line.recv_bytes()
    _unwanted.set()
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer() -> int:
    time.sleep(ROLL_CALL)
    return os.getpid()
