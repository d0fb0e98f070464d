"""Smooth, translucent lines by the ten thousand, which pygame draws only one call at a time."""

import math

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined, kernel

EVEN_BYTES = np.uint32(0x00FF00FF)


@inlined
def _blend(under: np.uint32, colour: np.uint32, weight: np.uint32) -> np.uint32:
    """Two channels at a time. `weight` runs to 256."""
    rest, eight = np.uint32(256) - weight, np.uint32(8)
    even = ((colour & EVEN_BYTES) * weight + (under & EVEN_BYTES) * rest) >> eight & EVEN_BYTES
    odd = ((colour >> eight & EVEN_BYTES) * weight + (under >> eight & EVEN_BYTES) * rest) & (EVEN_BYTES << eight)
    return even | odd


@kernel
def stroke(pixels: Array, ends: Array, colours: Array, width: float) -> None:
    """Draw ends (n, 4) into pixels (rows, columns). Pixels and colours are 0xAARRGGBB."""
    rows, columns = pixels.shape
    for line in range(len(ends)):
        u0, v0, u1, v1 = ends[line, 0], ends[line, 1], ends[line, 2], ends[line, 3]
        steep = abs(v1 - v0) > abs(u1 - u0)
        if steep:  # u is the axis that the line runs along
            u0, v0, u1, v1 = v0, u0, v1, u1
        if u1 < u0:
            u0, v0, u1, v1 = u1, v1, u0, v0
        if not u1 > u0:
            continue
        along, across = (rows, columns) if steep else (columns, rows)
        slope = (v1 - v0) / (u1 - u0)
        half = width * math.sqrt(1 + slope * slope) / 2
        colour = colours[line]
        opacity = (colour >> np.uint32(24)) * (256 / 255)
        for u in range(max(math.ceil(u0 - 0.5), 0), min(math.ceil(u1 - 0.5), along)):
            middle = v0 + (u + 0.5 - u0) * slope
            low, high = max(middle - half, 0.0), min(middle + half, across - 1e-3)
            for v in range(int(low), int(high) + 1 if high > low else 0):
                weight = np.uint32((min(high, v + 1.0) - max(low, float(v))) * opacity)
                row, column = (np.uint32(u), np.uint32(v)) if steep else (np.uint32(v), np.uint32(u))
                pixels[row, column] = _blend(pixels[row, column], colour, weight)
