"""The results of a batch's jobs as they come in, held once.

Joining them at the end would need twice their memory. So each table is given room for all that is likely to come,
which costs nothing until it is written, and is only ever added to, which lets earlier views of it stand.
"""

import mmap

import numpy as np

from stealthlab.engine.arrays import Array, stacked
from stealthlab.engine.play.playthrough import PARTS, Playthroughs
from stealthlab.planner.grid.cells import CELL_COUNTS, merged
from stealthlab.planner.search.job import Batch

HEADROOM = 1.5  # on the size that a table is heading for
MODEST = 2**28  # bytes that a table may be given at once
MOST_AHEAD = 64  # or else, times its present size
STEP_BACK = 8  # the room that is refused is divided by this, so that a table is still small when it is last moved
HUGE = 2**22  # bytes, from which numpy's own memory would be taken 2 MB at a time
FIRST_MERGE = 20_000  # rows of dead states, past which the jobs' are added up
TABLES = ("headers", *PARTS)


def _unwritten(size: int) -> Array:
    if size < HUGE:
        return np.empty(size, np.uint8)
    return np.frombuffer(mmap.mmap(-1, size, access=mmap.ACCESS_COPY), np.uint8)


class _Table:
    def __init__(self, like: Array) -> None:
        self.dtype, self.bytes, self.used = like.dtype, np.empty(0, np.uint8), 0

    def add(self, rows: Array, share_done: float) -> None:
        end = self.used + rows.nbytes
        if end > len(self.bytes):
            room = end * HEADROOM / share_done if share_done < 1 else end
            while room > max(MODEST, MOST_AHEAD * end):
                room /= STEP_BACK
            earlier, self.bytes = self.bytes[: self.used], _unwritten(int(room))
            self.bytes[: self.used] = earlier
        self.bytes[self.used : end], self.used = rows.view(np.uint8), end

    def rows(self) -> Array:
        return self.bytes[: self.used].view(self.dtype)


def _tables_of(batch: Batch) -> list[Array]:
    return [batch.searches, *(getattr(runs, name) for runs in (batch.playthroughs, batch.deaths) for name in TABLES)]


class Accumulator:
    def __init__(self, searches: int, enemies: int) -> None:
        nothing = Batch.joined([], enemies)
        self.searches, self.done = searches, 0
        self._tables, self._tallies = [_Table(table) for table in _tables_of(nothing)], nothing.tallies
        self._dead_states, self._dead_rows, self._merge_at = [nothing.dead_states], 0, FIRST_MERGE

    def add(self, batch: Batch) -> None:
        """Batches come in order of search."""
        self.done += len(batch.searches)
        for table, rows in zip(self._tables, _tables_of(batch), strict=True):
            table.add(rows, self.done / self.searches)
        self._tallies = (self._tallies.view(np.int64) + batch.tallies.view(np.int64)).view(batch.tallies.dtype)
        self._dead_states.append(batch.dead_states)
        self._dead_rows += len(batch.dead_states)
        if self._dead_rows > self._merge_at:
            self._merge_at = max(self._merge_at, 2 * len(self._merged_dead_states()))

    def _merged_dead_states(self) -> Array:
        if len(self._dead_states) > 1:
            self._dead_states = [stacked(self._dead_states, CELL_COUNTS)]
            self._dead_states = [merged(self._dead_states[0])]
            self._dead_rows = len(self._dead_states[0])
        return self._dead_states[0]

    def so_far(self) -> Batch:
        searches, *tables = (table.rows() for table in self._tables)
        playthroughs, deaths = Playthroughs(*tables[: len(TABLES)]), Playthroughs(*tables[len(TABLES) :])
        return Batch(searches, playthroughs, deaths, self._merged_dead_states(), self._tallies)
