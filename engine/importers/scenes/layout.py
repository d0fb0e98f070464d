"""A scene's storeys laid side by side: their walls, the passages between them, and where a node falls among them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Storey
from stealthlab.engine.importers.options import SceneOptions
from stealthlab.engine.importers.scenes.ground import Ground, under
from stealthlab.engine.importers.scenes.heightfield import MM
from stealthlab.engine.importers.scenes.outlines import outlines_of
from stealthlab.engine.importers.scenes.storeys import crossings_of, storeys_of
from stealthlab.engine.importers.scenes.walkable import NONE
from stealthlab.engine.importers.scenes.walls import Kind, Plan, plan_of
from stealthlab.engine.level import limits

GAP = 2.0  # m of wall between storeys
MOST_LAID_OUT = 40_000_000  # columns, of all storeys side by side
CLEARANCE = 0.002  # m, which outlasts the rounding of a level's figures
LANDING = 1.5  # m from a seam, within which a passage ends
OVERLOOK = 3.0  # m from an edge, within which a guard would see over it


class Crossing(NamedTuple):
    """A way from one storey to a higher one."""

    at: Array  # in the scene
    ends: Array | None  # (2, 2) in the level, or None if the player does not fit
    length: float  # m


class Layout:
    def __init__(self, ground: Ground, patrols: Sequence[Array], options: SceneOptions, radius: float) -> None:
        self.floor, self.surfaces, self.radius, self.eye = ground.floor, ground.floor.surfaces, radius, options.eye
        self.storey = storeys_of(self.floor, options.headroom, patrols)
        side, is_lookout = self.surfaces.columns.side, ~np.isin(self.floor.region, ground.played)
        plans: list[Plan] = []
        for number in range(self.storey.max() + 1):
            plans.append(plan_of(self.floor, np.flatnonzero(self.storey == number), is_lookout, ground.opaque, options))
            if sum(plan.kinds.size for plan in plans) > MOST_LAID_OUT:
                raise InputError(f"its {self.storey.max() + 1} storeys are too large to lay side by side; export fewer")
        firsts, shape = _packed(np.array([plan.kinds.shape for plan in plans]), math.ceil(GAP / side))
        kinds = np.full(shape, Kind.WALL, np.int8)
        for plan, (row, column) in zip(plans, firsts, strict=True):
            kinds[row : row + plan.kinds.shape[0], column : column + plan.kinds.shape[1]] = plan.kinds
        self.size = np.array(shape[::-1]) * side
        self.storeys = tuple(
            Storey(plan.corner, first[::-1] * side, side, (plan.heights / MM).astype(np.float32), plan.distances)
            for plan, first in zip(plans, firsts, strict=True)
        )
        outlines = outlines_of(kinds)
        self.areas = {
            kind: shapely.transform(shapely.MultiPolygon(outlines.get(kind)), lambda p: p * side) for kind in Kind
        }
        if (corners := sum(shapely.get_num_coordinates(self.areas[k]) for k in Kind if k)) > limits.MOST_CORNERS_IN_ALL:
            advice = "leave out small props with --ignore, or set a larger scene.voxel"
            raise InputError(
                f"its walls have {corners:,} corners; the limit is {limits.MOST_CORNERS_IN_ALL:,}, so {advice}"
            )

    @cached_property
    def standing_room(self) -> BaseGeometry:
        """Where the player's centre can be."""
        return self.areas[Kind.FLOOR].buffer(-self.radius * 1.005 - CLEARANCE)  # its arcs are drawn as chords

    @cached_property
    def open_floor(self) -> BaseGeometry:
        return self.areas[Kind.FLOOR].buffer(-CLEARANCE)

    @cached_property
    def _is_laid_out(self) -> Array:
        return np.asarray(self.storey != NONE)

    def storey_at(self, at: Array) -> int | None:
        """Of a node. One that is far from any floor, as over a chasm, is on the storey whose floor is nearest."""
        if (surface := under(self.surfaces, at, self._is_laid_out)) is not None:
            return int(self.storey[surface])
        costs = {}
        for number, storey in enumerate(self.storeys):
            if ((offset := at[::2] - storey.corner) >= 0).all() and (offset <= storey.size).all():
                (height,), (distance,) = storey.floor_near(offset[None])
                costs[number] = distance + abs(at[1] - height)
        return min(costs, key=costs.__getitem__, default=None)

    def laid(self, places: Array, storey: int) -> Array:
        """From the scene's (..., 3) to the level's (..., 2)."""
        return np.asarray(places[..., ::2] - self.storeys[storey].corner + self.storeys[storey].at)

    def crossings(self) -> list[Crossing]:
        found = []
        for pair in crossings_of(self.floor, self.storey):
            at, landings = self.surfaces.places(np.array(pair)).mean(0), [self._landing(each) for each in pair]
            if NONE in landings:
                found.append(Crossing(at, None, 0))
                continue
            places = self.surfaces.places(np.array(landings))
            ends = np.array([self.laid(place, self.storey[each]) for place, each in zip(places, pair, strict=True)])
            found.append(Crossing(at, ends, math.dist(*places[:, ::2])))
        return found

    def _landing(self, surface: int) -> int:
        """The fewest steps from a surface, on its storey, to where the player fits."""
        storey, near = self.storey[surface], np.array([surface])
        shapely.prepare(self.standing_room)
        for _ in range(math.ceil(LANDING / self.surfaces.columns.side)):
            places = self.surfaces.places(near)
            if (fits := shapely.contains_xy(self.standing_room, *self.laid(places, storey).T)).any():
                return int(near[fits][np.linalg.norm(places[fits] - places.mean(0), axis=1).argmin()])
            near = np.union1d(near, self.surfaces.neighbours[:, near])
            near = near[(near != NONE) & (self.storey[near] == storey)]
        return NONE

    def nearest_between(self, region: int, other: int) -> tuple[Array, Array]:
        """The places in the scene at which two regions come nearest."""
        is_edge = (self.surfaces.region[self.surfaces.neighbours] == NONE).any(0) | (
            self.surfaces.neighbours == NONE
        ).any(0)
        here, there = (
            self.surfaces.places(np.flatnonzero(is_edge & (self.surfaces.region == each))) for each in (region, other)
        )
        here = here[:: len(here) // 2000 + 1]
        distances, nearest = KDTree(there).query(here)
        return here[distances.argmin()], there[nearest[distances.argmin()]]

    def overlooks(self, at: Array) -> bool:
        """Whether someone here could look down, over an open edge, on floor that the level hides from there."""
        if (post := under(self.surfaces, at, self._is_laid_out)) is None:
            return False
        (here,), storey = self.surfaces.places(np.array([post])), self.storey[post]
        near = self.surfaces.near(here[0], here[2], OVERLOOK)
        near = near[self._is_laid_out[near] & (self.surfaces.height[near] < (here[1] - self.eye) * MM)]
        near = near[self.surfaces.ceiling[near] > (here[1] + self.eye) * MM]
        if not len(near):
            return False
        places = self.surfaces.places(near)
        nearest = np.linalg.norm((places - here)[:, ::2], axis=1).argmin()
        line = shapely.LineString(self.laid(np.array([here, places[nearest]]), storey))
        return bool(self.storey[near[nearest]] != storey or self.areas[Kind.WALL].intersects(line))


def _packed(shapes: Array, gap: int) -> tuple[Array, tuple[int, int]]:
    """The first row and column of each, and the shape of the whole: in rows, as many as best fill a wide window."""

    def in_rows_of(count: int) -> tuple[Array, tuple[int, int]]:
        firsts, top = [], 0
        for row in np.split(shapes, range(count, len(shapes), count)):
            firsts += [(top, left) for left in np.cumsum(row[:, 1] + gap) - row[:, 1] - gap]
            top += row[:, 0].max() + gap
        rows, columns = (firsts + shapes).max(0).tolist()
        return np.array(firsts), (rows, columns)

    return min(map(in_rows_of, range(len(shapes), 0, -1)), key=lambda each: max(1.6 * each[1][0], each[1][1]))
