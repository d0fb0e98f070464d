"""Facts and conditions, in the form that kernels read.

A state's row has two columns for each fact: the tick from which it holds, and the tick at which it lapses. So whatever
depends on facts is a function of a row and a tick, and nothing needs doing when one lapses.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, whole
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.facts import clauses_of, conditions_of, facts_of
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import Level
from stealthlab.engine.tolerances import TICK_SLACK

FOR_GOOD = 2**31 - 1  # the tick at which a fact lapses, if it never does
NO_FACT = NO_CONDITION = -1
TERM = columns(fact="i4", negated="?", ends_clause="?", ends_condition="?")


@by_reference
class Facts(NamedTuple):
    terms: Array  # TERM, condition after condition. A condition is known by its first row.
    first_column: int  # of a state's row


def ticks_in(seconds: float, tick: float) -> int:
    """Of an action, or of a fact that lasts."""
    return max(math.ceil(min(seconds / tick, FOR_GOOD) - TICK_SLACK), 1)


class Numbering:
    """The numbers by which kernels know a level's facts and conditions."""

    def __init__(self, level: Level) -> None:
        self.names = facts_of(level)
        self._facts = {name: number for number, name in enumerate(self.names)}
        self._conditions: dict[Condition, int] = {(): NO_CONDITION}
        terms: list[tuple[int, bool, bool, bool]] = []
        doors = [(f"not {door.name}",) for door in level.doors]
        for condition in dict.fromkeys([*conditions_of(level).values(), *doors]):
            self._conditions[condition] = len(terms)
            for clause in clauses_of(condition):
                terms += [(self.fact(term.fact), term.negated, term is clause[-1], False) for term in clause]
            terms[-1] = (*terms[-1][:3], True)
        self.terms = np.array(terms, TERM)

    def fact(self, name: str | None) -> int:
        return self._facts.get(name or "", NO_FACT)

    def condition(self, condition: Condition) -> int:
        return self._conditions[condition]


@inlined
def column_of(facts: Facts, fact: int) -> int:
    """That of the tick from which it holds. The next has the tick at which it lapses."""
    return facts.first_column + 2 * fact


@inlined
def fact_holds(facts: Facts, row: Array, fact: int, tick: int) -> bool:
    """NO_FACT never does. It stands for a name that an edit has left behind."""
    return fact != NO_FACT and row[column_of(facts, fact)] <= tick < row[column_of(facts, fact) + 1]


@inlined
def holds(facts: Facts, row: Array, condition: int, tick: int) -> bool:
    return condition == NO_CONDITION or _holds(facts, row, whole(condition), whole(tick))


@outlined
def _holds(facts: Facts, row: Array, at: int, tick: int) -> bool:
    is_met = False
    while True:
        term, at = facts.terms[at], at + 1
        is_met |= fact_holds(facts, row, term.fact, tick) != term.negated
        if term.ends_condition or (term.ends_clause and not is_met):
            return is_met
        is_met &= not term.ends_clause
