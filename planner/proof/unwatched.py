"""A route that nobody ever watches. It is looked for over the waypoints, so it costs little on any size of level."""

import math

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import Floor, can_walk
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.play.playthrough import ROUNDING
from stealthlab.planner.grid.exposure import ever_watched
from stealthlab.planner.grid.links import Links, field_from
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.course import Course


def unwatched_course(occupancy: Occupancy) -> Course | None:
    """It may end past the horizon. None proves nothing, since the waypoints may miss a narrow way."""
    walks, level, watched = occupancy.walks, occupancy.level, ever_watched(occupancy)
    points = np.column_stack([walks.waypoints["x"], walks.waypoints["y"]])
    links = walks.links._replace(table=walks.links.table.copy())
    _cut_watched(links, points, watched, level.grid.cell)
    distance, toward = field_from(links, np.flatnonzero(walks.waypoints["to_goal"] == 0))
    if not 0 < distance[0] < math.inf:
        return None
    way = [0]
    while toward[way[-1]] >= 0:
        way.append(toward[way[-1]])
    stops = points[way]
    stops = stops[: _straighten(occupancy.floor, stops, watched, level.grid.cell)]
    seconds = np.ceil(np.hypot(*np.diff(stops, axis=0).T) / level.player.speed / ROUNDING) * ROUNDING
    return Course(occupancy, np.column_stack([stops, np.append(0, seconds.cumsum()) / occupancy.world.tick]), 0)


@kernel
def _is_clear(watched: Array, cell: float, a: Array, b: Array) -> bool:
    """Whether the line from a to b touches no watched cell. Each piece of it lies in a box of at most four."""
    pieces = int(max(abs(b[0] - a[0]), abs(b[1] - a[1])) / cell) + 1
    row, column = int(a[1] / cell), int(a[0] / cell)
    for piece in range(1, pieces + 1):
        share = piece / pieces
        down, across = int((a[1] + share * (b[1] - a[1])) / cell), int((a[0] + share * (b[0] - a[0])) / cell)
        if watched[row, column] or watched[row, across] or watched[down, column] or watched[down, across]:
            return False
        row, column = down, across
    return True


@kernel
def _cut_watched(links: Links, points: Array, watched: Array, cell: float) -> None:
    for point in range(len(points)):
        for link in links.table[links.starts[point] : links.starts[point + 1]]:
            if not _is_clear(watched, cell, points[point], points[link.to]):
                link.length = math.inf


@kernel
def _straighten(floor: Floor, stops: Array, watched: Array, cell: float) -> int:
    """Move the stops at which the way must turn to the front, and return how many they are."""
    kept = 1
    for at in range(1, len(stops)):
        a, b = stops[kept - 1], stops[min(at + 1, len(stops) - 1)]
        if at == len(stops) - 1 or not (can_walk(floor, a[0], a[1], b[0], b[1]) and _is_clear(watched, cell, a, b)):
            stops[kept, 0], stops[kept, 1] = stops[at, 0], stops[at, 1]
            kept += 1
    return kept
