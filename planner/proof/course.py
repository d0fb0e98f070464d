"""A course: the straight legs of an unseen route, which can be run early or late and checked exactly."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.engine.geometry.floor import Floor, can_walk
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.play.playthrough import POINT, ROUNDING, Outcome, Playthrough
from stealthlab.engine.rules.events import EVENT
from stealthlab.engine.rules.sightings import Leg, Sight, first_sighting
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import GOAL_RIM

X, Y, TICK = range(3)
# Departures tried in each tick. One who is a whole number of ticks late is looked at in the same few places, and could
# hop a narrow beam every time.
PHASES = 8
TICK_DECIMALS = 8  # so that a time which was a whole tick is one again


@dataclass(frozen=True, eq=False)
class Course:
    occupancy: Occupancy
    stops: Array  # (n, 3) x, y and ticks since the player set out, from the start into the goal
    departure: int  # PHASES of a tick, at which the player sets out

    @property
    def duration(self) -> float:
        return (self.departure / PHASES + self.stops[-1, TICK]) * self.occupancy.world.tick

    def playthrough(self) -> Playthrough:
        rows = [(0.0, *self.stops[0, :TICK])] * (self.departure > 0)
        rows += [((self.departure / PHASES + ticks) * self.occupancy.world.tick, x, y) for x, y, ticks in self.stops]
        points = np.array([(*row, self.occupancy.level.player.health) for row in rows], POINT)
        return Playthrough(0, Outcome.GOAL, points, np.empty(0, EVENT))

    def looks(self, phase: int) -> Array:
        """Rows of x, y and tick for a departure within tick 0, at enough ticks to join with lines."""
        times = (self.stops[:, TICK] + phase / PHASES).round(TICK_DECIMALS)
        ticks = np.union1d(np.floor(times), np.ceil(times))
        ticks = ticks[ticks <= times[-1]]
        return np.column_stack([*(np.interp(ticks, times, self.stops[:, axis]) for axis in (X, Y)), ticks])

    @cached_property
    def departures(self) -> tuple[int, int, bool]:
        """The unbroken run of safe departures round this one: the first, the last, and whether the horizon ends it."""
        return self._run_of_departures(search=False)

    def at_its_roomiest(self) -> "Course":
        """Setting out in the longest run of safe departures that there is."""
        return replace(self, departure=self._run_of_departures(search=True)[0])

    def _run_of_departures(self, search: bool) -> tuple[int, int, bool]:
        world, looks = self.occupancy.world, [self.looks(phase) for phase in range(PHASES)]
        latest = self.departure + int((world.horizon - self.duration + INSTANT) / world.tick * PHASES)
        starts = starts_of([*map(len, looks)])
        sight = self.occupancy.sight
        first, last = _safe_departures(world, sight, np.vstack(looks), starts, self.departure, latest, search)
        return first, last, last == latest

    @property
    def lag(self) -> float:
        """Ticks between the first safe departure and the last."""
        return (self.departures[1] - self.departures[0]) / PHASES


def course_of(occupancy: Occupancy, run: Playthrough) -> Course:
    """From an unseen playthrough."""
    ticks = (run.points["time"] / occupancy.world.tick).round(TICK_DECIMALS)
    return _course(occupancy, np.column_stack([run.points["x"], run.points["y"], ticks]), 0)


def course_through(occupancy: Occupancy, places: Array, lag: int, straighten: bool = True) -> Course:
    """From an inner flood's place for each tick, which is unseen when up to `lag` ticks late. It is run half that."""
    level, world, stops = occupancy.level, occupancy.world, np.column_stack([places, np.arange(len(places))])
    if straighten:
        stops = stops[: straighten_stops(world, occupancy.sight, occupancy.floor, stops, lag)]
    way = level.goal.at - places[-1]
    if (distance := float(np.hypot(*way))) > level.goal.radius:
        metres = distance - level.goal.radius * GOAL_RIM
        seconds = math.ceil(metres / level.player.speed / ROUNDING) * ROUNDING
        stops = np.vstack([stops, stops[-1] + (*way * (metres / distance), seconds / world.tick)])
    return _course(occupancy, stops, lag // 2)


def _course(occupancy: Occupancy, stops: Array, delay: int) -> Course:
    away = np.flatnonzero((stops[:, :TICK] != stops[0, :TICK]).any(axis=1))
    stops = stops[away[0] - 1 if len(away) else -1 :]
    leaves = int(stops[0, TICK])
    if leaves < stops[0, TICK]:  # a person sets out between two ticks
        stops = np.vstack([(*stops[0, :TICK], leaves), stops])
    return Course(occupancy, stops - (0, 0, leaves), (leaves + delay) * PHASES)


@inlined
def _is_unseen(world: World, sight: Sight, a: Array, b: Array, delay: int, lead: float) -> bool:
    """On the leg from a to b, run so many ticks late, less a `lead` of under a tick."""
    ticks = b[TICK] - a[TICK]
    begin, end, last = lead / ticks, 1 - (1 - lead) / ticks if lead else 1.0, int(b[TICK]) + delay - (lead > 0)
    dx, dy = b[X] - a[X], b[Y] - a[Y]
    leg = Leg(a[X] + begin * dx, a[Y] + begin * dy, a[TICK] + delay, b[X] - (1 - end) * dx, b[Y] - (1 - end) * dy, last)
    return first_sighting(world, sight, world.opening, leg)[1] < 0


@inlined
def _is_a_shortcut(world: World, sight: Sight, floor: Floor, a: Array, b: Array, lag: int) -> bool:
    if not can_walk(floor, a[X], a[Y], b[X], b[Y]):
        return False
    for trial in range(lag + 1):
        delay = lag - trial // 2 if trial & 1 else trial // 2  # from both ends inwards, as those fail first
        for lead in (0.0, delay % PHASES / PHASES):
            if not _is_unseen(world, sight, a, b, delay, lead):
                return False
    return True


@kernel
def straighten_stops(world: World, sight: Sight, floor: Floor, stops: Array, lag: int) -> int:
    """Move the stops worth keeping to the front, and return how many they are. Waits stay as they are."""
    at, kept = 0, 1
    while at < len(stops) - 1:
        waits, end = _stays(stops, at), at + 1
        while end < len(stops) - 1 and _stays(stops, end) == waits:
            end += 1
        while not waits and end > at + 1 and not _is_a_shortcut(world, sight, floor, stops[at], stops[end], lag):
            end = at + max(int((end - at) * 0.8), 1)
        for column in range(3):
            stops[kept, column] = stops[end, column]
        at, kept = end, kept + 1
    return kept


@inlined
def _stays(stops: Array, at: int) -> bool:
    return stops[at, X] == stops[at + 1, X] and stops[at, Y] == stops[at + 1, Y]


@inlined
def _is_safe(world: World, sight: Sight, looks: Array, starts: Array, departure: int) -> bool:
    delay, phase = divmod(departure, PHASES)
    for leg in range(starts[phase], starts[phase + 1] - 1):
        if not _is_unseen(world, sight, looks[leg], looks[leg + 1], delay, 0.0):
            return False
    return True


@kernel
def _safe_departures(
    world: World, sight: Sight, looks: Array, starts: Array, known: int, latest: int, search: bool
) -> tuple[int, int]:
    """The run round a known departure; or with `search`, the longest. `looks` holds those of each phase in turn."""
    x, y = looks[0, X], looks[0, Y]
    if known // PHASES < latest // PHASES:
        waiting = Leg(x, y, float(known // PHASES), x, y, latest // PHASES)
        latest = min(latest, first_sighting(world, sight, world.opening, waiting)[0] * PHASES - 1)
    best, tried = (known, known), 0 if search else known
    while tried <= (latest if search else known):
        first = last = tried
        if tried == known or _is_safe(world, sight, looks, starts, tried):
            while first > 0 and _is_safe(world, sight, looks, starts, first - 1):
                first -= 1
            while last < latest and _is_safe(world, sight, looks, starts, last + 1):
                last += 1
            best = (first, last) if last - first > best[1] - best[0] else best
        tried = last + PHASES
    return best
