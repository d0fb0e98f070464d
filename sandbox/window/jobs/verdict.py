"""The proof of the open level, made again after each edit."""

import math
from functools import partial

import numpy as np

from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING
from stealthlab.planner.proof.answers import Proof
from stealthlab.planner.proof.prove import prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.jobs.live_analysis import LiveAnalysis
from stealthlab.sandbox.window.jobs.study import StudySlot
from stealthlab.sandbox.window.jobs.threads import wake

HEAD_START = 0.5  # s that searches have the cores to themselves, so that the heat maps follow an edit at once


class Proven:
    """A proof, with what the panels show of it."""

    def __init__(self, proof: Proof) -> None:
        self.proof, self.summary = proof, summarize_proof(proof)
        self.reached = np.bitwise_count(proof.front.frames).sum(axis=(1, 2)) if proof.front else np.zeros(1)  # squares


class Verdict:
    def __init__(self, live: LiveAnalysis) -> None:
        self.live = live

    def open(self) -> None:
        self.slot = StudySlot[Proven](self.live)
        self.last: Summary | None = None  # which may be from before an edit
        self._early: tuple[Level, Summary] | None = None
        self._saved: tuple[object, Summary] | None = None
        self._compared: Results | None = None

    @property
    def proven(self) -> Proven | None:
        """Of the draft as it stands."""
        return self.slot.value if self.live.is_current else None

    @property
    def summary(self) -> Summary | None:
        """Of the draft as it stands. At first it lacks the slack, which takes longer."""
        if proven := self.proven:
            return proven.summary
        is_current = self.live.is_current and self.slot.busy
        return self._early[1] if is_current and self._early and self._early[0] is self.live.level else None

    @property
    def is_coming(self) -> bool:
        live, study = self.live, self.slot.study
        if live.document.draft.faults[0]:
            return False
        return not live.is_current or (study.busy if study else live.job.busy or bool(live.job.results))

    @property
    def when_saved(self) -> Summary | None:
        """The verdict before the unsaved edits, if it was reached on the same grid as the present one."""
        document, now = self.live.document, self.proven
        if not (now and self._saved and document.is_dirty and self._saved[0] == document.saved):
            return None
        return self._saved[1] if self._saved[1]["grid"] == now.summary["grid"] else None

    def _prove(self, analysis: Analysis, options: RunOptions) -> Proven:
        def show_early(proof: Proof) -> None:
            if not options.stop.is_set():
                self._early = analysis.level, summarize_proof(proof)
                wake()

        return Proven(prove_analysed(analysis, stop=options.stop, on_verdict=show_early))

    def start(self, is_calm: bool) -> None:
        live, results = self.live, self.live.results
        if results:  # the first searches may show that the level needs a longer horizon
            self.slot.hold(results.occupancy.world.horizon)
        is_due = results and (is_calm or results.analysis.search_seconds > HEAD_START)
        if results and is_due and live.is_current and not self.slot.study:
            self.slot.start(partial(self._prove, results.analysis))

    def _is_outdone(self, proof: Proof) -> bool:
        """By a search that ended after the proof began."""
        results, self._compared = self._compared, self.live.results
        if not self._compared or self._compared is results or proof.reason:
            return False
        fastest = proof.witness.duration if proof.witness else math.inf
        return any(
            run.duration < fastest - ROUNDING for run in self._compared.analysis.batch.playthroughs.fastest_unseen()
        )

    def update(self) -> None:
        if (proven := self.proven) and self._is_outdone(proven.proof):
            self.slot.drop()
        elif proven:
            self.last = proven.summary
            if not self.live.document.is_dirty:
                self._saved = self.live.document.saved, proven.summary
