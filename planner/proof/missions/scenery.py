"""Scenery: a plain level in which some of a mission's fixtures are ordinary walls and cover, and the rest are gone."""

from dataclasses import replace
from functools import cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import CIRCUMRADIUS, floor_of
from stealthlab.engine.geometry.outline import outline_of
from stealthlab.engine.rules.fixtures import SHELTER
from stealthlab.engine.tolerances import GRAZE
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import CIRCUMSCRIBED
from stealthlab.planner.proof.missions.mission import Mission
from stealthlab.planner.reachability.lattice import WORD, Frame
from stealthlab.planner.reachability.visibility import visibility_of


def points_in(frame: Frame, shape: BaseGeometry) -> Array:
    """As a set of a lattice's places."""
    bits = np.zeros((frame.rows, frame.words * WORD), bool)
    if not shape.is_empty:
        (left, top, right, bottom), steps = shape.bounds, np.arange(max(bits.shape)) * frame.spacing
        xs, ys = frame.left + steps[: bits.shape[1]], frame.top + steps[: frame.rows]
        across, down = slice(*xs.searchsorted([left, right])), slice(*ys.searchsorted([top, bottom]))
        shapely.prepare(shape)
        bits[down, across] = shapely.intersects_xy(shape, xs[None, across], ys[down, None])
    return np.packbits(bits, bitorder="little").view(np.uint64)


def squares_touching(frame: Frame, shape: BaseGeometry) -> Array:
    """At least those."""
    return points_in(frame, shape.buffer(CIRCUMRADIUS * frame.spacing * CIRCUMSCRIBED, quad_segs=16))


class Scenery:
    """Each of its calls takes a set of fixtures."""

    def __init__(self, mission: Mission) -> None:
        self._mission, occupancy = mission, mission.occupancy
        self.underfoot = cache(self._underfoot)
        self.visibility = cache(lambda opaque, low: visibility_of(self.screened_by(opaque, low)))
        # An eye inside any fixture may be inside a wall, so one world serves whichever of them stand.
        walls = self.screened_by(mission.fixtures_there(SHELTER, 0, -1), True)
        opaque = outline_of(shapely.union_all(shapely.get_parts(walls.regions.opaque)), occupancy.level.size, GRAZE)
        self.fullest = replace(walls, world=occupancy.world._replace(opaque=opaque))

    def _underfoot(self, standing: int) -> Occupancy:
        """Its floor has them as walls."""
        occupancy = self._mission.occupancy
        if not standing:
            return occupancy
        floor = occupancy.regions.floor - shapely.union_all(self._mission.shapes_of(standing))
        regions = occupancy.regions._replace(floor=floor)
        return replace(occupancy, regions=regions, floor=floor_of(occupancy.level, regions))

    def screened_by(self, opaque: int, low: bool) -> Occupancy:
        """Each keeps its own sides, since a guard who walks through a door does not see on through the wall.

        With `low`, the low walls are opaque too.
        """
        occupancy = self._mission.occupancy
        walls = shapely.get_parts([occupancy.regions.opaque, *[occupancy.regions.low] * low])
        parts = np.array([*walls, *self._mission.shapes_of(opaque)], object)
        return replace(occupancy, regions=occupancy.regions._replace(opaque=shapely.MultiPolygon(list(parts))))
