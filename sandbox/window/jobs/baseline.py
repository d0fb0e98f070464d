"""The results of the level as it was last saved, and how an edit's differ from them."""

from dataclasses import replace
from functools import partial

from stealthlab.engine.level.draft import Draft
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.difference import Difference
from stealthlab.planner.studies.measures import MapKind
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.planner.studies.unplayed import is_for_the_director
from stealthlab.sandbox.draw.overlays.difference import DifferenceAnswer
from stealthlab.sandbox.window.jobs.analysis import AnalysisJob, Results
from stealthlab.sandbox.window.jobs.live_analysis import LiveAnalysis
from stealthlab.sandbox.window.jobs.study import StudySlot


class Changed:
    """Before and after, from one set of seeds. A side whose own grid is not the shared one is searched again."""

    def __init__(self, pair: tuple[Analysis, Analysis], options: RunOptions, with_proof: bool = False) -> None:
        self.comparison = compare(pair, pair[1].settings, options, with_proof=with_proof, with_routes=False)
        after = self.comparison.sides[1]
        assert after.difference
        self.difference, self.attempts, self.difficulty = after.difference, after.attempts_difference, after.difficulty
        self.leading = self.attempts or self.difference
        self.figures, self.maps = self.leading.figures | self.difference.figures, maps_of(self.leading)
        self.maps |= maps_of(self.difference)


def maps_of(difference: Difference) -> dict[MapKind, DifferenceAnswer]:
    """That of movement comes first."""
    return {kind: DifferenceAnswer(change) for kind, change in difference.maps.items()}


class Baseline:
    def __init__(self, live: LiveAnalysis) -> None:
        self.live = live

    def open(self) -> None:
        self.document = self.live.document
        self.slot = StudySlot[Changed](self.live)
        self._kept: tuple[Draft, AnalysisJob] | None = None

    @property
    def _job(self) -> AnalysisJob | None:
        """Unless a save or other settings have put it out of date."""
        saved, job = self._kept or (None, None)
        return job if job and saved == self.document.saved and job.settings == self.live.settings else None

    @property
    def results(self) -> Results | None:
        """While there are changes since."""
        job = self._job
        return job.results if job and job.is_complete and self.document.is_dirty else None

    @property
    def pair(self) -> tuple[Analysis, Analysis] | None:
        """Before and after, once both are whole."""
        job, before = self.live.job, self.results
        after = job.results if job.is_complete and self.live.is_current else None
        return (before.analysis, after.analysis) if before and after and not self.refusal else None

    @property
    def refusal(self) -> str:
        """Why the edits are no question of stealth. Empty if they are."""
        levels = self.document.saved.level, self.document.draft.level
        return "The Director's play is not compared here." * is_for_the_director(levels)

    @property
    def obstacle(self) -> str:
        """Why no comparison is on its way, though there are changes."""
        job, now = self._job, self.live.job
        if self.document.draft.faults[0]:
            return "Mend the mistake to compare."
        if self.refusal:
            return self.refusal
        if not (now.busy or now.is_complete):
            return "The analysis must finish to compare."
        return "The saved level cannot be analysed." if job and job.has_failed else self.slot.fault

    def update(self) -> None:
        self._search()
        self.slot.hold(self.pair)

    def start(self) -> None:
        self.slot.hold(pair := self.pair)
        if pair and not self.slot.study:
            self.slot.start(partial(Changed, pair))

    def _search(self) -> None:
        """Searches of its own wait until the edit's are done."""
        live, saved, job = self.live, self.document.saved, self._job
        if live.analysed == saved:
            self._kept = saved, live.job
        elif live.job.is_complete and not self.document.is_trying_out:
            if job and (job.is_complete or job.has_failed or job.busy):
                return
            level_file = replace(live.source.level_file, level=saved.level, text=saved.text)
            job = live.pool.add(AnalysisJob(replace(live.source, level_file=level_file), live.settings, live.workers))
            self._kept = saved, job
            job.start()
