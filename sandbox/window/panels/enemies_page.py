"""The page that says how each enemy fares."""

from functools import partial

from pygame import FRect

from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.table import scrolled
from stealthlab.sandbox.window.ui.widgets import SMALL, take
from stealthlab.sandbox.wording import percent

HEADINGS = {"Killed in": 188, "Fights": 246, "Lost": 296}  # points from the left to each column's right
NOTE = "The share of playthroughs that kill each enemy, the fights with it in all the trees, and the share lost."


def draw_enemies_page(ui: WindowUi, column: FRect) -> None:
    state = ui.state
    if not state.live.level.enemies:
        ui.paragraph("This level has no enemies, so no player is ever seen.", column)
        return
    if not state.live.results:
        return
    ui.say(column, NOTE, size=SMALL, gap=6)
    row, records = take(column, 22, 2), state.live.results.summary["enemies"]
    ui.text("Enemy", row.midleft, SMALL, COLOURS.muted, bold=True)
    for heading, edge in HEADINGS.items():
        ui.text(heading, (row.left + edge, row.centery), SMALL, COLOURS.muted, "midright", bold=True)
    ui.fill(row.move_to(height=1, top=row.bottom), COLOURS.rule)
    for index, rect in scrolled(
        ui, column, len(records), state.controls.enemies_top, partial(setattr, state.controls, "enemies_top")
    ):
        record = records[index]
        ui.text(record["name"], rect.midleft, 12.5, most=140)
        if record["alarm"]:
            ui.text("an alarm", (rect.left + HEADINGS["Lost"], rect.centery), 12.5, COLOURS.alarm, "midright")
            continue
        values = percent(record["killed"]["share"]), f"{record['fights_tried']:,}", percent(record["share_lost"])
        for value, edge in zip(values, HEADINGS.values(), strict=True):
            ui.text(value, (rect.left + edge, rect.centery), 12.5, anchor="midright")
