"""Doorways: the narrow gaps between walls that part the floor into rooms.

Whatever stands free on the floor is an island. An island is either a piece of wall, or furniture such as a pillar or a
counter, and the gap beside furniture is no doorway.
"""

from typing import NamedTuple

import numpy as np
import shapely
from scipy.cluster.hierarchy import DisjointSet
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Door, Level, Wall, polygon_of
from stealthlab.planner.routes.gaps import (
    HAIR,
    axes_of,
    chord_of,
    clearances,
    gaps_in,
    lengths_of,
    normals_of,
    rooms_of,
)

# Lengths are in metres for a player of up to this radius, and grow with a larger one, as on a map drawn in pixels.
USUAL_RADIUS = 0.4
WIDEST_DOORWAY = 3.5
LEAST_BUILDING = 5.0  # across the widest circle in an island's convex hull
THICKEST_JAMB = 1.5
JAMB_DEPTHS = (0.05, 0.25)  # at which the thickness of a wall's end is measured
JAMB_SAMPLES = 151
LEAST_PARTITION = 0.72  # of the way across its room
LEAST_WIDENING = 1.2  # of the room on each side, over the gap: a corridor's junction passes, and its bend does not
PROBES = (-0.75, -0.5, -0.375, 0.375, 0.5, 0.75)  # widths from a gap, at which the room is measured
BODY_SHARE = 0.95  # of the player's radius by which slits are closed, so that no doorway closes by rounding


class Doorways(NamedTuple):
    lines: Array  # (n, 2, 2) m, from jamb to jamb
    things: list[Door | Wall | None]  # what stands in each at times
    rooms: Array  # polygons, with the furniture taken out
    furniture: Array  # polygons


def scale_of(level: Level) -> float:
    return max(1.0, level.player.radius / USUAL_RADIUS)


def doorways_of(level: Level, floor: BaseGeometry) -> Doorways:
    scale, body = scale_of(level), level.player.radius * BODY_SHARE
    opened = floor.buffer(-body, join_style="mitre").buffer(body, join_style="mitre").simplify(HAIR)
    floor = floor if opened.is_empty else opened
    things: list[Door | Wall] = [*level.doors, *(wall for wall in level.walls if wall.when)]
    shapes = np.array([polygon_of(thing) for thing in things], object)
    furniture = _furniture(floor, shapes, scale)
    bare = shapely.union_all([floor, *furniture])
    shapely.prepare(bare)

    gaps = gaps_in(bare, WIDEST_DOORWAY * scale)
    gaps = np.delete(gaps, shapely.STRtree(shapes).query(shapely.points(gaps.mean(axis=1)), "dwithin", body)[0], axis=0)
    spans: list[Array] = []
    standing: list[Door | Wall | None] = []
    for thing, shape in zip(things, shapes, strict=True):
        span = _span(bare, shape, 2 * body)
        if isinstance(thing, Door) or all(np.hypot(*(span - other).mean(axis=0)) > 2 * body for other in spans):
            spans.append(span)
            standing.append(thing)
    lines = np.concatenate([np.reshape(spans, (-1, 2, 2)), gaps])
    standing += [None] * len(gaps)
    kept = [index for index, parts in enumerate(_parting(bare, lines, len(spans))) if parts or index < len(level.doors)]
    return Doorways(lines[kept], [standing[index] for index in kept], rooms_of(bare, lines[kept])[0], furniture)


def _span(floor: BaseGeometry, shape: BaseGeometry, margin: float) -> Array:
    """A door's centre line between the walls that hold it, carried on to them over any slit."""
    axes = axes_of(shape)
    ahead = (axes[:, 1] - axes[:, 0]) / lengths_of(axes)[:, None]
    longer = axes + np.stack([-ahead, ahead], axis=1) * margin
    chords = np.array([chord_of(floor, axis.mean(axis=0), way) for axis, way in zip(axes, ahead, strict=True)])
    held = (lengths_of(chords) > HAIR) & (lengths_of(chords) <= lengths_of(longer))
    return np.asarray(chords[held.argmax()] if held.any() else axes[0])


def _parting(floor: BaseGeometry, lines: Array, fixed: int) -> Array:
    """Which lines lie between two rooms. From the widest down, a gap that opens into no wider place joins its two.

    The first so many are doors, which join nothing.
    """
    faces, sides = rooms_of(floor, lines)
    widths = lengths_of(lines)
    probes = lines.mean(axis=1) + np.multiply.outer(PROBES, normals_of(lines) * widths[:, None])
    centres = shapely.get_coordinates(shapely.maximum_inscribed_circle(faces))[::2]
    probes = np.vstack([probes.reshape(-1, 2), centres])
    face, probe = shapely.STRtree(np.asarray(shapely.points(probes))).query(faces, "contains")
    across = np.zeros(len(faces))
    np.maximum.at(across, face, 2 * clearances(floor, probes[probe]))
    rooms = DisjointSet(range(len(faces)))
    for line in fixed + np.argsort(-widths[fixed:].round(3), kind="stable"):
        both = [rooms[side] for side in sides[line].tolist()]
        if across[both].min() < LEAST_WIDENING * widths[line]:
            rooms.merge(*both)
            across[both] = across[both].max()
    return np.array([not rooms.connected(*both) for both in sides.tolist()], bool)


def _furniture(floor: BaseGeometry, doors: Array, scale: float) -> Array:
    """An island is wall if it is as large as a room, holds a door, all but crosses its room, or lines up with wall."""
    parts = shapely.get_parts(floor)
    islands = np.array([shapely.Polygon(ring) for part in parts for ring in part.interiors], object)
    across = 2 * shapely.length(shapely.maximum_inscribed_circle(shapely.convex_hull(islands)))
    is_wall = across >= LEAST_BUILDING * scale
    is_wall[shapely.STRtree(islands).query(doors, "dwithin", JAMB_DEPTHS[0] * scale)[1]] = True
    if is_wall.all():
        return islands[:0]

    outside, gaps = len(islands), gaps_in(floor, WIDEST_DOORWAY * scale)
    owners = np.full(2 * len(gaps), outside)
    end, island = shapely.STRtree(shapely.boundary(islands)).query(shapely.points(gaps.reshape(-1, 2)), "dwithin", HAIR)
    owners[end] = island
    in_doubt = ~np.append(is_wall, True)[owners.reshape(-1, 2)].all(axis=1)
    rows = DisjointSet(range(outside + 1))
    for wall in np.flatnonzero(is_wall).tolist():
        rows.merge(wall, outside)
    for pair in owners.reshape(-1, 2)[in_doubt][_between_jambs(floor, gaps[in_doubt], scale)].tolist():
        rows.merge(*pair)

    loose = [sorted(row) for row in rows.subsets() if outside not in row]
    bare = shapely.union_all([floor, *(islands[index] for row in loose for index in row)])
    return islands[sorted(index for row in loose if not _is_partition(bare, islands[row]) for index in row)]


def _between_jambs(floor: BaseGeometry, gaps: Array, scale: float) -> Array:
    """Which gaps lie between the ends of two thin walls that are in line, and about as thick as each other."""
    ahead = (gaps[:, 1] - gaps[:, 0]) / lengths_of(gaps)[:, None]
    depths = np.multiply.outer(JAMB_DEPTHS, ahead * scale)
    behind = np.concatenate([gaps[:, 0] - depths, gaps[:, 1] + depths])
    sideways = np.multiply.outer(np.linspace(-1, 1, JAMB_SAMPLES), normals_of(gaps) * THICKEST_JAMB * scale)
    samples = behind + sideways[:, None]
    shapely.prepare(floor)
    thickness = (~shapely.contains_xy(floor, samples[..., 0], samples[..., 1])).sum(axis=0)
    least, most = thickness.min(axis=0), thickness.max(axis=0)
    return np.asarray((least > 0) & (most < JAMB_SAMPLES // 2) & (most <= 1.6 * least + 2))


def _is_partition(floor: BaseGeometry, row: Array) -> bool:
    axis = axes_of(shapely.MultiPolygon([*row]))[0]
    chord = chord_of(floor, axis.mean(axis=0), axis[1] - axis[0])
    walled = sum(lengths_of(axes_of(piece))[0] for piece in row)
    return bool(walled >= LEAST_PARTITION * np.hypot(*(chord[1] - chord[0])))
