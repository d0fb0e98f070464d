"""The slack of a mission and of each of its legs, in whole ticks, since an action begins on one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import LegSlack, Slack
from stealthlab.planner.proof.missions.inner import Chance, MissionFlood
from stealthlab.planner.proof.missions.mission import Action
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.missions.ways import (
    WHOLE_WITHIN,
    Leg,
    delayed,
    leeway_of,
    legs_of,
    played,
    safe_delays,
    under_steady_facts,
)
from stealthlab.planner.proof.windows import WINDOW, tightest, windows_at

MOST_ITINERARIES = 3
MOST_TRIAL_WORK = 8_000_000  # words, for one lag
MOST_WORK = 60_000_000  # words, for the whole, and as many again for all legs
Found = TypeVar("Found")


def roomiest_way(prover: MissionProver, known: Sequence[Playthrough]) -> Playthrough:
    """For a player who never sneaks, and must never be in sight. It does the actions of one that is known."""
    occupancy = prover.occupancy
    best = max(known, key=lambda run: sum(leeway_of(occupancy, run)))
    if prover.inner_steps and not _is_unwatched(occupancy, best):
        return _roomiest(prover, prover.flood(prover.inner_steps[0], prover.everyone), known, best)
    return best


def mission_slack(prover: MissionProver, known: Sequence[Playthrough]) -> tuple[Slack, Playthrough]:
    """And its route at the first safe departure."""
    occupancy, tick = prover.occupancy, prover.occupancy.world.tick
    flood = prover.flood(prover.inner_steps[0], prover.everyone) if prover.inner_steps else None
    best = roomiest_way(prover, known)
    early, late = leeway_of(occupancy, best)
    soonest, unwatched = delayed(occupancy, best, -early), _is_unwatched(occupancy, best)
    route = soonest if unwatched else delayed(occupancy, best, (late - early) // 2)
    legs, limit = legs_of(occupancy, route), flood.work + MOST_WORK if flood else 0
    names = ["start", *(_action_of(prover, leg).name for leg in legs)]
    slacks = []
    for leg, since, until in zip(legs, names, names[1:], strict=False):
        lag, is_free = _leg_lag(prover, flood if flood and flood.work < limit else None, route, leg)
        slacks.append(LegSlack(since, until, leg.begins * tick, leg.ends * tick, lag // 2 * tick, is_free or unwatched))
    places = () if unwatched else tightest(occupancy.world, *_windows(occupancy, legs))
    return Slack((early + late) // 2 * tick, route, unwatched, unwatched, places, tuple(slacks)), soonest


def _most_lag(attempt: Callable[[int], Found | None], safe: int, unsafe: int) -> tuple[Found | None, int]:
    """What is found with the most lag between two, by halves, and that lag."""
    best, lag = None, unsafe - 1
    while safe + 1 < unsafe:
        if (found := attempt(lag)) is None:
            unsafe = lag
        else:
            best, safe = found, lag
        lag = (safe + unsafe) // 2
    return best, safe


def _roomiest(
    prover: MissionProver, flood: MissionFlood, known: Sequence[Playthrough], best: Playthrough
) -> Playthrough:
    """A way that is safe for more than the longest lap is safe at any time, so no more is asked."""
    occupancy, limit = prover.occupancy, flood.work + MOST_WORK

    def lag_of(run: Playthrough) -> int:
        return sum(leeway_of(occupancy, run))

    def attempt(itinerary: Sequence[Action], lag: int) -> Chance | None:
        return next(flood.ways(flood.start(), itinerary, True, lag, 1, min(MOST_TRIAL_WORK, limit - flood.work)), None)

    for itinerary in list(dict.fromkeys(map(prover.itinerary_of, known)))[:MOST_ITINERARIES]:
        last, lag = _most_lag(partial(attempt, itinerary), min(lag_of(best), flood.lap), flood.lap + 2)
        for straight in (True, False) if last else ():
            if (
                last
                and lag_of(best) < lag + straight
                and (run := played(occupancy, flood.stages(last, lag, straight), prover.everyone))
            ):
                best = max(run, best, key=lag_of)
    return best


def _action_of(prover: MissionProver, leg: Leg) -> Action:
    return next((action for action in prover.mission.actions if action.row == leg.action), prover.mission.goal)


def _leeway(occupancy: Occupancy, leg: Leg) -> tuple[int, int, bool]:
    """The ticks by which a leg alone can be earlier and later, and whether nobody ever watches it."""
    latest = int(occupancy.world.horizon / occupancy.world.tick - leg.ends + WHOLE_WITHIN)
    early, late = (
        safe_delays(occupancy, leg.stretches, -1, leg.begins),
        safe_delays(occupancy, leg.stretches, 1, latest),
    )
    is_free = (early, late) == (leg.begins, latest) and (_windows(occupancy, [leg], True)[1]["enemy"] < 0).all()
    return early, late, bool(is_free)


def _is_unwatched(occupancy: Occupancy, run: Playthrough) -> bool:
    return all(_leeway(occupancy, leg)[2] for leg in legs_of(occupancy, run))


def _leg_lag(prover: MissionProver, flood: MissionFlood | None, route: Playthrough, leg: Leg) -> tuple[int, bool]:
    """Of the route's own way, or of a roomier one from the same place, with as long left on each timer."""
    occupancy, action = prover.occupancy, _action_of(prover, leg)
    early, late, is_free = _leeway(occupancy, leg)
    if is_free or not flood:
        return early + late, is_free
    x, y, _ = route.at(leg.begins * occupancy.world.tick)
    lapses = list(enumerate(leg.stretches[0].row[occupancy.world.facts.first_column + 1 :: 2].tolist()))
    held = sum(1 << fact for fact, tick in lapses if tick == FOR_GOOD)
    timers = tuple((1 << fact, tick - early) for fact, tick in lapses if leg.begins < tick < FOR_GOOD)

    def attempt(lag: int) -> Chance | None:
        source = flood.source_at((x, y), leg.begins - early, held, timers, lag)
        return next(flood.ways(source, [action], True, lag, 1, MOST_TRIAL_WORK), None) if source else None

    return _most_lag(attempt, early + late, flood.lap + 2)[1], False


def _windows(occupancy: Occupancy, legs: Sequence[Leg], from_the_start: bool = False) -> tuple[Array, Array]:
    """Rows of x, y and tick, and the WINDOW of each under the facts that hold as it is passed."""
    passing, windows = [np.empty((0, 3))], [np.empty(0, WINDOW)]
    for stretch in (stretch for leg in legs for stretch in leg.stretches):
        for row, looks in under_steady_facts(occupancy.world, stretch):
            passing.append(np.column_stack([looks["x"], looks["y"], looks["tick"] * (not from_the_start)]))
            windows.append(windows_at(occupancy.world._replace(opening=row), occupancy.sight, passing[-1]))
    return np.vstack(passing), np.concatenate(windows)
