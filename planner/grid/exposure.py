"""How much of the time each cell is watched: whether a player standing still at its centre would be seen."""

import math

import numpy as np

from engine.arrays import Array
from engine.compiled import kernel
from engine.rules.vision import sees
from engine.rules.world import World
from engine.tolerances import INSTANT
from planner.grid.cells import grid_shape
from planner.grid.occupancy import Occupancy
from planner.grid.sight import Sight
from planner.grid.views import TILE


def exposure(occupancy: Occupancy, during: tuple[float, float]) -> Array:
    """(rows, columns) the share of the ticks between two times at which any enemy sees the cell."""
    world, shape = occupancy.world, grid_shape(occupancy.level)
    last = int((min(during[1], world.horizon) + INSTANT) / world.tick)
    first = min(max(math.ceil((during[0] - INSTANT) / world.tick), 0), last)
    counts = np.zeros(shape, np.int32)
    _count_watched(world, occupancy.sight, first, last, counts, np.full(shape, -1, np.int32))
    return counts / (last - first + 1)


@kernel
def _count_watched(world: World, sight: Sight, first: int, last: int, counts: Array, latest: Array) -> None:
    rows, columns = counts.shape
    for tick in range(first, last + 1):
        for enemy in range(len(world.enemies)):
            block = sight.blocks[sight.view_at[enemy, tick]]
            for tile in range(block.width * block.height):
                flags = sight.tiles[block.first + tile]
                left, top = (block.left + tile % block.width) * TILE, (block.top + tile // block.width) * TILE
                for bit in range(TILE * TILE if flags.may else 0):
                    row, column, mask = top + bit // TILE, left + bit % TILE, np.uint64(1) << np.uint64(bit)
                    if not flags.may & mask or row >= rows or column >= columns or latest[row, column] == tick:
                        continue
                    x, y = (column + 0.5) / sight.per_metre, (row + 0.5) / sight.per_metre
                    if flags.must & mask or sees(world, enemy, tick, x, y, x, y):
                        counts[row, column] += 1
                        latest[row, column] = tick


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
