"""One analysis on its way: compiling, the grid, then the searches, with results as they come in."""

import time
from collections.abc import Callable
from enum import StrEnum

from planner.results.analysis import Analysis
from planner.results.files import load_results
from planner.results.heat import HeatMaps
from planner.results.summary import summarize
from planner.run import analyze
from planner.search.batch import Stop
from planner.settings import Settings
from sandbox.sources import Source
from sandbox.warmup import compile_kernels, is_compiled, load_all_kernels
from sandbox.window.listing import Listing
from sandbox.window.tasks import in_background, wake

REFRESH = 0.1  # s between results, at the least
SEARCHING_SHARE = 5  # searching gets this many times as long as working out each result took


class Stage(StrEnum):
    COMPILING = "Compiling, on the first run only"
    GRID = "Building the grid"
    SEARCHING = "Searching"


class Results:
    """An analysis, with what the panels show of it."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.occupancy = analysis, analysis.occupancy
        self.summary, self.listing, self.maps = summarize(analysis), Listing(analysis.batch), HeatMaps(analysis)


class Analyst:
    def __init__(self, source: Source, settings: Settings, workers: int | None) -> None:
        self.settings, self.stop, self.done = settings, Stop(), 0
        self.stage = Stage.GRID if is_compiled() else Stage.COMPILING
        self.results: Results | None = None
        self.began = self._next_refresh = time.monotonic()
        self.future = in_background(lambda: self._work(source, workers))

    @property
    def busy(self) -> bool:
        return not self.future.done()

    def wait_for_compiler(self) -> None:
        """After a stop, until the process that compiles has been ended."""
        while self.busy and self.stage == Stage.COMPILING:
            time.sleep(0.01)

    def _work(self, source: Source, workers: int | None) -> None:
        compile_kernels(self.stop.is_set)
        if self.stop.is_set():
            return
        self.stage = Stage.GRID
        load_all_kernels()
        with source.placing_refusals():
            if source.results:
                analysis = load_results(source.results)[1]
            else:
                level = source.level_file.level
                analysis = analyze(level, self.settings, workers=workers, observer=self._observe, stop=self.stop)
        self.results = Results(analysis)

    def _observe(self, done: int, so_far: Callable[[], Analysis]) -> None:
        self.stage, self.done = Stage.SEARCHING, done
        if (now := time.monotonic()) >= self._next_refresh:
            self.results = Results(so_far())
            self._next_refresh = now + max(REFRESH, SEARCHING_SHARE * (time.monotonic() - now))
            wake()
