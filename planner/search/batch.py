"""A batch: many searches, cut into short jobs for an executor. How it is cut changes nothing that is found."""

import math
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.search.job import Batch, Workspace, run_job
from stealthlab.planner.search.problem import Problem

JOB_SECONDS = 0.03  # long enough that Python's share is small, short enough for a lively progress bar
LAST_JOB_SECONDS = 0.001  # jobs shrink to this towards the end, so that the workers finish together
FIRST_JOB, FIRST_JOB_SHARE = 16, 0.02  # searches, and of each worker's, before any has been timed
MOST_GROWTH = 40  # of a job over the one that it was timed from
ROUND_SHARE = 0.7  # of the searches that are left: the most that a round of jobs takes, one for each worker
JOBS_IN_FLIGHT = 2  # for each worker, so that none idles behind a slow job


class Stop:
    """Lets any thread end a batch within one sample."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, bool)

    def set(self) -> None:
        self.flag[0] = True

    def is_set(self) -> bool:
        return bool(self.flag[0])


def run_batch(
    problem: Problem, seeds: Array, samples: int, executor: Executor, workers: int, stop: Stop
) -> Iterator[Batch]:
    """Yields the jobs' results in order of search. After a stop, those yielded are the first so many, with no gap."""
    running: deque[tuple[int, Future[tuple[Batch, float]]]] = deque()
    workspaces: list[Workspace] = []  # those that no job is using
    submitted = turn = share = 0

    def fill(jobs: int, size: int) -> None:
        nonlocal submitted, turn, share
        while submitted < len(seeds) and len(running) < jobs:
            left, least = len(seeds) - submitted, math.ceil(size * LAST_JOB_SECONDS / JOB_SECONDS)
            if turn % workers == 0:
                share = math.ceil(left * ROUND_SHARE / workers) if workers > 1 else left
            count = min(size, max(share, least), left)
            job = problem, submitted, seeds[submitted : submitted + count], samples, stop.flag, workspaces
            running.append((count, executor.submit(_timed_job, *job)))
            submitted, turn = submitted + count, turn + 1

    fill(workers, min(math.ceil(FIRST_JOB_SHARE * len(seeds) / workers), FIRST_JOB))
    while running:
        count, future = running.popleft()
        batch, seconds = future.result()
        if len(batch.searches) < count:
            yield batch
            return
        fill(JOBS_IN_FLIGHT * workers, max(1, int(count * JOB_SECONDS / max(seconds, JOB_SECONDS / MOST_GROWTH))))
        yield batch


def _timed_job(
    problem: Problem, first: int, seeds: Array, samples: int, stop: Array, workspaces: list[Workspace]
) -> tuple[Batch, float]:
    try:
        workspace = workspaces.pop()
    except IndexError:
        workspace = Workspace(problem)
    began = time.perf_counter()
    batch = run_job(problem, first, seeds, samples, stop, workspace)
    workspaces.append(workspace)
    return batch, time.perf_counter() - began
