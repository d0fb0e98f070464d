"""The inspector's rows, which come from the level model's own declarations."""

import json
import tomllib
import typing
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Change, Draft, Put
from stealthlab.engine.level.facts import NOT
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import EnemyType
from stealthlab.engine.level.presets import PRESETS
from stealthlab.sandbox.editor.conditions import CONDITION_KEYS, NAMED, all_names, as_words, from_words, owned_names
from stealthlab.sandbox.editor.handles import new_noise
from stealthlab.sandbox.editor.items import Item, name_of, part_of

LEVEL_KEYS = ("name", "size", "grid", "background", "expect", "director")  # the rest are items of their own
LISTED_IN_FILE = ("infected", "script")  # lists of tables, which no row can show
OWN_KEYS = ("name", "at", "rect", "polygon", "holes", "ends")  # which several things would not share
FIRST_KEYS = ("name", "type", "kind", "needs", "when", "raises")  # in view without scrolling
CONDITION_HELP = "Type names with commas, such as: gold, not alert, key or pick."
NEW_BACKGROUND_SCALE = 0.05  # m a pixel, until a person sets it


class Field(NamedTuple):
    label: str
    paths: list[KeyPath]  # one for each selected item
    value: Any  # of the first, or its default
    is_set: bool  # in the file
    about: str
    unit: str
    is_text: bool = False
    step: Item | None = None  # of a patrol, that this row stands for
    from_type: str = ""  # the name of the enemy's type, if the value comes from there

    @property
    def shown(self) -> str:
        return self.value if isinstance(self.value, str) else "" if self.value in (None, (), []) else _typed(self.value)


def _typed(value: Any) -> str:
    """A pair or a rectangle loses its brackets."""
    flat = isinstance(value, list | tuple) and not isinstance(value[0], list | tuple)
    return ", ".join(map(_written, value)) if flat else _written(value)


def _written(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_written, value))}]"
    return f"{value:.10g}" if isinstance(value, float) else json.dumps(value)


def _table_of(info: FieldInfo) -> type[Table] | None:
    kinds = (
        (info.annotation, *typing.get_args(info.annotation)) if typing.get_origin(info.annotation) is not tuple else ()
    )
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Table)), None)


def fields_of(draft: Draft, selection: list[Item]) -> list[Field]:
    """The level's own with nothing selected, and none for a mix of kinds."""
    if not selection:
        rows = list(_rows(draft, [()], type(draft.level), LEVEL_KEYS[:3], ""))
        for name, keys in (draft.get(("types",)) or {}).items():
            rows += _rows(draft, [("types", name)], EnemyType, [key for key in keys if key != "patrol"], f"{name}.")
        return [*rows, *_rows(draft, [()], type(draft.level), LEVEL_KEYS[3:], "")]
    tables = {type(part_of(draft.level, item)) for item in selection}
    if len(tables) > 1:
        return []
    table = tables.pop()
    keys = dict.fromkeys([*(key for key in FIRST_KEYS if key in table.model_fields), *table.model_fields])
    is_rect = bool(getattr(part_of(draft.level, selection[0]), "rect", None))
    hidden = ("patrol", "polygon", "holes") if is_rect else ("patrol", "rect")
    own = [key for key in keys if key not in hidden and (len(selection) == 1 or key not in OWN_KEYS)]
    rows = list(_rows(draft, selection, table, own, ""))
    for index, step in enumerate(draft.in_effect((*selection[0], "patrol")) or () if len(selection) == 1 else ()):
        path, key = (*selection[0], "patrol", index), next(key for key in ("to", "face", "wait") if key in step)
        (row,) = _rows(draft, [path], type(part_of(draft.level, path)), [key], f"step {index + 1}: ")
        rows.append(row._replace(step=path))
    return rows


def _rows(
    draft: Draft, parents: list[Item], table: type[Table], keys: typing.Iterable[str], prefix: str
) -> Iterator[Field]:
    for key in keys:
        if key in LISTED_IN_FILE:
            continue
        info, paths = table.model_fields[key], [(*parent, key) for parent in parents]
        if inner := _table_of(info):
            yield from _rows(draft, paths, inner, inner.model_fields, f"{prefix}{key}.")
            continue
        value, extra = draft.in_effect(paths[0]), info.json_schema_extra
        default = None if info.is_required() else info.default
        is_text = key in ("name", "image", "type", "raises") or typing.get_origin(info.annotation) is typing.Literal
        unit = str(extra["unit"]) if isinstance(extra, dict) else ""
        about = (info.description or "").replace("`", "")
        if key in CONDITION_KEYS.values():
            value, about = value and as_words(value, all_names(draft.level)), f"{about} {CONDITION_HELP}"
        about += f" The presets are {', '.join(PRESETS)}." * (key == "type")
        is_set = draft.get(paths[0]) is not None
        kind = "" if is_set or value is None else draft.get((*paths[0][:2], "type"))
        yield Field(prefix + key, paths, default if value is None else value, is_set, about, unit, is_text, None, kind)


def typed_into(draft: Draft, field: Field, text: str) -> list[Change]:
    """The changes for what a person typed. Nothing at all brings back the default, or removes a step."""
    text = text.strip()
    if field.paths == [("background", "image")]:
        fresh = [] if draft.level.background else [Put(("background", "scale"), NEW_BACKGROUND_SCALE)]
        return [Put(("background", "image"), text), *fresh] if text else [Put(("background",), None)]
    if field.step and not text:
        return [Put(field.step, None)]
    if field.paths[0][-2:-1] == ("noise",):  # whose two keys come and go together
        items, key = [path[:-2] for path in field.paths], str(field.paths[0][-1])
        if not text:
            return [Put((*item, "noise"), None) for item in items]
        return [change for item in items for change in new_noise(draft.level, item, **{key: _parsed(field, text)})]
    if not text:
        return [Put(path, None) for path in field.paths]
    if field.paths[0][-1] in CONDITION_KEYS.values():
        return [Put(path, from_words(text, all_names(draft.level))) for path in field.paths]
    _require_free(draft, field.paths[0], text)
    return [Put(path, text if field.is_text else _parsed(field, text)) for path in field.paths]


def _require_free(draft: Draft, path: KeyPath, name: str) -> None:
    """Conditions follow a new name at once, and could not be told apart again if it had a second meaning."""
    if path[-1] == "raises":
        taken = owned_names(draft.level)
    elif path[-1] == "name" and path[0] in NAMED:
        taken = all_names(draft.level) - {name_of(draft.level, path[:2])}
    else:
        return
    if name in taken:
        raise InputError(f"The name '{name}' is taken.")
    if name.startswith(NOT):
        raise InputError(f"A name cannot begin with '{NOT}', which a condition would take for a negation.")


def _parsed(field: Field, text: str) -> Any:
    if field.paths[0][-1] == "items":
        return [word.strip(" \"'[]") for word in text.split(",")]
    for written in (text, f"0{text}", f"[{text}]"):  # .5 for 0.5, and 1, 2 for [1, 2]
        try:
            return tomllib.loads(f"value = {written}")["value"]
        except (ValueError, RecursionError):
            continue
    raise InputError(f"{field.label}: {text!r} is not a number or a list of numbers")
