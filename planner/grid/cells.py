"""The square cells that the occupancy grid and the heat maps share, and counts of events in them."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.tolerances import INSTANT

# How often something happened in a cell during a tick. Each pair stands once, in order of tick and then cell.
CELL_COUNTS = columns(tick="i4", cell="i4", count="i8")


def centres(shape: tuple[int, int], cell: float) -> Array:
    """(rows × columns, 2), row after row."""
    points = np.empty((*shape, 2))
    points[..., 0] = (np.arange(shape[1]) + 0.5) * cell
    points[..., 1] = (np.arange(shape[0])[:, None] + 0.5) * cell
    return points.reshape(-1, 2)


def cells_at(x: Array, y: Array, shape: tuple[int, int], cell: float) -> Array:
    """The number of the cell that holds each point, or of the nearest if the point is outside the level."""
    return np.ravel_multi_index(((y / cell).astype(int), (x / cell).astype(int)), shape, mode="clip")


def counts_at(times: Array, cells: Array, tick: float, counts: Array | int = 1) -> Array:
    table = np.empty(len(times), CELL_COUNTS)
    table["tick"], table["cell"], table["count"] = (times + INSTANT) / tick, cells, counts
    return merged(table)


def counted_in(table: Array, during: tuple[float, float], tick: float, shape: tuple[int, int]) -> Array:
    """(rows, columns) the CELL_COUNTS between two times."""
    first = np.searchsorted(table["tick"], np.ceil((during[0] - INSTANT) / tick))
    table = table[first : np.searchsorted(table["tick"], (during[1] + INSTANT) / tick, "right")]
    return np.bincount(table["cell"], table["count"], math.prod(shape)).astype(int).reshape(shape)


def merged(table: Array) -> Array:
    """CELL_COUNTS with the rows of each tick and cell added up, so that memory does not grow with the count."""
    keys = table["tick"].astype(np.int64) << 32 | table["cell"]
    order = keys.argsort()
    keys, is_first = keys[order], np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    keys, counts = keys[is_first], np.add.reduceat(table["count"][order], np.flatnonzero(is_first))
    result = np.empty(len(keys), CELL_COUNTS)
    result["tick"], result["cell"], result["count"] = keys >> 32, keys & 0xFFFFFFFF, counts
    return result
