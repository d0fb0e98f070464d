"""Where the player's disc can go. The grid settles the open floor and the inside of walls, exact geometry the rest."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.compiled import inlined, kernel
from engine.geometry.outline import Outline, depth_in, depths_in, outline_of, segments_near
from engine.geometry.segments import comes_within, length
from engine.geometry.shapes import Regions
from engine.level.model import Level
from engine.tolerances import CONTACT, TINY
from planner.grid.cells import CIRCUMRADIUS, centres, grid_shape

ALWAYS_BLOCKED, MAYBE_BLOCKED = -1, 0
MOST_ROOM = np.int8(126)  # cells; one more still fits the type


class Floor(NamedTuple):
    outline: Outline
    room: Array  # (rows, columns) one of the two marks, or else how many cells away the nearest marked one is
    cell: float  # m
    radius: float  # m: any nearer to a wall than this, the player overlaps it


def floor_of(level: Level, regions: Regions) -> Floor:
    cell, (rows, columns) = level.grid.cell, grid_shape(level)
    radius = max(level.player.radius - CONTACT, CONTACT)
    outline = outline_of(regions.floor, level.size, radius)
    # The spare row and column hold the level's far edges.
    depth = depths_in(outline, centres((rows + 1, columns + 1), cell)).reshape(rows + 1, columns + 1)
    room = np.where(depth > radius + CIRCUMRADIUS * cell, MOST_ROOM, np.int8(MAYBE_BLOCKED))
    _count_room(room)
    room[depth < radius - CIRCUMRADIUS * cell] = ALWAYS_BLOCKED
    return Floor(outline, room, cell, radius)


@kernel
def _count_room(room: Array) -> None:
    """Lower each cell to one more than its lowest neighbour: a sweep from the top left, and then one back."""
    rows, columns = room.shape
    for step in (1, -1):
        for row in range(0 if step > 0 else rows - 1, rows if step > 0 else -1, step):
            here, done = room[row], room[min(max(row - step, 0), rows - 1)]
            for column in range(0 if step > 0 else columns - 1, columns if step > 0 else -1, step):
                left, right = max(column - 1, 0), min(column + 1, columns - 1)
                lowest = min(min(done[left], done[column]), min(done[right], min(here[left], here[right])))
                here[column] = min(here[column], lowest + 1)


@inlined
def _room_at(floor: Floor, x: float, y: float) -> int:
    per_metre = 1 / floor.cell
    row, column = np.uint64(y * per_metre), np.uint64(x * per_metre)
    return floor.room[row, column]


@inlined
def fits(floor: Floor, x: float, y: float) -> bool:
    """Whether the player can stand at a point of the level."""
    room = _room_at(floor, x, y)
    return depth_in(floor.outline, x, y) > floor.radius if room == MAYBE_BLOCKED else room > 0


@inlined
def can_walk(floor: Floor, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether a player who fits at a can walk straight to b, a point of the level."""
    distance = length(bx - ax, by - ay)
    dx, dy = (bx - ax) / (distance + TINY), (by - ay) / (distance + TINY)
    spare = floor.outline.pad - floor.radius  # m either way along the walk that one bucket answers for
    walked = 0.0
    while walked < distance:
        x, y = ax + walked * dx, ay + walked * dy
        room = _room_at(floor, x, y)
        if room == ALWAYS_BLOCKED:
            return False
        if room > 1:
            walked += (room - 1) * floor.cell
            continue
        for i in segments_near(floor.outline, x + spare * dx, y + spare * dy):
            if comes_within(floor.outline.segments[i], ax, ay, bx, by, floor.radius):
                return False
        walked += 2 * spare
    return True


@kernel
def mark_walkable(floor: Floor, points: Array, pairs: Array, walkable: Array) -> None:
    """For each row of pairs (n, 2), whether the player can walk between those two of the points."""
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        walkable[i] = can_walk(floor, points[a, 0], points[a, 1], points[b, 0], points[b, 1])
