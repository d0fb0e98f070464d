"""The box around all that each enemy ever sees, and which of those boxes a walk comes near, 64 enemies at a time."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level import limits
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT
from stealthlab.planner.grid.views import TILE

BOX = columns(left="f8", top="f8", right="f8", bottom="f8")  # m
STRIPS = 256  # across the level's longer side
WORD = 64  # enemies
LEFT, TOP, RIGHT, BOTTOM = range(4)


@by_reference
class SightBounds(NamedTuple):
    boxes: Array  # BOX, one for each enemy
    # (4 sides, STRIPS, words) a bit for each enemy whose box begins in or before a strip, or ends in or after it
    strips: Array
    per_metre: float  # strips


def sight_bounds_of(views: Array, blocks: Array, world: World, level: Level) -> SightBounds:
    boxes, cell, per_metre = np.empty(len(world.enemies), BOX), level.grid.cell, STRIPS / max(level.size)
    reach = world.enemies["reach"][views["enemy"]] + views["drift"] + cell
    for axis, begin, span, end in (("x", "left", "width", "right"), ("y", "top", "height", "bottom")):
        lows = np.maximum(blocks[begin] * TILE * cell - CONTACT, views[axis] - reach)
        highs = np.minimum((blocks[begin] + blocks[span]) * TILE * cell + CONTACT, views[axis] + reach)
        boxes[begin], boxes[end] = limits.MOST_COORDINATE, -limits.MOST_COORDINATE
        np.minimum.at(boxes[begin], views["enemy"], lows)
        np.maximum.at(boxes[end], views["enemy"], highs)
    flags = np.zeros((4, STRIPS, -(-len(boxes) // WORD) * WORD), bool)
    for side, name in enumerate(("left", "top", "right", "bottom")):
        reaches = np.less_equal if side < RIGHT else np.greater_equal
        strip = np.clip(boxes[name] * per_metre, 0, STRIPS - 1).astype(int)
        flags[side, :, : len(boxes)] = reaches(strip, np.arange(STRIPS)[:, None])
    return SightBounds(boxes, np.packbits(flags, axis=2, bitorder="little").view("<u8"), per_metre)


@inlined
def _strip_at(bounds: SightBounds, metres: float) -> np.uint64:
    return np.uint64(lesser(greater(metres * bounds.per_metre, 0.0), STRIPS - 1.0))


@inlined
def enemies_around(bounds: SightBounds, word: int, x0: float, y0: float, x1: float, y1: float) -> np.uint64:
    """Of one word of enemies, at least those whose boxes meet the box with these corners."""
    strips = bounds.strips
    return (
        strips[LEFT, _strip_at(bounds, greater(x0, x1)), word]
        & strips[TOP, _strip_at(bounds, greater(y0, y1)), word]
        & strips[RIGHT, _strip_at(bounds, lesser(x0, x1)), word]
        & strips[BOTTOM, _strip_at(bounds, lesser(y0, y1)), word]
    )
