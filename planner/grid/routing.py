"""A route: a field of cost over the waypoints, by a player's own taste, through the gates that it can pass."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.facts import holds
from stealthlab.engine.rules.fixtures import SOLID, may_meet, meets
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.gates import WALK

WAVES = 3  # that a taste in routes is made of
SHORTEST_WAVE, LONGEST_WAVE = 0.3, 1.2  # times the shortest walk
OPEN, SHUT = NO_ACTION, -2  # for a gate that needs no action, and for one that none will open
MOST_OPENERS = 4  # that the way to one may itself lead through
DOOR_SHARE = 0.5  # of its time, since it takes two links to cross a door
NEAR = 4.0  # steps' lengths within which a waypoint is looked for
BEYOND = 22.0  # of cost past the player's own, as far as which it may need to fall back
ROUND = 1.0  # steps' lengths that a field spreads in a round


@by_reference
class Route(NamedTuple):
    """Each table but the last two has a row for each waypoint."""

    taste: Array  # how many times its length the ground seems, before any enemy is known
    dislike: Array  # more, for having been held up there
    weight: Array  # in all
    cost: Array  # to the target
    metres: Array  # of that way
    toward: Array  # the next waypoint on it; -1 at the end
    gate: Array  # of the link to that one
    queue: Array  # scratch
    queued: Array  # scratch
    stands: Array  # for each fixture, whether it is there
    opener: Array  # for each gate: OPEN, SHUT, or the action that gets the player through


def new_route(plan: FloorPlan) -> Route:
    tables = (np.zeros(len(plan.places), dtype) for dtype in (*[np.float32] * 5, *[np.int32] * 3, bool))
    return Route._make([*tables, np.zeros(len(plan.openers), bool), np.full(len(plan.gates), OPEN, np.int32)])


@outlined
def opener_of(plan: FloorPlan, row: Array, gate: int, tick: int) -> int:
    """OPEN, SHUT, or the action that is the first thing to do at a gate."""
    facts, way_in = plan.fixtures.facts, plan.gates[gate].action
    if way_in == NO_ACTION or (way_in != WALK and not holds(facts, row, plan.targets[way_in].needs, tick)):
        return SHUT
    opener = OPEN if way_in == WALK else way_in
    for fixture in plan.crossed[plan.gates[gate].first : plan.gates[gate].end]:
        if holds(facts, row, plan.fixtures.table[fixture].when, tick):
            opener = plan.openers[fixture]
            if opener == NO_ACTION or not holds(facts, row, plan.targets[opener].needs, tick):
                return SHUT
    return opener


@inlined
def survey(plan: FloorPlan, route: Route, row: Array, tick: int) -> None:
    """Take in how the fixtures and gates stand."""
    for fixture in range(len(route.stands)):
        route.stands[fixture] = holds(plan.fixtures.facts, row, plan.fixtures.table[fixture].when, tick)
    for gate in range(len(route.opener)):
        route.opener[gate] = opener_of(plan, row, whole(gate), whole(tick))


@outlined
def meets_any(
    plan: FloorPlan, chosen: Array, does: int, ax: float, ay: float, bx: float, by: float, margin: float
) -> bool:
    """Whether ab meets one of the chosen fixtures that does something."""
    for index in range(len(chosen)):
        fixture = plan.fixtures.table[index]
        is_near = chosen[index] and fixture.does & does and may_meet(fixture, ax, ay, bx, by, margin)
        if is_near and meets(plan.fixtures, fixture, ax, ay, bx, by, margin):
            return True
    return False


@inlined
def is_walkable(plan: FloorPlan, route: Route, ax: float, ay: float, bx: float, by: float) -> bool:
    is_shut = len(route.stands) > 0 and meets_any(plan, route.stands, whole(SOLID), ax, ay, bx, by, plan.floor.radius)
    return not is_shut and can_walk(plan.floor, ax, ay, bx, by)


@outlined
def locate(plan: FloorPlan, route: Route, x: float, y: float) -> int:
    """The nearest waypoint that the player can walk straight to, or -1."""
    nearest, least = -1, NEAR * plan.step_length
    for index in range(len(plan.places)):
        place = plan.places[index]
        if (
            abs(place.x - x) < least
            and length(place.x - x, place.y - y) < least
            and is_walkable(plan, route, x, y, place.x, place.y)
        ):
            nearest, least = index, length(place.x - x, place.y - y)
    return nearest


@inlined
def _wave(phase: float) -> float:
    """From 0 to 1 and back, smoothly, as the phase gains 1."""
    rise = abs(2 * (phase - np.floor(phase)) - 1)
    return rise * rise * (3 - 2 * rise)


@inlined
def forget_dislikes(route: Route) -> None:
    for place in range(len(route.dislike)):
        route.dislike[place] = 0


@outlined
def draw_taste(plan: FloorPlan, route: Route, strength: float, stream: Array) -> None:
    for place in range(len(plan.places)):
        route.taste[place] = 1
    for _ in range(WAVES):
        (angle, phase), size = random_pair(stream), random_pair(stream)[0]
        metres = max(plan.span, 10.0) * (SHORTEST_WAVE + size * (LONGEST_WAVE - SHORTEST_WAVE))
        across, down = math.cos(math.tau * angle) / metres, math.sin(math.tau * angle) / metres
        for index in range(len(plan.places)):
            place = plan.places[index]
            route.taste[index] += strength * _wave(phase + place.x * across + place.y * down)


@outlined
def find_route(plan: FloorPlan, route: Route, ends: Array, gate: int, action: int, home: int) -> int:
    """From a waypoint to any of some ends, which lie behind a gate, to do an action or NO_ACTION there.

    If a door or a passage comes first, the route leads only that far. Returns the action at its end, or SHUT.
    """
    for _ in range(MOST_OPENERS):
        _spread(plan, route, ends, home)
        if route.cost[home] == math.inf or route.opener[gate] == SHUT:
            break
        at = home
        while len(route.opener) > 1 and route.toward[at] >= 0 and route.opener[route.gate[at]] == OPEN:
            at = route.toward[at]
        opener = route.opener[route.gate[at] if route.toward[at] >= 0 else gate]
        if opener == OPEN:
            return action
        ends = plan.ends[plan.end_starts[opener] : plan.end_starts[opener + 1]]
        gate, action = whole(plan.errands[opener].gate), whole(opener)
    return SHUT


@inlined
def _toll(plan: FloorPlan, opener: int) -> float:
    """Metres that the wait at a door counts as, for each link across it. A passage's link has its time already."""
    if opener == SHUT:
        return math.inf
    return DOOR_SHARE * plan.targets[opener].ticks * plan.tick * plan.speed * (plan.targets[opener].fixture >= 0)


@inlined
def _spread(plan: FloorPlan, route: Route, ends: Array, home: int) -> None:
    """Spread from the ends in rounds under a rising limit, as `field_from` does, until well past the player."""
    cost, queue, size = route.cost, route.queue, 0
    for place in range(len(cost)):
        cost[place] = math.inf
    for place in ends:
        cost[place], route.metres[place], route.toward[place], route.queued[place] = 0, 0, -1, True
        queue[size], size = place, size + 1
    head, tail, least = 0, size % len(queue), 0.0
    while size:
        limit, least = least + ROUND * plan.step_length, math.inf
        if limit > cost[home] + BEYOND:
            for _ in range(size):
                route.queued[queue[head]], head = False, head + 1 if head + 1 < len(queue) else 0
            return
        for _ in range(size):
            place, head = queue[head], head + 1 if head + 1 < len(queue) else 0
            so_far = cost[place]
            if so_far > limit:
                queue[tail], tail, least = place, tail + 1 if tail + 1 < len(queue) else 0, min(least, so_far)
                continue
            route.queued[place], size, weight = False, size - 1, route.weight[place]
            for index in range(np.uint64(plan.starts[place]), np.uint64(plan.starts[place + 1])):
                edge = plan.edges[index]
                to = np.uint32(edge.to)
                further = so_far + edge.length * max(weight, route.weight[to])
                if further < cost[to] and route.opener[edge.gate] != OPEN:
                    further += weight * _toll(plan, route.opener[edge.gate])
                if further < cost[to]:
                    cost[to], route.metres[to], route.toward[to] = further, route.metres[place] + edge.length, place
                    least, route.gate[to] = min(least, further), edge.gate
                    if not route.queued[to]:
                        queue[tail], tail = to, tail + 1 if tail + 1 < len(queue) else 0
                        route.queued[to], size = True, size + 1
