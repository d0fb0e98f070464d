"""The narrow gaps in a floor, and the rooms into which lines part it."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array

HAIR = 1e-3  # m: less is rounding


def edges_of(floor: BaseGeometry) -> Array:
    """(n, 2, 2) its outline."""
    points, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(floor)), return_index=True)
    return np.stack([points[:-1], points[1:]], axis=1)[ring[:-1] == ring[1:]]


def lengths_of(lines: Array) -> Array:
    return np.asarray(np.linalg.norm(lines[:, 1] - lines[:, 0], axis=1))


def normals_of(lines: Array) -> Array:
    """(n, 2) of length 1."""
    return np.asarray((lines[:, 1] - lines[:, 0])[:, ::-1] * (1, -1) / lengths_of(lines)[:, None])


def tree_of(lines: Array) -> shapely.STRtree:
    return shapely.STRtree(np.asarray(shapely.linestrings(lines)))


def clearances(floor: BaseGeometry, places: Array) -> Array:
    """From each of some places (n, 2) to the nearest wall."""
    tree = tree_of(edges_of(floor))
    return np.asarray(tree.query_nearest(shapely.points(places), return_distance=True, all_matches=False)[1])


def gaps_in(floor: BaseGeometry, widest: float) -> Array:
    """(n, 2, 2) lines from a corner to the wall that faces it, where no other wall comes nearer to their middles."""
    edges = edges_of(floor)
    tree = tree_of(edges)
    corner, edge = tree.query(shapely.points(edges[:, 0]), "dwithin", widest + HAIR)
    near, begin, along = edges[corner, 0], edges[edge, 0], edges[edge, 1] - edges[edge, 0]
    shares = (((near - begin) * along).sum(axis=1) / np.square(along).sum(axis=1)).clip(0, 1)
    gaps = np.stack([near, begin + shares[:, None] * along], axis=1)
    # Neither side of the corner may lean towards the far end, which rules out most pairs cheaply.
    leaning = ((edges[corner, 1] - near) * (gaps[:, 1] - near)).sum(axis=1) > HAIR * lengths_of(edges)[corner] * widest
    gaps = gaps[~leaning & (lengths_of(gaps) > HAIR)]
    gaps = gaps[shapely.contains_xy(floor, *gaps.mean(axis=1).T)]
    gaps = gaps[clearances(floor, gaps.mean(axis=1)) > lengths_of(gaps) / 2 - HAIR]
    # Twins are found from both ends, and the diagonals of a crossing meet. The narrowest of each such group stays.
    rank, inner = np.argsort(np.argsort(lengths_of(gaps), kind="stable")), shapely.points(gaps.mean(axis=1))
    one, other = tree_of(gaps).query(inner, "dwithin", 10 * HAIR)
    return np.delete(gaps, one[rank[one] > rank[other]], axis=0)


def rooms_of(floor: BaseGeometry, lines: Array) -> tuple[Array, Array]:
    """The polygons into which some lines (n, 2, 2) cut the floor, and (n, 2) the one on each side of each line."""
    cuts = shapely.union_all(shapely.buffer(shapely.linestrings(lines), HAIR, cap_style="square"))
    rooms = shapely.get_parts(floor - cuts)
    beside = lines.mean(axis=1)[:, None] + normals_of(lines)[:, None] * [[2 * HAIR], [-2 * HAIR]]
    return rooms, shapely.STRtree(rooms).nearest(shapely.points(beside.reshape(-1, 2))).reshape(-1, 2)


def chord_of(floor: BaseGeometry, at: Array, direction: Array) -> Array:
    """(2, 2) the line through a place, as far each way as the floor goes."""
    reach = direction / np.hypot(*direction) * floor.envelope.length
    pieces = shapely.get_parts(floor & shapely.LineString([at - reach, at + reach]))
    points = shapely.get_coordinates(pieces[shapely.distance(pieces, shapely.Point(at)).argmin()])
    return np.asarray(points[np.argsort(points @ direction)[[0, -1]]]) if len(points) else np.array([at, at])


def axes_of(shape: BaseGeometry) -> Array:
    """(2, 2, 2) the centre lines of the least rectangle round a shape, the longer first."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shape))[:4]
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    axes = middles[[[0, 2], [1, 3]]]
    return np.asarray(axes[np.argsort(-lengths_of(axes), kind="stable")])
