"""The things in a level that can be selected. An item is its path in the file, such as ("walls", 3) or ("goal",)."""

import copy
import math
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, count
from typing import Any

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.draft import Change, Draft, Insert, Put
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import Level, Shape
from stealthlab.sandbox.editor.conditions import CONDITION_KEYS, NAMED, all_names, names_in, renamed

Item = KeyPath
Place = tuple[float, float]
SHAPES = ("doors", "walls", "zones")  # each lies over the next
MARKERS = ("health_packs", "loot_spots", "items", "passages", "enemies")
LISTS = (*SHAPES, *MARKERS)
SINGLES = {"player": "start", "goal": "at"}
NAMES = {"walls": "Wall", "zones": "Zone", "health_packs": "Health pack", "loot_spots": "Loot spot"}


def part_of(level: Level, item: Item) -> Any:
    """The model at a path, or None if it is not there."""
    part: Any = level
    for key in item:
        part = getattr(part, key, None) if isinstance(key, str) else part[key] if key < len(part or ()) else None
    return part


def name_of(level: Level, item: Item) -> str:
    if len(item) == 1:
        return "The player" if item == ("player",) else "The goal"
    if item[0] in NAMED:
        name = names_in(level, str(item[0]))[int(item[1])]
        return name if len(item) == 2 else f"{name}, step {int(item[3]) + 1}"
    is_low = item[0] == "walls" and part_of(level, item).low
    return f"{'Low wall' if is_low else NAMES[str(item[0])]} {item[1]}"


def every_item(level: Level) -> list[Item]:
    lists = [(key, index) for key in LISTS for index in range(len(getattr(level, key)))]
    return [*lists, *((key,) for key in SINGLES)]


def rings_of(shape: Shape) -> list[Array]:
    """Each (n, 2), the outline first."""
    if shape.rect:
        x, y, width, height = shape.rect
        return [np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])]
    return [np.array(ring, float).reshape(-1, 2) for ring in (shape.polygon, *shape.holes)]


def corners_of(level: Level, item: Item) -> Array:
    """(n, 2): a shape's outline, a passage's ends, or a marker's one place. A step that goes nowhere has none."""
    part = part_of(level, item)
    if item[0] in SHAPES:
        return rings_of(part)[0]
    if item[0] == "passages":
        return np.array(part.ends, float)
    place = part.to if len(item) > 2 else getattr(part, SINGLES.get(str(item[0]), "at"))
    return np.array(place or (), float).reshape(-1, 2)


def item_at(level: Level, place: Place, reach: float, enemies_now: Array, kinds: Collection[str]) -> Item | None:
    """The nearest marker within reach, or else a shape there. An enemy is also where it now walks."""
    markers = [(item, at) for item in every_item(level) if item[0] not in SHAPES for at in corners_of(level, item)]
    markers += [(("enemies", index), at) for index, at in enumerate(enemies_now)]
    near = [(gap, item) for item, at in markers if item[0] in kinds and (gap := math.dist(at, place)) <= reach]
    if near:
        return min(near, key=lambda hit: hit[0])[1]
    if "goal" in kinds and abs(math.dist(level.goal.at, place) - level.goal.radius) <= reach / 2:
        return ("goal",)  # by its rim, since the start may hide its centre
    return shape_at(level, place, reach, [key for key in SHAPES if key in kinds])


def shape_at(level: Level, place: Place, reach: float, kinds: Iterable[str]) -> Item | None:
    """The smallest, of the first kind that has any there."""
    point = shapely.Point(place)
    for key in kinds:
        hits = []
        for index, shape in enumerate(getattr(level, key)):
            outline, *holes = rings_of(shape)
            if len(outline) > 2 and (outline.min(0) - reach <= place).all() and (place <= outline.max(0) + reach).all():
                polygon = shapely.Polygon(outline, [hole for hole in holes if len(hole) > 2])
                if (gap := polygon.distance(point)) <= reach / 2:
                    hits.append((gap > 0, polygon.area, index))
        if hits:
            return key, min(hits)[2]
    return None


def items_within(level: Level, a: Place, b: Place) -> set[Item]:
    low, high = np.minimum(a, b), np.maximum(a, b)
    return {
        item for item in every_item(level) if ((low <= (corners := corners_of(level, item))) & (corners <= high)).all()
    }


def _shifted(table: dict[str, Any], dx: float, dy: float) -> Iterator[tuple[KeyPath, list[float]]]:
    """Each place in a table, moved: its path in the table, and its new value."""
    for key, value in table.items():
        if key in ("at", "start", "to", "rect"):
            yield (key,), [value[0] + dx, value[1] + dy, *value[2:]]
        elif key in ("polygon", "ends"):
            yield from (((key, index), [x + dx, y + dy]) for index, (x, y) in enumerate(value))
        elif key == "holes":
            for hole, ring in enumerate(value):
                yield from (((key, hole, index), [x + dx, y + dy]) for index, (x, y) in enumerate(ring))
        elif key == "noise":
            yield from (((key, *path), place) for path, place in _shifted(value, dx, dy))
        elif key == "patrol":
            for index, step in enumerate(value):
                yield from (((key, index, *path), place) for path, place in _shifted(step, dx, dy))


def _table(draft: Draft, item: Item) -> dict[str, Any]:
    """A copy, with any places that an enemy takes from its type."""
    own = draft.in_effect(item)
    shared = {key: value for key in ("at", "patrol") if (value := draft.inherited((*item, key))) and key not in own}
    return dict(copy.deepcopy(own | shared if len(item) == 2 else own))


def moving(draft: Draft, items: Iterable[Item], dx: float, dy: float) -> list[Change]:
    """An enemy takes its patrol along, and an item its noise."""
    if not (dx or dy):
        return []
    return [Put((*item, *path), place) for item in items for path, place in _shifted(_table(draft, item), dx, dy)]


def deleting(items: Iterable[Item]) -> list[Change]:
    """From the back, so that no path goes stale. A level keeps its player and its goal."""
    return [Put(item, None) for item in sorted((item for item in items if len(item) > 1), reverse=True)]


def fresh_name(wanted: str, taken: Collection[str]) -> str:
    """After `key` comes `key 2`, and after that `key 3`."""
    stem = re.sub(r" \d+$", "", wanted)[:190]
    return next(name for name in chain([wanted], (f"{stem} {number}" for number in count(2))) if name not in taken)


def _named(item: Item, table: dict[str, Any], taken: Collection[str]) -> dict[str, Any]:
    """With a name of its own, if the one that it has, or that an enemy would get by its position, is taken."""
    if "name" in table:
        return table | {"name": fresh_name(table["name"], taken)}
    if item[0] != "enemies" or f"e{int(item[1]) + 1}" not in taken:
        return table
    return {"name": next(name for number in count(int(item[1]) + 1) if (name := f"e{number}") not in taken)} | table


def adding(draft: Draft, key: str, table: dict[str, Any]) -> tuple[Draft, Item]:
    item = key, len(getattr(draft.level, key))
    return draft.changed([Insert(item, _named(item, table, all_names(draft.level)))]), item


def duplicating(draft: Draft, items: Iterable[Item], offset: float) -> tuple[Draft, set[Item]]:
    """The copies, which lie `offset` metres down and to the right. Links among the originals join the copies."""
    copies: dict[Item, dict[str, Any]] = {}
    renames: dict[str, str] = {}
    taken, counts = all_names(draft.level), {key: len(getattr(draft.level, key)) for key in LISTS}
    for item in sorted(item for item in items if len(item) == 2):
        key, table = str(item[0]), _table(draft, item)
        for (*parents, last), place in list(_shifted(table, offset, offset)):
            node: Any = table
            for part in parents:
                node = node[part]
            node[last] = place
        copies[key, counts[key]] = table = _named((key, counts[key]), table, taken)
        counts[key] += 1
        if key in NAMED:
            renames[name_of(draft.level, item)] = name = table.get("name", f"e{counts[key]}")
            taken.add(name)
    for path, table in copies.items():
        if (gate := CONDITION_KEYS.get(str(path[0]), "")) in table:
            table[gate] = renamed(table[gate], renames)
    return draft.changed(Insert(*entry) for entry in copies.items()), set(copies)
