"""Triangles as a heightfield: a grid of columns, each with the spans of height that are solid.

Places are metres, as (x, height, z). Heights within a heightfield are whole millimetres, so that equal ones compare so.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array

MM = 1000  # to a metre
HEIGHT_BITS = 24  # so 8 km either way
HIGHEST = 2 ** (HEIGHT_BITS - 1) - 1  # mm
NOT_LEVEL = -4 * HIGHEST
HILLSIDE = NOT_LEVEL - 1  # the level of a span whose faces all look up, and are too steep to walk on
EDGE = 0.01  # of a column's width: a triangle that enters it by less, as by rounding, is not in it
TOUCHING = 2  # mm between spans that count as one
LINES_AT_ONCE, PIECES_AT_ONCE = 200_000, 1_000_000  # which bound the memory


class Columns(NamedTuple):
    """They are numbered row by row. The outermost stay empty, so that each of the others has four neighbours."""

    left: float  # m, as x
    top: float  # m, as z
    side: float  # m
    width: int
    rows: int

    @classmethod
    def over(cls, bounds: Array, side: float) -> "Columns":
        """`bounds` is (2, 2), the least x and z and the most. Lines fall on whole numbers of `side` from the origin."""
        low, high = np.floor(bounds[0] / side) - 2, np.ceil(bounds[1] / side) + 2
        return cls(low[0] * side, low[1] * side, side, int(high[0] - low[0]), int(high[1] - low[1]))

    def centres(self, columns: Array) -> Array:
        """(n, 2) x and z."""
        row, across = np.divmod(columns, self.width)
        return (np.column_stack([across, row]) + 0.5) * self.side + (self.left, self.top)

    def at(self, x: Array | float, z: Array | float) -> Array:
        across = np.clip((x - self.left) // self.side, 0, self.width - 1)
        return np.asarray(np.clip((z - self.top) // self.side, 0, self.rows - 1) * self.width + across, np.int64)


def keys_of(columns: Array, heights: Array) -> Array:
    """Numbers that sort by column, and then by height."""
    return np.asarray((columns.astype(np.int64) << HEIGHT_BITS) + np.clip(heights, -HIGHEST, HIGHEST))


class Spans(NamedTuple):
    """In order of column, and then of height."""

    column: Array
    low: Array
    high: Array
    level: Array  # twice the height of its highest face that is level enough to walk on, plus 1 if that faces up

    def reach(self, columns: Array, low: Array, high: Array) -> Array:
        """Whether each column has anything solid between its two heights."""
        if not len(self.column):
            return np.zeros(len(columns), bool)
        found = np.searchsorted(keys_of(self.column, self.low), keys_of(columns, high), "right") - 1
        return np.asarray((found >= 0) & (self.column[found] == columns) & (self.high[found] >= low))

    def bury(self, columns: Array, heights: Array) -> Array:
        """Whether each place lies under a hillside. A mesh is only a skin, so no span is there."""
        if not len(self.column):
            return np.zeros(len(columns), bool)
        above = np.searchsorted(keys_of(self.column, self.low), keys_of(columns, heights)) % len(self.column)
        return np.asarray(
            (self.column[above] == columns) & (self.low[above] >= heights) & (self.level[above] == HILLSIDE)
        )


def merged(parts: list[Spans]) -> Spans:
    if not (parts := [part for part in parts if len(part.column)]):
        return Spans(*np.empty((4, 0), np.int32))
    column, low, high, level = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(bottoms := keys_of(column, low), kind="stable")
    tops = np.maximum.accumulate(keys_of(column, high)[order])
    firsts = np.flatnonzero(np.append(True, bottoms[order[1:]] > tops[:-1] + TOUCHING))
    return Spans(
        column[order[firsts]], low[order[firsts]], *(np.maximum.reduceat(each[order], firsts) for each in (high, level))
    )


def spans_of(triangles: Array, columns: Columns, slope: float) -> Spans:
    """Each triangle fills every column that it enters. `slope` is the steepest that is level, in degrees."""
    origin, unit = (columns.left, 0, columns.top), (columns.side, 1 / MM, columns.side)
    low, high = (triangles.min(1) - origin) / unit, (triangles.max(1) - origin) / unit
    size = np.array([columns.width, columns.rows])
    inside = np.flatnonzero(((high[:, ::2] >= 1) & (low[:, ::2] <= size - 1)).all(1))
    lines = np.minimum(high - low + 2, size.max())[inside][:, ::2].sum(1)
    parts = [
        merged([pieces])
        for batch in _batches(lines, LINES_AT_ONCE)
        for pieces in _pieces((triangles[inside[batch]] - origin) / unit, columns, slope)
    ]
    return merged(parts)


def _batches(sizes: Array, most: int) -> Iterator[slice]:
    totals = np.cumsum(sizes)
    cuts = np.unique([0, *np.searchsorted(totals, np.arange(most, sizes.sum(), most)), len(sizes)])
    return (slice(*pair) for pair in pairwise(cuts))


def _covered(low: Array, high: Array, count: int) -> tuple[Array, Array]:
    """The first of the rows or columns that each stretch enters, and how many. It is always in one, if on the grid."""
    first = np.floor(low + EDGE)
    last = np.minimum(np.maximum(np.floor(high - EDGE), first), count - 2)
    first = np.clip(first, 1, count)
    return first.astype(np.int64), np.maximum(last - first + 1, 0).astype(np.int64)


def _each(first: Array, counts: Array) -> tuple[Array, Array]:
    """Every number of every run, with the run that it is in."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(runs)) + (first - np.cumsum(counts) + counts)[runs], runs


def _within(triangles: Array, axis: int, lines: Array) -> tuple[Array, Array]:
    """(n, 3) the least and the most coordinates of the part of each triangle from its line to the next."""
    low, high = np.full((len(lines), 3), np.inf), np.full((len(lines), 3), -np.inf)
    for corner in range(3):
        begin, along = triangles[:, corner], triangles[:, corner - 1] - triangles[:, corner]
        run = np.where(np.abs(along[:, axis]) < 1e-9, 1e-9, along[:, axis])
        near, far = (lines - 2 * EDGE - begin[:, axis]) / run, (lines + 1 - begin[:, axis]) / run
        crosses = ((np.minimum(near, far) <= 1) & (np.maximum(near, far) >= 0))[:, None]
        for share in (near, far):
            point = begin + np.clip(share, 0, 1)[:, None] * along
            np.minimum(low, point, out=low, where=crosses)
            np.maximum(high, point, out=high, where=crosses)
    return low, high


def _pieces(triangles: Array, columns: Columns, slope: float) -> Iterator[Spans]:
    """A span for each column of each triangle, whose coordinates are in columns and millimetres."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    has_area = np.abs(normals).max(1) > 1e-9
    triangles, normals = triangles[has_area], normals[has_area]
    sideways, upward = np.hypot(normals[:, 0], normals[:, 2]), np.where(normals[:, 1] == 0, 1e-30, normals[:, 1])
    is_level = sideways <= np.abs(upward) * math.tan(math.radians(slope + 0.01)) * columns.side * MM
    # A face that lies on a line between columns belongs to the one behind it.
    steep = np.flatnonzero(~is_level)
    triangles[steep, :, ::2] -= (3 * EDGE * normals[steep, ::2] / sideways[steep, None])[:, None]
    rise_x, rise_z = -normals[:, 0] / upward, -normals[:, 2] / upward
    spread = np.where(np.abs(rise_x) + np.abs(rise_z) < 1e6, (np.abs(rise_x) + np.abs(rise_z)) / 2, np.inf)
    not_level = np.where((upward > 0) & np.isfinite(spread), HILLSIDE, NOT_LEVEL)
    least, most = triangles.min(1), triangles.max(1)

    first_x, widths = _covered(least[:, 0], most[:, 0], columns.width)
    lines, owners = _each(first_x, widths)
    low_at_x, high_at_x = (bound[:, 1] for bound in _within(triangles[owners], 0, lines))
    offsets = np.cumsum(widths) - widths - first_x

    rows, owners = _each(*_covered(least[:, 2], most[:, 2], columns.rows))
    low_in_row, high_in_row = _within(triangles[owners], 2, rows)
    firsts, counts = _covered(low_in_row[:, 0], high_in_row[:, 0], columns.width)
    counts = np.maximum(np.minimum(counts, (first_x + widths)[owners] - firsts), 0)
    corners = triangles[owners, 0]
    at_zero = corners[:, 1] + rise_z[owners] * (rows + 0.5 - corners[:, 2]) + rise_x[owners] * (0.5 - corners[:, 0])
    for batch in _batches(counts, PIECES_AT_ONCE):
        across, row = _each(firsts[batch], counts[batch])
        row += batch.start
        owner = owners[row]
        # The piece lies within the heights of its plane over the column, of its row, and of its line along z.
        middle, line = at_zero[row] + rise_x[owner] * across, offsets[owner] + across
        low = np.maximum(np.maximum(middle - spread[owner], low_in_row[row, 1]), low_at_x[line])
        high = np.minimum(np.minimum(middle + spread[owner], high_in_row[row, 1]), high_at_x[line])
        low, high = (
            np.rint(np.clip(bound, -HIGHEST // 2, HIGHEST // 2)).astype(np.int32)
            for bound in (np.minimum(low, high), np.maximum(low, high))
        )
        level = np.where(is_level[owner], 2 * high + (upward[owner] > 0), not_level[owner]).astype(np.int32)
        yield Spans((rows[row] * columns.width + across).astype(np.int32), low, high, level)
