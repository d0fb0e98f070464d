"""What a sweep varies: keys of the level by their paths, the values of each, and the level at each combination."""

import difflib
import json
import math
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.director_parts import stealth_parts
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.file import examined
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import EnemyType, Level
from stealthlab.engine.level.presets import PRESETS
from stealthlab.planner.studies.unplayed import ADVICE

MOST_POINTS = 2_000
BYTES_PER_CHARACTER = 20  # of a table in memory, against the same as JSON
LISTS = ("health_packs", "walls", "zones")
NAMED = ("items", "doors", "passages")
NOT_SWEPT = {
    "grid": "all points of a sweep share one grid, so set it in the level",
    **dict.fromkeys(("director", "loot_spots"), f"only the Director reads it, and {ADVICE}"),
    **dict.fromkeys(("background", "expect", "name", "format"), "no search depends on it"),
}
DIRECTED = re.compile(r"size|player\.(start|radius)|goal\.(at|radius)|(walls|zones)\..*")  # keys that both games read
NOT_DIRECTED = dict.fromkeys(
    (*NAMED, "enemies", "types", "health_packs", "grid", "expect", "player.speed", "player.health", "player.attack"),
    "the Director does not read it",
)


class Axis(NamedTuple):
    path: str
    keys: tuple[KeyPath, ...]  # several, for all of a kind at once
    values: tuple[Any, ...]


def parse_set(text: str) -> tuple[str, list[Any]]:
    """PATH=A,B,... Values are written as in the level file, but words need no quotes. A name may hold an = too."""
    path, equals, listed = text.rpartition("=")
    if not (equals and path.strip() and listed.strip()):
        raise InputError(f"{text}: must be PATH=VALUES, such as player.speed=3,4")
    mended = re.sub(r"(?<![\w.])\.(?=\d)", "0.", " ".join(listed.split()))
    quoted = re.sub(r"""(?<![\w"'.])(?!(?:true|false|inf|nan)\b)([A-Za-z_]\w*)""", r'"\1"', mended)
    try:
        return path.strip(), tomllib.loads(f"values = [{quoted}]")["values"]
    except (ValueError, RecursionError):
        raise InputError(f"{text}: its values must have commas between them, such as 3,4.5 or [1,2],[3,4]") from None


def parse_sets(texts: Sequence[str]) -> dict[str, list[Any]]:
    values = {}
    for path, listed in map(parse_set, texts):
        if path in values:
            raise InputError(f"{path}: is given twice; put all its values in one --set, with commas")
        values[path] = listed
    return values


def written(value: Any) -> str:
    """As a level file has it, less any quotes."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def axes_of(level: Level, values: Mapping[str, Sequence[Any]], for_director: bool = False) -> list[Axis]:
    if not values:
        raise InputError("a sweep needs a key to vary, such as player.speed=3,4")
    if (count := math.prod(map(len, values.values()))) > MOST_POINTS:
        raise InputError(f"the values make {count:,} combinations; the limit is {MOST_POINTS:,}")
    known, axes = dict(_director_paths(level) if for_director else _paths(level)), []
    owners: dict[KeyPath, str] = {}
    for path, listed in values.items():
        keys = known.get(path) or _by_number(path, known)
        if not keys:
            raise InputError(f"{path}: {_why_not(path, known, NOT_DIRECTED if for_director else NOT_SWEPT)}")
        if not listed:
            raise InputError(f"{path}: has no values")
        if twice := [value for index, value in enumerate(listed) if repr(value) in map(repr, listed[:index])]:
            raise InputError(f"{path}: has the value {written(twice[0])} twice")
        for key in keys:
            if owners.setdefault(key, path) != path:
                raise InputError(f"{path}: is also set by {owners[key]}")
        axes.append(Axis(path, keys, tuple(listed)))
    return axes


def _paths(level: Level) -> Iterator[tuple[str, tuple[KeyPath, ...]]]:
    """Every key that can be swept, whether or not the file spells it out."""

    def keys_of(prefix: str, table: Table, *parents: KeyPath) -> Iterator[tuple[str, tuple[KeyPath, ...]]]:
        for key in type(table).model_fields:
            if key not in ("name", "patrol") and (key != "type" or parents[0][0] != "types"):
                yield f"{prefix}.{key}", tuple((*parent, key) for parent in parents)

    yield "size", (("size",),)
    for name in ("player", "goal"):
        yield from keys_of(name, getattr(level, name), (name,))
    if level.enemies:
        yield from keys_of("enemies.*", level.enemies[0], *(("enemies", index) for index in range(len(level.enemies))))
    for index, (name, enemy) in enumerate(zip(level.enemy_names, level.enemies, strict=True)):
        yield from keys_of(f"enemies.{name}", enemy, ("enemies", index))
        for number, step in enumerate(enemy.patrol):
            yield from keys_of(f"enemies.{name}.patrol.{number}", step, ("enemies", index, "patrol", number))
    for name, keys in level.types.items():
        yield from keys_of(f"types.{name}", keys, ("types", name))
        for number, step in enumerate(keys.patrol):
            yield from keys_of(f"types.{name}.patrol.{number}", step, ("types", name, "patrol", number))
    for name in NAMED:
        if things := getattr(level, name):
            yield from keys_of(f"{name}.*", things[0], *((name, index) for index in range(len(things))))
        for index, thing in enumerate(things):
            yield from keys_of(f"{name}.{thing.name}", thing, (name, index))
    for index, item in enumerate(level.items):
        if item.noise:
            yield from keys_of(f"items.{item.name}.noise", item.noise, ("items", index, "noise"))
    for name in LISTS:
        for index, entry in enumerate(getattr(level, name)):
            yield from keys_of(f"{name}.{index}", entry, (name, index))


def _director_paths(level: Level) -> Iterator[tuple[str, tuple[KeyPath, ...]]]:
    """The same, of the keys that the Director reads."""
    yield from (entry for entry in _paths(level) if DIRECTED.fullmatch(entry[0]))
    params = level.director
    tables: list[tuple[str, KeyPath, Table]] = [("director", ("director",), params)]
    tables += [(f"director.{key}", ("director", key), table) for key, table in params if isinstance(table, Table)]
    tables += [
        (f"director.infected.{own.name}", ("director", "infected", i), own) for i, own in enumerate(params.infected)
    ]
    tables += [(f"loot_spots.{index}", ("loot_spots", index), spot) for index, spot in enumerate(level.loot_spots)]
    for prefix, parent, table in tables:
        for key, value in table:
            if key not in ("name", "infected", "script") and not isinstance(value, Table):
                yield f"{prefix}.{key}", ((*parent, key),)


def _by_number(path: str, known: Mapping[str, tuple[KeyPath, ...]]) -> tuple[KeyPath, ...] | None:
    """As messages write paths: walls[2].rect, enemies[0].health."""
    dotted = re.sub(r"\[(\d+)\]", r".\1", path)
    numbered = (keys for keys in known.values() if len(keys) == 1 and ".".join(map(str, keys[0])) == dotted)
    return known.get(dotted) or next(numbered, None)


def _why_not(path: str, known: Mapping[str, object], causes: Mapping[str, str]) -> str:
    if cause := causes.get(path) or causes.get(re.split(r"[.\[]", path)[0]):
        return f"cannot be {'swept' if causes is NOT_SWEPT else 'set'}: {cause}"
    # Among those under the same first key if there are any, which is quicker and nearer.
    near = [name for name in known if name.startswith(path.partition(".")[0] + ".")] or list(known)
    named = [name for name in near if ("*" in name) == ("*" in path)] or near
    return f"the level has no such key; did you mean '{difflib.get_close_matches(path, named, 1, 0)[0]}'?"


def points_of(level: Level, axes: Sequence[Axis], for_director: bool = False) -> list[tuple[dict[str, Any], Level]]:
    """The values and the level of each combination, the last axis changing fastest. Each is checked as a file is."""
    text, points = json.dumps(_as_written(level, axes)), []
    touched = {str(key[0]) for axis in axes for key in axis.keys}
    touched |= {"enemies"} if "types" in touched else set()
    _require_memory(level, axes, touched)
    for values in product(*(axis.values for axis in axes)):
        data, chosen = json.loads(text), {axis.path: value for axis, value in zip(axes, values, strict=True)}
        for axis in axes:
            for *parents, last in axis.keys:
                table = data
                for part in parents:
                    table = table.setdefault(part, {}) if isinstance(table, dict) else table[part]
                table[last] = chosen[axis.path]
        variant, errors, _ = examined(data)
        if variant is None:
            own = [axis.path for axis in axes if any(errors[0].path[: len(key)] == key for key in axis.keys)]
            if own and errors[0].cause.startswith("must"):
                raise InputError(f"{own[0]}: {errors[0].cause}")
            raise InputError(f"{point_name(chosen)}: {errors[0].key}: {errors[0].cause}")
        # The points share all that they leave alone.
        points.append((chosen, level.model_copy(update={key: getattr(variant, key) for key in touched})))
    if "zones" in touched and not for_director:
        _require_stealth_differences(points)
    return points


def _require_memory(level: Level, axes: Sequence[Axis], touched: set[str]) -> None:
    """Each point holds its own copy of the tables that the sweep touches."""
    count, text = math.prod(len(axis.values) for axis in axes), level.model_dump(include=touched, exclude_unset=True)
    each = BYTES_PER_CHARACTER * len(json.dumps(text))
    if count * each > limits.MOST_MEMORY:
        need = f"the values make {count:,} versions of the level, which would take about {count * each / 1e9:,.1f} GB"
        limit = f"the limit is {limits.MOST_MEMORY / 1e9:g} GB, which holds {limits.MOST_MEMORY // each:,}"
        raise InputError(f"{need}; {limit}")


def _as_written(level: Level, axes: Sequence[Axis]) -> dict[str, Any]:
    """Enemies give back the keys that they took from their types, but for those that are swept on the enemy itself."""
    data = level.model_dump(exclude_unset=True, exclude_none=True)
    swept = {key[:3] for axis in axes for key in axis.keys}
    types = {name: EnemyType(**preset.keys).model_dump(exclude_unset=True) for name, preset in PRESETS.items()}
    types |= data.get("types", {})
    for index, enemy in enumerate(data.get("enemies", ())):
        for key, value in types.get(enemy.get("type"), {}).items():
            if key != "type" and enemy.get(key) == value and ("enemies", index, key) not in swept:
                del enemy[key]
    return data


def _require_stealth_differences(points: Sequence[tuple[dict[str, Any], Level]]) -> None:
    """Of the zones, searches read only those of cover."""
    firsts: dict[object, tuple[dict[str, Any], Level]] = {}
    for chosen, level in points:
        values, first = firsts.setdefault(stealth_parts(level), (chosen, level))
        if first.zones != level.zones:
            cause = f"differs from {point_name(values)} only in a zone for the Director, and {ADVICE}"
            raise InputError(f"{point_name(chosen)}: {cause}")


def point_name(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{path}={written(value)}" for path, value in values.items())
