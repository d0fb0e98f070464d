"""Where the walls of a room, a doorway, a door in a gap and a camera on a wall go."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Change, Draft, Insert, Put
from stealthlab.engine.level.model import Level, Shape, polygon_of
from stealthlab.sandbox.editor.handles import ANGLE_STEP
from stealthlab.sandbox.editor.items import Place, rings_of

THIN_WALL = 0.25  # m across a wall that is drawn along a line
DOORWAY, WIDEST_GAP = 1.5, 4.0  # m
THICKEST_LINING = 1.0  # m of a wall that lies against another, and is cut with it
CAMERA = {"alarm": True, "fov": 50, "range": 6, "turn_speed": 30}
WIDEST_SWEEP, SWEEP_WAIT = 45, 1  # degrees to each side, and seconds there
CORNER_PULL = 0.5  # m within which a camera goes into a corner
HAIR = 1e-6  # m


def room_walls(a: Place, b: Place, floor: BaseGeometry) -> list[list[float]]:
    """Each lies right of its line or below it, so rooms that are drawn to one line share a wall."""
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(a, b, strict=True))
    if min(right - left, bottom - top) <= THIN_WALL:
        return []
    across = [[left, y, right - left + THIN_WALL, THIN_WALL] for y in (top, bottom)]
    down = [[x, top + THIN_WALL, THIN_WALL, bottom - top - THIN_WALL] for x in (left, right)]
    return [rect for rect in across + down if not _is_walled(rect, floor)]


def _is_walled(rect: list[float], floor: BaseGeometry) -> bool:
    """From end to end but for doorways, which a second wall would block."""
    (x, y, width, height), inset = rect, THIN_WALL / 2
    line = shapely.LineString([(x + inset, y + inset), (x + width - inset, y + height - inset)])
    gaps = shapely.length(shapely.get_parts(line & floor))
    return not floor.intersects(line.boundary) and gaps.max(initial=0) <= WIDEST_GAP and gaps.sum() < line.length / 2


def _nearest_side(rings: Iterable[Array], place: Place) -> tuple[Array, Array, float]:
    """Its first end, its direction and its length."""
    sides = np.vstack([np.stack([ring, np.roll(ring, -1, axis=0)], axis=1) for ring in rings])
    sides = sides[(sides[:, 0] != sides[:, 1]).any(axis=1)]
    begin, end = sides[shapely.distance(shapely.linestrings(sides), shapely.Point(place)).argmin()]
    return begin, (end - begin) / math.dist(begin, end), math.dist(begin, end)


def _shape_keys(polygon: BaseGeometry) -> dict[str, Any]:
    left, top, right, bottom = polygon.bounds
    if polygon.envelope.area - polygon.area < HAIR:
        return {"rect": [left, top, right - left, bottom - top]}
    outline, *holes = (np.round(ring.coords[:-1], 3).tolist() for ring in shapely.get_rings(polygon.simplify(HAIR)))
    return {"polygon": outline} | ({"holes": holes} if holes else {})


def cutting(draft: Draft, index: int, place: Place, snapped: Place) -> tuple[list[Change], dict[str, Any]]:
    """The changes that cut a doorway through a wall and any that line it, and the shape of a door to fill it."""
    walls = {number: polygon_of(wall) for number, wall in enumerate(draft.level.walls) if len(rings_of(wall)[0]) > 2}
    walls = {number: polygon for number, polygon in walls.items() if polygon.is_valid}
    if index not in walls:
        raise InputError("Mend this wall first.")
    if rect := draft.level.walls[index].rect:
        begin, along, length = np.array(rect[:2]), np.eye(2)[int(rect[3] > rect[2])], max(rect[2:])
    else:
        begin, along, length = _nearest_side(rings_of(draft.level.walls[index]), place)
    width = max(DOORWAY, 4 * draft.level.player.radius)
    if length < width + THIN_WALL:
        raise InputError(f"This wall is too short for a doorway of {width:g} m.")
    middle = begin + along * np.clip((snapped - begin) @ along, width / 2, length - width / 2)
    across = np.array([-along[1], along[0]])

    line = shapely.LineString(middle + np.outer((-1, 1), across) * sum(draft.level.size))
    spans = [
        (number, depths.min(), depths.max())
        for number, polygon in walls.items()
        for chord in shapely.get_parts(polygon & line)
        if len(depths := (shapely.get_coordinates(chord) - middle) @ across) > 1
    ]
    depth = (place - middle) @ across
    own = [span for span in spans if span[0] == index]
    if not own:
        raise InputError("Click a wall that is inside the level.")
    _, low, high = min(own, key=lambda span: max(span[1] - depth, depth - span[2]))
    cut = {index}
    for number, near, far in spans:
        if far - near <= THICKEST_LINING and near <= high + HAIR and far >= low - HAIR:
            cut, low, high = cut | {number}, min(low, near), max(high, far)
    # A hair deeper than the wall, or rounding would leave a skin across a slanted one.
    corners = [(-1, low - HAIR), (1, low - HAIR), (1, high + HAIR), (-1, high + HAIR)]
    gap = shapely.Polygon([middle + along * side * width / 2 + across * deep for side, deep in corners])
    changes = [change for number in sorted(cut, reverse=True) for change in _less(draft, number, walls[number] - gap)]
    door = shapely.union_all([walls[number] & gap for number in cut]).convex_hull
    return changes, _shape_keys(door)


def _less(draft: Draft, index: int, rest: BaseGeometry) -> list[Change]:
    """The first piece stays in the wall's own table, with its comments. The others follow it."""
    pieces = sorted((piece for piece in shapely.get_parts(rest) if piece.area > 1e-4), key=lambda piece: piece.bounds)
    if not pieces:
        return [Put(("walls", index), None)]
    first, *others = map(_shape_keys, pieces)
    kept = {key: value for key, value in draft.get(("walls", index)).items() if key not in Shape.model_fields}
    return [
        *(Put(("walls", index, key), first.get(key)) for key in Shape.model_fields),
        *(Insert(("walls", index + number), keys | kept) for number, keys in enumerate(others, 1)),
    ]


def gap_at(level: Level, place: Place, reach: float) -> list[float] | None:
    """The rectangle between the ends of two walls that are in line."""
    rects, gaps = [wall.rect for wall in level.walls if wall.rect], []
    for way, side in ((0, 1), (1, 0)):
        in_line = [r for r in rects if r[side] - reach <= place[side] <= r[side] + r[side + 2] + reach]
        before = max((r for r in in_line if r[way] <= place[way]), key=lambda r: r[way] + r[way + 2], default=None)
        after = min((r for r in in_line if r[way] > place[way]), key=lambda r: r[way], default=None)
        if before and after:
            gap = list(min(before, after, key=lambda r: r[side + 2]))
            gap[way] = before[way] + before[way + 2]
            gap[way + 2] = after[way] - gap[way]
            gaps += [gap] if gap[side + 2] < gap[way + 2] <= WIDEST_GAP else []
    return min(gaps, key=lambda gap: max(gap[2:]), default=None)


def floor_of(level: Level) -> BaseGeometry:
    """Less the walls that are always there."""
    return shapely.box(0, 0, *level.size) - shapely.union_all([polygon_of(w) for w in level.walls if not w.when])


def camera_on(floor: BaseGeometry, place: Place, snapped: Place) -> dict[str, Any]:
    """On the nearest wall, sweeping as much of the room before it as it can without looking into that wall."""
    rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(floor.simplify(HAIR)))]
    begin, along, length = _nearest_side(rings, place)
    far = (snapped - begin) @ along
    at = begin + along * (0 if far < CORNER_PULL else length if far > length - CORNER_PULL else far)
    bearings = np.exp(1j * np.radians(np.arange(ANGLE_STEP / 2, 360, ANGLE_STEP)))
    is_open = shapely.intersects_xy(floor, at[0] + 0.04 * bearings.real, at[1] + 0.04 * bearings.imag)
    facing = round(math.degrees(np.angle(bearings[is_open].sum())) / ANGLE_STEP) * ANGLE_STEP % 360
    aside = min((int(is_open.sum()) * ANGLE_STEP - CAMERA["fov"]) // 2, WIDEST_SWEEP)
    sweep = [step for side in (-aside, aside) for step in ({"face": (facing + side) % 360}, {"wait": SWEEP_WAIT})]
    patrol = {"patrol": [*sweep, {"face": facing}]} if aside > 0 else {}
    return {"at": tuple(np.round(at, 3).tolist()), "facing": facing, **CAMERA, **patrol}
