"""A level, and what a batch of searches found in it, or what a person did."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough, Playthroughs
from stealthlab.planner.grid.cells import cells_at, counts_at
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.players.attempts import Attempts
from stealthlab.planner.results.legs import legs_in
from stealthlab.planner.results.risk import Dangers, dangers_of
from stealthlab.planner.search.job import SEARCH, TALLY, Batch
from stealthlab.planner.settings import Settings


class CurvePoint(NamedTuple):
    skill: float
    attempts: int
    counts: dict[str, int]  # by figure


@dataclass(frozen=True, eq=False)
class Analysis:
    occupancy: Occupancy
    settings: Settings
    batch: Batch  # fewer searches than the settings ask for, while it runs or if it was stopped
    grid_seconds: float
    search_seconds: float
    by_hand: bool = False  # its one "search" is a person's own attempt
    attempts: Attempts | None = None  # of simulated players, once any are done
    curve: tuple[CurvePoint, ...] = ()  # from a newcomer to an expert, for as many skills as are done

    @property
    def level(self) -> Level:
        return self.occupancy.level

    @cached_property
    def legs(self) -> list[str]:
        """The names of the legs that any way or attempt has, in their usual order."""
        return legs_in(self.level, self.batch.playthroughs, *([self.attempts.playthroughs] if self.attempts else ()))

    @cached_property
    def dangers(self) -> Dangers:
        return dangers_of(self.occupancy, self.batch.playthroughs)

    @property
    def risks(self) -> Array:
        """Of each successful playthrough, in seconds."""
        return self.dangers.risks


def played_by_hand(occupancy: Occupancy, run: Playthrough) -> Analysis:
    level, won = occupancy.level, run.outcome == Outcome.GOAL
    only, none = replace(run, search=0).alone(), Playthroughs.joined([])
    dead = run.points[len(run.points) - (not won) :]
    dead_states = counts_at(
        dead["time"], cells_at(dead["x"], dead["y"], grid_shape(level), level.grid.cell), level.grid.tick
    )
    tallies = np.zeros(len(level.enemies), TALLY)
    tallies["fights"][run.fights["subject"]], tallies["lost"][run.fights["subject"]] = 1, ~run.fights["done"]
    batch = Batch(
        np.array([(0, 0, not won, won)], SEARCH), only if won else none, none if won else only, dead_states, tallies
    )
    return Analysis(occupancy, Settings(searches=1, attempts=0), batch, 0.0, 0.0, by_hand=True)
