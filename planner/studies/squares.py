"""A coarse map of each playthrough: the squares that it crosses, and those in which it begins a fight.

A playthrough counts once in a square, so that counts from different searches are independent.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.grid.cells import cells_at

MOST_SQUARES = 48  # along the level's longer side. Single cells are crossed too seldom to tell a change from noise.
STEPS_IN_SQUARE = 3  # at which a walk is looked at; only the very corner of a square can be missed
RUNS_AT_ONCE = 500


class CoarseGrid(NamedTuple):
    side: float  # m, a whole number of cells
    shape: tuple[int, int]  # rows and columns

    @classmethod
    def of(cls, level: Level) -> "CoarseGrid":
        rows, columns = grid_shape(level)
        cells = math.ceil(max(rows, columns) / MOST_SQUARES)
        return cls(cells * level.grid.cell, (math.ceil(rows / cells), math.ceil(columns / cells)))

    def crossed(self, runs: Playthroughs) -> sparse.csr_array:
        """(playthroughs, squares) bool."""
        return sparse.vstack([self._marked(0, *np.empty((3, 0), int)), *self._crossed(runs)], "csr")

    def fought_in(self, runs: Playthroughs) -> sparse.csr_array:
        """(playthroughs, squares) bool."""
        seen, owners = runs.first_sightings
        return self._marked(len(runs), owners, seen["x"], seen["y"])

    def _crossed(self, runs: Playthroughs) -> Iterator[sparse.csr_array]:
        starts, owners = runs.starts["points"], runs.owners("points")
        for first in range(0, len(runs), RUNS_AT_ONCE):
            count = min(RUNS_AT_ONCE, len(runs) - first)
            rows = slice(starts[first], starts[first + count])
            owner, places = owners[rows] - first, runs.rounded_points["x"][rows] + 1j * runs.rounded_points["y"][rows]
            moves = np.append(np.diff(places) * (np.diff(owner) == 0), 0)  # a playthrough's last point makes none
            steps = (np.abs(moves) * STEPS_IN_SQUARE / self.side).astype(int) + 1
            taken = np.arange(steps.sum()) - np.repeat(steps.cumsum() - steps, steps)
            at = np.repeat(places, steps) + taken * np.repeat(moves / steps, steps)
            yield self._marked(count, np.repeat(owner, steps), at.real, at.imag)

    def _marked(self, runs: int, owners: Array, x: Array, y: Array) -> sparse.csr_array:
        marks = np.ones(len(owners), bool), (owners, cells_at(x, y, self.shape, self.side))
        return sparse.csr_array(marks, (runs, math.prod(self.shape)))

    def blocks(self, span: int) -> Array:
        """For each square, the number of the block of `span` × `span` squares that holds it."""
        rows, columns = np.indices(self.shape).reshape(2, -1) // span
        return np.asarray(rows * (columns[-1] + 1) + columns)
