"""Long work on a level: compiling if need be, then the work itself. It starts when it is first wanted."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from stealthlab.engine.errors import InputError
from stealthlab.planner.search.batch import Stop
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels, compile_kernels, is_compiled, kernels_for
from stealthlab.sandbox.window.jobs.threads import in_background, wait_for_frame

JobKind = TypeVar("JobKind", bound="Job")
POLL = 0.01  # s


class Prompt(NamedTuple):
    title: str
    text: str
    answers: Mapping[str, Any]  # what each does; Enter gives the first


class JobHost(Protocol):
    """All that work in the background may ask of the window."""

    prompt: Prompt | None  # that is waiting for its answer

    def tell(self, notice: str) -> None: ...
    def complain(self, error: InputError) -> None: ...
    def put(self, prompt: Prompt, escape: Callable[[], object] = ...) -> None: ...
    def start_editing(self) -> None: ...
    def stop_editing(self) -> None: ...


class Stage(StrEnum):
    COMPILING = "Compiling, on the first run only"
    GRID = "Building the grid"
    SEARCHING = "Searching"
    PLAYING = "Playing attempts"
    CURVE = "Playing at other skills"
    MESH = "Building the mesh"
    STUDYING = "Studying"


class Job(ABC):
    first_stage: ClassVar[Stage]
    with_preview = False  # the frame that starts it may wait for its first results

    def __init__(self, source: Source) -> None:
        self.source, self.stop = source, Stop()
        self.stage = self.first_stage if is_compiled(self.kernels) else Stage.COMPILING
        self.count: tuple[float, int] | None = None  # how much is done, of how much
        self._future: Future[None] | None = None
        self._checked = False

    @property
    def kernels(self) -> Kernels:
        return kernels_for(self.source.level_file.level)

    @abstractmethod
    def _work(self) -> None: ...

    def start(self) -> None:
        self._future = self._future or in_background(self._run)

    def _run(self) -> None:
        if not self.with_preview:
            wait_for_frame()  # the one that shows the edit
        compile_kernels(self.kernels, self.stop.is_set)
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


class CompileAhead(Job):
    """Once the first results are in, so that a first door or takedown does not have to wait."""

    kernels, first_stage = Kernels.MECHANICS, Stage.COMPILING

    def _work(self) -> None:
        pass


class JobPool:
    """Holds each job until it is over, so that closing can end it."""

    def __init__(self) -> None:
        self.jobs: list[Job] = []

    def add(self, job: JobKind) -> JobKind:
        self.jobs = [*(old for old in self.jobs if old.busy or not old.stop.is_set()), job]
        return job

    def stop(self) -> None:
        """All that depends on the level."""
        for job in self.jobs:
            if not isinstance(job, CompileAhead):
                job.stop.set()

    def close(self) -> None:
        """Leave no thread searching, and no process compiling."""
        for job in self.jobs:
            job.stop.set()
        while any(job.busy and job.stage == Stage.COMPILING for job in self.jobs):
            time.sleep(POLL)
