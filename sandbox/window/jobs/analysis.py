"""One analysis on its way: compiling, the grid, the searches, then the attempts, with results as they come in."""

import threading
import time
from collections.abc import Callable

import numpy as np

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.players.attempts import Attempts
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import load_results
from stealthlab.planner.results.heat import AttemptMaps, HeatMaps
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.summary import Summary, summarize, summarize_attempts
from stealthlab.planner.run import analyze, with_other_attempts
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.kernel_calls import load_all_kernels
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.window.jobs.job import Job, Stage
from stealthlab.sandbox.window.jobs.threads import wait_for_frame, wake
from stealthlab.sandbox.window.listing import Listing

FIRST_REFRESH, REFRESH = 0.03, 0.1  # s from the grid to the first searches, and between later results, at the least
FIRST_SEARCHES = 50  # are enough for a coarse heat map, however soon they are done
LEAST_SEARCHES = 15  # for a heat map, however long they take
SEARCHING_SHARE = 5  # searching gets this many times as long as working out each result took


class Played:
    """Attempts, with what the panels show of them."""

    def __init__(self, occupancy: Occupancy, attempts: Attempts, summary: Summary) -> None:
        self.attempts, self.summary, runs = attempts, summary, attempts.playthroughs
        self.listing = Listing(runs, risks_of(occupancy, runs), of_attempts=True)
        self.maps = AttemptMaps(occupancy.level, runs)


class Results:
    """An analysis, with what the panels show of it."""

    summary: Summary
    listing: Listing
    maps: HeatMaps

    def __init__(self, analysis: Analysis, earlier: "Results | None" = None) -> None:
        """What `earlier` has of the same searches is taken over."""
        self.analysis, self.occupancy, batch = analysis, analysis.occupancy, analysis.batch
        if earlier and earlier.analysis.batch is batch:
            self.summary = earlier.summary | {"attempts": summarize_attempts(analysis)}
            self.listing, self.maps = earlier.listing, earlier.maps
        else:
            self.summary, self.maps = summarize(analysis), HeatMaps(analysis)
            risks = np.append(analysis.risks, risks_of(self.occupancy, batch.deaths))
            self.listing = Listing(Playthroughs.joined([batch.playthroughs, batch.deaths]), risks)
        attempts = analysis.attempts
        self.played = Played(self.occupancy, attempts, self.summary["attempts"]) if attempts else None


class AnalysisJob(Job):
    first_stage = Stage.GRID

    def __init__(
        self,
        source: Source,
        settings: Settings,
        workers: int | None,
        earlier: Occupancy | None = None,
        searched: Analysis | None = None,
        with_preview: bool = False,
    ) -> None:
        """`searched` has all the searches already, so that only the attempts are left to play.

        `with_preview`, the work pauses after the first searches until the frame that shows them is drawn.
        """
        super().__init__(source)
        self.settings, self.workers = settings, workers
        self.results: Results | None = None
        self.is_saved = bool(source.results) and not source.holds_runs
        self._searched, self.with_preview, self.previewed = searched, with_preview, threading.Event()
        self.is_outdated = False  # by an edit, so that no more results are worth working out
        self.has_kernels, self._earlier = False, earlier
        self._next_refresh = time.monotonic() + FIRST_REFRESH * with_preview

    @property
    def has_searched(self) -> bool:
        """Whether it has anything to show, or never will."""
        return not self.busy or bool(self.results and self.results.summary["searches"])

    @property
    def is_searching(self) -> bool:
        return self.busy and self.stage not in (Stage.PLAYING, Stage.CURVE)

    @property
    def is_complete(self) -> bool:
        if self.busy or not self.results:
            return False
        done = self.results.summary["searches"], len(self.results.analysis.attempts or ())
        return done == (self.settings.searches, self.settings.attempts)

    def _work(self) -> None:
        load_all_kernels(self.source.level_file.level.has_mechanics)
        self.has_kernels = True
        if self.source.results and self.is_saved:
            analysis = load_results(self.source.results)[1]
            self.settings = analysis.settings
        elif self._searched:
            analysis = with_other_attempts(self._searched, self.settings, self.workers, self._observe, self.stop)
        else:
            level = self.source.level_file.level
            analysis = analyze(
                level,
                self.settings,
                workers=self.workers,
                observer=self._observe,
                stop=self.stop,
                earlier=self._earlier,
                preview=FIRST_SEARCHES * self.with_preview,
            )
        self._earlier = self._searched = None
        if not self.is_outdated:
            self.results = Results(analysis, self.results)

    def _observe(self, done: int, so_far: Callable[[], Analysis]) -> None:
        searches, attempts = self.settings.searches, self.settings.attempts
        is_due = done in (searches, searches + attempts) or (done >= FIRST_SEARCHES and not self.has_searched)
        is_enough = not self.with_preview or done >= (FIRST_SEARCHES if self.has_searched else LEAST_SEARCHES)
        if (((now := time.monotonic()) >= self._next_refresh and is_enough) or is_due) and not self.is_outdated:
            self.results = Results(so_far(), self.results)
            self._next_refresh = now + max(
                REFRESH if done else FIRST_REFRESH, SEARCHING_SHARE * (time.monotonic() - now)
            )
            wake()
        if done < searches or not attempts:
            self.stage, self.count = Stage.SEARCHING, (done, searches)
        elif done < searches + attempts:
            self.stage, self.count = Stage.PLAYING, (done - searches, attempts)
        else:
            self.stage, self.count = Stage.CURVE, None
        if self.with_preview and self.has_searched and not self.previewed.is_set():
            self.previewed.set()
            wait_for_frame()
