"""The flood that errs in the player's favour at every point. If it does not reach the goal, nobody does unseen.

A square drops out only if it is seen all over, or if every way into it crosses an enemy's centre line. For the latter,
each square ahead of an enemy is *barred* on a side of the line if no unseen player in it can be on that side. A player
on one side cannot have come from a square barred on that side, and a square barred on both is empty.
"""

import hashlib
import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.rules.world import Layout, World
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.proof.fronts import frames_apart, front_of, ticks_at_once
from stealthlab.planner.reachability.lattice import NONE, WORD, Lattice, flag_of, reached, spread
from stealthlab.planner.reachability.visibility import AHEAD, Visibility, mark_seen, most_ahead
from stealthlab.planner.search.batch import Stop


class Progress(IntEnum):
    GOING = 0
    THROUGH = 1
    DIED_OUT = 2


class _Tables(NamedTuple):
    """The first three are held twice: for even ticks, and for odd."""

    fronts: Array  # (2, words)
    barred: Array  # (2, n) AHEAD, whose `left` and `right` become the squares barred on that side
    starts: Array  # (2, enemies + 1) into barred
    seen: Array  # scratch
    near: Array  # (enemies,) scratch: who might see a part of the front
    ever: Array  # every place that a front has held
    goal_words: Array
    frames: Array  # the front at every so many ticks, for as long as there is room
    every: int
    start: tuple[float, float]  # m
    time_limit: float  # s


class Flood:
    """It keeps only the latest front, so it can go on for any time. On an inner lattice it tells when a way arrives."""

    def __init__(self, layout: Layout, visibility: Visibility, lattice: Lattice, living: Array, stop: Stop) -> None:
        world, frame, ticks = layout.world, lattice.frame, layout.world.poses.shape[1]
        self._layout = layout
        self._visibility = visibility
        self._lattice = lattice
        self._living = living
        self._stop = stop
        self.progress, self.ticks, self.last_growth = Progress.GOING, 0, 0  # ticks done; the last to take new ground
        every = frames_apart(frame, ticks)
        self._tables = _Tables(
            np.zeros((2, frame.size), np.uint64),
            np.zeros((2, most_ahead(world, frame)), AHEAD),
            np.zeros((2, len(living) + 1), np.int64),
            np.zeros(frame.size, np.uint64),
            np.zeros(len(living), bool),
            np.zeros(frame.size, np.uint64),
            np.flatnonzero(lattice.goal),
            np.zeros((math.ceil(ticks / every), frame.size), np.uint64),
            every,
            layout.level.player.start,
            layout.level.grid.horizon or math.inf,
        )
        self.ever = self._tables.ever

    @property
    def is_going(self) -> bool:
        return self.progress == Progress.GOING and not self._stop.is_set()

    def run_until(self, tick: int) -> None:
        """Go on among the level's own patrols."""
        world = self._layout.world
        self.run_through(world, self._visibility, self.ticks, min(tick, world.poses.shape[1] - 1))
        while self.is_going and self.ticks < tick:
            count = min(tick - self.ticks, ticks_at_once(self._lattice.frame))
            times = np.arange(self.ticks - 1, self.ticks + count + 1) * world.tick  # a turn needs the ticks each side
            self.run_through(
                world._replace(poses=poses_at(self._layout.patrols, times.clip(0))), self._visibility, 1, count + 1
            )

    def run_through(self, world: World, visibility: Visibility, first: int, until: int) -> None:
        """Go on for a tick with each of these columns of the world's poses."""
        while self.is_going and first < until:
            count = min(until - first, ticks_at_once(self._lattice.frame))
            self.progress, self.ticks, grew = _advance(
                world, visibility, self._lattice, self._living, self._tables, self.ticks, first, count
            )
            first, self.last_growth = first + count, max(grew, self.last_growth)

    def digest(self) -> bytes:
        """Of all that the next tick depends on."""
        tables, now = self._tables, (self.ticks - 1) & 1
        parts = tables.fronts[now], tables.starts[now], tables.barred[now, : tables.starts[now, -1]]
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()

    def front(self) -> Front:
        tables = self._tables
        frames = tables.frames[: max(math.ceil(self.ticks / tables.every), 1)]
        return front_of(self._lattice.frame, frames, tables.every * self._layout.world.tick, self.ever)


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
def step(
    world: World, visibility: Visibility, lattice: Lattice, living: Array, flood: Any, now: int, tick: int
) -> bool:
    """`flood` has the first four of _Tables. `now` is the half of them to fill, and `tick` the column of the poses."""
    before = 1 - now
    starts = flood.starts[now]
    earlier_starts = flood.starts[before]
    front = flood.fronts[before]
    after = flood.fronts[now]
    for word in range(len(flood.seen)):
        flood.seen[word] = NONE
    for enemy in range(len(living)):
        starts[enemy + 1] = starts[enemy]
        if living[enemy]:
            starts[enemy + 1] += mark_seen(
                world, visibility, lattice, enemy, tick, flood.seen, flood.barred[now, starts[enemy] :]
            )
    anywhere = spread(lattice, front, flood.seen, flood.seen, after)
    for enemy in range(len(living)):
        # The sides are known apart only over a smooth turn that is small enough. NaN fails this too.
        steady = abs(world.poses[enemy, tick].turn) <= math.pi - 2 * visibility.ahead[enemy] + INSTANT
        earlier = flood.barred[before, earlier_starts[enemy] : earlier_starts[enemy + steady]]
        _bar(lattice, front, earlier, flood.barred[now, starts[enemy] : starts[enemy + 1]], after)
    return anywhere


@inlined
def _is_near(world: World, lattice: Lattice, enemy: int, tick: int, front: Array) -> bool:
    """Whether a move from the front might end within an enemy's reach."""
    frame, pose = lattice.frame, world.poses[enemy, tick]
    x, y = (pose.x - frame.left) / frame.spacing, (pose.y - frame.top) / frame.spacing
    reach = world.enemies[enemy].reach / frame.spacing + frame.reach + 1
    for row in range(int(max(y - reach, 0)), int(min(y + reach + 1, frame.rows))):
        for column in range(int(max(x - reach, 0) / WORD), int(min((x + reach) / WORD + 1, frame.words))):
            if front[row * frame.words + column]:
                return True
    return False


@kernel
def _advance(
    world: World,
    visibility: Visibility,
    lattice: Lattice,
    living: Array,
    flood: _Tables,
    done: int,
    column: int,
    count: int,
) -> tuple[Progress, int, int]:
    """Returns how the flood stands, how many ticks it has done in all, and the last of these to take new ground."""
    (x, y), grew = flood.start, 0
    for tick in range(done, done + count):
        front = flood.fronts[tick & 1]
        if tick == 0:
            for enemy in range(len(living)):
                if living[enemy] and sees(world, world.opening, enemy, column, x, y, x, y):
                    return Progress.DIED_OUT, 1, grew
            front[lattice.frame.start // WORD] = flag_of(lattice.frame.start)
        else:
            now = column + tick - done
            for enemy in range(len(living)):
                flood.near[enemy] = living[enemy] and _is_near(world, lattice, enemy, now, flood.fronts[~tick & 1])
            if not step(world, visibility, lattice, flood.near, flood, tick & 1, now):
                return Progress.DIED_OUT, tick + 1, grew
        new = NONE
        for word in range(len(front)):
            new |= front[word] & ~flood.ever[word]
            flood.ever[word] |= front[word]
        grew = tick if new else grew
        if tick % flood.every == 0 and tick // flood.every < len(flood.frames):
            for word in range(len(front)):
                flood.frames[tick // flood.every, word] = front[word]
        # An outer player may slip into the goal before the next look. An inner lattice's goal allows for that already.
        slips = lattice.margin < 0 and tick * world.tick + INSTANT < flood.time_limit
        for word in flood.goal_words:
            if reached(lattice, front, word, lattice.goal[word]) if slips else front[word] & lattice.goal[word]:
                return Progress.THROUGH, tick + 1, grew
    return Progress.GOING, done + count, grew
