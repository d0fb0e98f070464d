"""How much of the time each cell is watched: whether a player standing still at its centre would be seen.

Walls and cover are settled once for each view. Each tick then tests only the cells along the cone's edge.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.floor import CIRCUMRADIUS, grid_shape
from stealthlab.engine.geometry.outline import boundary_segments, depth_in
from stealthlab.engine.geometry.segments import SEGMENT, length
from stealthlab.engine.jit.intrinsics import trailing_zeros
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.sightings import TILE, Sight
from stealthlab.engine.rules.vision import QUARTER_TURN, sees
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT, GRAZE, INSTANT, TINY
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.raster import gather_walls, sift_walls

_TILE_STATE = columns(
    tick="i8",  # the latest at which any view lay over the tile
    seen="u8",  # its cells that are seen at that tick
    counted="u8",  # its cells whose stretch of being seen has begun, and not yet ended
)
_EYE = columns(x="f8", y="f8", drift="f8", left="f8", top="f8", right="f8", bottom="f8", met="?")  # of a view
_CENTRES = columns(
    open="u8",  # the doubtful cells of a view's tile whose centres no wall or cover ever hides
    unsure="u8",  # those whose centres are hidden at times, or may be
    seen="u8",  # at the view's latest tick
)
NONE, ONE = np.uint64(0), np.uint64(1)


class _Views(NamedTuple):
    """What is worked out once for each view that the ticks have."""

    eyes: Array  # _EYE, beside `Sight.blocks`
    centres: Array  # _CENTRES, beside `Sight.tiles`
    walls: Array  # (4, sides) SEGMENT: all opaque ones, then scratch


def exposure(occupancy: Occupancy, during: tuple[float, float]) -> Array:
    """(rows, columns) the share of the ticks between two times at which any enemy sees the cell."""
    world, sight, (rows, columns) = occupancy.world, occupancy.sight, grid_shape(occupancy.level)
    last = int((min(during[1], world.horizon) + INSTANT) / world.tick)
    first = min(max(math.ceil((during[0] - INSTANT) / world.tick), 0), last)
    walls = np.tile(boundary_segments(occupancy.regions.opaque), (4, 1, 1)).view(SEGMENT)[..., 0]
    views = _Views(np.zeros(len(sight.blocks), _EYE), np.empty(len(sight.tiles), _CENTRES), np.ascontiguousarray(walls))
    _study_views(world, sight, first, last, views)
    down, across = rows // TILE + 1, columns // TILE + 1
    states, counts = np.zeros((down, across), _TILE_STATE), np.zeros((down, across, TILE * TILE), np.int32)
    _count_watched(world, sight, first, last, views.centres, states, counts)
    by_cell = counts.reshape(down, across, TILE, TILE).transpose(0, 2, 1, 3).reshape(down * TILE, across * TILE)
    return by_cell[:rows, :columns] / (last - first + 1)


@kernel
def _study_views(world: World, sight: Sight, first: int, last: int, views: _Views) -> None:
    for enemy in range(len(world.enemies)):
        for tick in range(first, last + 1):
            eye, pose = views.eyes[sight.view_at[enemy, tick]], world.poses[enemy, tick]
            if not eye.met:
                eye.left, eye.right, eye.top, eye.bottom, eye.met = pose.x, pose.x, pose.y, pose.y, True
            eye.left, eye.right = min(eye.left, pose.x), max(eye.right, pose.x)
            eye.top, eye.bottom = min(eye.top, pose.y), max(eye.bottom, pose.y)
        for view in sight.view_at[enemy, first : last + 1]:
            eye = views.eyes[view]
            if eye.met:
                eye.x, eye.y, eye.met = (eye.left + eye.right) / 2, (eye.top + eye.bottom) / 2, False
                eye.drift = length(eye.right - eye.x, eye.bottom - eye.y)
                _sort_centres(world, sight, world.enemies[enemy], eye, sight.blocks[view], views)


@inlined
def _sort_centres(world: World, sight: Sight, enemy: Row, eye: Row, block: Row, views: _Views) -> None:
    """The grid doubts whole cells. Of most of their centres, walls and cover leave no doubt."""
    cell, walls = 1 / sight.per_metre, views.walls
    near = walls[1, : gather_walls(walls[0], eye, enemy.reach + eye.drift + CONTACT, walls[1])]
    for tile in range(block.width * block.height):
        flags, centres = sight.tiles[block.first + tile], views.centres[block.first + tile]
        down = block.top + tile // block.width
        across = block.left + tile % block.width
        doubtful = flags.may & ~flags.must
        centres.open, centres.unsure = NONE, NONE
        x, y = (across + 0.5) * TILE * cell, (down + 0.5) * TILE * cell
        between = sift_walls(near, eye, x, y, TILE * CIRCUMRADIUS * cell, walls[2]) if doubtful else -1
        while doubtful and between >= 0:
            bit, x, y = _lowest(doubtful, down, across, cell)
            doubtful ^= bit
            hiding = sift_walls(walls[2, :between], eye, x, y, CONTACT, walls[3])
            covered = len(world.cover.segments) > 0 and depth_in(world.cover, x, y) >= -GRAZE
            if hiding == 0 and not covered:
                centres.open |= bit
            elif hiding >= 0 and (not covered or length(x - eye.x, y - eye.y) <= enemy.radius + eye.drift + CONTACT):
                centres.unsure |= bit


@inlined
def _lowest(cells: np.uint64, down: int, across: int, cell: float) -> tuple[np.uint64, float, float]:
    """The first of some cells of a tile, and its centre."""
    index = np.int64(trailing_zeros(cells))
    return (
        cells & ~(cells - ONE),
        (across * TILE + index % TILE + 0.5) * cell,
        (down * TILE + index // TILE + 0.5) * cell,
    )


@kernel
def _count_watched(
    world: World, sight: Sight, first: int, last: int, centres: Array, states: Array, counts: Array
) -> None:
    cell = 1 / sight.per_metre
    for tick in range(first, last + 1):
        for enemy in range(len(world.enemies)):
            block = sight.blocks[sight.view_at[enemy, tick]]
            as_before = tick > first and _stands_still(world, enemy, tick) and _stands_still(world, enemy, tick - 1)
            swings, tile = _may_swing_past_cone(world, enemy, tick), block.first
            for down in range(block.top, block.top + block.height):
                for across in range(block.left, block.left + block.width):
                    if sight.tiles[tile].may:
                        if not as_before:
                            _look(world, enemy, tick, swings, centres[tile], down, across, cell)
                        state = states[down, across]
                        if state.tick != tick:
                            _move_on(state, tick, counts[down, across])
                        state.seen |= sight.tiles[tile].must | centres[tile].seen
                    tile += 1
    for down in range(states.shape[0]):
        for across in range(states.shape[1]):
            _move_on(states[down, across], last + 2, counts[down, across])


@inlined
def _stands_still(world: World, enemy: int, tick: int) -> bool:
    pose, before = world.poses[enemy, tick], world.poses[enemy, max(tick - 1, 0)]
    return pose.turn == 0 and pose.x == before.x and pose.y == before.y


@inlined
def _may_swing_past_cone(world: World, enemy: int, tick: int) -> bool:
    """Whether the centre line may have crossed a place that is now outside both the cone and the enemy's circle."""
    traits, pose, before = world.enemies[enemy], world.poses[enemy, tick], world.poses[enemy, max(tick - 1, 0)]
    step = length(pose.x - before.x, pose.y - before.y) / (traits.radius + TINY)  # no less than the parallax's sine
    return step >= 1 or abs(pose.turn) + step * QUARTER_TURN >= traits.half_fov - CONTACT


@inlined
def _look(world: World, enemy: int, tick: int, swings: bool, centres: Row, down: int, across: int, cell: float) -> None:
    """Find which of a tile's doubtful centres are seen. Those that the cone alone settles take no branch."""
    traits, pose = world.enemies[enemy], world.poses[enemy, tick]
    doubtful, within = centres.open | centres.unsure, NONE
    while doubtful:
        bit, x, y = _lowest(doubtful, down, across, cell)
        dx, dy = x - pose.x, y - pose.y
        distance = length(dx, dy)
        ahead = (dx * pose.cos + dy * pose.sin >= distance * traits.cos_half_fov) & (distance <= traits.range)
        within |= bit * np.uint64(ahead | (distance <= traits.radius))
        doubtful ^= bit
    seen = within & centres.open
    doubtful = (centres.open | centres.unsure if swings else within) & ~seen
    while doubtful:
        bit, x, y = _lowest(doubtful, down, across, cell)
        seen |= bit * np.uint64(sees(world, world.opening, enemy, tick, x, y, x, y))
        doubtful ^= bit
    centres.seen = seen


@inlined
def _move_on(state: Row, tick: int, counts: Array) -> None:
    """Count a tile's latest tick, and begin a later one.

    A stretch of being seen adds its end and takes away its beginning, so only the cells that change cost anything.
    """
    _add(counts, state.seen & ~state.counted, -state.tick)
    _add(counts, state.counted & ~state.seen, state.tick)
    state.counted = state.seen
    if tick > state.tick + 1:
        _add(counts, state.counted, state.tick + 1)
        state.counted = NONE
    state.tick, state.seen = tick, NONE


@inlined
def _add(counts: Array, cells: np.uint64, amount: int) -> None:
    while cells:
        counts[trailing_zeros(cells)] += amount
        cells &= cells - ONE


def watched_cells(occupancy: Occupancy, ticks: Array) -> Array:
    """(rows, columns) NEVER, MAYBE or ALWAYS, with each enemy at a tick of its own. One at tick -1 is left out."""
    sight, (rows, columns) = occupancy.sight, grid_shape(occupancy.level)
    cells = np.zeros((rows + TILE, columns + TILE), np.uint8)
    for enemy in np.flatnonzero(ticks >= 0):
        first, left, top, width, height = sight.blocks[sight.view_at[enemy, ticks[enemy]]].tolist()
        bits = np.unpackbits(sight.tiles[first : first + width * height].view(np.uint8), bitorder="little")
        flags = bits.reshape(height, width, 2, TILE, TILE).sum(axis=2, dtype=np.uint8)  # may, plus must
        under = cells[top * TILE : (top + height) * TILE, left * TILE : (left + width) * TILE]
        np.maximum(under, flags.transpose(0, 2, 1, 3).reshape(under.shape), out=under)
    return cells[:rows, :columns]


def ever_watched(occupancy: Occupancy, enemy: int | None = None) -> Array:
    """(rows, columns) bool, in whole tiles: the cells that any enemy, or one, may see at some tick."""
    sight, (rows, columns) = occupancy.sight, grid_shape(occupancy.level)
    views = sight.view_at if enemy is None else sight.view_at[enemy]
    tiles = np.zeros((rows // TILE + 1, columns // TILE + 1), np.uint64)
    _mark_watched(sight, sight.blocks[views.min(initial=len(sight.blocks)) : views.max(initial=-1) + 1], tiles)
    cells = np.unpackbits(tiles.view(np.uint8), bitorder="little").view(bool).reshape(*tiles.shape, TILE, TILE)
    return cells.transpose(0, 2, 1, 3).reshape(-1, tiles.shape[1] * TILE)


@kernel
def _mark_watched(sight: Sight, blocks: Array, tiles: Array) -> None:
    for block in blocks:
        for tile in range(block.width * block.height):
            tiles[block.top + tile // block.width, block.left + tile % block.width] |= sight.tiles[
                block.first + tile
            ].may


def watchers_of(occupancy: Occupancy, x: float, y: float, metres: float) -> tuple[int, ...]:
    """The enemies who may at some tick see a place, or one within so much of it along either axis."""
    cell, boxes = occupancy.level.grid.cell, occupancy.sight.bounds.boxes
    around = tuple(slice(max(int((at - metres) / cell), 0), int((at + metres) / cell) + 1) for at in (y, x))
    gaps = np.maximum.reduce([boxes["left"] - x, x - boxes["right"], boxes["top"] - y, y - boxes["bottom"]])
    return tuple(
        enemy for enemy in np.flatnonzero(gaps <= metres).tolist() if ever_watched(occupancy, enemy)[around].any()
    )
