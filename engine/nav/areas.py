"""Cutting the walkable floor into convex areas."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.tolerances import GRAZE

Corner = tuple[float, float]
Ring = list[Corner]
# The tiles' lines are shifted by this irrational share of a tile, so that none runs along a wall and leaves a sliver.
TILE_SHIFT = (math.sqrt(2) - 1) / 100


def convex_areas(walkable: BaseGeometry, tile: float) -> list[Ring]:
    """Rings that turn as `side` counts positive. Areas that touch share their corners exactly."""
    left, top, right, bottom = walkable.bounds
    xs, ys = (np.arange(low // tile + TILE_SHIFT, high / tile) * tile for low, high in ((left, right), (top, bottom)))
    lines = [[(x, top - 1), (x, bottom + 1)] for x in xs] + [[(left - 1, y), (right + 1, y)] for y in ys]
    # One overlay of all the lines, rather than a cut for each tile, is what makes the corners agree.
    network = shapely.union_all([walkable.boundary, shapely.MultiLineString(lines)])
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(network)))
    shapely.prepare(walkable)
    faces = faces[shapely.contains(walkable, shapely.point_on_surface(faces))]
    convex = shapely.area(shapely.convex_hull(faces)) - shapely.area(faces) < GRAZE
    areas = _rings(faces[convex])
    for triangles in shapely.constrained_delaunay_triangles(faces[~convex]):
        areas += _merged(_rings(shapely.get_parts(triangles)))
    return areas


def _rings(polygons: np.ndarray) -> list[Ring]:
    corners, owners = shapely.get_coordinates(shapely.orient_polygons(polygons), return_index=True)
    rings: list[Ring] = [[] for _ in polygons]
    for (x, y), owner in zip(corners.tolist(), owners.tolist(), strict=True):
        rings[owner].append((x, y))
    return [ring[:-1] for ring in rings]


def sides_of(ring: Ring) -> Iterator[tuple[Corner, Corner]]:
    return zip(ring, ring[1:] + ring[:1], strict=True)


def _merged(triangles: list[Ring]) -> list[Ring]:
    """Take out each diagonal, the longest first, whose two sides make a convex whole (Hertel and Mehlhorn)."""
    rings = dict(enumerate(triangles))
    owner = {side: index for index, ring in rings.items() for side in sides_of(ring)}
    for a, b in sorted(((a, b) for a, b in owner if a < b and (b, a) in owner), key=lambda side: -math.dist(*side)):
        mine, theirs = owner[a, b], owner[b, a]
        first, second = _starting_at(rings[mine], b), _starting_at(rings[theirs], a)
        if mine != theirs and _turns_in(first[-2], a, second[1]) and _turns_in(second[-2], b, first[1]):
            rings[mine] = first[:-1] + second[:-1]
            owner.update(dict.fromkeys(sides_of(rings.pop(theirs)), mine))
    return list(rings.values())


def _starting_at(ring: Ring, corner: Corner) -> Ring:
    at = ring.index(corner)
    return ring[at:] + ring[:at]


def _turns_in(a: Corner, b: Corner, c: Corner) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]) >= -GRAZE
