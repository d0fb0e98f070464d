"""Getting a body to where it wants to be: straight if nothing is in the way, and otherwise down a field."""

import math

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.outline import touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.horde.entities import Entities, Setup, apart, head_for
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.nav.fields import aim_for, spread, way_from

STRAIGHT_RANGE = 14.0  # m within which a straight line is tried
CLEARANCE = 0.9  # of a body's radius, so that one resting against a wall still counts as clear of it
ERRAND_RANGE = 40.0  # m that a bot's own field is first spread: enough for nearly every errand
FLEE_RANGE = 3.0  # m that a fleeing bot looks ahead
FLEE_WAYS = 12
RUNWAY = 4.0  # m of route that must be left, to retreat along it
HEAD_START = 0.3  # of the gap to a danger, by which a body must be the nearer to an end of the route to make for it


@inlined
def is_clear_walk(setup: Setup, body: Row, x: float, y: float) -> bool:
    return not touches(setup.floor, body.x, body.y, x, y, CLEARANCE * setup.radius)


@inlined
def _is_straight_walk(setup: Setup, body: Row, x: float, y: float) -> bool:
    return length(x - body.x, y - body.y) <= STRAIGHT_RANGE and is_clear_walk(setup, body, x, y)


@outlined
def walk_to(setup: Setup, body: Row, x: float, y: float, marks: Array, speed: float) -> None:
    """`marks` is a field that leads there."""
    if not _is_straight_walk(setup, body, x, y):
        x, y = aim_for(setup.mesh, setup.floor, marks, body.area, body.x, body.y, CLEARANCE * setup.radius)
    head_for(body, x, y, speed)
    if body.wish_x or body.wish_y:
        body.facing = math.atan2(body.wish_y, body.wish_x)


@outlined
def navigate_to(setup: Setup, entities: Entities, who: int, x: float, y: float, area: int, speed: float) -> bool:
    """Walk a survivor to any place on the mesh. False if it has no step to take."""
    me, gear, marks = entities.bodies[who], entities.gear[who], entities.fields.marks[who + 1]
    straight = _is_straight_walk(setup, me, x, y)  # which needs no field
    for limit in (ERRAND_RANGE, math.inf):
        if not straight and (gear.field_area != area or way_from(setup.mesh, marks, me.area, me.x, me.y)[1] < 0):
            gear.field_area = area
            entities.sources[0].x, entities.sources[0].y, entities.sources[0].area = x, y, area
            spread(setup.mesh, entities.fields, who + 1, entities.sources[:1], limit)
    walk_to(setup, me, x, y, marks, speed)
    return me.wish_x != 0 or me.wish_y != 0


@outlined
def retreat(setup: Setup, body: Row, danger: Row, speed: float) -> None:
    """Along the route, which has no corner to be trapped in: back over cleared ground if it can, or else on."""
    for marks in (setup.from_start, setup.to_exit):
        mine = way_from(setup.mesh, marks, body.area, body.x, body.y)[0]
        theirs = way_from(setup.mesh, marks, danger.area, danger.x, danger.y)[0]
        if RUNWAY < mine < theirs - HEAD_START * apart(body, danger):
            x, y = aim_for(setup.mesh, setup.floor, marks, body.area, body.x, body.y, CLEARANCE * setup.radius)
            head_for(body, x, y, speed)
            return
    _flee(setup, body, danger, speed)


@inlined
def _flee(setup: Setup, body: Row, danger: Row, speed: float) -> None:
    """Along whichever clear line ends furthest from it."""
    best = 0.0
    for way in range(FLEE_WAYS):
        angle = math.tau * way / FLEE_WAYS
        x, y = body.x + FLEE_RANGE * math.cos(angle), body.y + FLEE_RANGE * math.sin(angle)
        if length(x - danger.x, y - danger.y) > best and is_clear_walk(setup, body, x, y):
            best = length(x - danger.x, y - danger.y)
            head_for(body, x, y, speed)
