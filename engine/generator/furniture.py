"""What stands in a room. All of it keeps off an aisle round the room, which every door opens on and guards walk."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from stealthlab.engine.generator.plan import Point, Space

AISLE = 1.5  # from a room's side to the middle of its aisle
CORE = 2.5  # and to where furniture may begin
NOOK = 2.5  # the side of a patch of shadow in a corner
IN_NOOK = 0.9  # from a room's sides to the start, the goal or a pack: out of a guard's radius from the aisle


class Piece(NamedTuple):
    """An entry of the level file. Its `rect`, `polygon`, `at` and `to` are in steps of the lattice."""

    table: str
    values: dict[str, Any]
    remark: str = ""


def furnished(room: Space, rng: Random) -> list[Piece]:
    (x, y), width, height = room.corners(CORE)[0], room.width - 2 * CORE, room.height - 2 * CORE
    kinds = SMALL_KINDS if min(width, height) < 4 else KINDS
    return rng.choice(kinds)(x, y, width, height, rng)


def shadow_in(room: Space, corner: int) -> Piece:
    x, y = room.corners(NOOK / 2)[corner]
    return Piece("zones", {"kind": "cover", "rect": [x - NOOK / 2, y - NOOK / 2, NOOK, NOOK]}, "shadow")


def _pillars(x: float, y: float, width: float, height: float, _: Random) -> list[Piece]:
    return [
        Piece("walls", {"rect": [left, top, 1, 1]}, "pillars") for left in _ends(x, width) for top in _ends(y, height)
    ]


def _ends(begin: float, length: float) -> list[float]:
    return [begin, begin + length - 1] if length >= 4 else [begin + length / 2 - 0.5]


def _crates(x: float, y: float, width: float, height: float, rng: Random) -> list[Piece]:
    places = [(x + across, y + down) for across in range(0, int(width) - 1, 3) for down in range(0, int(height) - 1, 3)]
    return [
        Piece("walls", {"rect": [*place, rng.choice((1, 1.5, 2)), rng.choice((1, 1.5, 2))]}, "crates")
        for place in sorted(rng.sample(places, min(len(places), 4)))
    ]


def _shelves(x: float, y: float, width: float, height: float, _: Random) -> list[Piece]:
    length = max(width, height)
    count = int((length - 0.5) // 2.5) + 1
    offsets = [(length - 0.5 - 2.5 * (count - 1)) / 2 + 2.5 * shelf for shelf in range(count)]
    rects = [[x + offset, y, 0.5, height] if width > height else [x, y + offset, width, 0.5] for offset in offsets]
    return [Piece("walls", {"rect": rect}, "shelves") for rect in rects]


def _pool(x: float, y: float, width: float, height: float, _: Random) -> list[Piece]:
    return [Piece("walls", {"polygon": _octagon(x, y, width, height, 5), "see_through": True}, "a pool")]


def _plants(x: float, y: float, width: float, height: float, _: Random) -> list[Piece]:
    return [Piece("zones", {"kind": "cover", "polygon": _octagon(x, y, width, height, 6)}, "tall plants")]


def _monument(x: float, y: float, width: float, height: float, _: Random) -> list[Piece]:
    corners = _octagon(x, y, width, height, min(width, height, 3))
    return [Piece("walls", {"polygon": corners}, "a monument")]


def _octagon(x: float, y: float, width: float, height: float, longest: float) -> list[Point]:
    """In the middle of a box."""
    x, y = x + max(width - longest, 0) / 2, y + max(height - longest, 0) / 2
    width, height = min(width, longest), min(height, longest)
    cut, right, bottom = min(width, height) / 4, x + width, y + height
    upper = [(x, y + cut), (x + cut, y), (right - cut, y), (right, y + cut)]
    return [*upper, (right, bottom - cut), (right - cut, bottom), (x + cut, bottom), (x, bottom - cut)]


Kind = Callable[[float, float, float, float, Random], list[Piece]]
SMALL_KINDS: tuple[Kind, ...] = (_pillars, _crates, _shelves, _plants, _monument, _pool)
KINDS: tuple[Kind, ...] = (*SMALL_KINDS, _pillars, _crates)
