"""A level without one of its things, and what that does to the conditions that name it."""

from collections.abc import Callable
from typing import Any

from stealthlab.engine.level.facts import NOT, Term, clauses_of, named_facts
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import Level, Wall

TABLES = {"enemy": "enemies", "pack": "health_packs", "item": "items", "door": "doors", "passage": "passages"}
# Whether a term is true from now on, or None if it is not settled. It is told whether a true one helps the player.
Settle = Callable[[Term, bool], bool | None]


def without(level: Level, kind: str, index: int) -> Level:
    """Its enemies must have names of their own.

    A missing door counts as open. A missing item is never used, and a missing enemy raises nothing. A condition on
    whether a missing guard has fallen goes the player's way, since there is nobody to kill or to spare.
    """
    things = getattr(level, TABLES[kind])
    gone, rest = things[index], level.model_copy(update={TABLES[kind]: things[:index] + things[index + 1 :]})

    def settle(term: Term, helps: bool) -> bool | None:
        if term.fact != getattr(gone, "name", None):
            return None
        return helps if kind == "enemy" and not gone.alarm else (kind == "door") != term.negated

    rest = _settled(rest, settle) if level.is_mission else rest
    # What can never be used is as good as missing too, and other things may need that.
    while _lost_facts(rest) and (further := _settled(rest, _never(_lost_facts(rest)))) != rest:
        rest = further
    return rest


def _lost_facts(level: Level) -> set[str]:
    others = (*level.enemy_names, *(enemy.raises for enemy in level.enemies))
    return named_facts(level) - {*(thing.name for thing in level.usables), *others}


def _never(facts: set[str]) -> Settle:
    return lambda term, _: term.negated if term.fact in facts else None


def _settled(level: Level, settle: Settle) -> Level:
    """A goal that can never count keeps the missing name in its `needs`, where it never holds."""

    def kept(table: str, key: str, helps: bool) -> tuple[Any, ...]:
        pairs = ((thing, _simplified(getattr(thing, key), settle, helps)) for thing in getattr(level, table))
        return tuple(thing.model_copy(update={key: rest}) for thing, rest in pairs if rest is not None)

    tables = {table: kept(table, "needs", True) for table in ("items", "doors", "passages")}
    tables |= {table: kept(table, "when", table == "zones") for table in ("walls", "zones", "enemies")}
    usable = {door.name for door in tables["doors"]}
    tables["walls"] += tuple(
        Wall.model_validate(door.model_dump(include={*Wall.model_fields}))
        for door in level.doors
        if door.name not in usable
    )
    needs = _simplified(level.goal.needs, settle, True)
    goal = level.goal if needs is None else level.goal.model_copy(update={"needs": needs})
    return level.model_copy(update={**tables, "goal": goal})


def _simplified(condition: Condition, settle: Settle, helps: bool) -> Condition | None:
    """Less what is settled. None if it can never hold."""
    rest: list[str | tuple[str, ...]] = []
    for entry, clause in zip(condition, clauses_of(condition), strict=True):
        if not any(settle(term, helps) for term in clause):
            terms = tuple(NOT * term.negated + term.fact for term in clause if settle(term, helps) is None)
            if not terms:
                return None
            rest.append(entry if len(terms) == len(clause) else terms)
    return tuple(rest)
