import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from stealthlab.planner.executors import jobs


def test_results_come_as_they_finish_or_in_order(monkeypatch):
    monkeypatch.setattr(jobs, "MOST_IN_FLIGHT", 3)
    last_is_done = threading.Event()

    def work(job):
        assert job or last_is_done.wait(30)
        return -job

    with ThreadPoolExecutor(2) as executor:
        finished = jobs.as_finished(executor, work, range(9))
        assert [next(finished) for _ in range(8)] == [(job, -job) for job in range(1, 9)]
        last_is_done.set()
        assert list(finished) == [(0, 0)]
        assert list(jobs.in_order(executor, work, range(50))) == [-job for job in range(50)]


def test_giving_up_withdraws_the_jobs_that_have_not_begun():
    begun, release = [], threading.Event()
    with ThreadPoolExecutor(1) as executor:
        with pytest.raises(CancelledError):
            list(
                jobs.as_finished(
                    executor, lambda job: (begun.append(job), release.wait(30)), range(9), lambda: bool(begun)
                )
            )
        release.set()
    assert begun == [0]
