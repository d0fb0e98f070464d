"""A region's boundary, sorted into square buckets so that exact questions about it cost the same on any level."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.engine.geometry.segments import SEGMENT, comes_within, distance_squared, length, side
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.limits import MOST_COORDINATE
from stealthlab.engine.tolerances import GRAZE, TINY

LEAST_BUCKET = 1.0  # m
MOST_BUCKETS = 12_000  # or one for each segment, if there are more of those
# Where in each bucket its known point lies. Irrational, so that no wall drawn on round numbers runs through it.
ANCHOR_X, ANCHOR_Y = math.sqrt(2) - 1, math.pi / 6


@by_reference
class Outline(NamedTuple):
    segments: Array  # SEGMENT, bucket after bucket; each bucket lists all within `pad` of it
    starts: Array  # (buckets + 1,) into segments
    anchor_inside: Array  # (rows, columns) whether each bucket's anchor is in the region
    per_metre: float  # buckets
    pad: float  # m


def boundary_segments(region: BaseGeometry) -> Array:
    """(n, 4) the ends of each side. The region lies where `side` is positive."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    ends = np.hstack([corners[:-1], corners[1:]])[ring[:-1] == ring[1:]]
    return ends[(ends[:, :2] != ends[:, 2:]).any(axis=1)]


def least_bucket(ends: Array, size: tuple[float, float]) -> float:
    return max(LEAST_BUCKET, math.sqrt(size[0] * size[1] / max(MOST_BUCKETS, len(ends))))


def bucketed(ends: Array, size: tuple[float, float], bucket: float, pad: float) -> tuple[Array, Array]:
    """The segments within `pad` of each bucket, bucket after bucket, and (rows, columns) how many each has."""
    xs, ys = (np.arange(math.ceil(extent / bucket) + 1) * bucket for extent in size)
    for edges in (xs, ys):  # the outer buckets also serve all that lies beyond the level, where patrols may stray
        edges[[0, -1]] = -3 * MOST_COORDINATE, 3 * MOST_COORDINATE
    boxes = shapely.box(xs[:-1] - pad, ys[:-1, None] - pad, xs[1:] + pad, ys[1:, None] + pad)
    sides = np.asarray(shapely.linestrings(ends.reshape(-1, 2, 2)))
    buckets, members = shapely.STRtree(sides).query(boxes.ravel(), "intersects")
    return members[np.lexsort((members, buckets))], np.bincount(buckets, minlength=boxes.size).reshape(boxes.shape)


def outline_of(region: BaseGeometry, size: tuple[float, float], margin: float = 0.0) -> Outline:
    """`margin` is the widest that `touches` will be asked for."""
    ends = boundary_segments(region)
    bucket = least_bucket(ends, size)
    pad = margin + bucket / 2
    if not len(ends):
        return Outline(np.empty(0, SEGMENT), np.zeros(2, np.int32), np.zeros((1, 1), bool), 1 / bucket, pad)
    members, counts = bucketed(ends, size, bucket, pad)
    ys, xs = (np.arange(count) * bucket for count in counts.shape)
    shapely.prepare(region)
    anchor_inside = shapely.contains_xy(region, *np.meshgrid(xs + ANCHOR_X * bucket, ys + ANCHOR_Y * bucket))
    starts = starts_of(counts.ravel()).astype(np.int32)
    return Outline(ends[members].view(SEGMENT).ravel(), starts, anchor_inside, 1 / bucket, pad)


@inlined
def bucket_at(outline: Outline, x: float, y: float) -> tuple[int, int]:
    rows, columns = outline.anchor_inside.shape
    return min(max(int(y * outline.per_metre), 0), rows - 1), min(max(int(x * outline.per_metre), 0), columns - 1)


@inlined
def segments_near(outline: Outline, x: float, y: float) -> range:
    """The rows of at least all the segments within `pad` of a point."""
    row, column = bucket_at(outline, x, y)
    bucket = np.uint64(row * outline.anchor_inside.shape[1] + column)
    return range(np.uint64(outline.starts[bucket]), np.uint64(outline.starts[bucket + np.uint64(1)]))


@inlined
def touches(outline: Outline, ax: float, ay: float, bx: float, by: float, margin: float) -> bool:
    """Whether ab comes within `margin` of the boundary."""
    pieces = int(length(bx - ax, by - ay) / (2 * (outline.pad - margin))) + 1
    step_x, step_y = (bx - ax) / pieces, (by - ay) / pieces
    for piece in range(pieces):
        for i in segments_near(outline, ax + (piece + 0.5) * step_x, ay + (piece + 0.5) * step_y):
            if comes_within(outline.segments[i], ax, ay, bx, by, margin):
                return True
    return False


@inlined
def depth_in(outline: Outline, x: float, y: float) -> float:
    """How far a point of the level is inside the region: negative outside, and no further than `pad` either way."""
    row, column = bucket_at(outline, x, y)
    anchor_x, anchor_y = (column + ANCHOR_X) / outline.per_metre, (row + ANCHOR_Y) / outline.per_metre
    inside = outline.anchor_inside[row, column]
    nearest = outline.pad * outline.pad
    for i in segments_near(outline, x, y):
        segment = outline.segments[i]
        ax, ay, bx, by = segment.ax, segment.ay, segment.bx, segment.by
        nearest = min(nearest, distance_squared(ax, ay, bx, by, x, y))
        spans = (side(anchor_x, anchor_y, x, y, ax, ay) > 0) != (side(anchor_x, anchor_y, x, y, bx, by) > 0)
        if spans and (side(ax, ay, bx, by, anchor_x, anchor_y) > 0) != (side(ax, ay, bx, by, x, y) > 0):
            inside = not inside
    return math.sqrt(nearest) if inside else -math.sqrt(nearest)


@kernel
def _fill_depths(outline: Outline, points: Array, depths: Array) -> None:
    for i in range(len(points)):
        depths[i] = depth_in(outline, points[i, 0], points[i, 1])


def depths_in(outline: Outline, points: Array) -> Array:
    """`depth_in` for each of points (n, 2)."""
    depths = np.empty(len(points))
    _fill_depths(outline, np.ascontiguousarray(points), depths)
    return depths


@kernel
def cast_rays(outline: Outline, x: float, y: float, angles: Array, skip: float, reach: float, ends: Array) -> None:
    """Fill ends (n, 2) with where each ray meets the boundary, between `skip` and `reach` metres from (x, y)."""
    for ray in range(len(angles)):
        dx, dy = math.cos(angles[ray]), math.sin(angles[ray])
        stop, middle = reach, outline.pad
        while middle - outline.pad < stop:
            for i in segments_near(outline, x + middle * dx, y + middle * dy):
                segment = outline.segments[i]
                ax, ay, bx, by = segment.ax - x, segment.ay - y, segment.bx - x, segment.by - y
                side_a, side_b = dx * ay - dy * ax, dx * by - dy * bx
                if min(side_a, side_b) <= GRAZE and max(side_a, side_b) >= -GRAZE and abs(side_a - side_b) > TINY:
                    distance = (ax * by - ay * bx) / (side_b - side_a)
                    if skip <= distance < stop:
                        stop = distance
            middle += 2 * outline.pad
        ends[ray, 0], ends[ray, 1] = x + stop * dx, y + stop * dy
