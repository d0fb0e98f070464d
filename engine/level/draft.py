"""A level's text, and changes to it that leave every other line and comment as it was."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import tomlrt
from pydantic import ValidationError

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.checks import check_layout
from stealthlab.engine.level.mistakes import KeyPath, Mistake, from_validation
from stealthlab.engine.level.model import Level
from stealthlab.engine.level.presets import PRESETS
from stealthlab.engine.level.unused_keys import unused_keys

DECIMALS = 6  # of numbers that are written; a picture's scale needs them all


class Put(NamedTuple):
    """Set a key or an entry. None takes it out."""

    path: KeyPath
    value: Any


class Insert(NamedTuple):
    """Add to a list, before the index that ends the path."""

    path: KeyPath
    value: Any


Change = Put | Insert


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
        errors, warnings = check_layout(self.data)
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
        document = tomlrt.loads(self.text)
        for change in changes:
            try:
                # A change within a list of its type's gives an enemy a copy of its own.
                if len(path := change.path) > 3 and (shared := self.inherited(path[:3])):
                    document["enemies"][path[1]].setdefault(path[2], _plain(shared))
                _apply(document, change)
            except IndexError:
                raise InputError("That is no longer in the level.") from None
        draft = Draft(tomlrt.dumps(document))
        try:
            _ = draft.level
        except ValidationError as error:
            mistake = from_validation(error.errors())[0]
            raise InputError(f"{mistake.key}: {mistake.cause}") from None
        return draft


def _at(value: Any, path: KeyPath) -> Any:
    for part in path:
        if value is None:
            break
        value = value.get(part) if isinstance(part, str) else value[part] if part < len(value) else None
    return value


def _apply(document: Any, change: Change) -> None:
    (*parents, last), value, node = change.path, _plain(change.value), document
    for depth, part in enumerate(parents):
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
