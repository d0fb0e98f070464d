"""The points of a selected item that can be dragged, each with the changes that dragging it makes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from stealthlab.engine.level.draft import Change, Insert, Put
from stealthlab.engine.level.model import Enemy, Level, Passage, Shape
from stealthlab.sandbox.editor.items import SHAPES, Item, Place, part_of, rings_of
from stealthlab.sandbox.editor.patrols import removed_with, visits

LEAST_SIDE = 0.05  # m of a rectangle
ANGLE_STEP, RANGE_STEP = 5, 0.25  # degrees and metres, while snapping
LEAST_ARM = 1.0  # m from an enemy to its handles, so that they stay apart from it


class Handle(NamedTuple):
    at: Place
    tip: str
    drag: Callable[[Place], list[Change]]
    snaps: bool = True  # to the grid; the others round an angle or a length
    is_new: bool = False  # dragging it adds a corner
    item: Item | None = None  # that a click on it selects
    removal: Sequence[Change] = ()


def handles_of(level: Level, item: Item, snapping: bool) -> list[Handle]:
    part = part_of(level, item[:2])
    if item[0] in SHAPES:
        return list(_rect(item, part) if part.rect else _polygon(item, part))
    if item[0] == "enemies":
        return [*_patrol(item[:2], part), *_cone(item[:2], part, snapping)]
    if item[0] == "passages":
        return list(_passage(item, part))
    if item == ("goal",):
        (x, y), step = part.at, RANGE_STEP * snapping

        def resize(place: Place) -> list[Change]:
            return [Put(("goal", "radius"), max(_rounded(math.dist(place, (x, y)), step), RANGE_STEP))]

        return [Handle((x + max(part.radius, LEAST_ARM), y), "Drag to set the radius", resize, snaps=False)]
    return []


def _rounded(value: float, step: float) -> float:
    return round(value / step) * step if step else round(value, 2)


def rect_between(a: Place, b: Place) -> list[float]:
    return [min(a[0], b[0]), min(a[1], b[1]), max(abs(a[0] - b[0]), LEAST_SIDE), max(abs(a[1] - b[1]), LEAST_SIDE)]


def _rect(item: Item, shape: Shape) -> Iterator[Handle]:
    def resize(opposite: Place, place: Place) -> list[Change]:
        return [Put((*item, "rect"), rect_between(opposite, place))]

    corners = rings_of(shape)[0].tolist()
    for index, (x, y) in enumerate(corners):
        yield Handle((x, y), "Drag to resize", partial(resize, corners[index - 2]))


def _polygon(item: Item, shape: Shape) -> Iterator[Handle]:
    def change(kind: type[Put] | type[Insert], path: Item, place: Place) -> list[Change]:
        return [kind(path, place)]

    for number, ring in enumerate(rings_of(shape)):
        path = (*item, "holes", number - 1) if number else (*item, "polygon")
        for index, (x, y) in enumerate(ring.tolist()):
            removal = [Put((*path, index), None)] if len(ring) > 3 else []
            tip = "Drag to move this corner" + ", or Shift-click to remove it" * bool(removal)
            yield Handle((x, y), tip, partial(change, Put, (*path, index)), removal=removal)
            x, y = ((ring[index] + ring[(index + 1) % len(ring)]) / 2).tolist()
            yield Handle((x, y), "Drag to add a corner", partial(change, Insert, (*path, index + 1)), is_new=True)


def _passage(item: Item, passage: Passage) -> Iterator[Handle]:
    (ax, ay), (bx, by) = passage.ends
    x, y = (ax + bx) / 2, (ay + by) / 2

    def move_end(index: int, place: Place) -> list[Change]:
        return [Put((*item, "ends", index), place)]

    def move(place: Place) -> list[Change]:
        return [Put((*item, "ends"), [(ex + place[0] - x, ey + place[1] - y) for ex, ey in passage.ends])]

    for index, end in enumerate(passage.ends):
        yield Handle(end, f"Drag to move the {('first', 'second')[index]} end", partial(move_end, index))
    yield Handle((x, y), "Drag to move both ends", move)


def _patrol(item: Item, enemy: Enemy) -> Iterator[Handle]:
    def move(index: int, place: Place) -> list[Change]:
        return [Put((*item, "patrol", visit, "to"), place) for visit in visits(enemy, index)]

    for index, step in enumerate(enemy.patrol):
        if step.to and step.to != enemy.at:  # there, a drag moves the enemy
            path = (*item, "patrol", index)
            tip = f"Step {index + 1}: drag to move it, or Shift-click to remove it"
            removal = [Put((*item, "patrol", other), None) for other in reversed(removed_with(enemy, index))]
            yield Handle(step.to, tip, partial(move, index), item=path, removal=removal)


def _cone(item: Item, enemy: Enemy, snapping: bool) -> Iterator[Handle]:
    (x, y), arm = enemy.at, max(enemy.range, LEAST_ARM)

    def towards(degrees: float, reach: float) -> Place:
        return x + reach * math.cos(math.radians(degrees)), y + reach * math.sin(math.radians(degrees))

    def bearing(place: Place) -> float:
        return math.degrees(math.atan2(place[1] - y, place[0] - x))

    def turn(place: Place) -> list[Change]:
        """One that stays in its place takes its sweep along."""
        facing = _rounded(bearing(place), ANGLE_STEP * snapping) % 360
        steps = () if any(step.to for step in enemy.patrol) else enemy.patrol
        turns = {index: step.face + facing - enemy.facing for index, step in enumerate(steps) if step.face is not None}
        sweep = [Put((*item, "patrol", index, "face"), face % 360) for index, face in turns.items()]
        return [Put((*item, "facing"), facing), *sweep]

    def reach(place: Place) -> list[Change]:
        return [Put((*item, "range"), _rounded(math.dist(place, (x, y)), RANGE_STEP * snapping))]

    def widen(place: Place) -> list[Change]:
        aside = abs((bearing(place) - enemy.facing + 180) % 360 - 180)
        return [Put((*item, "fov"), _rounded(2 * aside, ANGLE_STEP * snapping))]

    yield Handle(towards(enemy.facing, max(arm / 2, LEAST_ARM * 0.7)), "Drag to turn", turn, snaps=False)
    yield Handle(towards(enemy.facing, arm), "Drag to set the range", reach, snaps=False)
    yield Handle(towards(enemy.facing + enemy.fov / 2, 0.8 * arm), "Drag to set the cone's angle", widen, snaps=False)
