"""Writing a recipe: a first one from what a map holds, and changes that leave every other line as it was."""

import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tomlrt

from stealthlab.engine.importers.draft import WIDTH, key_lines, printable, toml_key
from stealthlab.engine.importers.drawing import Place
from stealthlab.engine.importers.maps import ImportedLevel
from stealthlab.engine.importers.names import ENDS, ENEMIES, NOTHING, USUAL, Role, plain
from stealthlab.engine.importers.omissions import shown
from stealthlab.engine.importers.options import SceneOptions, point_in
from stealthlab.engine.importers.recipe import ANGLES, parse_recipe
from stealthlab.engine.importers.survey import MapSurvey

HEADING = "# How stealthlab reads the maps in this folder, and in the folders just below it.\n"
ROLE_KEYS = (*(role.value for role in Role), "ignore")
ONE_MAP = ("level", "scen", "scenario")  # keys that mean nothing for another map
UNITS = {
    "range": "px",
    "sneak_range": "px",
    "hearing": "px",
    "radius": "px",
    "speed": "px/s",
    "fov": "rad",
    "sweep": "rad",
}
MOST_OFFERED = 30  # names in one comment


def first_recipe(survey: MapSurvey, imported: ImportedLevel | None) -> str:
    """The options that were given, a guess at each role that is lacking, and comments for all that is in doubt."""
    given = survey.given.model_dump(exclude_defaults=True)
    if "scen" in given:
        given["scen"] = survey.recipe.entry_for(Path(given["scen"]))
    given.pop("scene", None)
    own = {key: given.pop(key) for key in list(given) if key in ONE_MAP or _is_particular(given[key])}
    lines = [HEADING.rstrip(), "# A line that begins with # does nothing until the # is taken away.", ""]
    lines += key_lines({key: _written(value) for key, value in given.items()})
    for role in survey.roles.lacking():
        if guess := survey.guesses().get(role.value):
            lines += ["# A guess, from the names.", *key_lines({role.value: _written(guess)})]
        else:
            lines += [f"# This map has no {role.value}. Name one of the things below.", f'# {role.value} = "NAME"']
    lines += [f"# scale = 1  # metres to a {'unit' if survey.drawing.scene else 'tile'}"] * ("scale" not in given)
    lines += [*_unassigned(survey.with_guesses()), *_properties(imported), *_tables(survey)]
    file_keys = {key: own.pop(key) for key in ONE_MAP if key in own}
    for level, keys in (
        (("", file_keys), (survey.drawing.level, own)) if survey.drawing.level else (("", file_keys | own),)
    ):
        if keys:
            name = toml_key(survey.recipe.entry_for(survey.path, level))
            lines += ["", f"[maps.{name}]", *key_lines({key: _written(value) for key, value in keys.items()})]
    return _checked("\n".join(lines) + "\n", survey)


def _is_particular(value: Any) -> bool:
    """A point or an object's number means nothing in another map."""
    selectors = value if isinstance(value, tuple) else (value,)
    return any(isinstance(each, str) and (point_in(each) or each.startswith("#")) for each in selectors)


def _written(value: Any) -> Any:
    return (isinstance(value, str) and point_in(value)) or (list(value) if isinstance(value, tuple) else value)


def _comment(text: str) -> list[str]:
    return ["", *(f"# {line}" for line in textwrap.wrap(printable(text), WIDTH - 2))]


def _unassigned(survey: MapSurvey) -> Iterator[str]:
    free = [each for group in survey.groups for each in (group, *group.parts) if each.is_named and each.roles == {None}]
    if selectors := list(dict.fromkeys(group.selector for group in free))[:MOST_OFFERED]:
        keys = ", ".join(key for key in ROLE_KEYS if key != "ignore")
        yield from _comment(f"These have no role. Move each that matters to a list of its own: {keys}.")
        yield '# A list stands in place of the usual names, unless it holds "usual" too.'
        yield from (f"# {line}" for line in key_lines({"ignore": selectors}))


def _properties(imported: ImportedLevel | None) -> Iterator[str]:
    if imported and imported.unused:
        examples = ", ".join(shown(*each) for each in list(imported.unused.items())[:MOST_OFFERED])
        yield from _comment(f"These properties were not used: {examples}. Map each that matters under [properties].")
        yield from (f"# {line}" for line in key_lines({"ignore_properties": list(imported.unused)[:MOST_OFFERED]}))
    yield from ("", "[properties]", "# The level's key, and then the game's name for it and its unit.")
    doubts = imported.doubts if imported else {}
    for key, name in ({"facing": "angle", "range": "sight"} | doubts).items():
        how = {"zero": "right", "turns": "anticlockwise"} if key in ANGLES else {"unit": UNITS.get(key, "ms")}
        yield from (f"# {line}" for line in key_lines({key: {"from": name} | how}))


def _tables(survey: MapSurvey) -> Iterator[str]:
    if survey.drawing.scene:
        stated = survey.given.scene.model_dump(exclude_unset=True)
        usual = SceneOptions().model_dump(exclude_none=True, exclude=set(stated))
        yield from ("", "[scene]", *key_lines(stated), *(f"# {line}" for line in key_lines(usual)))
    yield from ("", "[patrolling]", '# open_lines = "round"  # or "back" or "once"', "", "[player]", "# speed = 3.5")
    enemies = (each for each in survey.roles.assignments if each.role in ENEMIES)
    kinds = dict.fromkeys(each.item.kind or ("camera" if each.role == Role.CAMERA else "guard") for each in enemies)
    for name in list(kinds)[:MOST_OFFERED]:
        yield from ("", f"# [types.{toml_key(name)}]", "# fov = 70", "# range = 5")


def with_role(survey: MapSurvey, selector: str, key: str | None) -> str:
    """The recipe with a selector in one of the `ROLE_KEYS` and in no other. With None, it is in none."""
    document = _document(survey)
    for each in ROLE_KEYS:
        before = getattr(survey.options, each)
        if each in (role.value for role in ENDS):
            if each == key:
                _put(document, survey, each, selector)
            elif before and plain(before) == plain(selector):
                _put(document, survey, each, None)
            continue
        after = [other for other in before if plain(other) != plain(selector) and (other != NOTHING or each != key)]
        if each == key:
            # The usual names keep the role, here and in the game's other maps.
            after = [*(after if before else [USUAL] * (key not in ("ignore", "floor"))), selector]
        if after != list(before):
            _put(document, survey, each, after if after not in ([], [USUAL]) else None)
    return _text(document, survey)


def with_point(survey: MapSurvey, role: Role, at: Place) -> str:
    """`at` is in the level's metres."""
    document, scene = _document(survey), survey.drawing.scene
    place = scene.to_source(np.array([at]))[0] if scene else at
    _own_table(document, survey)[role.value] = [round(float(value), 3 if scene else 2) for value in place]
    return _text(document, survey)


def with_no_walls(survey: MapSurvey) -> str:
    document = _document(survey)
    _own_table(document, survey)[Role.WALL.value] = [NOTHING]
    return _text(document, survey)


def _document(survey: MapSurvey) -> Any:
    return tomlrt.loads(survey.recipe.text.removeprefix("\ufeff"))


def _text(document: Any, survey: MapSurvey) -> str:
    return _checked(("" if survey.recipe.text else HEADING + "\n") + tomlrt.dumps(document), survey)


def _own_table(document: Any, survey: MapSurvey) -> Any:
    name = survey.recipe.entry_for(survey.path, survey.drawing.level)
    name = next((key for key in document.get("maps", {}) if key.casefold() == name.casefold()), name)
    return document.ensure_table(("maps", name))


def _put(document: Any, survey: MapSurvey, key: str, value: Any) -> None:
    """Where the key is now in effect, or in the map's own table if it would mean nothing for another."""
    own = [document["maps"][name] for name in survey.recipe.own_tables(survey.path, survey.drawing.level)]
    holders = [table for table in (document, *own) if key in table]
    if value is None and key in holders[-1].leading_comments:  # which would go with the key
        holders[-1][key] = USUAL if key in (role.value for role in ENDS) else []
    elif value is None:
        del holders[-1][key]
    elif _is_particular(tuple(value) if isinstance(value, list) else value):
        _own_table(document, survey)[key] = value
    else:
        (holders[-1] if holders else document)[key] = value


def _checked(text: str, survey: MapSurvey) -> str:
    return parse_recipe(text, survey.recipe.path).text
