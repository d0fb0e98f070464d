"""Heat maps: a count for each cell, over all time or over a stretch of it, and over all legs or one."""

import math
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

import numpy as np

from stealthlab.engine.arrays import Array, Row, stacked
from stealthlab.engine.geometry.floor import grid_shape
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.departures import places_of_enemies
from stealthlab.engine.play.playthrough import Outcome, Playthroughs, as_filed
from stealthlab.engine.play.records import DECIMALS
from stealthlab.engine.rules.events import Event, is_sighting
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.grid.cells import CELL_COUNTS, cells_at, counted_in, counts_at, merged
from stealthlab.planner.grid.exposure import exposure
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.legs import Legs, in_actions
from stealthlab.planner.results.watched import sight_with, usual_facts

ALL_TIME = (0.0, math.inf)
Kind = TypeVar("Kind")


class Heat(StrEnum):
    MOVEMENT = "movement"  # successful playthroughs that cross the cell
    PLAYER_DEATHS = "player-deaths"  # dead states, from all trees
    COMBAT = "combat"  # fights and alerts of successful playthroughs, where the player was first seen
    ENEMY_DEATHS = "enemy-deaths"  # kills of successful playthroughs, where the enemy stood
    TIME_SPENT = "time-spent"  # seconds, summed over successful playthroughs
    EXPOSURE = "exposure"  # the share of ticks at which the cell's centre is watched, with every enemy alive
    TAKEDOWNS = "takedowns"  # of successful playthroughs, where the player stood
    NOISE = "noise"  # noises of successful playthroughs, where they were made


class HeatMaps:
    """Drawn from the points as files hold them, so that a path along the edge of a cell stays put when reopened."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.shape, self.cell = grid_shape(analysis.level), analysis.level.grid.cell
        self.tick = analysis.level.grid.tick
        self._counted: dict[str | None, dict[Heat, Array]] = {}
        self._sights: dict[str | None, Occupancy] = {}

    def counts(self, kind: Heat, during: tuple[float, float] = ALL_TIME, leg: str | None = None) -> Array:
        """(rows, columns), between two times in seconds. `leg` is one of `leg_names`."""
        if kind == Heat.EXPOSURE:
            return exposure(self._sight(leg), during)
        if kind in (Heat.MOVEMENT, Heat.TIME_SPENT):
            visits, seconds = self._all_walked if (during, leg) == (ALL_TIME, None) else self._walked(during, leg)
            return visits if kind == Heat.MOVEMENT else seconds
        if leg not in self._counted:
            self._counted[leg] = self._events(leg)
        return counted_in(self._counted[leg][kind], during, self.tick, self.shape)

    @cached_property
    def legs(self) -> Legs:
        return Legs(self.analysis.level, self.analysis.batch.playthroughs)

    def times(self, kind: Heat) -> Array:
        """When the things that a map counts take place."""
        batch = self.analysis.batch
        return (
            batch.dead_states["tick"] * self.tick if kind == Heat.PLAYER_DEATHS else batch.playthroughs.points["time"]
        )

    @cached_property
    def _all_walked(self) -> tuple[Array, Array]:
        return self._walked(ALL_TIME, None)

    def _walked(self, during: tuple[float, float], leg: str | None) -> tuple[Array, Array]:
        runs = self.analysis.batch.playthroughs
        skipped = _skipped(self.analysis.level, runs, None if leg is None else self.legs, leg)
        return _walked(runs, skipped, during, self.shape, self.cell)

    def _sight(self, leg: str | None) -> Occupancy:
        """A mission is taken as play begins, or as it usually stands on a leg."""
        occupancy = self.analysis.occupancy
        if leg not in self._sights:
            facts = frozenset() if leg is None else usual_facts(occupancy, self.legs, self.legs.number(leg))
            self._sights[leg] = sight_with(occupancy, facts) if occupancy.level.is_mission else occupancy
        return self._sights[leg]

    def _events(self, leg: str | None) -> dict[Heat, Array]:
        batch, world = self.analysis.batch, self.analysis.occupancy.world
        maps = dict.fromkeys((Heat.COMBAT, Heat.ENEMY_DEATHS, Heat.TAKEDOWNS, Heat.NOISE), np.empty(0, CELL_COUNTS))
        for runs in batch.playthroughs.pieces():
            fights, owners = runs.of(Event.FIGHT)
            # An enemy stops where it joins the fight, and falls there.
            fights["x"], fights["y"] = places_of_enemies(world, runs, owners, fights["subject"], fights["start"])
            for kind, time, (events, whose) in (
                (Heat.COMBAT, "start", sightings_of(runs)),
                (Heat.ENEMY_DEATHS, "end", (fights[fights["done"]], owners[fights["done"]])),
                *((kind, "start", _filed(runs, VERB_MAPS[kind])) for kind in (Heat.TAKEDOWNS, Heat.NOISE)),
            ):
                kept = self._on_leg(leg, runs, events, whose)
                maps[kind] = self._with(maps[kind], kept[time], kept)
        dead = batch.dead_states
        if leg is not None:  # only the one death that each tree keeps has a history
            last = batch.deaths.rounded_points[batch.deaths.starts["points"][1:] - 1]
            last = self._on_leg(leg, batch.deaths, last, np.arange(len(last)), "time")
            dead = self._with(dead[:0], last["time"], last)
        return maps | {Heat.PLAYER_DEATHS: dead}

    def _on_leg(self, leg: str | None, runs: Playthroughs, rows: Array, owners: Array, time: str = "start") -> Array:
        if leg is None:
            return rows
        return rows[Legs(self.analysis.level, runs, self.legs).at(owners, rows[time]) == self.legs.number(leg)]

    def _with(self, events: Array, times: Array, places: Array) -> Array:
        more = counts_at(times, cells_at(places["x"], places["y"], self.shape, self.cell), self.tick)
        return merged(stacked([events, more], CELL_COUNTS)) if len(events) else more


def sightings_of(runs: Playthroughs) -> tuple[Array, Array]:
    """The events that begin fights, and the alerts, with the playthrough that each belongs to."""
    (fights, fighters), (alerts, alerters) = runs.first_sightings, _filed(runs, Event.ALERT)
    return stacked([fights, alerts], fights.dtype), np.append(fighters, alerters)


def _filed(runs: Playthroughs, kind: Event) -> tuple[Array, Array]:
    """The events of a kind, rounded as files hold them, and the playthrough that each belongs to."""
    events, owners = runs.of(kind)
    for column in ("start", "x", "y"):
        events[column] = events[column].round(DECIMALS)
    return events, owners


class AttemptHeat(StrEnum):
    """Each is over all attempts, whatever their outcome."""

    MOVEMENT = "attempts-movement"  # attempts that cross the cell
    SPOTTED = "spotted"  # where attempts are first seen
    ENDED = "ended"  # where they die, raise an alarm or give up
    WAITING = "waiting"  # seconds stood still outside fights and actions
    TAKEDOWNS = "attempts-takedowns"
    NOISE = "attempts-noise"


# The maps that only some levels have, with the event that each counts.
VERB_MAPS: dict[object, Event] = {
    **dict.fromkeys((Heat.TAKEDOWNS, AttemptHeat.TAKEDOWNS), Event.TAKEDOWN),
    **dict.fromkeys((Heat.NOISE, AttemptHeat.NOISE), Event.NOISE),
}
PLAYTEST_MAPS = tuple(kind for kind in AttemptHeat if kind not in VERB_MAPS)  # a game's telemetry has no verbs


def maps_of(level: Level, kinds: Iterable[Kind]) -> list[Kind]:
    """Less the map of takedowns, or that of noise, if the level allows none."""
    player = level.player
    has_noise = player.stones or player.fight_noise or any(item.stones or item.noise for item in level.items)
    allows = {Event.TAKEDOWN: player.takedown is not None, Event.NOISE: has_noise}
    return [kind for kind in kinds if kind not in VERB_MAPS or allows[VERB_MAPS[kind]]]


class AttemptMaps:
    """Of simulated players, or of real ones."""

    def __init__(self, level: Level, runs: Playthroughs) -> None:
        self.level, self.runs, self.shape, self.cell = level, runs, grid_shape(level), level.grid.cell

    @cached_property
    def legs(self) -> Legs:
        return Legs(self.level, self.runs)

    def counts(self, kind: AttemptHeat, during: tuple[float, float] = ALL_TIME, leg: str | None = None) -> Array:
        """(rows, columns), between two times in seconds. `leg` is one of `leg_names`."""
        if kind == AttemptHeat.MOVEMENT:
            skipped = _skipped(self.level, self.runs, None if leg is None else self.legs, leg)
            return _walked(self.runs, skipped, during, self.shape, self.cell)[0]
        moments, owners = self._moments(kind)
        if leg is not None:
            moments = moments[:, self.legs.at(owners, moments[0]) == self.legs.number(leg)]
        start, end, x, y = moments
        if kind == AttemptHeat.WAITING:
            amounts = np.maximum(np.minimum(end, during[1]) - np.maximum(start, during[0]), 0)
        else:
            amounts = (start >= during[0] - INSTANT) & (start <= during[1] + INSTANT)
        counts = np.bincount(cells_at(x, y, self.shape, self.cell), amounts, math.prod(self.shape)).reshape(self.shape)
        return counts if kind == AttemptHeat.WAITING else counts.astype(int)

    def times(self, kind: AttemptHeat) -> Array:
        """When the things that a map counts take place."""
        return self.runs.points["time"] if kind == AttemptHeat.MOVEMENT else self._moments(kind)[0][0]

    def _moments(self, kind: AttemptHeat) -> tuple[Array, Array]:
        """(4, n) the start, end, x and y of each thing that a map counts, as files hold them; and whose each is."""
        runs, points = self.runs, self.runs.rounded_points
        if kind in VERB_MAPS:
            events, owners = _filed(runs, VERB_MAPS[kind])
            return np.array([events[column] for column in ("start", "start", "x", "y")]), owners
        if kind == AttemptHeat.SPOTTED:
            sightings = np.flatnonzero(is_sighting(runs.events))
            owners, firsts = np.unique(runs.owners("events")[sightings], return_index=True)
            first = runs.events[sightings[firsts]]
            return np.array([first[column].round(DECIMALS) for column in ("start", "start", "x", "y")]), owners
        if kind == AttemptHeat.ENDED:
            owners = np.flatnonzero(runs.headers["outcome"] != Outcome.GOAL)
            last = points[runs.starts["points"][owners + 1] - 1]
            return np.array([last[column] for column in ("time", "time", "x", "y")]), owners
        a, b, owners = points[:-1], points[1:], runs.owners("points")
        is_busy = runs.in_fights | in_actions(runs)
        still = (a["x"] == b["x"]) & (a["y"] == b["y"]) & (np.diff(owners) == 0) & ~is_busy[:-1]
        return np.array([a["time"], b["time"], a["x"], a["y"]])[:, still], owners[:-1][still]


def _skipped(level: Level, runs: Playthroughs, legs: Legs | None, leg: str | None) -> Array:
    """For each row of `points`, whether the stretch that begins there is left off the map. Empty if none is."""
    if legs and leg is not None:
        return np.asarray(runs.in_passages | (legs.of_points != legs.number(leg)))
    return runs.in_passages if level.passages else np.empty(0, bool)


def _walked(
    runs: Playthroughs, skipped: Array, during: tuple[float, float], shape: tuple[int, int], cell: float
) -> tuple[Array, Array]:
    """For each cell, the playthroughs that cross it, and their seconds in it."""
    visits, seconds, latest = np.zeros(shape, np.int32), np.zeros(shape), np.zeros(shape, np.int32)
    begin, end = map(float, during)
    _walk_all(runs.points, runs.starts["points"], skipped, begin, end, cell, visits, seconds, latest)
    return visits, seconds


@kernel
def _walk_all(
    points: Array,
    starts: Array,
    skipped: Array,
    begin: float,
    end: float,
    cell: float,
    visits: Array,
    seconds: Array,
    latest: Array,
) -> None:
    """`latest` holds the last playthrough to visit each cell, counted from 1, so that none counts twice."""
    for run in range(len(starts) - 1):
        b = as_filed(points[starts[run]])
        for i in range(starts[run], starts[run + 1]):
            a, b = b, as_filed(points[i])
            if b.time >= begin and a.time <= end and not (len(skipped) and skipped[max(i - 1, starts[run])]):
                _walk(a, b, max(a.time, begin), min(b.time, end), cell, run + 1, visits, seconds, latest)


@inlined
def _walk(
    a: Row, b: Row, now: float, end: float, cell: float, run: int, visits: Array, seconds: Array, latest: Array
) -> None:
    """Step from cell to cell along a straight move, between two times of it."""
    pace = 1 / (cell * (b.time - a.time)) if b.time > a.time else 0.0
    vx, vy = (b.x - a.x) * pace, (b.y - a.y) * pace  # cells a second
    x, y = a.x / cell + vx * (now - a.time), a.y / cell + vy * (now - a.time)
    rows, columns = visits.shape
    column, row = min(max(int(x), 0), columns - 1), min(max(int(y), 0), rows - 1)
    next_column = now + (column + (vx > 0) - x) / vx if vx != 0 else math.inf  # when each line is crossed
    next_row = now + (row + (vy > 0) - y) / vy if vy != 0 else math.inf
    column_time, row_time = abs(1 / vx), abs(1 / vy)
    while 0 <= row < rows and 0 <= column < columns:
        leaves = min(next_column, next_row, end)
        seconds[row, column] += max(leaves - now, 0.0)
        visits[row, column] += latest[row, column] != run
        latest[row, column] = run
        if leaves >= end - INSTANT:
            return
        now = leaves
        if next_column <= next_row:
            column, next_column = column + (1 if vx > 0 else -1), next_column + column_time
        else:
            row, next_row = row + (1 if vy > 0 else -1), next_row + row_time
