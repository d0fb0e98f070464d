"""The tiles that say what the playthroughs found, and how each has moved since the level was saved."""

from functools import partial

from pygame import FRect

from stealthlab.planner.studies.measures import Figure
from stealthlab.planner.studies.noise import Change
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.questions.change import ChangeMode, outcome_line
from stealthlab.sandbox.window.ui.widgets import SMALL, cut, take
from stealthlab.sandbox.wording import NOTHING, Finding, counted, level_findings, why_no_path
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


def draw_findings(ui: WindowUi, area: FRect) -> None:
    results, changed, mistakes = (
        ui.state.live.latest,
        ui.state.baseline.slot.value,
        ui.state.live.document.draft.faults[0],
    )
    reason = "\n".join(f"{m.key}: {m.cause}" for m in mistakes) or (results and why_no_path(results.summary))
    if reason:
        ui.plate(area, COLOURS.card)
        inner = area.inflate(-20, -12)
        title = f"{counted(len(mistakes), 'mistake')} to mend" if mistakes else "No playthrough was found"
        ui.text(title, take(inner, 20, 2).midleft, 14, COLOURS.warning, bold=True)
        ui.paragraph(reason, inner, 12.5, COLOURS.text)
        return
    findings = level_findings(results.summary) if results else [Finding(label, NOTHING) for label in TILES]
    tiles = [*cut(take(area, TILE, 4), 3), *cut(area, 3)]
    for finding, name, tile in zip(findings, TILES.values(), tiles, strict=True):
        _draw_tile(ui, tile, finding, name, changed.difference.figures[name] if changed else None)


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
    colour = COLOURS.accent if changed and not changed.difference.within_noise else COLOURS.muted
    ui.face(row)
    ui.text(
        outcome_line(changed) if changed else words, (row.left + 7, row.centery), SMALL, colour, most=row.width - 10
    )
    ui.zone(row, "change", [ChangeMode.asks, "Click for the table"], click=partial(state.switch, ChangeMode))
