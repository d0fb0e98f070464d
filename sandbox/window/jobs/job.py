"""Long work on a level: compiling if need be, then the work itself. It starts when it is first wanted."""

import time
from abc import ABC, abstractmethod
from concurrent.futures import Future
from enum import StrEnum
from typing import ClassVar

from stealthlab.planner.search.batch import Stop
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels, compile_kernels, is_compiled
from stealthlab.sandbox.window.jobs.threads import in_background, wait_for_frame

POLL = 0.01  # s


class Stage(StrEnum):
    COMPILING = "Compiling, on the first run only"
    GRID = "Building the grid"
    SEARCHING = "Searching"
    MESH = "Building the mesh"
    STUDYING = "Studying"


class Job(ABC):
    kernels: ClassVar[Kernels]
    first_stage: ClassVar[Stage]

    def __init__(self, source: Source) -> None:
        self.source, self.stop = source, Stop()
        self.stage = self.first_stage if is_compiled(self.kernels) else Stage.COMPILING
        self.count: tuple[float, int] | None = None  # how much is done, of how much
        self._future: Future[None] | None = None
        self._checked = False

    @abstractmethod
    def _work(self) -> None: ...

    def start(self) -> None:
        self._future = self._future or in_background(self._run)

    def _run(self) -> None:
        wait_for_frame()  # the one that shows the edit
        compile_kernels(self.stop.is_set, self.kernels)
        if not self.stop.is_set():
            self.stage = self.first_stage
            with self.source.placing_refusals():
                self._work()

    @property
    def busy(self) -> bool:
        return self._future is not None and not self._future.done()

    @property
    def has_failed(self) -> bool:
        return bool(self._future and self._future.done() and self._future.exception())

    def check(self) -> None:
        """Raises what the work raised, once."""
        if self._future and self._future.done() and not self._checked:
            self._checked = True
            self._future.result()

    def wait_for_compiler(self) -> None:
        """After a stop, until the process that compiles has been ended."""
        while self.busy and self.stage == Stage.COMPILING:
            time.sleep(POLL)
