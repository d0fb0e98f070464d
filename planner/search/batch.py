"""A batch: many searches, cut into short jobs for an executor. How it is cut changes nothing that is found."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future

import numpy as np

from engine.arrays import Array
from planner.search.job import Batch, run_job
from planner.search.problem import Problem
from planner.search.sampling import seeds_of
from planner.settings import Settings

JOB_SECONDS = 0.03  # long enough that Python's share is small, short enough for a lively progress bar
FIRST_JOB = 4  # searches
MOST_GROWTH = 8  # of a job over the one that it was timed from
JOBS_IN_FLIGHT = 3  # for each worker, so that none idles behind a slow job


class Stop:
    """Lets any thread end a batch within one sample."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def set(self) -> None:
        self.flag[0] = True

    def is_set(self) -> bool:
        return bool(self.flag[0])


def run_batch(problem: Problem, settings: Settings, executor: Executor, workers: int, stop: Stop) -> Iterator[Batch]:
    """Yields the jobs' results in order of search. After a stop, those yielded are the first so many, with no gap."""
    seeds = seeds_of(settings.seed, settings.searches)
    running: deque[tuple[int, Future[tuple[Batch, float]]]] = deque()
    submitted, size = 0, FIRST_JOB
    while running or submitted < len(seeds):
        while submitted < len(seeds) and len(running) < JOBS_IN_FLIGHT * workers:
            # Jobs shrink towards the end, so that the workers finish together.
            count = min(size, -(-(len(seeds) - submitted) // workers))
            count = min(max(count, min(size, FIRST_JOB)), len(seeds) - submitted)
            job = problem, submitted, seeds[submitted : submitted + count], settings.samples, stop.flag
            running.append((count, executor.submit(_timed_job, *job)))
            submitted += count
        count, future = running.popleft()
        batch, seconds = future.result()
        yield batch
        if len(batch.searches) < count:
            return
        size = max(1, int(count * JOB_SECONDS / max(seconds, JOB_SECONDS / MOST_GROWTH)))


def _timed_job(problem: Problem, first: int, seeds: Array, samples: int, stop: Array) -> tuple[Batch, float]:
    began = time.perf_counter()
    return run_job(problem, first, seeds, samples, stop), time.perf_counter() - began
