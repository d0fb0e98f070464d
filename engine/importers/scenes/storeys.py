"""Parting a floor that lies over itself into storeys that do not, with seams between them that are few and short."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.scenes.heightfield import MM, keys_of
from stealthlab.engine.importers.scenes.walkable import NONE, Floor, groups_of

SEAM_PER_PASSAGE = 4.0  # m


def storeys_of(floor: Floor, headroom: float, patrols: Sequence[Array]) -> Array:
    """Each surface's storey, from the lowest, or NONE. Each patrol, (n, 3) in metres, stays on one if it can."""
    surfaces, is_floor = floor.surfaces, floor.region != NONE
    # Edges that overlap by a little, as under a lip, are trimmed instead.
    stacked = _stacked(surfaces.column, np.flatnonzero(is_floor & (floor.depth <= (surfaces.margin + 1) // 2)))
    storey = np.where(is_floor, 0, NONE).astype(np.int32)
    if stacked.size:
        # A patch is less tall than the headroom, so none lies over itself.
        bands = (surfaces.height - surfaces.height.min()) // round(headroom * MM / 2)
        patch = groups_of(surfaces.neighbours, np.where(is_floor, bands, NONE))
        walked = [patch[_along(floor, patrol)] for patrol in patrols]
        seams = patch[_links(floor, np.where(is_floor, patch, NONE))]
        storey[is_floor] = _joined(patch[is_floor], patch[stacked], seams, walked)
        heights = np.bincount(storey[is_floor], surfaces.height[is_floor]) / np.bincount(storey[is_floor])
        storey[is_floor] = heights.argsort().argsort()[storey[is_floor]]
    pairs = _stacked(surfaces.column, np.flatnonzero(is_floor))
    lower, upper = pairs[:, storey[pairs[0]] == storey[pairs[1]]]
    storey[np.where(floor.depth[lower] > floor.depth[upper], lower, upper)] = NONE
    return storey


def _stacked(column: Array, chosen: Array) -> Array:
    """(2, n) each pair of the chosen surfaces that share a column, the lower first."""
    pairs, columns = [np.empty((2, 0), int)], column[chosen]
    while (same := columns[len(pairs) :] == columns[: -len(pairs)]).any():
        pairs.append(np.array([chosen[: -len(pairs)][same], chosen[len(pairs) :][same]]))
    return np.concatenate(pairs, axis=1)


def _links(floor: Floor, parts: Array) -> Array:
    """(2, n) each pair of neighbours that are in different parts."""
    others = floor.surfaces.neighbours[:2]
    way, here = np.nonzero((others != NONE) & (parts != NONE) & (parts[others] != NONE) & (parts[others] != parts))
    return np.array([here, others[way, here]])


def _along(floor: Floor, patrol: Array) -> Array:
    """The surfaces that lie under straight walks between its points."""
    surfaces = floor.surfaces
    metres = np.append(0, np.linalg.norm(np.diff(patrol, axis=0), axis=1).cumsum())
    x, y, z = (np.interp(np.append(np.arange(0, metres[-1], 0.25), metres), metres, axis) for axis in patrol.T)
    columns, keys = surfaces.columns.at(x, z), keys_of(surfaces.column, surfaces.height)
    found = np.searchsorted(keys, keys_of(columns, np.rint((y + 1) * MM).astype(np.int64))) - 1
    return np.asarray(found[(surfaces.column[found] == columns) & (floor.region[found] != NONE)])


def _joined(patch: Array, stacked: Array, seams: Array, walked: list[Array]) -> Array:
    """Join patches unless one would then lie over another: along patrols, then across seams from the longest down."""
    patches, patch, sizes = np.unique(patch, return_inverse=True, return_counts=True)
    sheets, over = DisjointSet(patches.tolist()), defaultdict(set)
    for a, b in _tally(stacked):
        over[a].add(b)
        over[b].add(a)

    def join(a: int, b: int) -> bool:
        a, b = sheets[a], sheets[b]
        if a != b and b not in {sheets[other] for other in over[a]}:
            sheets.merge(a, b)
            over[sheets[a]] = over.pop(a) | over.pop(b, set())
        return bool(sheets.connected(a, b))

    for a, b in [*((one[0], other) for one in walked for other in dict.fromkeys(one)), *_tally(seams)]:
        join(int(a), int(b))
    # Sheets that do not meet may still share a storey.
    storeys: list[int] = []
    for one in patches[np.argsort(-sizes, kind="stable")].tolist():
        if not any(sheets.connected(one, other) for other in storeys) and not any(join(s, one) for s in storeys):
            storeys.append(one)
    numbers = dict(zip((sheets[one] for one in storeys), count()))
    return np.asarray(np.array([numbers[sheets[one]] for one in patches.tolist()])[patch])


def _tally(pairs: Array) -> list[tuple[int, int]]:
    """The distinct pairs, the commonest first."""
    keys, counts = np.unique(pairs.min(0).astype(np.int64) << 32 | pairs.max(0), return_counts=True)
    return [divmod(key, 1 << 32) for key in keys[np.argsort(-counts, kind="stable")].tolist()]


def crossings_of(floor: Floor, storey: Array) -> list[tuple[int, int]]:
    """Pairs of neighbours on different storeys, the lower storey first: one for each seam, or more for a long one."""
    pairs = _links(floor, np.where(floor.depth == 0, storey, NONE))
    pairs = np.where(storey[pairs[0]] < storey[pairs[1]], pairs, pairs[::-1])
    if not pairs.size:
        return []
    places = floor.surfaces.places(pairs[0])
    apart = np.column_stack([places * (1, 0.25, 1), 1000.0 * storey[pairs].T])
    near = KDTree(apart).query_pairs(0.3 + 2 * floor.surfaces.columns.side, output_type="ndarray")
    seam_count, seam = connected_components(coo_array((np.ones(len(near)), near.T), (len(places),) * 2), directed=False)
    crossings = []
    for members in (np.flatnonzero(seam == number) for number in range(seam_count)):
        extent = np.ptp(places[members], axis=0)
        members = members[np.argsort(places[members, extent.argmax()], kind="stable")]
        parts = np.array_split(members, int(np.linalg.norm(extent) // SEAM_PER_PASSAGE) + 1)
        crossings += [tuple(pairs[:, part[len(part) // 2]].tolist()) for part in parts if len(part)]
    return crossings
