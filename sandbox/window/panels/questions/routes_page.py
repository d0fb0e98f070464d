"""The page that lists the routes."""

from pygame import FRect

from stealthlab.sandbox.draw.overlays.routes import route_colour
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.questions.parts import (
    choices,
    draw_badge,
    draw_cells,
    draw_headings,
    draw_request,
    footnote,
    say,
)
from stealthlab.sandbox.window.questions import RoutesMode
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import NOTHING
from stealthlab.sandbox.wording.routes import RISK_NOTE, bypass_lines, route_row, variety_line

HEADINGS = {"Share": 122, "Time": 180, "Risk": 234, "Unseen": 292}
ROUTE_ROW = 27  # points high


def draw_routes_page(ui: Ui, column: FRect, mode: RoutesMode) -> None:
    if not (found := mode.found):
        draw_request(ui, column, mode)
        return
    if not (routes := found.summary["routes"]):
        say(ui, column, "No playthrough reached the goal, so there are no routes.")
        return
    say(ui, column, "Click one to replay its typical playthrough.")
    ui.zone(draw_headings(ui, column, "Route", HEADINGS), "headings", ["Routes, by share", RISK_NOTE])
    cells = [route_row(route) for route in routes]
    tips = [[f"Route {row[0]}", f"Usually fights {'nobody' if row[5] == NOTHING else row[5]}"] for row in cells]
    for index, row in choices(ui, take(column, ROUTE_ROW * len(routes) + 1, 8), mode, ROUTE_ROW, tips.__getitem__):
        left = draw_badge(ui, row.left, row.centery, routes[index]["name"], route_colour(index))
        if routes[index]["free_bypass"]:
            ui.text("bypass", (left, row.centery), SMALL, COLOURS.warning, bold=True)
        draw_cells(ui, row.left, row.centery, cells[index][1:5], HEADINGS)
    footnote(ui, column, variety_line(found.summary))
    for line in bypass_lines(found.summary):
        say(ui, column, line, COLOURS.warning, SMALL)
