"""The one grid that the variants of a study share."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager

from stealthlab.engine.level.checks import grid_faults
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.engine.level.model import Grid, Level
from stealthlab.planner.grid.occupancy import Occupancy, occupancy_of
from stealthlab.planner.proof.horizon import horizon_needed, prover_of
from stealthlab.planner.search.batch import Stop


class VariantError(LevelError):
    """A mistake in one of several levels. `variant` is its place among them."""

    def __init__(self, mistake: Mistake, variant: int) -> None:
        super().__init__(mistake)
        self.variant, self._arguments = variant, (mistake, variant)


@contextmanager
def in_variant(variant: int) -> Iterator[None]:
    try:
        yield
    except LevelError as error:
        raise VariantError(error.mistake, variant) from None


def shared_grid(levels: Sequence[Level], earlier: Occupancy | None = None, stop: Stop | None = None) -> Grid:
    """The finest cell and tick of any of the levels, and the longest horizon that any has or would be given.

    That horizon is only for those that give none. `earlier` is the grid of a level like them, which only saves time.
    """
    grid = Grid(cell=min(level.grid.cell for level in levels), tick=min(level.grid.tick for level in levels))
    for index, level in enumerate(levels):
        _require_fit(index, level, on_grid(level, grid).grid)
    horizons = []
    with ThreadPoolExecutor() as executor:
        for index, level in enumerate(levels):
            if not (horizon := level.grid.horizon):
                with in_variant(index):
                    earlier = occupancy_of(on_grid(level, grid), executor, earlier=earlier)
                    horizon = (
                        earlier.world.horizon
                        if level.is_mission
                        else horizon_needed(prover_of(earlier, stop or Stop()))
                    )
            if stop and stop.is_set():
                raise CancelledError
            horizons.append(horizon)
    return grid.model_copy(update={"horizon": max(horizons)})


def _require_fit(index: int, level: Level, grid: Grid) -> None:
    for fault in grid_faults(level.size, grid):
        raise VariantError(fault._replace(cause=f"on the grid that all must share, {fault.cause}"), index)


def on_grid(level: Level, grid: Grid) -> Level:
    """A horizon that the level gives is its time limit, so it keeps that, or its lack of one."""
    return level.model_copy(update={"grid": grid.model_copy(update={"horizon": level.grid.horizon})})


def grid_of(occupancy: Occupancy) -> Grid:
    """With the horizon that was used."""
    return occupancy.level.grid.model_copy(update={"horizon": occupancy.world.horizon})
