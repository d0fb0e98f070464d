"""The inspector's rows, which come from the level model's own declarations."""

import json
import tomllib
import typing
from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic.fields import FieldInfo

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.engine.level.fields import Table
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.sandbox.editor.items import Item, part_of

LEVEL_KEYS = ("name", "size", "grid", "background", "expect", "director")  # the rest are items of their own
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
        return list(_rows(draft, [()], type(draft.level), LEVEL_KEYS, ""))
    tables = {type(part_of(draft.level, item)) for item in selection}
    if len(tables) > 1:
        return []
    table = tables.pop()
    own = [
        key
        for key in table.model_fields
        if key != "patrol" and (len(selection) == 1 or key not in ("name", "at", "rect", "polygon", "holes"))
    ]
    rows = list(_rows(draft, selection, table, own, ""))
    for index, step in enumerate(draft.get((*selection[0], "patrol")) or () if len(selection) == 1 else ()):
        path, key = (*selection[0], "patrol", index), next(key for key in ("to", "face", "wait") if key in step)
        (row,) = _rows(draft, [path], type(part_of(draft.level, path)), [key], f"step {index + 1}: ")
        rows.append(row._replace(step=path))
    return rows


def _rows(
    draft: Draft, parents: list[Item], table: type[Table], keys: typing.Iterable[str], prefix: str
) -> Iterator[Field]:
    for key in keys:
        info, paths = table.model_fields[key], [(*parent, key) for parent in parents]
        if inner := _table_of(info):
            yield from _rows(draft, paths, inner, inner.model_fields, f"{prefix}{key}.")
            continue
        value, extra = draft.get(paths[0]), info.json_schema_extra
        default = None if info.is_required() else info.default
        is_text = key in ("name", "image") or typing.get_origin(info.annotation) is typing.Literal
        unit = str(extra["unit"]) if isinstance(extra, dict) else ""
        about = (info.description or "").replace("`", "")
        yield Field(prefix + key, paths, default if value is None else value, value is not None, about, unit, is_text)


def typed_into(draft: Draft, field: Field, text: str) -> list[Put]:
    """The changes for what a person typed. Nothing at all brings back the default, or removes a step."""
    text = text.strip()
    if field.paths == [("background", "image")]:
        fresh = [] if draft.level.background else [Put(("background", "scale"), NEW_BACKGROUND_SCALE)]
        return [Put(("background", "image"), text), *fresh] if text else [Put(("background",), None)]
    if field.step and not text:
        return [Put(field.step, None)]
    value = text if field.is_text else _parsed(field, text) if text else None
    return [Put(path, value if text else None) for path in field.paths]


def _parsed(field: Field, text: str) -> Any:
    if field.paths[0][-1] == "items":
        return [word.strip(" \"'[]") for word in text.split(",")]
    for written in (text, f"0{text}", f"[{text}]"):  # .5 for 0.5, and 1, 2 for [1, 2]
        try:
            return tomllib.loads(f"value = {written}")["value"]
        except (ValueError, RecursionError):
            continue
    raise InputError(f"{field.label}: {text!r} is not a number or a list of numbers")
