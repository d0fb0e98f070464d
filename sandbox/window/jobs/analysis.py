"""One analysis on its way: compiling, the grid, then the searches, with results as they come in."""

import time
from collections.abc import Callable

from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import load_results
from stealthlab.planner.results.heat import HeatMaps
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.kernel_calls import load_all_kernels
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.window.jobs.job import Job, Stage
from stealthlab.sandbox.window.jobs.threads import wake
from stealthlab.sandbox.window.listing import Listing

FIRST_REFRESH, REFRESH = 0.03, 0.1  # s from the grid to the first searches, and between later results, at the least
FIRST_SEARCHES = 50  # are enough for a coarse heat map, however soon they are done
SEARCHING_SHARE = 5  # searching gets this many times as long as working out each result took


class Results:
    """An analysis, with what the panels show of it."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.occupancy = analysis, analysis.occupancy
        self.summary, self.listing, self.maps = summarize(analysis), Listing(analysis), HeatMaps(analysis)


class AnalysisJob(Job):
    kernels, first_stage = Kernels.SEARCH, Stage.GRID

    def __init__(
        self, source: Source, settings: Settings, workers: int | None, earlier: Occupancy | None = None
    ) -> None:
        super().__init__(source)
        self.settings, self.workers = settings, workers
        self.results: Results | None = None
        self.is_saved = bool(source.results) and not source.holds_runs
        self.has_kernels, self._earlier, self._next_refresh = False, earlier, 0.0

    @property
    def has_searched(self) -> bool:
        """Whether it has anything to show, or never will."""
        return not self.busy or bool(self.results and self.results.summary["searches"])

    @property
    def is_complete(self) -> bool:
        return not self.busy and bool(
            self.results and self.results.summary["searches"] == self.results.analysis.settings.searches
        )

    def _work(self) -> None:
        load_all_kernels()
        self.has_kernels = True
        if self.source.results and self.is_saved:
            analysis = load_results(self.source.results)[1]
        else:
            level = self.source.level_file.level
            analysis = analyze(
                level,
                self.settings,
                workers=self.workers,
                observer=self._observe,
                stop=self.stop,
                earlier=self._earlier,
            )
        self.results, self._earlier = Results(analysis), None

    def _observe(self, done: int, so_far: Callable[[], Analysis]) -> None:
        self.stage, self.count = Stage.SEARCHING, (done, self.settings.searches)
        if (now := time.monotonic()) >= self._next_refresh or (done >= FIRST_SEARCHES and not self.has_searched):
            self.results = Results(so_far())
            self._next_refresh = now + max(
                REFRESH if done else FIRST_REFRESH, SEARCHING_SHARE * (time.monotonic() - now)
            )
            wake()
