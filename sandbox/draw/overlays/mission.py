"""A mission on the map: doors, walls and cover that come and go, items, passages, and their names and timers."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pygame
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.facts import is_met
from stealthlab.engine.level.model import Door, Item, Level, Wall, Zone, polygon_of
from stealthlab.engine.play.records import things_of
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.engine.rules.targets import middle_of
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.overlays.labels import draw_name, draw_tag
from stealthlab.sandbox.draw.overlays.terrain import HATCH, hatching
from stealthlab.sandbox.draw.symbols import INKS, Symbol, symbol
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded
from stealthlab.sandbox.wording import counted

SYMBOL, LEAST_SYMBOL, MOST_SYMBOL = 0.5, 6, 17  # of radius: in metres, then in points
LEAST_NAMED = 7.0  # points a metre; any smaller, and names would hide the level
BOW = 0.12  # of its length, by which a passage's link bends, so that it is not taken for a walk
LONGEST_PROMPT = 400  # points
LINK = np.linspace(0, 1, 41)
ARROW = np.array([1.0, -0.7 + 0.7j, -0.3, -0.7 - 0.7j]) * 6  # points


class Prompt(NamedTuple):
    """For a person who plays, about what is in reach."""

    at: Pair  # the player
    words: str
    can_act: bool


def draw_prompt(canvas: Canvas, prompt: Prompt) -> None:
    ink, clear = COLOURS.white if prompt.can_act else COLOURS.warning, _radius(canvas) + 28 * canvas.point
    draw_tag(canvas, prompt.at, clear, prompt.words, ink, [], LONGEST_PROMPT)


def symbol_of(thing: Item | Door) -> Symbol:
    return thing.kind if isinstance(thing, Item) else "door"


def link_of(ends: tuple[Pair, Pair]) -> Array:
    """(n, 2) places on a bow from one end of a passage to the other."""
    a, b = complex(*ends[0]), complex(*ends[1])
    return np.asarray(a + (b - a) * (LINK + 4j * BOW * LINK * (1 - LINK))).view(float).reshape(-1, 2)


class _Fixture:
    def __init__(self, thing: Door | Wall | Zone) -> None:
        polygon = polygon_of(thing)
        self.bounds = polygon.bounds
        self.rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(polygon)]
        is_low = isinstance(thing, Wall) and thing.low and not thing.see_through
        is_solid = not (isinstance(thing, Zone) or thing.see_through or is_low)
        lines = hatching(
            polygon, HATCH * (not is_solid), (1, -1) if is_low else (1,) if isinstance(thing, Zone) else (-1,)
        )
        self.hatching = np.reshape([shapely.get_coordinates(line)[[0, -1]] for line in lines], (-1, 2, 2))
        if isinstance(thing, Zone):
            self.fill, self.edge, self.trace = COLOURS.cover, COLOURS.cover_hatch, COLOURS.cover_absent
        elif isinstance(thing, Door):
            self.fill, self.edge, self.trace = faded(COLOURS.door, 1 if is_solid else 0.3), *[COLOURS.door_edge] * 2
        else:
            self.fill, self.edge, self.trace = faded(COLOURS.gate, 1 if is_solid else 0.4), *[COLOURS.gate_edge] * 2

    def draw(self, canvas: Canvas, presence: float) -> None:
        """`presence` falls from 1 to 0 as a door opens."""
        if presence:
            canvas.wash(self.rings, faded(self.fill, presence))
            canvas.strokes(canvas.pixels(self.hatching), faded(self.edge, presence))
        for ring in self.rings:
            if presence:
                canvas.path(ring, self.edge, 1.2)
            else:
                canvas.dashed(ring, faded(self.trace, 0.5))


class MissionMap:
    """With no moment, things are as play begins."""

    def __init__(self, level: Level) -> None:
        self.level, self._names = level, things_of(level)
        self._fixtures = [(_Fixture(thing), thing, when) for thing, when in changing_things(level)]
        self._bounds = np.reshape([fixture.bounds for fixture, *_ in self._fixtures], (-1, 2, 2))
        self.places = [*(item.at for item in level.items), *map(middle_of, level.doors)]  # of the usables
        self._links = [link_of(passage.ends) for passage in level.passages]

    def _doing(self, moment: Moment | None) -> dict[str, float]:
        """The name of what the player is acting on, if anything, and how much of that is done."""
        if not moment or moment.action is None or moment.action["kind"] not in (Event.USE, Event.PASS):
            return {}
        return {self._names[moment.action["kind"]][moment.action["subject"]]: moment.progress}

    def draw_floor(self, canvas: Canvas, moment: Moment | None) -> None:
        """What lies under the cones and the trail."""
        facts, doing = _facts(moment), self._doing(moment)
        middles, reaches = self._bounds.mean(axis=1), np.hypot(*np.ptp(self._bounds, axis=1).T) / 2
        for index in np.flatnonzero(canvas.shows(middles[:, 0], middles[:, 1], reaches))[::-1]:
            fixture, thing, when = self._fixtures[index]
            opened = doing.get(thing.name, 0) if isinstance(thing, Door) else 0
            fixture.draw(canvas, is_met(when, facts) * (1 - opened))
        for item in self.level.items:
            if item.noise and item.noise.at != item.at:
                canvas.dotted(canvas.pixels([item.at, item.noise.at]), faded(COLOURS.noise, 0.3), 2)
                canvas.stamp(symbol("noise", round(1.5 * _radius(canvas))), item.noise.at)
        for passage, link in zip(self.level.passages, self._links, strict=True):
            colour = faded(COLOURS.passage, 0.6 if is_met(passage.needs, facts) else 0.3)
            canvas.dashed(link, colour, 1.2)
            for at, heading in ((0.5, 1),) if passage.one_way else ((0.55, 1), (0.45, -1)):
                _draw_arrow(canvas, link, at, heading)
            if moment and moment.action is not None and passage.name in doing:
                entry = moment.action["x"], moment.action["y"]
                way = link if math.dist(entry, link[0]) <= math.dist(entry, link[-1]) else link[::-1]
                shares = np.minimum(LINK, doing[passage.name])
                canvas.path(np.column_stack([np.interp(shares, LINK, axis) for axis in way.T]), COLOURS.passage, 2.6)

    def draw_things(self, canvas: Canvas, moment: Moment | None) -> None:
        facts, doing, radius = _facts(moment), self._doing(moment), _radius(canvas)
        for passage in self.level.passages:
            way_in: Symbol = "passage" if is_met(passage.needs, facts) else "locked"
            canvas.stamp(symbol(way_in, 2 * radius), passage.ends[0])
            canvas.stamp(symbol("exit" if passage.one_way else way_in, 2 * radius), passage.ends[1])
        for thing, at in zip(self.level.usables, self.places, strict=True):
            name, is_free = symbol_of(thing), is_met(thing.needs, facts)
            if thing.name in facts:
                _draw_used(canvas, at, name, radius)
            elif isinstance(thing, Item):
                canvas.stamp(sprites.glow(2 * radius, faded(INKS[name], 0.7 if is_free else 0.2)), at)
                canvas.stamp(symbol(name, 2 * radius), at)
                if not is_free:
                    canvas.stamp(symbol("locked", round(1.3 * radius)), np.add(at, 0.8 * radius / canvas.camera.scale))
            elif thing.needs:
                canvas.stamp(symbol("unlocked" if is_free else "locked", round(1.7 * radius)), at)
            if moment and facts.get(thing.name, math.inf) < math.inf:
                left = (facts[thing.name] - moment.time) / thing.lasts
                canvas.dial(at, radius + 3.5 * canvas.point, left, COLOURS.white)
            elif thing.name in doing:
                canvas.dial(at, radius + 3.5 * canvas.point, doing[thing.name], COLOURS.white)

    def draw_names(self, canvas: Canvas, moment: Moment | None, taken: list[pygame.Rect]) -> None:
        """A timer shows at any scale."""
        facts, radius, is_roomy = _facts(moment), _radius(canvas) + 4 * canvas.point, has_room_for_names(canvas)
        names: list[tuple[Pair, str, Colour]] = []
        for thing, at in zip(self.level.usables, self.places, strict=True):
            ink = INKS[symbol_of(thing)]
            if moment and facts.get(thing.name, math.inf) < math.inf:
                names.insert(0, (at, f"{thing.name} {max(facts[thing.name] - moment.time, 0):.1f} s", COLOURS.white))
            elif is_roomy:
                rounds = f" +{thing.ammo}" if isinstance(thing, Item) and thing.ammo else ""
                stones = f" +{counted(thing.stones, 'stone')}" if isinstance(thing, Item) and thing.stones else ""
                names.append((at, thing.name + rounds + stones, COLOURS.faint if thing.name in facts else ink))
        names += [(end, way.name, COLOURS.passage) for way in self.level.passages for end in way.ends if is_roomy]
        for x, y in canvas.pixels(np.reshape([at for at, *_ in names], (-1, 2))).tolist():
            taken.append(pygame.Rect(0, 0, 1.4 * radius, 1.4 * radius).move_to(center=(x, y)))
        for at, words, ink in names:
            draw_name(canvas, at, radius, words, ink, taken)


def has_room_for_names(canvas: Canvas) -> bool:
    return canvas.camera.scale >= LEAST_NAMED * canvas.point and not canvas.camera.tilt


def _facts(moment: Moment | None) -> Mapping[str, float]:
    return moment.mission.facts if moment else {}


def _radius(canvas: Canvas) -> int:
    return min(canvas.radius(SYMBOL, LEAST_SYMBOL), round(MOST_SYMBOL * canvas.point))


def _draw_used(canvas: Canvas, at: Pair, name: Symbol, radius: int) -> None:
    """A switch lights, and what is taken leaves a ring."""
    if name == "switch":
        canvas.stamp(sprites.glow(3 * radius, faded(INKS[name], 0.7)), at)
        canvas.stamp(symbol(name, 2 * radius, lit=True), at)
    elif name != "door":
        canvas.halo(at, 0.6 * radius, faded(INKS[name], 0.4), 1.2)


def _draw_arrow(canvas: Canvas, link: Array, share: float, heading: int) -> None:
    index = round(share * (len(link) - 1))
    here, ahead = canvas.pixels(link[[index, index + heading]])
    if step := complex(*(ahead - here)):
        outline = (ARROW * canvas.point * step / abs(step)).view(float).reshape(-1, 2)
        if canvas.surface.get_rect().collidepoint(here.tolist()):
            canvas.polygon(here + outline, COLOURS.passage)
