"""Handing jobs to an executor, and taking back their results."""

from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_IN_FLIGHT = 512  # jobs; enough to fill a large cluster, while each holds a copy of its level
POLL = 0.05  # s between looks at whether to give up


def workers_of(executor: Executor) -> int:
    """How many jobs it does at once, which Python's pools and Dask's tell only by this attribute."""
    return int(getattr(executor, "_max_workers", 1))


def as_finished(
    executor: Executor | None,
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    give_up: Callable[[], bool] = lambda: False,
) -> Generator[tuple[int, Result]]:
    """Each job's number and result, as soon as it is done. With no executor they are done here, one after another.

    Raises CancelledError once `give_up` comes true. Jobs that have not begun are withdrawn on any way out.
    """
    waiting = enumerate(jobs)
    if executor is None:
        for number, job in waiting:
            if give_up():
                raise CancelledError
            yield number, work(job)
        return
    running: dict[Future[Result], int] = {}
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    try:
        while not give_up():
            for number, job in islice(waiting, MOST_IN_FLIGHT - len(running)):
                running[future := executor.submit(work, job)] = number
                future.add_done_callback(finished.put)
            if not running:
                return
            done = None
            with suppress(Empty):
                done = finished.get(timeout=POLL)
            if done:
                yield running.pop(done), done.result()
        raise CancelledError
    finally:
        for future in running:
            future.cancel()


def in_order(executor: Executor | None, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Generator[Result]:
    """The results alone, in the order of the jobs."""
    early: dict[int, Result] = {}
    due = 0
    for number, result in as_finished(executor, work, jobs):
        early[number] = result
        while due in early:
            yield early.pop(due)
            due += 1
