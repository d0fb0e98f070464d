"""What each column of a storey is to someone on the floor nearby: floor, a drop, a low wall or a wall."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.options import SceneOptions
from stealthlab.engine.importers.scenes.heightfield import HIGHEST, MM, TOUCHING, Spans
from stealthlab.engine.importers.scenes.walkable import NONE, Floor

SLIVER = 0.05  # m
BORDER = 0.5  # m round a storey's floor, at the least


class Kind(IntEnum):
    FLOOR = 0
    SEE_THROUGH = 1
    LOW = 2
    WALL = 3


class Plan(NamedTuple):
    """A storey from above, as (rows, columns)."""

    corner: Array  # x and z of its top left, in metres
    kinds: Array
    heights: Array  # mm, of the nearest floor
    distances: Array  # m, to that


def plan_of(floor: Floor, members: Array, is_lookout: Array, opaque: Spans, options: SceneOptions) -> Plan:
    """`members` are the storey's surfaces. `is_lookout` marks those of them that only a guard can be on."""
    surfaces, columns = floor.surfaces, floor.surfaces.columns
    at = np.array(np.divmod(surfaces.column[members], columns.width))
    # Its edges fall on whole metres of the scene, if columns do.
    origin = np.array([columns.top, columns.left])
    first = np.rint((np.floor(origin + at.min(1) * columns.side - BORDER + 1e-6) - origin) / columns.side).astype(int)
    end = np.rint((np.ceil(origin + (at.max(1) + 1) * columns.side + BORDER - 1e-6) - origin) / columns.side)
    surface = np.full((end - first).astype(int), NONE, np.int32)
    surface[tuple(at - first[:, None])] = members
    distances, nearest = ndimage.distance_transform_edt(surface == NONE, return_indices=True)
    heights = surfaces.height[surface[tuple(nearest)]]

    ledges, below = _ledges(surface, heights, floor, options)
    seen_from = heights.copy()
    is_raised = ~is_lookout[surface[ledges]] & _is_commoner(below, heights[ledges], surfaces.height[members], options)
    seen_from[ledges] = np.where(is_raised, below, heights[ledges])

    rows, across = np.nonzero(is_blocked := ledges | (surface == NONE))
    column = np.clip(rows + first[0], 0, columns.rows - 1) * columns.width
    column += np.clip(across + first[1], 0, columns.width - 1)
    waist, eye = (seen_from[is_blocked] + round(height * MM) - TOUCHING for height in (options.waist, options.eye))
    kinds = np.zeros(surface.shape, np.int8)
    is_wall = opaque.reach(column, eye, eye) | opaque.bury(column, eye)
    kinds[is_blocked] = np.select([is_wall, opaque.reach(column, waist, eye)], [Kind.WALL, Kind.LOW], Kind.SEE_THROUGH)
    # A mesh is only a skin, so what walls enclose is filled in.
    rooms, count = ndimage.label(kinds != Kind.WALL)
    kinds[np.bincount(rooms[kinds == Kind.FLOOR], minlength=count + 1)[rooms] == 0] = Kind.WALL
    _absorb_slivers(kinds, math.ceil(SLIVER / columns.side - 1e-6))
    return Plan((origin + first * columns.side)[::-1], kinds, heights, (distances * columns.side).astype(np.float32))


def _absorb_slivers(kinds: Array, width: int) -> None:
    """A wall that leans, or has a skirting, is lined with crumbs of lower kinds, which become part of it."""
    around = np.ones((2 * width + 1,) * 2, bool)
    for kind in (Kind.WALL, Kind.LOW):
        is_lower = (kinds != Kind.FLOOR) & (kinds < kind)
        pieces, count = ndimage.label(is_lower)
        stands_out = is_lower & ~ndimage.maximum_filter(kinds == kind, footprint=around)
        kinds[is_lower & (np.bincount(pieces[stands_out], minlength=count + 1)[pieces] == 0)] = kind


def _ledges(surface: Array, heights: Array, floor: Floor, options: SceneOptions) -> tuple[Array, Array]:
    """The floor that lies beside lower floor with no step between, and the height of that lower floor."""
    is_floor, ledges = surface != NONE, np.zeros(surface.shape, bool)
    for way, (here, there) in enumerate(((np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1, :], np.s_[1:, :]))):
        parted = is_floor[here] & is_floor[there] & (floor.surfaces.neighbours[way][surface[here]] != surface[there])
        ledges[here] |= parted & (heights[here] >= heights[there])
        ledges[there] |= parted & (heights[here] < heights[there])
    lowest = ndimage.minimum_filter(np.where(is_floor, heights, HIGHEST), 3)
    # Columns that meet only at their corners would leave gaps to see through.
    ledges |= ndimage.binary_dilation(ledges) & is_floor & (heights - lowest > options.step * MM + TOUCHING)
    return ledges, lowest[ledges]


def _is_commoner(these: Array, those: Array, heights: Array, options: SceneOptions) -> Array:
    """Whether more of the floor is at each of these heights: so a platform's edge is a wall, and a pit's is a drop."""
    heights, step = np.sort(heights), round(options.step * MM)
    here, there = (
        np.searchsorted(heights, each + step, "right") - np.searchsorted(heights, each - step)
        for each in (these, those)
    )
    return np.asarray(here >= there)
