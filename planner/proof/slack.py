"""How tight a level is: the unseen route that leaves the most time to spare, and the places on it that leave the least.

A route that is unseen for every departure over some stretch of time can be run early or late by half of that.
"""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Slack
from stealthlab.planner.proof.course import PHASES, TICK, Course, X, Y, course_of, course_through
from stealthlab.planner.proof.inner import InnerFlood
from stealthlab.planner.proof.missions.ways import leeway_of
from stealthlab.planner.proof.prover import Prover
from stealthlab.planner.proof.unwatched import unwatched_course
from stealthlab.planner.proof.verbs.slack import slack_of_run
from stealthlab.planner.proof.windows import tightest, windows_at
from stealthlab.planner.reachability.lattice import frame_of

PLACES_PER_TICK = 4  # along the route, so that a narrow beam has one
MOST_REFINED = 12_000_000  # words, over all ticks, of any flood but the first
PAD_COSTS = 2  # ticks of lag, or so, that a padded flood falls short by
FIRST_STEP = 16  # ticks of lag, past a way that was not chosen for its slack
_lag_of = attrgetter("lag")


def slack_of(prover: Prover, known: Sequence[Course]) -> tuple[Slack, Course]:
    """And its route at the first safe departure."""
    best, exhaustive = max(known, key=_lag_of), True
    course = best if _is_unwatched(best) else unwatched_course(prover.occupancy)
    if course is None or course.duration > course.occupancy.world.horizon:
        course, exhaustive = _roomiest(prover, best)
    if not exhaustive:  # each way that is known may have a roomier time than the one at which it was found
        course = max(course, *(way.at_its_roomiest() for way in known), key=_lag_of)
    first, last, to_the_horizon = course.departures
    middle, soonest = (replace(course, departure=departure) for departure in ((first + last) // 2, first))
    seconds = (middle.departure - first) / PHASES * course.occupancy.world.tick
    if _is_unwatched(course):
        return Slack(seconds, soonest.playthrough(), True, True, ()), soonest
    # A horizon that the tool chose is no limit on the player, so a slack that it cuts short is only a bound.
    exhaustive &= bool(course.occupancy.level.grid.horizon) or not to_the_horizon
    return Slack(
        seconds, middle.playthrough(), False, exhaustive, tightest(middle.occupancy.world, *_windows(middle))
    ), soonest


def slack_along(occupancy: Occupancy, run: Playthrough) -> float:
    """Seconds by which an unseen playthrough's own way can be run early or late, round the time at which it was."""
    if occupancy.world.has_verbs:
        return slack_of_run(occupancy, run)
    if occupancy.level.is_mission:
        return sum(leeway_of(occupancy, run)) // 2 * occupancy.world.tick
    return course_of(occupancy, run).lag / 2 * occupancy.world.tick


def _is_unwatched(course: Course) -> bool:
    first, _, to_the_horizon = course.departures
    return first == 0 and to_the_horizon and _windows(course, from_the_start=True)[1]["enemy"].max() < 0


def _roomiest(prover: Prover, best: Course) -> tuple[Course, bool]:
    """The course with the most lag, and whether a flood that could get through tried all times.

    The coarsest lattice loses up to a ninth of the player's speed and the next a twenty-fifth, so finer ones serve only
    to get through. On a padded flood's route, the way between two ticks is unseen too. A bare one's may pass closer.
    """
    level, ticks, exhaustive = prover.occupancy.level, prover.occupancy.world.poses.shape[1], False
    cheap = [step for step in prover.inner_steps if frame_of(level, step).size * ticks <= MOST_REFINED]
    steps = cheap or prover.inner_steps[:1]
    for attempt, fineness in enumerate(steps):
        if attempt > 1 and exhaustive:
            break
        pad, bare_too = fineness / 2, bool(cheap) and fineness == steps[:2][-1]
        flood = prover.inner_flood(fineness, prover.everyone, (pad, 0.0) if bare_too else (pad,))
        places, lag = _most_lag(flood, pad, max(int(best.lag) - PAD_COSTS, 0), 1 if attempt else FIRST_STEP)
        exhaustive |= flood.ticks == ticks and (places is not None or flood.route(0, pad) is not None)
        best = _better(best, places, lag)
        if bare_too:
            best = _better(best, *_most_lag(flood, 0.0, int(best.lag) + PAD_COSTS, 1))
    return best, exhaustive


def _better(best: Course, places: Array | None, lag: int) -> Course:
    if places is not None:
        best = max(best, course_through(best.occupancy, places, lag), key=_lag_of)
        if best.lag < lag - PAD_COSTS:  # a shortcut grazes something
            best = max(best, course_through(best.occupancy, places, lag, straighten=False), key=_lag_of)
    return best


def _most_lag(flood: InnerFlood, pad: float, safe: int, step: int) -> tuple[Array | None, int]:
    """The route with the most lag, if that is above `safe`, and the lag.

    It tries ever longer steps, and then halves. They grow slowly, since a flood that fails runs to the horizon.
    """
    known, unsafe, found = safe, flood.ticks, None
    while safe + 1 < unsafe:
        lag = min(safe + step, (safe + unsafe + 1) // 2)
        if (places := flood.route(lag, pad)) is None:
            unsafe = lag
        else:
            safe, found, step = lag, places, lag - known
    return found, safe


def _windows(course: Course, from_the_start: bool = False) -> tuple[Array, Array]:
    """Rows of x, y and tick along the course, and the WINDOW of each: as the course passes it, or as play begins."""
    world, stops = course.occupancy.world, course.stops
    times = np.linspace(0, stops[-1, TICK], int(stops[-1, TICK] * PLACES_PER_TICK) + 1)
    ticks = (times + course.departure / PHASES) * (not from_the_start)
    passing = np.column_stack([*(np.interp(times, stops[:, TICK], stops[:, axis]) for axis in (X, Y)), ticks])
    return passing, windows_at(world, course.occupancy.sight, passing)
