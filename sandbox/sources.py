"""What a person can open: a level file, a map, a bundled level by name, or a folder of saved results."""

import difflib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from stealthlab.assets import bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.coordinates import Coordinates
from stealthlab.engine.importers.suffixes import MAP_SUFFIXES, RECIPE, is_map, split_level
from stealthlab.engine.level.file import LevelFile, load_level, parse_level
from stealthlab.engine.level.mistakes import LevelError
from stealthlab.planner.results.saving import LEVEL, SUMMARY, ResultKind, kind_in, saved_level
from stealthlab.sandbox.files import NoSuchSourceError, path_of, safe_stem

if TYPE_CHECKING:
    from stealthlab.engine.importers.drawing import MapWarning
    from stealthlab.engine.importers.survey import MapSurvey

BLANK = "name = {}\nsize = [4, 2]\nplayer.start = [1, 1]\ngoal.at = [3, 1]\n"


@dataclass(frozen=True)
class Source:
    level_file: LevelFile
    name: str  # for the files made from it
    results: Path | None = None
    files: tuple[Path, ...] = ()  # every file that was read to make the level
    imported: bool = False  # from another tool's map, so that `level_file.text` is in no file
    survey: "MapSurvey | None" = None  # of that map
    fault: str = ""  # why that map makes no level yet, so that a blank one stands in

    @property
    def marks(self) -> "tuple[MapWarning, ...]":
        return getattr(self.level_file, "marks", ())

    @property
    def folder(self) -> Path:
        return Path(self.level_file.source).parent

    @property
    def coordinates(self) -> Coordinates | None:
        """Those of the map or the scene that the level is from."""
        return getattr(self.level_file, "coordinates", None)

    @property
    def holds_runs(self) -> bool:
        return bool(self.results and kind_in(self.results) == ResultKind.DIRECT)

    @contextmanager
    def placing_refusals(self, *others: "Source") -> Iterator[None]:
        """Give the planner's refusals their file, and their line or object. `others` are a study's further levels."""
        try:
            yield
        except LevelError as error:
            source = (self, *others)[min(getattr(error, "variant", 0), len(others))]
            raise source.level_file.refusal(error.mistake) from None


def _likely_files(missing: Path) -> list[str]:
    """The level or map beside a missing one whose name is most like it, if there is one."""
    try:
        files = sorted(path for path in missing.parent.iterdir() if path.suffix.lower() in (".toml", *MAP_SUFFIXES))
    except OSError:
        return []
    stems = {path.stem.lower(): path for path in files}
    return [str(stems[stem]) for stem in difflib.get_close_matches(missing.stem.lower(), stems, 1, 0.75)]


def open_source(target: str, results_wanted: bool = True, any_map: bool = False) -> Source:
    """A file wins over a bundled level of the same name. A folder does so only if it holds wanted results.

    With `any_map`, a map that can be read opens though it makes no level.
    """
    (path, part), bundled = split_level(path_of(target)), bundled_levels()
    if target in bundled and not (os.path.isfile(path) or (results_wanted and os.path.isfile(path / SUMMARY))):  # noqa: PTH113
        path = bundled[target]
    elif path.name == SUMMARY:
        path = path.parent
    if os.path.isdir(path):  # noqa: PTH112 - unlike pathlib's, this takes any name without raising
        results = None if kind_in(path) == ResultKind.PROVE else path  # a proof is soon made again from its level
        return Source(saved_level(path), path.resolve().name, results, (path / LEVEL,))
    if not os.path.lexists(path):
        likely = _likely_files(path) or difflib.get_close_matches(path.stem, bundled, 1)
        hint = f"did you mean '{likely[0]}'?" if likely else "`stealthlab levels` lists those"
        raise NoSuchSourceError(target, hint)
    if path.name == RECIPE:
        raise InputError(f"{path}: is a recipe, which says how the maps beside it are read; give one of those")
    if is_map(path):
        return _open_map(path, part, any_map)
    return Source(load_level(path), path.stem, files=(path,))


def _open_map(path: Path, part: str | None, any_map: bool) -> Source:
    from stealthlab.engine.importers.maps import NoLevelError, import_map
    from stealthlab.engine.importers.state import tidy_name

    name = safe_stem(f"{path.stem}-{part}") if part else path.stem
    try:
        imported = import_map(f"{path}#{part}" if part else path)
    except NoLevelError as error:
        if not any_map:
            raise
        title = json.dumps(tidy_name(error.survey.drawing.title) or "Map", ensure_ascii=False)
        blank = parse_level(BLANK.format(title), str(path))
        return Source(blank, name, files=error.survey.files, imported=True, survey=error.survey, fault=str(error))
    return Source(imported, name, files=imported.files, imported=True, survey=imported.survey)
