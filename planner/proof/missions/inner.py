"""The inner flood of a mission. It spreads from the end of one action, and each chance to do another starts a new one.

So each flood knows its facts at every tick. As on a plain level, it can ask for a way that is unseen at any lag up to
some ticks; timers and doors run on the player's clock, and only the patrols slip.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.fixtures import COVER, OPAQUE, SOLID
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.rules.world import World
from stealthlab.planner.grid.walks import CIRCUMSCRIBED
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.proof.course import straighten_stops
from stealthlab.planner.proof.fronts import frames_apart, front_of
from stealthlab.planner.proof.inner import advance, trace_back
from stealthlab.planner.proof.missions.mission import Action, Mission, union_of
from stealthlab.planner.proof.missions.scenery import Scenery, points_in
from stealthlab.planner.proof.missions.senses import mark_heard
from stealthlab.planner.proof.missions.ways import Stage, is_unseen_at
from stealthlab.planner.reachability.lattice import WORD, Lattice
from stealthlab.planner.reachability.visibility import AHEAD, mark_seen_at_ticks
from stealthlab.planner.search.batch import Stop

BLOCK = 32  # ticks that are marked and flooded at a time
TIMED_APART, OTHERS_APART = 4, 16  # ticks between the tries of an action, while it can be done
WELL_WITHIN = 0.003  # of the reach, since the regions in reach are a little too large
MOST_KEPT = 12_000_000  # words, of what is seen; and as many again of it with the lag
LEAST_WORK = 10_000  # words that a block costs besides its own
Timers = tuple[tuple[int, int], ...]  # each fact's bit, and the tick at which it lapses


@dataclass(frozen=True, eq=False)
class Source:
    """Where a flood begins."""

    tick: int
    points: Array
    held: int = 0  # facts that last for good
    timers: Timers = ()
    done: int = 0  # actions of the itinerary
    entry: Place | None = None  # where the player was a tick earlier, off the lattice
    cause: "Chance | None" = None

    def facts(self, tick: int) -> int:
        return self.held | union_of(fact for fact, lapses in self.timers if tick < lapses)

    def spans(self, first: int, until: int) -> Iterator[tuple[int, int]]:
        """Some ticks, cut where a fact lapses or a block ends."""
        cuts = {*(lapses for _, lapses in self.timers), *range(first - first % BLOCK, until, BLOCK)}
        return pairwise(sorted({first, until, *(cut for cut in cuts if first < cut < until)}))


class Chance(NamedTuple):
    """To begin an action, or to finish."""

    source: Source
    action: Action
    tick: int
    points: Array


def _over_windows(rows: Array, ticks: int) -> Array:
    """The union of each so many rows in a row."""
    done = 1
    while done < ticks:
        more = min(done, ticks - done)
        rows, done = rows[:-more] | rows[more:], done + more
    return rows


@kernel
def _mark_heard(world: World, lattice: Lattice, living: Array, first: int, seen: Array) -> None:
    """The flood's player always runs."""
    for tick in range(len(seen)):
        for enemy in range(len(living)):
            if living[enemy]:
                mark_heard(world, lattice, enemy, first + tick, lattice.margin, seen[tick])


class MissionFlood:
    def __init__(self, mission: Mission, scenery: Scenery, lattice: Lattice, living: Array, stop: Stop) -> None:
        self._mission, self._scenery, self._living, self._stop = mission, scenery, living, stop
        self._lattice, self._occupancy = lattice._replace(goal=np.zeros_like(lattice.goal)), mission.occupancy
        self._ticks, self.work = mission.occupancy.world.poses.shape[1], 0  # the work is in words
        kept = max(MOST_KEPT // (BLOCK * lattice.frame.size), 4)
        self._seen, self._seen_with_lag = lru_cache(kept)(self._mark), lru_cache(kept)(self._widen)
        self._points, self._view = cache(partial(points_in, lattice.frame)), cache(self._view_with)
        self._walls, self._reach, self._round = cache(self._by_walls), cache(self._in_reach), cache(self._a_step_from)
        self.lap = math.ceil(
            self._occupancy.patrols.schedules["lap"][living].max(initial=0) / self._occupancy.world.tick
        )

    def _view_with(self, facts: int) -> tuple[int, int, tuple[bool, ...]]:
        mission = self._mission
        living = tuple(self._living & np.array([when.may_hold(facts) for when in mission.enemies], bool))
        return mission.fixtures_there(OPAQUE, facts), mission.fixtures_there(COVER, facts), living

    def _mark(self, view: tuple[int, int, tuple[bool, ...]], block: int) -> Array:
        (opaque, covers, living), lattice, first = view, self._lattice, block * BLOCK
        seen, cover = np.zeros((BLOCK, lattice.frame.size), np.uint64), lattice.cover.copy()
        for shape in self._mission.shapes_of(covers):
            cover |= self._points(shape.buffer(-lattice.margin))
        world, visibility, lattice = (
            self._scenery.fullest.world,
            self._scenery.visibility(opaque, False),
            lattice._replace(cover=cover),
        )
        marked = seen[: max(self._ticks - first, 0)]
        mark_seen_at_ticks(world, visibility, lattice, np.array(living, bool), first, marked, np.empty(0, AHEAD))
        if world.has_verbs:
            _mark_heard(world, lattice, np.array(living, bool), first, marked)
        self.work += marked.size
        return seen

    def _widen(self, view: tuple[int, int, tuple[bool, ...]], block: int, lag: int) -> Array:
        rows = np.vstack([self._seen(view, other) for other in range(block, block + 1 + math.ceil(lag / BLOCK))])
        self.work += rows.size // 4
        return _over_windows(rows[: BLOCK + lag], lag + 1)

    def _by_walls(self, facts: int) -> Array:
        """The points so near a standing fixture that a move from one might touch it."""
        mission, radius = self._mission, self._occupancy.level.player.radius
        clearance, points = math.hypot(radius, mission.stride / 2) * CIRCUMSCRIBED, np.zeros_like(self._lattice.goal)
        for shape in mission.shapes_of(mission.fixtures_there(SOLID, facts)):
            points |= self._points(shape.buffer(clearance, quad_segs=16))
        return points

    def _in_reach(self, action: Action, standing: int) -> Array:
        region = self._mission.in_reach(action, standing).buffer(-WELL_WITHIN * action.reach)
        return np.asarray(points_in(self._lattice.frame, region) & self._lattice.allowed[:, 0])

    def _a_step_from(self, place: Place) -> Array:
        """The points to which there is a straight step."""
        frame, occupancy = self._lattice.frame, self._occupancy
        points = points_in(frame, shapely.Point(place).buffer(self._mission.stride)) & self._lattice.allowed[:, 0]
        flags = np.unpackbits(points.view(np.uint8), bitorder="little")
        rows, across = np.divmod(bits := np.flatnonzero(flags), frame.words * WORD)
        ends = np.column_stack([frame.left + across * frame.spacing, frame.top + rows * frame.spacing])
        steps = shapely.linestrings(np.stack([ends, np.broadcast_to(place, ends.shape)], axis=1))
        flags[bits] = ~shapely.dwithin(occupancy.regions.floor.boundary, steps, occupancy.floor.radius)
        return np.packbits(flags, bitorder="little").view(np.uint64)

    def _barred(self, source: Source, first: int, until: int, lag: int, words: Array | slice = slice(None)) -> Array:
        """(ticks, words) where the player may not be."""
        parts = []
        for begin, end in source.spans(first, until):
            facts, (block, row) = source.facts(begin), divmod(begin, BLOCK)
            seen = self._seen_with_lag(self._view(facts), block, lag)
            parts.append(seen[row : row + end - begin, words] | self._walls(facts)[words])
            parts[-1][0] |= self._walls(source.facts(begin - 1))[words]  # they bind the move to this tick
        return np.ascontiguousarray(np.vstack(parts))

    def _spread(self, source: Source, front: Array | None, first: int, until: int, lag: int) -> Array:
        """The fronts at some ticks, from that of the tick before, or else from the source's own points."""
        barred = self._barred(source, first, until, lag)
        fronts = np.zeros((len(barred) + 1, barred.shape[1]), np.uint64)
        fronts[0 if front is not None else 1] = front if front is not None else source.points & ~barred[0]
        advance(self._lattice, np.vstack([barred[:1], barred]), fronts, 1 if front is not None else 2)
        self.work += barred.size + LEAST_WORK
        return fronts[1:]

    def start(self) -> Source:
        points, (word, bit) = np.zeros_like(self._lattice.goal), divmod(self._lattice.frame.start, WORD)
        points[word] = 1 << bit
        return Source(0, points)

    def source_at(self, place: Place, tick: int, held: int, timers: Timers, lag: int) -> Source | None:
        """For a player who is at any place at a tick. None if that is seen."""
        source = Source(tick + 1, self._round(place), held, timers, entry=place)
        row = self._mission.row_with(source.facts(tick), self._living)
        fits = tick + lag + 2 < self._ticks
        return source if fits and is_unseen_at(self._occupancy, row, place, tick, lag) else None

    def _chances(self, source: Source, action: Action, fronts: Array, first: int, lag: int) -> Iterator[Chance]:
        """In ticks over which the facts do not change."""
        facts, latest = source.facts(first), self._ticks - lag - 1 - action.ticks
        if action.fact & facts or not action.needs.may_hold(facts) or first >= latest:
            return
        reach = self._reach(action, self._mission.fixtures_there(SOLID, facts) & self._mission.near(action))
        words = np.flatnonzero(reach)
        ready = fronts[: latest - first, words] & reach[words]
        if action.fact and ready.any():
            barred = self._barred(source, first, first + len(ready) + action.ticks - 1, lag, words)
            ready &= ~_over_windows(barred, action.ticks)
        can, apart = np.asarray(ready.any(axis=1)), TIMED_APART if action.lasts else OTHERS_APART
        for row in np.flatnonzero(can).tolist():
            if not (row and can[row - 1] and (first + row) % apart):
                points = np.zeros_like(reach)
                points[words] = ready[row]
                yield Chance(source, action, first + row, points)

    def _after(self, chance: Chance, lag: int) -> Source | None:
        source, action, ends = chance.source, chance.action, chance.tick + chance.action.ticks
        timers = [timer for timer in source.timers if timer[1] >= ends and timer[0] != action.fact]
        timers += [(action.fact, ends + action.lasts)] * bool(action.lasts)
        after: Source | None = Source(
            ends, chance.points, source.held | action.fact * (not action.lasts), tuple(timers)
        )
        if action.leads_to:
            after = self.source_at(action.leads_to, ends, source.held, tuple(timers), lag)
        return after and replace(after, done=source.done + 1, cause=chance)

    def ways(
        self, start: Source, actions: Sequence[Action], in_order: bool, lag: int, laps: int, most_work: float
    ) -> Iterator[Chance]:
        """The ends of ways that do the last action after others. Floods end after so many laps with no new ground."""
        patience = laps * self.lap + max(action.lasts + action.ticks for action in actions) + BLOCK
        order, limit, until = count(1), self.work + most_work, self._ticks - lag - 1
        waiting: list[tuple[int, int, int, Source, Array | None]] = [(0, start.tick, 0, start, None)]
        ground: dict[int, tuple[Array, int]] = {}  # and the last tick at which it grew
        known: dict[tuple[int, int, Timers], Array] = {}  # fronts, at the ends of blocks
        taken: set[tuple[int, Timers, Action, int]] = set()  # or else a passage could be taken to and fro at every tick
        while waiting and self.work < limit and not self._stop.is_set():
            rank, first, _, source, front = heapq.heappop(waiting)
            if first >= until:
                continue
            _, end = next(source.spans(first, min(first + BLOCK, until)))
            fronts, stage = self._spread(source, front, first, end, lag), source.done if in_order else source.held
            ever, grew = ground.get(stage, (np.zeros_like(fronts[0]), first))
            reached = np.bitwise_or.reduce(fronts)
            ground[stage] = ever | reached, max(end, grew) if (reached & ~ever).any() else grew
            if first > ground[stage][1] + patience:
                continue
            for index in [source.done] if in_order else range(len(actions)):
                for chance in self._chances(source, actions[index], fronts, first, lag):
                    slot = stage, source.timers, chance.action, chance.tick // OTHERS_APART
                    if (chance.action.leads_to and slot in taken) or not (after := self._after(chance, lag)):
                        continue
                    taken.add(slot)
                    self.work += LEAST_WORK // 4
                    if index < len(actions) - 1:
                        progress = after.done if in_order else after.facts(after.tick).bit_count()
                        heapq.heappush(waiting, (-progress, after.tick, next(order), after, None))
                    elif (
                        not chance.action.fact
                        or (after.points & ~self._barred(after, after.tick, after.tick + 1, lag)).any()
                    ):
                        yield chance
            key = stage, end, tuple(timer for timer in source.timers if timer[1] >= end)
            if (fronts[-1] & ~(before := known.get(key, np.uint64(0)))).any():
                known[key] = fronts[-1] | before
                heapq.heappush(waiting, (rank, end, next(order), source, fronts[-1].copy()))

    def _floods(self, chance: Chance | None, lag: int) -> Iterator[tuple[Chance, Array]]:
        """Each of a way's chances, from the last, with the fronts that led to it."""
        while chance:
            yield chance, self._spread(chance.source, None, chance.source.tick, chance.tick + 1, lag)
            chance = chance.source.cause

    def stages(self, last: Chance, lag: int, straight: bool) -> list[Stage]:
        """Of a way from the start."""
        stages: list[Stage] = []
        size, bit = self._lattice.frame.size, -1
        for chance, fronts in self._floods(last, lag):
            source, places = chance.source, np.empty((len(fronts), 2))
            if not chance.action.fact:
                word = int(np.flatnonzero(chance.points)[0])
                bit = word * WORD + int(chance.points[word]).bit_length() - 1
            bit = trace_back(
                self._lattice, fronts, bit, places, np.empty(size * WORD, np.int64), np.zeros(size, np.uint64)
            )
            stops = np.column_stack([places, source.tick + np.arange(len(places))])
            stops = self._straightened(source, stops, lag) if straight else stops
            leg = [Stage((x, y), tick) for x, y, tick in stops.tolist()]
            stages[:0] = [*leg[:-1], leg[-1]._replace(action=chance.action.row if chance.action.ticks else NO_ACTION)]
        return stages

    def _straightened(self, source: Source, stops: Array, lag: int) -> Array:
        mission, occupancy, parts = self._mission, self._occupancy, [stops[:1]]
        cuts = {min(max(lapses - source.tick, 0), len(stops) - 1) for _, lapses in source.timers}
        for first, end in pairwise(sorted({0, *cuts, len(stops) - 1})):
            facts, part = source.facts(source.tick + first), stops[first : end + 1].copy()
            world = occupancy.world._replace(opening=mission.row_with(facts, self._living))
            floor = self._scenery.underfoot(mission.fixtures_there(SOLID, facts)).floor
            parts.append(part[1 : straighten_stops(world, occupancy.sight, floor, part, lag)])
        return np.vstack(parts)

    def front(self, last: Chance) -> Front:
        """Of a way with no lag. It begins afresh at each action."""
        frame, every = self._lattice.frame, frames_apart(self._lattice.frame, last.tick + 1)
        frames, ever = np.zeros((last.tick // every + 1, frame.size), np.uint64), np.zeros(frame.size, np.uint64)
        for chance, fronts in self._floods(last, 0):
            first, kept = math.ceil(chance.source.tick / every), fronts[-chance.source.tick % every :: every]
            frames[first : first + len(kept)] = kept
            frames[first + len(kept) : math.ceil((chance.tick + chance.action.ticks) / every)] = chance.points * bool(
                chance.action.fact
            )
            ever |= np.bitwise_or.reduce(fronts)
        return front_of(frame, frames, every * self._occupancy.world.tick, ever)
