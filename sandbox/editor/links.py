"""Links: each name in a condition, seen as an arrow from what makes the fact to what waits on it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Change, Draft, Insert, Put
from stealthlab.engine.level.facts import Term, clauses_of, conditions_of, terms_of
from stealthlab.engine.level.mistakes import KeyPath
from stealthlab.engine.level.model import Level
from stealthlab.sandbox.editor.conditions import CONDITION_KEYS, editing_terms, names_in, owned_names, written
from stealthlab.sandbox.editor.items import Item, corners_of, fresh_name, name_of, part_of

SOURCES = ("items", "doors", "enemies")
ALERT = "alert"  # what an alarm raises, if it is linked before it raises anything
BEND = 0.08  # of a link's length, so that it stands apart from walls, patrols and a link the other way
# What a fact does to each kind of thing, and what its negation does.
VERBS = {"walls": ("shuts", "opens"), "zones": ("adds", "removes"), "enemies": ("turns on", "turns off")}
NEEDS_VERBS = ("unlocks", "locks")


class Link(NamedTuple):
    source: Item
    target: Item
    term: Term
    is_choice: bool  # one of several that would each do
    curve: Array  # (n, 2) in metres, with n odd

    @property
    def verb(self) -> str:
        return "or " * self.is_choice + VERBS.get(str(self.target[0]), NEEDS_VERBS)[self.term.negated]

    @property
    def middle(self) -> Array:
        return np.asarray(self.curve[len(self.curve) // 2])


def _condition_path(target: Item) -> KeyPath:
    return *target, CONDITION_KEYS[str(target[0])]


def _curve(level: Level, source: Item, target: Item) -> Array:
    begin, end = (
        corners[0] if item[0] == "passages" else corners.mean(axis=0)
        for item in (source, target)
        for corners in [corners_of(level, item)]
    )
    along, (dx, dy) = np.linspace(0, 1, 33)[:, None], end - begin
    return np.asarray(begin + along * (dx, dy) + 4 * BEND * along * (1 - along) * (dy, -dx))


def links_of(level: Level) -> list[Link]:
    """An alert has one from each enemy that raises it, and a name that stands for nothing has none."""
    makers: dict[str | None, list[Item]] = defaultdict(list)
    for key in SOURCES:
        for index, name in enumerate(names_in(level, key)):
            makers[name].append((key, index))
    for index, enemy in enumerate(level.enemies):
        makers[enemy.raises].append(("enemies", index))
    return [
        Link(source, path[:-1], term, len(clause) > 1, _curve(level, source, path[:-1]))
        for path, condition in conditions_of(level).items()
        for clause in clauses_of(condition)
        for term in clause
        for source in makers[term.fact]
        if len(corners_of(level, source)) and len(corners_of(level, path[:-1]))
    ]


def sentence_of(level: Level, link: Link) -> str:
    target = name_of(level, link.target)
    return f"'{link.term.fact}' {link.verb.removeprefix('or ')} {'the goal' if link.target == ('goal',) else target}"


def linking(draft: Draft, source: Item, target: Item) -> list[Change]:
    """Keys and switches clear the way. Loot brings walls and enemies, and an alert also locks things."""
    level, thing, path = draft.level, part_of(draft.level, source), _condition_path(target)
    if source == target or (target[0] == "zones" and part_of(level, target).kind != "cover"):
        raise InputError("Nothing can wait on itself." if source == target else "Only cover can come and go.")
    fact, changes = name_of(level, source), list[Change]()
    if is_alert := source[0] == "enemies" and bool(thing.raises or thing.alarm):  # an alarm never falls
        fact = thing.raises or fresh_name(ALERT, owned_names(level))
        changes += [] if thing.raises else [Put((*source, "raises"), fact)]
    condition = getattr(part_of(level, target), str(path[-1]))
    if any(term.fact == fact for term in terms_of(condition)):
        raise InputError("They are linked already. Click the link's label to reverse it.")
    if target[0] in ("walls", "enemies"):
        negated = not (is_alert or (source[0] == "items" and thing.kind == "loot"))
    else:
        negated = is_alert
    return [*changes, Insert((*path, len(condition)), written(Term(fact, negated)))]


def negating(draft: Draft, link: Link) -> list[Change]:
    opposite = link.term._replace(negated=not link.term.negated)
    return editing_terms(draft, _condition_path(link.target), lambda term: opposite if term == link.term else term)


def unlinking(draft: Draft, link: Link) -> list[Change]:
    return editing_terms(draft, _condition_path(link.target), lambda term: None if term == link.term else term)
