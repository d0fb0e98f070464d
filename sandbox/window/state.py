"""Everything that the window shows, and the changes that a person can make to it."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, StrEnum, auto
from typing import Any, TypeVar

from engine.errors import InputError
from engine.level.model import Level
from planner.settings import Settings
from sandbox.draw.scene import Overlay, Painter, Scene
from sandbox.sources import Source, open_source
from sandbox.window.analyst import Analyst, Results
from sandbox.window.heat import HeatSwitches
from sandbox.window.listing import Query
from sandbox.window.modes import MODES
from sandbox.window.modes.mode import Mode
from sandbox.window.tasks import in_background
from sandbox.window.view import View

Choice = TypeVar("Choice")
ModeKind = TypeVar("ModeKind", bound=Mode)
NOTICE_SECONDS = 6.0


class Page(StrEnum):
    """Of the side panel."""

    MODE = "Mode"
    ENEMIES = "Enemies"
    SEARCH = "Search"


class Dialog(Enum):
    HELP = auto()
    OPEN = auto()
    BROWSE = auto()
    ERROR = auto()


def after(choice: Choice, choices: Sequence[Choice]) -> Choice:
    return choices[(choices.index(choice) + 1) % len(choices)]


class State:
    def __init__(self, source: Source, settings: Settings, workers: int | None) -> None:
        self.settings, self.workers = settings, workers
        self.heat, self.overlays = HeatSwitches(), {Overlay.CONES}
        self.page, self.playing, self.wants_screenshot = Page.MODE, True, False
        self.dialog: Dialog | None = None
        self.error, self._notice, self._notice_ends = "", "", 0.0
        self.modes: tuple[Mode, ...] = tuple(mode(self) for mode in MODES)
        self.mode = self.modes[0]
        self._opening: Future[tuple[Source, Painter]] | None = None
        self._analysts: list[Analyst] = []
        self._show(source, Painter(source.level_file.level))

    @property
    def level(self) -> Level:
        return self.source.level_file.level

    @property
    def analyst(self) -> Analyst:
        return self._analysts[-1]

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
        self.heat.forget()
        self._start()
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
        self._start()

    def _start(self) -> None:
        for analyst in self._analysts:
            analyst.stop.set()
        self._analysts = [*(a for a in self._analysts if a.busy), Analyst(self.source, self.settings, self.workers)]
        self.results: Results | None = None
        self.query, self.time, self._failed = Query(), 0.0, False
        self.list_top = self.enemies_top = 0  # the first row in view
        self.reveal_selected = False  # scroll the list to it, on the next frame
        for mode in self.modes:
            mode.reset()

    def close(self) -> None:
        """Leave no thread searching, and no process compiling."""
        for analyst in self._analysts:
            analyst.stop.set()
            analyst.wait_for_compiler()

    def update(self, seconds: float) -> None:
        """Take in what the background has finished, and let time pass."""
        try:
            if self._opening and self._opening.done():
                opening, self._opening = self._opening, None
                self._show(*opening.result())
            if not self.analyst.busy and not self._failed:
                self._failed = self.analyst.future.exception() is not None
                self.analyst.future.result()
        except InputError as error:
            self.complain(error)
        if (results := self.analyst.results) is not self.results and results:
            self.results, self.settings = results, results.analysis.settings
        if self.results:
            self.mode.update(self.results, seconds if self.playing and not self.view.scrubbing else 0.0)

    def scene(self) -> Scene:
        if not self.results:
            return Scene()
        scene = self.mode.scene(
            Scene(self.results.occupancy, overlays=frozenset(self.overlays), draft=self.view.dragging)
        )
        return replace(scene, heat=self.heat.layers(self.results, scene.time))

    def switch(self, kind: type[ModeKind]) -> ModeKind:
        mode = next(mode for mode in self.modes if type(mode) is kind)
        before, self.mode, self.page = self.mode, mode, Page.MODE
        if mode is not before:
            mode.enter(before)
        return mode

    def show_mode_page(self) -> None:
        self.page = Page.MODE

    def ask(self, **changes: Any) -> None:
        """Change how the list is sorted or filtered."""
        self.query, self.list_top, self.page = replace(self.query, **changes), 0, Page.MODE

    def toggle_dialog(self, dialog: Dialog) -> None:
        self.dialog = None if self.dialog == dialog else dialog
