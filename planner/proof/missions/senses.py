"""What the verbs add to a tick of the outer flood: sneaking, low walls, hearing and the meters.

Each enemy has four *eyes*, which are rows of the world's enemies. The first sees what ends an unseen playthrough at
once, at any pace, and the plain step looks through it. The second sees what the enemy senses at any pace, and the third
what it sees of a running player. A square that is sensed all over only for a runner must be come to at a sneak.

A door whose fact is unknown can be passed, and still blocks sight. But it is open for a player who is in its *doorway*,
so the fourth eye is the first without the nearest such door, and counts only there.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array, Row, columns, starts_of, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.fixtures import OPAQUE, SHELTER, SOLID
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import GRAZE, METER_SLACK
from stealthlab.planner.proof.missions.disturbances import Means
from stealthlab.planner.proof.missions.meters import ARRIVING, FULL, Meters, first_word, lowest_of
from stealthlab.planner.proof.missions.mission import GENEROUS, Mission, members_of
from stealthlab.planner.proof.missions.scenery import points_in
from stealthlab.planner.reachability.lattice import NONE, WORD, Lattice, interior_words, moved, place_of, reached
from stealthlab.planner.reachability.spans import bits_between, half_chord
from stealthlab.planner.reachability.visibility import AHEAD, Visibility, mark_seen, most_ahead

AT_ONCE, ANY_PACE, RUNNING, IN_DOORWAY = range(EYES := 4)
NO_METER = NO_DOORWAY = -1
SENSE = columns(
    meter="i8",  # its row of the meters
    heeds_pace="?",  # it senses more of a running player than of a sneaking one
    is_instant="?",  # to be sensed by it ends the playthrough
    drain="i8",  # parts of the meter in a tick, rounded up
)
MOVES_A_WORD = 4  # of one square, that cost as much as flooding a word


class Senses(NamedTuple):
    table: Array  # SENSE; empty on a level with no verbs
    is_slow: Array  # (moves,) whether a sneaking player might make it
    slow_moves: Array  # those, but for staying
    meters: Meters
    doorway_of: Array  # (views, enemies) a row of the next, or NO_DOORWAY
    doorways: Array  # (n, words) squares in which nobody can be while a fixture stands
    work: Array  # (1,) words
    # Scratch: the squares that an enemy senses at any pace, and at a run; the front's calm ones; and two of a word's.
    sensed: Array
    sensed_running: Array
    calm: Array
    ahead: Array  # AHEAD
    least: Array  # (2, WORD) the lowest meter that comes to each square at a sneak, and at any pace


class Screens(NamedTuple):
    """The fixtures that may hide the player."""

    opaque: int
    sheltering: int  # the low ones too
    doorways: tuple[int, ...]  # for each enemy, the nearest that may also be open; or NO_DOORWAY


class Eyes:
    """`turning` holds those who may face any way."""

    def __init__(self, mission: Mission, living: Array, turning: Array, means: Means) -> None:
        self._mission, self._layout = mission, (layout := mission.occupancy)
        enemies, level = layout.world.enemies, layout.level
        self._has_verbs, self._table = layout.world.has_verbs, np.zeros(len(enemies), SENSE)
        is_instant = means.clean | (np.maximum(enemies["notice_near"], enemies["notice_far"]) <= level.grid.tick)
        running = enemies["range"] * (~turning | (enemies["half_fov"] >= math.pi))
        least = np.minimum(running, enemies["sneak_range"])
        self._rows, self.metered = (
            np.tile(enemies, EYES),
            np.flatnonzero(living & ~is_instant & (not means.escapes_meters)),
        )
        self._rows["range"] = np.concatenate([least * is_instant, least, running, least * is_instant])
        self._table["heeds_pace"] = (enemies["hearing"] > 0) | (least < running) | any(each.low for each in level.walls)
        self._table["is_instant"], self._table["drain"] = is_instant, np.ceil(FULL * enemies["drain"])

    def world(self, world: World) -> World:
        return world._replace(enemies=self._rows, poses=np.tile(world.poses, (EYES, 1))) if self._has_verbs else world

    def screens(self, facts: tuple[int, int]) -> Screens:
        """For the facts that hold, and those that are unknown."""
        mission, there = self._mission, self._mission.fixtures_there
        sheltering, doorways = there(SHELTER, *facts), []
        in_doubt = members_of(sheltering & ~there(SOLID, *facts)) if self._has_verbs else []
        for enemy in self._layout.level.enemies:
            metres = {each: mission.fixtures[each].shape.distance(shapely.Point(enemy.at)) for each in in_doubt}
            near = [each for each in in_doubt if metres[each] <= max(enemy.range, enemy.radius)]
            doorways.append(min(near, key=metres.__getitem__, default=NO_DOORWAY))
        return Screens(there(OPAQUE, *facts), sheltering, tuple(doorways))

    def sight(self, visibility: Callable[[int, bool], Visibility], screens: Screens) -> Visibility:
        """It is given one for any set of fixtures, with the low walls or without."""
        if not self._has_verbs:
            return visibility(screens.opaque, False)
        low, count = visibility(screens.sheltering, True), len(screens.doorways)
        parts = [low] * 2 * count + [visibility(screens.opaque, False)] * count
        parts += [visibility(screens.sheltering ^ 1 << each, True) if each >= 0 else low for each in screens.doorways]
        walls = [part.walls[part.starts[eye % count] : part.starts[eye % count + 1]] for eye, part in enumerate(parts)]
        return max([low, *parts], key=lambda part: len(part.shapes))._replace(
            walls=np.concatenate([low.walls[:0], *walls]),
            starts=starts_of([*map(len, walls)]),
            slips=np.tile(low.slips, EYES),
            ahead=np.tile(low.ahead, EYES),
        )

    def senses(self, lattice: Lattice, meters: Meters, screens: list[Screens]) -> Senses:
        """An enemy for whom there is no row of the meters only bumps into the player."""
        world, frame = self._layout.world, lattice.frame
        table = self._table[: len(self._table) * self._has_verbs].copy()
        table["meter"] = NO_METER
        table["meter"][self.metered[: len(meters.wary)]] = np.arange(len(meters.wary))
        gaps = np.hypot(*(np.maximum(np.abs(lattice.moves[axis]) - 1, 0) for axis in ("dx", "dy"))) * frame.spacing
        is_slow = (gaps <= world.verbs.sneak_stride) & (self._layout.level.player.top_sneak_speed > 0)
        is_slow[0] = True
        sets = np.zeros((3, frame.size * self._has_verbs), np.uint64)
        ahead, least = np.zeros(most_ahead(world, frame) * self._has_verbs, AHEAD), np.zeros((2, WORD), np.int64)
        moves = is_slow, np.flatnonzero(is_slow)[1:].copy()
        doorway_of = np.array([each.doorways for each in screens], np.int64)
        doorways = np.zeros((doorway_of.max(initial=NO_DOORWAY) + 1, frame.size), np.uint64)
        for fixture in {*doorway_of.ravel().tolist()} - {NO_DOORWAY}:
            shape = self._mission.fixtures[fixture].shape.buffer(self._layout.level.player.radius / GENEROUS)
            doorways[fixture] = points_in(frame, shape.buffer(lattice.margin * GENEROUS))
        return Senses(
            table, *moves, meters, doorway_of, doorways, np.zeros(1, np.int64), sets[0], sets[1], sets[2], ahead, least
        )


class _Look(NamedTuple):
    """One enemy with a meter, at one tick."""

    enemy: int
    x: float
    y: float
    doubt: float  # m by which a player in a square may be nearer or further than its centre
    gains: bool  # the tick surely comes


@inlined
def mark_heard(world: World, lattice: Lattice, enemy: int, tick: int, margin: float, heard: Array) -> None:
    """Add the places within an enemy's hearing and a margin."""
    frame, pose, hearing = lattice.frame, world.poses[enemy, tick], world.enemies[enemy].hearing
    x, y = (pose.x - frame.left) / frame.spacing, (pose.y - frame.top) / frame.spacing
    reach = (hearing + margin) / frame.spacing if hearing > 0 else -1.0
    for row in range(int(max(np.ceil(y - reach), 0)), int(min(np.floor(y + reach) + 1, frame.rows))):
        chord = half_chord(reach, row - y)
        for column in range(int(max(x - chord, 0) / WORD), int(min((x + chord) / WORD + 1, frame.words))):
            heard[row * frame.words + column] |= bits_between(-chord, chord, column * WORD - x)


@inlined
def _clear(squares: Array) -> None:
    for word in range(len(squares)):
        squares[word] = NONE


@inlined
def _drift(visibility: Visibility, enemy: int, tick: int) -> float:
    return visibility.blur[enemy, tick].drift if len(visibility.blur) else 0.0


@inlined
def _mark_running(
    world: World, visibility: Visibility, lattice: Lattice, senses: Senses, enemy: int, tick: int
) -> None:
    eye = RUNNING * len(senses.table) + enemy
    mark_seen(world, visibility, lattice, eye, tick, senses.sensed_running, senses.ahead)
    mark_heard(world, lattice, enemy, tick, lattice.margin - _drift(visibility, enemy, tick), senses.sensed_running)


@inlined
def _sneaked(lattice: Lattice, senses: Senses, front: Array, word: int, wanted: np.uint64) -> np.uint64:
    """As `reached`, at a sneak."""
    missing = wanted & ~front[word]
    for index in senses.slow_moves:
        if not missing:
            break
        missing &= ~(moved(front, word, lattice.moves[index]) & lattice.allowed[word, index])
    return wanted & ~missing


@inlined
def _gain(world: World, lattice: Lattice, look: _Look, square: int) -> int:
    """The least, anywhere in a square that is sensed."""
    traits, (x, y) = world.enemies[look.enemy], place_of(lattice.frame, square)
    slope = traits.notice_far - traits.notice_near
    distance = length(x - look.x, y - look.y) + math.copysign(look.doubt, slope)
    notice = traits.notice_near + slope * min(max(distance / (traits.range + GRAZE), 0.0), 1.0)
    return int(FULL * world.tick / max(notice, world.tick) + METER_SLACK) if look.gains else 0


@inlined
def _store(meters: Meters, meter: int, at: int, bit: int, flag: np.uint64, value: int) -> np.uint64:
    """Returns the flag if the meter is full."""
    if 0 < value < FULL:
        meters.wary[meter, at] |= flag
        meters.values[meter, at, bit] = value
    return flag if value >= FULL else NONE


@inlined
def _gather(
    lattice: Lattice, senses: Senses, meter: int, front: Array, first: int, word: int, wanted: np.uint64
) -> None:
    """Fill in `least` for some squares of a word. The front's meters begin at a `first` word."""
    least, values, tried = senses.least, senses.meters.values[meter], 0
    sneaking, any_pace = (
        _sneaked(lattice, senses, senses.calm, word, wanted),
        reached(lattice, senses.calm, word, wanted),
    )
    for bit in range(WORD):
        least[0, bit] = 0 if sneaking >> np.uint64(bit) & np.uint64(1) else 2 * FULL
        least[1, bit] = 0 if any_pace >> np.uint64(bit) & np.uint64(1) else 2 * FULL
    for index in range(len(lattice.moves)):
        move, is_slow = lattice.moves[index], senses.is_slow[index]
        coming = wanted & ~(sneaking if is_slow else any_pace) & lattice.allowed[word, index]
        coming &= moved(front, word, move) if coming else NONE
        while coming:  # from a square that is not calm
            bit, flag = lowest_of(coming)
            source = np.uint64((first + word + move.word) * WORD + bit) + move.shift
            value = np.int64(values[source // np.uint64(WORD), source % np.uint64(WORD)])
            least[0, bit] = min(least[0, bit], value) if is_slow else least[0, bit]
            least[1, bit], coming, tried = min(least[1, bit], value), coming ^ flag, tried + 1
    senses.work[0] += (tried + len(lattice.moves)) // MOVES_A_WORD


@inlined
def _move(world: World, lattice: Lattice, senses: Senses, look: _Look, fronts: Array, layer: int, now: int) -> None:
    """Work out one enemy's meter over a layer's new front, and drop the squares in which it is full."""
    sense, meters, size = senses.table[look.enemy], senses.meters, len(senses.calm)
    front, after, before, first = (
        fronts[1 - now],
        fronts[now],
        first_word(layer, 1 - now, size),
        first_word(layer, now, size),
    )
    for word in range(size):
        senses.calm[word] = front[word] & ~meters.wary[sense.meter, before + word]
    for word in interior_words(lattice.frame):
        sensed, running, rest = senses.sensed[word], senses.sensed_running[word] | senses.sensed[word], after[word]
        meters.wary[sense.meter, first + word] = NONE
        rest &= ~reached(lattice, senses.calm, word, rest & ~running)
        rest &= ~_sneaked(lattice, senses, senses.calm, word, rest & running & ~sensed)
        if rest:
            _gather(lattice, senses, sense.meter, front, before, word, rest)
        while rest:
            bit, flag = lowest_of(rest)
            rest, gain = rest ^ flag, _gain(world, lattice, look, word * WORD + bit) if running & flag else -sense.drain
            value = min(senses.least[0, bit] + (gain if sensed & flag else -sense.drain), senses.least[1, bit] + gain)
            after[word] &= ~_store(meters, sense.meter, first + word, bit, flag, value)


@outlined
def _stand(
    world: World, lattice: Lattice, senses: Senses, look: _Look, word: int, at: int, held: np.uint64
) -> np.uint64:
    """Those of some squares of a word in which a player can stand for a tick more. Their meters are in word `at`."""
    sense, meters, sensed = senses.table[look.enemy], senses.meters, senses.sensed[word]
    wary = meters.wary[sense.meter, at]
    changing, meters.wary[sense.meter, at] = held & (sensed | wary), NONE
    while changing:
        bit, flag = lowest_of(changing)
        value = whole(meters.values[sense.meter, at, bit]) if wary & flag else 0
        value += _gain(world, lattice, look, word * WORD + bit) if sensed & flag else -sense.drain
        changing, held = changing ^ flag, held & ~_store(meters, sense.meter, at, bit, flag, value)
    return held


@inlined
def _wait(world: World, lattice: Lattice, senses: Senses, look: _Look, flood: Any, layer: int) -> None:
    """As `_move`, for those who end an action in a layer, and for those who are at a use."""
    size, arriving = len(senses.calm), flood.arriving[layer]
    for word in range(size):
        if arriving[word]:
            at = first_word(layer, ARRIVING, size) + word
            arriving[word] = _stand(world, lattice, senses, look, word, at, arriving[word])
    for transfer in flood.transfers[flood.layers[layer].first : flood.layers[layer].end]:
        for index in range(transfer.words * transfer.ticks if transfer.exit < 0 else 0):
            slot, word = transfer.queue + index, flood.reach[transfer.first + index % transfer.words].word
            at = first_word(len(flood.layers), 0, size) + slot
            if flood.queues[slot] & (senses.sensed[word] | senses.meters.wary[senses.table[look.enemy].meter, at]):
                flood.queues[slot] = _stand(world, lattice, senses, look, word, at, flood.queues[slot])


@outlined
def heed(
    world: World, visibility: Visibility, lattice: Lattice, flood: Any, layer: int, now: int, tick: int, gains: bool
) -> None:
    """Narrow down a layer of a mission's flood, which has had the plain step. `tick` is the column of the poses."""
    senses, fronts, living = flood.senses, flood.fronts[layer], flood.living[flood.layers[layer].facts]
    _clear(senses.sensed_running)
    for enemy in range(len(living)):
        doorway = senses.doorway_of[flood.layers[layer].facts, enemy]
        if living[enemy] and doorway != NO_DOORWAY:
            _clear(senses.sensed)
            mark_seen(world, visibility, lattice, IN_DOORWAY * len(living) + enemy, tick, senses.sensed, senses.ahead)
            for word in range(len(senses.sensed)):
                fronts[now, word] &= ~(senses.sensed[word] & senses.doorways[doorway, word])
        if living[enemy] and senses.table[enemy].is_instant and senses.table[enemy].heeds_pace:
            _mark_running(world, visibility, lattice, senses, enemy, tick)
    for word in interior_words(lattice.frame):
        slowly = fronts[now, word] & senses.sensed_running[word]
        if slowly:
            fronts[now, word] ^= slowly ^ _sneaked(lattice, senses, fronts[1 - now], word, slowly)
    for enemy in range(len(living)):
        sense: Row = senses.table[enemy]
        if sense.meter == NO_METER:
            continue
        _clear(senses.sensed)
        _clear(senses.sensed_running)
        if living[enemy]:
            mark_seen(world, visibility, lattice, ANY_PACE * len(living) + enemy, tick, senses.sensed, senses.ahead)
        if living[enemy] and sense.heeds_pace:
            _mark_running(world, visibility, lattice, senses, enemy, tick)
        pose = world.poses[enemy, tick]
        look = _Look(enemy, pose.x, pose.y, _drift(visibility, enemy, tick) - lattice.margin, gains)
        _move(world, lattice, senses, look, fronts, layer, now)
        _wait(world, lattice, senses, look, flood, layer)
        senses.work[0] += len(senses.calm)
