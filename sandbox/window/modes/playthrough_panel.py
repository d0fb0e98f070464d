"""The page that lists, sorts and filters playthroughs."""

import math
from functools import partial

from pygame import FRect

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.listing import ANY, FILTERED, Column, Listing
from stealthlab.sandbox.window.modes.mode import Mode
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from stealthlab.sandbox.window.ui.table import INSET, ROW, rows_in, scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import DEAD_STATES_NOTE, counted, figure
from stealthlab.sandbox.wording.things import action_lines, actions_in_brief

# Points from the list's left to the right of each column.
COLUMN_EDGES = {Column.SEARCH: 50, Column.TIME: 102, Column.KILLS: 142, Column.HEALTH: 194, Column.RISK: 240}
ENDING_LEFT = 251
ACTIONS_LINE, MOST_ACTIONS = 12, 20  # points under a row; lines of its tooltip
RISK_NOTE = "Risk is the seconds spent at the edge of being seen, or in a fight."
ENDINGS = {Outcome.GOAL: "goal", Outcome.DEATH: "died", Outcome.DETECTED: "alarm", Outcome.GAVE_UP: "gave up"}


def draw_list_page(ui: Ui, column: FRect, mode: Mode, listing: Listing) -> None:
    controls = mode.controls
    endings = {ending: ending.value for ending in controls.endings}
    ui.tabs(
        "ending", take(column, 24), endings, controls.query.ending, lambda end: controls.list_by(ending=end), size=11
    )
    for index in range(len(FILTERED)):
        _draw_range(ui, take(column, 20, 1), mode, listing, index)
    take(column, 0, 5)
    _draw_deeds(ui, take(column, 24), mode, listing)
    rows, row = listing.rows(mode.controls.query), take(column, 22, 4)
    reached, tally = int(listing.reached[rows].sum()), row.move_to(width=row.width - 60)
    if listing.of_attempts:
        words = f"{len(rows):,} of {counted(len(listing.runs), 'attempt')}"
    else:
        words = f"{reached:,} to the goal, {counted(len(rows) - reached, 'failed branch', 'failed branches')}"
        ui.zone(tally, "tally", ["A failed branch is the way to a search's first dead state", DEAD_STATES_NOTE])
    ui.text(words, row.midleft, SMALL, COLOURS.muted, most=tally.width)
    ui.button("unfilter", row.move_to(width=54, right=row.right), with_key=False)
    _draw_headings(ui, take(column, 22, 2), mode)
    _draw_rows(ui, column, mode, listing)


def _draw_deeds(ui: Ui, row: FRect, mode: Mode, listing: Listing) -> None:
    query = mode.controls.query
    if not query.cell:
        ui.text("Click a cell to list who passes, fights or dies there.", row.midleft, SMALL, COLOURS.muted)
        return
    kept = listing.kept(query)
    deeds = {deed: f"{deed} {(mask & kept).sum():,}" for deed, mask in listing.deeds_in(query.cell).items()}
    ui.text("In the cell", row.midleft, SMALL, COLOURS.muted)
    tabs = row.move_to(width=row.width - 66, right=row.right)
    ui.tabs("deed", tabs, deeds, query.deed, lambda deed: mode.controls.list_by(deed=deed))


def _draw_range(ui: Ui, row: FRect, mode: Mode, listing: Listing, index: int) -> None:
    column = FILTERED[index]
    (least, most), chosen = listing.extents[column], mode.controls.query.ranges[index]
    low, high = (min(max(end, least), most) for end in chosen)

    def move(knob: int, share: float) -> None:
        ranges, value = list(mode.controls.query.ranges), round(least + share * (most - least))
        low, high = ranges[index]
        if knob:
            ranges[index] = low, math.inf if value >= most else max(value, low)
        else:
            ranges[index] = -math.inf if value <= least else min(value, high), high
        mode.controls.list_by(ranges=tuple(ranges))

    knobs = [(end - least) / (most - least) for end in (low, high)] if most > least else [0, 1]
    ui.text(column, row.midleft, SMALL, COLOURS.muted)
    ui.slider(
        f"{column.lower()}-range",
        FRect(row.left + 46, row.top, row.width - 116, row.height),
        knobs,
        move,
        chosen != ANY,
    )
    words = "any" if chosen == ANY else f"{low:g}–{high:g}" + " s" * (column == Column.TIME)
    ui.text(words, row.midright, SMALL, COLOURS.muted if chosen == ANY else COLOURS.text, "midright", most=68)


def _draw_headings(ui: Ui, row: FRect, mode: Mode) -> None:
    query, left = mode.controls.query, row.left
    for column, edge in COLUMN_EDGES.items():
        rect, is_sorted = FRect(left, row.top, row.left + edge + 4 - left, row.height), column == query.sort
        colour = COLOURS.text if is_sorted or ui.hovers(rect) else COLOURS.muted
        title = "No." if column == Column.SEARCH and mode.controls.shows_attempts else column
        label = ui.text(title, (row.left + edge, row.centery), SMALL, colour, "midright", bold=True)
        if is_sorted:
            ui.text("↓" if query.descending else "↑", label.midleft, SMALL, COLOURS.accent, "midright")
        name, change = ("reverse", {"descending": not query.descending}) if is_sorted else ("sort", {"sort": column})
        ui.zone(
            rect,
            name,
            [
                ui.tip_of(name)[0] if is_sorted else f"Sort by {title.lower()}",
                ui.tip_of(name)[1],
                *[RISK_NOTE] * (column == Column.RISK),
            ],
            click=partial(mode.controls.list_by, **change),
        )
        left = rect.right
    ui.text("Ends", (row.left + ENDING_LEFT, row.centery), SMALL, COLOURS.muted, bold=True)
    ui.fill(row.move_to(height=1, top=row.bottom), COLOURS.rule)


def _draw_rows(ui: Ui, area: FRect, mode: Mode, listing: Listing) -> None:
    rows = listing.rows(mode.controls.query)
    run = mode.run if isinstance(mode, PlaythroughMode) and not mode.is_branch else None
    selected = listing.place_of(run, mode.controls.query)
    level = mode.live.level
    has_actions = level.usables or level.passages or level.player.stones or level.player.takedown is not None
    height = ROW + ACTIONS_LINE * bool(has_actions)
    if mode.controls.reveal_selected and selected is not None:
        top = min(max(mode.controls.list_top, selected - rows_in(area, height) + 1), selected)
        mode.controls.list_top = (
            top if abs(top - mode.controls.list_top) <= 1 else selected - rows_in(area, height) // 2
        )
    mode.controls.reveal_selected = False
    for place, whole in scrolled(ui, area, len(rows), mode.controls, "list_top", height):
        row, header, rect = rows[place], listing.runs.headers[rows[place]], whole.move_to(height=ROW)
        if place == selected or ui.hovers(whole):
            ui.face(whole, place == selected)
        search, time, kills, health, risk = (listing.values[column][row] for column in Column)
        for words, edge in zip(
            (str(search), f"{time:.1f} s", str(kills), figure(health), f"{risk:.1f}"),
            COLUMN_EDGES.values(),
            strict=True,
        ):
            ui.text(words, (rect.left + edge, rect.centery), 12.5, anchor="midright")
        reached = listing.reached[row]
        ending = "unseen" if reached and listing.runs.unseen[row] else ENDINGS[header["outcome"]]
        ink = COLOURS.health if reached else COLOURS.gave_up if header["outcome"] == Outcome.GAVE_UP else COLOURS.dead
        ui.text(ending, (rect.left + ENDING_LEFT, rect.centery), 12.5, ink)
        is_failed_branch = not (reached or listing.of_attempts)
        tip = [f"The way to the first dead state of search {search}", DEAD_STATES_NOTE] * is_failed_branch
        if height > ROW:
            brief = actions_in_brief(listing.runs[row], level)
            ui.text(brief, (rect.left + INSET, rect.bottom + 3), 10.5, COLOURS.muted, most=rect.width - INSET)
            if ui.hovers(whole) and (lines := action_lines(listing.runs[row], level)):
                tip = [*(tip or ["Its actions"]), *lines[:MOST_ACTIONS], *["…"] * (len(lines) > MOST_ACTIONS)]
        ui.zone(whole, f"row-{place}", tip, click=partial(_play, mode, listing, row))


def _play(mode: Mode, listing: Listing, row: int) -> None:
    mode.host.switch(PlaythroughMode).play(listing.runs[row])
