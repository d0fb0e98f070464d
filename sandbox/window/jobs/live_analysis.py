"""The open level, with its picture and its analysis kept in step with the draft."""

from dataclasses import replace
from typing import Any

from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.level.model import Level
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.window.jobs.analysis import AnalysisJob, Played, Results
from stealthlab.sandbox.window.jobs.job import CompileAhead, JobHost, JobPool

QUICK_GRID = 0.06  # s: after a slower one, the next analysis has no hope of being in time for its frame
PREVIEW_WAIT = 0.025  # s, at the most


class LiveAnalysis:
    def __init__(self, host: JobHost, settings: Settings, workers: int | None) -> None:
        self._host, self.settings, self.workers = host, settings, workers
        self.pool, self.has_kernels = JobPool(), False
        self._ahead: CompileAhead | None = None

    def open(self, source: Source, painter: Painter) -> None:
        self.source, self.painter, self.document = source, painter, Document(source)
        self.analysed = self.document.draft
        self._drawn = self.analysed, False  # and whether that was in a drag
        self.latest: Results | None = None  # with any searches in them; after an edit, from before it
        self.played: Played | None = None  # likewise, the latest attempts

    @property
    def level(self) -> Level:
        return self.source.level_file.level

    @property
    def is_current(self) -> bool:
        """Whether the level being analysed is the draft as it stands."""
        return self.analysed == self.document.draft

    @property
    def expects_attempts(self) -> bool:
        """Whether any are on their way."""
        return bool(self.settings.attempts) and (self.job.busy or not self.is_current)

    def reset(self) -> None:
        """Drop the results, and make the job that will find new ones once it is started."""
        earlier = self.latest.occupancy if self.latest else None
        is_quick = bool(self.latest and self.latest.analysis.grid_seconds < QUICK_GRID)
        self.job: AnalysisJob = self.pool.add(
            AnalysisJob(self.source, self.settings, self.workers, earlier, self._searched(), is_quick)
        )
        self.results: Results | None = None

    def wait_for_preview(self) -> None:
        """So that on a small level the frame that shows an edit shows its heat maps too."""
        if self.job.with_preview and self.job.busy:
            self.job.previewed.wait(PREVIEW_WAIT)
            self.take_results()

    def _searched(self) -> Analysis | None:
        """The latest analysis, if its searches are whole and only the skill or the attempts have changed since."""
        if not self.latest or self.job.is_saved:
            return None
        analysis, now = self.latest.analysis, self.settings
        is_whole = analysis.level is self.level and len(analysis.batch.searches) == now.searches
        is_same = replace(analysis.settings, skill=now.skill, attempts=now.attempts) == now != analysis.settings
        return analysis if is_whole and is_same else None

    def change_settings(self, **changes: Any) -> None:
        self.settings, self.source = replace(self.settings, **changes), replace(self.source, results=None)
        self.job.stop.set()

    def take_results(self) -> None:
        if (results := self.job.results) is not self.results and results:
            settings = results.analysis.settings
            if not settings.attempts:  # results saved without any must not switch them off for what follows
                settings = replace(settings, attempts=self.settings.attempts, skill=self.settings.skill)
            self.results, self.settings = results, settings
            self.played = results.played or (self.played if settings.attempts else None)
            self.latest = results if results.summary["searches"] or not self.latest else self.latest
        self.has_kernels |= self.job.has_kernels
        if self.job.is_complete and not self._ahead:
            self._ahead = self.pool.add(CompileAhead(self.source))
            self._ahead.start()

    def follow_draft(self) -> bool:
        """Draw the draft at once, and take it as the level if it has no mistakes. Returns whether it was taken."""
        draft, before = self.document.draft, self.level
        if (draft, in_drag := self.document.is_trying_out) != self._drawn:
            earlier, self._drawn = self.painter, (draft, in_drag)
            began_as = self.document.settled.drawable if in_drag else None
            self.painter = Painter(draft.drawable, self.document.origin.parent, earlier, began_as)
            if self.painter.background_fault not in ("", earlier.background_fault):
                self._host.tell(self.painter.background_fault)
            if draft.faults[0]:
                self._host.start_editing()
        # In a drag each analysis may first show something, or the heat maps would never catch up with the pointer.
        if self.is_current or draft.faults[0] or (in_drag and not self.job.has_searched):
            return False
        level_file = LevelFile(draft.level, draft.text.replace("\r\n", "\n"), str(self.document.origin), ())
        self.job.is_outdated = True
        self.analysed, self.source = draft, replace(self.source, level_file=level_file, results=None)
        if (before.size, before.grid.cell) != (draft.level.size, draft.level.grid.cell):
            self.latest = self.played = None
        return True
