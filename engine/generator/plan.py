"""The floor plan: rooms and corridors that tile a lattice, and the walls and doors between them.

The lattice is cut in two again and again, by a corridor while the piece is large and by a wall once it is small.
Doors follow a random spanning tree, so every space can be reached, and further doors give a choice of routes.
Lengths are in steps of the lattice, which are metres on all but vast levels.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

LEAST_ROOM = 7
LONGEST_ROOM = 16  # of a side; a room under this may still be cut
CORRIDOR = 3
CORRIDOR_FROM = 24, 15  # the least length and breadth of a piece that a corridor cuts
DOOR = 2
WINDOW = 4
CUT_AGAIN, SPARE_DOOR, WIDE_DOOR, GLAZED = 0.6, 0.75, 0.2, 0.6  # chances

Point = tuple[float, float]


class Space(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    is_corridor: bool = False

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def corners(self, inset: float) -> list[Point]:
        """Clockwise from the top left."""
        left, top, right, bottom = self.left + inset, self.top + inset, self.right - inset, self.bottom - inset
        return [(left, top), (right, top), (right, bottom), (left, bottom)]


class Stretch(NamedTuple):
    """Part of a line of the lattice."""

    upright: bool
    line: int  # its x if it is upright, or else its y
    begin: int
    end: int

    def point(self, along: float, aside: float = 0) -> Point:
        return (self.line + aside, along) if self.upright else (along, self.line + aside)


class Door(NamedTuple):
    gap: Stretch
    before: Space  # to its left, or above it
    after: Space


@dataclass(frozen=True)
class Plan:
    spaces: list[Space]
    doors: list[Door]
    walls: list[Stretch]
    windows: list[Stretch]


def plan_of(width: int, height: int, rng: Random) -> Plan:
    spaces = list(_cut(Space(0, 0, width, height), rng))
    borders = _borders(spaces)
    rng.shuffle(borders)
    borders.sort(key=lambda border: -border.before.is_corridor - border.after.is_corridor)  # rooms open on corridors
    joined = DisjointSet(spaces)
    doors, walls, windows = [], [], []
    for border, before, after in borders:
        if before.is_corridor and after.is_corridor:
            joined.merge(before, after)
            continue
        length, opening = border.end - border.begin, None
        if length >= DOOR + 2 and (joined.merge(before, after) or rng.random() < SPARE_DOOR):
            is_wide = length >= 2 * DOOR + 4 and rng.random() < WIDE_DOOR
            doors.append(Door(opening := _part_of(border, DOOR * (1 + is_wide), rng), before, after))
        elif length >= WINDOW + 3 and rng.random() < GLAZED:
            windows.append(opening := _part_of(border, WINDOW, rng))
        walls += [border._replace(end=opening.begin), border._replace(begin=opening.end)] if opening else [border]
    return Plan(spaces, doors, _merged(walls), sorted(windows))


def neighbours_in(plan: Plan) -> dict[Space, list[Space]]:
    """The spaces that each opens on."""
    crossings = [border for border in _borders(plan.spaces) if border.before.is_corridor and border.after.is_corridor]
    neighbours = defaultdict(list)
    for _, before, after in (*plan.doors, *crossings):
        neighbours[before].append(after)
        neighbours[after].append(before)
    return neighbours


def _cut(piece: Space, rng: Random) -> Iterator[Space]:
    upright = piece.width * rng.uniform(0.8, 1.25) > piece.height
    if (piece.width if upright else piece.height) < 2 * LEAST_ROOM:
        upright = piece.width > piece.height
    length, breadth = (piece.width, piece.height) if upright else (piece.height, piece.width)
    if length < 2 * LEAST_ROOM or (length <= LONGEST_ROOM and rng.random() > CUT_AGAIN):
        yield piece
        return
    gap = CORRIDOR if length >= CORRIDOR_FROM[0] and breadth >= CORRIDOR_FROM[1] else 0
    margin = max(LEAST_ROOM, length // 3)
    low, high = ("left", "right") if upright else ("top", "bottom")
    at = getattr(piece, low) + rng.randint(margin, length - margin - gap)
    yield from _cut(piece._replace(**{high: at}), rng)
    if gap:
        yield piece._replace(**{low: at, high: at + gap}, is_corridor=True)
    yield from _cut(piece._replace(**{low: at + gap}), rng)


def _borders(spaces: list[Space]) -> list[Door]:
    """The whole stretch that each pair of neighbours shares."""
    ending, beginning = defaultdict(list), defaultdict(list)
    for space in spaces:
        ending[True, space.right].append((space.top, space.bottom, space))
        beginning[True, space.left].append((space.top, space.bottom, space))
        ending[False, space.bottom].append((space.left, space.right, space))
        beginning[False, space.top].append((space.left, space.right, space))
    return [
        Door(Stretch(*line, max(begin, other_begin), min(end, other_end)), before, after)
        for line, sides in ending.items()
        for begin, end, before in sides
        for other_begin, other_end, after in beginning[line]
        if max(begin, other_begin) < min(end, other_end)
    ]


def _part_of(border: Stretch, length: int, rng: Random) -> Stretch:
    begin = rng.randint(border.begin + 1, border.end - 1 - length)
    return border._replace(begin=begin, end=begin + length)


def _merged(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for stretch in sorted(stretches):
        if merged and (merged[-1].upright, merged[-1].line, merged[-1].end) == stretch[:3]:
            merged[-1] = merged[-1]._replace(end=stretch.end)
        else:
            merged.append(stretch)
    return merged
