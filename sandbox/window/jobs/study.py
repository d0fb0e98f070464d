"""Answers worked out in the background, each kept for only as long as what it was worked out from."""

from collections.abc import Callable
from concurrent.futures import BrokenExecutor, CancelledError
from typing import Generic, TypeVar

from stealthlab.engine.errors import InputError
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.window.jobs.job import Job, Stage
from stealthlab.sandbox.window.jobs.live_analysis import LiveAnalysis

Value = TypeVar("Value")


class Study(Job, Generic[Value]):
    first_stage = Stage.STUDYING

    def __init__(self, live: LiveAnalysis, work: Callable[[RunOptions], Value]) -> None:
        super().__init__(live.source)
        self.value: Value | None = None
        self.fault, self._find = "", work
        earlier = live.results.occupancy if live.results else None
        self._options = RunOptions(live.workers, progress=self._observe, stop=self.stop, earlier=earlier)

    def _observe(self, done: float, total: int) -> None:
        self.count = done, total

    def _work(self) -> None:
        try:
            with self.source.placing_refusals():
                value = self._find(self._options)
        except InputError as error:
            self.fault = str(error)
        except BrokenExecutor:
            self.fault = "A process that was working this out has been stopped, perhaps for want of memory."
        except CancelledError:
            return
        else:
            self.value = None if self.stop.is_set() else value  # a proof that was stopped is not to be relied on


class RunStudy(Study[Value]):
    """Under the Director."""

    kernels = Kernels.DIRECTOR


class StudySlot(Generic[Value]):
    """One question, with the study that answers it for the present inputs, if one has been started."""

    def __init__(self, live: LiveAnalysis, kind: type[Study[Value]] = Study) -> None:
        self.live, self._kind = live, kind
        self.study: Study[Value] | None = None
        self._inputs: object = None

    def hold(self, inputs: object) -> None:
        """Drop a study of any other inputs."""
        if inputs != self._inputs:
            self.drop()
        self._inputs = inputs

    def drop(self) -> None:
        if self.study:
            self.study.stop.set()
        self.study = None

    def start(self, work: Callable[[RunOptions], Value]) -> None:
        self.drop()
        self.study = self.live.pool.add(self._kind(self.live, work))
        self.study.start()

    @property
    def value(self) -> Value | None:
        return self.study.value if self.study else None

    @property
    def fault(self) -> str:
        return self.study.fault if self.study else ""

    @property
    def busy(self) -> bool:
        return bool(self.study and self.study.busy)
