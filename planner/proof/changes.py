"""An inner flood that works only where something changes: where a cone has moved, or beside new ground.

It can ask for a route that is unseen however late it is run, up to some lag: a point is then *blocked* at a tick if it
is seen at that tick or at any of the lag's that follow.
"""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.planner.reachability.lattice import NONE, ONE, WORD, Lattice, first_bit, flag_of, moved

ENTRY = np.dtype([("word", "i4"), ("bits", "u8")])  # not aligned, to save a quarter of the memory
# What the flood keeps for each word of places.
STATE = columns(
    floor="u8",
    near="u8",  # the floor that the front has ever been within a move of
    ever="u8",
    blocked="u8",
    beyond="u8",  # seen since the end of this block of ticks
    due="u8",  # may join or leave the front at the next step
)
GOING, DIED_OUT = -1, -2


class Sparse(NamedTuple):
    """A set of places for each tick, without its empty words."""

    entries: Array  # ENTRY
    starts: Array  # (ticks + 1,) into entries


def sparse_for(ticks: int, words: int) -> Sparse:
    """It has room for every word, but takes memory only as it is filled."""
    return Sparse(np.empty(ticks * words, ENTRY), np.zeros(ticks + 1, np.int64))


class Tables(NamedTuple):
    front: Array
    states: Array  # STATE
    due: Array  # the words with any place due, after their count
    last_seen: Array  # for each entry of this block of ticks, its places that no later tick of the block sees
    first_reached: Array  # the tick, for each place
    changes: Sparse  # the places that joined or left the front at each tick


def tables_for(lattice: Lattice, lag: int, changes: Sparse) -> Tables:
    size = lattice.frame.size
    states, last_seen = np.zeros(size, STATE), np.empty((lag + 1) * size, np.uint64)
    states["floor"] = lattice.allowed[:, 0]
    return Tables(
        np.zeros(size, np.uint64), states, np.zeros(size + 1, np.int64), last_seen, np.empty(size * WORD, int), changes
    )


@inlined
def _widened(left: np.uint64, middle: np.uint64, right: np.uint64) -> tuple[np.uint64, np.uint64, np.uint64]:
    """Three words of a row, with a place more on either side of each run."""
    top = np.uint64(WORD - 1)
    return (
        left | left >> ONE | middle << top,
        middle | middle << ONE | middle >> ONE,
        right | right << ONE | middle >> top,
    )


@kernel
def pack(lattice: Lattice, sets: Array, widths: Array, padded: Array, sparse: Sparse, first: int) -> None:
    """Add (ticks, words) sets from a tick on. A place grows by `widths[n]` each way, n rows above and below."""
    count, step = sparse.starts[first], lattice.frame.words
    for tick in range(len(sets)):
        places = sets[tick]
        for word in range(len(places) if len(widths) else 0):
            if not places[word]:
                continue
            left, middle, right, width = NONE, places[word], NONE, 0
            for rows in range(len(widths) - 1, -1, -1):
                while width < widths[rows]:
                    (left, middle, right), width = _widened(left, middle, right), width + 1
                for other in (word - rows * step, word + rows * step):
                    padded[np.uint64(other - 1)] |= left
                    padded[np.uint64(other)] |= middle
                    padded[np.uint64(other + 1)] |= right
        for word in range(len(places)):
            bits, padded[word] = places[word] | padded[word], NONE
            entry = sparse.entries[np.uint64(count)]  # the empty rows leave room for this one, kept or not
            entry.word, entry.bits = word, bits
            count += bits != NONE
        sparse.starts[first + tick + 1] = count


@inlined
def _make_due(flood: Tables, word: int, places: np.uint64) -> None:
    state = flood.states[np.uint64(word)]
    if places:
        if not state.due:
            flood.due[0] += 1
            flood.due[np.uint64(flood.due[0])] = word
        state.due |= places


@inlined
def _slide(flood: Tables, seen: Sparse, tick: int, lag: int) -> None:
    """Bring what is blocked up to a tick, at the same cost for any lag.

    As in van Herk's filter, time is cut into blocks of the lag and one. A place is freed after the last tick of its
    block that sees it, unless the next block has seen it by then.
    """
    entries, starts, block = seen.entries, seen.starts, lag + 1
    for entry in entries[starts[tick + lag if tick else 0] : starts[tick + block]]:
        state = flood.states[np.uint64(entry.word)]
        state.beyond |= entry.bits
        state.blocked |= entry.bits
        _make_due(flood, entry.word, entry.bits & flood.front[np.uint64(entry.word)])
    if tick:
        base = starts[(tick - 1) // block * block]
        for index in range(starts[tick - 1], starts[tick]):
            word = entries[np.uint64(index)].word
            state = flood.states[np.uint64(word)]
            freed = flood.last_seen[np.uint64(index - base)] & ~state.beyond
            state.blocked &= ~freed
            _make_due(flood, word, freed & state.near)
    if tick % block == 0:
        base = starts[tick]
        for index in range(starts[tick + block] - 1, base - 1, -1):
            entry = entries[np.uint64(index)]
            state = flood.states[np.uint64(entry.word)]
            flood.last_seen[np.uint64(index - base)] = entry.bits & state.beyond
            state.beyond &= ~entry.bits


@inlined
def _change_of(lattice: Lattice, flood: Tables, word: int) -> np.uint64:
    state, held = flood.states[np.uint64(word)], flood.front[np.uint64(word)]
    missing = wanted = state.due & ~(state.blocked | held)
    state.due = NONE
    for index in range(1, len(lattice.moves)):
        if not missing:
            break
        missing &= ~(moved(flood.front, word, lattice.moves[index]) & lattice.allowed[np.uint64(word), index])
    return held & state.blocked | wanted & ~missing


@inlined
def _wake(flood: Tables, word: int, places: np.uint64) -> None:
    state = flood.states[np.uint64(word)]
    state.near |= places & state.floor
    _make_due(flood, word, places & state.floor & ~(state.blocked | flood.front[np.uint64(word)]))


@inlined
def _gain(lattice: Lattice, flood: Tables, word: int, gained: np.uint64, tick: int) -> None:
    """Note which of these places are reached for the first time, and make all within a move of them due."""
    state, step, span = flood.states[np.uint64(word)], lattice.frame.words, lattice.frame.reach - 1
    new = gained & ~state.ever
    state.ever |= new
    while new:
        flood.first_reached[first_bit(word, new)] = tick
        new &= new - ONE
    left, middle, right = NONE, gained, NONE
    for _ in range(span):
        left, middle, right = _widened(left, middle, right)
    for beside, places in ((word - 1, left), (word, middle), (word + 1, right)):
        for rows in range(-span, span + 1 if places else -span):
            _wake(flood, beside + rows * step, places)


@kernel
def follow(lattice: Lattice, seen: Sparse, lag: int, flood: Tables, first: int, until: int) -> tuple[int, int]:
    """Returns a bit with a dash to the goal, or GOING, or DIED_OUT; then the first tick not done."""
    (changes, starts), front, start = flood.changes, flood.front, lattice.frame.start
    for tick in range(first, until):
        _slide(flood, seen, tick, lag)
        count, end = starts[tick], len(front) * WORD
        if tick == 0:
            changes[0].word, changes[0].bits = start // WORD, flag_of(start) & ~flood.states[start // WORD].blocked
            count = 1
        for word in flood.due[1 : flood.due[0] + 1]:
            change = changes[np.uint64(count)]
            change.word, change.bits = word, _change_of(lattice, flood, word)
            count += change.bits != NONE
        flood.due[0], starts[tick + 1] = 0, count
        toggle(front, flood.changes, tick)
        for index in range(starts[tick], count):
            at, bits = int(np.int64(changes[index].word)), changes[index].bits
            gained = bits & front[at]
            if gained:
                _gain(lattice, flood, at, gained, tick)
            if gained & lattice.goal[at]:
                end = min(end, first_bit(at, gained & lattice.goal[at]))
        if end < len(front) * WORD:
            return end, tick + 1
    for places in front:
        if places:
            return GOING, until
    return DIED_OUT, until


@inlined
def toggle(front: Array, changes: Sparse, tick: int) -> None:
    """Make a tick's changes to a front, or undo them."""
    for change in changes.entries[changes.starts[tick] : changes.starts[tick + 1]]:
        front[np.uint64(change.word)] ^= change.bits
