"""Heat maps of runs under the Director."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from stealthlab.engine.arrays import Array
from stealthlab.planner.grid.cells import counted_in
from stealthlab.planner.results.heat import ALL_TIME

TICK = 0.5  # s to which their times are kept


class RunHeat(StrEnum):
    MOVEMENT = "team-movement"  # runs in which a survivor crosses the cell, at the time of the first
    DAMAGE = "damage"  # health that survivors lose there
    DOWNS = "downs"
    SPAWNS = "spawns"


@dataclass(frozen=True, eq=False)
class RunHeatMaps:
    events: Mapping[RunHeat, Array]  # CELL_COUNTS
    shape: tuple[int, int]

    def counts(self, kind: RunHeat, during: tuple[float, float] = ALL_TIME) -> Array:
        return counted_in(self.events[kind], during, TICK, self.shape)

    def times(self, kind: RunHeat) -> Array:
        return self.events[kind]["tick"] * TICK
