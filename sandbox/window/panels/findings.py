"""The verdict on stealth, the figures of the ways that were found, and what the edits changed."""

from functools import partial

from pygame import FRect

from stealthlab.engine.level.director_parts import is_directors_level
from stealthlab.planner.proof.answers import Reason, Stealth
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.measures import Figure
from stealthlab.planner.studies.noise import Change
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.questions.change import ChangeMode, outcome_line
from stealthlab.sandbox.window.questions.stealth import INKS, StealthMode
from stealthlab.sandbox.window.ui.widgets import SMALL, cut, take
from stealthlab.sandbox.wording import (
    NOT_PLAYED,
    NOTHING,
    Finding,
    counted,
    figure,
    level_findings,
    some_of,
)
from stealthlab.sandbox.wording.proof import (
    dead_ends_line,
    has_ladder,
    ladder_lines,
    means_figure,
    slack_figure,
    slack_line,
    verdict_detail,
    verdict_title,
)
from stealthlab.sandbox.wording.studies.figures import change_cell, value_of

TILE = 52  # points high
TILES = {
    "Never seen": Figure.NEVER_SEEN,
    "Kills": Figure.KILLS,
    "Health lost": Figure.HEALTH_LOST,
    "Lowest health": Figure.LOWEST_HEALTH,
    "Completion time": Figure.COMPLETION_TIME,
    "Packs used": Figure.PACKS_USED,
}


def draw_verdict(ui: WindowUi, card: FRect) -> None:
    verdict, inner = ui.state.verdict, card.inflate(-20, 0)
    ui.face(card)
    first, second, room = (inner.left, card.top + 16), (inner.left, card.top + 35), inner.width
    if summary := verdict.summary:
        saved = verdict.when_saved
        ui.text(verdict_title(summary), first, 15, INKS[summary["stealth"]], bold=True)
        if slack := slack_figure(summary).replace("at least ", "≥ ") or "…" * (not verdict.proven):
            value = ui.text(slack, (inner.right, first[1]), 15, anchor="midright", bold=True)
            ui.text("slack", (value.left - 5, first[1] + 1), SMALL, COLOURS.muted, "midright")
        if is_directors_level(ui.state.live.level):
            ui.text(NOT_PLAYED, second, SMALL, COLOURS.warning, most=room)
        elif saved and _in_brief(saved) != _in_brief(summary):
            ui.text(f"When saved: {_in_brief(saved)}", second, SMALL, COLOURS.accent, most=room)
        else:
            ui.text(_reason(summary), second, SMALL, COLOURS.muted, most=room)
        tip = [
            verdict_title(summary),
            verdict_detail(summary),
            *filter(None, [slack_line(summary), *ladder_lines(summary), dead_ends_line(summary)]),
        ]
        tip += [NOT_PLAYED] * bool(summary["unplayed"])
    else:
        title = "Proving stealth…" if verdict.is_coming else "Stealth is not worked out"
        before = f"Before this edit: {_in_brief(verdict.last)}" if verdict.last else ""
        ui.text(title, first, 15, COLOURS.muted, bold=True)
        ui.text(verdict.slot.fault or before, second, SMALL, COLOURS.faint, most=room)
        tip = [StealthMode.asks]
    ui.zone(card, "verdict", [*tip, "Click for the proof"], click=partial(ui.state.switch, StealthMode))


def _in_brief(summary: Summary) -> str:
    rung = f", clean {summary['clean']}" * (summary["clean"] != summary["stealth"])
    return summary["stealth"] + rung + (f", slack {slack}" if (slack := slack_figure(summary)) else "")


def _reason(summary: Summary) -> str:
    if summary["stealth"] == Stealth.POSSIBLE:
        dead_ends = f"; {counted(len(summary['dead_ends']), 'dead end')}" * bool(summary["dead_ends"])
        if has_ladder(summary) and summary["clean"] == Stealth.POSSIBLE:
            return f"Clean too. The fastest way takes {summary['fastest']:.1f} s{dead_ends}"
        if has_ladder(summary):
            lead = "Not clean" if summary["clean"] == Stealth.IMPOSSIBLE else "Maybe clean"
            return f"{lead}. Found with {means_figure(summary)}{dead_ends}"
        return f"The fastest way found takes {summary['fastest']:.1f} s{dead_ends}"
    if doubt := summary["doubt"]:
        return (
            "The doubt is at ({:.1f}, {:.1f})".format(*doubt["at"]) if doubt["at"] else "No way was found or ruled out"
        )
    return {
        Reason.WALLED_OFF: "The goal is walled off",
        Reason.LOCKED: f"Locked: no way to {some_of(summary['out_of_reach'] or ['the goal'])}",
        Reason.NEEDS_SIGHTING: "It needs an enemy's fall or an alert",
        Reason.HORIZON: f"The goal is too far for the horizon of {figure(summary['grid']['horizon'], 's')}",
        Reason.WATCHED: f"The way is closed by {some_of(summary['blockers'])}",
    }[summary["reason"]]


def draw_findings(ui: WindowUi, area: FRect) -> None:
    results, changed = ui.state.live.latest, ui.state.baseline.slot.value
    findings = level_findings(results.summary) if results else [Finding(label, NOTHING) for label in TILES]
    tiles = [*cut(take(area, TILE, 4), 3), *cut(area, 3)]
    for finding, name, tile in zip(findings, TILES.values(), tiles, strict=True):
        _draw_tile(ui, tile, finding, name, changed.difference.figures.get(name) if changed else None)


def _draw_tile(ui: WindowUi, tile: FRect, finding: Finding, name: Figure, change: Change | None) -> None:
    label, value, detail = finding
    ui.plate(tile, COLOURS.card)
    ui.text(label, (tile.left + 7, tile.top + 11), 10.5, COLOURS.muted)
    number = ui.text(value, (tile.left + 7, tile.top + 28), 17, bold=True, most=tile.width - 12)
    kind, tip = detail.partition(";")[0] if ";" in detail else "", [f"{label}: {value}", detail]
    if number.right + 3 + ui.width_of(kind, 10) < tile.right:
        ui.text(kind, (number.right + 3, tile.top + 31), 10, COLOURS.faint)
    if change and change.amount is not None:
        words, is_real = change_cell(name, change), change.beyond_noise
        colour, lead = COLOURS.accent if is_real else COLOURS.faint, "mean " * (is_real and kind == "median")
        ui.text(lead + words, (tile.left + 7, tile.bottom - 8), 10.5, colour, bold=is_real)
        tip.append(f"Mean since the save: {value_of(name, change.before)} → {value_of(name, change.after)}, {words}")
    ui.zone(tile, label, tip if detail else ())


def draw_change_row(ui: WindowUi, row: FRect) -> None:
    """In the editor: whether the edits made a difference, and the switch for its map."""
    state, changed = ui.state, ui.state.baseline.slot.value
    row = row.move_to(width=ui.buttons(["difference"], row, from_right=True).left - row.left - 4)
    words = (
        state.baseline.obstacle or "Comparing with the save…"
        if state.live.document.is_dirty
        else "No edits since the save."
    )
    colour = COLOURS.accent if changed and not changed.leading.within_noise else COLOURS.muted
    ui.face(row)
    ui.text(
        outcome_line(changed) if changed else words, (row.left + 7, row.centery), SMALL, colour, most=row.width - 10
    )
    ui.zone(row, "change", [ChangeMode.asks, "Click for the table"], click=partial(state.switch, ChangeMode))
