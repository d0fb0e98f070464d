"""Where the player's disc can go. The grid settles the open floor and the inside of walls, exact geometry the rest."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.broad_phase import BroadPhase, broad_phase_of, comes_near
from stealthlab.engine.geometry.outline import Outline, boundary_segments, depth_in, outline_of
from stealthlab.engine.geometry.shapes import Regions, barriers_of
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.tolerances import CONTACT, GRAZE

CIRCUMRADIUS = 0.70711  # of a cell, in cells, rounded up
ALWAYS_BLOCKED, MAYBE_BLOCKED = -1, 0
FINE_CELLS, MOST_PARTS = 40_000, 4  # a small level's cells are divided, each way, so that fewer are in doubt
PROBES = 8  # cells along a walk that are looked up first, which settles most walks
MOST_ROOM = 126  # cells; one more still fits the type


@by_reference
class Floor(NamedTuple):
    outline: Outline
    barriers: Outline  # the same without low walls, which are no bar to reach
    broad_phase: BroadPhase
    room: Array  # (rows, columns) one of the two marks, or else how many cells away the nearest marked one is
    cell: float  # m
    fine: Array  # the two marks again, or else above 0, over parts of cells
    fine_per_metre: float
    radius: float  # m: any nearer to a wall than this, the player overlaps it

    @property
    def shape(self) -> tuple[int, int]:
        return self.room.shape[0] - 1, self.room.shape[1] - 1


def grid_shape(level: Level) -> tuple[int, int]:
    """Rows and columns."""
    width, height = (math.ceil(extent / level.grid.cell - GRAZE) for extent in level.size)
    return height, width


def floor_of(level: Level, regions: Regions) -> Floor:
    cell, (rows, columns) = level.grid.cell, grid_shape(level)
    radius = max(level.player.radius - CONTACT, CONTACT)
    outline = outline_of(regions.floor, level.size, radius)
    room = _marks(outline, radius, (rows, columns), cell)
    _count_room(room)
    parts = min(max(math.isqrt(FINE_CELLS // (rows * columns)), 1), MOST_PARTS)
    fine = _marks(outline, radius, (rows * parts, columns * parts), cell / parts) if parts > 1 else room
    broad_phase = broad_phase_of(boundary_segments(regions.floor), level.size, radius)
    barriers = outline_of(barriers_of(level), level.size) if any(wall.low for wall in level.walls) else outline
    return Floor(outline, barriers, broad_phase, room, cell, fine, parts / cell, radius)


def _marks(outline: Outline, radius: float, shape: tuple[int, int], cell: float) -> Array:
    marks = np.empty((shape[0] + 1, shape[1] + 1), np.int8)  # the spare row and column hold the level's far edges
    _fill_marks(outline, radius, cell, marks)
    return marks


@kernel
def _fill_marks(outline: Outline, radius: float, cell: float, marks: Array) -> None:
    for row in range(marks.shape[0]):
        mark, spare = MAYBE_BLOCKED, 0.0  # m along the row for which the last mark is sure to hold
        for column in range(marks.shape[1]):
            spare -= cell
            if spare <= 0:
                room = depth_in(outline, (column + 0.5) * cell, (row + 0.5) * cell) - radius
                spare = abs(room) - CIRCUMRADIUS * cell
                mark = MAYBE_BLOCKED if spare <= 0 else MOST_ROOM if room > 0 else ALWAYS_BLOCKED
            marks[row, column] = mark


@kernel
def _count_room(room: Array) -> None:
    """Lower each cell to one more than its lowest neighbour: a pass from the top left, and then one back."""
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
    row, column = np.uint64(y * floor.fine_per_metre), np.uint64(x * floor.fine_per_metre)
    room = floor.fine[row, column]
    return depth_in(floor.outline, x, y) > floor.radius if room == MAYBE_BLOCKED else room > 0


@inlined
def can_walk(floor: Floor, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether a player who fits at a can walk straight to b."""
    height, width = (floor.room.shape[0] - 0.5) * floor.cell, (floor.room.shape[1] - 0.5) * floor.cell
    if (lesser(lesser(ax, bx), lesser(ay, by)) < 0) | (greater(ax, bx) > width) | (greater(ay, by) > height):
        return False
    dx, dy, room = (bx - ax) / PROBES, (by - ay) / PROBES, MOST_ROOM
    for probe in range(PROBES):
        room = min(room, _room_at(floor, ax + (probe + 0.5) * dx, ay + (probe + 0.5) * dy))
    if greater(abs(dx), abs(dy)) < 2 * (room - 1) * floor.cell:
        return True
    return room != ALWAYS_BLOCKED and not comes_near(floor.broad_phase, ax, ay, bx, by)
