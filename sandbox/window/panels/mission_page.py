"""The page that says how far attempts get through a mission."""

from pygame import FRect

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.window_ui import WindowUi
from stealthlab.sandbox.window.ui.table import draw_headings, scrolled
from stealthlab.sandbox.wording import NOTHING
from stealthlab.sandbox.wording.mission import STEP_NOTE, step_rows

COLUMNS = {"Attempts": 170, "Then failed": 252, "Ways": 296}  # points from the left to each one's right
NAME_WIDTH, ROW = 128, 20  # points


def draw_mission_page(ui: WindowUi, column: FRect, mission: Summary) -> None:
    ui.zone(
        draw_headings(ui, column, "Step", COLUMNS, inset=0, gap=2), "steps", STEP_NOTE.replace(". ", ".\n").split("\n")
    )
    rows, steps = step_rows(mission), [{"name": "start", "optional": False}, *mission["steps"]]
    for index, rect in scrolled(ui, column, len(rows), ui.state.controls, "enemies_top", ROW):
        label, attempts, failed, place, ways = rows[index]
        name, is_optional = steps[index]["name"], steps[index]["optional"]
        ui.text(str(name), rect.midleft, 12.5, COLOURS.muted if is_optional else COLOURS.text, most=NAME_WIDTH)
        inks = COLOURS.text, COLOURS.faint if failed == NOTHING else COLOURS.dead, COLOURS.text
        for value, ink, edge in zip((attempts, failed, ways), inks, COLUMNS.values(), strict=True):
            ui.text(value, (rect.left + edge, rect.centery), 12.5, ink, "midright")
        ui.zone(rect, "step", [label, *[f"{failed} of attempts then fail, mostly at ({place})"] * bool(place)])
