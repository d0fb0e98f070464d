from concurrent.futures import Future
from itertools import count
from types import SimpleNamespace

import pytest

from stealthlab.planner.executors import processes


class Pool:
    """Starts no process. Each answer comes from a new worker."""

    def __init__(self, size, *_):
        self.size, self.workers = size, count()

    def submit(self, _):
        (answer := Future()).set_result(next(self.workers) % self.size)
        return answer

    def shutdown(self, cancel_futures):
        pass


@pytest.mark.parametrize(("platform", "asked", "given"), [("win32", 128, 61), ("win32", 8, 8), ("linux", 128, 128)])
def test_a_pool_is_no_larger_than_the_platform_allows(monkeypatch, platform, asked, given):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(processes, "ProcessPoolExecutor", Pool)
    with processes.workers_for(asked, int) as pool:
        assert pool.size == given
