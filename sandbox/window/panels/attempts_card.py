"""How hard the level is: how the attempts end, and how that goes from a newcomer to an expert."""

from functools import partial

import numpy as np
from pygame import FRect

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.measures import AttemptFigure
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, new_surface
from stealthlab.sandbox.draw.sprites import dot
from stealthlab.sandbox.draw.theme import COLOURS, FIGURE_INKS, faded
from stealthlab.sandbox.window.controls import Shown
from stealthlab.sandbox.window.listing import ENDING_OF
from stealthlab.sandbox.window.modes.playthrough import CrowdMode, PlaythroughMode
from stealthlab.sandbox.window.panels.window_ui import KeptParts, WindowUi
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.window.ui.widgets import SMALL, take
from stealthlab.sandbox.wording import NOTHING, counted, interval_of, percent
from stealthlab.sandbox.wording.attempts import (
    ATTEMPTS_TITLE,
    FIGURE_LABELS,
    FIGURE_MEANINGS,
    NOT_VALIDATED,
    attempts_line,
    horizon_line,
)
from stealthlab.sandbox.wording.studies.figures import change_cell, value_of

HEIGHT, ROW, CURVE_WIDTH = 130, 19, 100  # points
VALUE_EDGE = 114  # points from the left of a row to the right of its share


def draw_attempts_card(ui: WindowUi, card: FRect, kept: KeptParts) -> None:
    """After an edit the last figures stay, dimmed, until the first new ones come."""
    live, inner = ui.state.live, card.inflate(-20, -12)
    ui.plate(card, COLOURS.card)
    head = take(inner, 20, 3)
    if mistakes := live.document.draft.faults[0]:
        ui.text(f"{counted(len(mistakes), 'mistake')} to mend", head.midleft, 14, COLOURS.warning, bold=True)
        ui.paragraph("\n".join(f"{m.key}: {m.cause}" for m in mistakes), inner, 12.5, COLOURS.text)
        return
    played = live.played.summary if live.played else None
    is_fresh = bool(live.is_current and live.results and live.results.played)
    title = ui.text(ATTEMPTS_TITLE, head.midleft, 14, bold=True)
    ui.zone(head, "attempts", [ATTEMPTS_TITLE, "Each figure is a share of all attempts.", NOT_VALIDATED])
    if not (is_fresh or live.expects_attempts):
        ui.paragraph(why_no_attempts(ui.state), inner, 12.5)
        return
    words = attempts_line(played) if played and is_fresh else "before this change" if played else "after the searches"
    ui.text(words, head.midright, SMALL, COLOURS.muted, "midright", most=head.right - title.right - 8)

    def draw() -> None:
        rows = inner.move_to(width=inner.width - CURVE_WIDTH - 4)
        for key in FIGURE_LABELS:
            _draw_figure(ui, take(rows, ROW, 0), key, played, is_fresh)
        _draw_curve(ui, inner.move_to(width=CURVE_WIDTH, right=inner.right), played, is_fresh)

    body = FRect(card.left, head.bottom, card.width, card.bottom - head.bottom)
    kept.draw(ui, "attempts", body, (live.played, is_fresh, ui.state.baseline.slot.value), draw)


def why_no_attempts(state: State) -> str:
    if not state.live.settings.attempts:
        return "No attempts are asked for. Set their number on the Settings page."
    if state.live.job.is_saved:
        return "These results were saved without attempts. F5 analyses the level again, with simulated players."
    return "No attempts were played. F5 plays them."


def _draw_figure(ui: WindowUi, row: FRect, key: str, played: Summary | None, is_fresh: bool) -> None:
    label, share = FIGURE_LABELS[key], percent(played[key]["share"]) if played else NOTHING
    if played and ui.hovers(row):
        ui.plate(row.move_to(left=row.left - 4), COLOURS.hover)
    ui.stamp(dot(round(7 * ui.point), FIGURE_INKS[key]), (row.left + 4, row.centery))
    ui.text(label, (row.left + 13, row.centery), 12.5, COLOURS.muted)
    ink = COLOURS.text if is_fresh else COLOURS.faint
    ui.text(share, (row.left + VALUE_EDGE, row.centery), 14, ink, "midright", bold=True)
    if not played:
        return
    tip = [f"{label}: {share}", FIGURE_MEANINGS[key], interval_of(played[key])]
    tip += filter(None, [horizon_line(played) * (key == "gave_up")])
    low, high = played[key]["interval"]
    beside, colour = f"{100 * low:.0f}–{high:.0%}", COLOURS.muted if is_fresh else COLOURS.faint
    name, changed = AttemptFigure(key), ui.state.baseline.slot.value
    if changed and is_fresh and (change := changed.figures.get(name)):
        words = change_cell(name, change)
        tip.append(f"Since the save: {value_of(name, change.before)} → {value_of(name, change.after)}, {words}")
        if change.beyond_noise:
            beside, colour = words, COLOURS.accent
    ui.text(beside, (row.left + VALUE_EDGE + 6, row.centery + 1), 10.5, colour, most=row.width - VALUE_EDGE - 6)
    ui.zone(row, key, [*tip, "Click to list them"], click=partial(_list, ui.state, key))


def _list(state: State, key: str) -> None:
    if not isinstance(state.mode, CrowdMode):
        state.switch(PlaythroughMode)
    state.show(Shown.ATTEMPTS)
    state.controls.list_by(ending=ENDING_OF[key])


def _draw_curve(ui: WindowUi, area: FRect, played: Summary | None, is_fresh: bool) -> None:
    """Each figure against skill. One that is 0 throughout is left out."""
    plot, curve = area.move_to(height=area.height - 14), played["curve"] if played else []
    ui.text("newcomer", (area.left, area.bottom - 5), 10, COLOURS.faint)
    ui.text("expert", (area.right, area.bottom - 5), 10, COLOURS.faint, "midright")
    rect, inset = ui.pixels(plot), 5 * ui.point
    surface, span = new_surface(rect.size), np.subtract(rect.size, 2 * inset)
    surface.fill(COLOURS.panel)
    canvas = Canvas(surface, Camera(rect.size, (0, 0), 1, (0, 0)), ui.point)  # a metre to a pixel
    for share in (0, 0.5, 1):
        surface.fill(COLOURS.rule, (inset, inset + share * span[1], span[0], 1))
    if played:
        surface.fill(COLOURS.faint, (inset + played["skill"] * span[0], 0, 1, rect.height))
    for key in reversed(FIGURE_LABELS):
        if any(point[key]["count"] for point in curve):
            places = inset + span * [(point["skill"], 1 - point[key]["share"]) for point in curve]
            colour = faded(FIGURE_INKS[key], 1 if is_fresh else 0.35)
            canvas.path(places, colour, 1.6)
            canvas.stamp(dot(round(4 * ui.point), colour), places)
    ui.screen.blit(surface, rect)
    for point in curve:
        skill = point["skill"]
        figures = [f"{label}: {percent(point[key]['share'])}" for key, label in FIGURE_LABELS.items()]
        band = plot.move_to(width=plot.width / 6, left=plot.left + skill * plot.width * 5 / 6)
        tip = [attempts_line(point), *figures, "Click to play at this skill"]
        ui.zone(band, "skill", tip, click=partial(ui.state.search, skill=skill))
