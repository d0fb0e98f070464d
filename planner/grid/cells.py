"""The square cells that the occupancy grid and the heat maps share, and counts of events in them."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.tolerances import INSTANT

# How often something happened in a cell during a tick. Each pair stands once, in order of tick and then cell.
EVENTS = columns(tick="i4", cell="i4", count="i8")


def centres(shape: tuple[int, int], cell: float) -> Array:
    """(rows × columns, 2), row after row."""
    points = np.empty((*shape, 2))
    points[..., 0] = (np.arange(shape[1]) + 0.5) * cell
    points[..., 1] = (np.arange(shape[0])[:, None] + 0.5) * cell
    return points.reshape(-1, 2)


def cells_at(x: Array, y: Array, shape: tuple[int, int], cell: float) -> Array:
    """The number of the cell that holds each point, or of the nearest if the point is outside the level."""
    return np.ravel_multi_index(((y / cell).astype(int), (x / cell).astype(int)), shape, mode="clip")


def events_at(times: Array, cells: Array, tick: float, counts: Array | int = 1) -> Array:
    events = np.empty(len(times), EVENTS)
    events["tick"], events["cell"], events["count"] = (times + INSTANT) / tick, cells, counts
    return merged(events)


def counted_in(events: Array, during: tuple[float, float], tick: float, shape: tuple[int, int]) -> Array:
    """(rows, columns) the EVENTS between two times."""
    first = np.searchsorted(events["tick"], np.ceil((during[0] - INSTANT) / tick))
    events = events[first : np.searchsorted(events["tick"], (during[1] + INSTANT) / tick, "right")]
    return np.bincount(events["cell"], events["count"], math.prod(shape)).astype(int).reshape(shape)


def merged(events: Array) -> Array:
    """EVENTS with the rows of each tick and cell added up, so that memory does not grow with the count."""
    keys = events["tick"].astype(np.int64) << 32 | events["cell"]
    order = keys.argsort()
    keys, is_first = keys[order], np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    keys, counts = keys[is_first], np.add.reduceat(events["count"][order], np.flatnonzero(is_first))
    result = np.empty(len(keys), EVENTS)
    result["tick"], result["cell"], result["count"] = keys >> 32, keys & 0xFFFFFFFF, counts
    return result
