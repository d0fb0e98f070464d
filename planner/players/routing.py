"""A player's route: a field of cost over the waypoints, by its own taste and by what it has learnt."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.players.belief import Belief
from stealthlab.planner.players.floor_plan import FloorPlan

WAVES = 3  # that a taste in routes is made of
SHORTEST_WAVE, LONGEST_WAVE = 0.3, 1.2  # times the shortest walk
WATCHED_AT_ALL, WATCHED_SHARE = 0.5, 4.0  # times a player's caution: how much longer watched ground seems
ALWAYS, SHUT_COST = 0.97, 60.0  # the share of the time from which ground counts as shut, and how much longer that seems
BEYOND = 22.0  # of cost past the player's own, as far as which it may need to fall back
ROUND = 1.0  # steps' lengths that a field spreads in a round


@by_reference
class Route(NamedTuple):
    """Each table has a row for each waypoint."""

    taste: Array  # how many times its length the ground seems, before any enemy is known
    dislike: Array  # more, for having been held up there
    weight: Array  # in all
    cost: Array  # to the target
    metres: Array  # of that way
    toward: Array  # the next waypoint on it; -1 at the end
    queue: Array  # scratch
    queued: Array  # scratch


def new_route(places: int) -> Route:
    return Route._make(np.zeros(places, dtype) for dtype in (*[np.float32] * 5, np.int32, np.int32, bool))


@inlined
def _wave(phase: float) -> float:
    """From 0 to 1 and back, smoothly, as the phase gains 1."""
    rise = abs(2 * (phase - np.floor(phase)) - 1)
    return rise * rise * (3 - 2 * rise)


@outlined
def draw_taste(plan: FloorPlan, route: Route, player: Row, stream: Array) -> None:
    for place in range(len(plan.places)):
        route.taste[place], route.dislike[place] = 1, 0
    for _ in range(WAVES):
        (angle, phase), size = random_pair(stream), random_pair(stream)[0]
        metres = max(plan.walk * plan.speed, 10.0) * (SHORTEST_WAVE + size * (LONGEST_WAVE - SHORTEST_WAVE))
        across, down = math.cos(math.tau * angle) / metres, math.sin(math.tau * angle) / metres
        for index in range(len(plan.places)):
            place = plan.places[index]
            route.taste[index] += player.taste * _wave(phase + place.x * across + place.y * down)


@outlined
def find_route(plan: FloorPlan, belief: Belief, route: Route, player: Row, target: int, home: int) -> None:
    """Spread from the target in rounds under a rising limit, as `field_from` does, until well past the player."""
    cost, queue, size = route.cost, route.queue, 0
    for place in range(len(cost)):
        share = belief.watched[place]
        risk = player.caution * (WATCHED_AT_ALL * (share > 0) + WATCHED_SHARE * share) + SHUT_COST * (share > ALWAYS)
        route.weight[place], cost[place] = route.taste[place] * (1 + risk + route.dislike[place]), math.inf
    for place in plan.ends[plan.end_starts[target] : plan.end_starts[target + 1]]:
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
                if further < cost[to]:
                    cost[to], route.metres[to], route.toward[to] = further, route.metres[place] + edge.length, place
                    least = min(least, further)
                    if not route.queued[to]:
                        queue[tail], tail = to, tail + 1 if tail + 1 < len(queue) else 0
                        route.queued[to], size = True, size + 1
