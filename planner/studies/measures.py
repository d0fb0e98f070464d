"""What is kept of searches or attempts, to compare them with others: the figures of each, and its squares on a map."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from stealthlab.engine.play.records import DECIMALS
from stealthlab.engine.rules.events import Event, is_sighting
from stealthlab.planner.director_runs.figures import SHARES_OF_RUNS, SHARES_OF_TIME, RunFigure
from stealthlab.planner.grid.cells import cells_at
from stealthlab.planner.players.attempts import outcomes_of
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.heat import AttemptHeat, Heat, sightings_of
from stealthlab.planner.results.legs import Legs
from stealthlab.planner.results.summary import Summary, proportion, spread_of
from stealthlab.planner.results.verbs import COUNTED, finish_clean, metres_sneaked

MOST_SQUARES = 48  # along the level's longer side. Single cells are crossed too seldom to tell a change from noise.
STEPS_IN_SQUARE = 3  # at which a walk is looked at; only the very corner of a square can be missed
RUNS_AT_ONCE = 500
MAPS = (Heat.MOVEMENT, Heat.COMBAT)
ATTEMPT_MAPS = (AttemptHeat.MOVEMENT, AttemptHeat.SPOTTED, AttemptHeat.ENDED)
MapKind = Heat | AttemptHeat


class CoarseGrid(NamedTuple):
    """A playthrough counts once in a square, so that counts from different searches are independent."""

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
        seen, owners = sightings_of(runs)
        return self._marked(len(runs), owners, seen["x"], seen["y"])

    def spotted_in(self, runs: Playthroughs) -> sparse.csr_array:
        """(playthroughs, squares) bool: where each is first seen."""
        sightings = np.flatnonzero(is_sighting(runs.events))
        owners, first = np.unique(runs.owners("events")[sightings], return_index=True)
        return self._marked(len(runs), owners, *(runs.events[axis][sightings[first]].round(DECIMALS) for axis in "xy"))

    def ended_in(self, runs: Playthroughs) -> sparse.csr_array:
        """(playthroughs, squares) bool: where each stops short of the goal."""
        owners = np.flatnonzero(runs.headers["outcome"] != Outcome.GOAL)
        last = runs.rounded_points[runs.starts["points"][owners + 1] - 1]
        return self._marked(len(runs), owners, last["x"], last["y"])

    def _crossed(self, runs: Playthroughs) -> Iterator[sparse.csr_array]:
        starts, owners = runs.starts["points"], runs.owners("points")
        for first in range(0, len(runs), RUNS_AT_ONCE):
            count = min(RUNS_AT_ONCE, len(runs) - first)
            rows = slice(starts[first], starts[first + count])
            owner, places = owners[rows] - first, runs.rounded_points["x"][rows] + 1j * runs.rounded_points["y"][rows]
            moves = np.append(np.diff(places) * (np.diff(owner) == 0), 0)  # a playthrough's last point makes none
            moves[runs.in_passages[rows]] = 0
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


class Figure(StrEnum):
    """Each is a mean: the first and the last over searches, the rest over playthroughs."""

    SUCCESS = "success_ratio"
    NEVER_SEEN = "never_seen"
    ONE_KILL = "one_kill"
    TWO_KILLS = "two_kills"
    THREE_KILLS = "three_kills"
    MORE_KILLS = "four_or_more_kills"
    KILLS = "kills"
    HEALTH_LOST = "health_lost"
    LOWEST_HEALTH = "lowest_health"
    COMPLETION_TIME = "completion_time"
    RISK = "risk"
    PACKS_USED = "packs_used"
    DEAD_STATES = "dead_states"


class AttemptFigure(StrEnum):
    """Each is a share of all attempts."""

    FINISHED = "finished"
    UNSEEN = "unseen"
    DIED = "died"
    DETECTED = "detected"
    GAVE_UP = "gave_up"


class VerbFigure(StrEnum):
    """Of attempts or of playthroughs, on a level with verbs. The first is a share, and the rest are means."""

    CLEAN = "clean"
    TAKEDOWNS = "takedowns"
    STONES = "stones"
    GLIMPSES = "glimpses"
    BODIES_FOUND = "bodies_found"
    SNEAKED = "sneaked"  # m


AnyFigure = Figure | AttemptFigure | VerbFigure | RunFigure
SUCCESSES = (AttemptFigure.FINISHED, AttemptFigure.UNSEEN)  # the more of these, the easier the level
KILL_MIX = (Figure.ONE_KILL, Figure.TWO_KILLS, Figure.THREE_KILLS, Figure.MORE_KILLS)
SHARES = (
    Figure.SUCCESS,
    Figure.NEVER_SEEN,
    *KILL_MIX,
    *AttemptFigure,
    VerbFigure.CLEAN,
    *SHARES_OF_RUNS,
    *SHARES_OF_TIME,
)


@dataclass(frozen=True, eq=False)
class Measures:
    """Of searches or of attempts, with a row for each in order of number."""

    figures: dict[AnyFigure, Array]  # (rows,) NaN where a search has no such figure
    played: Array  # (rows,) bool: it has a playthrough, as every attempt does
    paths: Array  # (rows,) a checksum of each playthrough; 0 for none
    size: tuple[float, float]  # m
    squares: CoarseGrid
    maps: dict[MapKind, sparse.csr_array]  # (rows, squares) bool
    verbs: dict[AnyFigure, Array]  # every VerbFigure, which `figures` has too if the level has verbs
    steps: dict[str, Array] = field(default_factory=dict)  # (rows,) whether an attempt did each action, by its name

    @property
    def playthroughs(self) -> int:
        return int(self.played.sum())

    def with_verbs(self) -> "Measures":
        return replace(self, figures=self.figures | self.verbs)

    def estimates(self) -> dict[str, Summary]:
        """Each figure's `value` and its 95% `interval`."""
        return {figure.value: self._estimate(figure) for figure in self.figures}

    def _estimate(self, figure: AnyFigure) -> Summary:
        values = self.figures[figure][~np.isnan(self.figures[figure])]
        if figure in SHARES:
            share = proportion(int(values.sum()), len(values))
            return {"value": share["share"], "interval": share["interval"]}
        spread = spread_of(values)
        return {
            "value": spread["mean"],
            "interval": spread["interval"] and [max(end, 0.0) for end in spread["interval"]],
        }


def alike(*sides: Measures) -> list[Measures]:
    """With the same figures, though only some of their levels have verbs."""
    has_verbs = any(VerbFigure.CLEAN in side.figures for side in sides)
    return [side.with_verbs() if has_verbs else side for side in sides]


def _verb_figures(level: Level, runs: Playthroughs) -> dict[AnyFigure, Array]:
    counts: dict[AnyFigure, Array] = {VerbFigure(key): runs.totals(kind).astype(float) for key, kind in COUNTED.items()}
    return {
        VerbFigure.CLEAN: finish_clean(runs).astype(float),
        **counts,
        VerbFigure.SNEAKED: metres_sneaked(level, runs),
    }


def measure(analysis: Analysis) -> Measures:
    level, searches, runs = analysis.level, analysis.batch.searches, analysis.batch.playthroughs

    def by_search(values: Array, otherwise: float = math.nan) -> Array:
        spread = np.full(len(searches), otherwise)
        spread[searches["solved"]] = values
        return spread

    mix = np.minimum(runs.kills, len(KILL_MIX))
    figures: dict[AnyFigure, Array] = {
        Figure.SUCCESS: searches["solved"].astype(float),
        Figure.NEVER_SEEN: by_search(runs.unseen),
        **{figure: by_search(mix == kills) for kills, figure in enumerate(KILL_MIX, 1)},
        Figure.KILLS: by_search(runs.kills),
        Figure.HEALTH_LOST: by_search(runs.health_lost),
        Figure.LOWEST_HEALTH: by_search(np.where(np.isfinite(runs.lowest_health), runs.lowest_health, math.nan)),
        Figure.COMPLETION_TIME: by_search(runs.durations),
        Figure.RISK: by_search(analysis.risks),
        Figure.PACKS_USED: by_search(runs.totals(Event.PICKUP)),
        Figure.DEAD_STATES: searches["dead"].astype(float),
    }
    verbs = {figure: by_search(values) for figure, values in _verb_figures(level, runs).items()}
    figures |= verbs if level.has_verbs else {}
    squares = CoarseGrid.of(level)
    rows = sparse.eye_array(len(searches), dtype=bool, format="csc")[:, np.flatnonzero(searches["solved"])].tocsr()
    maps: dict[MapKind, sparse.csr_array] = {
        Heat.MOVEMENT: rows @ squares.crossed(runs),
        Heat.COMBAT: rows @ squares.fought_in(runs),
    }
    return Measures(
        figures, searches["solved"].copy(), by_search(_checksums(runs), 0.0), level.size, squares, maps, verbs
    )


def measure_attempts(level: Level, runs: Playthroughs) -> Measures:
    squares, outcomes = CoarseGrid.of(level), outcomes_of(runs)
    figures: dict[AnyFigure, Array] = {figure: outcomes[figure].astype(float) for figure in AttemptFigure}
    verbs = _verb_figures(level, runs)
    figures |= verbs if level.has_verbs else {}
    maps: dict[MapKind, sparse.csr_array] = {
        AttemptHeat.MOVEMENT: squares.crossed(runs),
        AttemptHeat.SPOTTED: squares.spotted_in(runs),
        AttemptHeat.ENDED: squares.ended_in(runs),
    }
    legs = Legs(level, runs)
    steps = dict(zip(legs.names[:-1], legs.done.T.astype(float), strict=False))
    return Measures(figures, np.ones(len(runs), bool), _checksums(runs), level.size, squares, maps, verbs, steps)


def _checksums(runs: Playthroughs) -> Array:
    points = runs.rounded_points
    return np.bincount(runs.owners("points"), points["time"] + math.e * points["x"] + math.pi * points["y"], len(runs))
