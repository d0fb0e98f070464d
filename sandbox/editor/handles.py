"""The points of a selected item that can be dragged, each with the changes that dragging it makes."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from stealthlab.engine.level.draft import Change, Insert, Put
from stealthlab.engine.level.model import Enemy, Level, Passage, Shape
from stealthlab.planner.results.verbs import has_stones
from stealthlab.sandbox.editor.items import SHAPES, Item, Place, part_of, rings_of
from stealthlab.sandbox.editor.patrols import removed_with, visits

LEAST_SIDE = 0.05  # m of a rectangle
ANGLE_STEP, RANGE_STEP = 5, 0.25  # degrees and metres, while snapping
LEAST_ARM = 1.0  # m from an enemy to its handles, so that they stay apart from it
NEW_NOISE = 6.0  # m of radius, until a person sets it


class Handle(NamedTuple):
    at: Place
    tip: str
    drag: Callable[[Place], list[Change]]
    snaps: bool = True  # to the grid; the others round an angle or a length
    is_new: bool = False  # dragging it adds a corner
    item: Item | None = None  # that a click on it selects
    removal: Sequence[Change] = ()
    label: str = ""  # beside it
    circle: tuple[Place, float] | None = None  # whose radius it sets


def handles_of(level: Level, item: Item, snapping: bool) -> list[Handle]:
    part = part_of(level, item[:2])
    if item[0] in SHAPES:
        return list(_rect(item, part) if part.rect else _polygon(item, part))
    if item[0] == "enemies":
        senses = _senses(item[:2], part, snapping) if level.has_verbs else ()
        return [*_patrol(item[:2], part), *_cone(item[:2], part, snapping), *senses]
    if item[0] == "items" and level.has_verbs:
        return list(_noise(level, item, snapping))
    if item == ("player",) and has_stones(level):
        return [_circle(level, (*item, "throw_range"), "throw range", part.start, part.throw_range, snapping)]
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


def _reach(path: Item, name: str, centre: Place, metres: float, degrees: float, snapping: bool) -> Handle:
    """For a distance from a centre. Dragged in to the centre, it sets 0."""

    def drag(place: Place) -> list[Change]:
        reach = math.dist(place, centre)
        return [Put(path, _rounded(reach, RANGE_STEP * snapping) if reach > LEAST_ARM / 2 else 0)]

    x, y = (max(metres, LEAST_ARM) * part(math.radians(degrees)) for part in (math.cos, math.sin))
    label = f"{name} {metres:g} m" if metres else f"no {name}"
    return Handle((centre[0] + x, centre[1] + y), f"Drag to set the {name}", drag, snaps=False, label=label)


def _senses(item: Item, enemy: Enemy, snapping: bool) -> Iterator[Handle]:
    """On the side of the cone that has no handle yet, and behind it."""
    edge, behind = enemy.facing - min(max(enemy.fov / 2, 15), 60), enemy.facing - (180 if enemy.fov < 300 else 135)
    yield _reach((*item, "sneak_range"), "sneak range", enemy.at, enemy.sneaking_range, edge, snapping)
    yield _reach((*item, "hearing"), "hearing", enemy.at, enemy.hearing, behind, snapping)


def _circle(level: Level, path: Item, name: str, centre: Place, metres: float, snapping: bool) -> Handle:
    """On the side of the level's middle, where it is likeliest to be in view."""
    towards = math.degrees(math.atan2(level.size[1] / 2 - centre[1], level.size[0] / 2 - centre[0]))
    return _reach(path, name, centre, metres, towards, snapping)._replace(circle=(centre, metres))


def new_noise(level: Level, item: Item, **keys: Any) -> list[Change]:
    """Set keys of an item's noise. If it has none yet, the rest make one where it lies."""
    part = part_of(level, item)
    if part.noise:
        return [Put((*item, "noise", key), value) for key, value in keys.items()]
    return [Put((*item, "noise"), {"at": part.at, "radius": NEW_NOISE} | keys)]


def _noise(level: Level, item: Item, snapping: bool) -> Iterator[Handle]:
    def move(place: Place) -> list[Change]:
        return new_noise(level, item, at=place)

    (x, y), noise = part_of(level, item).at, part_of(level, item).noise
    removal = [Put((*item, "noise"), None)] * bool(noise)
    tip = "Drag to move the noise, or Shift-click to remove it" if noise else "Drag out a noise, made at each use"
    is_apart = noise and noise.at != (x, y)  # or else a drag there moves the item
    yield Handle(noise.at if is_apart else (x - LEAST_ARM, y), tip, move, is_new=not noise, removal=removal)
    if noise:
        yield _circle(level, (*item, "noise", "radius"), "noise", noise.at, noise.radius, snapping)
