"""What no single field can tell: shapes that cross themselves, things inside walls, names used twice.

The checks run on whatever parts of a file are sound, so that one run lists every mistake.
"""

import contextlib
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np
import shapely
from pydantic import TypeAdapter, ValidationError

from stealthlab.engine.level import limits
from stealthlab.engine.level.facts import fact_faults, is_met, nearest_name
from stealthlab.engine.level.fields import Condition, Rect, Ring, Size, Table
from stealthlab.engine.level.mistakes import KeyPath, Mistake
from stealthlab.engine.level.model import (
    Enemy,
    Goal,
    Grid,
    HealthPack,
    Item,
    Level,
    LootSpot,
    Passage,
    Player,
    Shape,
    Wall,
    default_cell,
    enemy_name,
    polygon_of,
    with_types,
)
from stealthlab.engine.level.presets import PRESETS
from stealthlab.engine.tolerances import CONTACT, EYE_GAP

Part = TypeVar("Part", bound=Table)
Place = tuple[float, float]
Crossings = dict[tuple[Place, Place], tuple[int, Place]]  # by the ends of a walk: the first wall in its way, and where


def check_layout(data: Mapping[str, Any], level: Level | None = None) -> tuple[list[Mistake], list[Mistake]]:
    """The errors and the warnings of a parsed file, beyond those of its fields. Its `level` only saves time."""

    def entries(table: type[Part], key: str) -> dict[int, Part]:
        return dict(enumerate(getattr(level, key))) if level else _sound_entries(table, data.get(key))

    errors: list[Mistake] = []
    data, polygons, closed = with_types(data), {}, {}
    conditions = dict(_conditions(data))
    for key in ("walls", "zones", "doors"):
        for index, shape in (entries(Shape, key) if level else _sound_shapes(data.get(key))).items():
            entry, found = data[key][index], _polygon_or_fault(shape.rect, shape.polygon, shape.holes)
            if isinstance(found, tuple):
                errors.append(Mistake((key, index, found[0]), found[1]))
            elif key == "walls" and "when" not in entry and (level or _is_whole(shape, entry)):
                polygons[index] = found
            elif key == "doors" or (
                (when := conditions.get((key, index, "when"))) is not None and key == "walls" and is_met(when, ())
            ):
                closed[f"{key}[{index}]"] = found
    size = None
    with contextlib.suppress(ValidationError):
        size = level.size if level else TypeAdapter(Size).validate_python(data.get("size"))
    site = _Site(size, polygons)

    player, room = _sound_part(Player, data.get("player")), 0.0
    if size and (grid := _sound_part(Grid, data.get("grid", {}))):
        errors += grid_faults(size, grid.with_default_cell(default_cell(size, player.speed)) if player else grid)
    if player:
        room = player.radius if _is_kept("radius", player, data["player"]) else 0
        errors += site.misplaced(("player", "start"), player.start, room)
        for name, polygon in closed.items():
            if polygon.distance(shapely.Point(player.start)) < max(room - CONTACT, CONTACT):
                errors.append(Mistake(("player", "start"), f"{_written(player.start)} overlaps {name} as play begins"))
    if goal := _sound_part(Goal, data.get("goal")):
        errors += site.misplaced(("goal", "at"), goal.at)
    for index, pack in entries(HealthPack, "health_packs").items():
        errors += site.misplaced(("health_packs", index, "at"), pack.at)
    for index, spot in entries(LootSpot, "loot_spots").items():
        errors += site.misplaced(("loot_spots", index, "at"), spot.at)
    high = _Site(size, {index: each for index, each in polygons.items() if not data["walls"][index].get("low")})
    for index, item in entries(Item, "items").items():
        errors += high.misplaced(("items", index, "at"), item.at, depth=EYE_GAP / 2)
        if item.noise:  # a loudspeaker may be in a wall
            errors += _Site(size, {}).misplaced(("items", index, "noise", "at"), item.noise.at)
    for index, passage in entries(Passage, "passages").items():
        errors += site.misplaced(("passages", index, "ends"), passage.ends[0], 0 if passage.one_way else room)
        errors += site.misplaced(("passages", index, "ends"), passage.ends[1], room)

    enemies = entries(Enemy, "enemies")
    errors += _name_faults(data, conditions)
    if (finders := sum(enemy.finds_bodies for enemy in enemies.values())) > limits.MOST_FINDERS:
        errors.append(
            Mistake(("enemies",), f"have {finders:,} with 'finds_bodies'; the limit is {limits.MOST_FINDERS}")
        )
    warnings: list[Mistake] = []
    walks = {index: list(_legs(enemy)) for index, enemy in enemies.items()}
    crossings = site.crossings({leg[1:] for legs in walks.values() for leg in legs})
    for index, enemy in enemies.items():
        legs = walks[index]
        if not legs and _is_kept("patrol", enemy, data["enemies"][index]):
            errors += site.misplaced(("enemies", index, "at"), enemy.at, depth=EYE_GAP)
        if any(not (enemy.patrol[step].speed or enemy.speed) for step, _, _ in legs):
            errors.append(Mistake(("enemies", index, "speed"), "must be more than 0, since the patrol walks"))
        warnings += _patrol_warnings(enemy, index, crossings)
    return errors, warnings


def _patrol_warnings(enemy: Enemy, index: int, crossings: Crossings) -> Iterator[Mistake]:
    path, name, walked = ("enemies", index, "patrol"), enemy_name(enemy, index), set()
    for step, begin, end in _legs(enemy):
        if (leg := frozenset((begin, end))) not in walked and (found := crossings.get((begin, end))):
            yield Mistake((*path, step), f"'{name}' walks through walls[{found[0]}] at {_written(found[1])}", found[1])
        walked.add(leg)  # there and back is one collision
    if not enemy.loop:
        return
    stops = {step.to for step in enemy.patrol if step.to}
    facings = {step.face % 360 for step in enemy.patrol if step.face is not None}
    if walked and len(stops) == 1:
        cause = f"walks to {_written(stop := stops.pop())} once, and stays; add a step back to {_written(enemy.at)}"
        yield Mistake(path, f"'{name}' {cause}, or set loop = false", stop)
    elif not walked and len(facings) == 1 and facings != {enemy.facing % 360}:
        cause = f"turns to {facings.pop():g}° once, and stays; add a turn back to {enemy.facing:g}°"
        yield Mistake(path, f"'{name}' {cause}, or set loop = false", enemy.at)


def _sound_part(table: type[Part], data: Any) -> Part | None:
    """The table less any keys with mistakes, or None if it cannot do without them."""
    try:
        return table.model_validate(data)
    except ValidationError as error:
        bad = {details["loc"][0] for details in error.errors() if details["loc"] and details["type"] != "missing"}
    if not bad:
        return None
    return _sound_part(table, {key: value for key, value in data.items() if key not in bad})


def _is_kept(key: str, part: Table, data: Mapping[str, Any]) -> bool:
    """Whether a sound part has the file's own value for a key, or its true default."""
    return key in part.model_fields_set or key not in data


def _is_whole(wall: Shape, data: Mapping[str, Any]) -> bool:
    """Without holes that are wrong or misspelt, a wall would swallow what stands in them."""
    return _is_kept("holes", wall, data) and (wall.rect is not None or data.keys() <= Wall.model_fields.keys())


def _tables(data: Any) -> dict[int, dict[str, Any]]:
    return {index: entry for index, entry in enumerate(data if isinstance(data, list) else ()) if type(entry) is dict}


def _sound_entries(table: type[Part], data: Any) -> dict[int, Part]:
    return {index: part for index, entry in _tables(data).items() if (part := _sound_part(table, entry))}


def _sound_shapes(data: Any) -> dict[int, Shape]:
    """Whatever else is wrong with their tables."""
    keys = Shape.model_fields
    forms = {index: {key: entry[key] for key in keys if key in entry} for index, entry in _tables(data).items()}
    return {index: shape for index, form in forms.items() if (shape := _sound_part(Shape, form))}


@lru_cache(limits.MOST_WALLS + limits.MOST_ZONES)  # each step of a drag checks them all again
def _polygon_or_fault(
    rect: Rect | None, polygon: Ring | None, holes: tuple[Ring, ...]
) -> shapely.Polygon | tuple[str, str]:
    shape = Shape.model_construct(rect=rect, polygon=polygon, holes=holes)
    return _shape_fault(shape) or polygon_of(shape)


def _shape_fault(shape: Shape) -> tuple[str, str] | None:
    if shape.polygon is None:
        return None
    for key, ring in (("polygon", shape.polygon), *(("holes", hole) for hole in shape.holes)):
        if len(set(ring)) < 3:
            return key, "needs at least 3 different corners"
        if not (alone := shapely.Polygon(ring)).is_valid:
            return key, f"crosses itself{_place_of_fault(alone)}"
    if not (whole := polygon_of(shape)).is_valid:
        return "holes", f"must lie inside the polygon and apart from each other, and do not{_place_of_fault(whole)}"
    return None


def _place_of_fault(polygon: shapely.Polygon) -> str:
    found = re.search(r"\[(\S+) (\S+)\]", str(shapely.is_valid_reason(polygon)))
    return f" at {_written((float(found[1]), float(found[2])))}" if found else ""


def grid_faults(size: Place, grid: Grid) -> Iterator[Mistake]:
    cells = math.ceil(size[0] / grid.cell) * math.ceil(size[1] / grid.cell)
    if cells > limits.MOST_CELLS:
        path = ("grid", "cell") if "cell" in grid.model_fields_set else ("size",)
        yield Mistake(path, f"makes {cells:,} cells; the limit is {limits.MOST_CELLS:,}, so set a larger grid.cell")
    if grid.horizon and grid.horizon / grid.tick > limits.MOST_TICKS:
        ticks = round(grid.horizon / grid.tick)
        yield Mistake(("grid", "horizon"), f"makes {ticks:,} ticks; the limit is {limits.MOST_TICKS:,}")


def _conditions(data: Mapping[str, Any]) -> Iterator[tuple[KeyPath, Condition]]:
    """Those that are sound, whatever else is wrong with their tables."""
    tables: dict[KeyPath, Any] = {("goal",): data.get("goal")}
    for key in ("items", "doors", "passages", "walls", "zones", "enemies"):
        tables |= {(key, index): entry for index, entry in _tables(data.get(key)).items()}
    for path, entry in tables.items():
        key = "when" if path[0] in ("walls", "zones", "enemies") else "needs"
        if (
            isinstance(entry, dict)
            and key in entry
            and (goal := _sound_part(Goal, {"at": (0, 0), "needs": entry[key]}))
        ):
            yield (*path, key), goal.needs


def _name_faults(data: Mapping[str, Any], conditions: Mapping[KeyPath, Condition]) -> Iterator[Mistake]:
    owners: dict[str, KeyPath] = {}
    raised: dict[KeyPath, str] = {}
    types = data["types"] if isinstance(data.get("types"), dict) else {}
    for key in ("enemies", "items", "doors", "passages"):
        for index, entry in _tables(data.get(key)).items():
            names = {name: entry.get(name) for name in ("name", "type", "raises")}
            if not (named := _sound_part(Enemy, {"at": (0, 0), **names})):  # whatever else is wrong with it
                continue
            if key == "enemies" and named.raises:
                raised[key, index, "raises"] = named.raises
            if key == "enemies" and named.type and named.type not in types | PRESETS:
                nearest = nearest_name(named.type, types | PRESETS)
                advice = f"did you mean '{nearest}'?" if nearest else f"add a table [types.{named.type}]"
                yield Mistake((key, index, "type"), f"there is no type '{named.type}'; {advice}")
            if not (named.name or (key == "enemies" and _is_kept("name", named, entry))):
                continue
            if owners.setdefault(name := enemy_name(named, index), (key, index)) != (key, index):
                kind, first = "name" if named.name else "default name", Mistake(owners[name], "").key
                yield Mistake((key, index, "name"), f"the {kind} '{name}' also belongs to {first}")
    for name, keys in types.items():
        if isinstance(keys, dict) and "type" in keys:
            yield Mistake(("types", name, "type"), "a type cannot take another's keys; write them out")
    yield from fact_faults(owners, raised, conditions)


def _legs(enemy: Enemy) -> Iterator[tuple[int, Place, Place]]:
    """Each straight walk of a patrol, with its step. The second lap may begin somewhere else than the first."""
    here = enemy.at
    for _ in range(2 if enemy.loop else 1):
        for index, step in enumerate(enemy.patrol):
            if step.to is not None and step.to != here:
                yield index, here, step.to
                here = step.to


def _written(place: Place) -> str:
    return f"({round(place[0], 3):g}, {round(place[1], 3):g})"


class _Site:
    """The level's bounds and its sound walls, by their position in the file."""

    def __init__(self, size: Place | None, walls: Mapping[int, shapely.Polygon]) -> None:
        self.size, self.walls, self.numbers = size, walls, list(walls)

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(list(self.walls.values()))

    def misplaced(self, path: KeyPath, at: Place, room: float = 0, depth: float = CONTACT) -> Iterator[Mistake]:
        """Why `at` cannot hold something that needs `room` metres around it, or may lie `depth` metres into a wall."""
        inset = min(*at, self.size[0] - at[0], self.size[1] - at[1]) if self.size else math.inf
        point = shapely.Point(at)
        if self.size and inset < 0:
            yield Mistake(path, f"{_written(at)} is outside the level, which is {self.size[0]:g} × {self.size[1]:g} m")
        elif (wall := self._buried(point, depth)) is not None:
            yield Mistake(path, f"{_written(at)} is inside a wall, walls[{wall[0]}]")
        elif inset < room - CONTACT:
            yield Mistake(path, f"{_written(at)} is nearer the level's edge than the player's radius, {room:g} m")
        elif room and len(near := self.tree.query(point, "dwithin", room - CONTACT)):
            name = f"walls[{self.numbers[near.min()]}]"
            yield Mistake(path, f"{_written(at)} is nearer a wall, {name}, than the player's radius, {room:g} m")

    def crossings(self, legs: Iterable[tuple[Place, Place]]) -> Crossings:
        ends, depth = list(legs), EYE_GAP / 10
        lines = np.asarray(shapely.linestrings(np.reshape(ends, (-1, 2, 2))))
        near = set(self.tree.query(lines, "dwithin", 2 * depth)[0].tolist())
        return {ends[leg]: found for leg in near if (found := self._buried(lines[leg], depth))}

    def _buried(self, geometry: shapely.Geometry, depth: float) -> tuple[int, Place] | None:
        """The first wall that the geometry enters by more than `depth`, and where. Walls that abut count as one."""
        near = self.tree.query(geometry, "dwithin", 2 * depth)
        if not len(near):
            return None
        inside = shapely.union_all(self.tree.geometries[near]).buffer(-depth).intersection(geometry)
        if inside.is_empty:
            return None
        begin = shapely.get_coordinates(geometry)[0]
        x, y = min(shapely.get_coordinates(inside), key=lambda place: math.dist(place, begin))
        wall = self.tree.query_nearest(shapely.Point(x, y)).min()
        return self.numbers[wall], (float(x), float(y))
