"""Where a person can stand in a heightfield, and which of those places can be walked between."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.options import SceneOptions
from stealthlab.engine.importers.scenes.heightfield import HIGHEST, MM, TOUCHING, Columns, Spans, keys_of

NONE = -1  # no surface. Arrays that are indexed by it have a spare last entry.


@dataclass(frozen=True)
class Surfaces:
    """The tops of spans that are level and have headroom, in order of column and then of height."""

    columns: Columns
    column: Array
    height: Array  # mm
    neighbours: Array  # (4, n) the surface that is a step away along +x, +z, −x and −z
    faces_up: Array
    ceiling: Array  # mm, or HIGHEST under the open sky
    region: Array  # the same for all that the player can walk between, and NONE where it is too near an edge to stand
    margin: int  # columns along each edge that have no region

    @cached_property
    def is_open(self) -> Array:
        return np.asarray(self.ceiling == HIGHEST)

    def places(self, surfaces: Array) -> Array:
        """(n, 3) in metres."""
        return np.insert(self.columns.centres(self.column[surfaces]), 1, self.height[surfaces] / MM, axis=1)

    def near(self, x: float, z: float, reach: float) -> Array:
        """Those in a square about a place."""
        rows = np.arange(-reach, reach + self.columns.side / 2, self.columns.side) + z
        firsts = np.searchsorted(self.column, self.columns.at(x - reach, rows).astype(self.column.dtype))
        ends = np.searchsorted(self.column, self.columns.at(x + reach, rows).astype(self.column.dtype), "right")
        return np.concatenate([np.arange(first, end) for first, end in zip(firsts, ends, strict=True)])


@dataclass(frozen=True)
class Floor:
    """Some regions, out to their edges."""

    surfaces: Surfaces
    region: Array  # of each surface, or NONE
    depth: Array  # how many columns each lies outside the part where the player can stand


def surfaces_of(solid: Spans, barred: Spans, columns: Columns, options: SceneOptions, radius: float) -> Surfaces:
    """Nobody stands on, in or under what is `barred`."""
    headroom = round(options.headroom * MM) - TOUCHING
    step = round(max(options.step, columns.side * math.tan(math.radians(options.slope))) * MM) + TOUCHING
    margin = max(math.ceil(radius / columns.side - 1e-6) - 1, 0)
    is_top = np.append(solid.column[1:] != solid.column[:-1], True)[: len(solid.column)]
    ceiling = np.where(is_top, HIGHEST, np.roll(solid.low, -1))
    has_room = ceiling - solid.high >= headroom
    has_room &= ~barred.reach(solid.column, solid.high - TOUCHING, solid.high + headroom)
    column, top, level, ceiling = (each[has_room] for each in (solid.column, solid.high, solid.level, ceiling))

    height = level >> 1
    stands = top - height <= step
    # The bevel of a step is too steep to stand on, but it is stepped over.
    steep = np.flatnonzero(~stands)
    beside = _neighbours(column, top, ceiling, steep, columns, step, headroom)
    for _ in range(margin + 1):
        for others in beside:
            rise = top[steep] - height[others]
            found = ~stands[steep] & (others != NONE) & stands[others] & (rise >= 0) & (rise <= step)
            height[steep[found]], stands[steep[found]] = height[others[found]], True

    column, height, level, ceiling = (each[stands] for each in (column, height, level, ceiling))
    neighbours = _neighbours(column, height, ceiling, slice(None), columns, step, headroom)
    fits = np.append(np.ones(len(column), bool), False)
    for _ in range(margin):
        fits[:-1] &= fits[neighbours].all(0)
    region = np.where(fits[:-1], groups_of(neighbours, np.where(fits[:-1], 0, NONE)), NONE)
    return Surfaces(columns, column, height, neighbours, level % 2 == 1, ceiling, region, margin)


def _neighbours(
    column: Array, height: Array, ceiling: Array, which: Array | slice, columns: Columns, step: int, headroom: int
) -> Array:
    keys, mine = keys_of(column, height), height[which]
    found = np.empty((4, len(mine)), np.int32)
    for way, shift in enumerate((1, columns.width, -1, -columns.width)):
        other = np.minimum(np.searchsorted(keys, keys_of(column[which] + shift, mine - step)), len(keys) - 1)
        is_near = (column[other] == column[which] + shift) & (np.abs(height[other] - mine) <= step)
        gap = np.minimum(ceiling[other], ceiling[which]) - np.maximum(height[other], mine)
        found[way] = np.where(is_near & (gap >= headroom), other, NONE)
    return found


def groups_of(neighbours: Array, kinds: Array) -> Array:
    """A number for each surface, which it shares with its neighbours of the same kind, unless that is NONE."""
    kinds, count = np.append(kinds, NONE), len(kinds)
    joined = (kinds[neighbours[:2]] == kinds[:-1]) & (kinds[:-1] != NONE)
    # Runs along x are joined first, which leaves a far smaller graph.
    follows = joined[0] & (neighbours[0] == np.arange(1, count + 1))
    runs = np.cumsum(np.append(False, ~follows[:-1]), dtype=np.int32)[:count]
    joined[0] &= ~follows
    ends = np.concatenate([runs[way] for way in joined]), runs[neighbours[:2][joined]]
    is_new = np.append(True, (np.diff(ends[0]) != 0) | (np.diff(ends[1]) != 0))[: len(ends[0])]
    graph = coo_array((np.ones(is_new.sum(), bool), (ends[0][is_new], ends[1][is_new])), (count, count))
    return np.asarray(connected_components(graph, directed=False)[1][runs])


def floor_of(surfaces: Surfaces, regions: list[int]) -> Floor:
    """It spreads twice as far as the margin, so as to fill the corners of rooms."""
    region = np.where(np.isin(surfaces.region, regions), surfaces.region, NONE)
    depth = np.zeros(len(region), np.int16)
    front = np.flatnonzero((region != NONE) & (region[surfaces.neighbours] == NONE).any(0))
    for steps in range(1, 2 * surfaces.margin + 3):
        reached = []
        for way in surfaces.neighbours:
            is_new = (way[front] != NONE) & (region[way[front]] == NONE)
            reached.append(others := way[front[is_new]])
            region[others], depth[others] = region[front[is_new]], steps
        front = np.concatenate(reached)
    return Floor(surfaces, region, depth)
