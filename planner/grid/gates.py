"""Gates: what a link between two waypoints depends on. It may cross doors and walls that come and go, or be a passage.

Waypoints that are joined whatever the facts form a *room*, so a mission can be thought through on a few rooms.
"""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, columns, starts_of
from stealthlab.engine.level.model import Level, Zone, polygon_of
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.planner.grid.walks import Walks

NO_GATE = 0
WALK = -2  # for the action of a gate that is no passage
GATE = columns(first="i4", end="i4", action="i4")  # rows of the fixtures that it crosses; the way into its passage
DOORWAY = columns(room="i4", gate="i4", place="i4")  # into another room, by a waypoint


class Rooms(NamedTuple):
    of_place: Array
    doorways: Array  # DOORWAY, room after room
    starts: Array  # (rooms + 1,) into doorways


class Gates:
    """Numbers each set of fixtures, with its passage, as it is met."""

    def __init__(self, level: Level, radius: float) -> None:
        things = enumerate(changing_things(level))
        self._solids = {index: polygon_of(thing) for index, (thing, _) in things if not isinstance(thing, Zone)}
        self._numbers: dict[tuple[tuple[int, ...], int], int] = {((), WALK): NO_GATE}
        self._radius, self._tree = radius, shapely.STRtree(list(self._solids.values()))

    def number(self, fixtures: tuple[int, ...], action: int = WALK) -> int:
        return self._numbers.setdefault((fixtures, action), len(self._numbers))

    def crossed(self, shapes: Array | list[BaseGeometry], margin: float) -> list[tuple[int, ...]]:
        """For each shape, the solid fixtures within a margin of it."""
        found: list[tuple[int, ...]] = [()] * len(shapes)
        names = list(self._solids)
        for shape, solid in sorted(self._tree.query(np.asarray(shapes, object), "dwithin", margin).T.tolist()):
            found[shape] += (names[solid],)
        return found

    def of_links(self, walks: Walks, points: Array) -> tuple[Array, Rooms]:
        """The gate of each link."""
        from scipy.sparse import coo_array  # only a mission pays for these
        from scipy.sparse.csgraph import connected_components

        links = walks.links
        owners, others = np.repeat(np.arange(len(points)), np.diff(links.starts)), links.table["to"]
        is_near, within = np.zeros(len(points), bool), np.zeros(len(points), np.int32)
        is_near[self._tree.query(np.asarray(shapely.points(points)), "dwithin", self._radius + links.reach)[0]] = True
        within[is_near] = [*map(self.number, self.crossed(np.asarray(shapely.points(points[is_near])), self._radius))]
        is_walk, gates = np.ones(len(owners), bool), np.zeros(len(owners), np.int32)
        is_walk[list(walks.passages)] = False
        near = np.flatnonzero(is_near[owners] & is_walk)
        lines = shapely.linestrings(np.stack([points[owners[near]], points[others[near]]], axis=1))
        gates[near] = [*map(self.number, self.crossed(np.asarray(lines), self._radius))]
        for link, action in walks.passages.items():
            ends = shapely.MultiPoint(points[[owners[link], others[link]]])
            gates[link] = self.number(self.crossed([ends], self._radius)[0], action)

        joined = (gates == within[owners]) & (gates == within[others])
        graph = coo_array((joined[joined], (owners[joined], others[joined])), shape=(len(points), len(points)))
        count, rooms = connected_components(graph, directed=False)
        between = np.flatnonzero(rooms[owners] != rooms[others])  # each leads from its far point to its own
        ways, first = np.unique(
            [rooms[others[between]], rooms[owners[between]], gates[between]], axis=1, return_index=True
        )
        doorways = np.empty(len(first), DOORWAY)
        doorways["room"], doorways["gate"], doorways["place"] = ways[1], ways[2], owners[between[first]]
        return gates, Rooms(rooms.astype(np.int32), doorways, starts_of(np.bincount(ways[0], minlength=count)))

    def tables(self) -> tuple[Array, Array]:
        """GATE, and the fixtures that they cross."""
        starts = starts_of([len(fixtures) for fixtures, _ in self._numbers])
        rows = [(starts[gate], starts[gate + 1], action) for (_, action), gate in self._numbers.items()]
        return np.array(rows, GATE), np.array([index for fixtures, _ in self._numbers for index in fixtures], np.int32)


NO_ROOMS = Rooms(np.empty(0, np.int32), np.empty(0, DOORWAY), np.zeros(1, np.int64))
