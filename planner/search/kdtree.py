"""The k-d tree behind the nearest-node query: its memory, and how a part of it is built again, in balance.

A full leaf is halved. But a search moves up through time and out along corridors, which would turn a tree that only
splits leaves into a chain. So a branch that has grown lopsided is rebuilt whole, as in a scapegoat tree.
"""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.jit.intrinsics import Narrow, greater, lesser
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference

LEAF = 64  # points; a power of two, since a point's slot rides in the low bits of its distance
FLOORS = 512  # equal slices of z, each of which knows a branch to begin at
FAR = np.float32(1e18)  # a coordinate for empty slots and open sides, whose square is still finite
LOPSIDED = 0.8  # the share of a branch's leaves, less a few, that one side may hold
FEW_LEAVES = 2

BRANCH = columns(
    low=("f4", 3),  # corner of the box around its points
    high=("f4", 3),
    begin=("f4", 3),  # corner of its share of space, which no point of another branch is inside
    end=("f4", 3),
    split="f4",
    axis="i4",  # -1 for a leaf
    child="u4",  # the lower of two adjacent branches, which is an even row; or the leaf's row
    parent="u4",
    count="i4",  # of a leaf's points
    leaves="i4",
)
PENDING = columns(branch="u4", distance="f4")
LOOSE = columns(place=("f4", 3), node="i4")


@by_reference
class Index(NamedTuple):
    branches: Array  # BRANCH; the first is the root
    points: Array  # (leaves, 3 × LEAF): every x, then every y, then every z
    nodes: Array  # (leaves, LEAF)
    floors: Array  # (FLOORS,) into branches; the last takes in all that is higher
    floors_per_metre: Array  # (1,)
    pending: Array  # PENDING, scratch
    loose: Array  # LOOSE, scratch: the points of a branch being rebuilt
    order: Array  # scratch: rows of `loose` in the low half of each word, and what they are sorted by in the high
    spare: Array  # (leaves, 2) scratch: the pairs of branches, and the leaves, that it had


def new_index(capacity: int) -> Index:
    leaves = capacity // (LEAF // 2) + 2
    return Index(
        np.empty(2 * leaves, BRANCH),
        np.empty((leaves, 3 * LEAF), np.float32),
        np.empty((leaves, LEAF), np.int32),
        np.empty(FLOORS, np.uint32),
        np.empty(1, np.float32),
        np.empty(leaves, PENDING),
        np.empty(capacity, LOOSE),
        np.empty(capacity, np.int64),
        np.empty((leaves, 2), np.uint32),
    )


@inlined
def empty_box(branch: Row) -> None:
    for axis in range(3):
        branch.low[axis], branch.high[axis] = FAR, -FAR


@inlined
def enclose(branch: Row, x: Narrow, y: Narrow, z: Narrow) -> None:
    low, high = branch.low, branch.high
    low[0], low[1], low[2] = lesser(low[0], x), lesser(low[1], y), lesser(low[2], z)
    high[0], high[1], high[2] = greater(high[0], x), greater(high[1], y), greater(high[2], z)


@inlined
def empty_leaf(index: Index, branch: Row, leaf: Narrow) -> None:
    branch.axis, branch.count, branch.child = -1, 0, leaf
    for slot in range(index.points.shape[1]):
        index.points[leaf, slot] = FAR


@inlined
def put(index: Index, branch: Row, x: Narrow, y: Narrow, z: Narrow, node: Narrow) -> None:
    points, slot = index.points[branch.child], np.uint32(branch.count)
    points[slot], points[LEAF + slot], points[2 * LEAF + slot] = x, y, z
    index.nodes[branch.child, slot] = node
    branch.count += 1


@outlined
def make_room(index: Index, full: Narrow) -> None:
    """Share out a full leaf's points, or those of the largest lopsided branch above it, among one more leaf."""
    branches: Row = index.branches
    at, top, in_use = full, full, branches[0].leaves
    branches[at].leaves += 1
    while at:
        side, at = branches[at].leaves, branches[at].parent
        branches[at].leaves += 1
        if side > LOPSIDED * branches[at].leaves + FEW_LEAVES:
            top = at
    index.spare[0, 0], index.spare[0, 1] = 2 * in_use, in_use
    _take_apart(index, top)
    if top == 0:  # leave as much room again for later times
        index.floors_per_metre[0] = FLOORS / (2 * max(branches[0].high[2], 1.0))
    _build(index, top)


@inlined
def _take_apart(index: Index, top: Narrow) -> None:
    """List a branch's points in `loose`, and its rows in `spare` after the first."""
    pairs = leaves = waiting = 1
    count, index.pending[0].branch = 0, top
    while waiting:
        waiting -= 1
        branch = index.branches[index.pending[waiting].branch]
        if branch.axis >= 0:
            index.pending[waiting].branch, index.pending[waiting + 1].branch = branch.child, branch.child + 1
            index.spare[pairs, 0] = branch.child
            pairs, waiting = pairs + 1, waiting + 2
            continue
        index.spare[leaves, 1] = branch.child
        leaves += 1
        for slot in range(branch.count):
            for axis in range(3):
                index.loose[count].place[axis] = index.points[branch.child, axis * LEAF + slot]
            index.loose[count].node, index.order[count] = index.nodes[branch.child, slot], count
            count += 1
    whole: Row = index.branches[top]
    whole.count = count


@inlined
def _build(index: Index, top: Narrow) -> None:
    """Make a branch of the loose points, lower sides first. Each is told its `count` and `leaves` by its parent."""
    pairs = leaves = placed = 0
    waiting, index.pending[0].branch = 1, top
    while waiting:
        waiting -= 1
        at = index.pending[waiting].branch
        branch = index.branches[at]
        order = index.order[placed : placed + branch.count]
        _claim_floors(index, at)
        empty_box(branch)
        for i in range(len(order)):
            place = index.loose[np.uint32(order[i])].place
            enclose(branch, place[0], place[1], place[2])
        if branch.leaves > 1:
            branch.child = index.spare[pairs, 0]
            _divide(index, at, order)
            index.pending[waiting].branch, index.pending[waiting + 1].branch = branch.child + 1, branch.child
            pairs, waiting = pairs + 1, waiting + 2
            continue
        empty_leaf(index, branch, index.spare[leaves, 1])
        for i in range(len(order)):
            point = index.loose[np.uint32(order[i])]
            put(index, branch, point.place[0], point.place[1], point.place[2], point.node)
        leaves, placed = leaves + 1, placed + len(order)


@inlined
def _claim_floors(index: Index, at: Narrow) -> None:
    """A branch that only z bounds is where a query on one of its floors begins."""
    branch: Row = index.branches[at]
    begin, end, scale = branch.begin, branch.end, index.floors_per_metre[0]
    if max(begin[0], begin[1]) == -FAR and min(end[0], end[1]) == FAR:
        for floor in range(int(max(begin[2] * scale, 0) + 0.5), int(min(end[2] * scale + 0.5, FLOORS - (at > 0)))):
            index.floors[floor] = at


@inlined
def _divide(index: Index, at: Narrow, order: Array) -> None:
    """Cut a branch across its longest side, and put the points of its lower child first."""
    branch: Row = index.branches[at]
    lower, upper, low, high = index.branches[branch.child], index.branches[branch.child + 1], branch.low, branch.high
    width, height, depth = high[0] - low[0], high[1] - low[1], high[2] - low[2]
    branch.axis = 2 if depth >= max(width, height) else 1 if height > width else 0
    lower.leaves, upper.leaves = branch.leaves // 2, branch.leaves - branch.leaves // 2
    lower.count = len(order) * lower.leaves // branch.leaves
    upper.count, lower.parent, upper.parent = len(order) - lower.count, at, at
    for i in range(len(order)):
        row = np.uint32(order[i])
        bits = np.int64(np.float32(index.loose[row].place[branch.axis]).view(np.int32))
        order[i] = (bits ^ (bits >> 31 & 0x7FFFFFFF)) << 32 | row  # in the order of the floats, and no two equal
    _select(order, lower.count)
    branch.split = index.loose[np.uint32(order[lower.count])].place[branch.axis]
    for axis in range(3):
        lower.begin[axis] = upper.begin[axis] = branch.begin[axis]
        lower.end[axis] = upper.end[axis] = branch.end[axis]
    lower.end[branch.axis] = upper.begin[branch.axis] = branch.split


@inlined
def _select(keys: Array, rank: int) -> None:
    """Quickselect: put the key of this rank in its place, with the smaller before it. It swaps without branching."""
    first, last = 0, len(keys) - 1
    while first < last:
        pivot, keys[rank], smaller = keys[rank], keys[last], first
        for i in range(np.uint64(first), np.uint64(last)):
            key, keys[i] = keys[i], keys[np.uint64(smaller)]
            keys[np.uint64(smaller)] = key
            smaller += key < pivot
        keys[last], keys[smaller] = keys[smaller], pivot
        first, last = smaller + 1 if smaller <= rank else first, smaller - 1 if smaller >= rank else last
