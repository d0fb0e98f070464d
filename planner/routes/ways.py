"""Ways: the playthroughs of a route go the same way when they pass each obstacle, however small, on the same side.

An obstacle is whatever the player can walk all round. How often a path winds round a point inside it says on which side
the path passed, however it wandered. A path that circles an obstacle counts for the side that it took most.
"""

from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.memory import require_memory

LEAST_OBSTACLE = 0.75  # m across: stepping round a post is no choice of route
BODY_SHARE = 0.98  # of the player's radius by which walls are grown, so that no doorway closes by rounding
BYTES_PER_WINDING = 8  # with the copies made while sorting and comparing


class Ways(NamedTuple):
    sides: Array  # (ways, obstacles) bool, the commonest way first; only the obstacles that are passed on both sides
    taken: Array  # (playthroughs,) the way of each
    counts: Array  # (ways,)

    @property
    def variety(self) -> float:
        """The effective number of ways: one over the chance that two playthroughs drawn at random go the same way."""
        return float(1 / np.square(self.counts / self.counts.sum()).sum())

    @property
    def obstacles_apart(self) -> float:
        """How many obstacles two such playthroughs pass on different sides, on average."""
        shares = self.counts @ self.sides / self.counts.sum()
        return float((2 * shares * (1 - shares)).sum())


def ways_of(layout: Layout, runs: Playthroughs, routes: Array) -> Ways:
    """There must be at least one playthrough, and all must end in the goal. `routes` numbers the route of each."""
    marks = _obstacles(layout)
    what = f"the sides on which {len(runs):,} playthroughs pass {len(marks):,} obstacles"
    require_memory(len(runs) * len(marks) * BYTES_PER_WINDING, what, ("walls",), "run fewer searches")
    windings = np.zeros((len(runs), len(marks)), np.int8, order="F")
    goal_x, goal_y = map(float, layout.level.goal.at)
    _wind(runs.points, runs.starts["points"], runs.in_passages, goal_x, goal_y, marks, windings.T.reshape(-1))
    divides = np.flatnonzero((windings != windings[0]).any(axis=0))
    sides = np.zeros((len(runs), len(divides)), bool)
    for column, obstacle in enumerate(divides):
        sides[:, column] = _sides(windings[:, obstacle])

    keys = np.column_stack([np.packbits(sides, axis=1), routes.astype(np.int32)[:, None].view(np.uint8)])
    keys = np.ascontiguousarray(keys).view(f"V{keys.shape[1]}").ravel()
    _, first, taken, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((first, -counts))
    return Ways(sides[first[order]], np.argsort(order)[taken], counts[order])


def _obstacles(layout: Layout) -> Array:
    """A point in each (n, 2), from left to right. Walls with no room between them are one obstacle."""
    radius = layout.level.player.radius * BODY_SHARE
    rooms = shapely.get_parts(layout.regions.floor.buffer(-radius, quad_segs=2))
    if not len(rooms):
        return np.empty((0, 2))
    holes = np.array([shapely.Polygon(ring) for room in rooms for ring in room.interiors], object)
    holes = holes[2 * (shapely.minimum_bounding_radius(holes) - radius) >= LEAST_OBSTACLE]
    marks = shapely.get_coordinates(shapely.point_on_surface(holes))
    return marks[np.argsort(marks[:, 0], kind="stable")]


def _sides(windings: Array) -> Array:
    """The commonest winding is one side, and its commoner neighbour the other. Loops beyond either fall to it."""
    least = int(windings.min()) - 1
    counts = np.append(np.bincount(windings.astype(int) - least), 0)
    usual = int(counts.argmax())
    below, above = counts[usual - 1], counts[usual + 1]
    return windings > usual + least if above >= below else windings < usual + least


@kernel
def _wind(
    points: Array, starts: Array, jumps: Array, goal_x: float, goal_y: float, marks: Array, windings: Array
) -> None:
    """Count how often each path passes over each mark rightwards, less leftwards. `windings` is (marks × paths,).

    Each path is carried on to the goal's centre, so that all have the same ends. A passage passes over nothing.
    """
    runs = len(starts) - 1
    for run in range(runs):
        passed = 0  # the marks left of the player
        while passed < len(marks) and marks[passed, 0] < points[starts[run]].x:
            passed += 1
        for i in range(starts[run], starts[run + 1]):
            a = points[i]
            x, y = (points[i + 1].x, points[i + 1].y) if i + 1 < starts[run + 1] else (goal_x, goal_y)
            while True:
                if passed < len(marks) and marks[passed, 0] < x:
                    mark, step = passed, 1
                elif passed > 0 and marks[passed - 1, 0] >= x:
                    mark, step = passed - 1, -1
                else:
                    break
                if not jumps[i] and a.y + (y - a.y) * (marks[mark, 0] - a.x) / (x - a.x) < marks[mark, 1]:
                    windings[mark * runs + run] += step
                passed += step
