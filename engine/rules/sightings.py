"""The first sighting along a leg of a walk. It is what `sees` gives tick by tick, sooner.

The grid of sight, which the planner builds, says where the exact test cannot hold, or must. A box round all that each
enemy ever sees rules out 64 enemies at a time.
"""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.intrinsics import greater, lesser, trailing_zeros
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.poses import patrol_tick
from stealthlab.engine.rules.state import is_watching
from stealthlab.engine.rules.vision import sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import TINY

NEVER, MAYBE, ALWAYS = 0, 1, 2
TILE_BITS = 3
TILE = 1 << TILE_BITS  # cells a side, so that a tile's flags fill one 64-bit word
LEAST_SKIP, LOOKS_IN_A_ROW = 4, 16  # ticks. Near an enemy, looking at the grid is quicker than measuring the way to it.
STRIPS = 256  # across the level's longer side
WORD = 64  # enemies
LEFT, TOP, RIGHT, BOTTOM = range(4)


@by_reference
class SightBounds(NamedTuple):
    boxes: Array  # BOX, one for each enemy
    # (4 sides, STRIPS, words) a bit for each enemy whose box begins in or before a strip, or ends in or after it
    strips: Array
    per_metre: float  # strips


@by_reference
class Sight(NamedTuple):
    view_at: Array  # (enemies, ticks) into blocks
    blocks: Array  # BLOCK
    tiles: Array  # TILE_FLAGS
    bounds: SightBounds
    per_metre: float  # cells


class Leg(NamedTuple):
    """A straight move at constant speed. It ends on a tick, but after a fight it may begin between two."""

    x0: float
    y0: float
    tick0: float
    x1: float
    y1: float
    tick1: int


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


@inlined
def watched(sight: Sight, enemy: int, tick: int, x: float, y: float) -> int:
    """Whether the enemy sees the cell of a point of the level at a tick: NEVER, MAYBE or ALWAYS."""
    block = sight.blocks[np.uint32(sight.view_at[np.uint64(enemy), np.uint64(tick)])]
    column, row = int(x * sight.per_metre), int(y * sight.per_metre)
    across, down = np.uint32((column >> TILE_BITS) - block.left), np.uint32((row >> TILE_BITS) - block.top)
    if (across >= np.uint32(block.width)) | (down >= np.uint32(block.height)):  # so is one that would be negative
        return NEVER
    flags = sight.tiles[np.uint64(block.first + np.int64(down) * block.width + np.int64(across))]
    bit = np.uint64(1) << np.uint64((row & TILE - 1) * TILE + (column & TILE - 1))
    return NEVER if not flags.may & bit else ALWAYS if flags.must & bit else MAYBE


@inlined
def place_on(leg: Leg, tick: int) -> tuple[float, float]:
    """Where the player is at a tick of the leg, or at the one before it."""
    left = lesser((leg.tick1 - tick) * (1 / (leg.tick1 - leg.tick0)), 1.0)
    return leg.x1 + (leg.x0 - leg.x1) * left, leg.y1 + (leg.y0 - leg.y1) * left


@inlined
def _first_seen_by(
    world: World, sight: Sight, row: Array, enemy: int, leg: Leg, stride: float, tick: int, limit: int
) -> int:
    """The first of some ticks at which one enemy sees the player. If there is none, a tick at or past the limit."""
    while tick < limit:
        x, y = place_on(leg, tick)
        skip = ticks_out_of_reach(world, row, enemy, tick, x, y, stride)
        if skip >= LEAST_SKIP:
            tick += skip
            continue
        for near in range(tick, min(tick + LOOKS_IN_A_ROW, limit)):
            x, y = place_on(leg, near)
            verdict = watched(sight, enemy, patrol_tick(world, row, enemy, near), x, y)
            if verdict == MAYBE or (verdict == ALWAYS and world.varies):  # the grid has every enemy, and no fixture
                last_x, last_y = place_on(leg, near - 1)
                verdict = ALWAYS if sees(world, row, enemy, near, x, y, last_x, last_y) else NEVER
            if verdict == ALWAYS:
                return near
        tick += LOOKS_IN_A_ROW
    return limit


@inlined
def first_sighting(world: World, sight: Sight, row: Array, leg: Leg) -> tuple[int, int]:
    """The first tick after the leg's start at which an enemy sees the player, and who. -1 for nobody.

    It is for a level with no verbs.
    """
    ticks, dx, dy = leg.tick1 - leg.tick0, leg.x1 - leg.x0, leg.y1 - leg.y0
    stride, limit, seen_by = length(dx, dy) / ticks + TINY, leg.tick1 + 1, -1
    pace_x, pace_y = ticks / (dx or TINY), ticks / (dy or TINY)  # ticks to a metre
    for word in range(sight.bounds.strips.shape[2]):
        enemies = enemies_around(sight.bounds, word, leg.x0, leg.y0, leg.x1, leg.y1)
        while enemies:
            enemy = word * WORD + int(np.int64(trailing_zeros(enemies)))
            enemies &= enemies - np.uint64(1)
            box = sight.bounds.boxes[np.uint64(enemy)]
            left, right = (box.left - leg.x0) * pace_x, (box.right - leg.x0) * pace_x
            top, bottom = (box.top - leg.y0) * pace_y, (box.bottom - leg.y0) * pace_y
            enters = greater(greater(lesser(left, right), lesser(top, bottom)), 0.0)
            leaves = lesser(lesser(greater(left, right), greater(top, bottom)), ticks)
            if (enters <= leaves) & is_watching(row, enemy):
                first, end = max(int(leg.tick0 + enters), int(leg.tick0) + 1), min(int(leg.tick0 + leaves) + 2, limit)
                tick = _first_seen_by(world, sight, row, enemy, leg, stride, first, end)
                if tick < end:
                    limit, seen_by = tick, enemy
    return limit, seen_by
