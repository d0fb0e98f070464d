"""The pages that the modes of searches share: how each enemy fares, the settings, and the searches' figures."""

from functools import partial

from pygame import FRect

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.styles import DESCRIPTIONS, STYLES
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.findings import TILE, draw_findings
from stealthlab.sandbox.window.panels.mission_page import draw_mission_page
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.state import State
from stealthlab.sandbox.window.ui.table import draw_headings, scrolled
from stealthlab.sandbox.window.ui.widgets import GAP, SMALL, cut, take
from stealthlab.sandbox.wording import percent, search_findings, why_no_path
from stealthlab.sandbox.wording.attempts import (
    CATCH_HEADINGS,
    NOT_VALIDATED,
    SEARCHES_NOTE,
    SEARCHES_TITLE,
    catch_row,
    catchers,
)

FIELDS = ("searches", "samples", "seed")
STYLES_ABREAST = 4
NEW_SEED = 72  # points wide
FINDINGS, CHART = 80, 120  # points high; the chart at the most
CATCH_COLUMNS = dict(zip(CATCH_HEADINGS[1:], (226, 296), strict=True))  # points from the left to each one's right
FIGHT_COLUMNS = {"Killed in": 188, "Fights": 246, "Lost": 296}
CATCH_NOTE = "The share of all attempts that each enemy spots first, and the share that it ends."
FIGHT_NOTE = "In the searches: the share of playthroughs that kill it, its fights in all the trees, and the share lost."


def draw_settings_page(ui: WindowUi, column: FRect) -> None:
    state, settings = ui.state, ui.state.live.settings
    for title, heading in zip(("Attempts", "Skill, from 0 to 1"), cut(take(column, 16, 2), 2), strict=True):
        ui.text(title, heading.midleft, SMALL, COLOURS.muted)
    count, skill = cut(take(column, 28, 6), 2)
    ui.number("attempts-field", count, settings.attempts, partial(_search_with, state, "attempts"))
    tip = ["0 is a newcomer, and 1 has learnt the level", "Click, type a number, and press Enter"]
    ui.field("skill-field", skill, f"{settings.skill:g}", partial(_set_skill, state), tip)
    ui.say(column, NOT_VALIDATED, size=SMALL, gap=10)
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


def _set_skill(state: State, words: str) -> None:
    try:
        skill = float(words.replace(",", "."))
    except ValueError:
        state.tell(f"{words!r} is not a number from 0 to 1.")
    else:
        if skill != state.live.settings.skill:
            state.search(skill=skill)


def draw_searches_page(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    ui.text(SEARCHES_TITLE, take(column, 18, 2).midleft, 14, bold=True)
    if reason := state.live.latest and why_no_path(state.live.latest.summary):
        ui.say(column, reason, COLOURS.warning)
    else:
        ui.say(column, SEARCHES_NOTE, size=SMALL, gap=6)
        draw_findings(ui, take(column, 2 * TILE + 4, 8))
    if not state.live.results or column.height < FINDINGS:
        return
    ui.text("These describe the search, not the level", take(column, 18, 4).midleft, 12.5, bold=True)
    is_roomy = column.height > FINDINGS + CHART
    for label, value, detail in search_findings(state.live.results.summary):
        row = take(column, 18, 0)
        ui.text(label, row.midleft)
        ui.text(value, row.midright, anchor="midright", bold=True)
        ui.zone(row, label, [f"{label}: {value}", detail])
        if is_roomy:
            ui.text(detail, take(column, 16).midleft, SMALL, COLOURS.muted, most=column.width)
    if state.live.results.summary["searches"] and column.height > 74:
        take(column, 0, 4)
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
    if mission := state.live.results and state.live.results.summary["mission"]:
        for (of_steps, title), rect in zip(
            {True: "Steps", False: "Enemies"}.items(), cut(take(column, 22), 2), strict=True
        ):
            ui.face(rect, of_steps == state.controls.shows_steps)
            ui.text(title, rect.center, SMALL, anchor="center")
            ui.zone(rect, "mission", click=partial(setattr, state.controls, "shows_steps", of_steps))
        if state.controls.shows_steps:
            draw_mission_page(ui, column, mission)
            return
    if not state.live.level.enemies:
        ui.paragraph("This level has no enemies, so no player is ever seen.", column)
        return
    if not state.live.results:
        return
    if played := state.live.results.played:
        titles = {False: "Against attempts", True: "In the searches"}
        for (of_searches, title), rect in zip(titles.items(), cut(take(column, 22), 2), strict=True):
            ui.face(rect, of_searches == state.controls.enemies_in_searches)
            ui.text(title, rect.center, SMALL, anchor="center")
            ui.zone(rect, "enemies", click=partial(setattr, state.controls, "enemies_in_searches", of_searches))
    if played and not state.controls.enemies_in_searches:
        _draw_catches(ui, column, played.summary)
    else:
        _draw_fights(ui, column, state.live.results.summary)


def _draw_catches(ui: WindowUi, column: FRect, played: Summary) -> None:
    ui.say(column, CATCH_NOTE, size=SMALL, gap=2)
    draw_headings(ui, column, "Enemy", CATCH_COLUMNS, inset=0, gap=2)
    records = catchers(played)
    for index, rect in scrolled(ui, column, len(records), ui.state.controls, "enemies_top"):
        name, *values = catch_row(records[index])
        ui.text(name, rect.midleft, 12.5, most=170)
        for value, edge in zip(values, CATCH_COLUMNS.values(), strict=True):
            ink = COLOURS.faint if value == percent(0) else COLOURS.text
            ui.text(value, (rect.left + edge, rect.centery), 12.5, ink, "midright")


def _draw_fights(ui: WindowUi, column: FRect, summary: Summary) -> None:
    records, alerts = summary["enemies"], summary["mission"]["alerts"] if summary["mission"] else []
    alarms = {one["name"]: f"alerted in {percent(one['searches']['share'])}" for one in alerts}
    ui.say(column, FIGHT_NOTE, size=SMALL, gap=2)
    draw_headings(ui, column, "Enemy", FIGHT_COLUMNS, inset=0, gap=2)
    for index, rect in scrolled(ui, column, len(records), ui.state.controls, "enemies_top"):
        record = records[index]
        ui.text(record["name"], rect.midleft, 12.5, most=140)
        if record["alarm"]:
            words = alarms.get(record["name"], "an alarm")
            ui.text(words, (rect.left + FIGHT_COLUMNS["Lost"], rect.centery), 12.5, COLOURS.alarm, "midright")
            continue
        values = percent(record["killed"]["share"]), f"{record['fights_tried']:,}", percent(record["share_lost"])
        for value, edge in zip(values, FIGHT_COLUMNS.values(), strict=True):
            ui.text(value, (rect.left + edge, rect.centery), 12.5, anchor="midright")
