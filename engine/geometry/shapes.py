"""A level's walls and zones as shapely regions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.level.model import Level, Shape, polygon_of
from stealthlab.engine.tolerances import CONTACT

CIRCUMSCRIBED = 1.002  # times its radius, so that a polygon of 64 sides holds a whole disc


class Regions(NamedTuple):
    floor: BaseGeometry  # the level less all walls
    opaque: BaseGeometry
    glass: BaseGeometry
    cover: BaseGeometry


def merged(shapes: Iterable[Shape]) -> BaseGeometry:
    # Simplifying by nothing drops the corners that a union leaves along straight sides.
    return shapely.union_all([polygon_of(shape) for shape in shapes]).simplify(0)


def same_regions(a: Level, b: Level) -> bool:
    return (a.size, a.walls, a.zones) == (b.size, b.walls, b.zones)


def regions_of(level: Level) -> Regions:
    opaque = merged(wall for wall in level.walls if not wall.see_through)
    glass = merged(wall for wall in level.walls if wall.see_through)
    cover = merged(zone for zone in level.zones if zone.kind == "cover")
    return Regions(shapely.box(0, 0, *level.size) - opaque - glass, opaque, glass, cover)


def goal_region(level: Level, floor: BaseGeometry) -> BaseGeometry:
    """At least all the points of the goal that have no wall between them and its centre."""
    centre, radius = shapely.Point(level.goal.at), level.goal.radius * CIRCUMSCRIBED
    disc, sides = centre.buffer(radius, quad_segs=16), shapely.linestrings(boundary_segments(floor).reshape(-1, 2, 2))
    shadows = []
    for side in np.asarray(sides)[shapely.intersects(disc, sides) & ~shapely.dwithin(centre, sides, 2 * CONTACT)]:
        ends = shapely.get_coordinates(side & disc)[[0, -1]] - level.goal.at
        rays = ends / np.hypot(*ends.T)[:, None]
        rays = np.vstack([rays, rays.sum(axis=0) / np.hypot(*rays.sum(axis=0))])
        shadows.append(shapely.MultiPoint(np.vstack([ends, 2 * radius * rays]) + level.goal.at).convex_hull)
    return (disc & floor) - shapely.union_all(shadows)
