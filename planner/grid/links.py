"""The graph of straight walks between nearby points, and distances over it."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.geometry.floor import Floor, can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.tolerances import GRAZE
from stealthlab.planner.grid.cells import cells_at
from stealthlab.planner.memory import require_memory

LINK = columns(to="i4", length="f4")  # m
LINK_BYTES = 16  # for each pair of points in neighbouring squares, of which about a third are linked
ROUND = 0.4  # of the reach: how far a field spreads in a round. Under the lattice's spacing, so few are done twice.


class Squares(NamedTuple):
    """Points sorted into squares, so that all within `reach` of a place are in the nine around it."""

    points: Array  # (n, 2)
    members: Array  # (n,) into points, square after square
    starts: Array  # (squares + 1,) into members
    shape: tuple[int, int]
    reach: float  # m: a square's side


class Links(NamedTuple):
    table: Array  # LINK, point after point; each stands once from either end
    starts: Array  # (points + 1,) into the table
    reach: float  # m: the longest


def squares_of(points: Array, size: tuple[float, float], reach: float) -> Squares:
    """The points lie in a level of this size."""
    shape = int(size[1] / reach) + 1, int(size[0] / reach) + 1
    homes = cells_at(points[:, 0], points[:, 1], shape, reach)
    starts = starts_of(np.bincount(homes, minlength=math.prod(shape)))
    return Squares(points, np.argsort(homes, kind="stable"), starts, shape, reach)


def closest_points(squares: Squares, places: Array) -> Array:
    """For each of places (n, 2), which of the points is the closest, walls aside."""
    closest = np.empty(len(places), np.int32)
    _fill_closest(squares, places, closest)
    return closest


@kernel
def _fill_closest(squares: Squares, places: Array, closest: Array) -> None:
    (rows, columns), points = squares.shape, squares.points
    for i in range(len(places)):
        x, y, least, rings = places[i, 0], places[i, 1], math.inf, 0
        row, column = int(y / squares.reach), int(x / squares.reach)
        while least > rings * squares.reach:
            rings = 2 * rings + 1
            left, right = max(column - rings, 0), min(column + rings + 1, columns)
            for first in range(max(row - rings, 0) * columns, min(row + rings + 1, rows) * columns, columns):
                for member in range(squares.starts[first + left], squares.starts[first + right]):
                    point = squares.members[member]
                    distance = length(points[point, 0] - x, points[point, 1] - y)
                    if distance < least:
                        least, closest[i] = distance, point


def links_of(floor: Floor, squares: Squares) -> Links:
    """Link each point to those within reach that the player can walk to."""
    counts = np.pad(np.diff(squares.starts).reshape(squares.shape), 1)
    across = counts[:, :-2] + counts[:, 1:-1] + counts[:, 2:]
    most = int((counts[1:-1, 1:-1] * (across[:-2] + across[1:-1] + across[2:])).sum()) // 2
    require_memory(most * LINK_BYTES, "the ways between them", ("walls",), "use fewer corners")
    pairs, degrees = np.empty((most, 2), np.int32), np.zeros(len(squares.points), np.int64)
    pairs = pairs[: _find_pairs(floor, squares, pairs, degrees)]
    links = Links(np.empty(2 * len(pairs), LINK), starts_of(degrees), squares.reach)
    _file_pairs(squares.points, pairs, links.starts.copy(), links.table)
    return links


@kernel
def _find_pairs(floor: Floor, squares: Squares, pairs: Array, degrees: Array) -> int:
    (rows, columns), points, count = squares.shape, squares.points, 0
    for place in range(len(points)):
        a = squares.members[place]
        x, y = points[a, 0], points[a, 1]
        row, column = int(y / squares.reach), int(x / squares.reach)
        left, right = max(column - 1, 0), min(column + 2, columns)
        for first in range(row * columns, min(row + 2, rows) * columns, columns):
            for member in range(max(squares.starts[first + left], place + 1), squares.starts[first + right]):
                b = squares.members[member]
                to_x, to_y = points[b, 0], points[b, 1]
                if (to_x - x) ** 2 + (to_y - y) ** 2 <= squares.reach**2 and can_walk(floor, x, y, to_x, to_y):
                    pairs[count, 0], pairs[count, 1] = a, b
                    degrees[a] += 1
                    degrees[b] += 1
                    count += 1
    return count


@kernel
def _file_pairs(points: Array, pairs: Array, next_free: Array, table: Array) -> None:
    for i in range(len(pairs)):
        a, b = pairs[i, 0], pairs[i, 1]
        distance = length(points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]) + GRAZE
        for start, end in ((a, b), (b, a)):
            table[next_free[start]].to, table[next_free[start]].length = end, distance
            next_free[start] += 1


def field_from(links: Links, sources: Array) -> tuple[Array, Array]:
    """For each point, the metres to the nearest of the sources, and the next point on the way.

    The next is negative at a source, and where none can be reached; there the distance is infinite.
    """
    count = len(links.starts) - 1
    distance, toward, queue = np.full(count, np.inf), np.full(count, -1, np.int32), np.empty(count, np.int32)
    distance[sources], queue[: len(sources)] = 0, sources
    _spread(links, distance, toward, queue, len(sources), distance == 0)
    return distance, toward


@kernel
def _spread(links: Links, distance: Array, toward: Array, queue: Array, size: int, queued: Array) -> None:
    """Shortest ways by rounds, each of which follows the links of the queued points under a rising limit.

    A point that is bettered later is queued again, so the result is Dijkstra's. Links are short, so no heap is needed.
    """
    head, tail, limit = 0, size % len(queue), 0.0
    while size:
        limit += ROUND * links.reach
        for _ in range(size):
            point, head = queue[head], head + 1 if head + 1 < len(queue) else 0
            so_far = distance[point]
            if so_far > limit:
                queue[tail], tail = point, tail + 1 if tail + 1 < len(queue) else 0
                continue
            queued[point], size = False, size - 1
            for i in range(np.uint64(links.starts[point]), np.uint64(links.starts[point + 1])):
                to, further = np.uint32(links.table[i].to), so_far + links.table[i].length
                if further < distance[to]:
                    distance[to], toward[to] = further, point
                    if not queued[to]:
                        queue[tail], tail = to, tail + 1 if tail + 1 < len(queue) else 0
                        queued[to], size = True, size + 1
