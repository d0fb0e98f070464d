"""The lattices that a flood runs on: a bit for each place, and the moves that one tick allows between them.

An *inner* lattice is of points, and each of its moves can really be made, so what it reaches is a playthrough. An
*outer* one is of squares, with every move that any point of a square might make, so what it misses is out of reach.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import shapely

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.floor import CIRCUMRADIUS, Floor, can_walk
from stealthlab.engine.geometry.outline import Outline, depth_in
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.jit.intrinsics import trailing_zeros
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.level.model import Level
from stealthlab.engine.tolerances import GRAZE
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import CIRCUMSCRIBED, GOAL_RIM, goal_region

WORD = 64  # places, side by side in a row
NONE, ONE = np.uint64(0), np.uint64(1)
DASH = 0.95  # of a stride: a last move this short is over before the enemies look again
COARSE = math.sqrt(5) + GRAZE  # places to a stride, at which an inner lattice is quick, and loses a ninth of the speed
MOVE = columns(
    dx="i8",
    dy="i8",
    word="i8",  # where the move's sources begin, in words and bits from its targets
    shift="u8",
)


class Frame(NamedTuple):
    """Where the places lie. The start is one of them, and empty rows above and below spare a test at the edge."""

    left: float  # m, of the first place
    top: float
    spacing: float  # m
    rows: int
    words: int  # in a row
    reach: int  # places that a move spans at the most
    start: int  # the start's bit

    @property
    def size(self) -> int:
        return self.rows * self.words


class Lattice(NamedTuple):
    frame: Frame
    moves: Array  # MOVE, the shortest first; the first stays put
    allowed: Array  # (words in all, moves) the places at which each move may end
    goal: Array  # outer: squares that touch the goal; inner: points with a dash to it
    cover: Array  # outer: squares that touch cover; inner: points in it
    margin: float  # m by which what is seen grows; under 0 for an outer lattice


Lattices = Callable[[float], Lattice]  # of one level, by fineness


def frame_of(level: Level, fineness: float) -> Frame:
    """`fineness` is the places to a stride, which is the way that the player goes in a tick."""
    spacing, reach = level.player.speed * level.grid.tick / fineness, int(fineness) + 1
    (x, y), (width, height) = level.player.start, level.size
    column, row = math.ceil(x / spacing), math.ceil(y / spacing) + reach + 1
    words = (column + math.ceil((width - x) / spacing)) // WORD + 1
    rows = row + math.ceil((height - y) / spacing) + reach + 3
    return Frame(x - column * spacing, y - row * spacing, spacing, rows, words, reach, row * words * WORD + column)


def _moves(frame: Frame, fineness: float, of_squares: bool) -> Array:
    steps = np.arange(-frame.reach, frame.reach + 1)
    dx, dy = (values.ravel() for values in np.meshgrid(steps, steps))
    gaps = np.hypot(*(np.maximum(np.abs(values) - of_squares, 0) for values in (dx, dy)))
    order = np.argsort(dx * dx + dy * dy, kind="stable")
    order = order[gaps[order] <= fineness]
    moves, bits = np.empty(len(order), MOVE), -dy[order] * frame.words * WORD - dx[order]
    moves["dx"], moves["dy"], moves["word"], moves["shift"] = dx[order], dy[order], bits // WORD, bits % WORD
    return moves


def inner_lattice(occupancy: Occupancy, fineness: float) -> Lattice:
    level, frame = occupancy.level, frame_of(occupancy.level, fineness)
    moves = _moves(frame, fineness, of_squares=False)
    allowed, goal, cover = _empty_tables(frame, moves)
    lattice = Lattice(frame, moves, allowed, goal, cover, 1e-5)  # far more than a file's rounding
    dash = DASH * level.player.speed * level.grid.tick
    scratch = np.empty(frame.size * WORD, np.float32), np.zeros_like(goal), np.zeros_like(goal)
    rim = level.goal.radius * GOAL_RIM
    _fill_inner(lattice, occupancy.floor, occupancy.world.cover, level.size, level.goal.at, rim, dash, scratch)
    return lattice


def outer_lattice(occupancy: Occupancy, fineness: float) -> Lattice:
    level, frame = occupancy.level, frame_of(occupancy.level, fineness)
    moves = _moves(frame, fineness, of_squares=True)
    allowed, goal, cover = _empty_tables(frame, moves)
    lattice = Lattice(frame, moves, allowed, goal, cover, -CIRCUMRADIUS * frame.spacing - GRAZE)
    number = {move: index for index, move in enumerate(moves[["dx", "dy"]].tolist())}
    earlier = np.array([[number.get((x - dx, y - dy), -1) for dx, dy in list(number)[1:5]] for x, y in number])
    _fill_outer(lattice, occupancy.floor, occupancy.world.cover, level.goal.at, level.goal.radius, earlier)
    words = np.flatnonzero(goal)
    rows, across = np.divmod(words[:, None] * WORD + np.arange(WORD), frame.words * WORD)
    in_sight_of_goal = goal_region(level, occupancy.regions.floor).buffer(-lattice.margin * CIRCUMSCRIBED)
    kept = shapely.intersects_xy(
        in_sight_of_goal, frame.left + across * frame.spacing, frame.top + rows * frame.spacing
    )
    goal[words] &= np.packbits(kept, bitorder="little").view(np.uint64)
    return lattice


def _empty_tables(frame: Frame, moves: Array) -> tuple[Array, Array, Array]:
    allowed = np.zeros((frame.size, len(moves)), np.uint64)
    return allowed, np.zeros(frame.size, np.uint64), np.zeros(frame.size, np.uint64)


@inlined
def place_of(frame: Frame, bit: int) -> tuple[float, float]:
    row, column = divmod(bit, frame.words * WORD)
    return frame.left + column * frame.spacing, frame.top + row * frame.spacing


@inlined
def source_of(move: Row, bit: int) -> int:
    return bit + move.word * WORD + np.int64(move.shift)


@inlined
def flag_of(bit: int) -> np.uint64:
    return ONE << np.uint64(bit & (WORD - 1))


@inlined
def first_bit(word: int, places: np.uint64) -> int:
    return word * WORD + int(np.int64(trailing_zeros(places)))


@inlined
def holds(places: Array, bit: int) -> bool:
    return places[np.uint64(bit) // np.uint64(WORD)] & flag_of(bit) != NONE


@inlined
def moved(places: Array, word: int, move: Row) -> np.uint64:
    """One word of a set of places, after a move."""
    source = np.uint64(word + move.word)
    return places[source] >> move.shift | places[source + ONE] << ONE << (np.uint64(WORD - 1) - move.shift)


@inlined
def interior_words(frame: Frame) -> range:
    """All but the empty rows."""
    return range((frame.reach + 1) * frame.words, (frame.rows - frame.reach - 2) * frame.words)


@inlined
def dash_to(goal: tuple[float, float], rim: float, x: float, y: float) -> tuple[float, float]:
    """The nearest point of the goal."""
    distance = length(goal[0] - x, goal[1] - y)
    share = 1 - rim / distance if distance > rim else 0.0
    return x + share * (goal[0] - x), y + share * (goal[1] - y)


@kernel
def _fill_inner(
    lattice: Lattice,
    floor: Floor,
    cover: Outline,
    size: tuple[float, float],
    goal: tuple[float, float],
    rim: float,
    dash: float,
    scratch: tuple[Array, Array, Array],
) -> None:
    """`scratch` takes the spacings to spare at each point, the points on the floor, and those with a move to spare."""
    frame, moves, allowed, (room, standing, roomy) = lattice.frame, lattice.moves, lattice.allowed, scratch
    for word in interior_words(frame):
        left, y = place_of(frame, word * WORD)
        for bit in range(word * WORD, (word + 1) * WORD):
            x, flag = left + (bit - word * WORD) * frame.spacing, flag_of(bit)
            spare = depth_in(floor.outline, x, y) - floor.radius if 0 <= x <= size[0] and 0 <= y <= size[1] else 0.0
            if spare <= 0 and bit != frame.start:
                continue
            room[bit] = max(spare - lattice.margin, 0.0) / frame.spacing
            allowed[word, 0] = standing[word] = standing[word] | flag
            roomy[word] |= flag if room[bit] > frame.reach else NONE
            if len(cover.segments) and depth_in(cover, x, y) > lattice.margin:
                lattice.cover[word] |= flag
            if length(goal[0] - x, goal[1] - y) <= rim + dash:
                to_x, to_y = dash_to(goal, rim, x, y)
                if can_walk(floor, x, y, to_x, to_y) and not is_screened(floor.outline, to_x, to_y, goal[0], goal[1]):
                    lattice.goal[word] |= flag
    for word in interior_words(frame):
        left, y = place_of(frame, word * WORD)
        for index in range(1, len(moves) if allowed[word, 0] else 0):
            move = moves[index]
            step, dx, dy = length(move.dx, move.dy), move.dx * frame.spacing, move.dy * frame.spacing
            ends = standing[word] & moved(standing, word, move)
            doubtful = ends & ~(roomy[word] | moved(roomy, word, move))
            while doubtful:
                bit, doubtful = first_bit(word, doubtful), doubtful & doubtful - ONE
                x, both = left + (bit - word * WORD) * frame.spacing, room[bit] + room[source_of(move, bit)]
                within = 0 <= x - dx <= size[0]  # or else the source is at the other end of another row
                if not (within and (both > step or can_walk(floor, x - dx, y - dy, x, y))):
                    ends &= ~flag_of(bit)
            allowed[word, index] = ends


@inlined
def _may_stand_within(floor: Floor, x: float, y: float, distance: float) -> bool:
    return depth_in(floor.outline, x, y) >= floor.radius - distance - GRAZE


@kernel
def _fill_outer(
    lattice: Lattice, floor: Floor, cover: Outline, goal: tuple[float, float], goal_radius: float, earlier: Array
) -> None:
    """Moves 1 to 4 cross one side of a square. `earlier` (moves, 4) is each move less one of those, or -1."""
    frame, moves, allowed, half = lattice.frame, lattice.moves, lattice.allowed, lattice.frame.spacing / 2
    for word in interior_words(frame):
        for bit in range(word * WORD, (word + 1) * WORD):
            (x, y), flag = place_of(frame, bit), flag_of(bit)
            depth = depth_in(floor.outline, x, y)
            if depth < floor.radius + lattice.margin:
                continue
            allowed[word, 0] |= flag
            if len(cover.segments) and depth_in(cover, x, y) >= lattice.margin:
                lattice.cover[word] |= flag
            if length(goal[0] - x, goal[1] - y) <= goal_radius - lattice.margin:
                lattice.goal[word] |= flag
            for side in range(1, 5):
                side_x, side_y = x - moves[side].dx * half, y - moves[side].dy * half
                if 0 <= bit % (frame.words * WORD) - moves[side].dx < frame.words * WORD and (
                    depth >= floor.radius or _may_stand_within(floor, side_x, side_y, half)
                ):
                    allowed[word, side] |= flag
    growing = True
    while growing:  # a longer move is any chain of crossings that stays within a stride of its source
        growing = False
        for word in interior_words(frame):
            for index in range(5, len(moves) if allowed[word, 0] else 0):
                ends = allowed[word, index]
                for side in range(1, 5):
                    if ends != allowed[word, 0] and earlier[index, side - 1] >= 0:
                        ends |= allowed[word, side] & moved(allowed[:, earlier[index, side - 1]], word, moves[side])
                growing |= ends != allowed[word, index]
                allowed[word, index] = ends


@inlined
def reached(lattice: Lattice, front: Array, word: int, wanted: np.uint64) -> np.uint64:
    """Those of the wanted places of a word that a move from the front can end at."""
    missing = wanted & ~front[word]
    if not missing:
        return wanted
    nearby, step = NONE, lattice.frame.words
    for other in range(word - lattice.frame.reach * step, word + (lattice.frame.reach + 1) * step, step):
        nearby |= front[np.uint64(other - 1)] | front[np.uint64(other)] | front[np.uint64(other + 1)]
    for index in range(1, len(lattice.moves) if nearby else 0):
        missing &= ~(moved(front, word, lattice.moves[index]) & lattice.allowed[word, index])
        if not missing:
            break
    return wanted & ~missing


@inlined
def spread(lattice: Lattice, front: Array, seen: Array, also_seen: Array, after: Array) -> bool:
    """Fill `after` with where the front can be a tick later, unseen. Returns whether that is anywhere."""
    anywhere = NONE
    for word in interior_words(lattice.frame):
        after[word] = reached(lattice, front, word, lattice.allowed[word, 0] & ~(seen[word] | also_seen[word]))
        anywhere |= after[word]
    return anywhere != NONE
