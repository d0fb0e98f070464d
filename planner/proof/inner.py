"""The flood that errs against the player. Each way that it finds to the goal is an unseen playthrough.

It can also ask for a route that is unseen however late it is run, up to some lag: a point then counts as seen at a tick
if it is seen at that tick or at any of the lag's that follow.
"""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.proof.fronts import frames_apart, front_of, ticks_at_once
from stealthlab.planner.reachability.lattice import (
    NONE,
    WORD,
    Lattice,
    flag_of,
    holds,
    interior_words,
    place_of,
    reached,
    source_of,
    spread,
)
from stealthlab.planner.reachability.visibility import AHEAD, Visibility, mark_seen_at_ticks
from stealthlab.planner.search.batch import Stop

DIAGONAL_EXTRA = 0.42  # spacings, so that a pad of one takes in the corners
MOST_KEPT = 45_000_000  # words, of the fronts at all ticks, and as many again of what is seen


class InnerFlood:
    def __init__(
        self, occupancy: Occupancy, visibility: Visibility, lattice: Lattice, living: Array, stop: Stop, pad: float
    ) -> None:
        """The player keeps `pad` spacings clear of what is seen."""
        self._padding = lattice._replace(
            moves=lattice.moves[np.hypot(lattice.moves["dx"], lattice.moves["dy"]) <= pad + DIAGONAL_EXTRA]
        )
        self._world, self._visibility, self._lattice, self._living = occupancy.world, visibility, lattice, living
        self._stop, self._at_once = stop, ticks_at_once(lattice.frame)
        self.ticks = min(self._world.poses.shape[1], MOST_KEPT // lattice.frame.size)  # that it has room for
        self._seen, self._fronts = (np.zeros((self.ticks, lattice.frame.size), np.uint64) for _ in range(2))
        self._marked = self._flooded = 0

    def route(self, lag: int = 0) -> Array | None:
        """(ticks, 2) the places of the earliest route that can dash to the goal, or None."""
        ticks, lately = self.ticks - 1 - lag, np.empty((lag + 2, self._seen.shape[1]), np.uint64)
        self._flooded, end = 0, -1
        while end == -1 and self._flooded < ticks and not self._stop.is_set():
            until = min(self._flooded + self._at_once, ticks)
            self._mark_seen(until + lag)
            end, self._flooded = advance(self._lattice, self._seen, lately, self._fronts, self._flooded, until)
        if end < 0:
            return None
        places = np.empty((self._flooded, 2))
        first_reached = np.empty(self._lattice.frame.size * WORD, np.int64)
        trace_back(self._lattice, self._fronts, end, places, first_reached, np.zeros_like(self._fronts[0]))
        return places

    def front(self) -> Front:
        """That of the latest `route`."""
        every = frames_apart(self._lattice.frame, max(self._flooded, 1))
        fronts = self._fronts[: max(self._flooded, 1)]
        return front_of(self._lattice.frame, fronts[::every], every * self._world.tick, np.bitwise_or.reduce(fronts))

    def _mark_seen(self, until: int) -> None:
        while self._marked < until and not self._stop.is_set():
            part = self._seen[self._marked : self._marked + self._at_once]
            mark_seen_at_ticks(
                self._world, self._visibility, self._lattice, self._living, self._marked, part, np.empty(0, AHEAD)
            )
            if len(self._padding.moves) > 1:
                _pad(self._padding, part, np.zeros_like(part[0]))
            self._marked += len(part)


@kernel
def _pad(padding: Lattice, seen: Array, padded: Array) -> None:
    for tick in range(len(seen)):
        for word in interior_words(padding.frame):
            padded[word] = reached(padding, seen[tick], word, padding.allowed[word, 0])
        for word in interior_words(padding.frame):
            seen[tick, word] = padded[word]


@inlined
def _slide(seen: Array, tick: int, lately: Array) -> tuple[Array, Array]:
    """Two sets that together hold all that is seen from this tick to a lag later, at the same cost for any lag.

    As in van Herk's filter, time is cut into blocks of the lag and one. The rows of `lately` run from each tick to the
    end of its block, and its last from the start of the next block to a lag after this tick.
    """
    block, beyond = len(lately) - 1, lately[len(lately) - 1]
    if tick % block:
        for word in range(len(beyond)):
            beyond[word] |= seen[tick + block - 1, word]
    else:
        for word in range(len(beyond)):
            beyond[word] = NONE
        for row in range(block - 1, -1, -1):
            for word in range(len(beyond)):
                lately[row, word] = seen[tick + row, word] | lately[row + 1, word]
    return lately[tick % block], beyond


@kernel
def advance(lattice: Lattice, seen: Array, lately: Array, fronts: Array, first: int, until: int) -> tuple[int, int]:
    """Returns a bit with a dash to the goal, or -1 if none yet, or -2 if none ever; then the first tick not done."""
    start = lattice.frame.start
    for tick in range(first, until):
        front, (soon, later) = fronts[tick], _slide(seen, tick, lately)
        if tick == 0:
            front[start // WORD] = flag_of(start) & ~soon[start // WORD]
        elif not spread(lattice, fronts[tick - 1], soon, later, front):
            return -2, tick + 1
        for word in range(len(front)):
            if front[word] & lattice.goal[word]:
                for bit in range(word * WORD, (word + 1) * WORD):
                    if front[word] & lattice.goal[word] & flag_of(bit):
                        return bit, tick + 1
    return -1, until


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
    """Fill `places` from the end, and return the first one's bit.

    Each step goes to the point first reached, by the move most like the last.
    """
    frame, moves = lattice.frame, lattice.moves
    _mark_first_reached(fronts[: len(places)], first_reached, ever)
    last = moves[0]
    for tick in range(len(places) - 1, -1, -1):
        places[tick, 0], places[tick, 1] = place_of(frame, bit)
        best, chosen = (len(fronts), 0), 0
        for index in range(len(moves) if tick else 0):
            move, source = moves[index], source_of(moves[index], bit)
            if lattice.allowed[bit // WORD, index] & flag_of(bit) and holds(fronts[tick - 1], source):
                swerve = 1 + (move.dx - last.dx) ** 2 + (move.dy - last.dy) ** 2 if index else 0
                if (first_reached[source], swerve) < best:
                    best, chosen = (first_reached[source], swerve), index
        last = moves[chosen]
        bit = source_of(last, bit)
    return bit
