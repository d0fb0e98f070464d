"""A batch: many searches, cut into short jobs for an executor. How it is cut changes nothing that is found."""

import math
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future

import numpy as np

from engine.arrays import Array
from planner.search.job import Batch, Bench, run_job
from planner.search.problem import Problem
from planner.search.sampling import seeds_of
from planner.settings import Settings

JOB_SECONDS = 0.03  # long enough that Python's share is small, short enough for a lively progress bar
LAST_JOB_SECONDS = 0.001  # jobs shrink to this towards the end, so that the workers finish together
FIRST_JOB, FIRST_JOB_SHARE = 16, 0.02  # searches, and of each worker's, before any has been timed
MOST_GROWTH = 16  # of a job over the one that it was timed from
JOBS_IN_FLIGHT = 2  # for each worker, so that none idles behind a slow job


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
    benches: list[Bench] = []  # those that no job is using
    submitted, size = 0, min(math.ceil(FIRST_JOB_SHARE * len(seeds) / workers), FIRST_JOB)
    while running or submitted < len(seeds):
        while submitted < len(seeds) and len(running) < JOBS_IN_FLIGHT * workers:
            left, least = len(seeds) - submitted, math.ceil(size * LAST_JOB_SECONDS / JOB_SECONDS)
            count = min(size, max(left // (JOBS_IN_FLIGHT * workers - 1), least), left)
            job = problem, submitted, seeds[submitted : submitted + count], settings.samples, stop.flag, benches
            running.append((count, executor.submit(_timed_job, *job)))
            submitted += count
        count, future = running.popleft()
        batch, seconds = future.result()
        yield batch
        if len(batch.searches) < count:
            return
        size = max(1, int(count * JOB_SECONDS / max(seconds, JOB_SECONDS / MOST_GROWTH)))


def _timed_job(
    problem: Problem, first: int, seeds: Array, samples: int, stop: Array, benches: list[Bench]
) -> tuple[Batch, float]:
    try:
        bench = benches.pop()
    except IndexError:
        bench = Bench(problem)
    began = time.perf_counter()
    batch = run_job(problem, first, seeds, samples, stop, bench)
    benches.append(bench)
    return batch, time.perf_counter() - began
