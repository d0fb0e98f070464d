"""Facts and conditions as a file writes them, and the mistakes that can be made in them."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from stealthlab.engine.level import limits
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.mistakes import KeyPath, Mistake
from stealthlab.engine.level.model import Level

NOT = "not "


class Term(NamedTuple):
    fact: str
    negated: bool


def clauses_of(condition: Condition) -> list[list[Term]]:
    """All clauses must hold, and one does if any of its terms does."""
    clauses = ((entry,) if isinstance(entry, str) else entry for entry in condition)
    return [[Term(text.removeprefix(NOT), text.startswith(NOT)) for text in clause] for clause in clauses]


def terms_of(condition: Condition) -> list[Term]:
    return [term for clause in clauses_of(condition) for term in clause]


def is_met(condition: Condition, facts: Collection[str]) -> bool:
    return all(any((term.fact in facts) != term.negated for term in clause) for clause in clauses_of(condition))


def conditions_of(level: Level) -> dict[KeyPath, Condition]:
    """Those that the level has, by their keys."""
    found: dict[KeyPath, Condition] = {("goal", "needs"): level.goal.needs}
    for key, tables in (("needs", ("items", "doors", "passages")), ("when", ("walls", "zones", "enemies"))):
        for table in tables:
            found |= {(table, index, key): getattr(thing, key) for index, thing in enumerate(getattr(level, table))}
    return {path: condition for path, condition in found.items() if condition}


def named_facts(level: Level) -> set[str]:
    return {term.fact for condition in conditions_of(level).values() for term in terms_of(condition)}


def facts_of(level: Level) -> tuple[str, ...]:
    """Every item and door, in order, and then the enemies and alerts that a condition names."""
    named, others = named_facts(level), (*level.enemy_names, *(enemy.raises for enemy in level.enemies))
    return (*(thing.name for thing in level.usables), *dict.fromkeys(name for name in others if name and name in named))


def fact_faults(
    owners: Mapping[str, KeyPath], raised: Mapping[KeyPath, str], conditions: Mapping[KeyPath, Condition]
) -> Iterator[Mistake]:
    """`owners` gives the table of each name, and `raised` the fact of each key `raises`."""
    facts = {name for name, path in owners.items() if path[0] != "passages"} | {*raised.values()}
    for path, name in (*(((*path, "name"), name) for name, path in owners.items()), *raised.items()):
        if name.startswith(NOT) and (conditions or path[0] != "enemies"):
            yield Mistake(path, f"must not begin with '{NOT}', which a condition would take for a negation")
        elif path in raised and name in owners:
            yield Mistake(path, f"the name '{name}' also belongs to {Mistake(owners[name], '').key}")
    named = {path: dict.fromkeys(term.fact for term in terms_of(condition)) for path, condition in conditions.items()}
    for path, names in named.items():
        yield from (Mistake(path, _unknown(name, facts, owners)) for name in names if name not in facts)
    usable = {name for name, path in owners.items() if path[0] in ("items", "doors")}
    if (count := len(usable.union(*named.values()) & facts)) > limits.MOST_FACTS:
        yield Mistake(("items",), f"make {count:,} facts with the doors and enemies; the limit is {limits.MOST_FACTS}")
    elif (count := sum(path[0] in ("walls", "zones") for path in conditions)) > limits.MOST_CHANGING:
        yield Mistake(("walls",), f"with the zones, have {count:,} with 'when'; the limit is {limits.MOST_CHANGING}")
    else:
        yield from _circles({name: conditions.get((*owners[name], "needs"), ()) for name in sorted(usable)}, owners)


def nearest_name(name: str, names: Collection[str]) -> str | None:
    by_lower = {each.lower(): each for each in sorted(names)}
    return next((by_lower[match] for match in difflib.get_close_matches(name.lower(), by_lower, 1, 0)), None)


def _unknown(name: str, facts: Collection[str], owners: Mapping[str, KeyPath]) -> str:
    if name in owners:
        return f"'{name}' is a passage, and taking one makes no fact"
    nearest = nearest_name(name, facts)
    advice = f"; did you mean '{nearest}'?" if nearest else ""
    return f"'{name}' is not the name of an item, a door, an enemy or what one raises{advice}"


def _circles(needs: Mapping[str, Condition], owners: Mapping[str, KeyPath]) -> Iterator[Mistake]:
    """Things that can never be used, since each waits for the next."""
    waiting = {name: clauses_of(condition) for name, condition in needs.items()}

    def awaited(name: str) -> str | None:
        shut = (clause for clause in waiting[name] if all(t.fact in waiting and not t.negated for t in clause))
        return next((clause[0].fact for clause in shut), None)

    while True:
        while free := [name for name in waiting if not awaited(name)]:
            for name in free:
                del waiting[name]
        if not waiting:
            return
        chain = [next(iter(waiting))]
        while (following := awaited(chain[-1]) or "") not in chain:
            chain.append(following)
        chain = chain[chain.index(following) :]
        links = ", which needs ".join(f"'{name}'" for name in (*chain[1:], chain[0]))
        yield Mistake((*owners[chain[0]], "needs"), f"'{chain[0]}' needs {links}, so it can never be used")
        for name in chain:
            del waiting[name]
