"""The recipe: one file beside a game's maps, which says how all of them are to be read."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.keys import EVERY_KEY, unit_of
from stealthlab.engine.importers.options import LEAST_SCALE, MOST_SCALE, Conversion, ImportOptions
from stealthlab.engine.importers.reading import Files
from stealthlab.engine.importers.suffixes import RECIPE
from stealthlab.engine.importers.units import EXAMPLES, Units
from stealthlab.engine.level.file import decoded, syntax_message
from stealthlab.engine.level.mistakes import KeyPath, Mistake, describe, from_validation
from stealthlab.engine.level.model import Level

MOST_BYTES = 200_000
LEVEL_TABLES = ("player", "types", "grid", "director", "expect")
SOME_LEVEL = {"size": [1, 1], "goal": {"at": [0, 0]}}  # around those tables, so that the level's model can check them
ANGLES = ("facing", "face")


@dataclass(frozen=True)
class MapRecipe:
    path: Path  # where it lies, or would
    text: str = ""
    data: dict[str, Any] = field(default_factory=dict)

    def entry_for(self, map_path: Path, level: str = "") -> str:
        """The key of a map's own table under `[maps]`."""
        name = Path(os.path.relpath(map_path, self.path.parent)).as_posix()
        return f"{name}#{level}" if level else name

    def own_tables(self, map_path: Path, level: str = "") -> list[str]:
        """The keys under `[maps]` that apply, the most particular last."""
        names = (self.entry_for(map_path, part).casefold() for part in ("", level.rpartition("/")[2], level))
        return [key for name in dict.fromkeys(names) for key in self.data.get("maps", {}) if key.casefold() == name]

    def options(self, map_path: Path, given: ImportOptions, level: str = "") -> ImportOptions:
        """A map's own table wins over the rest of the recipe, and the options that were given over both."""
        data = {key: value for key, value in self.data.items() if key != "maps"}
        for key in self.own_tables(map_path, level):
            data = _merged(data, self.data["maps"][key])
        if "scen" in data:
            data["scen"] = str(self.path.parent / data["scen"])
        return ImportOptions.model_validate(_merged(data, _stated(given)))

    def lost_maps(self) -> list[str]:
        """Keys under `[maps]` that name no file."""
        names = {key: re.sub(r"(\.ldtk|\.json)#.*", r"\1", key) for key in self.data.get("maps", {})}
        return [key for key, name in names.items() if not os.path.lexists(self.path.parent / name)]


def _merged(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: _merged(base[key], over[key]) for key in both}


def _stated(given: ImportOptions) -> dict[str, Any]:
    """`--step 0.4` wins over a recipe, though it is the default."""
    return given.model_dump(exclude_defaults=True, by_alias=True) | {
        "scene": given.scene.model_dump(exclude_unset=True)
    }


def recipe_places(map_path: Path) -> tuple[Path, Path]:
    """In the map's folder, or else in the one above it."""
    return map_path.parent / RECIPE, Path(os.path.normpath(map_path.parent / os.pardir / RECIPE))


def recipe_path(map_path: Path) -> Path:
    """Where a map's recipe is, or where a new one goes."""
    places = recipe_places(map_path)
    return next(filter(os.path.lexists, places), places[0])


def recipe_for(map_path: Path, files: Files) -> MapRecipe:
    if not os.path.lexists(path := recipe_path(map_path)):
        return MapRecipe(path)
    if len(content := files.read(path, may_be_empty=True)) > MOST_BYTES:
        raise InputError(f"{path}: is over the limit of {MOST_BYTES // 1000} kB for a recipe")
    if (text := decoded(content)) is None:
        raise InputError(f"{path}: is not a text file; a recipe is TOML")
    return parse_recipe(text, path)


def parse_recipe(text: str, path: Path) -> MapRecipe:
    """An InputError lists every mistake, each with its line."""
    plain = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        data = tomllib.loads(plain)
    except (ValueError, RecursionError) as error:
        raise InputError(syntax_message(str(error), plain, str(path))) from None
    mistakes, maps = list(_mistakes({key: value for key, value in data.items() if key != "maps"})), data.get("maps", {})
    for name, table in maps.items() if isinstance(maps, dict) else [("", None)]:
        if isinstance(table, dict):
            mistakes += [each._replace(path=("maps", name, *each.path)) for each in _mistakes(table, name)]
        else:
            mistakes.append(Mistake(("maps", name)[: 1 + bool(name)], 'must be a table, written [maps."castle.tmx"]'))
    if mistakes:
        raise InputError("\n".join(describe(mistakes, plain, str(path))))
    return MapRecipe(path, text, data)


def options_from(**given: Any) -> ImportOptions:
    """The options of the command line, with mistakes in its terms."""
    try:
        return ImportOptions.model_validate({key: value for key, value in given.items() if value not in (None, (), {})})
    except ValidationError as error:
        path, cause, _ = from_validation(error.errors())[0]
    if path[0] == "scene":
        raise InputError(f"--{path[1]} {cause}" if path[1:] else f"--{cause}")
    if path[0] == "scale":
        cause = f"must be from {LEAST_SCALE} to {MOST_SCALE} metres a tile, not {given['scale']:g}"
    raise InputError(f"--{str(path[0]).replace('_', '-')} {cause}")


def _mistakes(data: dict[str, Any], map_name: str = "") -> Iterator[Mistake]:
    try:
        options = ImportOptions.model_validate(data)
    except ValidationError as error:
        for details in error.errors():
            if details["type"] == "extra_forbidden":
                yield Mistake(path := details["loc"], _unknown(path, map_name))
            else:
                yield from from_validation([details])
        return
    for key, conversion in options.properties.items():
        yield from _conversion_mistakes(key, conversion)
    tables = {key: getattr(options, key) for key in LEVEL_TABLES}
    try:
        Level.model_validate(SOME_LEVEL | tables | {"player": options.player | {"start": [0, 0]}})
    except ValidationError as error:
        yield from from_validation(error.errors())
    if "start" in options.player:
        yield Mistake(("player", "start"), "is the key `start`, at the top of the recipe or in a map's own table")
    for name, keys in options.types.items():
        yield from (Mistake(("types", name, key), "is not for a type") for key in ("type", "at", "name") if key in keys)


def _unknown(path: KeyPath, map_name: str) -> str:
    if map_name and "." not in map_name:
        return f'unknown key; a map\'s name needs quotes, as in [maps."{map_name}.{path[0]}"]'
    table: Any = ImportOptions
    for part in path[:-1]:
        table = Conversion if path[0] == "properties" else table.model_fields[part].annotation
    keys = _keys_of(table)
    if table is not ImportOptions and path[-1] in ImportOptions.model_fields:
        return "unknown key here; it belongs above the first [table]"
    return _likely(str(path[-1]), keys) or f"unknown key; the keys here are {', '.join(keys)}"


def _keys_of(table: type[BaseModel]) -> list[str]:
    return [each.alias or key for key, each in table.model_fields.items()]


def _likely(key: str, keys: list[str]) -> str:
    found = difflib.get_close_matches(key.lower(), keys, 1, 0.7)
    return f"unknown key; did you mean '{found[0]}'?" if found else ""


def _conversion_mistakes(key: str, conversion: Conversion) -> Iterator[Mistake]:
    path = ("properties", key)
    if key not in EVERY_KEY:
        if key in ImportOptions.model_fields:
            yield Mistake(path, "unknown key here; it belongs above the first [table]")
        else:
            order = "unknown key; the level's key comes first and the game's name second, as in facing = \"angle\""
            yield Mistake(
                path, order if EVERY_KEY.keys() & conversion.names else _likely(key, list(EVERY_KEY)) or order
            )
        return
    wanted = unit_of(EVERY_KEY[key])
    if conversion.unit and not (wanted and Units().factor(conversion.unit, wanted)):
        demand = f"must be a unit such as {EXAMPLES[wanted]}" if wanted else f"must be left out, as {key} has none"
        yield Mistake((*path, "unit"), f"{demand}, not '{conversion.unit}'")
    for part in ("zero", "turns"):
        if part in conversion.model_fields_set and key not in ANGLES:
            yield Mistake((*path, part), "is only for facing and face")
    for word, value in conversion.values.items():
        if not isinstance(value, str | int | float):
            yield Mistake((*path, "values", word), "must be a number, true or false, or text in quotes")
