"""Dead ends: what a player can legally do, after which the mission cannot be finished.

A *trap* is the last step of such a sequence. One is reported only if the strict rules lead into it, and even the
generous ones lead no further.
"""

import contextlib
import heapq
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import count

from stealthlab.planner.proof.answers import NO_DEAD_ENDS, DeadEnd, DeadEnds, Step
from stealthlab.planner.proof.missions.finishing import Budget, Finishing, TooManyStatesError, Visited
from stealthlab.planner.proof.missions.mission import Action, union_of
from stealthlab.planner.proof.missions.states import State, States, step_of
from stealthlab.planner.search.batch import Stop

MOST_FOR_SHORTER = 3_000  # states, that are tried for a sequence that opens no door without need
Sequence = tuple[Step, ...]


def dead_ends_of(states: States, stop: Stop) -> DeadEnds:
    """Of a mission that is not locked."""
    needs_enemies = states.from_enemies & states.wanted
    if not needs_enemies and _is_all_reversible(states):
        return NO_DEAD_ENDS
    budget, is_sure = Budget(stop), False
    found: dict[Step, DeadEnd] = {}
    search = _Search(states, budget)
    with contextlib.suppress(TooManyStatesError):
        for steps, state in search.traps(opens_doors=True):
            found[steps[-1]] = DeadEnd(steps, search.finishing.out_of_reach(state))
        may_miss = states.from_enemies and states.mission.occupancy.world.has_verbs  # a way to a fall or an alert
        is_exact = not (needs_enemies or may_miss or any(action.lasts for action in states.actions))
        is_sure = is_exact or search.has_no_other(set(found))
    budget.left, longer = MOST_FOR_SHORTER, {trap for trap, end in found.items() if search.plain_doors & {*end.steps}}
    with contextlib.suppress(TooManyStatesError):
        for steps, state in search.traps(opens_doors=False) if longer else ():
            found[steps[-1]] = DeadEnd(steps, search.finishing.out_of_reach(state))
            if not (longer := longer - {steps[-1]}):
                break
    return DeadEnds(tuple(sorted(found.values(), key=lambda end: len(end.steps))), is_sure)


def _is_all_reversible(states: States) -> bool:
    """Whether every fact only helps, and every passage can be taken back again."""
    rooms, passages = states.rooms, [action for action in states.actions if action.leads_to]
    ends = {(way.name, way.at) for way in passages}
    return not union_of([states.from_enemies, *(action.fact for action in states.actions)]) & ~states.helpful and all(
        (way.name, way.leads_to) in ends
        and {spot.cell for spot in rooms.spots(way, 0)} == {cell := rooms.spot_at(way.at).cell}
        and not rooms.covers[cell]
        for way in passages
    )


class _Search:
    """Two things keep the states few. A door that only ever helps is opened at once, since it could be whenever it is
    met. And items that lie together and are only ever needed together are taken together.
    """

    def __init__(self, states: States, budget: Budget) -> None:
        self._states, self._budget, self.finishing = states, budget, Finishing(states, budget)
        doors = len(states.mission.occupancy.level.doors)
        named = union_of(each.wanted | each.unwanted for each in (*states.needs, *states.walls[doors:]))
        self._plain = {
            action
            for action in states.actions
            if action.door and action.fact & states.helpful & ~named
            if not (action.needs.unwanted or action.needs.wanted & states.mission.timed)
        }
        self.plain_doors = set(map(step_of, self._plain))
        free = union_of(door.fact for door in self._plain if not door.needs)
        shut = union_of(states.rooms.covers) & ~(states.standing(0) & ~states.standing(free))
        self._rooms = states.rooms.while_standing(shut)
        kinds = {action: self._kind_of(action) for action in states.actions}
        sizes = Counter(kinds.values())
        self._groups = {action: kind for action, kind in kinds.items() if sizes[kind] > 1}
        self._grouped = set(map(step_of, self._groups))

    def _kind_of(self, action: Action) -> Hashable:
        states, fact = self._states, action.fact
        in_clauses = [(wanted, other) for each in (*states.needs, *states.walls) for wanted, other in each]
        is_alone = all(clause == (fact, 0) for clause in in_clauses if union_of(clause) & fact)
        if action.door or not (fact & states.helpful and is_alone) or states.mission.near(action):
            return action
        rooms = frozenset(self._rooms[spot.cell] for spot in states.rooms.spots(action, 0))
        return action.needs, rooms, tuple((fact, 0) in each for each in states.needs)

    def _following(self, state: State, generous: bool, opens_doors: bool) -> Iterator[tuple[Sequence, State]]:
        states = self._states
        groups: dict[Hashable, dict[Step, int]] = {}
        for action, spot in () if state.timers else states.available(state):
            if opens_doors and action in self._plain and (after := states.after(state, action, spot, False)):
                yield (step_of(action),), after
                return
            if action in self._groups:
                groups.setdefault(self._groups[action], {})[step_of(action)] = action.fact
        for group in groups.values():
            yield tuple(group), state._replace(facts=state.facts | union_of(group.values()))
        for steps in (states.by_acting, states.by_waiting, states.by_being_seen, states.by_takedown):
            for step, after in steps(state, generous):
                if (state.timers or step not in self._grouped) and not states.is_covered(after):
                    yield (step,), after

    def _reachable(self, generous: bool, opens_doors: bool) -> Iterator[tuple[Sequence, State, bool]]:
        """By the fewest steps first, each with whether it can be finished from. If not, it leads no further."""
        assert self._states.start
        order, visited = count(1), Visited()
        waiting: list[tuple[int, int, Sequence, State]] = [(0, 0, (), self._states.start)]
        while waiting:
            *_, steps, state = heapq.heappop(waiting)
            if not self.finishing.is_possible(state):
                yield steps, state, False
            elif visited.add(state):
                self._budget.spend()
                yield steps, state, True
                for more, after in self._following(state, generous, opens_doors):
                    heapq.heappush(waiting, (len(steps + more), next(order), steps + more, after))

    def traps(self, opens_doors: bool) -> Iterator[tuple[Sequence, State]]:
        """The first way into each."""
        known = set()
        for steps, state, is_open in self._reachable(False, opens_doors):
            if not is_open and steps[-1] not in known:
                known.add(steps[-1])
                yield steps, state

    def has_no_other(self, traps: set[Step]) -> bool:
        """Whether the generous rules lead into no other, nor to a state that only they can finish from."""
        strictly = Finishing(self._states, self._budget, generous=False)
        return all(
            bool(state.timers or strictly.is_possible(state)) if is_open else steps[-1] in traps
            for steps, state, is_open in self._reachable(True, True)
        )
