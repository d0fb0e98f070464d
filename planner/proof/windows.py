"""Safe windows: for how long a player who stood at a place would not be seen, and the places with the shortest."""

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.sightings import Leg, Sight, first_sighting
from stealthlab.engine.rules.world import World
from stealthlab.planner.proof.answers import TightPlace
from stealthlab.planner.proof.course import TICK, X, Y

WINDOW = columns(opens="i8", closes="i8", enemy="i8")  # ticks; the enemy is -1 if none closes it
LOOK_BACK = 32  # ticks at a time
MOST_PLACES = 5
LEAST_APART = 3.0  # m between the places named; or the range of the enemy, between two that it closes


def windows_at(world: World, sight: Sight, passing: Array) -> Array:
    """The WINDOW of each row of x, y and tick."""
    windows = np.empty(len(passing), WINDOW)
    _measure(world, sight, passing, windows)
    return windows


def tightest(world: World, passing: Array, windows: Array) -> tuple[TightPlace, ...]:
    places: list[TightPlace] = []
    closed = np.flatnonzero(windows["enemy"] >= 0)
    for index in closed[np.argsort((windows["closes"] - windows["opens"])[closed], kind="stable")].tolist():
        (opens, closes, enemy), (x, y, passed) = windows[index].tolist(), passing[index].tolist()
        apart = (max(LEAST_APART, world.enemies["range"][enemy] * (other.enemy == enemy)) for other in places)
        if all(np.hypot(x - other.at[0], y - other.at[1]) > least for other, least in zip(places, apart, strict=True)):
            places.append(TightPlace((x, y), passed * world.tick, opens * world.tick, closes * world.tick, enemy))
        if len(places) == MOST_PLACES:
            break
    return tuple(places)


@kernel
def _measure(world: World, sight: Sight, passing: Array, windows: Array) -> None:
    """For each row of x, y and tick, the ticks round it in which a player who stood there would not be seen."""
    last = world.poses.shape[1] - 1
    for index in range(len(passing)):
        x, y, tick, window = passing[index, X], passing[index, Y], int(passing[index, TICK]), windows[index]
        window.opens, window.enemy = 0, -1
        if tick < last:
            window.closes, window.enemy = first_sighting(
                world, sight, world.opening, Leg(x, y, float(tick), x, y, last)
            )
        until = tick - 1
        while until > 0 and not window.opens and window.enemy >= 0:
            since = max(until - LOOK_BACK, 0)
            seen_at = since
            while seen_at < until:
                seen_at, seen_by = first_sighting(world, sight, world.opening, Leg(x, y, float(seen_at), x, y, until))
                window.opens = seen_at + 1 if seen_by >= 0 else window.opens
            until = since
