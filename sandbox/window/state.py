"""Everything that the window shows, and the changes that a person can make to it."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

from engine.errors import InputError
from engine.level.model import Level
from planner.results.heat import Heat
from planner.settings import RunSettings, Settings
from sandbox.draw.scene import Overlay, Painter
from sandbox.sources import Source, open_source
from sandbox.window.analyst import Analyst, Results
from sandbox.window.heat import HeatSwitches
from sandbox.window.job import Job
from sandbox.window.listing import Query
from sandbox.window.modes import MODES, DirectorMode, PlaythroughMode
from sandbox.window.modes.mode import Mode
from sandbox.window.modes.searches import SearchMode
from sandbox.window.tasks import in_background
from sandbox.window.view import View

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
        self.error, self._notice, self._notice_ends = "", "", 0.0
        self.modes: tuple[Mode, ...] = tuple(mode(self) for mode in MODES)
        self.mode: Mode = self._find(DirectorMode) if runs else self._find(PlaythroughMode)
        self._search_heat = HeatSwitches(Heat)
        self._opening: Future[tuple[Source, Painter]] | None = None
        self._jobs: list[Job] = []
        self._show(source, Painter(source.level_file.level))

    @property
    def level(self) -> Level:
        return self.source.level_file.level

    @property
    def heat(self) -> HeatSwitches:
        return self.mode.heat

    @property
    def notice(self) -> str:
        if self._opening:
            return "Opening…"
        return self._notice if time.monotonic() < self._notice_ends else ""

    def tell(self, notice: str) -> None:
        self._notice, self._notice_ends = notice, time.monotonic() + NOTICE_SECONDS

    def complain(self, error: InputError) -> None:
        self.error, self.dialog = str(error), Dialog.ERROR

    def open(self, target: str) -> None:
        """The level that is open stays until the new one has been read, and if that fails."""

        def read() -> tuple[Source, Painter]:
            source = open_source(target)
            return source, Painter(source.level_file.level)

        self._opening, self.dialog = in_background(read), None

    def _show(self, source: Source, painter: Painter) -> None:
        self.source, self.painter, self.view = source, painter, View()
        for job in self._jobs:
            job.stop.set()
        self._search_heat.forget()
        self._find(DirectorMode).open()
        self._reset_searches()
        if source.holds_runs or (not source.results and self.level.loot_spots and not self.level.enemies):
            self.mode = self._find(DirectorMode)
        elif source.results and self.mode.directs:
            self.mode = self._find(PlaythroughMode)
        self.view.following = self.mode.directs
        self.mode.job.start()
        if warnings := source.level_file.warnings:
            self.tell(f"Warning: {warnings[0]}" + f" (and {len(warnings) - 1} more)" * (len(warnings) > 1))

    def search(self, **changes: Any) -> None:
        """Search again, with any settings changed."""
        try:
            self.settings = replace(self.settings, **changes)
        except InputError as error:
            self.tell(str(error).capitalize())
            return
        self.source = replace(self.source, results=None)
        self.analyst.stop.set()
        self._reset_searches()
        self.analyst.start()

    def _reset_searches(self) -> None:
        self.analyst = self.keep(Analyst(self.source, self.settings, self.workers))
        self.results: Results | None = None
        self.query, self.time = Query(), 0.0
        self.list_top = self.enemies_top = 0  # the first row in view
        self.reveal_selected = False  # scroll the list to it, on the next frame
        for mode in self.modes:
            if isinstance(mode, SearchMode):
                mode.job, mode.heat = self.analyst, self._search_heat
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
            if self._opening and self._opening.done():
                opening, self._opening = self._opening, None
                self._show(*opening.result())
            self.mode.job.check()
        except InputError as error:
            self.complain(error)
        if (results := self.analyst.results) is not self.results and results:
            self.results, self.settings = results, results.analysis.settings
        self.mode.advance(seconds if self.playing and not self.view.scrubbing else 0.0)

    def _find(self, kind: type[ModeKind]) -> ModeKind:
        return next(mode for mode in self.modes if type(mode) is kind)

    def switch(self, kind: type[ModeKind]) -> ModeKind:
        mode = self._find(kind)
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
