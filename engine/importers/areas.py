"""Walls and zones: cells merged into few shapes, and the outlines of objects."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.draft import DECIMALS, Frame
from stealthlab.engine.importers.drawing import Layer, MapObject, Patch
from stealthlab.engine.importers.reading import MOST_MAP_CELLS
from stealthlab.engine.level import limits

MOST_OUTLINE_CORNERS = 500_000  # of a layer's walls; more would not fit in a level file
MOST_SHAPED_TILES = 50_000  # of a layer, whose collision shapes are not the whole cell
LINE_THICKNESS = 0.1  # m, of a wall drawn as a line
STEP = 10.0**-DECIMALS  # m


def merged_cells(layer: Layer, patches: Sequence[Patch], frame: Frame, solid: bool) -> list[shapely.Polygon]:
    """One polygon for each run of cells that share sides. Where `solid`, a tile's collision shape stands for it."""
    cell = shapely.box(0, 0, *layer.grid)
    shaped = [p for p in patches if solid and p.collision is not None and not p.collision.equals(cell)]
    whole = [patch.cells for patch in patches if patch not in shaped]
    to_pixels = [layer.grid[0], 0, 0, layer.grid[1], *layer.offset]
    outlines = _outlines(np.concatenate(whole)) if whole else []
    polygons = [frame.shape(affinity.affine_transform(polygon, to_pixels)) for polygon in outlines]
    if (count := sum(len(patch.cells) for patch in shaped)) > MOST_SHAPED_TILES:
        raise InputError(f"has {count:,} tiles with collision shapes; the limit is {MOST_SHAPED_TILES:,}")
    pieces = [
        shapely.make_valid(frame.shape(affinity.translate(patch.collision, x, y)))
        for patch in shaped
        if patch.collision is not None
        for x, y in patch.cells * layer.grid + layer.offset
    ]
    if not pieces:
        return _polygons(polygons)
    joined = _polygons([shapely.union_all(_polygons(polygons + pieces), grid_size=STEP).simplify(0)])
    fits = all(shapely.get_num_coordinates(polygon) <= limits.MOST_CORNERS for polygon in joined)
    return joined if fits else _polygons(polygons + pieces)


def _outlines(cells: Array) -> list[shapely.Polygon]:
    """In cells, from the top down."""
    first = cells.min(0).astype(np.int64)
    width, height = (cells.max(0) - first + 1).tolist()
    if width * height > MOST_MAP_CELLS:
        raise InputError(f"is spread over {width:,} × {height:,} cells; the limit is {MOST_MAP_CELLS:,} in all")
    mask = np.zeros((height, width), np.int8)
    mask[cells[:, 1] - first[1], cells[:, 0] - first[0]] = 1
    if (corners := _corners(mask)) > MOST_OUTLINE_CORNERS:
        raise InputError(f"its outlines have {corners:,} corners; the limit is {MOST_OUTLINE_CORNERS:,}")
    return sorted(_polygons(_unions(mask, *first)), key=lambda polygon: polygon.bounds[1::-1])


def _corners(mask: Array) -> int:
    return int(np.abs(np.diff(np.diff(np.pad(mask, 1), axis=0), axis=1)).sum())


def _unions(mask: Array, left: int, top: int) -> list[BaseGeometry]:
    """An intricate mask is halved until no ring in it can pass the limit on corners."""
    if _corners(mask) > limits.MOST_CORNERS:
        half = max(mask.shape) // 2
        if mask.shape[0] >= mask.shape[1]:
            return _unions(mask[:half], left, top) + _unions(mask[half:], left, top + half)
        return _unions(mask[:, :half], left, top) + _unions(mask[:, half:], left + half, top)
    edges = np.diff(np.pad(mask, ((0, 0), (1, 1))), axis=1)
    (rows, begins), ends = np.nonzero(edges == 1), np.nonzero(edges == -1)[1]
    # Simplifying by nothing drops the corners that a union leaves along straight sides.
    return [shapely.union_all(shapely.box(left + begins, top + rows, left + ends, top + rows + 1)).simplify(0)]


def _polygons(shapes: Sequence[BaseGeometry]) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(np.array(shapes, object)))
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]


def outlines_of(thing: MapObject, frame: Frame, solid: bool) -> list[shapely.Polygon]:
    """An object's areas. A line is a thin wall, and a point is nothing."""
    shape = frame.shape(thing.collision if solid and thing.collision is not None else thing.shape)
    if isinstance(shape, shapely.LineString) and solid and shape.length:
        strip = shape.buffer(LINE_THICKNESS / 2, cap_style="square", join_style="mitre")
        shape = shapely.set_precision(strip, STEP).simplify(0)
    return _polygons([shape])


def repaired(polygon: shapely.Polygon, solid: bool) -> list[shapely.Polygon]:
    """The areas that a polygon which crosses itself encloses. A solid one with none is a thin wall."""
    whole = shapely.make_valid(polygon)
    if not whole.area and solid:
        whole = whole.buffer(LINE_THICKNESS / 2, cap_style="square", join_style="mitre")
    return _polygons([shapely.set_precision(whole, STEP).simplify(0)])


def outside(floor: Sequence[shapely.Polygon], size: tuple[float, float]) -> list[shapely.Polygon]:
    return _polygons(
        [shapely.difference(shapely.box(0, 0, *size), shapely.union_all(floor), grid_size=STEP).simplify(0)]
    )


def shape_keys(polygon: shapely.Polygon) -> dict[str, Any]:
    """As a level file gives a shape."""
    left, top, right, bottom = polygon.bounds
    outer, *holes = _rings(polygon)
    upright = all(a[0] == b[0] or a[1] == b[1] for a, b in zip(outer, outer[1:] + outer[:1], strict=True))
    if upright and len(set(outer)) == len(outer) == 4 and not holes and polygon.area:
        return {"rect": (left, top, round(right - left, DECIMALS), round(bottom - top, DECIMALS))}
    return {"polygon": outer} | ({"holes": holes} if holes else {})


def _rings(polygon: shapely.Polygon) -> Iterator[list[tuple[float, float]]]:
    for ring in (polygon.exterior, *polygon.interiors):
        yield [(x, y) for x, y in shapely.get_coordinates(ring)[:-1].tolist()]
