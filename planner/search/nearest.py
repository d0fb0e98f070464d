"""The nearest node to a sample, from a k-d tree over x, y and z, which is time scaled to metres.

Every branch keeps the box around its points, which prunes by distance and by whether anything in it could arrive in
time. Leaves hold their points column by column in single precision, so that one is scanned with vector instructions.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from engine.arrays import Array, Row, columns
from engine.compiled import inlined, outlined

LEAF = 64  # points; a power of two, since a point's slot rides in the low bits of its distance
LANES = 8  # leaves are scanned in whole groups of this many
FAR = np.float32(1e18)  # a coordinate for empty slots, whose square is still finite
NOTHING = np.float32(1e30)  # a squared distance beyond any real one, and short of an empty slot's
ZERO = np.float32(0)
Narrow: TypeAlias = Any  # a 32-bit number, which a type checker takes for neither a float nor an int

BRANCH = columns(
    x0="f4", x1="f4", y0="f4", y1="f4", z0="f4", z1="f4",
    split="f4",
    axis="i2",  # -1 for a leaf
    count="i2",  # of a leaf's points
    child="i4",  # the lower of two adjacent branches, or the leaf's row
)  # fmt: skip
PENDING = columns(branch="i4", distance="f4")


class Index(NamedTuple):
    branches: Array  # BRANCH; the first is the root
    points: Array  # (leaves, 3 × LEAF): every x, then every y, then every z
    nodes: Array  # (leaves, LEAF)
    pending: Array  # PENDING, scratch
    leaves: Array  # (1,) how many are in use


def new_index(capacity: int) -> Index:
    leaves = capacity // (LEAF // 2) + 2
    return Index(
        np.empty(2 * leaves, BRANCH),
        np.empty((leaves, 3 * LEAF), np.float32),
        np.empty((leaves, LEAF), np.int32),
        np.empty(leaves, PENDING),
        np.zeros(1, np.int64),
    )


@inlined
def _make_leaf(branch: Row, leaf: int) -> None:
    branch.x0 = branch.y0 = branch.z0 = FAR
    branch.x1 = branch.y1 = branch.z1 = -FAR
    branch.axis, branch.count, branch.child = -1, 0, leaf


@inlined
def _enclose(branch: Row, x: Narrow, y: Narrow, z: Narrow) -> None:
    branch.x0, branch.y0, branch.z0 = min(branch.x0, x), min(branch.y0, y), min(branch.z0, z)
    branch.x1, branch.y1, branch.z1 = max(branch.x1, x), max(branch.y1, y), max(branch.z1, z)


@inlined
def _put(index: Index, branch: Row, x: Narrow, y: Narrow, z: Narrow, node: int) -> None:
    points, slot = index.points[branch.child], branch.count
    points[slot], points[LEAF + slot], points[2 * LEAF + slot] = x, y, z
    index.nodes[branch.child, slot] = node
    branch.count += 1
    _enclose(branch, x, y, z)


@inlined
def _blank_unused(index: Index, branch: Row) -> None:
    points = index.points[branch.child]
    for slot in range(branch.count, LEAF):
        points[slot] = points[LEAF + slot] = points[2 * LEAF + slot] = FAR


@inlined
def clear(index: Index) -> None:
    index.leaves[0] = 1
    _make_leaf(index.branches[0], 0)
    _blank_unused(index, index.branches[0])


@outlined
def _split(index: Index, at: int) -> None:
    """Halve a full leaf across its longest side."""
    branch, leaf = index.branches[at], index.branches[at].child
    width, height, depth = branch.x1 - branch.x0, branch.y1 - branch.y0, branch.z1 - branch.z0
    axis = 2 if depth >= max(width, height) else 1 if height > width else 0
    points = index.points[leaf]
    keys = points[axis * LEAF : (axis + 1) * LEAF]
    upper_half = 0  # a bit for each slot
    for slot in range(LEAF):
        rank = np.int32(0)
        for other in range(len(keys)):
            rank = np.int32(rank + ((keys[other] < keys[slot]) | ((keys[other] == keys[slot]) & (other < slot))))
        upper_half |= int(rank >= LEAF // 2) << slot
        if rank == LEAF // 2:
            branch.split = keys[slot]
    branch.axis, branch.child = axis, 2 * index.leaves[0] - 1
    lower, upper = index.branches[branch.child], index.branches[branch.child + 1]
    _make_leaf(lower, leaf)
    _make_leaf(upper, index.leaves[0])
    index.leaves[0] += 1
    for slot in range(LEAF):
        half = index.branches[branch.child + (upper_half >> slot & 1)]
        _put(index, half, points[slot], points[LEAF + slot], points[2 * LEAF + slot], index.nodes[leaf, slot])
    _blank_unused(index, lower)
    _blank_unused(index, upper)


@inlined
def insert(index: Index, place: tuple[float, float, float], node: int) -> None:
    x, y, z = np.float32(place[0]), np.float32(place[1]), np.float32(place[2])
    at = 0
    while index.branches[at].axis >= 0:
        branch = index.branches[at]
        _enclose(branch, x, y, z)
        at = branch.child + ((x if branch.axis == 0 else y if branch.axis == 1 else z) >= branch.split)
    _put(index, index.branches[at], x, y, z, node)
    if index.branches[at].count == LEAF:
        _split(index, at)


@inlined
def _least_distance(branch: Row, x: Narrow, y: Narrow, z: Narrow, climb: Narrow) -> Narrow:
    """A lower bound on the squared distance from the sample to any point of a branch that qualifies."""
    dx, dy = max(branch.x0 - x, x - branch.x1, ZERO), max(branch.y0 - y, y - branch.y1, ZERO)
    dz, flat, longest = max(branch.z0 - z, z - branch.z1, ZERO), dx * dx + dy * dy, z - branch.z0
    late = (climb > 0) & (longest * abs(longest) <= flat * climb)
    return NOTHING if late else flat + max(dz * dz, flat * climb)


@inlined
def _scan(points: Array, count: int, x: Narrow, y: Narrow, z: Narrow, climb: Narrow) -> Narrow:
    """The least squared distance in a leaf, as the bits of a float with the point's slot in the lowest."""
    best = np.float32(NOTHING).view(np.int32)
    for slot in range(np.uint64((count + LANES - 1) & -LANES)):
        dx, dy, dz = x - points[slot], y - points[np.uint64(LEAF) + slot], z - points[np.uint64(2 * LEAF) + slot]
        flat = dx * dx + dy * dy
        late = (climb > 0) & (dz * abs(dz) <= flat * climb)
        bits = np.float32(NOTHING if late else flat + dz * dz).view(np.int32)
        best = min(best, np.int32(bits & np.int32(-LEAF) | np.int32(slot)))
    return best


@inlined
def nearest(index: Index, place: tuple[float, float, float], slope: float) -> int:
    """The node nearest a place, or -1.

    With a `slope` above 0, a node counts only if it lies below the place by that much z for each metre across.
    """
    x, y, z, climb = np.float32(place[0]), np.float32(place[1]), np.float32(place[2]), np.float32(slope * slope)
    best, best_node = np.float32(NOTHING / 2), -1
    at, waiting = 0, 0
    while True:
        branch = index.branches[np.uint32(at)]
        if branch.axis >= 0:
            lower = _least_distance(index.branches[np.uint32(branch.child)], x, y, z, climb)
            upper = _least_distance(index.branches[np.uint32(branch.child + 1)], x, y, z, climb)
            later = index.pending[np.uint32(waiting)]
            later.branch, later.distance = branch.child + (lower <= upper), max(lower, upper)
            waiting += max(lower, upper) < best
            if min(lower, upper) < best:
                at = branch.child + (lower > upper)
                continue
        else:
            bits = _scan(index.points[np.uint32(branch.child)], branch.count, x, y, z, climb)
            distance = np.int32(bits).view(np.float32)
            if distance < best:
                best, best_node = distance, index.nodes[np.uint32(branch.child), bits & (LEAF - 1)]
        while waiting and index.pending[np.uint32(waiting - 1)].distance >= best:
            waiting -= 1
        if not waiting:
            return best_node
        waiting -= 1
        at = index.pending[np.uint32(waiting)].branch
