"""Reachable sets: where an unseen player can be at each tick, and from where the goal can still be reached in time.

One flood runs forward from the start. Others run back from the goal, each from a deadline of its own. Any place and
tick in both lies on an unseen way, which the guide can trace. Without them, a way that needs one well-timed step aside
takes thousands of samples to find.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, starts_of
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.reachability.lattice import (
    COARSE,
    MOVE,
    NONE,
    WORD,
    Frame,
    Lattice,
    Lattices,
    flag_of,
    frame_of,
    holds,
    inner_lattice,
    source_of,
    spread,
)
from stealthlab.planner.reachability.visibility import AHEAD, mark_seen_at_ticks, visibility_of
from stealthlab.planner.styles import Style

DEADLINES = 3  # evenly spaced in proportion, up to the style's `unseen_within`
MOST_WORDS = 12_000_000  # of each flood; a level that needs more is searched without
TICKS_AT_ONCE = 64
SPARE_TICKS = 2  # in each deadline, since a link into the goal ends on a tick


class ReachableSets(NamedTuple):
    lattice: Lattice
    forward: Array  # (ticks, words) where an unseen player can be
    backward: Array  # (ticks of all deadlines, words) from where it can go on unseen, and be by the goal in time
    starts: Array  # (deadlines + 1,) into backward, the soonest first; just [0] if there are none


_NO_TICKS, _NO_WORDS = np.empty((0, 0), np.uint64), np.empty(0, np.uint64)
_NO_LATTICE = Lattice(Frame(0.0, 0.0, 0.0, 0, 0, 0, 0), np.empty(0, MOVE), _NO_TICKS, _NO_WORDS, _NO_WORDS, 0.0)
NO_SETS = ReachableSets(_NO_LATTICE, _NO_TICKS, _NO_TICKS, np.zeros(1, np.int64))


def reachable_sets_of(occupancy: Occupancy, style: Style, lattices: Lattices | None) -> ReachableSets:
    level, world, shortest = occupancy.level, occupancy.world, occupancy.walks.shortest
    if not (style.tuning.unseen_within and level.enemies and shortest) or level.is_mission:
        return NO_SETS
    ticks = min(world.poses.shape[1], MOST_WORDS // frame_of(level, COARSE).size)
    if shortest / level.player.speed > ticks * world.tick:
        return NO_SETS
    lattice, visibility = lattices(COARSE) if lattices else inner_lattice(occupancy, COARSE), visibility_of(occupancy)
    seen, forward = (np.zeros((ticks, lattice.frame.size), np.uint64) for _ in range(2))
    everyone, done, soonest, latest = np.ones(len(level.enemies), bool), 0, -1, ticks - 2
    while done <= latest + 1:
        until = min(done + TICKS_AT_ONCE, latest + 2)
        mark_seen_at_ticks(world, visibility, lattice, everyone, done, seen[done:until], np.empty(0, AHEAD))
        arrival, lost = _flood_forward(lattice, seen, forward, done, until)
        if soonest < 0 and arrival >= 0:
            soonest, latest = arrival, min(math.ceil(arrival * style.tuning.unseen_within) + SPARE_TICKS, latest)
        if lost and soonest < 0:
            break
        done = until
    if soonest < 0:
        return NO_SETS
    deadlines = np.unique(np.geomspace(soonest + 1, latest + 1, DEADLINES + 1)[1:].round().astype(np.int64))
    starts = starts_of(deadlines)
    backward = np.zeros((starts[-1], lattice.frame.size), np.uint64)
    for flood in np.split(backward, starts[1:-1]):
        _flood_backward(lattice, seen, flood)
    return ReachableSets(lattice, forward[: latest + 1], backward, starts)


@inlined
def _by_the_goal(lattice: Lattice, seen: Array, tick: int, word: int) -> np.uint64:
    return lattice.goal[word] & ~(seen[tick, word] | seen[tick + 1, word])


@kernel
def _flood_forward(lattice: Lattice, seen: Array, forward: Array, first: int, until: int) -> tuple[int, bool]:
    """Returns the first tick at which the player can be by the goal, or -1; and whether there is nowhere left to be."""
    start, arrival = lattice.frame.start, -1
    for tick in range(first, until):
        if tick == 0:
            forward[0, start // WORD] = flag_of(start) & ~seen[0, start // WORD]
            continue
        there = NONE
        for word in range(forward.shape[1]):
            there |= forward[tick - 1, word] & _by_the_goal(lattice, seen, tick - 1, word)
        arrival = tick - 1 if there and arrival < 0 else arrival
        if not spread(lattice, forward[tick - 1], seen[tick], seen[tick], forward[tick]):
            return arrival, True
    return arrival, False


@kernel
def _flood_backward(lattice: Lattice, seen: Array, backward: Array) -> None:
    """Every move can be made either way, so the set spreads back in time just as it does forward."""
    for tick in range(len(backward) - 1, -1, -1):
        if tick + 1 < len(backward):
            spread(lattice, backward[tick + 1], seen[tick], seen[tick], backward[tick])
        for word in range(backward.shape[1]):
            backward[tick, word] |= _by_the_goal(lattice, seen, tick, word)


@inlined
def step_into(lattice: Lattice, places: Array, bit: int, last: int) -> int:
    """The move that takes a point into a set, or -1. Staying comes first, then the last move, then the longest."""
    if holds(places, bit):
        return 0
    allowed, flag = lattice.allowed[bit // WORD], flag_of(bit)
    if allowed[last] & flag and holds(places, source_of(lattice.moves[last], bit)):
        return last
    for index in range(len(lattice.moves) - 1, 0, -1):
        if allowed[index] & flag and holds(places, source_of(lattice.moves[index], bit)):
            return index
    return -1
