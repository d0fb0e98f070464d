"""Rooms in exact geometry, and bounds on the time that a walk takes.

The outlines of the fixtures cut the floor on which the player's disc fits into *cells*. A *room* is all the cells that
are joined while some fixtures stand, and is known by the first of them.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.rules.fixtures import SOLID
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.tolerances import CONTACT, GRAZE, TICK_SLACK
from stealthlab.planner.grid.gates import WALK
from stealthlab.planner.grid.links import field_from
from stealthlab.planner.proof.cycles import one_move_from
from stealthlab.planner.proof.missions.mission import HAIR, Action, Mission, members_of, union_of
from stealthlab.planner.proof.missions.scenery import squares_touching
from stealthlab.planner.proof.prover import Prover

NO_ROOM = -1  # of a cell that a fixture covers
DETOUR = 1.3  # times the straight line: a walk that is longer is worth a flood, for a better bound
FIELDS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Spot:
    """Some part of a cell."""

    shape: BaseGeometry
    cell: int


class Rooms:
    def __init__(self, mission: Mission) -> None:
        self._mission, occupancy = mission, mission.occupancy
        radius = max(occupancy.level.player.radius - HAIR, CONTACT)
        solids = sum(1 << index for index, fixture in enumerate(mission.fixtures) if fixture.does & SOLID)
        # A buffer's arcs are chords, which leaves the player more room than there is.
        floor = occupancy.regions.floor.buffer(-radius, quad_segs=16)
        grown = [shape.buffer(radius, quad_segs=16) for shape in mission.shapes_of(solids)]
        lines = shapely.union_all([shape.boundary for shape in (floor, *grown)])
        faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
        shapes = faces[shapely.intersects(floor, shapely.point_on_surface(faces))]
        self.cells, self._tree = [Spot(shape, cell) for cell, shape in enumerate(shapes)], shapely.STRtree(shapes)
        self.covers = [0] * len(shapes)  # the fixtures that leave no room in each
        middles = shapely.STRtree(shapely.point_on_surface(shapes))
        for fixture, shape in zip(members_of(solids), grown, strict=True):
            for cell in middles.query(shape, "contains").tolist():
                self.covers[cell] |= 1 << fixture
        self._neighbours = [self._tree.query(shape, "dwithin", GRAZE).tolist() for shape in shapes]
        self.while_standing, self.spot_at, self._spots = cache(self._rooms), cache(self._spot_at), cache(self._parts)

    def _rooms(self, standing: int) -> list[int]:
        """The room of each cell."""
        rooms = [NO_ROOM] * len(self.cells)
        for first in range(len(rooms)):
            waiting = [first]
            while waiting:
                if rooms[cell := waiting.pop()] == NO_ROOM and not self.covers[cell] & standing:
                    rooms[cell] = first
                    waiting += self._neighbours[cell]
        return rooms

    def _spot_at(self, place: Place) -> Spot:
        cells = self._tree.query_nearest(point := shapely.Point(place)).tolist()
        return Spot(point, min(cells, key=lambda cell: self.covers[cell].bit_count()))

    def spots(self, action: Action, standing: int) -> list[Spot]:
        """From which it is in reach."""
        return self._spots(action, standing & self._mission.near(action))

    def _parts(self, action: Action, standing: int) -> list[Spot]:
        region = self._mission.in_reach(action, standing)
        cells = sorted(self._tree.query(region, "intersects").tolist())
        return [Spot(part, cell) for cell in cells if not (part := region & self.cells[cell].shape).is_empty]


class Travel:
    """No walk is quicker than `least` says, and each that `walk` gives can be made."""

    def __init__(self, mission: Mission, rooms: Rooms, prover: Prover) -> None:
        self._stride, self._prover, self._plan = mission.stride, prover, mission.occupancy.floor_plan
        self._rooms, self._longest = rooms, max((action.lasts for action in mission.actions), default=0)
        self.points = np.column_stack([self._plan.places["x"], self._plan.places["y"]])
        self.least, self.walk, self.waypoints = cache(self._least), cache(self._walk), cache(self._waypoints)
        self._field = lru_cache(FIELDS_KEPT)(self._field_from)

    def _waypoints(self, spot: Spot) -> Array:
        shapely.prepare(spot.shape)
        return np.flatnonzero(shapely.intersects_xy(spot.shape, *self.points.T))

    def _field_from(self, spot: Spot, standing: int) -> Array:
        plan, links = self._plan, self._prover.occupancy.walks.links
        is_shut = [
            action != WALK or bool(standing & union_of(1 << fixture for fixture in plan.crossed[first:end].tolist()))
            for first, end, action in plan.gates.tolist()
        ]
        table = links.table.copy()
        table["length"][np.array(is_shut)[plan.edges["gate"]]] = math.inf
        return field_from(links._replace(table=table), self.waypoints(spot))[0]

    def _walk(self, source: Spot, target: Spot, standing: int) -> tuple[float, Spot]:
        """Its ticks, which are infinite if none was found, and the point at which it ends."""
        metres = self._field(source, standing)[ends := self.waypoints(target)]
        if not np.isfinite(metres).any():
            return math.inf, target
        end = self._rooms.spot_at(tuple(self.points[ends[metres.argmin()]].tolist()))
        return math.ceil(metres.min() / self._stride), end

    def _least(self, source: Spot, target: Spot) -> int:
        """Ticks, with no fixture in the way. It is exact only up to the longest that a fact lasts."""
        straight = math.ceil(source.shape.distance(target.shape) / self._stride - TICK_SLACK)
        if straight > self._longest or self.walk(source, target, 0)[0] <= DETOUR * straight + 2:
            return straight
        lattice = self._prover.outer_lattice(self._prover.outer_steps[:2][-1])
        front, ends = (squares_touching(lattice.frame, spot.shape) for spot in (source, target))
        ticks, before = 0, np.zeros_like(front)
        while ticks <= self._longest and not (front & ends).any() and (front != before).any():
            ticks, before, front = ticks + 1, front, one_move_from(lattice, front)
        return max(straight, ticks)
