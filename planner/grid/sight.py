"""Building the space-time grid of sight."""

from collections.abc import Mapping
from concurrent.futures import Executor

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.geometry.segments import SEGMENT
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.level import limits
from stealthlab.engine.level.model import Enemy, Level
from stealthlab.engine.rules.sightings import (
    RIGHT,
    STRIPS,
    TILE,
    WORD,
    Sight,
    SightBounds,
)
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT
from stealthlab.planner.grid.raster import TILE_FLAGS, rasterise
from stealthlab.planner.grid.views import blocks_of, views_of
from stealthlab.planner.memory import require_memory

BOX = columns(left="f8", top="f8", right="f8", bottom="f8")  # m
TILES_PER_JOB = 2_000  # a few milliseconds' work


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
    return Sight(view_at, blocks, tiles, _bounds_of(views, blocks, world, level), 1 / cell)


def _bounds_of(views: Array, blocks: Array, world: World, level: Level) -> SightBounds:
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
