"""Ties the jobs and the modes together, and holds the dialogs. It is the `JobHost` and the `ModeHost`."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from enum import Enum, auto
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.planner.playtests.reading import RealRuns
from stealthlab.planner.results.heat import Heat, maps_of
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.sources import Source, open_source
from stealthlab.sandbox.window.controls import DIRECTED, Controls, Family, Menu, Page, Shown
from stealthlab.sandbox.window.jobs.baseline import Baseline
from stealthlab.sandbox.window.jobs.file_sync import NO_LEVEL, FileSync
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.jobs.job import Prompt
from stealthlab.sandbox.window.jobs.live_analysis import LiveAnalysis
from stealthlab.sandbox.window.jobs.study import Study
from stealthlab.sandbox.window.jobs.threads import in_background
from stealthlab.sandbox.window.jobs.verdict import Verdict
from stealthlab.sandbox.window.modes import MODES
from stealthlab.sandbox.window.modes.attempt import AttemptMode
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.map_roles import MapMode
from stealthlab.sandbox.window.modes.mode import Mode, ModeKind
from stealthlab.sandbox.window.modes.playtests import PlaytestsMode
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode, SearchMode
from stealthlab.sandbox.window.modes.survivor import SurvivorMode
from stealthlab.sandbox.window.questions import QUESTIONS
from stealthlab.sandbox.window.questions.director import RUN_QUESTIONS, RunQuestionMode
from stealthlab.sandbox.window.view import View

NOTICE_SECONDS = 6.0


class Dialog(Enum):
    HELP = auto()
    OPEN = auto()
    BROWSE = auto()
    ERROR = auto()
    PROMPT = auto()


class State:
    def __init__(
        self, source: Source, settings: Settings, workers: int | None, runs: RunSettings | None = None
    ) -> None:
        """Given `runs`, it opens under the Director."""
        self.controls, self.live = Controls(runs or RunSettings()), LiveAnalysis(self, settings, workers)
        self.baseline, self.verdict = Baseline(self.live), Verdict(self.live)
        self.dialog: Dialog | Menu | None = None
        self.prompt: Prompt | None = None
        self.error, self._notice, self._notice_ends, self.wants_screenshot = "", "", 0.0, False
        self.modes = [
            kind(self, self.controls, self.live, self.baseline, self.verdict)
            for kind in (*MODES, *QUESTIONS, *RUN_QUESTIONS)
        ]
        self.mode: Mode = self._find(DirectorMode) if runs else self._find(PlaythroughMode)
        self.map = self._find(MapMode)
        self.asked: type[Mode] = QUESTIONS[0]  # the question that was last open
        self.asked_of_runs: type[Mode] = RUN_QUESTIONS[0]  # likewise, under the Director
        self._search_heat, self._answer_heat = HeatSwitches(Heat), HeatSwitches(Heat, shown=False)
        self._opening: tuple[str, Future[tuple[Source, Painter]]] | None = None
        self._show(source, Painter(source.level_file.level, source.folder))

    @property
    def notice(self) -> str:
        if self._opening:
            return "Opening…"
        return self._notice if time.monotonic() < self._notice_ends else ""

    def tell(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + NOTICE_SECONDS

    def complain(self, error: InputError) -> None:
        if self.prompt:  # which must still be answered
            self.tell(str(error))
        else:
            self.error, self.dialog = str(error), Dialog.ERROR

    def put(self, prompt: Prompt, escape: Callable[[], object] = lambda: None) -> None:
        self.prompt, self._escape, self.dialog = prompt, escape, Dialog.PROMPT

    def answer(self, act: Callable[[], object]) -> None:
        self.prompt = self.dialog = None
        act()

    def dismiss(self) -> None:
        """Close whichever dialog or menu is open."""
        self.answer(self._escape if self.prompt else lambda: None)

    def open(self, target: str) -> None:
        """The level that is open stays until the new one has been read, and if that fails."""

        def read() -> tuple[Source, Painter]:
            source = open_source(target, any_map=True)
            return source, Painter(source.level_file.level, source.folder)

        def begin() -> None:
            self._opening = target, in_background(read)

        if not self.prompt:
            self.dialog = None
            self.file_sync.leave(begin)

    def _finish_opening(self) -> None:
        if not (self._opening and self._opening[1].done()) or self.prompt:
            return
        (target, opening), self._opening = self._opening, None
        source, painter = opening.result()
        if self.live.document.is_dirty:  # edited while that was being read
            self.open(target)
        else:
            self._show(source, painter)

    def _show(self, source: Source, painter: Painter, keeps_map: bool = False) -> None:
        """With `keeps_map`, it is the level that the open map has come to make."""
        self.live.open(source, painter)
        self.controls.view, self.controls.time = self.controls.view if keeps_map else View(), 0.0
        self.controls.with_lanes = self.live.level.has_mechanics
        for part in (self.baseline, self.verdict, *self.modes):
            if not (keeps_map and part is self.map):
                part.open()
        if source.fault or keeps_map:
            self.mode = self.map
        elif source.holds_runs or (not source.results and is_directors_level(self.live.level)):
            self.mode, self.controls.page = self._find(DirectorMode), Page.MODE
        elif self.mode is self.map or (source.results and self.mode.family != Family.SEARCH):
            self.mode = self._find(PlaythroughMode)
        if source.results or not self.mode.has_attempts:
            self.controls.shown = Shown.SEARCHES
        self.controls.view.following = self.mode.family in (Family.DIRECTOR, Family.PLAY, Family.SURVIVOR)
        self._start_over()
        warnings = [mark.text for mark in source.marks] or list(source.level_file.warnings)
        warnings += filter(None, [painter.background_fault * (not source.results)])
        if warnings and not keeps_map:
            self.tell(f"Warning: {warnings[0]}" + f" (and {len(warnings) - 1} more)" * (len(warnings) > 1))
        self.file_sync = FileSync(self, self.live.document, source)
        self.map.follow_files()

    def _follow_files(self) -> None:
        self.file_sync.update()
        if not self.file_sync.has_level and (source := self.file_sync.latest) and not source.fault:
            self._show(source, Painter(source.level_file.level, source.folder), keeps_map=True)
            self.file_sync.read_again()  # in case of a change since that reading
        self.map.follow_files()
        if self.mode is self.map and not self.map.survey:  # it has been saved as a level file
            self.switch(PlaythroughMode)

    def _start_over(self) -> None:
        """With another level, or the same one changed."""
        if not self.live.latest:
            self._search_heat.forget()
            self._answer_heat.forget()
        self._search_heat.leg = None
        for switches in (self._search_heat, self._answer_heat):
            switches.offer(maps_of(self.live.level, Heat))
        self.live.pool.stop()
        for mode in self.modes:
            if isinstance(mode, DirectorMode | RunQuestionMode):
                mode.reset()
        self.verdict.slot.drop()
        self._reset_searches()
        self.mode.job.start()

    def search(self, **changes: Any) -> None:
        """Search again, with any settings changed."""
        try:
            self.live.change_settings(**changes)
        except InputError as error:
            self.tell(str(error).capitalize())
            return
        self.controls.time = 0.0
        self._reset_searches()
        self.live.job.start()

    def _reset_searches(self) -> None:
        self.live.reset()
        self.controls.reset_lists()
        for mode in self.modes:
            if isinstance(mode, SearchMode):
                mode.job, mode.heat = self.live.job, self._search_heat if mode.shares_heat else self._answer_heat
                mode.reset()

    def show(self, shown: Shown) -> None:
        """The searches or the attempts. A mode that has no attempts gives way to watching one."""
        if shown == self.controls.shown:
            return
        if shown == Shown.ATTEMPTS and not self.mode.has_attempts:
            self.switch(PlaythroughMode)
        self.controls.shown = shown
        self.controls.reset_lists()
        self._find(PlaythroughMode).reset()

    def _follow_draft(self) -> None:
        if self.live.follow_draft():
            self._start_over()
            self.live.wait_for_preview()

    def start_editing(self) -> None:
        self.switch(EditMode)

    @property
    def is_directed(self) -> bool:
        """Whether playing and the questions are about the Director's game just now."""
        return self.mode.family in DIRECTED or (self.mode.family == Family.EDIT and is_directors_level(self.live.level))

    def start_playing(self) -> None:
        self.switch(SurvivorMode if self.is_directed else AttemptMode)

    def start_asking(self) -> None:
        self.switch(self.asked_of_runs if self.is_directed else self.asked)

    def replay_playtests(self, real: RealRuns) -> None:
        self.switch(PlaytestsMode).given = real

    def stop_editing(self) -> None:
        """Give up any drag or polygon that is half done."""
        editor = self._find(EditMode)
        editor.choose_tool(type(editor.tool))

    def update(self, seconds: float) -> None:
        """Take in what the background has finished, and let time pass."""
        try:
            self._finish_opening()
            for job in (self.mode.job, *(job for job in self.live.pool.jobs if isinstance(job, Study))):
                job.check()
        except InputError as error:
            self.complain(error)
        self.live.take_results()
        self._follow_files()
        self._find(EditMode).take_drag()
        self._follow_draft()
        self.baseline.update()
        self.verdict.update()
        self.mode.advance(seconds if self.controls.playing and not self.controls.view.scrubbing else 0.0)

    def start_studies(self) -> None:
        """After a frame. They wait until the last heat map is drawn, which they would delay."""
        job, results = self.live.job, self.live.results
        is_drawn = (results and results.maps) is (job.results and job.results.maps)
        is_calm = is_drawn and not (job.is_searching or (self.mode.heat.is_behind and not self.controls.shows_attempts))
        self.mode.heat.is_behind = False
        self.verdict.start(is_calm)
        if is_calm:
            self.baseline.start()

    def _find(self, kind: type[ModeKind]) -> ModeKind:
        return next(mode for mode in self.modes if type(mode) is kind)

    def switch(self, kind: type[ModeKind]) -> ModeKind:
        """The editor cannot be left while its draft has a mistake, since the other modes would show another level."""
        mode = self._find(kind)
        if mode is not self.map and not self.file_sync.has_level:
            self.tell(NO_LEVEL)
            return mode
        if mode is not self.mode and self.mode.family == Family.EDIT:
            self.stop_editing()
            if self.live.document.draft.faults[0]:
                self.tell("Mend the mistake that is marked, or undo it, first.")
                return mode
            self._follow_draft()
        before, self.mode, self.controls.page = self.mode, mode, Page.MODE
        if mode is not before:
            if not mode.has_attempts:
                self.show(Shown.SEARCHES)
            before.leave()
            mode.job.start()
            mode.enter(before)
            self.asked = kind if mode.family == Family.QUESTIONS else self.asked
            self.asked_of_runs = kind if mode.family == Family.RUN_QUESTIONS else self.asked_of_runs
        return mode

    def toggle_dialog(self, dialog: Dialog | Menu) -> None:
        self.dialog = None if self.dialog == dialog else dialog
