"""A level's walls and zones as shapely regions."""

from collections.abc import Iterable
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.level.model import Level, Shape, polygon_of


class Regions(NamedTuple):
    """Of what is always there. Doors, and walls and zones with `when`, are in none."""

    floor: BaseGeometry  # the level less all walls
    opaque: BaseGeometry
    glass: BaseGeometry
    cover: BaseGeometry
    low: BaseGeometry  # the low walls that are not see-through; the others are in `glass`


def merged(shapes: Iterable[Shape]) -> BaseGeometry:
    # Simplifying by nothing drops the corners that a union leaves along straight sides.
    return shapely.union_all([polygon_of(shape) for shape in shapes]).simplify(0)


def barriers_of(level: Level) -> BaseGeometry:
    """The walls that are always there and that nobody can reach over."""
    return merged(wall for wall in level.walls if not (wall.low or wall.when))


def same_regions(a: Level, b: Level) -> bool:
    return (a.size, a.walls, a.zones) == (b.size, b.walls, b.zones)


def regions_of(level: Level) -> Regions:
    opaque = merged(wall for wall in level.walls if not (wall.see_through or wall.low or wall.when))
    glass = merged(wall for wall in level.walls if wall.see_through and not wall.when)
    cover = merged(zone for zone in level.zones if zone.kind == "cover" and not zone.when)
    low = merged(wall for wall in level.walls if wall.low and not (wall.see_through or wall.when))
    floor = shapely.box(0, 0, *level.size) - opaque - glass
    return Regions(floor if low.is_empty else floor - low, opaque, glass, cover, low)
