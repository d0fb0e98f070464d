"""Fixtures: doors, and the walls and cover that come and go. They are few, so each is tested exactly, with no grid."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, starts_of, whole
from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.geometry.segments import SEGMENT, comes_within, length, offset_from, side
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import Door, Level, Wall, Zone, polygon_of
from stealthlab.engine.rules.facts import Facts, Numbering, holds

# What a fixture does, as bits. It stops the player, sight, cones, enemies, the sight of what is crouched, and reach.
SOLID, OPAQUE, COVER, WALL, SHELTER, BARRIER = 1, 2, 4, 8, 16, 32
FIXTURE = columns(left="f8", top="f8", right="f8", bottom="f8", when="i4", does="i4", first="i4", end="i4")  # m; sides


@by_reference
class Fixtures(NamedTuple):
    table: Array  # FIXTURE
    sides: Array  # SEGMENT
    facts: Facts


def changing_things(level: Level) -> list[tuple[Door | Wall | Zone, Condition]]:
    """Each fixture and when it is there, in the order of the table: the doors come first."""
    things: list[Wall | Zone] = [*level.walls, *(zone for zone in level.zones if zone.kind == "cover")]
    others = [(thing, thing.when) for thing in things if thing.when]
    return [*((door, (f"not {door.name}",)) for door in level.doors), *others]


def _what_it_does(thing: Door | Wall | Zone) -> int:
    if isinstance(thing, Zone):
        return COVER
    is_low = isinstance(thing, Wall) and thing.low
    hides = 0 if thing.see_through else SHELTER if is_low else SHELTER | OPAQUE
    return SOLID | hides | WALL * isinstance(thing, Wall) | BARRIER * (not is_low)


def fixtures_of(level: Level, numbering: Numbering, facts: Facts) -> Fixtures:
    things = changing_things(level)
    polygons = [polygon_of(thing) for thing, _ in things]
    sides = [boundary_segments(polygon) for polygon in polygons]
    starts, rows = starts_of([*map(len, sides)]), []
    for index, (thing, when) in enumerate(things):
        does = _what_it_does(thing)
        rows.append((*polygons[index].bounds, numbering.condition(when), does, starts[index], starts[index + 1]))
    return Fixtures(np.array(rows, FIXTURE), np.vstack([np.empty((0, 4)), *sides]).view(SEGMENT).ravel(), facts)


@inlined
def may_meet(fixture: Row, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    across = (min(ax, bx) - margin <= fixture.right) & (max(ax, bx) + margin >= fixture.left)
    return across & (min(ay, by) - margin <= fixture.bottom) & (max(ay, by) + margin >= fixture.top)


@outlined
def meets(fixtures: Fixtures, fixture: Row, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    """Whether ab comes within `margin` of a fixture, or lies inside it."""
    inside = False
    for edge in fixtures.sides[fixture.first : fixture.end]:
        if comes_within(edge, ax, ay, bx, by, margin):
            return True
        if (edge.ay > ay) != (edge.by > ay):
            inside ^= (side(edge.ax, edge.ay, edge.bx, edge.by, ax, ay) > 0) == (edge.by > ay)
    return inside


@inlined
def is_in_the_way(
    fixtures: Fixtures, row: Array, tick: int, does: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> bool:
    """Whether a fixture that does something, and is there at a tick, meets ab."""
    return len(fixtures.table) > 0 and _is_in_the_way(fixtures, row, whole(tick), whole(does), ax, ay, bx, by, margin)


@outlined
def _is_in_the_way(
    fixtures: Fixtures, row: Array, tick: int, does: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> bool:
    for fixture in fixtures.table:
        is_near = fixture.does & does and may_meet(fixture, ax, ay, bx, by, margin)
        if (
            is_near
            and holds(fixtures.facts, row, fixture.when, tick)
            and meets(fixtures, fixture, ax, ay, bx, by, margin)
        ):
            return True
    return False


@inlined
def nearest_point(fixtures: Fixtures, index: int, x: float, y: float) -> tuple[float, float]:
    fixture, least, nearest = fixtures.table[index], math.inf, (x, y)
    for edge in fixtures.sides[fixture.first : fixture.end]:
        dx, dy = offset_from(edge.ax, edge.ay, edge.bx, edge.by, x, y)
        if length(dx, dy) < least:
            least, nearest = length(dx, dy), (x - dx, y - dy)
    return nearest
