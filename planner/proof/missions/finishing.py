"""Whether a mission can still be finished from a state, with no enemy in the way."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from stealthlab.planner.proof.missions.mission import union_of
from stealthlab.planner.proof.missions.states import State, States
from stealthlab.planner.search.batch import Stop

MOST_STATES = 20_000  # that are tried for one question: a second or two


class TooManyStatesError(Exception):
    """The question stays open."""


@dataclass
class Budget:
    stop: Stop
    left: int = MOST_STATES

    def spend(self) -> None:
        self.left -= 1
        if self.left < 0 or self.stop.is_set():
            raise TooManyStatesError


class Visited:
    """A state is nothing new if one like it had as much time left."""

    def __init__(self) -> None:
        self._times: dict[State, list[list[int]]] = defaultdict(list)

    def add(self, state: State) -> bool:
        """Whether it was new."""
        times, known = [left for _, left in state.timers], self._times[state._replace(timers=())]
        if any(all(old >= new for old, new in zip(other, times, strict=True)) for other in known):
            return False
        known.append(times)
        return True


class Finishing:
    """It takes each helpful fact as soon as it can, so that the order of many keys and much loot costs nothing."""

    def __init__(self, states: States, budget: Budget, generous: bool = True, unseen: bool = False) -> None:
        self._states, self._budget, self._generous, self._unseen = states, budget, generous, unseen
        self._known: dict[State, bool] = {}
        self._round, self._beyond = cache(self._one_round), cache(self._by_passages)

    def _by_passages(self, state: State) -> set[State]:
        """Those that passages alone lead to, and itself."""
        states, found, waiting = self._states, {state}, [state]
        while waiting:
            for action, spot in states.available(here := waiting.pop()):
                if action.leads_to and (after := states.after(here, action, spot, False)) and after not in found:
                    found.add(after)
                    waiting.append(after)
        return found

    def _one_round(self, state: State) -> State:
        """With the helpful facts that can be fetched, and the player back in the same room."""
        states, area = self._states, [other for other in self._beyond(state) if state in self._beyond(other)]
        gains = union_of(action.fact for other in area for action, _ in states.available(other))
        facts = state.facts | gains & states.helpful
        return State(facts, states.rooms.while_standing(states.standing(facts))[state.cell])

    def _at_its_best(self, state: State) -> State:
        while not state.timers and (better := self._round(state)) != state:
            state = better
        return state

    def _following(self, state: State) -> Iterator[State]:
        states, generous = self._states, self._generous
        self._budget.spend()
        following = [after for _, after in states.by_waiting(state, generous)]
        following += [after for _, after in states.by_acting(state, generous)]
        following += [after for _, after in states.by_takedown(state, generous)]
        following += [] if self._unseen else states.by_any_enemy(state, generous)
        return map(self._at_its_best, following)

    def is_possible(self, start: State) -> bool:
        start, visited = self._at_its_best(start._replace(spare=0)), Visited()
        parents: dict[State, State | None] = {start: None}
        waiting = deque([start])
        while waiting:
            state = waiting.popleft()
            if self._known.get(state) or self._states.is_won(state, self._generous):
                on_the_way: State | None = state
                while on_the_way:
                    self._known[on_the_way], on_the_way = True, parents[on_the_way]
                return True
            for after in () if state in self._known else self._following(state):
                if after not in parents and visited.add(after):
                    parents[after] = state
                    (waiting.append if after.timers else waiting.appendleft)(after)
        self._known |= dict.fromkeys(parents, False)
        return False

    def out_of_reach(self, start: State) -> tuple[str, ...]:
        """The facts that could help and can never be had, for a state from which there is no finishing."""
        had, visited, waiting = 0, Visited(), [self._at_its_best(start._replace(spare=0))]
        while waiting:
            had |= (state := waiting.pop()).facts
            waiting += filter(visited.add, self._following(state))
        return self._states.mission.names_of(self._states.wanted & ~had)
