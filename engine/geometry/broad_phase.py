"""Whether a long, thick line meets a region's boundary, with many segments ruled out at a time.

The buckets are far larger than an outline's, so a line visits few, and a small level has only one. A rough test in
single precision runs over a whole bucket with vector instructions, and errs towards the exact test.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.engine.geometry.outline import bucketed, least_bucket
from stealthlab.engine.geometry.segments import SEGMENT, comes_within
from stealthlab.engine.jit.intrinsics import Narrow, fused, greater, trailing_zeros
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference

SHEET = 32  # segments, so that a word has a bit for each
LANES = 8  # a sheet is tested in whole groups of this many
X, Y, NORMAL_X, NORMAL_Y, HALF_LENGTH = (np.uint64(column * SHEET) for column in range(5))  # where each begins
BITS = np.uint32(1) << np.arange(SHEET, dtype=np.uint32)
ONE_BUCKET = 64  # segments, up to which a level is not divided
CROWD = 24  # segments that the usual one should share its bucket with, at the most
ROUGHNESS = 2e-6  # of the level's size: more than single precision loses


@by_reference
class BroadPhase(NamedTuple):
    sheets: Array  # (sheets, 5 × SHEET) the middle, unit normal and half length of each segment, column by column
    segments: Array  # (sheets, SHEET) SEGMENT
    counts: Array  # (sheets,) how many are in use
    starts: Array  # (buckets + 1,) into sheets
    shape: tuple[int, int]  # buckets
    per_metre: float  # buckets
    margin: float  # m
    rough_margin: Narrow


def broad_phase_of(ends: Array, size: tuple[float, float], margin: float) -> BroadPhase:
    """Of segments (n, 4) within a level, for lines that must keep `margin` from them."""
    least = least_bucket(ends, size)
    bucket = math.sqrt(size[0] * size[1] * CROWD / len(ends)) / 2 if len(ends) > ONE_BUCKET else 2 * max(size)
    while True:
        bucket = max(bucket, least)
        members, crowds = bucketed(ends, size, bucket, margin + bucket / 2)
        if bucket == least or len(ends) <= ONE_BUCKET or (crowds**2).sum() <= 2 * CROWD * crowds.sum():
            break
        bucket /= 2
    starts = starts_of(-(-crowds.ravel() // SHEET))
    sheet, slot = np.divmod(
        np.arange(len(members)) + np.repeat(SHEET * starts[:-1] - starts_of(crowds.ravel())[:-1], crowds.ravel()), SHEET
    )
    segments, sheets = np.zeros((starts[-1], SHEET), SEGMENT), np.full((starts[-1], 5, SHEET), np.nan, np.float32)
    a, b = ends[members, :2], ends[members, 2:]
    lengths = np.hypot(*(b - a).T)[:, None]
    segments[sheet, slot] = ends[members].view(SEGMENT).ravel()
    sheets[sheet, :, slot] = np.hstack([(a + b) / 2, (b - a)[:, ::-1] * (-1, 1) / lengths, lengths / 2])
    counts, rough_margin = np.bincount(sheet).astype(np.uint32), np.float32(margin + ROUGHNESS * sum(size))
    shape = crowds.shape[0], crowds.shape[1]
    return BroadPhase(sheets.reshape(-1, 5 * SHEET), segments, counts, starts, shape, 1 / bucket, margin, rough_margin)


@inlined
def _suspects(sheet: Array, count: Narrow, x: Narrow, y: Narrow, dx: Narrow, dy: Narrow, margin: Narrow) -> Narrow:
    """A bit for each segment that may be near the line that reaches (dx, dy) either way from (x, y).

    One is ruled out if it lies well to one side of the line, or the line well to one side of it. Unused slots are NaN.
    """
    width, suspects = margin * np.sqrt(dx * dx + dy * dy), np.uint32(0)
    for slot in range(np.uint64((count + LANES - 1) & -LANES)):
        to_x = sheet[X + slot] - x
        to_y = sheet[Y + slot] - y
        normal_x = sheet[NORMAL_X + slot]
        normal_y = sheet[NORMAL_Y + slot]
        slant = abs(fused(dx, normal_x, dy * normal_y))
        near_line = abs(fused(dx, to_y, -dy * to_x)) <= fused(sheet[HALF_LENGTH + slot], slant, width)
        near_segment = abs(fused(normal_x, to_x, normal_y * to_y)) <= slant + margin
        suspects = np.uint32(suspects | np.uint32(BITS[slot] * np.uint32(near_line & near_segment)))
    return suspects


@inlined
def comes_near(broad_phase: BroadPhase, ax: float, ay: float, bx: float, by: float) -> bool:
    """Whether ab, whose ends are in the level, comes within the margin of a segment."""
    x = np.float32((ax + bx) / 2)
    y = np.float32((ay + by) / 2)
    dx = np.float32((bx - ax) / 2)
    dy = np.float32((by - ay) / 2)
    across, down = (bx - ax) * broad_phase.per_metre, (by - ay) * broad_phase.per_metre
    pieces = np.floor(greater(abs(across), abs(down))) + 1
    across, down = across / pieces, down / pieces
    column, row = ax * broad_phase.per_metre + across / 2, ay * broad_phase.per_metre + down / 2
    for _ in range(int(pieces)):
        bucket = np.uint64(
            min(int(row), broad_phase.shape[0] - 1) * broad_phase.shape[1] + min(int(column), broad_phase.shape[1] - 1)
        )
        for sheet in range(np.uint64(broad_phase.starts[bucket]), np.uint64(broad_phase.starts[bucket + np.uint64(1)])):
            suspects = _suspects(
                broad_phase.sheets[sheet], broad_phase.counts[sheet], x, y, dx, dy, broad_phase.rough_margin
            )
            while suspects:
                if comes_within(
                    broad_phase.segments[sheet, trailing_zeros(suspects)], ax, ay, bx, by, broad_phase.margin
                ):
                    return True
                suspects = np.uint32(suspects & (suspects - 1))
        column, row = column + across, row + down
    return False
