"""Convex shapes, cut row by row into runs of bits. Lengths are in spacings of the lattice, measured from an eye.

A shape is the meet of four half-planes. Moving each out by a margin takes in all that lies within that margin of the
shape, and moving each in leaves just what lies that far inside it.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.tolerances import TINY
from stealthlab.planner.reachability.lattice import NONE, ONE, WORD

# Each half-plane bounds x, from below or from above, by a line in y. The other bound is out of the way.
BOUND = columns(slope="f8", low="f8", high="f8")
SIDES = 4
FLATTEST = 1e-9  # of a unit normal's x, so that a level half-plane has a slope too
FAR = 1e15
EVERY = ~NONE


@inlined
def bound(side: Row, nx: float, ny: float, least: float) -> None:
    """The half-plane nx·x + ny·y ≥ least, for a unit normal."""
    nx = math.copysign(max(abs(nx), FLATTEST), nx)
    side.slope = -ny / nx
    side.low, side.high = (least / nx, FAR) if nx > 0 else (-FAR, least / nx)


@inlined
def set_wedge(shape: Array, heading: float, half_angle: float, margin: float) -> None:
    """An endless wedge from the eye, of at most a half turn."""
    cos, sin, wide, narrow = math.cos(heading), math.sin(heading), math.sin(half_angle), math.cos(half_angle)
    bound(shape[0], cos * wide + sin * narrow, sin * wide - cos * narrow, -margin)
    bound(shape[1], cos * wide - sin * narrow, sin * wide + cos * narrow, -margin)
    bound(shape[2], cos, sin, -margin)
    shape[3] = shape[2]


@inlined
def set_shadow(shape: Array, ax: float, ay: float, bx: float, by: float, margin: float) -> None:
    """All that a segment hides from the eye."""
    if ax * by < ay * bx:
        ax, ay, bx, by = bx, by, ax, ay
    per_a, per_b, per_side = 1 / length(ax, ay), 1 / length(bx, by), 1 / (length(bx - ax, by - ay) + TINY)
    bound(shape[0], -ay * per_a, ax * per_a, -margin)
    bound(shape[1], by * per_b, -bx * per_b, -margin)
    nx, ny = (by - ay) * per_side, (ax - bx) * per_side
    bound(shape[2], nx, ny, nx * ax + ny * ay - margin)
    # Seen edge on, the three above would let a grown shadow run back past the eye.
    nx, ny = ax * per_a + bx * per_b, ay * per_a + by * per_b
    nx, ny = nx / (length(nx, ny) + TINY), ny / (length(nx, ny) + TINY)
    bound(shape[3], nx, ny, min(nx * ax + ny * ay, nx * bx + ny * by) - abs(margin))


@inlined
def _bits_below(count: float) -> np.uint64:
    shift = np.uint64(greater(lesser(count, WORD - 1.0), 0.0))
    return EVERY if count >= WORD else (ONE << shift) - ONE


@inlined
def bits_between(low: float, high: float, left: float) -> np.uint64:
    """The places from x = `low` to `high`, in a word whose first is at x = `left`."""
    return _bits_below(np.floor(high - left) + 1) & ~_bits_below(np.ceil(low - left))


@inlined
def span_of(shape: Array, y: float) -> tuple[float, float]:
    """The least and the greatest x in a row; FAR and -FAR if the row misses the shape."""
    low, high = -FAR, FAR
    for side in range(SIDES):
        low = greater(low, shape[side].slope * y + shape[side].low)
        high = lesser(high, shape[side].slope * y + shape[side].high)
    return (low, high) if low <= high else (FAR, -FAR)


@inlined
def bits_of(shape: Array, left: float, y: float) -> np.uint64:
    low, high = span_of(shape, y)
    return bits_between(low, high, left)


@inlined
def half_chord(radius: float, y: float) -> float:
    """Of a disc round the eye; under 0 if the row misses it."""
    return math.sqrt(radius * radius - y * y) if abs(y) <= radius else -1.0
