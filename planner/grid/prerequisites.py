"""Prerequisites: the facts that every way to the goal has to make hold, with the enemies and the clock left aside.

A set of facts is the bits of an integer. What is out of reach needs every fact, which is -1.
"""

from collections.abc import Iterable
from functools import reduce
from operator import and_, or_

from stealthlab.engine.level.facts import Term, clauses_of, facts_of
from stealthlab.engine.level.fields import Condition
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.engine.rules.targets import FINISH, NO_ACTION, Verb
from stealthlab.planner.grid.floor_plan import FloorPlan
from stealthlab.planner.grid.gates import WALK

OUT_OF_REACH = -1


def _all_of(needs: Iterable[int]) -> int:
    return reduce(or_, needs, 0)


def _any_of(needs: Iterable[int]) -> int:
    return reduce(and_, needs, OUT_OF_REACH)


def prerequisites_of(level: Level, plan: FloorPlan) -> list[str] | None:
    """Each comes after those that it needs in turn. None if nothing leads to the goal."""
    names, whens, rooms = facts_of(level), [when for _, when in changing_things(level)], plan.rooms
    bits = {name: 1 << number for number, name in enumerate(names)}
    facts = bits | {thing.name: OUT_OF_REACH for thing in level.usables}
    within = [OUT_OF_REACH] * (len(rooms.starts) - 1)
    within[rooms.of_place[0]] = 0

    def to_be(term: Term, value: bool) -> int:
        return facts[term.fact] if term.negated != value else 0

    def to_meet(condition: Condition) -> int:
        return _all_of(_any_of(to_be(term, True) for term in clause) for clause in clauses_of(condition))

    def to_clear(fixture: int) -> int:
        return _any_of(_all_of(to_be(term, False) for term in clause) for clause in clauses_of(whens[fixture]))

    def to_pass(first: int, end: int, action: int) -> int:
        if action == NO_ACTION:  # the wrong way through a passage
            return OUT_OF_REACH
        entry = to_meet(level.passages[plan.targets["subject"][action]].needs) if action != WALK else 0
        return entry | _all_of(map(to_clear, plan.crossed[first:end].tolist()))

    def to_reach(action: int) -> int:
        ends = plan.ends[plan.end_starts[action] : plan.end_starts[action + 1]]
        return gates[plan.errands["gate"][action]] | _any_of(within[room] for room in {*rooms.of_place[ends].tolist()})

    uses, before = (plan.targets["verb"] == Verb.USE).nonzero()[0].tolist(), None
    while before != (before := (facts.copy(), within.copy())):  # the sets only shrink
        gates = [to_pass(*gate) for gate in plan.gates.tolist()]
        for room in range(len(within)):
            for beyond, gate, _ in rooms.doorways[rooms.starts[room] : rooms.starts[room + 1]].tolist():
                within[beyond] &= within[room] | gates[gate]
        for action, thing in zip(uses, level.usables, strict=True):
            facts[thing.name] &= to_reach(action) | to_meet(thing.needs) | bits[thing.name]
    if (needed := to_reach(FINISH) | to_meet(level.goal.needs)) == OUT_OF_REACH:
        return None
    return sorted((name for name in names if needed & bits[name]), key=lambda name: facts[name].bit_count())
