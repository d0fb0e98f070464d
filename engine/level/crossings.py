"""Refusing shapes that cross each other so often that merging them would run out of memory."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from stealthlab.engine.level import limits
from stealthlab.engine.level.mistakes import Mistake
from stealthlab.engine.level.model import Level, Shape, polygon_of

SIDES_AT_ONCE = 64  # so that counting stops soon after the limit


def crossing_faults(level: Level) -> Iterator[Mistake]:
    for key, shapes in (("walls", level.walls), ("zones", level.zones)):
        if _cross_too_often(shapes):
            cause = f"their sides cross each other over {limits.MOST_CROSSINGS:,} times, which is the limit"
            yield Mistake((key,), f"{cause}; draw a hatched or heaped area as one shape")


def _cross_too_often(shapes: Sequence[Shape]) -> bool:
    most = sum(len(shape.polygon or range(4)) + sum(map(len, shape.holes)) for shape in shapes)
    if math.comb(most, 2) <= limits.MOST_CROSSINGS:
        return False
    corners, ring = shapely.get_coordinates(shapely.get_rings([*map(polygon_of, shapes)]), return_index=True)
    ends = np.stack([corners[:-1], corners[1:]], axis=1)[ring[:-1] == ring[1:]]
    sides, (x, y), (dx, dy) = np.asarray(shapely.linestrings(ends)), ends[:, 0].T, (ends[:, 1] - ends[:, 0]).T
    tree, count = shapely.STRtree(sides), 0
    for first in range(0, len(sides), SIDES_AT_ONCE):
        own, other = tree.query(sides[first : first + SIDES_AT_ONCE])
        own, crosses = own + first, other > own + first
        for a, b in ((own, other), (other, own)):  # each has its ends on either side of the other
            aside = dx[a] * (y[b] - y[a]) - dy[a] * (x[b] - x[a])
            crosses &= aside * (aside + dx[a] * dy[b] - dy[a] * dx[b]) < 0
        if (count := count + int(crosses.sum())) > limits.MOST_CROSSINGS:
            return True
    return False
