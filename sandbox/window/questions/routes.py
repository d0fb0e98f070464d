"""Which routes do players take?"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import numpy as np
from pygame import FRect

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.routes.routes import routes_of, summarize_routes
from stealthlab.planner.routes.steps import along_walks
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.routes import RoutesAnswer, route_colour
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.modes.mode import Track
from stealthlab.sandbox.window.modes.playthrough import health_track, risky_line
from stealthlab.sandbox.window.questions.page import choices, draw_cells, draw_request, draw_row_badge
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.table import draw_headings
from stealthlab.sandbox.window.ui.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording.routes import (
    ATTEMPTS_NOTE,
    SLACK_NOTE,
    bypass_lines,
    chokepoints_line,
    others_line,
    route_cells,
    route_description,
    routes_line,
)

STATIONS = np.linspace(0, 1, 600)  # shares of the way along a route, at which it can be clicked
HEADINGS = {"Searches": 115, "Attempts": 183, "Time": 234, "Slack": 293}
TIP = ("Never seen", "Risk", "Usually fights", "Attempts finish", "Attempts unseen")
ROUTE_ROW = 27  # points high


class Routed:
    def __init__(self, analysis: Analysis, options: RunOptions) -> None:
        found = routes_of(analysis)
        self.routes, self.summary = found.routes, summarize_routes(found)
        self.answers = {chosen: RoutesAnswer(found, chosen) for chosen in (None, *range(len(found.routes)))}


class RoutesMode(StudyMode[Routed]):
    title, asks, on_request = "Routes", "Which routes do players take?", False

    @property
    def inputs(self) -> object:
        return self.live.results

    def work(self, results: Results) -> Callable[[RunOptions], Routed] | None:
        return None if self.live.job.busy else partial(Routed, results.analysis)

    def work_out(self) -> None:
        self.chosen = None
        super().work_out()

    @property
    def choices(self) -> int:
        return len(self.found.routes) if self.found else 0

    @property
    def run(self) -> Playthrough | None:
        return self.found.routes[self.chosen].typical if self.found and self.chosen is not None else None

    def pick(self, index: int | None) -> None:
        super().pick(index)
        if index is not None:
            self.controls.time, self.controls.playing = 0.0, True

    def click(self, pixel: Pair, point: float) -> None:
        routes = self.found.routes if self.found else ()
        station = self.nearest(np.array([along_walks(route.typical, STATIONS) for route in routes]), pixel, point)
        self.pick(None if station is None else station // len(STATIONS))

    def overlaid(self, bare: Scene) -> Scene:
        answer = self.found.answers[self.chosen] if self.found else None
        return replace(bare, time=self.position, playthrough=self.run, answer=answer)

    @property
    def length(self) -> float:
        return run.duration if (run := self.run) else super().length

    @property
    def search(self) -> int | None:
        return run.search if (run := self.run) else None

    @property
    def subject(self) -> Hashable:
        return self.found, self.chosen

    def track(self) -> Track | None:
        run, results = self.run, self.live.results
        return health_track(run, results.occupancy, True) if run and results else None

    def caption(self) -> str:
        if (run := self.run) and self.live.results:
            return risky_line(run, self.live.results.occupancy)
        return routes_line(self.found.summary) if self.found and self.choices else ""

    def draw_page(self, ui: Ui, column: FRect) -> None:
        if not (found := self.found):
            draw_request(ui, column, self)
            return
        if not (routes := found.summary["routes"]):
            ui.say(column, "No playthrough reached the goal, so there are no routes.")
            return
        summary, cells = found.summary, [route_cells(route) for route in routes]
        ui.say(column, "Click one to replay its typical playthrough.")
        notes = ["Routes, by their share of the searches", SLACK_NOTE, ATTEMPTS_NOTE]
        ui.zone(draw_headings(ui, column, "Route", HEADINGS), "headings", notes)
        tips = [[f"Route {row['Route']}", *(f"{key}: {row[key]}" for key in TIP)] for row in cells]
        for index, row in choices(ui, take(column, ROUTE_ROW * len(routes) + 1, 8), self, ROUTE_ROW, tips.__getitem__):
            left = draw_row_badge(ui, row.left, row.centery, routes[index]["name"], route_colour(index))
            if routes[index]["free_bypass"]:
                ui.text("bypass", (left, row.centery), SMALL, COLOURS.warning, bold=True)
            draw_cells(ui, row.left, row.centery, [cells[index][key] for key in HEADINGS], HEADINGS)
        if self.chosen is not None:
            ui.say(column, route_description(routes[self.chosen]), COLOURS.text, SMALL)
            return
        ui.say(column, chokepoints_line(summary), COLOURS.text, SMALL)
        for line in bypass_lines(summary)[:1]:
            ui.say(column, line, COLOURS.warning, SMALL)
        ui.say(column, others_line(summary), size=SMALL)
