"""Importing a map of any kind. Every mistake in the level that it makes is told in the map's own terms."""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Coordinates, MapCoordinates
from stealthlab.engine.importers.draft import LISTS, MapDraft, text_of
from stealthlab.engine.importers.drafting import draft_level
from stealthlab.engine.importers.drawing import Drawing, MapWarning
from stealthlab.engine.importers.ldtk import is_project, read_ldtk
from stealthlab.engine.importers.movingai import read_movingai
from stealthlab.engine.importers.omissions import Omissions
from stealthlab.engine.importers.options import ImportOptions, point_in
from stealthlab.engine.importers.reading import Files, listed, within
from stealthlab.engine.importers.recipe import MapRecipe, recipe_for, recipe_path
from stealthlab.engine.importers.report import Row
from stealthlab.engine.importers.roles import Roles
from stealthlab.engine.importers.state import ImportState
from stealthlab.engine.importers.suffixes import KINDS, MAP_SUFFIXES, NOT_READ, SCENE_SUFFIXES, is_map, split_level
from stealthlab.engine.importers.survey import MapSurvey
from stealthlab.engine.importers.tiled.library import document
from stealthlab.engine.importers.tiled.reader import read_tiled
from stealthlab.engine.level import limits
from stealthlab.engine.level.file import LevelFile, examined, load_level
from stealthlab.engine.level.mistakes import Mistake

DEFAULTS = ImportOptions()
TILED_KEYS, LDTK_KEYS = ("image", "uri"), ("relPath", "bgRelPath")  # `uri` is glTF's
SAY_IT_ONCE = (
    "--save-recipe keeps those options in a recipe that every command reads; or give the roles by clicks in the window."
)


class NoLevelError(InputError):
    """A map was read, but makes no level with the roles that it has."""

    def __init__(self, message: str, survey: MapSurvey) -> None:
        super().__init__(message)
        self.survey = survey


@dataclass(frozen=True)
class ImportedLevel(LevelFile):
    """`text` is the level file that the map makes, and `source` is the map."""

    survey: MapSurvey = field(compare=False, repr=False)
    files: tuple[Path, ...]  # all that were read
    taken: tuple[Row, ...]
    left: tuple[Row, ...]
    notes: tuple[str, ...]
    marks: tuple[MapWarning, ...]  # the warnings without the map's name, and with their shapes in metres
    unused: dict[str, Any]  # properties, each with one of its values
    doubts: dict[str, str]  # keys that were set by a property whose units are in doubt
    where: str  # the map, and its level if it can hold several
    draft: MapDraft
    coordinates: Coordinates

    def refusal(self, mistake: Mistake) -> InputError:
        return InputError(f"{self.where}: {_in_map_terms(mistake, self.draft)}")


def load_level_or_map(path: str | PathLike[str]) -> LevelFile:
    return import_map(path) if is_map(split_level(path)[0]) else load_level(path)


def read_map(path: Path, files: Files, options: ImportOptions = DEFAULTS, given: ImportOptions = DEFAULTS) -> Drawing:
    """`given` are those of the `options` that are not from a recipe, which may serve maps of several kinds."""
    if (suffix := path.suffix.lower()) not in MAP_SUFFIXES:
        raise InputError(f"{path}: is {NOT_READ.get(suffix, f'not named as a map of {KINDS}')}")
    is_grid, is_scene = suffix in (".map", ".scen"), suffix in SCENE_SUFFIXES
    data = None if is_grid or is_scene else files.json(path) if suffix == ".ldtk" else document(path, files)
    is_ldtk = suffix == ".ldtk" or is_project(data)
    for option, fits, kind in (
        ("level", is_ldtk, "an LDtk project"),
        ("scen", suffix == ".map", "a Moving AI .map"),
        ("scenario", is_grid, "a Moving AI map"),
    ):
        if getattr(given, option) is not None and not fits:
            raise InputError(f"{path}: --{option} is only for {kind}")
    if is_scene:
        from stealthlab.engine.importers.scenes.reader import read_scene

        return read_scene(path, files, options)
    if stated := given.scene.model_dump(exclude_unset=True):
        raise InputError(f"{path}: --{next(iter(stated))} is only for a 3D scene")
    for key, end in (("start", options.start), ("goal", options.goal)):
        if len(point_in(end) or ()) == 3:
            raise InputError(f"{path}: the {key} {end} has three numbers, which only a 3D scene takes; give X,Y")
    if is_grid:
        return read_movingai(path, files, options)
    return read_ldtk(path, data, files, options.level) if is_ldtk else read_tiled(path, data, files)


def survey_map(target: str | PathLike[str], given: ImportOptions = DEFAULTS, with_recipe: bool = True) -> MapSurvey:
    """Read a map and its recipe, and give each thing its role."""
    (path, level), files, recipe_files = split_level(target), Files(), Files()
    given = given.model_copy(update={"level": given.level or level})
    recipe = recipe_for(path, recipe_files) if with_recipe else MapRecipe(recipe_path(path))
    drawing = read_map(path, files, recipe.options(path, given), given)
    options = recipe.options(path, given, drawing.level)
    roles = Roles(drawing, options, given.model_dump(exclude_defaults=True))
    paths = tuple(dict.fromkeys(files.paths + recipe_files.paths))
    return MapSurvey(path, fspath(target), paths, drawing, recipe, given, options, roles)


def import_map(target: str | PathLike[str], options: ImportOptions = DEFAULTS) -> ImportedLevel:
    survey = survey_map(target, options)
    try:
        return level_from(survey)
    except InputError as error:
        raise NoLevelError(str(error), survey) from None


def level_from(survey: MapSurvey) -> ImportedLevel:
    """Make a level of a map, and check it as a level file is checked."""
    drawing, where = survey.drawing, survey.where
    if faults := survey.faults():
        lines = [f"{where}: {fault}" for fault in (*faults, *survey.slips())]
        raise InputError("\n".join([*lines, survey.contents(), *drawing.notes, SAY_IT_ONCE]))
    with within(where):
        state = ImportState(drawing, survey.options)
        draft_level(state, survey.roles, survey.given_keys)
    (omissions := Omissions(state, survey.roles)).warn()
    draft, notes = state.draft, [f"A tile is {state.tile:g} m."] * (not drawing.scene)
    if any(origin := drawing.bounds[:2]):
        notes.append("The level's (0, 0) is the map's ({:.10g}, {:.10g}) px.".format(*origin))
    notes += [f"The recipe is {survey.recipe.path.name}."] * (survey.recipe.path in survey.files) + state.notes
    draft.header = [
        f"Imported from {', '.join(filter(None, (survey.path.name, drawing.part)))}. " + " ".join(notes),
        "",
        "Units are metres, seconds and degrees. The origin is the top left corner, and y points down.",
    ]
    text = text_of(draft)
    if len(text.encode()) > limits.MOST_FILE_BYTES:
        raise InputError(f"{where}: makes a level over the limit of {limits.MOST_FILE_BYTES // 10**6} MB")
    level, errors, mistakes = examined(tomllib.loads(text))  # the very text that will be written
    if level is None:
        lines = list(dict.fromkeys(f"{where}: {_in_map_terms(error, draft)}" for error in errors))
        raise InputError("\n".join([listed(lines, "\n"), *state.advice]))
    marks = [
        *map(MapWarning, survey.slips()),
        *(MapWarning(words, tuple(map(state.frame.shape, shapes))) for words, shapes in state.warnings),
        *(MapWarning(_in_map_terms(each, draft), (shapely.Point(each.at),) if each.at else ()) for each in mistakes),
    ]
    marks = list({mark.text: mark for mark in marks}.values())
    return ImportedLevel(
        level=level,
        text=text,
        source=str(survey.path),
        warnings=tuple(f"{where}: {mark.text}" for mark in marks),
        survey=survey.as_taken(state),
        files=survey.files,
        taken=state.report.rows(taken=True),
        left=state.report.rows(taken=False),
        notes=tuple(notes),
        marks=tuple(marks),
        unused=omissions.unused,
        doubts={doubt.key: doubt.name for doubt in state.converter.doubts},
        where=where,
        draft=draft,
        coordinates=drawing.scene or MapCoordinates(state.frame.origin, state.frame.scale),
    )


def _in_map_terms(mistake: Mistake, draft: MapDraft) -> str:
    def origin(found: re.Match[str]) -> str:
        return ("the wall from " if found[1] == "walls" else "") + draft.lists[found[1]][int(found[2])].place

    cause = re.sub(rf"(?:a wall, )?\b({'|'.join(LISTS)})\[(\d+)\]", origin, mistake.cause)
    table, *rest = mistake.path
    if table in draft.lists and rest:
        entry, rest = draft.lists[str(table)][int(rest[0])], rest[1:]
    elif table in draft.tables:
        entry = draft.tables[str(table)]
    else:
        advice = "; `stealthlab import` takes another --scale, and so does a recipe" * (table == "size")
        return f"the level's {mistake.key.replace('_', ' ')}: {cause}{advice}"
    keys = [part for part in rest if isinstance(part, str)]
    if keys[:1] == ["patrol"]:
        return f"{entry.place}: its patrol{''.join(f', {key}' for key in keys[1:])}: {cause}"
    if keys and keys[0] in entry.sources:
        return f"{entry.place}: property '{entry.sources[keys[0]]}': {cause}"
    if keys and keys[0] in ("at", "start", "ends") and cause.startswith("("):
        return f"{entry.place}: the {entry.noun} at {cause.replace(')', ') m', 1)}"
    return f"{entry.place}: its {'shape' if keys[:1] in (['rect'], ['polygon'], ['holes']) else ' '.join(keys)} {cause}"


def pictures_named_in(files: Sequence[Path]) -> list[Path]:
    """Importing reads none, but the map is spoilt without them. `files` are those that were read, the map first."""
    return [picture for path in files for picture in _pictures(path, files[0].parent)]


def _pictures(path: Path, project: Path) -> list[Path]:
    found: list[Path] = []

    def note(record: dict[str, Any]) -> None:
        for folder, keys in ((path.parent, TILED_KEYS), (project, LDTK_KEYS)):
            found.extend(folder / record[key] for key in keys if isinstance(record.get(key), str))

    with suppress(OSError, ValueError):
        json.loads(path.read_bytes(), object_hook=note)
    with suppress(OSError, ElementTree.ParseError):
        found.extend(path.parent / image.get("source", "") for image in ElementTree.parse(path).iter("image"))
    return found
