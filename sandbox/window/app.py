"""The window's event loop."""

import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame

from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.sprites import sphere
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.window.actions import ACTIONS, action_for, perform
from stealthlab.sandbox.window.controls import Menu
from stealthlab.sandbox.window.jobs.threads import one_frame
from stealthlab.sandbox.window.modes.edit import EditMode
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.panels.floating import draw_tooltip
from stealthlab.sandbox.window.panels.hover import describe
from stealthlab.sandbox.window.panels.timeline import Timeline
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.screen import FIRST_SIZE, LEAST_SIZE, draw_window, layout_of
from stealthlab.sandbox.window.screenshot import save_screenshot
from stealthlab.sandbox.window.state import Dialog, State
from stealthlab.sandbox.window.ui.keyboard import in_latin
from stealthlab.sandbox.window.ui.typing_in import Entry, FileBrowser, Typing
from stealthlab.sandbox.window.ui.widgets import Zone

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")  # SDL falls back to these when there is nothing to show a window on
FRAME_RATE = 60
LONGEST_FRAME = 0.1  # s of play that one frame may cover
IDLE_WAIT = 250  # ms: while SDL waits for an event Python cannot act on Ctrl-C
GIL_TURN = 0.001  # s: at Python's usual 5 ms, a busy background thread makes frames stutter
CLICK_SLOP = 4  # points that the pointer may move in a click
WHEEL_ZOOM = 1.15
KEY_REPEAT = (350, 40)  # ms before the first, and between the rest
DESKTOP_SHARE = 0.8  # of a large desktop that the window opens at
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga")
DIALOG_ACTIONS = ("cancel", "help", "open", "screenshot")


def has_display() -> bool:
    if sys.platform == "linux" and not any(map(os.environ.get, DISPLAY_VARIABLES)):
        return False  # asking SDL would only print Wayland's complaints
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in UNSEEN_DRIVERS


def run_window(
    source: Source,
    settings: Settings,
    workers: int | None,
    runs: RunSettings | None = None,
    begin: Callable[[State], object] = lambda state: None,
) -> None:
    """`begin` may choose the first mode."""
    desktop = pygame.display.get_desktop_sizes()[0]
    room = min(side / first for side, first in zip(desktop, FIRST_SIZE, strict=True))
    scale = max(min(room, 1), DESKTOP_SHARE * room, LEAST_SIZE[0] / FIRST_SIZE[0])
    sys.setswitchinterval(GIL_TURN)
    window = Window(
        State(source, settings, workers, runs), (round(FIRST_SIZE[0] * scale), round(FIRST_SIZE[1] * scale))
    )
    begin(window.state)
    try:
        window.run()
    finally:
        window.close()


@dataclass
class _Press:
    zone: Zone
    button: int
    began: Pair
    moved: bool = False
    taker: Mode | None = None  # the mode that took it


class Window:
    def __init__(self, state: State, size: tuple[int, int]) -> None:
        pygame.display.init()
        pygame.font.init()
        pygame.key.set_repeat(*KEY_REPEAT)
        self.frame = pygame.Window("stealthlab", size, resizable=True, allow_high_dpi=True)
        self.frame.minimum_size = LEAST_SIZE
        self.frame.set_icon(sphere(31, COLOURS.player))
        self.state, self.running, self.timeline, self.kept = state, True, Timeline(), KeptParts()
        self.pointer: Pair | None = None
        self.typing: Typing | None = None
        self._typed_over = state.live.document.draft
        self.tooltip: list[str] = []
        self._press: _Press | None = None
        self.ui = WindowUi(self.screen, 1, state, None, partial(self._edit, 1))
        self._draw(0)

    @property
    def screen(self) -> pygame.Surface:
        return self.frame.get_surface()

    @property
    def density(self) -> float:
        """Pixels to each of the desktop's units, in which SDL gives the window's size and the pointer's place."""
        return self.screen.width / self.frame.size[0]

    def _pixel_of(self, event: pygame.Event) -> Pair:
        return event.pos[0] * self.density, event.pos[1] * self.density

    def run(self) -> None:
        clock = pygame.Clock()
        while self.running:
            in_drag = bool(self._press and self._press.taker)  # when a move does not wait for a frame to be due
            # The pause comes before taking events, or they would wait it out.
            seconds = clock.tick(0 if in_drag else FRAME_RATE) / 1000
            events = pygame.event.get()
            if not events and self._animated and in_drag:
                events = [pygame.event.wait(1000 // FRAME_RATE), *pygame.event.get()]
            elif not events and not self._animated:
                event = pygame.event.wait(IDLE_WAIT)
                if event.type == pygame.NOEVENT and not self.state.file_sync.files_changed():
                    continue
                events = [event, *pygame.event.get()]
                clock.tick()  # no play passes while it is idle
            self.step(events, min(seconds, LONGEST_FRAME))

    def step(self, events: list[pygame.Event], seconds: float) -> None:
        """Act on some events, let time pass, and draw."""
        with one_frame():
            for event in events:
                self._handle(in_latin(event))
            self.state.update(seconds)
            self._draw(seconds)
            self.state.start_studies()

    def close(self) -> None:
        self.state.mode.leave()
        self.state.live.pool.close()
        self.frame.destroy()

    def _handle(self, event: pygame.Event) -> None:
        if self.typing and self._type(self.typing, event):
            return
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._ask_to_close()
        elif event.type == pygame.KEYUP:
            self.state.controls.held.discard(event.scancode)
        elif event.type == pygame.KEYDOWN:
            self._key(event)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.state.controls.held.clear()
        elif event.type == pygame.WINDOWLEAVE:
            self.pointer = None
        elif event.type == pygame.DROPFILE:
            self._drop(event.file)
        elif event.type == pygame.MOUSEMOTION:
            self._move(self._pixel_of(event))
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) and self.state.mode.takes_button(event):
            return
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._push(self._pixel_of(event), event.button)
        elif event.type == pygame.MOUSEBUTTONUP and self._press and self._press.button == event.button:
            self._release(self._press, self._pixel_of(event))
        elif event.type == pygame.MOUSEWHEEL and self.pointer and event.y:
            self._scroll(self.pointer, event.y)

    def _ask_to_close(self) -> None:
        if not self.state.prompt:
            self.state.file_sync.leave(partial(setattr, self, "running", False))

    def _drop(self, name: str) -> None:
        if Path(name).suffix.lower() in PICTURE_SUFFIXES and isinstance(self.state.mode, EditMode):
            self.state.mode.trace(Path(name).resolve())
        else:
            self.state.open(name)

    def _type(self, typing: Typing, event: pygame.Event) -> bool:
        taken = typing.handle(event)
        if not typing.open:
            self.typing = None
            if self.state.dialog == Dialog.BROWSE:
                self.state.dialog = None
        return taken

    def _key(self, event: pygame.Event) -> None:
        state, repeated = self.state, event.scancode in self.state.controls.held
        state.controls.held.add(event.scancode)
        name = action_for(event, state.mode.family)
        if isinstance(state.dialog, Menu) and name not in (None, "cancel"):  # a menu shows its keys, so they must work
            state.dismiss()
        if state.prompt:
            if name == "cancel" and not repeated:
                state.dismiss()
            elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and not repeated:
                state.answer(next(iter(state.prompt.answers.values())))
        elif not state.dialog and state.mode.takes_key(event):
            return
        elif name and (ACTIONS[name].repeats or not repeated) and (not state.dialog or name in DIALOG_ACTIONS):
            perform(name, state)

    def _zones_at(self, pixel: Pair) -> list[Zone]:
        """The topmost first."""
        return [zone for zone in reversed(self.ui.zones) if zone.rect.collidepoint(pixel)]

    @property
    def _zone_pointed_at(self) -> Zone | None:
        return next(iter(self._zones_at(self.pointer)), None) if self.pointer else None

    def _push(self, pixel: Pair, button: int) -> None:
        self.pointer = pixel
        zone = self._zone_pointed_at
        if zone and not self._press and (button == pygame.BUTTON_LEFT or zone.name == "view"):
            self._press = _Press(zone, button, pixel)
            if zone.drag:
                zone.drag(pixel, pixel)
            elif (
                zone.name == "view"
                and button == pygame.BUTTON_LEFT
                and self.state.mode.press(_within(zone, pixel), self.ui.point)
            ):
                self._press.taker = self.state.mode

    def _move(self, pixel: Pair) -> None:
        before, self.pointer, press = self.pointer or pixel, pixel, self._press
        if not press:
            return
        if press.taker:
            press.taker.drag(_within(press.zone, pixel), self.ui.point)
        elif press.zone.drag:
            press.zone.drag(press.began, pixel)
        elif press.zone.name == "view" and (press.moved or math.dist(pixel, press.began) > CLICK_SLOP * self.ui.point):
            x, y = before if press.moved else press.began
            press.moved = self.state.controls.view.dragging = True
            if press.button == pygame.BUTTON_LEFT:
                self.state.controls.view.drag(pixel[0] - x, pixel[1] - y, self.ui.point)
            else:
                self.state.controls.view.pan(pixel[0] - x, pixel[1] - y)

    def _release(self, press: _Press, pixel: Pair) -> None:
        self._press = None
        self.state.controls.view.scrubbing = self.state.controls.view.dragging = False
        if press.taker:
            press.taker.release()
        if press.taker or press.button != pygame.BUTTON_LEFT or press.moved or not press.zone.rect.collidepoint(pixel):
            return
        if press.zone.name == "view":
            self.state.mode.click(_within(press.zone, pixel), self.ui.point)
        elif press.zone.click:
            press.zone.click()

    def _scroll(self, pixel: Pair, clicks: float) -> None:
        for zone in self._zones_at(pixel):
            if zone.wheel:
                zone.wheel(clicks)
                return
            if zone.name == "view":
                self.state.controls.view.zoom(WHEEL_ZOOM**clicks, _within(zone, pixel))

    def _draw(self, seconds: float) -> None:
        state, screen = self.state, self.screen
        under = self._zone_pointed_at
        state.mode.point_at(_within(under, self.pointer) if under and self.pointer and under.name == "view" else None)
        layout, scene, notice = layout_of(screen.size, self.density), state.mode.scene(), state.notice
        its_dialog = Dialog.BROWSE if isinstance(self.typing, FileBrowser) else None
        is_stale = isinstance(self.typing, Entry) and state.live.document.draft != self._typed_over  # after a reload
        if self.typing and (self.typing.size != screen.size or state.dialog != its_dialog or is_stale):
            self.typing = None
        if state.dialog == Dialog.BROWSE and not self.typing:
            self.typing = FileBrowser(screen, layout.point, self.density, state.open)
        self.ui = WindowUi(screen, layout.point, state, self.pointer, partial(self._edit, layout.point))
        draw_window(self.ui, layout, scene, self.timeline, self.kept)
        if self.typing:
            self.typing.draw(screen, seconds)
        if state.wants_screenshot:
            state.wants_screenshot = False
            save_screenshot(screen, state)

        zone = None if self._press or self.typing else self._zone_pointed_at
        self.tooltip = list(zone.tip) if zone else []
        if zone and zone.name == "view" and self.pointer:
            self.tooltip = describe(state, scene, _within(zone, self.pointer), layout.point)
        if self.tooltip and self.pointer:
            draw_tooltip(self.ui, self.tooltip, self.pointer, layout.window)
        if self.frame.title != (title := f"{state.live.level.name} – stealthlab"):
            self.frame.title = title
        self.frame.flip()
        # The notice is the one that was drawn, so that one more frame follows to wipe it.
        self._animated = bool(
            (state.controls.playing and state.mode.is_ready)
            or state.mode.running.busy
            or self.typing
            or notice
            or state.notice
        )

    def _edit(self, point: float, rect: pygame.Rect, words: str, done: Callable[[str], object]) -> None:
        self.typing = Entry(self.screen, point, self.density, rect, words, done)
        self._typed_over = self.state.live.document.draft


def _within(zone: Zone, pixel: Pair) -> Pair:
    return pixel[0] - zone.rect.left, pixel[1] - zone.rect.top
