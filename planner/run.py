"""Analysing a level: the grid, then the searches, on all cores."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba

from engine.errors import InputError
from engine.level import limits
from engine.level.model import Level
from planner.grid.occupancy import Occupancy, occupancy_of
from planner.results.analysis import Analysis
from planner.search.batch import Stop, run_batch
from planner.search.gathering import Gathering
from planner.search.problem import Problem, problem_of
from planner.search.sampling import seeds_of
from planner.search.styles import STYLES
from planner.settings import Settings, require_in_bounds

TREE_BYTES_PER_SAMPLE = 400  # and one more for each enemy and pack

# Told after the grid and after each job: how many searches are done, and a function that gives the analysis so far.
Observer = Callable[[int, Callable[[], Analysis]], None]


def analyze(
    level: Level,
    settings: Settings | None = None,
    *,
    workers: int | None = None,
    observer: Observer | None = None,
    stop: Stop | None = None,
    earlier: Occupancy | None = None,
) -> Analysis:
    """Run the searches. The result is the same for any number of workers; by default there is one for each core.

    `earlier` is the grid of the level before an edit, which only saves time.
    """
    settings, stop = settings or Settings(), stop or Stop()
    workers = _workers_that_fit(level, settings, workers)
    executor = ThreadPoolExecutor(workers, "search")
    try:
        began = time.perf_counter()
        _start_threads(executor, workers)
        occupancy = occupancy_of(level, executor, earlier=earlier)
        problem = problem_of(occupancy, STYLES[settings.style])
        samples = 0 if _is_hopeless(occupancy, problem, stop) else settings.samples
        gathering, ready = Gathering(settings.searches, len(level.enemies)), time.perf_counter()

        def so_far() -> Analysis:
            return Analysis(occupancy, settings, gathering.so_far(), ready - began, time.perf_counter() - ready)

        if observer:
            observer(0, so_far)
        for batch in run_batch(problem, seeds_of(settings.seed, settings.searches), samples, executor, workers, stop):
            gathering.add(batch)
            if observer:
                observer(gathering.done, so_far)
        return so_far()
    except BaseException:
        stop.set()
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _is_hopeless(occupancy: Occupancy, problem: Problem, stop: Stop) -> bool:
    """For a player who will not fight, a proof is far quicker than letting every search run out."""
    if problem.style.fights or len(problem.lifelines.onward) or not occupancy.level.enemies:
        return False
    from planner.proof.answers import Stealth  # most analyses start sooner without these
    from planner.proof.prover import Prover

    return Prover(occupancy, stop).decide(problem.start.living).stealth == Stealth.IMPOSSIBLE


def _start_threads(executor: ThreadPoolExecutor, workers: int) -> None:
    """A pool that has finished some jobs thinks that as many threads are idle, and is late to start the others."""
    started = threading.Event()
    try:
        for _ in range(workers):
            executor.submit(started.wait)
    finally:
        started.set()


def _workers_that_fit(level: Level, settings: Settings, workers: int | None) -> int:
    if workers is not None:
        require_in_bounds("workers", workers)
    tree = settings.samples * (TREE_BYTES_PER_SAMPLE + len(level.enemies) + len(level.health_packs))
    if tree > limits.MOST_MEMORY:
        limit = f"the limit is {limits.MOST_MEMORY / 1e9:g} GB"
        raise InputError(
            f"a tree of {settings.samples:,} samples could take {tree / 1e9:.1f} GB on this level; {limit}"
        )
    return min(workers or numba.config.NUMBA_DEFAULT_NUM_THREADS, limits.MOST_MEMORY // tree)
