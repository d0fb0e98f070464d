"""Which routes do players take?"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.routes.routes import routes_of, summarize_routes
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.overlays.routes import RoutesAnswer
from stealthlab.sandbox.draw.scene import Scene
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.modes.mode import Track
from stealthlab.sandbox.window.modes.playthrough import health_track, risky_line
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.wording.routes import routes_line

STATIONS = np.linspace(0, 1, 600)  # shares of the way along a route, at which it can be clicked


class Routed:
    def __init__(self, analysis: Analysis, options: RunOptions) -> None:
        found = routes_of(analysis)
        self.routes, self.summary = found.routes, summarize_routes(found)
        self.answers = {chosen: RoutesAnswer(found, chosen) for chosen in (None, *range(len(found.routes)))}


class RoutesMode(StudyMode[Routed]):
    title, asks, on_request = "Routes", "Which routes do players take?", False

    @property
    def inputs(self) -> object:
        return self.state.results

    def work(self, results: Results) -> Callable[[RunOptions], Routed] | None:
        return None if self.state.analyst.busy else partial(Routed, results.analysis)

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
            self.state.time, self.state.playing = 0.0, True

    def click(self, pixel: Pair, point: float) -> None:
        routes = self.found.routes if self.found else ()
        station = self.nearest(np.array([route.typical.along(STATIONS) for route in routes]), pixel, point)
        self.pick(None if station is None else station // len(STATIONS))

    def dressed(self, bare: Scene) -> Scene:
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
        return health_track(run, self.state.level, True) if (run := self.run) else None

    def caption(self) -> str:
        if (run := self.run) and self.state.results:
            return risky_line(run, self.state.results.occupancy)
        return routes_line(self.found.summary) if self.found and self.choices else ""
