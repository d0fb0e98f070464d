"""Everything that the window shows, and the changes that a person can make to it."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

import pygame

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.level.model import Level
from stealthlab.planner.results.heat import Heat
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.draw.scene import Overlay, Painter
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.sources import Source, open_source
from stealthlab.sandbox.window.jobs.analysis import AnalysisJob, Results
from stealthlab.sandbox.window.jobs.baseline import Baseline
from stealthlab.sandbox.window.jobs.file_sync import FileSync, Question
from stealthlab.sandbox.window.jobs.heat import HeatSwitches
from stealthlab.sandbox.window.jobs.job import Job
from stealthlab.sandbox.window.jobs.live_analysis import Follower
from stealthlab.sandbox.window.jobs.study import Study
from stealthlab.sandbox.window.jobs.threads import in_background
from stealthlab.sandbox.window.jobs.verdict import Verdict
from stealthlab.sandbox.window.listing import Query
from stealthlab.sandbox.window.modes import MODES, DirectorMode, EditMode, PlaythroughMode
from stealthlab.sandbox.window.modes.mode import Family, Mode
from stealthlab.sandbox.window.modes.searches import SearchMode
from stealthlab.sandbox.window.questions import StealthMode
from stealthlab.sandbox.window.view import View

Choice = TypeVar("Choice")
ModeKind = TypeVar("ModeKind", bound=Mode)
JobKind = TypeVar("JobKind", bound=Job)
NOTICE_SECONDS = 6.0


class Page(StrEnum):
    """Of the side panel."""

    MODE = "Mode"
    RESULTS = "Results"
    SETTINGS = "Settings"


class Dialog(Enum):
    HELP = auto()
    OPEN = auto()
    BROWSE = auto()
    ERROR = auto()
    QUESTION = auto()


def after(choice: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(choice) + 1) % len(choices)]


class State:
    def __init__(
        self, source: Source, settings: Settings, workers: int | None, runs: RunSettings | None = None
    ) -> None:
        """Given `runs`, it opens under the Director."""
        self.settings, self.workers, self.run_settings = settings, workers, runs or RunSettings()
        self.overlays = {Overlay.CONES}
        self.page, self.playing, self.wants_screenshot = Page.MODE, True, False
        self.dialog: Dialog | None = None
        self.question: Question | None = None
        self.held: set[int] = set()  # scancodes
        self.has_kernels = False
        self.error, self._notice, self._notice_ends = "", "", 0.0
        self.modes: tuple[Mode, ...] = tuple(mode(self) for mode in MODES)
        self.mode: Mode = self._find(DirectorMode) if runs else self._find(PlaythroughMode)
        self.asked: type[Mode] = StealthMode  # the question that was last open
        self._search_heat, self._answer_heat = HeatSwitches(Heat), HeatSwitches(Heat, shown=False)
        self._opening: tuple[str, Future[tuple[Source, Painter]]] | None = None
        self._jobs: list[Job] = []
        self._show(source, Painter(source.level_file.level, source.folder))

    @property
    def level(self) -> Level:
        return self.source.level_file.level

    @property
    def painter(self) -> Painter:
        return self.follower.painter

    @property
    def heat(self) -> HeatSwitches:
        return self.mode.heat

    @property
    def shift(self) -> bool:
        return bool(self.held & {pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT})

    @property
    def notice(self) -> str:
        if self._opening:
            return "Opening…"
        return self._notice if time.monotonic() < self._notice_ends else ""

    def tell(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + NOTICE_SECONDS

    def complain(self, error: InputError) -> None:
        if self.question:  # which must still be answered
            self.tell(str(error))
        else:
            self.error, self.dialog = str(error), Dialog.ERROR

    def put(self, question: Question, escape: Callable[[], object] = lambda: None) -> None:
        self.question, self._escape, self.dialog = question, escape, Dialog.QUESTION

    def answer(self, act: Callable[[], object]) -> None:
        self.question = self.dialog = None
        act()

    def dismiss(self) -> None:
        """Close whichever dialog is open."""
        self.answer(self._escape if self.question else lambda: None)

    def open(self, target: str) -> None:
        """The level that is open stays until the new one has been read, and if that fails."""

        def read() -> tuple[Source, Painter]:
            source = open_source(target)
            return source, Painter(source.level_file.level, source.folder)

        def begin() -> None:
            self._opening = target, in_background(read)

        if not self.question:
            self.dialog = None
            self.file_sync.leave(begin)

    def _finish_opening(self) -> None:
        if not (self._opening and self._opening[1].done()) or self.question:
            return
        (target, opening), self._opening = self._opening, None
        source, painter = opening.result()
        if self.document.is_dirty:  # edited while that was being read
            self.open(target)
        else:
            self._show(source, painter)

    def _show(self, source: Source, painter: Painter) -> None:
        self.source, self.view = source, View()
        self.document, self.time = Document(source), 0.0
        self.follower, self.baseline, self.verdict = Follower(self, painter), Baseline(self), Verdict(self)
        self.latest: Results | None = None  # with any searches in them; after an edit, from before it
        self._forget_heat()
        for mode in self.modes:
            mode.open()
        if source.holds_runs or (not source.results and is_directors_level(self.level)):
            self.mode = self._find(DirectorMode)
        elif source.results and self.mode.family != Family.SEARCH:
            self.mode = self._find(PlaythroughMode)
        self.view.following = self.mode.family in (Family.DIRECTOR, Family.PLAY)
        self._start_over()
        warnings = [*source.level_file.warnings, *filter(None, [painter.background_fault * (not source.results)])]
        if warnings:
            self.tell(f"Warning: {warnings[0]}" + f" (and {len(warnings) - 1} more)" * (len(warnings) > 1))
        self.file_sync = FileSync(self, source)

    def _forget_heat(self) -> None:
        self._search_heat.forget()
        self._answer_heat.forget()

    def _start_over(self) -> None:
        """With another level, or the same one changed."""
        for job in self._jobs:
            job.stop.set()
        self._find(DirectorMode).open()
        self.verdict.slot.drop()
        self._reset_searches()
        self.mode.job.start()

    def stop_editing(self) -> None:
        """Give up any drag or polygon that is half done."""
        editor = self._find(EditMode)
        editor.choose_tool(type(editor.tool))

    def analyse(self, level_file: LevelFile) -> None:
        """The open level, after an edit."""
        before, level = self.level, level_file.level
        self.source = replace(self.source, level_file=level_file, results=None)
        if (before.size, before.grid.cell) != (level.size, level.grid.cell):
            self.latest = None
            self._forget_heat()
        self._start_over()

    def search(self, **changes: Any) -> None:
        """Search again, with any settings changed."""
        try:
            self.settings = replace(self.settings, **changes)
        except InputError as error:
            self.tell(str(error).capitalize())
            return
        self.source = replace(self.source, results=None)
        self.analyst.stop.set()
        self.time = 0.0
        self._reset_searches()
        self.analyst.start()

    def _reset_searches(self) -> None:
        self.analyst = self.keep(
            AnalysisJob(self.source, self.settings, self.workers, self.latest.occupancy if self.latest else None)
        )
        self.results: Results | None = None
        self.query = Query()
        self.list_top = self.enemies_top = 0  # the first row in view
        self.reveal_selected = False  # scroll the list to it, on the next frame
        for mode in self.modes:
            if isinstance(mode, SearchMode):
                mode.job, mode.heat = self.analyst, self._search_heat if mode.shares_heat else self._answer_heat
                mode.reset()

    def keep(self, job: JobKind) -> JobKind:
        """Until it is over, so that closing can end it."""
        self._jobs = [*(old for old in self._jobs if old.busy or not old.stop.is_set()), job]
        return job

    def close(self) -> None:
        """Leave no thread searching, and no process compiling."""
        for job in self._jobs:
            job.stop.set()
            job.wait_for_compiler()

    def update(self, seconds: float) -> None:
        """Take in what the background has finished, and let time pass."""
        try:
            self._finish_opening()
            for job in (self.mode.job, *(job for job in self._jobs if isinstance(job, Study))):
                job.check()
        except InputError as error:
            self.complain(error)
        if (results := self.analyst.results) is not self.results and results:
            self.results, self.settings = results, results.analysis.settings
            self.latest = results if results.summary["searches"] or not self.latest else self.latest
        self.has_kernels |= self.analyst.has_kernels
        self.file_sync.update()
        self._find(EditMode).take_drag()
        self.follower.update()
        self.baseline.update()
        self.verdict.update()
        self.mode.advance(seconds if self.playing and not self.view.scrubbing else 0.0)

    def start_studies(self) -> None:
        """After a frame. They wait until the last heat map is drawn, which they would delay."""
        is_calm = not (self.analyst.busy or self.heat.is_behind) and self.results is self.analyst.results
        self.heat.is_behind = False
        self.verdict.start(is_calm)
        if is_calm:
            self.baseline.start()

    def _find(self, kind: type[ModeKind]) -> ModeKind:
        return next(mode for mode in self.modes if type(mode) is kind)

    def switch(self, kind: type[ModeKind]) -> ModeKind:
        """The editor cannot be left while its draft has a mistake, since the other modes would show another level."""
        mode = self._find(kind)
        if mode is not self.mode and self.mode.family == Family.EDIT:
            self.stop_editing()
            if self.document.draft.faults[0]:
                self.tell("Mend the mistake that is marked, or undo it, first.")
                return mode
            self.follower.update()
        before, self.mode, self.page = self.mode, mode, Page.MODE
        if mode is not before:
            mode.job.start()
            mode.enter(before)
        return mode

    def show_mode_page(self) -> None:
        self.page = Page.MODE

    def ask(self, **changes: Any) -> None:
        """Change how the list is sorted or filtered."""
        self.query, self.list_top, self.page = replace(self.query, **changes), 0, Page.MODE

    def toggle_dialog(self, dialog: Dialog) -> None:
        self.dialog = None if self.dialog == dialog else dialog
