"""How tight a level is: the unseen route that leaves the most time to spare, and the places on it that leave the least.

A route that is unseen for every departure over some stretch of time can be run early or late by half of that.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from engine.arrays import Array, columns
from engine.compiled import kernel
from engine.rules.world import World
from planner.grid.occupancy import Occupancy
from planner.grid.sight import Leg, Sight, first_sighting
from planner.proof.answers import Slack, TightPlace
from planner.proof.course import TICK, Course, X, Y, course_through
from planner.proof.wary import WarySweep

WINDOW = columns(opens="i8", closes="i8", enemy="i8")  # ticks; the enemy is -1 if none closes it
LOOK_BACK = 32  # ticks at a time
MOST_PLACES = 5
LEAST_APART = 3.0  # m between the places named; or the range of the enemy, between two that it closes


def _lag_of(course: Course) -> int:
    first, last, _ = course.departures()
    return last - first


def widest_course(occupancy: Occupancy, sweep: WarySweep | None, known: Iterable[Course]) -> Course:
    """The course with the most departures: the sweep's, unless one that is known does as well."""
    best = max(known, key=_lag_of)
    safe, unsafe, step, found = _lag_of(best), sweep.ticks if sweep else 0, 1, None
    while sweep and safe + 1 < unsafe:
        lag = min(safe + step, (safe + unsafe + 1) // 2)  # by ever longer steps, then by halves
        if (places := sweep.route(lag)) is None:
            unsafe = lag
        else:
            safe, found, step = lag, places, 4 * step
    return best if found is None else course_through(occupancy, found, safe)


def slack_of(course: Course, exhaustive: bool) -> Slack:
    first, last, to_the_horizon = course.departures()
    middle = replace(course, departure=(first + last) // 2)
    places = _tight_places(middle)
    unwatched = first == 0 and to_the_horizon and not places
    seconds = (last - first) / 2 * course.occupancy.world.tick
    route = replace(course, departure=0) if unwatched else middle
    return Slack(seconds, route.playthrough(), unwatched, exhaustive or unwatched, places)


def _tight_places(course: Course) -> tuple[TightPlace, ...]:
    world, stops = course.occupancy.world, course.on_ticks
    ticks = np.arange(stops[-1, TICK] + 1)
    passing = np.column_stack(
        [*(np.interp(ticks, stops[:, TICK], stops[:, axis]) for axis in (X, Y)), ticks + course.departure]
    )
    windows = np.empty(len(ticks), WINDOW)
    _measure(world, course.occupancy.sight, np.ones(len(world.enemies), bool), passing, windows)
    places: list[TightPlace] = []
    closed = np.flatnonzero(windows["enemy"] >= 0)
    for index in closed[np.argsort((windows["closes"] - windows["opens"])[closed], kind="stable")].tolist():
        (opens, closes, enemy), (x, y, _) = windows[index].tolist(), passing[index].tolist()
        apart = (max(LEAST_APART, world.enemies["range"][enemy] * (other.enemy == enemy)) for other in places)
        if all(np.hypot(x - other.at[0], y - other.at[1]) > least for other, least in zip(places, apart, strict=True)):
            places.append(TightPlace((x, y), opens * world.tick, closes * world.tick, enemy))
        if len(places) == MOST_PLACES:
            break
    return tuple(places)


@kernel
def _measure(world: World, sight: Sight, living: Array, passing: Array, windows: Array) -> None:
    """For each row of x, y and tick, the ticks round it in which a player who stood there would not be seen."""
    last = world.poses.shape[1] - 1
    for index in range(len(passing)):
        x, y, tick, window = passing[index, X], passing[index, Y], int(passing[index, TICK]), windows[index]
        window.opens, window.enemy = 0, -1
        if tick < last:
            window.closes, window.enemy = first_sighting(world, sight, living, Leg(x, y, float(tick), x, y, last))
        until = tick - 1
        while until > 0 and not window.opens and window.enemy >= 0:
            since = max(until - LOOK_BACK, 0)
            seen_at = since
            while seen_at < until:
                seen_at, seen_by = first_sighting(world, sight, living, Leg(x, y, float(seen_at), x, y, until))
                window.opens = seen_at + 1 if seen_by >= 0 else window.opens
            until = since
