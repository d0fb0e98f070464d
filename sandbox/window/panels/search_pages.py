"""The pages that the modes of searches share: the search's settings and figures, and how each enemy fares."""

from functools import partial

from pygame import FRect

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.styles import DESCRIPTIONS, STYLES
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.window.ui.table import draw_headings, scrolled
from stealthlab.sandbox.window.ui.widgets import GAP, SMALL, cut, take
from stealthlab.sandbox.wording import percent, search_findings

FIELDS = ("searches", "samples", "seed")
STYLES_ABREAST = 3
NEW_SEED = 72  # points wide
FINDINGS, CHART = 140, 120  # points high; the chart at the most
HEADINGS = {"Killed in": 188, "Fights": 246, "Lost": 296}  # points from the left to each column's right
NOTE = "The share of playthroughs that kill each enemy, the fights with it in all the trees, and the share lost."


def draw_search_page(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    headings, fields = take(column, 16, 2), take(column, 28, 8)
    ui.button("seed", seed := fields.move_to(width=NEW_SEED, right=fields.right), with_key=False)
    headings.width = fields.width = seed.left - GAP - fields.left
    for name, heading, field in zip(FIELDS, cut(headings, 3), cut(fields, 3), strict=True):
        ui.text(name.capitalize(), heading.midleft, SMALL, COLOURS.muted)
        ui.number(f"{name}-field", field, getattr(state.live.settings, name), partial(_search_with, state, name))
    for first in range(0, len(STYLES), STYLES_ABREAST):
        styles = list(STYLES)[first : first + STYLES_ABREAST]
        choose = partial(_search_with, state, "style")
        ui.tabs("style", take(column, 24, 4), styles, state.live.settings.style, choose, DESCRIPTIONS)
    ui.say(column, DESCRIPTIONS[state.live.settings.style], size=SMALL, gap=10)
    if not state.live.results or column.height < FINDINGS:
        return
    ui.text("These describe the search, not the level", take(column, 18, 4).midleft, 12.5, bold=True)
    for label, value, detail in search_findings(state.live.results.summary):
        row = take(column, 18, 0)
        ui.text(label, row.midleft)
        ui.text(value, row.midright, anchor="midright", bold=True)
        ui.text(detail, take(column, 16).midleft, SMALL, COLOURS.muted, most=column.width)
    if state.live.results.summary["searches"] and column.height > 80:
        ui.text("Success against the sample budget", take(column, 18).midleft)
        _draw_budgets(ui, take(column, min(column.height, CHART)), state.live.results.summary)


def _search_with(state: State, name: str, value: object) -> None:
    state.search(**{name: value})


def _draw_budgets(ui: WindowUi, area: FRect, summary: Summary) -> None:
    steps = summary["success_by_budget"]
    for step, slot in zip(steps, cut(area, len(steps)), strict=True):
        share, samples, floor = step["successes"] / summary["searches"], step["samples"], slot.bottom - 16
        height = max(share * (slot.height - 32), 1)
        ui.fill(FRect(slot.left, floor - height, slot.width, height), COLOURS.chosen)
        ui.fill(FRect(slot.left, floor - height, slot.width, 1.5), COLOURS.accent)
        ui.text(percent(share), (slot.centerx, floor - height - 8), 10, COLOURS.muted, "center")
        budget = (
            f"{samples / 1e6:.3g}M" if samples >= 1e6 else f"{samples / 1e3:.3g}k" if samples >= 1e3 else str(samples)
        )
        ui.text(budget, (slot.centerx, floor + 9), 10, COLOURS.muted, "center")


def draw_enemies_page(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    if not state.live.level.enemies:
        ui.paragraph("This level has no enemies, so no player is ever seen.", column)
        return
    if not state.live.results:
        return
    ui.say(column, NOTE, size=SMALL, gap=6)
    records = state.live.results.summary["enemies"]
    draw_headings(ui, column, "Enemy", HEADINGS, inset=0, gap=2)
    for index, rect in scrolled(ui, column, len(records), state.controls, "enemies_top"):
        record = records[index]
        ui.text(record["name"], rect.midleft, 12.5, most=140)
        if record["alarm"]:
            ui.text("an alarm", (rect.left + HEADINGS["Lost"], rect.centery), 12.5, COLOURS.alarm, "midright")
            continue
        values = percent(record["killed"]["share"]), f"{record['fights_tried']:,}", percent(record["share_lost"])
        for value, edge in zip(values, HEADINGS.values(), strict=True):
            ui.text(value, (rect.left + edge, rect.centery), 12.5, anchor="midright")
