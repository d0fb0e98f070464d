"""The timeline along the bottom, with the playback buttons."""

from collections.abc import Hashable

import numpy as np
import pygame
from pygame import FRect

from stealthlab.sandbox.draw.camera import Camera, Pair
from stealthlab.sandbox.draw.canvas import Canvas, new_surface
from stealthlab.sandbox.draw.line_chart import round_marks
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.symbols import INKS, symbol
from stealthlab.sandbox.draw.text import width_of, write
from stealthlab.sandbox.draw.theme import COLOURS, faded
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.panels.lanes import NAMES, EnemyLanes, can_have_lanes, lanes_height
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.widgets import SMALL, take

INSET, MARKS_ROW, LABELS_ROW = 10, 16, 15  # points, inside the track
LABEL_SPACING = 64  # points, at the least
LEAST_NAME = 36  # points; with less room, a milestone has only its symbol
FRACTIONS = {0.25: "¼", 0.5: "½"}


class Timeline:
    def __init__(self) -> None:
        self._picture: tuple[Hashable, pygame.Surface] | None = None
        self._lanes = EnemyLanes()

    def draw(self, ui: WindowUi, area: FRect, scene: Scene) -> None:
        mode, column = ui.state.mode, area.inflate(-20, -16)
        ui.fill(area, COLOURS.panel)
        ui.fill(area.move_to(height=1), COLOURS.rule)
        _draw_controls(ui, take(column, 28))
        whole, height = column.copy(), lanes_height(mode)
        if height:
            ui.fill(whole, COLOURS.backdrop)
            column.update(column.left + NAMES, column.top, column.width - NAMES, column.height - height)
        track = ui.pixels(column)
        key = mode, mode.subject, mode.length, track.size
        if not self._picture or self._picture[0] != key:
            self._picture = key, _picture_of(mode, track.size, ui.point)
        ui.screen.blit(self._picture[1], track)
        if not mode.length:
            return
        rail = column.inflate(-2 * INSET, 0)
        x = rail.left + mode.position / mode.length * rail.width
        if ui.state.mode.heat.around_now and mode.unit == "s":
            reach = ui.state.mode.heat.alpha / mode.length * rail.width
            ui.plate(FRect(x - reach, rail.top, 2 * reach, rail.height).clip(rail), faded(COLOURS.accent, 0.16), 0)

        def scrub(pressed: Pair, pointer: Pair) -> None:
            ui.state.controls.view.scrubbing = True
            mode.seek((pointer[0] / ui.point - rail.left) / rail.width * mode.length)

        ui.zone(column, "timeline", drag=scrub, wheel=lambda clicks: mode.step(-1 if clicks > 0 else 1))
        if height:
            lanes = whole.move_to(top=column.bottom, height=height)
            self._lanes.draw(ui, lanes, rail, scene)
            ui.zone(lanes.move_to(left=rail.left, width=rail.width), "lanes-rail", drag=scrub)
            ui.fill(FRect(x - 0.5, lanes.top, 1, height), COLOURS.white)
        ui.fill(FRect(x - 1, rail.top, 2, rail.height - LABELS_ROW), COLOURS.white)
        ui.stamp(dot(round(10 * ui.point), COLOURS.white), (x, rail.bottom - LABELS_ROW))


def _draw_controls(ui: WindowUi, row: FRect) -> None:
    state, mode = ui.state, ui.state.mode
    right = ui.buttons(["start", "back"], row).right
    ui.button("play", FRect(right + 4, row.top, 40, row.height), "pause" if state.controls.playing else "play")
    right = ui.buttons(["forward", "end"], row.move_to(left=right + 48)).right
    right = ui.buttons(["previous", "next"], row.move_to(left=right + 12)).right
    right = ui.buttons(["slower"], row.move_to(left=right + 12), square=22).right
    timed = mode.unit == "s"
    speed, width = (f"{FRACTIONS.get(mode.speed, mode.speed)}×", 36) if timed else (f"{mode.speed:,}/s", 62)
    ui.text(speed, (right + width / 2, row.centery), anchor="center")
    right = ui.buttons(["faster"], row.move_to(left=right + width), square=22).right
    if can_have_lanes(mode):
        row.width = ui.buttons(["lanes"], row, from_right=True).left - 8 - row.left
    digits = ",.1f" if timed else ",.0f"
    total = ui.text(f" / {mode.length:{digits}} {mode.unit}", row.midright, colour=COLOURS.muted, anchor="midright")
    ui.text(f"{mode.position:{digits}}", total.midleft, anchor="midright", bold=True)
    room = total.left - ui.width_of(f"{mode.length:{digits}}", bold=True) - right - 28
    caption = mode.caption()
    if ui.width_of(caption) <= room:
        ui.text(caption, (right + 14, row.centery))
    else:
        lines = ui.lines_of(caption, room, SMALL)[:2]
        for index, line in enumerate(lines):
            ui.text(line, (right + 14, row.centery + 1.4 * SMALL * (index - (len(lines) - 1) / 2)), SMALL)


def _picture_of(mode: Mode, size: tuple[int, int], point: float) -> pygame.Surface:
    surface = new_surface(size)
    surface.fill(COLOURS.backdrop)
    if not mode.length:
        return surface
    left, top, bottom = INSET * point, MARKS_ROW * point, size[1] - LABELS_ROW * point
    scale = (size[0] - 2 * left) / mode.length  # pixels a unit
    least = max(LABEL_SPACING * point / scale, 0.1 if mode.unit == "s" else 1)
    for position in round_marks(mode.length, least):
        x = left + position * scale
        surface.fill(COLOURS.card, (x, 0, 1, bottom))
        if x < size[0] - 2 * left:
            write(surface, f"{position:,.10g}", (x, bottom + 8 * point), 10.5 * point, COLOURS.muted, "center")
    surface.fill(COLOURS.rule, (left, bottom, size[0] - 2 * left, 1))
    if not (track := mode.track()):
        return surface

    curve = np.stack([left + track.curve[0] * scale, bottom - track.curve[1] * (bottom - top)], axis=1)
    shading = pygame.Surface(size, pygame.SRCALPHA)
    pygame.draw.polygon(shading, faded(track.colour, 0.13), [(left, bottom), *curve.tolist(), (curve[-1, 0], bottom)])
    for start, end, colour in track.bands:
        shading.fill(colour, (left + start * scale, 0, max((end - start) * scale, 2), bottom))
    surface.blit(shading)
    canvas = Canvas(surface, Camera(size, (0, 0), 1, (0, 0)), point)  # a metre to a pixel
    canvas.path(curve, track.colour, 1.6)
    title = write(surface, track.curve_name, (left + 8 * point, top + 10 * point), 10.5 * point, track.colour)
    if track.meter:
        meter = np.stack([left + track.meter[0] * scale, bottom - track.meter[1] * (bottom - top)], axis=1)
        canvas.wash([np.vstack([(left, bottom), meter, (meter[-1, 0], bottom)])], faded(COLOURS.suspicion, 0.35))
        canvas.path(meter, COLOURS.suspicion, 1.6)
        write(surface, "highest meter", (title.right + 10 * point, title.centery), 10.5 * point, COLOURS.suspicion)
    for mark_at, positions in track.marks:
        xs = np.unique(np.rint(left + positions * scale))
        mark = mark_at(round((9 if len(xs) < size[0] / (30 * point) else 4) * point))
        canvas.stamp(mark, np.stack([xs, np.full(len(xs), top / 2)], axis=1))
    free, radius = 0.0, 7.5 * point
    for position, name, words in track.milestones:
        x = left + position * scale
        canvas.stamp(symbol(name, round(2 * radius), lit=name in ("alert", "found", "takedown")), (x, top / 2))
        if (room := x - radius - 2 * point - free) >= min(width_of(words, 10 * point), LEAST_NAME * point):
            write(surface, words, (free + room, top / 2), 10 * point, INKS[name], "midright", most=room)
        free = x + radius + 3 * point
    return surface
