"""Changing a map's recipe where it lies. Each change is made to the file as it then is, and is saved at once."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import Place
from stealthlab.engine.importers.names import Role
from stealthlab.engine.importers.reading import Files
from stealthlab.engine.importers.recipe import parse_recipe, recipe_for
from stealthlab.engine.importers.recipe_text import with_no_walls, with_point, with_role
from stealthlab.engine.importers.survey import MapSurvey
from stealthlab.sandbox.files import is_read_only, write_file


class RecipeChange(NamedTuple):
    path: Path
    before: bytes | None  # None if there was no recipe
    after: bytes

    def undo(self) -> None:
        if _content(self.path) != self.after:
            raise InputError(f"{self.path}: was changed by another program since, so nothing is undone")
        _put(self.path, self.before)


def give_role(survey: MapSurvey, selectors: Iterable[str], key: str | None) -> RecipeChange:
    return _change(survey, *(partial(with_role, selector=selector, key=key) for selector in selectors))


def place_end(survey: MapSurvey, role: Role, at: Place) -> RecipeChange:
    return _change(survey, partial(with_point, role=role, at=at))


def declare_no_walls(survey: MapSurvey) -> RecipeChange:
    return _change(survey, with_no_walls)


def _change(survey: MapSurvey, *edits: Callable[[MapSurvey], str]) -> RecipeChange:
    if survey.path.is_relative_to(assets.FOLDER):
        raise InputError(f"{survey.path}: is bundled; copy it to a folder of your own, and its recipe will go there")
    recipe = recipe_for(survey.path, Files())
    before = _content(recipe.path)
    for edit in edits:
        recipe = parse_recipe(edit(survey.with_recipe(recipe)), recipe.path)
    _put(recipe.path, after := recipe.text.encode())
    return RecipeChange(recipe.path, before, after)


def _content(path: Path) -> bytes | None:
    return Files().read(path, may_be_empty=True) if path.exists() else None


def _put(path: Path, content: bytes | None) -> None:
    if is_read_only(path):
        raise InputError(f"{path}: is read-only")
    if content is not None:
        write_file(path, content)
        return
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot be removed: {error.strerror}") from None
