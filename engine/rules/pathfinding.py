"""The way that an enemy takes to look at a place: A* over the waypoints, pulled taut. Doors are no bar to it."""

import math

from stealthlab.engine.arrays import Array, truth, whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.outline import depth_in, touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.facts import holds
from stealthlab.engine.rules.fixtures import OPAQUE, WALL, is_in_the_way, may_meet, nearest_point
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.vision import is_clear
from stealthlab.engine.tolerances import CONTACT, EYE_GAP, GRAZE, NEAR_ENOUGH

STAND_OFFS = (0.999 * NEAR_ENOUGH, NEAR_ENOUGH / 2, 0.0)  # m from the place, in order of preference
OFF_THE_FACE = 1e-4  # m of a first step that may touch the wall that the enemy stands against
NO_WAY = 0


@outlined
def _can_step(game: Game, row: Array, tick: int, a: Place, b: Place, room: float) -> bool:
    """Straight from a to b, and no nearer than `room` to any wall that stands."""
    (ax, ay), (bx, by) = a, b
    if room >= game.floor.radius:
        is_open = can_walk(game.floor, ax, ay, bx, by)
    else:
        share = OFF_THE_FACE / max(length(bx - ax, by - ay), OFF_THE_FACE)
        ax, ay, room = ax + share * (bx - ax), ay + share * (by - ay), max(room, GRAZE)
        is_open = not touches(game.floor.outline, ax, ay, bx, by, room)
    return is_open and not is_in_the_way(game.world.fixtures, row, tick, WALL, ax, ay, bx, by, room)


@inlined
def _room_at(game: Game, row: Array, tick: int, x: float, y: float) -> float:
    """The distance to the nearest wall that stands, up to the player's radius."""
    fixtures, room = game.world.fixtures, min(depth_in(game.floor.outline, x, y) - CONTACT / 2, game.floor.radius)
    for index in range(len(fixtures.table)):
        fixture = fixtures.table[index]
        if (
            fixture.does & WALL
            and may_meet(fixture, x, y, x, y, room)
            and holds(fixtures.facts, row, fixture.when, tick)
        ):
            near_x, near_y = nearest_point(fixtures, index, x, y)
            room = min(room, length(near_x - x, near_y - y) - CONTACT / 2)
    return room


@outlined
def _approach(game: Game, row: Array, tick: int, here: Place, place: Place, fits: bool) -> Place:
    """Where one who walks straight at a place from here stops, near enough and with a clear line. NaN if nowhere."""
    (x, y), distance = place, length(here[0] - place[0], here[1] - place[1])
    for stand_off in STAND_OFFS:
        share = stand_off / distance if distance > NEAR_ENOUGH or stand_off < min(distance, STAND_OFFS[0]) else 1.0
        stop = (x + share * (here[0] - x), y + share * (here[1] - y)) if share < 1 else here
        gap = EYE_GAP / max(share * distance, EYE_GAP)  # the place may be on a wall's face
        end_x, end_y = x + gap * (stop[0] - x), y + gap * (stop[1] - y)
        if (
            (share == 1 or (fits and _can_step(game, row, tick, here, stop, game.floor.radius)))
            and is_clear(game.world.opaque, x, y, stop[0], stop[1])
            and not is_in_the_way(game.world.fixtures, row, tick, OPAQUE, stop[0], stop[1], end_x, end_y, GRAZE)
        ):
            return stop
    return math.nan, math.nan


@inlined
def _search(game: Game, nodes: Array, row: Array, tick: int, start: Place, room: float, place: Place) -> int:
    """The waypoint from which to approach the place, or -1. The nodes' parents lead back from it."""
    graph, count = game.world.waypoints, 0
    for index in range(len(graph.points)):
        node, point = nodes[index], (graph.points[index, 0], graph.points[index, 1])
        metres, node.cost, node.is_open = length(point[0] - start[0], point[1] - start[1]), math.inf, False
        if metres <= graph.reach + game.floor.radius and _can_step(game, row, tick, start, point, room):
            node.cost, node.parent, node.is_open = metres, -1, True
            node.left, nodes[count].queued, count = length(point[0] - place[0], point[1] - place[1]), index, count + 1
    while count:
        slot, least = 0, math.inf
        for other in range(count):  # the frontier is short, so a heap would gain little
            node = nodes[nodes[other].queued]
            slot, least = (other, node.cost + node.left) if node.cost + node.left < least else (slot, least)
        at, count = whole(nodes[slot].queued), count - 1
        nodes[slot].queued, nodes[at].is_open, x, y = (
            nodes[count].queued,
            False,
            graph.points[at, 0],
            graph.points[at, 1],
        )
        is_near = nodes[at].left <= NEAR_ENOUGH + graph.reach
        if is_near and not math.isnan(_approach(game, row, tick, (x, y), place, truth(True))[0]):
            return at
        for to in graph.links[graph.starts[at] : graph.starts[at + 1]]:
            node, to_x, to_y = nodes[to], graph.points[to, 0], graph.points[to, 1]
            cost = nodes[at].cost + length(to_x - x, to_y - y)
            if cost < node.cost - CONTACT and not is_in_the_way(
                game.world.fixtures, row, tick, WALL, x, y, to_x, to_y, game.floor.radius
            ):
                if not node.is_open:
                    nodes[count].queued, count = to, count + 1
                node.cost, node.parent, node.is_open = cost, at, True
                node.left = length(to_x - place[0], to_y - place[1])
    return -1


@outlined
def find_way(game: Game, nodes: Array, row: Array, tick: int, start: Place, place: Place) -> int:
    """Write the corners of the way after its start, in the nodes' x and y. Returns how many, or NO_WAY."""
    points, radius, room = game.world.waypoints.points, game.floor.radius, _room_at(game, row, tick, start[0], start[1])
    here, count, fits = start, 0, room >= radius
    stop = _approach(game, row, tick, start, place, fits)
    at, ahead = _search(game, nodes, row, tick, start, room, place) if math.isnan(stop[0]) else -1, -1
    while at >= 0:  # turn the chain round, to lead on from the start
        nodes[at].parent, ahead, at = ahead, at, whole(nodes[at].parent)
    while ahead >= 0 and math.isnan(stop[0]):
        at, ahead = ahead, whole(nodes[ahead].parent)
        while fits and ahead >= 0 and _can_step(game, row, tick, here, (points[ahead, 0], points[ahead, 1]), radius):
            at, ahead = ahead, whole(nodes[ahead].parent)
        nodes[count].x, nodes[count].y = here = points[at, 0], points[at, 1]
        count, fits, stop = count + 1, True, _approach(game, row, tick, here, place, truth(True))
    if math.isnan(stop[0]):
        return NO_WAY
    nodes[count].x, nodes[count].y = stop
    return count + 1
