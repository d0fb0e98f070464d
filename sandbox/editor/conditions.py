"""Conditions in the editor: as words to type, and kept true to the names of things."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Change, Draft, Put
from stealthlab.engine.level.facts import NOT, Term, clauses_of
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import Level

# The key that holds the condition, in each kind of thing.
CONDITION_KEYS = {
    **dict.fromkeys(("goal", "items", "doors", "passages"), "needs"),
    **dict.fromkeys(("walls", "zones", "enemies"), "when"),
}
NAMED = ("enemies", "items", "doors", "passages")
TermEdit = Callable[[Term], Term | None]  # None takes it out


def names_in(level: Level, key: str) -> Sequence[str]:
    return level.enemy_names if key == "enemies" else [thing.name for thing in getattr(level, key)]


def owned_names(level: Level) -> set[str]:
    return {name for key in NAMED for name in names_in(level, key)}


def all_names(level: Level) -> set[str]:
    return owned_names(level) | {enemy.raises for enemy in level.enemies if enemy.raises}


def written(term: Term) -> str:
    return NOT * term.negated + term.fact


def as_words(condition: Condition, names: Collection[str]) -> str:
    """Such as `gold, not alert, key or pick`. It is as the file has it if a name would be misread."""
    words = ", ".join(" or ".join(map(written, clause)) for clause in clauses_of(condition))
    is_clear = not words.startswith("[") and clauses_of(from_words(words, names)) == clauses_of(condition)
    return words if is_clear else json.dumps(condition, ensure_ascii=False)


def from_words(words: str, names: Collection[str]) -> Any:
    """`and` does for a comma, unless it is part of one of the `names`."""

    def split(text: str, separator: str) -> list[str]:
        is_name = text.removeprefix(NOT) in names
        return [text] if is_name else [part.strip() for part in re.split(separator, text) if part.strip()]

    if words.startswith("["):
        try:
            return tomllib.loads(f"value = {words}")["value"]
        except (ValueError, RecursionError):
            raise InputError(f"{words!r} is not a condition, such as: gold, not alert, key or pick") from None
    parts = (part for piece in split(words, ",") for part in split(piece, " and "))
    clauses = (split(part if part in names else re.sub(r"^\((.+)\)$", r"\1", part), " or ") for part in parts)
    return [clause[0] if len(clause) == 1 else clause for clause in clauses]


def _edited(condition: Condition, edit: TermEdit) -> Iterator[Any]:
    """Each entry as it becomes, or None if nothing is left of it."""
    for entry, clause in zip(condition, clauses_of(condition), strict=True):
        terms = [written(new) for term in clause if (new := edit(term))]
        yield entry if terms == [*map(written, clause)] else terms if len(terms) > 1 else next(iter(terms), None)


def editing_terms(draft: Draft, path: KeyPath, edit: TermEdit) -> list[Change]:
    """Entry by entry, so that a list over several lines keeps its layout."""
    condition = draft.in_effect(path) or ()
    entries = list(_edited(condition, edit))
    if condition and not any(entries):
        return [Put(path, [] if draft.inherited(path) else None)]
    return [Put((*path, index), new) for index, new in reversed([*enumerate(entries)]) if new != condition[index]]


def _renamer(renames: Mapping[str, str | None]) -> TermEdit:
    return lambda term: term._replace(fact=name) if (name := renames.get(term.fact, term.fact)) else None


def renamed(condition: Condition, renames: Mapping[str, str]) -> list[Any]:
    return list(_edited(condition, _renamer(renames)))


def changed_with_names(before: Draft, changes: Sequence[Change]) -> Draft:
    """Conditions follow whatever the changes rename, and lose whatever they delete."""
    after = before.changed(changes)
    deleted = {change.path for change in changes if change.value is None}
    if not (renames := _renames(before.level, after.level, deleted)):
        return after
    paths: list[KeyPath] = [("goal", "needs"), *(("types", name, "when") for name in after.level.types)]
    for key in (key for key in CONDITION_KEYS if key != "goal"):
        paths += [(key, index, CONDITION_KEYS[key]) for index in range(len(getattr(after.level, key)))]
    mends = [mend for path in paths if after.get(path) for mend in editing_terms(after, path, _renamer(renames))]
    return after.changed(mends) if mends else after


def _renames(before: Level, after: Level, deleted: Collection[KeyPath]) -> dict[str, str | None]:
    """An enemy with no name of its own is renamed when one before it is deleted."""

    def pairs(key: str, olds: Sequence[str | None], news: Sequence[str | None]) -> list[tuple[str, str | None]]:
        kept = iter(news)
        both = [(old, None if (key, index) in deleted else next(kept)) for index, old in enumerate(olds)]
        return [(old, new) for old, new in both if old]

    found = [pair for key in NAMED for pair in pairs(key, names_in(before, key), names_in(after, key))]
    found += pairs("enemies", *([enemy.raises for enemy in level.enemies] for level in (before, after)))
    same = {old for old, new in found if old == new}
    return {old: new for old, new in found if old not in same}
