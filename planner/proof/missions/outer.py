"""The outer flood of a mission. Each layer spreads as a plain level does, and actions carry squares between them."""

import hashlib
import math
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, Row, columns, starts_of
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.fixtures import COVER, SOLID
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import World
from stealthlab.planner.proof.answers import Front
from stealthlab.planner.proof.fronts import frames_apart, front_of, ticks_at_once
from stealthlab.planner.proof.missions.layers import Layers
from stealthlab.planner.proof.missions.meters import (
    ARRIVING,
    WORDS_A_WORD,
    contents,
    first_word,
    join,
    join_sets,
    new_meters,
)
from stealthlab.planner.proof.missions.mission import Action, Mission, union_of
from stealthlab.planner.proof.missions.scenery import Scenery, squares_touching
from stealthlab.planner.proof.missions.senses import EYES, MOVES_A_WORD, Eyes, Senses, heed
from stealthlab.planner.proof.outer import step
from stealthlab.planner.reachability.lattice import (
    NONE,
    WORD,
    Frame,
    Lattice,
    flag_of,
    frame_of,
    outer_lattice,
    reached,
)
from stealthlab.planner.reachability.visibility import AHEAD, NO_BLUR, Visibility, most_ahead

# A layer's rows of the tables that layers share: by the fixtures that stand, and by all its facts. Then its transfers.
LAYER = columns(floor="i8", facts="i8", first="i8", end="i8", is_busy="?")
# An action from one layer. Those who are at it wait in a queue, with a row of its words for each tick that it takes.
TRANSFER = columns(
    target="i8",  # layer
    first="i8", words="i8",  # its rows of the reach
    queue="i8", ticks="i8",
    exit="i8",  # the bit at which a passage comes out, or -1
    was_made="?",
)  # fmt: skip
REACH = columns(word="i8", squares="u8")
MOST_WORDS = 40_000_000  # of all of a flood's tables
LEAST_WORK = 100  # words that a step of a layer costs besides its own


class TooLargeError(Exception):
    """The flood's tables would not fit."""


class _Tables(NamedTuple):
    layers: Array  # LAYER
    transfers: Array  # TRANSFER
    reach: Array  # REACH
    queues: Array
    allowed: Array  # (floors, words, moves)
    goals: Array  # (views, words)
    covers: Array  # (views, words)
    living: Array  # (views, enemies)
    fronts: Array  # (layers, 2, words), and the next two likewise, as in a plain flood
    barred: Array
    starts: Array
    arriving: Array  # (layers, words)
    within: Array  # (layers, words) all that the player may reach, if that is known
    ever: Array  # (layers, words)
    seen: Array  # scratch
    frames: Array  # of all layers together
    every: int
    senses: Senses


class _Layer(NamedTuple):
    fronts: Array
    barred: Array
    starts: Array
    seen: Array


class Squares:
    """A mission on one outer lattice. It keeps what its floods have in common."""

    def __init__(self, mission: Mission, scenery: Scenery, fineness: float) -> None:
        self.mission, self.scenery = mission, scenery
        self.lattice = cache(lambda standing: outer_lattice(scenery.underfoot(standing), fineness))
        self.frame: Frame = frame_of(mission.occupancy.level, fineness)
        self.moves = math.pi * (fineness + 2) ** 2  # at the most
        self.touching = cache(partial(squares_touching, self.frame))

    def cover(self, fixtures: int) -> Array:
        return np.asarray(np.bitwise_or.reduce([self.touching(shape) for shape in self._covers(fixtures)]))

    def _covers(self, fixtures: int) -> list[BaseGeometry]:
        return [self.mission.occupancy.regions.cover, *self.mission.shapes_of(fixtures)]

    def in_reach(self, action: Action, standing: int) -> Array:
        return self.touching(self.mission.in_reach(action, standing)) & self.lattice(standing).allowed[:, 0]

    def bit_at(self, x: float, y: float) -> int:
        frame = self.frame
        return round((y - frame.top) / frame.spacing) * frame.words * WORD + round((x - frame.left) / frame.spacing)


class LayeredFlood:
    def __init__(self, squares: Squares, layers: Layers, living: Array, within: dict[int, Array], eyes: Eyes) -> None:
        """`within` bounds the squares that can be reached with each set of lasting facts."""
        mission, frame, count = squares.mission, squares.frame, len(layers.all)
        self._squares, self.layers, self._eyes, world = squares, layers, eyes, mission.occupancy.world
        self.ticks = self.last_growth = self.work = self.clock = 0  # the work is in words; the clock ends buckets
        self.arrival: int | None = None  # tick
        self._views = list(dict.fromkeys(map(layers.facts, layers.all)))
        self._screens = [*map(eyes.screens, self._views)]
        standing = [mission.fixtures_there(SOLID, *facts) for facts in self._views]
        floors, ahead = list(dict.fromkeys(standing)), most_ahead(world, frame)
        if len(floors) * frame.size * squares.moves + count * (5 * frame.size + 8 * ahead) > MOST_WORDS:
            raise TooLargeError
        table, self._made, queued = np.zeros(count, LAYER), [], 0
        transfers: list[tuple[int, ...]] = []
        reach: list[tuple[int, int]] = []
        reach_at: dict[tuple[Action, int], tuple[int, int]] = {}
        for number, layer in enumerate(layers.all):
            view, first = self._views.index(layers.facts(layer)), len(transfers)
            for action in layers.doable(layer):
                if (key := (action, standing[view])) not in reach_at:
                    words = np.flatnonzero(places := squares.in_reach(*key))
                    reach_at[key] = len(reach), len(words)
                    reach += zip(words.tolist(), places[words].tolist(), strict=True)
                way_out = squares.bit_at(*action.leads_to) if action.leads_to else -1
                target = layers.numbers[layers.after(layer, action)]
                transfers.append((target, *reach_at[key], queued, action.ticks, way_out, False))
                queued += reach_at[key][1] * action.ticks
                self._made.append(action.fact)
            table[number] = floors.index(standing[view]), view, first, len(transfers), number == 0
        if queued > MOST_WORDS:
            raise TooLargeError
        self._queued, self._lattice = queued, squares.lattice(floors[0])
        nothing, every = np.zeros(frame.size, np.uint64), frames_apart(frame, world.poses.shape[1])
        goals = [squares.in_reach(mission.goal, walls) for walls in standing]
        words_in_all = first_word(count, 0, frame.size) + queued
        meters = new_meters(min(len(eyes.metered), MOST_WORDS // (words_in_all * WORDS_A_WORD)), words_in_all)
        self._tables = _Tables(
            table,
            np.array(transfers, TRANSFER),
            np.array(reach, REACH),
            np.zeros(queued, np.uint64),
            np.stack([squares.lattice(walls).allowed for walls in floors]),
            np.stack(
                [
                    goal if mission.goal.needs.may_hold(*facts) else nothing
                    for goal, facts in zip(goals, self._views, strict=True)
                ]
            ),
            np.stack([squares.cover(mission.fixtures_there(COVER, *facts)) for facts in self._views]),
            np.array([[when.must_hold(*facts) for when in mission.enemies] for facts in self._views], bool) & living,
            np.zeros((count, 2, frame.size), np.uint64),
            np.zeros((count, 2, ahead), AHEAD),
            np.zeros((count, 2, len(living) + 1), np.int64),
            np.zeros((count, frame.size), np.uint64),
            np.stack([within.get(layer.held, nothing) if within else ~nothing for layer in layers.all]),
            np.zeros((count, frame.size), np.uint64),
            nothing.copy(),
            np.zeros((math.ceil(world.poses.shape[1] / every), frame.size), np.uint64),
            every,
            eyes.senses(self._lattice, meters, self._screens),
        )
        self._tables.arriving[0, frame.start // WORD] = flag_of(frame.start)
        self._exact = self.sight(squares.scenery.visibility)
        self._countdowns = [  # the lowest counts first, so that each layer is emptied before it is filled
            [
                (layers.numbers[layer], layers.numbers[layers.counted_down(layer, timer)])
                for layer in sorted(layers.all, key=lambda layer: layer.counts)
                if layer.counts[timer]
            ]
            for timer in range(len(layers.timers))
        ]

    def sight(self, visibility: Callable[[int, bool], Visibility], blur: Array = NO_BLUR) -> Visibility:
        """One for all views, whose `starts` has a row for each. It is given one as `Scenery.visibility` does."""
        parts = {screens: self._eyes.sight(visibility, screens) for screens in dict.fromkeys(self._screens)}
        firsts = dict(zip(parts, starts_of([len(part.walls) for part in parts.values()]), strict=False))
        return max(parts.values(), key=lambda part: len(part.shapes))._replace(
            walls=np.concatenate([part.walls for part in parts.values()]),
            starts=np.stack([parts[screens].starts + firsts[screens] for screens in self._screens]),
            blur=np.tile(blur, (EYES, 1)),
        )

    @property
    def has_died_out(self) -> bool:
        return not self._tables.layers["is_busy"].any()

    @property
    def facts_made(self) -> int:
        return union_of(self._made[index] for index in np.flatnonzero(self._tables.transfers["was_made"]))

    def run(self, count: int) -> None:
        """Go on among the level's own patrols."""
        fullest = self._squares.scenery.fullest
        times = (
            np.arange(self.ticks - 1, self.ticks + count + 1) * fullest.world.tick
        )  # a turn needs the ticks each side
        poses = poses_at(fullest.patrols, times.clip(0))
        self.run_through(fullest.world._replace(poses=poses), self._exact, 1, count + 1)

    def run_through(self, world: World, sight: Visibility, first: int, until: int, is_optional: bool = False) -> None:
        """A tick with each of these columns of the poses. If they are optional, it is as if they came or did not."""
        tables, buckets, world = self._tables, self.layers.bucket_ticks, self._eyes.world(world)
        while first < until and not self.has_died_out:
            count = min([until - first, *(ticks - self.clock % ticks for ticks in buckets)])
            arrival, grew, steps = _advance(world, sight, self._lattice, tables, self.ticks, first, count, is_optional)
            self.arrival = arrival if self.arrival is None and arrival >= 0 else self.arrival
            self.work += steps * (self._lattice.frame.size + LEAST_WORK + self._queued // len(tables.layers))
            self.work, tables.senses.work[0] = self.work + int(tables.senses.work[0]), 0
            first, self.ticks, self.last_growth = first + count, self.ticks + count, max(grew, self.last_growth)
            self.clock += count * (not is_optional)
            for ticks, countdown in zip(buckets, self._countdowns, strict=True):
                if self.clock % ticks == 0 and not is_optional:
                    _count_down(tables, countdown, (self.ticks - 1) & 1)

    @property
    def ticks_at_once(self) -> int:
        for_meters = 1 + len(self._tables.senses.meters.wary) * len(self._lattice.moves) // MOVES_A_WORD**2
        return max(
            ticks_at_once(self._lattice.frame) // max(int(self._tables.layers["is_busy"].sum()), 1) // for_meters, 1
        )

    def digest(self) -> bytes:
        """Of all that the next tick depends on, but for the clock."""
        tables, now = self._tables, (self.ticks - 1) & 1
        busy = np.flatnonzero(tables.layers["is_busy"])
        parts = [busy, tables.queues, tables.fronts[busy, now], tables.starts[busy, now]]
        parts += [tables.barred[layer, now, : tables.starts[layer, now, -1]] for layer in busy]
        if len((meters := tables.senses.meters).wary):
            size = self._lattice.frame.size
            parts += contents(meters, first_word(len(tables.layers), 0, size), tables.queues)
            for layer in busy.tolist():
                parts += contents(meters, first_word(layer, now, size), tables.fronts[layer, now])
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()

    def ground(self) -> dict[int, Array]:
        """All that it has reached, by the lasting facts."""
        held = np.array([layer.held for layer in self.layers.all], object)
        return {facts: np.bitwise_or.reduce(self._tables.ever[held == facts]) for facts in set(held)}

    @property
    def ever(self) -> Array:
        """All that it has reached, in any layer."""
        return np.asarray(np.bitwise_or.reduce(self._tables.ever))

    def front(self) -> Front:
        tables, interval = self._tables, self._tables.every * self._squares.mission.occupancy.world.tick
        frames = tables.frames[: max(math.ceil(self.ticks / tables.every), 1)]
        return front_of(self._lattice.frame, frames, interval, self.ever)


def _count_down(tables: _Tables, countdown: list[tuple[int, int]], now: int) -> None:
    """Move each layer's front to the next. Those who are at an action stay in their queues."""
    is_busy, fronts, barred, starts = (
        tables.layers["is_busy"],
        *(t[:, now] for t in (tables.fronts, tables.barred, tables.starts)),
    )
    for source, target in countdown:
        if not is_busy[source]:
            continue
        moving, entries = barred[source, : starts[source, -1]], barred[target, : starts[target, -1]]
        if not (is_busy[target] and fronts[target].any()):
            barred[target, : len(moving)], starts[target] = moving, starts[source]
        elif len(entries):  # a square stays barred only if it is in each front that holds it
            keys, wanted = (
                np.repeat(np.arange(starts.shape[1] - 1), np.diff(starts[layer])) * fronts.shape[1] + rows["word"]
                for layer, rows in ((source, moving), (target, entries))
            )
            _, own, theirs = np.intersect1d(wanted, keys, assume_unique=True, return_indices=True)
            for side in ("left", "right"):
                kept = ~fronts[source, entries["word"]]
                kept[own] |= moving[side][theirs]
                entries[side] = (entries[side] | ~fronts[target, entries["word"]]) & kept & entries["squares"]
        if len(tables.senses.meters.wary):
            to, since = (first_word(layer, now, fronts.shape[1]) for layer in (target, source))
            join_sets(tables.senses.meters, to, fronts[target], since, fronts[source])
        fronts[target] |= fronts[source]
        fronts[source], is_busy[target] = 0, True


@inlined
def _deliver(flood: _Tables, transfer: Row, is_optional: bool) -> None:
    """End the action for those at the head of its queue, and move the rest up."""
    queue = flood.queues[transfer.queue : transfer.queue + transfer.words * transfer.ticks]
    meters, arriving, size = flood.senses.meters, flood.arriving[transfer.target], len(flood.seen)
    first = first_word(len(flood.layers), 0, size) + transfer.queue
    for index in range(transfer.words):
        if queue[index]:
            transfer.was_made = flood.layers[transfer.target].is_busy = True
            word = flood.reach[transfer.first + index].word if transfer.exit < 0 else transfer.exit // WORD
            squares = queue[index] if transfer.exit < 0 else flag_of(transfer.exit)
            join(meters, first_word(transfer.target, ARRIVING, size) + word, arriving[word], first + index, squares)
            arriving[word] |= squares
    for index in range(len(queue) - transfer.words if len(meters.wary) and transfer.exit < 0 else 0):
        ahead, behind = queue[index] if is_optional else NONE, index + transfer.words
        join(meters, first + index, ahead, first + behind, queue[behind])
    for index in range(len(queue)):
        behind = queue[index + transfer.words] if index + transfer.words < len(queue) else NONE
        queue[index] = behind | queue[index] if is_optional else behind


@inlined
def _enqueue(flood: _Tables, transfer: Row, front: Array, first: int) -> np.uint64:
    """Drop those who are seen at it, and let all who are in reach begin. Returns something unless nobody is at it.

    The front's meters begin at a `first` word. One who takes a passage comes out calm.
    """
    anyone, queues = NONE, first_word(len(flood.layers), 0, len(front))
    for index in range(transfer.words):
        reach, last = (
            flood.reach[transfer.first + index],
            transfer.queue + (transfer.ticks - 1) * transfer.words + index,
        )
        coming = front[reach.word] & reach.squares
        if transfer.exit < 0:
            join(flood.senses.meters, queues + last, flood.queues[last], first + reach.word, coming)
        flood.queues[last] |= coming
        for slot in range(transfer.queue + index, last + 1, transfer.words):
            flood.queues[slot] &= ~flood.seen[reach.word] if transfer.exit < 0 else ~NONE
            anyone |= flood.queues[slot]
    return anyone


@kernel
def _advance(
    world: World,
    sight: Visibility,
    plain: Lattice,
    flood: _Tables,
    done: int,
    column: int,
    count: int,
    is_optional: bool,
) -> tuple[int, int, int]:
    """Returns the first tick by the goal or -1, the last to take new ground, and how many steps the layers took."""
    arrival, grew, steps = -1, 0, 0
    for tick in range(done, done + count):
        now, frame = tick & 1, tick // flood.every if tick % flood.every == 0 else len(flood.frames)
        for layer in flood.layers:
            for transfer in flood.transfers[layer.first : layer.end if layer.is_busy else 0]:
                _deliver(flood, transfer, is_optional)
        for number in range(len(flood.layers)):
            layer, view = flood.layers[number], flood.layers[number].facts
            if not layer.is_busy:
                continue
            allowed, goal, arriving = flood.allowed[layer.floor], flood.goals[view], flood.arriving[number]
            lattice = Lattice(plain.frame, plain.moves, allowed, goal, flood.covers[view], plain.margin)
            visibility = Visibility(
                sight.walls, sight.starts[view], sight.slips, sight.ahead, sight.shapes, sight.heights, sight.blur
            )
            own = _Layer(flood.fronts[number], flood.barred[number], flood.starts[number], flood.seen)
            step(world, visibility, lattice, flood.living[view], own, now, column + tick - done)
            first = first_word(number, now, len(arriving))
            if len(flood.senses.table):
                heed(world, visibility, lattice, flood, number, now, column + tick - done, not is_optional)
                for word in range(len(arriving) if len(flood.senses.meters.wary) else 0):
                    if arriving[word]:
                        source = first_word(number, ARRIVING, len(arriving)) + word
                        join(flood.senses.meters, first + word, own.fronts[now, word], source, arriving[word])
            for entry in own.barred[now, : own.starts[now, -1]]:
                entry.left &= ~arriving[entry.word]
                entry.right &= ~arriving[entry.word]
            front, anyone, new = own.fronts[now], NONE, NONE
            for word in range(len(front)):
                front[word] = (front[word] | arriving[word] & allowed[word, 0] & ~flood.seen[word]) & flood.within[
                    number, word
                ]
                anyone, new, arriving[word] = anyone | front[word], new | front[word] & ~flood.ever[number, word], NONE
                flood.ever[number, word] |= front[word]
                if frame < len(flood.frames):
                    flood.frames[frame, word] |= front[word]
            for word in range(len(front) if arrival < 0 else 0):
                if goal[word] and reached(lattice, front, word, goal[word]):  # it may slip in before the next look
                    arrival = tick
            for transfer in flood.transfers[layer.first : layer.end]:
                anyone |= _enqueue(flood, transfer, front, first)
            grew, steps, layer.is_busy = tick if new else grew, steps + 1, anyone != NONE
            for word in range(0 if anyone else len(front)):
                own.fronts[1 - now, word] = NONE
    return arrival, grew, steps
