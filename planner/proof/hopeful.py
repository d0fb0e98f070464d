"""The sweep that errs in the player's favour at every point. If it does not reach the goal, nobody does unseen.

A square drops out only if it is seen all over, or if every way into it crosses an enemy's centre line. For the latter,
each square ahead of an enemy is *barred* on a side of the line if no unseen player in it can be on that side. A player
on one side cannot have come from a square barred on that side, and a square barred on both is empty.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Array
from engine.compiled import inlined, kernel
from engine.rules.vision import sees
from engine.rules.world import World
from engine.tolerances import INSTANT
from planner.grid.occupancy import Occupancy
from planner.proof.answers import Front
from planner.proof.fronts import frames_apart, front_of, ticks_at_once
from planner.search.batch import Stop
from planner.sweep.lattice import NONE, WORD, Lattice, flag_of
from planner.sweep.shading import AHEAD, Shading, most_ahead, shade
from planner.sweep.spreading import reached, spread


class _Outcome(IntEnum):
    GOING = 0
    THROUGH = 1
    DIED_OUT = 2


class _Sweep(NamedTuple):
    """Each table is held twice: for even ticks, and for odd."""

    fronts: Array  # (2, words)
    barred: Array  # (2, n) AHEAD, whose `left` and `right` become the squares barred on that side
    starts: Array  # (2, enemies + 1) into barred
    seen: Array  # scratch
    goal_words: Array
    frames: Array  # the front at every so many ticks
    every: int


def may_get_through(
    occupancy: Occupancy, shading: Shading, lattice: Lattice, living: Array, stop: Stop
) -> tuple[bool, Front]:
    """False is a proof that the living enemies, the walls and the horizon close the way. A stop gives True."""
    world, frame, ticks = occupancy.world, lattice.frame, occupancy.world.poses.shape[1]
    every = frames_apart(frame, ticks)
    sweep = _Sweep(
        np.zeros((2, frame.size), np.uint64),
        np.empty((2, most_ahead(world, frame)), AHEAD),
        np.zeros((2, len(living) + 1), np.int64),
        np.zeros(frame.size, np.uint64),
        np.flatnonzero(lattice.goal),
        np.zeros((math.ceil(ticks / every), frame.size), np.uint64),
        every,
    )
    outcome, tick = _Outcome.GOING, 0
    while outcome == _Outcome.GOING and tick < ticks and not stop.is_set():
        until = min(tick + ticks_at_once(frame), ticks)
        outcome, tick = _advance(world, shading, lattice, living, occupancy.level.player.start, sweep, tick, until)
    through = outcome == _Outcome.THROUGH or stop.is_set()
    return through, front_of(frame, sweep.frames[: max(math.ceil(tick / every), 1)], every * world.tick)


@inlined
def _bar(lattice: Lattice, front: Array, earlier: Array, entries: Array, after: Array) -> None:
    """Turn one enemy's entries into what is barred, given what was a tick earlier."""
    for on_left in (True, False):
        for entry in earlier:  # out of the front for a moment
            if on_left:
                entry.left &= front[entry.word]
            else:
                entry.right &= front[entry.word]
            front[entry.word] ^= entry.left if on_left else entry.right
        for entry in entries:
            touching = entry.left if on_left else entry.right
            barred = entry.squares & ~reached(lattice, front, entry.word, entry.squares & touching & after[entry.word])
            if on_left:
                entry.left = barred
            else:
                entry.right = barred
        for entry in earlier:
            front[entry.word] |= entry.left if on_left else entry.right
    for entry in entries:
        after[entry.word] &= ~(entry.left & entry.right)


@inlined
def _step(world: World, shading: Shading, lattice: Lattice, living: Array, sweep: _Sweep, tick: int) -> bool:
    now, before = tick & 1, 1 - (tick & 1)
    starts, earlier_starts, front, after = (
        sweep.starts[now],
        sweep.starts[before],
        sweep.fronts[before],
        sweep.fronts[now],
    )
    for word in range(len(sweep.seen)):
        sweep.seen[word] = NONE
    for enemy in range(len(living)):
        starts[enemy + 1] = starts[enemy]
        if living[enemy]:
            starts[enemy + 1] += shade(
                world, shading, lattice, enemy, tick, sweep.seen, sweep.barred[now, starts[enemy] :]
            )
    anywhere = spread(lattice, front, sweep.seen, sweep.seen, after)
    for enemy in range(len(living)):
        # The sides are known apart only over a smooth turn that is small enough. NaN fails this too.
        steady = abs(world.poses[enemy, tick].turn) <= math.pi - 2 * shading.ahead[enemy] + INSTANT
        earlier = sweep.barred[before, earlier_starts[enemy] : earlier_starts[enemy + steady]]
        _bar(lattice, front, earlier, sweep.barred[now, starts[enemy] : starts[enemy + 1]], after)
    return anywhere


@kernel
def _advance(
    world: World,
    shading: Shading,
    lattice: Lattice,
    living: Array,
    start: tuple[float, float],
    sweep: _Sweep,
    first: int,
    until: int,
) -> tuple[_Outcome, int]:
    """Returns how the sweep stands, and the first tick that it has not done."""
    for tick in range(first, until):
        front = sweep.fronts[tick & 1]
        if tick == 0:
            for enemy in range(len(living)):
                if living[enemy] and sees(world, enemy, tick, start[0], start[1], start[0], start[1]):
                    return _Outcome.DIED_OUT, 1
            front[lattice.frame.start // WORD] = flag_of(lattice.frame.start)
        elif not _step(world, shading, lattice, living, sweep, tick):
            return _Outcome.DIED_OUT, tick + 1
        if tick % sweep.every == 0:
            for word in range(len(front)):
                sweep.frames[tick // sweep.every, word] = front[word]
        time_left = tick * world.tick + INSTANT < world.horizon  # to slip into the goal before the next look
        for word in sweep.goal_words:
            if reached(lattice, front, word, lattice.goal[word]) if time_left else front[word] & lattice.goal[word]:
                return _Outcome.THROUGH, tick + 1
    return _Outcome.GOING, until
