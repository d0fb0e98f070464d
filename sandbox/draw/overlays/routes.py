"""Routes: each one's typical playthrough as a line as wide as its share, over a haze of the others that take it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.routes.landmarks import Kind, place_name
from stealthlab.planner.routes.routes import Route, Routes
from stealthlab.planner.routes.steps import along_walks, walks_of
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.text import width_of
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded
from stealthlab.sandbox.wording import percent

HAZE_RUNS, HAZE_MOVES = 400, 12_000  # over all routes
HAZE_OPACITY, DIMMED = 0.13, 0.25
LEAST_WIDTH, MOST_WIDTH = 1.8, 7.0  # points
LABEL_TYPE, LABEL_HEIGHT = 12, 20  # points
PLACE_TYPE, PLACE_HEIGHT, CHOKEPOINT_RADIUS = 10, 15, 12  # points
MOST_NAMED = 24  # places
LABEL_PLACES, LINE_POINTS = np.linspace(0.12, 0.88, 39), np.linspace(0, 1, 160)  # shares of the way along a route
LABEL_ROOM = 0.07  # of the level's longer side, kept between labels


def route_colour(index: int) -> Colour:
    colour: Colour = getattr(COLOURS, f"route_{index + 1}")
    return colour


@dataclass(frozen=True)
class RoutesAnswer:
    found: Routes
    chosen: int | None = None  # the index of a route to stand out from the rest

    def draw_floor(self, canvas: Canvas) -> None:
        runs = self.found.analysis.batch.playthroughs
        if not len(runs):
            return
        drawn = min(HAZE_RUNS, HAZE_MOVES * len(runs) / len(runs.points))
        for index, route in reversed(list(enumerate(self.found.routes))):
            if self.chosen in (None, index):
                count = math.ceil(drawn * (self._share(route) if self.chosen is None else 0.5))
                for member in route.members[:count]:
                    for walk in walks_of(runs[member]):
                        canvas.path(walk, faded(route_colour(index), HAZE_OPACITY))

    def draw_marks(self, canvas: Canvas) -> None:
        # The widest lies lowest, so that a narrow route still shows where it runs along it.
        order = sorted(range(len(self.found.routes)), key=lambda index: index == self.chosen)
        for index in order:
            route, opacity = self.found.routes[index], 1 if self.chosen in (None, index) else DIMMED
            width = LEAST_WIDTH + (MOST_WIDTH - LEAST_WIDTH) * math.sqrt(self._share(route))
            for walk in self._walks[index]:
                canvas.path(walk, faded(COLOURS.backdrop, 0.7 * opacity), width + 2)
                canvas.path(walk, faded(route_colour(index), opacity), width)
        self._draw_landmarks(canvas)
        for index in order:
            self._draw_label(canvas, index)

    def legends(self) -> list[Legend]:
        return []

    def _share(self, route: Route) -> float:
        return len(route.members) / len(self.found.analysis.batch.playthroughs)

    @cached_property
    def _walks(self) -> list[list[Array]]:
        return [walks_of(route.typical) for route in self.found.routes]

    def _draw_landmarks(self, canvas: Canvas) -> None:
        """A ring round each chokepoint, and the places by which the descriptions call doorways and obstacles."""
        found = self.found
        for mark in found.chokepoints:
            if mark.kind == Kind.PASSAGE:
                rings = [(end, 0.0) for end in mark.ends]
            else:
                rings = [(mark.at, math.dist(*mark.ends) / 2)]
            for at, metres in rings:
                radius = canvas.radius(metres, CHOKEPOINT_RADIUS if len(found.chokepoints) <= MOST_NAMED else 3)
                canvas.halo(at, radius, COLOURS.backdrop, 4.5)
                canvas.halo(at, radius, COLOURS.fight, 2.5)
        shown = found.routes if self.chosen is None else [found.routes[self.chosen]]
        marks = dict.fromkeys(found.landmarks[step // 2] for route in shown for step in route.steps)
        size, height = PLACE_TYPE * canvas.point, round(PLACE_HEIGHT * canvas.point)
        metre = math.dist(*canvas.pixels([(0, 0), (1, 0)]))
        labels = {at: place_name(at) for mark in marks for at in mark.obstacles}
        for mark in (mark for mark in marks if mark.kind == Kind.DOORWAY):
            (ax, ay), (bx, by) = sorted(mark.ends, key=sum)  # it goes beside a jamb, since the routes fill the doorway
            if abs(bx - ax) > abs(by - ay):
                labels[bx + (width_of(mark.name, size, True) + height) / 2 / metre, by] = mark.name
            else:
                labels[bx, by + height * 0.75 / metre] = mark.name
        for at, name in labels.items() if len(labels) <= MOST_NAMED else ():
            plate = sprites.plate((width_of(name, size, True) + height // 2, height), COLOURS.card, height // 4)
            canvas.stamp(plate, at)
            canvas.label(name, at, PLACE_TYPE, COLOURS.text)

    def _draw_label(self, canvas: Canvas, index: int) -> None:
        route, size, place = self.found.routes[index], LABEL_TYPE * canvas.point, self._label_places[index]
        text = f"{route.name}  {percent(self._share(route))}" + "  bypass" * route.free_bypass
        fill, ink = route_colour(index), COLOURS.backdrop
        if self.chosen not in (None, index):
            fill, ink = COLOURS.card, fill
        height = round(LABEL_HEIGHT * canvas.point)
        canvas.stamp(sprites.plate((width_of(text, size, True) + height * 3 // 4, height), fill, height // 2), place)
        canvas.label(text, place, LABEL_TYPE, ink)

    @cached_property
    def _label_places(self) -> list[Array]:
        """Each where its route is furthest from the others, and clear of landmarks and of the labels before it."""
        room = LABEL_ROOM * max(self.found.analysis.level.size)
        places: list[Array] = []
        marks = np.array([mark.at for mark in self.found.landmarks if mark.kind != Kind.SIDE])
        for route in self.found.routes:
            options = along_walks(route.typical, LABEL_PLACES)
            others = [along_walks(other.typical, LINE_POINTS) for other in self.found.routes if other is not route]
            merit = _gaps(options, np.vstack(others)) if others else -np.abs(LABEL_PLACES - 0.5)
            if len(marks):
                merit -= 5 * np.maximum(room - _gaps(options, marks), 0)
            if places:
                wide = np.array([0.6, 1.4])  # a label needs more room beside it than above
                merit -= 10 * np.maximum(room - _gaps(options * wide, np.array(places) * wide), 0)
            places.append(options[merit.argmax()])
        return places


def _gaps(places: Array, others: Array) -> Array:
    """From each place to the nearest of the others."""
    return np.asarray(np.linalg.norm(places[:, None] - others, axis=2).min(axis=1))
