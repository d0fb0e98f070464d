"""The list of playthroughs, sorted and filtered."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import PARTS, Outcome, Playthrough, Playthroughs
from stealthlab.planner.players.attempts import outcomes_of
from stealthlab.planner.results.heat import sightings_of

ANY = (-math.inf, math.inf)


class Column(StrEnum):
    SEARCH = "Search"
    TIME = "Time"
    KILLS = "Kills"
    HEALTH = "Health"
    RISK = "Risk"


class Ending(StrEnum):
    ALL = "All"
    GOAL = "Goal"
    UNSEEN = "Unseen"
    DIED = "Died"  # among searches, any failed branch
    DETECTED = "Alarm"
    GAVE_UP = "Gave up"


SEARCH_ENDINGS = (Ending.ALL, Ending.GOAL, Ending.UNSEEN, Ending.DIED)
ENDING_OF = {  # each of the attempts' figures
    "finished": Ending.GOAL,
    "unseen": Ending.UNSEEN,
    "died": Ending.DIED,
    "detected": Ending.DETECTED,
    "gave_up": Ending.GAVE_UP,
}


class Deed(StrEnum):
    PASS = "Pass"
    FIGHT = "Fight"
    DIE = "Die"


FILTERED = (Column.TIME, Column.KILLS, Column.HEALTH)
Box = tuple[float, float, float, float]  # left, top, right, bottom, in metres


@dataclass(frozen=True)
class Query:
    sort: Column = Column.SEARCH
    descending: bool = False
    ending: Ending = Ending.ALL
    ranges: tuple[tuple[float, float], ...] = (ANY,) * len(FILTERED)
    cell: Box | None = None
    deed: Deed = Deed.PASS  # in that cell


class Listing:
    def __init__(self, runs: Playthroughs, risks: Array, of_attempts: bool = False) -> None:
        self.runs, self.of_attempts = runs, of_attempts
        self.reached = runs.headers["outcome"] == Outcome.GOAL
        self.values = {
            Column.SEARCH: runs.headers["search"],
            Column.TIME: runs.last_points["time"],
            Column.KILLS: runs.kills,
            Column.HEALTH: runs.last_points["health"],
            Column.RISK: risks,
        }
        self._answer: tuple[Query, Array] | None = None
        self._deeds: tuple[Box, dict[Deed, Array]] | None = None

    @cached_property
    def extents(self) -> dict[Column, tuple[int, int]]:
        """Whole numbers around each column's finite values."""
        finite = {column: self.values[column][np.isfinite(self.values[column])] for column in FILTERED}
        return {c: (math.floor(v.min()), math.ceil(v.max())) if len(v) else (0, 0) for c, v in finite.items()}

    def kept(self, query: Query) -> Array:
        """Which playthroughs pass the filters, wherever they go."""
        by_ending = {ENDING_OF[figure]: counts for figure, counts in outcomes_of(self.runs).items()}
        if not self.of_attempts:
            by_ending[Ending.DIED] = ~self.reached
        kept = np.ones(len(self.runs), bool) & by_ending.get(query.ending, True)
        for column, (low, high) in zip(FILTERED, query.ranges, strict=True):
            kept &= (self.values[column] >= low) & (self.values[column] <= high)
        return kept

    def rows(self, query: Query) -> Array:
        """Indices into `runs`, in the order shown."""
        if self._answer is None or self._answer[0] != query:
            kept = self.kept(query)
            if query.cell:
                kept &= self.deeds_in(query.cell)[query.deed]
            rows = np.flatnonzero(kept)
            rows = rows[np.lexsort((self.values[Column.SEARCH][rows], self.values[query.sort][rows]))]
            self._answer = query, rows[::-1] if query.descending else rows
        return self._answer[1]

    def place_of(self, run: Playthrough | None, query: Query) -> int | None:
        """Where a playthrough stands in the list, if it does."""
        if run is None:
            return None
        headers = self.runs.headers[self.rows(query)]
        found = np.flatnonzero((headers["search"] == run.search) & (headers["outcome"] == run.outcome))
        return int(found[0]) if len(found) else None

    def deeds_in(self, box: Box) -> dict[Deed, Array]:
        """Which playthroughs pass, begin a fight or die in a box."""
        if self._deeds is None or self._deeds[0] != box:
            runs, owners = self.runs, self.runs.owners("points")
            passes, fights = np.zeros(len(runs), bool), np.zeros(len(runs), bool)
            crossing = (
                _crosses(runs.points[:-1], runs.points[1:], box) & (owners[:-1] == owners[1:]) & ~runs.in_passages[:-1]
            )
            passes[owners[:-1][crossing]] = passes[owners[_holds(runs.points, box)]] = True
            sightings, seen = sightings_of(runs)
            fights[seen[_holds(sightings, box)]] = True
            dies = ~self.reached & _holds(runs.last_points, box)
            self._deeds = box, {Deed.PASS: passes, Deed.FIGHT: fights, Deed.DIE: dies}
        return self._deeds[1]

    def crowd(self, query: Query) -> Playthroughs:
        """Those listed. The failed branches of searches join only when asked for: they are no death rate."""
        kept, runs = np.zeros(len(self.runs), bool), self.runs
        kept[self.rows(query)] = True
        if not self.of_attempts and (kept & self.reached).any():
            kept &= self.reached
        return Playthroughs(runs.headers[kept], *(getattr(runs, part)[kept[runs.owners(part)]] for part in PARTS))


def _holds(points: Array, box: Box) -> Array:
    return (points["x"] >= box[0]) & (points["y"] >= box[1]) & (points["x"] < box[2]) & (points["y"] < box[3])


def _crosses(a: Array, b: Array, box: Box) -> Array:
    enters, leaves = np.zeros(len(a)), np.ones(len(a))
    for axis, low, high in (("x", box[0], box[2]), ("y", box[1], box[3])):
        step = b[axis] - a[axis]
        step[step == 0] = 1e-12  # m: a move along a side of the box then counts on its lower side only
        first, second = (low - a[axis]) / step, (high - a[axis]) / step
        enters, leaves = np.maximum(enters, np.minimum(first, second)), np.minimum(leaves, np.maximum(first, second))
    return enters < leaves
