"""The space-time grid of sight, and the first sighting along a leg of a walk."""

from collections.abc import Mapping
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from engine.arrays import Array, Row, columns
from engine.compiled import inlined
from engine.geometry.outline import boundary_segments
from engine.geometry.segments import SEGMENT
from engine.geometry.shapes import Regions
from engine.level import limits
from engine.level.model import Enemy, Level
from engine.rules.vision import sees, ticks_out_of_reach
from engine.rules.world import World
from engine.tolerances import TINY
from planner.grid.cells import grid_shape
from planner.grid.raster import ALWAYS, MAYBE, NEVER, TILE_FLAGS, rasterise
from planner.grid.views import TILE, blocks_of, views_of
from planner.memory import require_memory

TERRITORY = columns(left="f8", top="f8", right="f8", bottom="f8")  # m: the box around all that an enemy ever sees
TILES_PER_JOB = 2_000  # a few milliseconds' work


class Sight(NamedTuple):
    view_at: Array  # (enemies, ticks) into blocks
    blocks: Array  # BLOCK
    tiles: Array  # TILE_FLAGS
    territories: Array  # TERRITORY, one for each enemy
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
        rasterise(world, walls, views[part], blocks[part], cell, tiles, np.empty((3, len(walls)), SEGMENT))

    is_new = np.ones(len(level.enemies), bool)
    for index, enemy in enumerate(level.enemies):
        if known and enemy in known:
            first, is_new[index] = blocks["first"][view_at[index].min()], False
            tiles[first : first + len(known[enemy])] = known[enemy]
    new = np.flatnonzero(is_new[views["enemy"]])
    sizes = blocks["width"][new].astype(np.int64) * blocks["height"][new]
    cuts = np.flatnonzero(np.diff(np.cumsum(sizes) // TILES_PER_JOB)) + 1
    list(executor.map(fill, np.split(new, cuts)))
    return Sight(view_at, blocks, tiles, _territories(views, blocks, world, cell), 1 / cell)


def _territories(views: Array, blocks: Array, world: World, cell: float) -> Array:
    territories = np.empty(len(world.enemies), TERRITORY)
    reach = world.enemies["reach"][views["enemy"]] + views["drift"] + cell
    for axis, begin, span, end in (("x", "left", "width", "right"), ("y", "top", "height", "bottom")):
        lows = np.maximum(blocks[begin] * TILE * cell, views[axis] - reach)
        highs = np.minimum((blocks[begin] + blocks[span]) * TILE * cell, views[axis] + reach)
        territories[begin], territories[end] = limits.MOST_COORDINATE, -limits.MOST_COORDINATE
        np.minimum.at(territories[begin], views["enemy"], lows)
        np.maximum.at(territories[end], views["enemy"], highs)
    return territories


@inlined
def watched(sight: Sight, enemy: int, tick: int, x: float, y: float) -> int:
    """Whether the enemy sees the cell of a point of the level at a tick: NEVER, MAYBE or ALWAYS."""
    block = sight.blocks[sight.view_at[enemy, tick]]
    column, row = int(x * sight.per_metre), int(y * sight.per_metre)
    across, down = column // TILE - block.left, row // TILE - block.top
    if not (0 <= across < block.width and 0 <= down < block.height):
        return NEVER
    flags = sight.tiles[block.first + down * block.width + across]
    bit = np.uint64(1) << np.uint64(row % TILE * TILE + column % TILE)
    return ALWAYS if flags.must & bit else MAYBE if flags.may & bit else NEVER


@inlined
def place_on(leg: Leg, tick: int) -> tuple[float, float]:
    """Where the player is at a tick of the leg, or at the one before it."""
    left = min((leg.tick1 - tick) * (1 / (leg.tick1 - leg.tick0)), 1.0)
    return leg.x1 + (leg.x0 - leg.x1) * left, leg.y1 + (leg.y0 - leg.y1) * left


@inlined
def _may_meet(territory: Row, leg: Leg) -> bool:
    return (
        (min(leg.x0, leg.x1) <= territory.right)
        & (max(leg.x0, leg.x1) >= territory.left)
        & (min(leg.y0, leg.y1) <= territory.bottom)
        & (max(leg.y0, leg.y1) >= territory.top)
    )


@inlined
def first_sighting(world: World, sight: Sight, living: Array, leg: Leg) -> tuple[int, int]:
    """The first tick after the leg's start at which a living enemy sees the player, and who. -1 for nobody."""
    stride = np.sqrt((leg.x1 - leg.x0) ** 2 + (leg.y1 - leg.y0) ** 2) / (leg.tick1 - leg.tick0) + TINY
    limit, seen_by = leg.tick1 + 1, -1
    for enemy in range(len(living)):
        if not (living[enemy] and _may_meet(sight.territories[enemy], leg)):
            continue
        tick = int(leg.tick0) + 1
        while tick < limit:
            x, y = place_on(leg, tick)
            skip = ticks_out_of_reach(world, enemy, tick, x, y, stride)
            if skip:
                tick += skip
                continue
            verdict = watched(sight, enemy, tick, x, y)
            if verdict == MAYBE:
                last_x, last_y = place_on(leg, tick - 1)
                verdict = ALWAYS if sees(world, enemy, tick, x, y, last_x, last_y) else NEVER
            if verdict == ALWAYS:
                limit, seen_by = tick, enemy
            tick += 1
    return limit, seen_by
