"""Importing a map of any kind. Every mistake in the level that it makes is told in the map's own terms."""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.draft import MapDraft, text_of
from stealthlab.engine.importers.drafting import Drafter
from stealthlab.engine.importers.drawing import Drawing
from stealthlab.engine.importers.ldtk import is_project, read_ldtk
from stealthlab.engine.importers.movingai import read_movingai
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.reading import Files, listed, within
from stealthlab.engine.importers.report import Row
from stealthlab.engine.importers.roles import Roles
from stealthlab.engine.importers.suffixes import KINDS, MAP_SUFFIXES, NOT_READ, is_map
from stealthlab.engine.importers.tiled.library import document
from stealthlab.engine.importers.tiled.reader import read_tiled
from stealthlab.engine.level import limits
from stealthlab.engine.level.file import LevelFile, examined, load_level
from stealthlab.engine.level.mistakes import Mistake
from stealthlab.engine.level.model import Level

SUBJECTS = {"player": "the start", "goal": "the goal", "enemies": "the guard", "health_packs": "the pack"}
DEFAULTS = ImportOptions()
TILED_KEYS, LDTK_KEYS = ("image",), ("relPath", "bgRelPath")


@dataclass(frozen=True)
class ImportedLevel(LevelFile):
    """`text` is the level file that the map makes, and `source` is the map."""

    files: tuple[Path, ...]  # all that were read
    taken: tuple[Row, ...]
    left: tuple[Row, ...]
    notes: tuple[str, ...]
    where: str  # the map, and its level if it can hold several
    draft: MapDraft

    def refusal(self, mistake: Mistake) -> InputError:
        return InputError(_described([mistake], self.draft, self.where)[0])


def load_level_or_map(path: str | PathLike[str]) -> LevelFile:
    return import_map(path) if is_map(Path(path)) else load_level(path)


def read_map(path: Path, files: Files, options: ImportOptions = DEFAULTS) -> Drawing:
    if (suffix := path.suffix.lower()) not in MAP_SUFFIXES:
        raise InputError(f"{path}: is {NOT_READ.get(suffix, f'not named as a map of {KINDS}')}")
    is_grid = suffix in (".map", ".scen")
    data = None if is_grid else files.json(path) if suffix == ".ldtk" else document(path, files)
    is_ldtk = suffix == ".ldtk" or is_project(data)
    for option, fits, kind in (
        ("level", is_ldtk, "an LDtk project"),
        ("scen", suffix == ".map", "a Moving AI .map"),
        ("scenario", is_grid, "a Moving AI map"),
    ):
        if getattr(options, option) is not None and not fits:
            raise InputError(f"{path}: --{option} is only for {kind}")
    if is_grid:
        return read_movingai(path, files, options)
    return read_ldtk(path, data, files, options.level) if is_ldtk else read_tiled(path, data, files)


def import_map(path: str | PathLike[str], options: ImportOptions = DEFAULTS) -> ImportedLevel:
    """Make a level of a map, and check it as a level file is checked."""
    path, files = Path(path), Files()
    drawing = read_map(path, files, options)
    where = f"{path}: {drawing.part}" if drawing.part else str(path)
    roles = Roles(drawing, options)
    if faults := roles.faults():
        raise InputError("\n".join([*(f"{where}: {fault}" for fault in faults), roles.contents(), *drawing.notes]))
    with within(where):
        drafter = Drafter(drawing, options, roles)
    draft, notes = drafter.draft, drafter.notes
    notes.insert(0, f"A tile is {drafter.scale:g} m.")
    if any(origin := drawing.bounds[:2]):
        notes.insert(1, "The level's (0, 0) is the map's ({:.10g}, {:.10g}) px.".format(*origin))
    draft.header = [
        f"Imported from {', '.join(filter(None, (path.name, drawing.part)))}. " + " ".join(notes),
        "",
        "Units are metres, seconds and degrees. The origin is the top left corner, and y points down.",
    ]
    text = text_of(draft)
    if len(text.encode()) > limits.MOST_FILE_BYTES:
        raise InputError(f"{where}: makes a level over the limit of {limits.MOST_FILE_BYTES // 10**6} MB")
    level, warnings = _checked(text, draft, where)
    return ImportedLevel(
        level=level,
        text=text,
        source=str(path),
        warnings=(*(f"{where}: {warning}" for warning in drafter.warnings), *warnings),
        files=tuple(dict.fromkeys(files.paths)),
        taken=drafter.report.rows(taken=True),
        left=drafter.report.rows(taken=False),
        notes=tuple(notes),
        where=where,
        draft=draft,
    )


def _checked(text: str, draft: MapDraft, where: str) -> tuple[Level, list[str]]:
    """The checks of `parse_level`, on the very text that will be written."""
    level, errors, warnings = examined(tomllib.loads(text))
    if level is None:
        raise InputError(listed(_described(errors, draft, where), "\n"))
    return level, _described(warnings, draft, where)


def _described(mistakes: Sequence[Mistake], draft: MapDraft, where: str) -> list[str]:
    return list(dict.fromkeys(f"{where}: {_in_map_terms(mistake, draft)}" for mistake in mistakes))


def _in_map_terms(mistake: Mistake, draft: MapDraft) -> str:
    def origin(found: re.Match[str]) -> str:
        return ("the wall from " if found[1] == "walls" else "") + draft.lists[found[1]][int(found[2])].place

    cause = re.sub(r"(?:a wall, )?(walls|enemies)\[(\d+)\]", origin, mistake.cause)
    table, *rest = mistake.path
    if table in draft.lists and rest:
        entry, rest = draft.lists[str(table)][int(rest[0])], rest[1:]
    elif table in draft.tables:
        entry = draft.tables[str(table)]
    else:
        advice = "; `stealthlab import` takes another --scale" * (table == "size")
        return f"the level's {str(table).replace('_', ' ')}: {cause}{advice}"
    keys = [part for part in rest if isinstance(part, str)]
    if keys[:1] == ["patrol"]:
        return f"{entry.place}: its patrol{''.join(f', {key}' for key in keys[1:])}: {cause}"
    if keys and keys[0] in entry.sources:
        return f"{entry.place}: property '{entry.sources[keys[0]]}': {cause}"
    if keys and keys[0] in ("at", "start") and cause.startswith("("):
        return f"{entry.place}: {SUBJECTS[str(table)]} at {cause.replace(')', ') m', 1)}"
    return f"{entry.place}: its {'shape' if table in ('walls', 'zones') else ' '.join(keys)} {cause}"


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
