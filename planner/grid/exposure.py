"""How much of the time each cell is watched: whether a player standing still at its centre would be seen."""

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from engine.arrays import Array, Row, columns
from engine.compiled import inlined, kernel
from engine.rules.vision import sees
from engine.rules.world import World
from engine.tolerances import INSTANT
from planner.grid.cells import grid_shape
from planner.grid.occupancy import Occupancy
from planner.grid.sight import Sight
from planner.grid.views import TILE


_TILE_STATE = columns(
    tick="i8",  # the latest at which any view lay over the tile
    seen="u8",  # its cells that are seen at that tick
    counted="u8",  # its cells whose stretch of being seen has begun, and not yet ended
)
NONE, ONE = np.uint64(0), np.uint64(1)


def exposure(occupancy: Occupancy, during: tuple[float, float]) -> Array:
    """(rows, columns) the share of the ticks between two times at which any enemy sees the cell."""
    world, sight, (rows, columns) = occupancy.world, occupancy.sight, grid_shape(occupancy.level)
    last = int((min(during[1], world.horizon) + INSTANT) / world.tick)
    first = min(max(math.ceil((during[0] - INSTANT) / world.tick), 0), last)
    down, across = rows // TILE + 1, columns // TILE + 1
    states, counts = np.zeros((down, across), _TILE_STATE), np.zeros((down, across, TILE * TILE), np.int32)
    _count_watched(world, sight, first, last, np.empty(len(sight.tiles), np.uint64), states, counts)
    counts = counts.reshape(down, across, TILE, TILE).transpose(0, 2, 1, 3).reshape(down * TILE, across * TILE)
    return counts[:rows, :columns] / (last - first + 1)


@kernel
def _count_watched(world: World, sight: Sight, first: int, last: int, seen: Array, states: Array, counts: Array) -> None:
    """A tile at a time. `seen` is scratch: what was last seen of each tile of each view."""
    for tick in range(first, last + 1):
        for enemy in range(len(world.enemies)):
            block = sight.blocks[sight.view_at[enemy, tick]]
            as_before = tick > first and _stands_still(world, enemy, tick) and _stands_still(world, enemy, tick - 1)
            tile = block.first
            for down in range(block.top, block.top + block.height):
                for across in range(block.left, block.left + block.width):
                    if sight.tiles[tile].may:
                        if not as_before:
                            seen[tile] = _seen_in(world, sight, enemy, tick, tile, down, across)
                        state = states[down, across]
                        if state.tick != tick:
                            _move_on(state, tick, counts[down, across])
                        state.seen |= seen[tile]
                    tile += 1
    for down in range(states.shape[0]):
        for across in range(states.shape[1]):
            _move_on(states[down, across], last + 2, counts[down, across])


@inlined
def _stands_still(world: World, enemy: int, tick: int) -> bool:
    pose, before = world.poses[enemy, tick], world.poses[enemy, max(tick - 1, 0)]
    return pose.turn == 0 and pose.x == before.x and pose.y == before.y


@inlined
def _seen_in(world: World, sight: Sight, enemy: int, tick: int, tile: int, down: int, across: int) -> np.uint64:
    """The cells of a tile whose centres the enemy sees."""
    seen, cell = sight.tiles[tile].must, 1 / sight.per_metre
    doubtful = sight.tiles[tile].may & ~seen
    while doubtful:
        bit = np.int64(trailing_zeros(doubtful))
        x, y = (across * TILE + bit % TILE + 0.5) * cell, (down * TILE + bit // TILE + 0.5) * cell
        seen |= np.uint64(sees(world, enemy, tick, x, y, x, y)) << np.uint64(bit)
        doubtful &= doubtful - ONE
    return seen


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
