"""Exact tests between points and line segments. A `segment` is a row of SEGMENT."""

import math

from stealthlab.engine.arrays import Row, columns
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.tolerances import TINY

SEGMENT = columns(ax="f8", ay="f8", bx="f8", by="f8")


@inlined
def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)  # hypot's care for overflow costs ten times as much


@inlined
def side(ax: float, ay: float, bx: float, by: float, x: float, y: float) -> float:
    """The signed distance of (x, y) from the line through a and b, times the length of ab."""
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax)


@inlined
def offset_from(ax: float, ay: float, bx: float, by: float, x: float, y: float) -> tuple[float, float]:
    """The vector to (x, y) from the nearest point of ab."""
    dx, dy = bx - ax, by - ay
    along = lesser(greater(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + TINY), 0.0), 1.0)
    return x - ax - along * dx, y - ay - along * dy


@inlined
def distance_squared(ax: float, ay: float, bx: float, by: float, x: float, y: float) -> float:
    dx, dy = offset_from(ax, ay, bx, by, x, y)
    return dx * dx + dy * dy


@inlined
def comes_within(segment: Row, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    """Whether the segment and ab are no more than `margin` apart."""
    cx, cy, dx, dy = segment.ax, segment.ay, segment.bx, segment.by
    side_c, side_d = side(ax, ay, bx, by, cx, cy), side(ax, ay, bx, by, dx, dy)
    squared = margin * margin
    if side_c * side_d > 0:
        if min(side_c * side_c, side_d * side_d) > squared * ((bx - ax) ** 2 + (by - ay) ** 2):
            return False
    elif side_c * side_d < 0 and side(cx, cy, dx, dy, ax, ay) * side(cx, cy, dx, dy, bx, by) < 0:
        return True
    from_ab = min(distance_squared(ax, ay, bx, by, cx, cy), distance_squared(ax, ay, bx, by, dx, dy))
    from_cd = min(distance_squared(cx, cy, dx, dy, ax, ay), distance_squared(cx, cy, dx, dy, bx, by))
    return min(from_ab, from_cd) <= squared
