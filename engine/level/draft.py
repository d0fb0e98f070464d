"""A level's text, and changes to it that leave every other line and comment as it was."""

import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, TypeGuard

import tomlrt
from pydantic import ValidationError

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.checks import check_layout
from stealthlab.engine.level.mistakes import KeyPath, Mistake, from_validation
from stealthlab.engine.level.model import Level
from stealthlab.engine.level.presets import PRESETS
from stealthlab.engine.level.spans import Span, table_spans, trimmed
from stealthlab.engine.level.unused_keys import unused_keys

DECIMALS = 6  # of numbers that are written; a picture's scale needs them all
SINGLES = ("player", "goal")  # the tables outside any list that can be dragged


class Put(NamedTuple):
    """Set a key or an entry. None takes it out."""

    path: KeyPath
    value: Any


class Insert(NamedTuple):
    """Add to a list, before the index that ends the path."""

    path: KeyPath
    value: Any


Change = Put | Insert


class _Tables(NamedTuple):
    """Neighbours in a list."""

    key: str
    first: int
    stop: int


@dataclass(frozen=True)
class Draft:
    """Its fields are always sound. Its layout need not be: the goal may be in a wall, for now."""

    text: str

    @cached_property
    def data(self) -> dict[str, Any]:
        return tomllib.loads(self.text)

    @cached_property
    def level(self) -> Level:
        return Level.model_validate(self.data)

    @cached_property
    def faults(self) -> tuple[list[Mistake], list[Mistake]]:
        """Errors and warnings."""
        errors, warnings = check_layout(self.data, self.level)
        return errors, [*warnings, *unused_keys(self.level, self.data)]

    @cached_property
    def drawable(self) -> Level:
        """The level, less whatever is too faulty to work out: shapes that cross themselves, and walks at no speed."""
        if not (
            faulty := {error.path[:2] for error in self.faults[0] if error.path[-1] in ("polygon", "holes", "speed")}
        ):
            return self.level
        level = self.level
        sound = {
            key: tuple(s for i, s in enumerate(getattr(level, key)) if (key, i) not in faulty)
            for key in ("walls", "zones", "doors")
        }
        enemies = (
            e.model_copy(update={"patrol": ()}) if ("enemies", i) in faulty else e for i, e in enumerate(level.enemies)
        )
        return level.model_copy(update={**sound, "enemies": tuple(enemies)})

    def get(self, path: KeyPath) -> Any:
        """As the file has it, or None."""
        return _at(self.data, path)

    def inherited(self, path: KeyPath) -> Any:
        """What an enemy's type or preset has at one of the enemy's paths, or None."""
        kind = len(path) > 2 and path[0] == "enemies" and self.get((*path[:2], "type"))
        if kind in PRESETS and self.get(("types", kind)) is None:
            return _at(PRESETS[kind].keys, path[2:])
        return self.get(("types", kind, *path[2:])) if kind else None

    def in_effect(self, path: KeyPath) -> Any:
        """As the file has it, in its own place or in an enemy's type."""
        return self.inherited(path) if self.get(path[:3]) is None else self.get(path)

    def changed(self, changes: Iterable[Change]) -> "Draft":
        """An InputError says why, if a field would not be sound."""
        changes = list(changes)
        try:
            draft = self._with_tables_rewritten(changes) or Draft(self._rewritten(self.text, changes))
            _ = draft.level
        except ValidationError as error:
            mistake = from_validation(error.errors())[0]
            raise InputError(f"{mistake.key}: {mistake.cause}") from None
        return draft

    def _rewritten(self, text: str, changes: list[Change], first: int = 0) -> str:
        """`text` is the whole file, or some tables of one list, from the index `first` on."""
        document = tomlrt.loads(text)
        for change in changes:
            path: Any = change.path
            within = (path[0], path[1] - first, *path[2:]) if first else path
            try:
                # A change within a list of its type's gives an enemy a copy of its own.
                if len(path) > 3 and (shared := self.inherited(path[:3])):
                    document["enemies"][within[1]].setdefault(path[2], _plain(shared))
                _apply(document, change._replace(path=within))
            except IndexError:
                raise InputError("That is no longer in the level.") from None
        return tomlrt.dumps(document)

    def _with_tables_rewritten(self, changes: list[Change]) -> "Draft | None":
        """Reads only the tables that change, so that a drag is quick on any level. None if that cannot be done."""
        grouped: dict[_Tables, list[Change]] = {}
        for change in changes:
            if not (tables := self._tables_of(change)):
                return None
            grouped.setdefault(tables, []).append(change)
        spans = sorted((span, tables) for tables in grouped if (span := self._span_of(tables)))
        if len(spans) < len(grouped) or any(a.end > b.begin for (a, _), (b, _) in pairwise(spans)):
            return None
        text, data = self.text, dict(self.data)
        lists = {key: getattr(self.level, key) for key, value in data.items() if _is_tables(value)}
        untouched = {key: lists[key] for key in lists.keys() - {tables.key for tables in grouped}}
        parts = {key: value for key, value in (data | lists).items() if key not in untouched}  # models pass as they are
        for (begin, end), tables in reversed(spans):
            key, first, stop = tables
            lines = self._rewritten(text[begin:end], grouped[tables], first)
            text, new = text[:begin] + lines + text[end:], tomllib.loads(lines)[key]
            for each in (data, parts):
                each[key] = new if key in SINGLES else [*each[key][:first], *new, *each[key][stop:]]
        draft = Draft(text)
        vars(draft).update(data=data, level=Level.model_validate(parts).model_copy(update=untouched))
        return draft

    def _tables_of(self, change: Change) -> _Tables | None:
        """The one that a change lies within. A table that is added at the end takes its spacing from the last two."""
        key, path = str(change.path[0]), change.path[1:]
        if key in SINGLES and path:
            return _Tables(key, 0, 1)
        if not (_is_tables(tables := self.data.get(key)) and path and isinstance(index := path[0], int)):
            return None
        if len(path) > 1:
            return _Tables(key, index, index + 1) if 0 <= index < len(tables) else None
        is_added = isinstance(change, Insert) and index >= len(tables)
        return _Tables(key, max(len(tables) - 2, 0), len(tables)) if is_added else None

    @cached_property
    def _spans(self) -> dict[str, list[Span]]:
        return table_spans(self.text)

    def _span_of(self, tables: _Tables) -> Span | None:
        """The lines that hold all of them and nothing else, if there are such."""
        key, first, stop = tables
        spans, value = self._spans.get(key, ()), self.data[key]
        if len(spans) != (1 if key in SINGLES else len(value)):
            return None
        span = trimmed(self.text, Span(spans[first].begin, spans[stop - 1].end))
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(self.text[span.begin : span.end]) == {key: value if key in SINGLES else value[first:stop]}:
                return span
        return None


def _is_tables(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _at(value: Any, path: KeyPath) -> Any:
    for part in path:
        if value is None:
            break
        value = value.get(part) if isinstance(part, str) else value[part] if part < len(value) else None
    return value


def _apply(document: Any, change: Change) -> None:
    (*parents, last), value, node = change.path, _plain(change.value), document
    for depth, part in enumerate(parents):
        if not depth and isinstance(change, Insert) and node.get(part) == []:  # or its tables would share one line
            del node[part]
        if isinstance(part, str) and part not in node:
            if value is None:
                return
            if isinstance(change.path[depth + 1], str):
                node[part] = {} if getattr(node, "is_inline", False) else tomlrt.Table.section()
            else:
                node[part] = [] if depth else tomlrt.AoT()
        node = node[part]
    if isinstance(change, Insert):
        node.insert(last, value)
    elif value is not None:
        _put(node, last, value)
    elif isinstance(last, int) or last in node:
        _remove(node, last)


def _put(node: Any, key: str | int, value: Any) -> None:
    """Only the numbers that differ are written, so that the rest keep their spelling and spacing."""
    old = node[key] if isinstance(key, int) or key in node else None
    if isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
        for index, item in enumerate(value):
            _put(old, index, item)
    elif old != value or isinstance(old, bool) != isinstance(value, bool):
        node[key] = value


def _remove(node: Any, key: str | int) -> None:
    """A comment right above a table goes with it. One set apart by a blank line heads more, and stays."""
    if isinstance(node, tomlrt.AoT) and isinstance(key, int) and key + 1 < len(node):
        block = list(node[key].header_leading_block)
        heading = block[: len(block) - len(node[key].header_leading_comments)]
        if any(line is not None for line in heading):
            following = list(node[key + 1].header_leading_block)
            node[key + 1].header_leading_block = (*heading, *following[following[:1] == [None] :])
    del node[key]


def _plain(value: Any) -> Any:
    """As a person would write it: 3 rather than 3.0000001."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        value = round(float(value), DECIMALS)
        return int(value) if value.is_integer() else value
    return value
