"""Guards and cameras. Guards walk only on aisles, through doors and along corridors, so none meets a wall."""

import math
from collections import Counter, defaultdict
from random import Random
from typing import Any

from stealthlab.engine.generator.furniture import AISLE, IN_NOOK, Piece
from stealthlab.engine.generator.plan import Door, Plan, Point, Space

CAMERA_EVERY = 5  # enemies
LONGEST_BEAT = 18  # along a corridor
MOUNT = 0.5  # from a room's sides to a camera

Values = dict[str, Any]


def enemies_of(plan: Plan, count: int, quiet: Space, taken: set[Point], rng: Random) -> list[Piece]:
    """Spread evenly over the plan, but for the `quiet` room, unless that is all there is.

    None keeps still in a corner whose nook is `taken`.
    """
    posts = [post for space in plan.spaces if space != quiet for post in _posts(space)] or [quiet]
    rng.shuffle(posts)
    doors = defaultdict(list)
    for door in plan.doors:
        if quiet not in door and not (door.before.is_corridor or door.after.is_corridor):
            doors[door.before].append(door)
            doors[door.after].append(door)
    enemies, named = [], Counter[str]()
    for number in range(count):
        post = posts[number % len(posts)]
        if post.is_corridor:
            values, remark = _pacing(post, rng), "paces a corridor"
        elif named["camera"] < (number + 2) // CAMERA_EVERY and post != quiet:
            values, remark = _camera(post, _free_corner(post, taken, rng)), "sweeps a room from its corner"
        elif (roll := rng.random()) < 0.35 and doors[post]:
            values, remark = _visiting(rng.choice(doors[post]), rng), "goes between two rooms"
        elif roll < 0.85:
            values, remark = _circling(post, rng), "circles a room"
        else:
            values, remark = _sentry(post, _free_corner(post, taken, rng)), "stands and looks about"
        named[kind := "camera" if "alarm" in values else "guard"] += 1
        patrol = values.pop("patrol")
        values = {"name": f"{kind} {named[kind]}", **values, "offset": rng.randrange(20), "patrol": patrol}
        enemies.append(Piece("enemies", values, remark))
    return enemies


def _posts(space: Space) -> list[Space]:
    """A long corridor is several beats. Only every other one is walked, which leaves room to dodge."""
    if not space.is_corridor:
        return [space]
    low, high = ("left", "right") if space.width > space.height else ("top", "bottom")
    begin, length = getattr(space, low), max(space.width, space.height)
    beats = math.ceil(length / LONGEST_BEAT)
    cuts = [begin + length * beat // beats for beat in range(beats + 1)]
    return [space._replace(**{low: cuts[beat], high: cuts[beat + 1]}) for beat in range(0, beats, 2)]


def _walking(stops: list[Point], pauses: set[int], rng: Random) -> Values:
    """Round the stops and back to the first, with a wait at those whose number is in `pauses`."""
    patrol: list[Values] = []
    for number in (*range(1, len(stops)), 0):
        patrol += [{"to": stops[number]}, *([{"wait": rng.choice((1, 1.5, 2))}] if number in pauses else [])]
    (x, y), (next_x, next_y) = stops[:2]
    facing = round(math.degrees(math.atan2(next_y - y, next_x - x))) % 360
    return {"at": stops[0], "facing": facing, "speed": rng.choice((1, 1.2, 1.5)), "patrol": patrol}


def _pacing(beat: Space, rng: Random) -> Values:
    return _walking(beat.corners(AISLE)[::2], {0, 1}, rng)


def _circling(room: Space, rng: Random) -> Values:
    corners, first = room.corners(AISLE)[:: rng.choice((1, -1))], rng.randrange(4)
    return _walking(corners[first:] + corners[:first], {0, 2}, rng)


def _visiting(door: Door, rng: Random) -> Values:
    middle = (door.gap.begin + door.gap.end) / 2
    inside, outside = door.gap.point(middle, -AISLE), door.gap.point(middle, AISLE)
    here, there = _along_aisle(door.before, inside, door), _along_aisle(door.after, outside, door)
    return _walking([here, inside, outside, there, outside, inside], {0, 3}, rng)


def _along_aisle(room: Space, place: Point, door: Door) -> Point:
    """The further end of the aisle that passes a door."""
    across = 0 if door.gap.upright else 1
    ends = [corner for corner in room.corners(AISLE) if corner[across] == place[across]]
    return max(ends, key=lambda end: math.dist(end, place))


def _free_corner(room: Space, taken: set[Point], rng: Random) -> int:
    return rng.choice([corner for corner, nook in enumerate(room.corners(IN_NOOK)) if nook not in taken])


def _sentry(room: Space, corner: int) -> Values:
    return {"at": room.corners(AISLE)[corner], **_sweeping(90 * corner, 90 * corner + 90, 3)}


def _camera(room: Space, corner: int) -> Values:
    params = {"alarm": True, "fov": 30, "range": min(room.width, room.height, 8) - 1, "turn_speed": 20}
    return {"at": room.corners(MOUNT)[corner], **params, **_sweeping(90 * corner + 15, 90 * corner + 75, 2)}


def _sweeping(begin: int, end: int, pause: float) -> Values:
    return {"facing": begin, "patrol": [{"face": end % 360}, {"wait": pause}, {"face": begin}, {"wait": pause}]}
