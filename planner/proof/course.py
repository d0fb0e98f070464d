"""A course: the straight legs of an unseen route, which can be run early or late and checked exactly."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Array
from engine.compiled import inlined, kernel
from engine.playthrough import PICKUP, POINT, ROUNDING, Outcome, Playthrough
from engine.rules.combat import BOUT
from engine.rules.world import World
from engine.tolerances import INSTANT
from planner.grid.floor import Floor, can_walk
from planner.grid.occupancy import Occupancy
from planner.grid.sight import Leg, Sight, first_sighting
from planner.grid.walks import GOAL_RIM

X, Y, TICK = range(3)
TICK_DECIMALS = 8  # so that a time which was a whole tick is one again


@dataclass(frozen=True, eq=False)
class Course:
    occupancy: Occupancy
    stops: Array  # (n, 3) x, y and ticks since the player set out from the start; the last is in the goal or next to it
    departure: int  # the tick at which the player does

    @cached_property
    def on_ticks(self) -> Array:
        """The stops less the bends between two ticks, which no enemy sees."""
        return self.stops[self.stops[:, TICK] % 1 == 0]

    @cached_property
    def _dash(self) -> tuple[Array, float]:
        """The way from the last stop into the goal, and its seconds, which are less than a tick's."""
        level = self.occupancy.level
        way = level.goal.at - self.stops[-1, :TICK]
        distance = float(np.hypot(*way))
        metres = distance - level.goal.radius * GOAL_RIM if distance > level.goal.radius else 0.0
        return way * (metres / distance if metres else 0), math.ceil(metres / level.player.speed / ROUNDING) * ROUNDING

    @property
    def duration(self) -> float:
        return (self.departure + self.stops[-1, TICK]) * self.occupancy.world.tick + self._dash[1]

    def playthrough(self) -> Playthrough:
        tick, (way, seconds) = self.occupancy.world.tick, self._dash
        rows = [(0.0, *self.stops[0, :TICK])] * (self.departure > 0)
        rows += [((self.departure + ticks) * tick, x, y) for x, y, ticks in self.stops.tolist()]
        rows += [(self.duration, *(self.stops[-1, :TICK] + way))] * (seconds > 0)
        points = np.array([(*row, self.occupancy.level.player.health) for row in rows], POINT)
        return Playthrough(0, Outcome.GOAL, points, np.empty(0, BOUT), np.empty(0, PICKUP))

    def departures(self) -> tuple[int, int, bool]:
        """The unbroken run of safe departures round this one: the first, the last, and whether the horizon ends it."""
        world = self.occupancy.world
        latest = self.departure + int((world.horizon - self.duration + INSTANT) / world.tick)
        everyone = np.ones(len(world.enemies), bool)
        first, last = _safe_departures(world, self.occupancy.sight, everyone, self.on_ticks, self.departure, latest)
        return first, last, last == latest


def course_of(occupancy: Occupancy, run: Playthrough) -> Course:
    """From a search's unseen playthrough."""
    ticks = (run.points["time"] / occupancy.world.tick).round(TICK_DECIMALS)
    return _course(occupancy, np.column_stack([run.points["x"], run.points["y"], ticks]))


def _course(occupancy: Occupancy, stops: Array) -> Course:
    away = np.flatnonzero((stops[:, :TICK] != stops[0, :TICK]).any(axis=1))
    stops = stops[away[0] - 1 if len(away) else -1 :]
    return Course(occupancy, np.ascontiguousarray(stops - (0, 0, stops[0, TICK])), int(stops[0, TICK]))


def course_through(occupancy: Occupancy, places: Array, lag: int) -> Course:
    """From a place for each tick, with as few legs as stay unseen when run up to `lag` ticks late."""
    stops = np.column_stack([places, np.arange(len(places))])
    everyone = np.ones(len(occupancy.world.enemies), bool)
    return _course(
        occupancy, stops[: _straighten(occupancy.world, occupancy.sight, occupancy.floor, everyone, stops, lag)]
    )


@inlined
def _is_unseen(world: World, sight: Sight, living: Array, a: Array, b: Array, delay: int) -> bool:
    return (
        first_sighting(world, sight, living, Leg(a[X], a[Y], a[TICK] + delay, b[X], b[Y], int(b[TICK]) + delay))[1] < 0
    )


@kernel
def _straighten(world: World, sight: Sight, floor: Floor, living: Array, stops: Array, lag: int) -> int:
    """Move the stops worth keeping to the front, and return how many they are. Waits stay as they are."""
    at, kept = 0, 1
    while at < len(stops) - 1:
        a, waits = stops[at], _stays(stops, at)
        end = at + 1
        while end < len(stops) - 1 and _stays(stops, end) == waits:
            end += 1
        while not waits and end > at + 1:
            b, delay = stops[end], 0
            walkable = can_walk(floor, a[X], a[Y], b[X], b[Y])
            while (
                walkable
                and delay <= lag
                and _is_unseen(world, sight, living, a, b, lag - delay // 2 if delay & 1 else delay // 2)
            ):
                delay += 1  # from both ends of the lag inwards, as those fail first
            if delay > lag:
                break
            end = at + max(int((end - at) * 0.8), 1)
        for column in range(3):
            stops[kept, column] = stops[end, column]
        at, kept = end, kept + 1
    return kept


@inlined
def _stays(stops: Array, at: int) -> bool:
    return stops[at, X] == stops[at + 1, X] and stops[at, Y] == stops[at + 1, Y]


@inlined
def _is_safe(world: World, sight: Sight, living: Array, stops: Array, departure: int) -> bool:
    for leg in range(len(stops) - 1):  # noqa: SIM110
        if not _is_unseen(world, sight, living, stops[leg], stops[leg + 1], departure):
            return False
    return True


@kernel
def _safe_departures(
    world: World, sight: Sight, living: Array, stops: Array, known: int, latest: int
) -> tuple[int, int]:
    x, y = stops[0, X], stops[0, Y]
    if known < latest:
        latest = first_sighting(world, sight, living, Leg(x, y, float(known), x, y, latest))[0] - 1
    first = last = known
    while first > 0 and _is_safe(world, sight, living, stops, first - 1):
        first -= 1
    while last < latest and _is_safe(world, sight, living, stops, last + 1):
        last += 1
    return first, last
