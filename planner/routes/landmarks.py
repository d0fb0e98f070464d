"""Landmarks: the doorways, sides of large obstacles, passages and items by which a level's routes are told apart."""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.facts import conditions_of, terms_of
from stealthlab.engine.level.model import Door, Level
from stealthlab.planner.routes.doorways import Doorways, doorways_of, scale_of
from stealthlab.planner.routes.gaps import HAIR, chord_of

OPEN_GROUND = 0.5  # of the floor: a room that holds more is open ground
LEAST_OBSTACLE = 2.5  # m long
# An obstacle's least length, over the side of a square as large as its room.
LARGE_IN_THE_OPEN, LARGE_INDOORS = 0.2, 0.75
SHIFTS = (0, 0.15, -0.15, 0.3, -0.3)  # of an obstacle's length, tried in turn for a line that ends on no doorway
Place = tuple[float, float]


class Kind(StrEnum):
    DOORWAY = "doorway"
    DOOR = "door"
    SIDE = "side"
    PASSAGE = "passage"
    ITEM = "item"
    SWITCH = "switch"
    PACK = "pack"


ACTIONS = (Kind.ITEM, Kind.SWITCH, Kind.PACK)


class Landmark(NamedTuple):
    kind: Kind
    name: str  # the level's own, or else where it is
    ends: tuple[Place, Place]  # of the line that is crossed, or of the passage; or an item's place twice
    obstacles: tuple[Place, ...] = ()  # the middles of those that a side is named by

    @property
    def at(self) -> Place:
        (ax, ay), (bx, by) = self.ends
        return (ax, ay) if self.kind == Kind.PASSAGE else ((ax + bx) / 2, (ay + by) / 2)


def landmarks_of(level: Level, floor: BaseGeometry) -> tuple[Landmark, ...]:
    doorways, marks = doorways_of(level, floor), []
    for line, thing in zip(doorways.lines, doorways.things, strict=True):
        named = (Kind.DOOR, thing.name) if isinstance(thing, Door) else (Kind.DOORWAY, place_name(line.mean(axis=0)))
        marks.append(Landmark(*named, _ends(line)))
    areas = shapely.area(doorways.rooms)
    is_open = areas > OPEN_GROUND * areas.sum()
    for room, in_the_open in zip(doorways.rooms, is_open, strict=True):
        marks += (sides := [*_sides(level, doorways, room, in_the_open)])
        if in_the_open and not sides:  # an arena, where the packs are all that there is to go by
            packs = (pack.at for pack in level.health_packs if room.covers(shapely.Point(pack.at)))
            marks += [Landmark(Kind.PACK, place_name(at), (at, at)) for at in packs]
    marks += [Landmark(Kind.PASSAGE, passage.name, passage.ends) for passage in level.passages]
    needed = _facts_that_matter(level)
    for item in level.items:
        if item.name in needed or item.noise:
            marks.append(Landmark(Kind.SWITCH if item.kind == "switch" else Kind.ITEM, item.name, (item.at, item.at)))
    return tuple(marks)


def place_name(at: Array | Place) -> str:
    return "({}, {})".format(*(math.floor(value + 0.5 + HAIR) for value in at))


def _ends(line: Array) -> tuple[Place, Place]:
    (ax, ay), (bx, by) = line.tolist()
    return (ax, ay), (bx, by)


def _facts_that_matter(level: Level) -> set[str]:
    """Those that the goal, a door, a passage, a wall, a zone or an enemy depends on, however indirectly."""
    conditions = [condition for path, condition in conditions_of(level).items() if path[0] != "items"]
    facts: set[str] = set()
    while more := {term.fact for condition in conditions for term in terms_of(condition)} - facts:
        facts |= more
        conditions = [item.needs for item in level.items if item.name in more]
    return facts


def _sides(level: Level, doorways: Doorways, room: shapely.Polygon, is_open: bool) -> Iterator[Landmark]:
    """A line from each side of each large obstacle to the next wall or such obstacle, across the way to the goal."""
    least = max(LEAST_OBSTACLE * scale_of(level), (LARGE_IN_THE_OPEN if is_open else LARGE_INDOORS) * room.area**0.5)
    furniture = doorways.furniture[2 * shapely.minimum_bounding_radius(doorways.furniture) >= least]
    furniture = furniture[shapely.contains(room, shapely.point_on_surface(furniture))]
    obstacles = np.array([*map(shapely.Polygon, room.interiors), *furniture], object)
    obstacles = obstacles[shapely.area(obstacles) > 4 * HAIR * shapely.length(obstacles)]  # not a door that stands free
    if not len(obstacles):
        return
    ways = np.array([level.goal.at, *(item.at for item in level.items)]) - level.player.start
    ahead = ways[np.hypot(*ways.T).argmax()]
    ahead = ahead / np.hypot(*ahead) if ahead.any() else np.array([1.0, 0.0])
    free, mouths = room - shapely.union_all(furniture), shapely.MultiLineString([*doorways.lines])
    middles = [(x, y) for x, y in shapely.get_coordinates(shapely.centroid(shapely.convex_hull(obstacles))).tolist()]
    names, joined = [*map(place_name, middles)], set()
    for index, obstacle in enumerate(obstacles):
        for outward in (ahead[::-1] * (1, -1), ahead[::-1] * (-1, 1)):
            lines = [_line_from(obstacle, free, ahead, outward, shift) for shift in SHIFTS]
            line = min(lines, key=lambda line: bool(shapely.dwithin(mouths, shapely.Point(line[1]), 3 * HAIR)))
            other = np.flatnonzero(shapely.dwithin(obstacles, shapely.Point(line[1]), HAIR)).tolist()
            if not other:
                side = ("west", "east", "north", "south")[2 * (axis := np.abs(outward).argmax()) + (outward[axis] > 0)]
                yield Landmark(Kind.SIDE, f"{side} of the obstacle at {names[index]}", _ends(line), (middles[index],))
            elif (pair := frozenset([index, other[0]])) not in joined:
                joined.add(pair)
                name = f"between the obstacles at {names[index]} and {names[other[0]]}"
                yield Landmark(Kind.SIDE, name, _ends(line), (middles[index], middles[other[0]]))


def _line_from(obstacle: shapely.Polygon, free: BaseGeometry, ahead: Array, outward: Array, shift: float) -> Array:
    along = shapely.get_coordinates(obstacle) @ ahead
    middle = ahead * ((along.min() + along.max()) / 2 + shift * np.ptp(along))
    reach = outward * 2 * np.abs(free.bounds).sum()
    hits = shapely.get_coordinates(obstacle & shapely.LineString([middle - reach, middle + reach]))
    return chord_of(free, hits[(hits @ outward).argmax()] + outward * HAIR, outward)
