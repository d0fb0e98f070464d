"""The nearest node to a sample, from a k-d tree over x, y and z, which is time scaled to metres.

A query begins at the sample's own leaf and climbs only until nothing outside could be nearer, so its cost hardly grows
with the tree. Every branch keeps the box around its points, which prunes by distance and by whether anything in it
could arrive in time. Leaves hold their points column by column in single precision, so that one is scanned with vector
instructions.

Bentley, "K-d Trees for Semidynamic Point Sets", has the search from the bottom up.
"""

from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.jit.intrinsics import Narrow, fused, greater, lesser
from stealthlab.engine.jit.kernels import inlined
from stealthlab.planner.search.kdtree import FAR, FLOORS, LEAF, Index, empty_box, empty_leaf, enclose, make_room, put

NOTHING = np.float32(1e30)  # a squared distance beyond any real one, and short of an empty slot's
LANES = 8  # leaves are scanned in whole groups of this many
NONE_YET: Any = int(np.float32(NOTHING / 2).view(np.int32)) << 32
ROUGHNESS = np.float32(1e-5)  # of a coordinate: far more than single precision loses
ZERO = np.float32(0)
Cone = tuple[Narrow, Narrow]  # opens downwards: the z of its tip, and the square of its slope. 0 takes in everything.


@inlined
def clear(index: Index) -> None:
    root = index.branches[0]
    for axis in range(3):
        root.begin[axis], root.end[axis] = -FAR, FAR
    root.leaves, index.floors[0], index.floors_per_metre[0] = 1, 0, 0
    empty_box(root)
    empty_leaf(index, root, np.uint32(0))


@inlined
def _side_of(branch: Row, x: Narrow, y: Narrow, z: Narrow) -> Narrow:
    return np.uint32(branch.child + ((x if branch.axis == 0 else y if branch.axis == 1 else z) >= branch.split))


@inlined
def insert(index: Index, place: tuple[float, float, float], node: int) -> None:
    x, y, z = np.float32(place[0]), np.float32(place[1]), np.float32(place[2])
    at = np.uint32(0)
    while True:
        branch = index.branches[at]
        enclose(branch, x, y, z)
        if branch.axis < 0:
            break
        at = _side_of(branch, x, y, z)
    put(index, branch, x, y, z, np.int32(node))
    if branch.count == LEAF:
        make_room(index, at)


@inlined
def _least_distance(branch: Row, x: Narrow, y: Narrow, z: Narrow, cone: Cone) -> Narrow:
    """A lower bound on the squared distance from the sample to any point of a branch that lies in a cone."""
    low, high, (tip, climb) = branch.low, branch.high, cone
    dx, dy = greater(greater(low[0] - x, x - high[0]), ZERO), greater(greater(low[1] - y, y - high[1]), ZERO)
    dz, flat, longest = greater(greater(low[2] - z, z - high[2]), ZERO), dx * dx + dy * dy, tip - low[2]
    dz = greater(dz, np.sqrt(flat * climb) - (tip - z))
    return NOTHING if (climb > 0) & (longest * abs(longest) < flat * climb) else flat + dz * dz


@inlined
def _least_outside(branch: Row, x: Narrow, y: Narrow, z: Narrow, cone: Cone) -> Narrow:
    """The same for any point that is not the branch's."""
    begin, end, (tip, climb) = branch.begin, branch.end, cone
    aside = lesser(lesser(x - begin[0], end[0] - x), lesser(y - begin[1], end[1] - y))
    room = lesser(aside, lesser(z - begin[2], FAR if (climb > 0) & (tip < end[2]) else end[2] - z))
    return room * abs(room)


@inlined
def _scan(points: Array, count: Narrow, x: Narrow, y: Narrow, z: Narrow, climb: Narrow) -> Narrow:
    """The least squared distance in a leaf, as the bits of a float with the point's slot in the lowest."""
    best = np.float32(NOTHING).view(np.int32)
    if climb > 0:
        for slot in range(np.uint64((count + LANES - 1) & -LANES)):
            dx, dy, dz = x - points[slot], y - points[np.uint64(LEAF) + slot], z - points[np.uint64(2 * LEAF) + slot]
            flat = fused(dy, dy, dx * dx)
            bits = np.float32(NOTHING if dz * abs(dz) <= flat * climb else fused(dz, dz, flat)).view(np.int32)
            best = min(best, np.int32(bits & np.int32(-LEAF) | np.int32(slot)))
    else:
        for slot in range(np.uint64((count + LANES - 1) & -LANES)):
            dx, dy, dz = x - points[slot], y - points[np.uint64(LEAF) + slot], z - points[np.uint64(2 * LEAF) + slot]
            bits = np.float32(fused(dz, dz, fused(dy, dy, dx * dx))).view(np.int32)
            best = min(best, np.int32(bits & np.int32(-LEAF) | np.int32(slot)))
    return best


@inlined
def _is_outside(index: Index, best: Any, x: Narrow, y: Narrow, cone: Cone) -> bool:
    slot, points, (tip, climb) = np.uint64(best >> 32 & LEAF - 1), index.points[np.uint32(best)], cone
    dx, dy, dz = x - points[slot], y - points[np.uint64(LEAF) + slot], tip - points[np.uint64(2 * LEAF) + slot]
    return dz * abs(dz) < fused(dy, dy, dx * dx) * climb


@inlined
def nearest(index: Index, place: tuple[float, float, float], slope: float, useful_slope: float = 0.0) -> int:
    """The node nearest a place, or -1.

    With a `slope` above 0, a node counts only if it lies below the place by that much z for each metre across.
    With a `useful_slope` instead, all count, but the answer may be -1 if the nearest does not lie so far below. That is
    quicker: while the nearest so far is of no use, only the branches that could hold a useful node are searched.
    """
    x, y, z, climb = np.float32(place[0]), np.float32(place[1]), np.float32(place[2]), np.float32(slope * slope)
    useless = (slope == 0) & (useful_slope > 0)
    generous = z + ROUGHNESS * (abs(x) + abs(y) + abs(z)), np.float32(useful_slope * useful_slope)
    cone = generous if useless else (z, climb)
    # The best is the bits of `_scan` above the leaf's row. Near ties are all looked at, so order changes nothing.
    branches, best, bound, waiting = index.branches, NONE_YET, NOTHING, 0
    at = index.floors[np.uint32(lesser(greater(z * index.floors_per_metre[0], ZERO), np.float32(FLOORS - 1)))]
    while branches[at].axis >= 0:
        at = _side_of(branches[at], x, y, z)
    searched = at  # all of this branch, once none is waiting
    while True:
        branch = branches[at]
        if branch.axis >= 0:
            lower = _least_distance(branches[branch.child], x, y, z, cone)
            upper = _least_distance(branches[branch.child + np.uint32(1)], x, y, z, cone)
            later = index.pending[np.uint32(waiting)]
            later.branch, later.distance = branch.child + (lower <= upper), greater(lower, upper)
            waiting += greater(lower, upper) < bound
            if lesser(lower, upper) < bound:
                at = np.uint32(branch.child + (lower > upper))
                continue
        else:
            bits = _scan(index.points[branch.child], branch.count, x, y, z, climb)
            best = min(best, np.int64(bits) << 32 | np.int64(branch.child))
            bound = np.int32((best >> 32) + 2 * LEAF).view(np.float32)
            if useless and not _is_outside(index, best, x, y, cone):  # begin again from here, and leave nothing out
                useless, cone, searched, waiting = False, (z, climb), at, 0
        while waiting and index.pending[np.uint32(waiting - 1)].distance >= bound:
            waiting -= 1
        if waiting:
            waiting -= 1
            at = index.pending[np.uint32(waiting)].branch
            continue
        while True:
            if _least_outside(branches[searched], x, y, z, cone) >= bound:
                return -1 if useless or best == NONE_YET else index.nodes[np.uint32(best), best >> 32 & LEAF - 1]
            at, searched = np.uint32(searched ^ 1), branches[searched].parent
            if _least_distance(branches[at], x, y, z, cone) < bound:
                break
