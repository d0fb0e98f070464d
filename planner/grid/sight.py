"""The space-time grid of sight, and the first sighting along a leg of a walk."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.geometry.segments import SEGMENT, length
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.jit.intrinsics import greater, lesser, trailing_zeros
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Enemy, Level
from stealthlab.engine.rules.vision import sees, ticks_out_of_reach
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import TINY
from stealthlab.planner.grid.cells import grid_shape
from stealthlab.planner.grid.raster import ALWAYS, MAYBE, NEVER, TILE_FLAGS, rasterise
from stealthlab.planner.grid.sight_bounds import WORD, SightBounds, enemies_around, sight_bounds_of
from stealthlab.planner.grid.views import TILE, TILE_BITS, blocks_of, views_of
from stealthlab.planner.memory import require_memory

LEAST_SKIP, LOOKS_IN_A_ROW = 4, 16  # ticks. Near an enemy, looking at the grid is quicker than measuring the way to it.
TILES_PER_JOB = 2_000  # a few milliseconds' work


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


def tiles_by_enemy(level: Level, sight: Sight) -> dict[Enemy, Array]:
    ends = [*sight.blocks["first"][sight.view_at.min(axis=1)].tolist(), None]
    return {enemy: sight.tiles[begin:end] for enemy, begin, end in zip(level.enemies, ends, ends[1:], strict=False)}


def sight_of(
    level: Level, regions: Regions, world: World, executor: Executor, known: Mapping[Enemy, Array] | None = None
) -> Sight:
    """`known` holds tiles from a level with the same walls, cover, grid, horizon and speed of the player."""
    cell = level.grid.cell
    views, view_at = views_of(world, cell, level.player.speed)
    blocks = blocks_of(views, world, cell, grid_shape(level))
    count = int((blocks["width"].astype(np.int64) * blocks["height"]).sum())
    require_memory(count * TILE_FLAGS.itemsize, "what the enemies can see", ("grid", "cell"), "set a larger cell")
    tiles = np.empty(count, TILE_FLAGS)
    walls = boundary_segments(regions.opaque).view(SEGMENT).ravel()

    def fill(part: Array) -> None:
        rasterise(world, walls, views[part], blocks[part], cell, tiles, np.empty((4, len(walls)), SEGMENT))

    is_new = np.ones(len(level.enemies), bool)
    for index, enemy in enumerate(level.enemies):
        if known and enemy in known:
            first, is_new[index] = blocks["first"][view_at[index].min()], False
            tiles[first : first + len(known[enemy])] = known[enemy]
    new = np.flatnonzero(is_new[views["enemy"]])
    sizes = blocks["width"][new].astype(np.int64) * blocks["height"][new]
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // TILES_PER_JOB)) + 1
    list(executor.map(fill, np.split(new, cuts)))
    return Sight(view_at, blocks, tiles, sight_bounds_of(views, blocks, world, level), 1 / cell)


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
def _first_seen_by(world: World, sight: Sight, enemy: int, leg: Leg, stride: float, tick: int, limit: int) -> int:
    """The first of some ticks at which one enemy sees the player. If there is none, a tick at or past the limit."""
    while tick < limit:
        x, y = place_on(leg, tick)
        skip = ticks_out_of_reach(world, enemy, tick, x, y, stride)
        if skip >= LEAST_SKIP:
            tick += skip
            continue
        for near in range(tick, min(tick + LOOKS_IN_A_ROW, limit)):
            x, y = place_on(leg, near)
            verdict = watched(sight, enemy, near, x, y)
            if verdict == MAYBE:
                last_x, last_y = place_on(leg, near - 1)
                verdict = ALWAYS if sees(world, enemy, near, x, y, last_x, last_y) else NEVER
            if verdict == ALWAYS:
                return near
        tick += LOOKS_IN_A_ROW
    return limit


@inlined
def first_sighting(world: World, sight: Sight, living: Array, leg: Leg) -> tuple[int, int]:
    """The first tick after the leg's start at which a living enemy sees the player, and who. -1 for nobody."""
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
            if (enters <= leaves) & living[np.uint64(enemy)]:
                first, end = max(int(leg.tick0 + enters), int(leg.tick0) + 1), min(int(leg.tick0 + leaves) + 2, limit)
                tick = _first_seen_by(world, sight, enemy, leg, stride, first, end)
                if tick < end:
                    limit, seen_by = tick, enemy
    return limit, seen_by
