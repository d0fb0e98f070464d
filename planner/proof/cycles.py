"""Showing that the player is held back for all time, and not only for as long as a flood has run.

A flood that gains no more ground suggests an invariant: the player never leaves that ground, grown by a few moves.
Each *cycle*, a group of enemies who repeat together, is flooded by itself within it, until the front repeats too. What
it never lets the player reach is taken away before the next cycle. If no move from what is left leads out or into the
goal, the invariant holds. So patrols of unrelated periods can each close a way of their own.

A lap that is no whole number of ticks is looked at in ever different poses. Each tick of its cycle then stands for a
whole tick of the lap, and sees only what the enemy sees all through that.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.level import limits
from stealthlab.engine.rules.patrol import Patrols, poses_at
from stealthlab.engine.rules.world import Layout, World
from stealthlab.engine.tolerances import EYE_GAP, INSTANT
from stealthlab.planner.proof.outer import Flood, Progress
from stealthlab.planner.reachability.lattice import WORD, Lattice, spread
from stealthlab.planner.reachability.visibility import BLUR, Visibility, visibility_of
from stealthlab.planner.search.batch import Stop

ROOM = 4  # moves that the ground is grown by, since a cycle by itself holds the player back a little less
MOST_LAPS_ALONE, MOST_LAPS_TOGETHER = 3, 12  # that an enemy may take to be in step with the ticks again
LEAST_BETWEEN_CHECKS = 32  # ticks
MOST_REPEATS = 12  # of a cycle after the front has last gained ground, for it to repeat
MOST_WORK = 150_000_000  # words, over all ticks of all cycles: a few seconds' work
NOWHERE = -3 * limits.MOST_COORDINATE  # m: an enemy who is put there sees nothing


class Cycle(NamedTuple):
    members: Array  # (enemies,) bool
    period: float  # ticks: whole, unless it is the one lap of all who move


def is_trapped(
    layout: Layout, visibility: Visibility, lattice: Lattice, living: Array, ground: Array, stop: Stop
) -> bool:
    """True proves that the living enemies keep the player from the goal for ever. `ground` is what a flood reached."""
    bounds = ground
    for _ in range(ROOM):
        bounds = one_move_from(lattice, bounds)
    within = lattice._replace(allowed=lattice.allowed.copy(), goal=np.zeros_like(lattice.goal))
    within.allowed[:, 0] &= bounds
    ticks_left = MOST_WORK // lattice.frame.size
    for cycle in cycles_of(layout, living, _near(layout, lattice, bounds & ~ground), ticks_left):
        flood = Flood(layout, visibility, within, cycle.members, stop)
        if _run_until_repeat(flood, layout, visibility, cycle, ticks_left):
            within.allowed[:, 0] &= flood.ever
            if not (one_move_from(lattice, flood.ever) & (~bounds | lattice.goal)).any():
                return True
        if (ticks_left := ticks_left - flood.ticks) <= 0 or stop.is_set():
            break
    return False


def one_move_from(lattice: Lattice, places: Array) -> Array:
    after = np.zeros_like(places)
    _spread_unwatched(lattice, places, np.zeros_like(places), after)
    return after


@kernel
def _spread_unwatched(lattice: Lattice, places: Array, nothing: Array, after: Array) -> None:
    spread(lattice, places, nothing, nothing, after)


def _near(layout: Layout, lattice: Lattice, places: Array) -> Array:
    """(enemies,) whether each may ever be within its reach of the words that hold any of these places."""
    frame, keys = lattice.frame, layout.patrols.keyframes
    rows, columns = np.divmod(np.flatnonzero(places), frame.words)
    left, y, width = frame.left + columns * WORD * frame.spacing, frame.top + rows * frame.spacing, WORD * frame.spacing
    near = []
    for schedule, reach in zip(layout.patrols.schedules, layout.world.enemies["reach"], strict=True):
        xs, ys = (keys[axis][schedule["first"] : schedule["last"] + 1] for axis in "xy")
        across = (left + width >= xs.min() - reach) & (left <= xs.max() + reach)
        near.append((across & (y >= ys.min() - reach) & (y <= ys.max() + reach)).any())
    return np.array(near, bool)


def _laps(layout: Layout) -> Array:
    """(enemies,) ticks that the repeating lap takes; 0 for one who ends up standing still."""
    laps = []
    for schedule in layout.patrols.schedules:
        keys = layout.patrols.keyframes[schedule["cycle"] : schedule["last"] + 1]
        moves = any(np.ptp(keys[column]) for column in ("x", "y", "facing"))
        laps.append(moves * np.ptp(keys["time"]) / layout.world.tick)
    return np.array(laps)


def _whole_period(lap: float, most_laps: int, tick: float) -> int | None:
    """The ticks of the fewest laps that take a whole number of them."""
    ratio = Fraction(lap).limit_denominator(most_laps)
    return ratio.numerator if ratio and abs(ratio - lap) * tick < INSTANT / most_laps else None


def cycles_of(layout: Layout, living: Array, near: Array, longest: int) -> Iterator[Cycle]:
    """The cheapest first. Those who stand still belong to every cycle."""
    laps, tick = _laps(layout), layout.world.tick
    still, moving = living & (laps == 0), living & near & (laps > 0)
    apart, left = [], moving.copy()
    while left.any():
        lap = laps[left].min()
        alike = moving & (np.abs(laps - lap) * tick < INSTANT)
        if lap >= 1:  # a shorter one is all blur
            apart.append(Cycle(still | alike, _whole_period(lap, MOST_LAPS_ALONE, tick) or lap))
        left &= ~alike
    yield from [Cycle(still, 1)] * bool(still.any() or not apart)
    yield from apart
    yield from apart[:-1]  # again, on what the later ones have left
    together = Cycle(still, 1)
    for enemy in np.flatnonzero(moving)[np.argsort(laps[moving], kind="stable")]:
        period = _whole_period(laps[enemy], MOST_LAPS_TOGETHER, tick)
        if period and (period := math.lcm(period, int(together.period))) <= longest // 4:
            together = Cycle(together.members | (np.arange(len(laps)) == enemy), period)
    if (together.members & moving).any() and [together.period] != [cycle.period for cycle in apart]:
        yield together


def lead_in_of(layout: Layout, cycle: Cycle) -> int:
    """The tick by which all its members are on their repeating laps."""
    keys, schedules = layout.patrols.keyframes, layout.patrols.schedules[cycle.members]
    settled = (keys["time"][schedules["cycle"]] - schedules["offset"]).max(initial=0)
    return math.ceil(settled / layout.world.tick) + 2


def _run_until_repeat(flood: Flood, layout: Layout, visibility: Visibility, cycle: Cycle, most_ticks: int) -> bool:
    """Whether the flood has then reached all that it ever will."""
    lead_in = lead_in_of(layout, cycle)
    if lead_in + cycle.period > most_ticks:
        return False
    flood.run_until(lead_in)
    is_whole, laps = cycle.period % 1 == 0, math.ceil(LEAST_BETWEEN_CHECKS / cycle.period)
    blurred = None if is_whole else blurred_lap(layout, cycle, lead_in)
    earlier: list[bytes] = []
    patience = MOST_REPEATS * laps * (cycle.period + 2)
    while flood.is_going and flood.ticks < min(most_ticks, max(flood.last_growth, lead_in) + patience):
        if (digest := flood.digest()) in earlier:
            return True
        earlier.append(digest)
        if blurred:
            for _ in range(laps):
                flood.run_through(*blurred, 0, blurred[0].poses.shape[1])
        else:
            flood.run_until(flood.ticks + laps * int(cycle.period))
    return flood.progress == Progress.DIED_OUT


def blurred_lap(layout: Layout, cycle: Cycle, begins: int) -> tuple[World, Visibility]:
    """One lap from a tick on, whose poses hold for every later lap too.

    A lap holds its whole ticks, or one more. So the last pose takes in the odd share of a tick and stands twice, which
    is no less than the player has in either case.
    """
    world, whole = layout.world, int(cycle.period)
    lows = np.append(np.arange(whole), whole - 1.0)
    highs = np.append(np.arange(1, whole), [cycle.period] * 2)
    lows, highs = ((begins + ends) * world.tick for ends in (lows, highs))
    poses = poses_at(layout.patrols, (lows + highs) / 2)
    blur = np.zeros(poses.shape, BLUR)
    for enemy in np.flatnonzero(cycle.members & (_laps(layout) > 0)).tolist():
        blur["drift"][enemy], blur["spread"][enemy] = _strays(layout.patrols, enemy, lows, highs)
    # The sides of a centre line are known apart only while it does not turn.
    poses["turn"] = np.where(blur["spread"] + np.roll(blur["spread"], 1, axis=1) > 0, math.nan, 0.0)
    # A line that clears walls this much thicker is clear from wherever the eye truly is.
    thicker = layout.regions.opaque.buffer(blur["drift"].max() + INSTANT, join_style="mitre")
    too_near = shapely.dwithin(thicker, shapely.points(poses["x"], poses["y"]), 2 * EYE_GAP)
    poses["y"][too_near & (world.enemies["stride"] > 0)[:, None]] = NOWHERE
    return world._replace(poses=poses), visibility_of(layout, thicker)._replace(blur=blur)


def _strays(patrols: Patrols, enemy: int, lows: Array, highs: Array) -> Iterator[Array]:
    """The most metres, and then radians, that an enemy on its repeating lap is from the middle of each span of time."""
    schedule = patrols.schedules[enemy]
    keys = patrols.keyframes[schedule["cycle"] : schedule["last"] + 1]
    times, lap = keys["time"] - keys["time"][0], np.ptp(keys["time"])
    for steps in (np.hypot(np.diff(keys["x"]), np.diff(keys["y"])), np.radians(np.abs(np.diff(keys["facing"])))):
        so_far, marks = np.append(0, steps.cumsum()), []
        for time in (lows - 2 * INSTANT, (lows + highs) / 2, highs + 2 * INSTANT):
            laps, since = np.divmod(time + schedule["offset"] - keys["time"][0], lap)
            marks.append(laps * so_far[-1] + np.interp(since, times, so_far))
        # A turn made at once, just at the middle, may have been counted on either side.
        yield np.where(np.diff(times)[steps > 0].all(), np.diff(marks, axis=0).max(axis=0), marks[2] - marks[0])
