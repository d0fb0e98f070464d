"""Finding a scene's floor: all that can be walked to from the start, and from where the goal and the enemies are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.options import SceneOptions
from stealthlab.engine.importers.scenes.heightfield import Columns, Spans, merged, spans_of
from stealthlab.engine.importers.scenes.walkable import NONE, Floor, Surfaces, floor_of, surfaces_of

# A column's width in metres, and the most columns, and the most pieces of level triangles, at that width.
VOXELS = ((0.05, 4e6, 3e6), (0.1, 12e6, 12e6), (0.25, 12e6, 12e6))
FINE = 0.1  # m; wider columns may close doorways
SURROUNDINGS = 50.0  # m round the named nodes that is read of a scene too large to read whole
NEAR = 1.5  # m from a node, within which its floor is sought
MIDRIFF = 1.2  # m above its floor that a node may well be, if its origin is its centre
SUNK = 0.15  # m below its floor, likewise


class Solids(NamedTuple):
    """Triangles, in metres with y up."""

    opaque: Array
    clear: Array
    barred: Array  # which can be seen through, and never stood on


class End(NamedTuple):
    """The start or the goal."""

    place: str  # as messages give it
    at: Array  # its height is NaN if none was given
    option: str = ""  # that gave it, if it is no node


@dataclass(frozen=True)
class Ground:
    floor: Floor
    opaque: Spans
    ends: list[int | None]  # the surfaces of the start and the goal
    played: list[int]  # the regions that the player may be on, the start's first
    is_cut_off: bool  # the floor goes on beyond what was read


def ground_of(
    solids: Solids,
    ends: Sequence[End | None],
    things: Sequence[Array],
    guards: Sequence[Array],
    options: SceneOptions,
    radius: float,
    written: Callable[[Array], str],
) -> Ground:
    """`things` are places that the player uses. `written` gives a place in the scene's own coordinates."""

    def within(bounds: Array, side: float) -> Ground:
        columns = Columns.over(bounds, side)
        opaque, clear, barred = (spans_of(triangles, columns, options.slope) for triangles in solids)
        surfaces = surfaces_of(
            merged([opaque, clear]) if len(clear.column) else opaque, barred, columns, options, radius
        )
        if not (surfaces.region != NONE).any():
            raise InputError(f"has no floor that a person can stand on; {_about_size(solids)}")
        found = _ends(surfaces, ends, solids, written)
        played = [int(surfaces.region[end]) for end in found if end is not None] or [_largest(surfaces)]
        for thing in things:  # what lies on a desk is used from the floor, so the desk is no floor
            if (surface := under(surfaces, thing)) is not None and not _is_in_reach(surfaces, thing, played):
                played.append(int(surfaces.region[surface]))
        posts = [int(surfaces.region[post]) for guard in guards if (post := under(surfaces, guard)) is not None]
        floor = floor_of(surfaces, played + posts)
        reached = columns.centres(surfaces.column[floor.region != NONE])
        edges = np.abs(np.array([reached.min(0), reached.max(0)]) - bounds) < 2 * side
        return Ground(floor, opaque, found, played, bool((edges & (bounds != whole)).any()))

    whole, area = _bounds(solids), _level_area(solids)
    if (side := _side(whole, area, options)) and side <= max(FINE, options.voxel or 0):
        return within(whole, side)
    # A sky, or ground that runs to the horizon, should not coarsen the level in its midst.
    named = np.array([*(end.at for end in ends if end), *things, *guards]).reshape(-1, 3)[:, ::2]
    named = named if len(named) else whole.mean(0, keepdims=True)
    part = np.clip([named.min(0) - SURROUNDINGS, named.max(0) + SURROUNDINGS], *whole)
    if not (fine := _side(part, _level_area(solids, part), options)):
        advice = "set a larger scene.voxel, or export a part" if options.voxel else "export a part of it"
        raise InputError(f"is too large to find its floor: {_about_size(solids)}; or else {advice}")
    ground = within(part, fine)
    return within(whole, side) if ground.is_cut_off and side else ground


def _bounds(solids: Solids) -> Array:
    corners = [part.reshape(-1, 3) for part in solids[:2] if len(part)]
    if not corners:
        raise InputError("has no meshes to stand on")
    return np.array([np.min([c.min(0) for c in corners], 0), np.max([c.max(0) for c in corners], 0)])[:, ::2]


def _about_size(solids: Solids) -> str:
    width, depth = np.ptp(_bounds(solids), axis=0)
    return f"the scene is {width:,.4g} × {depth:,.4g} m from above, and if that is wrong, --scale or --up mends it"


def _level_area(solids: Solids, bounds: Array | None = None) -> float:
    """Of all triangles as seen from above, in m². Within `bounds`, it is an upper limit."""
    total = 0.0
    for flat in (part[..., ::2] for part in solids):
        (ax, az), (bx, bz) = (flat[:, 1] - flat[:, 0]).T, (flat[:, 2] - flat[:, 0]).T
        areas = np.abs(ax * bz - az * bx) / 2
        if bounds is not None:
            areas = np.minimum(areas, np.ptp(np.clip(flat, *bounds), axis=1).prod(1) / 2)
        total += areas.sum()
    return total


def _side(bounds: Array, area: float, options: SceneOptions) -> float | None:
    """The narrowest columns that fit in memory."""
    for side, most_columns, most_pieces in [(options.voxel, *VOXELS[-1][1:])] if options.voxel else VOXELS:
        if (np.ptp(bounds, axis=0) / side + 4).prod() <= most_columns and area / side**2 <= most_pieces:
            return side
    return None


def under(surfaces: Surfaces, at: Array, among: Array | None = None) -> int | None:
    """The surface that a node stands on or hangs over. `among` marks the surfaces that may be chosen."""
    near = surfaces.near(at[0], at[2], NEAR)
    near = near[(surfaces.region[near] != NONE) & (True if among is None else among[near])]
    if not len(near):
        return None
    x, above, z = (at - surfaces.places(near)).T
    cost = np.hypot(x, z) + np.abs(above) / 100 + np.maximum(above - MIDRIFF, 0) / 2 + (above < -SUNK) * (10 - above)
    return int(near[cost.argmin()])


def _is_in_reach(surfaces: Surfaces, at: Array, regions: list[int]) -> bool:
    near = surfaces.near(at[0], at[2], NEAR)
    above = at[1] - surfaces.places(near[np.isin(surfaces.region[near], regions)])[:, 1]
    return bool(((above > -SUNK) & (above < 1.5 * MIDRIFF)).any())


def _largest(surfaces: Surfaces) -> int:
    """For a scene with no start yet. A roof is as large as the rooms below it, so covered floor counts for more."""
    fits = surfaces.region != NONE
    return int(np.bincount(surfaces.region[fits], (surfaces.faces_up * (3 - 2 * surfaces.is_open))[fits]).argmax())


def _ends(
    surfaces: Surfaces, ends: Sequence[End | None], solids: Solids, written: Callable[[Array], str]
) -> list[int | None]:
    choices = [_choices(surfaces, end) if end else [] for end in ends]
    shared = set.intersection(*({surfaces.region[surface] for surface in each} for each in choices))
    found: list[int | None] = []
    for end, each in zip(ends, choices, strict=True):
        if end and not each:
            fits = np.flatnonzero((surfaces.region != NONE) & (surfaces.faces_up | ~surfaces.faces_up.any()))
            places = surfaces.places(fits[:: len(fits) // 100_000 + 1])
            nearest = written(places[np.nansum((places - end.at) ** 2, axis=1).argmin()])
            raise InputError(
                f"{end.place}: has no floor to stand on; the nearest is at {nearest}; {_about_size(solids)}"
            )
        each = [surface for surface in each if surfaces.region[surface] in shared] or each
        if len(each) > 1 and surfaces.is_open[each[-1]] and surfaces.region[each[-1]] not in surfaces.region[each[:-1]]:
            each.pop()  # a roof
        if end and len(each) > 1:
            options = " or ".join(f"--{end.option} {written(at)}" for at in surfaces.places(np.array(each)))
            raise InputError(f"{end.place}: {len(each)} floors lie over each other there, so give a height: {options}")
        found.append(each[0] if each else None)
    return found


def _choices(surfaces: Surfaces, end: End) -> list[int]:
    """The surfaces that it may mean, from the lowest."""
    if not end.option:
        return [] if (surface := under(surfaces, end.at)) is None else [surface]
    near = surfaces.near(end.at[0], end.at[2], NEAR)
    near = near[surfaces.region[near] != NONE]
    near = near[surfaces.faces_up[near]] if surfaces.faces_up[near].any() else near
    if not len(near):
        return []
    x, above, z = (end.at - surfaces.places(near)).T
    if not np.isnan(end.at[1]):
        return [int(near[(np.hypot(x, z) + np.abs(above)).argmin()])]
    # Beside a wall, the nearest place to stand is a little way off, though the roof is straight above.
    distances, heights = np.hypot(x, z), surfaces.height[near]
    close = np.flatnonzero(distances <= distances.min() + (surfaces.margin + 2) * surfaces.columns.side)
    chosen: list[int] = []
    while len(close):
        chosen.append(best := close[distances[close].argmin()])
        close = close[np.abs(heights[close] - heights[best]) > 1500]
    return sorted(near[chosen].tolist(), key=lambda surface: surfaces.height[surface])
