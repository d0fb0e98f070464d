"""A level, and what a batch of searches found in it."""

from dataclasses import dataclass
from functools import cached_property

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.search.job import Batch
from stealthlab.planner.settings import Settings


@dataclass(frozen=True, eq=False)
class Analysis:
    occupancy: Occupancy
    settings: Settings
    batch: Batch  # fewer searches than the settings ask for, while it runs or if it was stopped
    grid_seconds: float
    search_seconds: float
    by_hand: bool = False  # its one "search" is a person's own attempt

    @property
    def level(self) -> Level:
        return self.occupancy.level

    @cached_property
    def risks(self) -> Array:
        """Of each successful playthrough, in seconds."""
        return risks_of(self.occupancy, self.batch.playthroughs)
