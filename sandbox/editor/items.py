"""The things in a level that can be selected. An item is its path in the file, such as ("walls", 3) or ("goal",)."""

import copy
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any

import numpy as np
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.draft import Change, Draft, Insert, Put
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import Level, Shape

Item = KeyPath
Place = tuple[float, float]
SHAPES = ("walls", "zones")  # walls lie over zones
MARKERS = ("health_packs", "loot_spots", "enemies")
SINGLES = {"player": "start", "goal": "at"}
NAMES = {"walls": "Wall", "zones": "Zone", "enemies": "Enemy", "health_packs": "Health pack", "loot_spots": "Loot spot"}


def part_of(level: Level, item: Item) -> Any:
    """The model at a path, or None if it is not there."""
    part: Any = level
    for key in item:
        part = getattr(part, key, None) if isinstance(key, str) else part[key] if key < len(part or ()) else None
    return part


def name_of(level: Level, item: Item) -> str:
    if len(item) == 1:
        return "The player" if item == ("player",) else "The goal"
    if item[0] == "enemies":
        name = level.enemy_names[int(item[1])]
        return name if len(item) == 2 else f"{name}, step {int(item[3]) + 1}"
    return f"{NAMES[str(item[0])]} {item[1]}"


def every_item(level: Level) -> list[Item]:
    lists = [(key, index) for key in (*SHAPES, *MARKERS) for index in range(len(getattr(level, key)))]
    return [*lists, *((key,) for key in SINGLES)]


def rings_of(shape: Shape) -> list[Array]:
    """Each (n, 2), the outline first."""
    if shape.rect:
        x, y, width, height = shape.rect
        return [np.array([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])]
    return [np.array(ring, float).reshape(-1, 2) for ring in (shape.polygon, *shape.holes)]


def corners_of(level: Level, item: Item) -> Array:
    """(n, 2): a shape's outline, or a marker's one place. A step that goes nowhere has none."""
    part = part_of(level, item)
    if item[0] in SHAPES:
        return rings_of(part)[0]
    place = part.to if len(item) > 2 else getattr(part, SINGLES.get(str(item[0]), "at"))
    return np.array(place or (), float).reshape(-1, 2)


def item_at(level: Level, place: Place, reach: float, enemies_now: Array) -> Item | None:
    """The nearest marker within reach, or else the smallest shape there. An enemy is also where it now walks."""
    markers = [item for item in every_item(level) if item[0] not in SHAPES]
    places = np.vstack([*(corners_of(level, item) for item in markers), enemies_now])
    markers += [("enemies", index) for index in range(len(enemies_now))]
    gaps = np.hypot(*(places - place).T)
    if gaps.min() <= reach:
        return markers[gaps.argmin()]
    point = shapely.Point(place)
    for key in SHAPES:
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
        elif key == "polygon":
            yield from (((key, index), [x + dx, y + dy]) for index, (x, y) in enumerate(value))
        elif key == "holes":
            for hole, ring in enumerate(value):
                yield from (((key, hole, index), [x + dx, y + dy]) for index, (x, y) in enumerate(ring))
        elif key == "patrol":
            for index, step in enumerate(value):
                yield from (((key, index, *path), place) for path, place in _shifted(step, dx, dy))


def moving(draft: Draft, items: Iterable[Item], dx: float, dy: float) -> list[Change]:
    """An enemy takes its patrol along."""
    if not (dx or dy):
        return []
    return [Put((*item, *path), place) for item in items for path, place in _shifted(draft.get(item), dx, dy)]


def deleting(items: Iterable[Item]) -> list[Change]:
    """From the back, so that no path goes stale. A level keeps its player and its goal."""
    return [Put(item, None) for item in sorted((item for item in items if len(item) > 1), reverse=True)]


def _named(enemy: dict[str, Any], index: int, taken: set[str]) -> dict[str, Any]:
    """With a name of its own, if the one that it has or would get by its position is taken."""
    if enemy.get("name", f"e{index + 1}") not in taken:
        return enemy
    stem, first = (f"{enemy['name'][:190]} ", 2) if "name" in enemy else ("e", index + 1)
    name = next(name for number in count(first) if (name := f"{stem}{number}") not in taken)
    return {"name": name} | enemy | {"name": name}


def adding(draft: Draft, key: str, table: dict[str, Any]) -> tuple[Draft, Item]:
    item = key, len(getattr(draft.level, key))
    if key == "enemies":
        table = _named(table, item[1], set(draft.level.enemy_names))
    return draft.changed([Insert(item, table)]), item


def duplicating(draft: Draft, items: Iterable[Item], offset: float) -> tuple[Draft, set[Item]]:
    """The copies, which lie `offset` metres down and to the right. An enemy's copy gets a name of its own."""
    changes: list[Change] = []
    names, counts = set(draft.level.enemy_names), {key: len(getattr(draft.level, key)) for key in NAMES}
    for item in sorted(item for item in items if len(item) == 2):
        key, table = str(item[0]), copy.deepcopy(draft.get(item))
        for (*parents, last), place in list(_shifted(table, offset, offset)):
            node: Any = table
            for part in parents:
                node = node[part]
            node[last] = place
        if key == "enemies":
            table = _named(table, counts[key], names)
            names.add(table.get("name", f"e{counts[key] + 1}"))
        changes.append(Insert((key, counts[key]), table))
        counts[key] += 1
    return draft.changed(changes), {change.path for change in changes}
