"""One frame: where each part of the window goes, and drawing them all."""

from typing import NamedTuple

import pygame
from pygame import FRect

from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.sandbox.draw import checklist
from stealthlab.sandbox.draw.legend import legends_height
from stealthlab.sandbox.draw.overlays.horde import Tool
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Family, Menu
from stealthlab.sandbox.window.modes.map_panel import draw_map_view, draw_warning_marks
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from stealthlab.sandbox.window.modes.tree import TreeMode
from stealthlab.sandbox.window.panels.floating import draw_dialog, draw_notice
from stealthlab.sandbox.window.panels.lanes import lanes_height
from stealthlab.sandbox.window.panels.menus import draw_menu
from stealthlab.sandbox.window.panels.mission import draw_mission_cards, has_checklist
from stealthlab.sandbox.window.panels.side import draw_side_panel
from stealthlab.sandbox.window.panels.timeline import Timeline
from stealthlab.sandbox.window.panels.top_bar import draw_heat_bar, draw_title_bar
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.questions.director import RunQuestionMode, draw_plot
from stealthlab.sandbox.window.questions.sweep import SweepMode, draw_sweep_charts
from stealthlab.sandbox.window.ui.widgets import SMALL, take
from stealthlab.sandbox.wording import counted

FIRST_SIZE, LEAST_SIZE = (1280, 800), (1024, 640)  # the desktop's units: pixels, unless the display is scaled
LEAST_POINT = 0.82  # of those units, at which the smallest window holds every control
ROOMY = (1600, 960)  # points: past this, a larger window has larger type rather than more room
TITLE_BAR, HEAT_BAR, SIDE_PANEL, TIMELINE = 44, 38, 332, 112  # points
MARGIN, AXIS_LABELS, MAP_BUTTON = 16, 44, 28


class Layout(NamedTuple):
    point: float  # pixels
    window: FRect  # this and the rest are in points
    title_bar: FRect
    heat_bar: FRect
    view: FRect
    timeline: FRect
    side_panel: FRect


def layout_of(pixels: tuple[int, int], density: float) -> Layout:
    size = pixels[0] / density, pixels[1] / density
    snug, roomy = (min(size[0] / width, size[1] / height) for width, height in (FIRST_SIZE, ROOMY))
    point = max(min(snug, 1), roomy, LEAST_POINT)
    window = FRect(0, 0, max(size[0], LEAST_SIZE[0]) / point, max(size[1], LEAST_SIZE[1]) / point)
    rest = window.copy()
    title_bar, heat_bar = take(rest, TITLE_BAR, 0), take(rest, HEAT_BAR, 0)
    side_panel = rest.move_to(width=SIDE_PANEL, right=rest.right)
    rest.width -= SIDE_PANEL
    view = take(rest, rest.height - TIMELINE, 0)
    return Layout(point * density, window, title_bar, heat_bar, view, rest, side_panel)


def draw_window(ui: WindowUi, layout: Layout, scene: Scene, timeline: Timeline, kept: KeptParts) -> None:
    state = ui.state
    pointer, ui.pointer = ui.pointer, None if state.dialog else ui.pointer  # nothing under a dialog lights up
    layout = _draw_map(ui, layout) if state.mode is state.map else _draw_level(ui, layout, scene, timeline, kept)
    title = state.live.document.draft.level.name, state.live.document.is_dirty, state.dialog
    kept.draw(ui, "title", layout.title_bar, title, lambda: draw_title_bar(ui, layout.title_bar))
    draw_side_panel(ui, layout.side_panel, kept)
    ui.pointer = pointer
    if state.notice:
        draw_notice(ui, state.notice, layout.view)
    elif state.file_sync.broken and state.mode is not state.map:
        draw_notice(
            ui,
            f"The file does not load as it now is, so the last good level stays.\n{state.file_sync.broken}",
            layout.view,
        )
    if isinstance(state.dialog, Menu):
        draw_menu(ui, state.dialog, layout.window)
    elif state.dialog:
        draw_dialog(ui, state.dialog, layout.window)


def _draw_map(ui: WindowUi, layout: Layout) -> Layout:
    """It has no heat maps and no time, so the picture and the panel take their room."""
    state, top = ui.state, layout.heat_bar.top
    view, panel = (
        FRect(part.left, top, part.width, layout.window.bottom - top) for part in (layout.view, layout.side_panel)
    )
    if picture := state.map.drawn():
        margins = [points * ui.point for points in (MARGIN, MARGIN + MAP_BUTTON, MARGIN, MARGIN)]
        camera = state.controls.view.frame(ui.pixels(view).size, picture.size, tuple(margins), None, None)
        draw_map_view(ui, view, camera, state.map)
        _draw_map_button(ui, view)
    return layout._replace(view=view, side_panel=panel)


def _draw_map_button(ui: WindowUi, view: FRect) -> None:
    """With the number of warnings beside it."""
    button = ui.buttons(["map"], FRect(view.left, view.top + 8, view.width - MARGIN, MAP_BUTTON - 4), from_right=True)
    if count := len(ui.state.map.marks.warnings):
        ui.text(counted(count, "warning"), (button.left - 8, button.centery), SMALL, COLOURS.warning, "midright")


def _draw_level(ui: WindowUi, layout: Layout, scene: Scene, timeline: Timeline, kept: KeptParts) -> Layout:
    state, lanes = ui.state, lanes_height(ui.state.mode)
    layout = layout._replace(
        view=layout.view.move_to(height=layout.view.height - lanes),
        timeline=layout.timeline.move_to(top=layout.timeline.top - lanes, height=layout.timeline.height + lanes),
    )
    if isinstance(state.mode, SweepMode) and (swept := state.mode.found):
        part = state.mode.part
        kept.draw(ui, "charts", layout.view, (swept, part), lambda: draw_sweep_charts(ui, layout.view, swept, part))
    elif isinstance(state.mode, RunQuestionMode) and (plot := state.mode.plot()):
        kept.draw(ui, "charts", layout.view, plot.lines, lambda: draw_plot(ui, layout.view, plot))
    else:
        _draw_view(ui, layout.view, scene)
    switches = state.mode.heat.kinds, state.mode.heat.alpha, state.mode.hides_results, state.dialog
    kept.draw(ui, "heat", layout.heat_bar, switches, lambda: draw_heat_bar(ui, layout.heat_bar))
    timeline.draw(ui, layout.timeline, scene)
    return layout


def _draw_view(ui: WindowUi, area: FRect, scene: Scene) -> None:
    state, rect, top = ui.state, ui.pixels(area), ui.state.mode.time_axis
    others = bool(scene.tree and scene.tree.colouring != "plain") + bool(scene.run and Tool.FLOW in scene.run.tools)
    others += state.controls.shows_attempts and isinstance(state.mode, PlaythroughMode)  # whose belief comes later
    side, legends = (MARGIN + AXIS_LABELS * bool(top)) * ui.point, max(len(state.mode.heat.shown) + others, 1)
    beside = (checklist.WIDTH + MARGIN / 2) * has_checklist(state.mode)
    is_map = bool(state.map.survey) and not state.mode.hides_results
    above = (MARGIN + MAP_BUTTON * is_map) * ui.point
    margins = side + beside * ui.point, above, side, legends_height(legends, rect.width, ui.point)
    focus = state.mode.focus if state.controls.view.following else None
    camera = state.controls.view.frame(rect.size, state.live.painter.level.size, margins, top, focus)
    ui.screen.blit(state.live.painter.paint(scene, camera, ui.point), rect)
    ui.zone(area, "view")
    if is_map:
        if not camera.tilt:
            draw_warning_marks(ui, area, camera, state.map)
        _draw_map_button(ui, area)
    if beside:
        height = area.height - MARGIN - margins[3] / ui.point
        draw_mission_cards(ui, FRect(area.left + MARGIN * 0.75, area.top + MARGIN, checklist.WIDTH, height), scene)
    if state.mode.family != Family.SEARCH:
        return
    if state.controls.query.cell and not isinstance(state.mode, TreeMode):
        low, high = (
            camera.project(*corner) + rect.topleft
            for corner in (state.controls.query.cell[:2], state.controls.query.cell[2:])
        )
        ui.screen.set_clip(rect)
        for colour, margin, width in ((COLOURS.backdrop, 8, 4), (COLOURS.white, 6, 2)):
            pygame.draw.rect(ui.screen, colour, pygame.Rect(*low, *(high - low)).inflate(margin, margin), width)
        ui.screen.set_clip(None)
    if state.live.results and not state.live.level.enemies and not (state.notice or state.file_sync.broken):
        hint = " Press A to see it played under the Director." * is_directors_level(state.live.level)
        draw_notice(ui, f"This level has no enemies.{hint}", area)
