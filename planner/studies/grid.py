"""The one grid that the variants of a study share."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from engine.level.checks import grid_faults
from engine.level.mistakes import LevelError, Mistake
from engine.level.model import Grid, Level
from engine.rules.patrol import patrols_of
from planner.grid.occupancy import Occupancy, chosen_horizon, occupancy_of


class VariantError(LevelError):
    """A mistake in one of several levels. `variant` is its place among them."""

    def __init__(self, mistake: Mistake, variant: int) -> None:
        super().__init__(mistake)
        self.variant, self._arguments = variant, (mistake, variant)


@contextmanager
def blaming(variant: int) -> Iterator[None]:
    try:
        yield
    except LevelError as error:
        raise VariantError(error.mistake, variant) from None


def shared_grid(levels: Sequence[Level], earlier: Occupancy | None = None) -> Grid:
    """The finest cell and tick of any of the levels, and the longest horizon that any has or would be given.

    `earlier` is the grid of a level like them, which only saves time.
    """
    horizons = []
    with ThreadPoolExecutor(1) as executor:
        for index, level in enumerate(levels):
            if horizon := level.grid.horizon:
                horizons.append(horizon)
                continue
            with blaming(index):
                # Only the walks are needed, and what enemies see is the dear part.
                earlier = occupancy_of(level.model_copy(update={"enemies": ()}), executor, level.grid.tick, earlier)
                horizons.append(chosen_horizon(level, patrols_of(level.enemies), earlier.walks))
    cell, tick = min(level.grid.cell for level in levels), min(level.grid.tick for level in levels)
    grid = Grid(cell=cell, tick=tick, horizon=max(horizons))
    for index, level in enumerate(levels):
        for fault in grid_faults(level.size, grid):
            raise VariantError(fault._replace(cause=f"on the grid that all must share, {fault.cause}"), index)
    return grid


def on_grid(level: Level, grid: Grid) -> Level:
    return level.model_copy(update={"grid": grid})


def grid_of(occupancy: Occupancy) -> Grid:
    """With the horizon that was used."""
    return occupancy.level.grid.model_copy(update={"horizon": occupancy.world.horizon})
