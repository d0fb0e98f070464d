"""Polygons from a grid of kinds, with straight lines in place of staircases, and no gaps between neighbours."""

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.level import limits

TOLERANCE = 0.6  # cells by which an outline may be moved to straighten it
PRECISION = 1 / 16  # cells


def outlines_of(kinds: Array) -> dict[int, list[shapely.Polygon]]:
    """By kind, in cells from the top left corner."""
    padded = np.pad(kinds, 1, constant_values=-1)
    across = np.argwhere(padded[:-1, 1:-1] != padded[1:, 1:-1])[:, ::-1]
    down = np.argwhere(padded[1:-1, :-1] != padded[1:-1, 1:])[:, ::-1]
    sides = np.concatenate([np.stack([each, each + way], 1) for each, way in ((across, (1, 0)), (down, (0, 1)))])
    borders = shapely.get_parts(shapely.line_merge(shapely.multilinestrings(sides)))
    smooth = shapely.multilinestrings([_smoothed(border) for border in shapely.simplify(borders, 0)])
    lines = shapely.union_all(shapely.simplify(smooth, TOLERANCE), grid_size=PRECISION)
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))

    # Each face is of the kind that most of the cells along its borders are.
    cells = np.concatenate([across, across - (0, 1), down, down - (1, 0)])
    cells = cells[((cells >= 0) & (cells < kinds.shape[::-1])).all(1)]
    face, cell = shapely.STRtree(np.asarray(shapely.points(cells + 0.5))).query(faces, "contains")
    votes = np.zeros((len(faces), kinds.max() + 1))
    np.add.at(votes, (face, kinds[cells[cell, 1], cells[cell, 0]]), 1)
    chosen = np.where(votes.any(1), votes.argmax(1), kinds.max())
    return {
        kind: [part for whole in shapely.get_parts(shapely.union_all(faces[chosen == kind])) for part in _cut(whole)]
        for kind in np.unique(chosen).tolist()
    }


def _smoothed(border: shapely.LineString) -> shapely.LineString:
    """Each riser of a staircase, which is one cell long and leads on the same way, gives way to its middle."""
    points = shapely.get_coordinates(border)
    legs = np.diff(points, axis=0)
    is_riser = np.zeros(len(legs), bool)
    is_riser[1:-1] = (np.abs(legs[1:-1]).sum(1) == 1) & ((legs[:-2] * legs[2:]).sum(1) > 0)
    both = np.empty((2 * len(points) - 1, 2))
    both[::2], both[1::2] = points, points[:-1] + legs / 2
    kept = np.empty(len(both), bool)
    kept[::2], kept[1::2] = ~(np.append(is_riser, False) | np.append(False, is_riser)), is_riser
    return shapely.LineString(both[kept])


def _cut(polygon: shapely.Polygon) -> list[shapely.Polygon]:
    """Halved until no ring has more corners than a level allows."""
    (polygon,) = shapely.get_parts(polygon.simplify(0))
    if shapely.get_num_coordinates(shapely.get_rings(polygon)).max() <= limits.MOST_CORNERS:
        return [polygon]
    left, top, right, bottom = polygon.bounds
    x, y = ((left + right) / 2, bottom) if right - left > bottom - top else (right, (top + bottom) / 2)
    half = shapely.box(left, top, x, y)
    halves = shapely.get_parts([polygon.intersection(half, PRECISION), polygon.difference(half, PRECISION)])
    return [part for each in halves if each.area for part in _cut(each)]
