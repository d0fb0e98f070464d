"""The flood that errs against the player. Each way that it finds to the goal is an unseen playthrough."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.proof.changes import GOING, Sparse, Tables, follow, pack, sparse_for, tables_for, toggle
from stealthlab.planner.proof.fronts import frames_apart, front_of, ticks_at_once
from stealthlab.planner.reachability.lattice import NONE, WORD, Lattice, flag_of, holds, place_of, source_of, spread
from stealthlab.planner.reachability.visibility import AHEAD, Visibility, mark_seen_at_ticks
from stealthlab.planner.search.batch import Stop

DIAGONAL_EXTRA = 0.42  # spacings, so that a pad of one takes in the corners
SPARE_STRIDES = 2  # more than any pad
MOST_KEPT = 45_000_000  # words, over all ticks


class InnerFlood:
    def __init__(
        self,
        occupancy: Occupancy,
        visibility: Visibility,
        lattice: Lattice,
        living: Array,
        stop: Stop,
        pads: tuple[float, ...],
    ) -> None:
        """A route keeps one of the `pads`, in spacings, clear of what is seen."""
        self._world, self._visibility, self._lattice, self._living = occupancy.world, visibility, lattice, living
        self._stop, self._at_once, size = stop, ticks_at_once(lattice.frame), lattice.frame.size
        self.ticks = min(self._world.poses.shape[1], MOST_KEPT // size)  # that it has room for
        self._seen, self._changes = {pad: sparse_for(self.ticks, size) for pad in pads}, sparse_for(self.ticks, size)
        self._player, self._marked, self._flooded = occupancy.level.player, 0, 0

    def route(self, lag: int = 0, pad: float = 0.0) -> Array | None:
        """(ticks, 2) the places of the earliest route that can dash to the goal, however late up to a lag; or None."""
        ticks, flood = self.ticks - 1 - lag, tables_for(self._lattice, lag, self._changes)
        self._flooded, end = 0, GOING
        while end == GOING and self._flooded < ticks:
            until = min(self._flooded + self._at_once, ticks)
            self._mark_seen(until + lag)
            if self._stop.is_set():
                break
            end, self._flooded = follow(self._lattice, self._seen[pad], lag, flood, self._flooded, until)
        if end < 0:
            return None
        places = np.empty((self._flooded, 2))
        _trace_changes(self._lattice, flood, end, places)
        return places

    def front(self) -> Front:
        """That of the latest `route`."""
        frame, flooded = self._lattice.frame, max(self._flooded, 1)
        every, ever = frames_apart(frame, flooded), np.zeros(frame.size, np.uint64)
        frames = np.zeros((math.ceil(flooded / every), frame.size), np.uint64)
        _replay(self._changes, flooded, every, np.zeros_like(ever), frames, ever)
        return front_of(frame, frames, every * self._world.tick, ever)

    def _mark_seen(self, until: int) -> None:
        lattice = self._lattice
        while self._marked < until and not self._stop.is_set():
            part = np.zeros((min(self._at_once, self.ticks - self._marked), lattice.frame.size), np.uint64)
            watching = self._living & self._within_a_run(self._marked, self._marked + len(part))
            mark_seen_at_ticks(self._world, self._visibility, lattice, watching, self._marked, part, np.empty(0, AHEAD))
            for pad, seen in self._seen.items():
                pack(lattice, part, _widths_of(pad), np.zeros_like(part[0]), seen, self._marked)
            self._marked += len(part)

    def _within_a_run(self, first: int, until: int) -> Array:
        """(enemies,) whether each might see, at one of these ticks, a player who had run straight at it."""
        (x, y), poses = self._player.start, self._world.poses[:, first:until]
        gaps = np.hypot(poses["x"] - x, poses["y"] - y).min(axis=1) - self._world.enemies["reach"]
        return np.asarray(gaps <= (until + SPARE_STRIDES) * self._player.speed * self._world.tick)


def _widths_of(pad: float) -> Array:
    """Half of each row of a disc, from its middle outwards. A pad of 0 has none."""
    radius = pad + DIAGONAL_EXTRA
    return np.sqrt(radius**2 - np.arange(radius if pad else 0) ** 2).astype(np.int64)


@kernel
def _replay(changes: Sparse, ticks: int, every: int, front: Array, frames: Array, ever: Array) -> None:
    for tick in range(ticks):
        toggle(front, changes, tick)
        for change in changes.entries[changes.starts[tick] : changes.starts[tick + 1]]:
            ever[change.word] |= change.bits
        for word in range(0 if tick % every else len(front)):
            frames[tick // every, word] = front[word]


@kernel
def advance(lattice: Lattice, barred: Array, fronts: Array, first: int) -> None:
    """Fill the fronts from a tick on, each from the one before."""
    for tick in range(first, len(fronts)):
        if not spread(lattice, fronts[tick - 1], barred[tick], barred[tick], fronts[tick]):
            break


@inlined
def _move_to(lattice: Lattice, bit: int, before: Array, first_reached: Array, last: Row) -> Row:
    """From the point of the front before that was first reached, by the move most like the last."""
    moves, best, chosen = lattice.moves, (MOST_KEPT, 0), 0
    for index in range(len(moves)):
        move, source = moves[index], source_of(moves[index], bit)
        if lattice.allowed[bit // WORD, index] & flag_of(bit) and holds(before, source):
            swerve = 1 + (move.dx - last.dx) ** 2 + (move.dy - last.dy) ** 2 if index else 0
            if (first_reached[source], swerve) < best:
                best, chosen = (first_reached[source], swerve), index
    return moves[chosen]


@kernel
def _trace_changes(lattice: Lattice, flood: Tables, bit: int, places: Array) -> None:
    """Fill `places` from the end, undoing the flood."""
    last = lattice.moves[0]
    for tick in range(len(places) - 1, -1, -1):
        places[tick, 0], places[tick, 1] = place_of(lattice.frame, bit)
        toggle(flood.front, flood.changes, tick)
        last = _move_to(lattice, bit, flood.front, flood.first_reached, last)
        bit = source_of(last, bit)


@inlined
def _mark_first_reached(fronts: Array, first_reached: Array, ever: Array) -> None:
    for tick in range(len(fronts)):
        for word in range(len(ever)):
            new = fronts[tick, word] & ~ever[word]
            ever[word] |= new
            for bit in range(word * WORD, (word + 1) * WORD if new != NONE else 0):
                if new & flag_of(bit):
                    first_reached[bit] = tick


@kernel
def trace_back(lattice: Lattice, fronts: Array, bit: int, places: Array, first_reached: Array, ever: Array) -> int:
    """Fill `places` from the end, through whole fronts, and return the first one's bit."""
    _mark_first_reached(fronts[: len(places)], first_reached, ever)
    last = lattice.moves[0]
    for tick in range(len(places) - 1, -1, -1):
        places[tick, 0], places[tick, 1] = place_of(lattice.frame, bit)
        if tick:
            last = _move_to(lattice, bit, fronts[tick - 1], first_reached, last)
            bit = source_of(last, bit)
    return bit
