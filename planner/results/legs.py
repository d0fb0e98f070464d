"""Legs. A leg is the part of a playthrough that ends with a named action, or with the goal, and it has that name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthroughs
from stealthlab.engine.play.records import DECIMALS
from stealthlab.engine.rules.events import ACTIONS, Event
from stealthlab.planner.results.verbs import takeable

START = -1  # in place of the last action, for a playthrough that has done none
MOST_EXAMPLES = 2000  # playthroughs from which the usual order, and the next leg of a failure, are judged


def leg_names(level: Level) -> list[str]:
    """By number: the items, the doors, the passages, the takedowns that can be made, and last the goal."""
    names, goal = [*(thing.name for thing in level.usables), *(way.name for way in level.passages)], "goal"
    enemies = level.enemy_names
    names += [f"takedown of {enemies[index]}" for index in takeable(level)]
    while goal in names:
        goal = f"the {goal}"
    return [*names, goal]


def in_actions(runs: Playthroughs, kinds: Iterable[Event] = ACTIONS) -> Array:
    """For each row of `points`, whether the stretch that begins there is spent on an action of one of these kinds."""
    return np.asarray(np.any([runs._during(kind) for kind in kinds], axis=0))


def legs_in(level: Level, *groups: Playthroughs) -> list[str]:
    """The legs that occur in any of these playthroughs, in their usual order. The goal's is always the last."""
    names, firsts = leg_names(level), np.vstack([Legs(level, runs).first_ends for runs in groups])
    return [*(names[number] for number in usual_order(firsts)), names[-1]]


def usual_order(first_ends: Array) -> list[int]:
    """The actions that occur. Each comes after those that more often precede it, and otherwise by its median time."""
    done = ~np.isnan(first_ends)
    left = sorted(np.flatnonzero(done.any(axis=0)).tolist(), key=lambda one: np.median(first_ends[done[:, one], one]))
    precedes, order = np.zeros((done.shape[1],) * 2, int), []
    for one in left:
        precedes[one] = (first_ends[done[:, one], one, None] < first_ends[done[:, one]]).sum(axis=0)
    while left:
        order.append(left.pop(int((precedes > precedes.T)[np.ix_(left, left)].sum(axis=0).argmin())))
    return order


class Legs:
    """The legs of some playthroughs, by their numbers in `leg_names`.

    A failure's last stretch ends with nothing. It counts in the leg that `examples` most often go on to from there.
    """

    def __init__(self, level: Level, runs: Playthroughs, examples: "Legs | None" = None) -> None:
        self.runs, self.names, self._examples = runs, leg_names(level), examples
        self.goal = len(self.names) - 1
        kinds, victims = runs.events["kind"], takeable(level)
        is_action = np.isin(kinds, (Event.USE, Event.PASS))
        is_action |= (kinds == Event.TAKEDOWN) & np.isin(runs.events["subject"], victims)
        actions, self.owners = runs.events[is_action], runs.owners("events")[is_action]
        self.numbers = actions["subject"] + len(level.usables) * (actions["kind"] == Event.PASS)
        takedowns = actions["kind"] == Event.TAKEDOWN
        self.numbers[takedowns] = self.goal - len(victims) + np.searchsorted(victims, actions["subject"][takedowns])
        self.ends = actions["end"].round(DECIMALS)
        self._starts = self.owners.searchsorted(np.arange(len(runs) + 1))

    def number(self, leg: str) -> int:
        if leg not in self.names:
            raise InputError(f"a leg must be one of {', '.join(self.names)}, not {leg!r}")
        return self.names.index(leg)

    @cached_property
    def done(self) -> Array:
        """(playthroughs, legs) whether each did each action, and whether it reached the goal."""
        done = np.zeros((len(self.runs), len(self.names)), bool)
        done[self.owners, self.numbers], done[:, self.goal] = True, self.runs.headers["outcome"] == Outcome.GOAL
        return done

    @cached_property
    def first_ends(self) -> Array:
        """(some playthroughs, actions) when each first did each, or NaN. Every action that occurs is among them."""
        some = np.union1d(np.arange(MOST_EXAMPLES), self.owners[np.unique(self.numbers, return_index=True)[1]])
        ends, kept = np.full((len(some), self.goal), np.nan), np.isin(self.owners, some)
        np.fmin.at(ends, (some.searchsorted(self.owners[kept]), self.numbers[kept]), self.ends[kept])
        return ends

    @cached_property
    def last_actions(self) -> Array:
        """For each playthrough, its last action, or START."""
        return np.where(np.diff(self._starts) > 0, np.append(START, self.numbers)[self._starts[1:]], START)

    def at(self, owners: Array, times: Array) -> Array:
        """The leg that each of these playthroughs is on at its time. An action's end belongs to the next leg."""
        following = (self.owners + 1j * self.ends).searchsorted(owners + 1j * (times + ROUNDING))
        has_more = following < self._starts[owners + 1]
        return np.where(has_more, np.append(self.numbers, self.goal)[following], self._last_legs[owners])

    @cached_property
    def of_points(self) -> Array:
        """For each row of `points`, the leg of the stretch that begins there."""
        return self.at(self.runs.owners("points"), self.runs.points["time"])

    def _actions_of(self, run: int) -> list[int]:
        return list(self.numbers[self._starts[run] : self._starts[run + 1]].tolist())

    @cached_property
    def _last_legs(self) -> Array:
        legs = np.full(len(self.runs), self.goal)
        for run in np.flatnonzero(self.runs.headers["outcome"] != Outcome.GOAL).tolist():
            sequels, done = (self._examples or self)._sequels, self._actions_of(run)
            last = done[-1] if done else START
            anyhow = Counter({leg: count for leg, count in sequels[last].items() if leg not in done})
            if likely := sequels[last, frozenset(done)] or anyhow:
                legs[run] = likely.most_common(1)[0][0]
        return legs

    @cached_property
    def _sequels(self) -> dict[object, Counter[int]]:
        """The legs that come after an action: by that action with all that were done by then, and by it alone."""
        sequels: dict[object, Counter[int]] = defaultdict(Counter)
        for run, outcome in enumerate(self.runs.headers["outcome"][:MOST_EXAMPLES].tolist()):
            legs = self._actions_of(run) + [self.goal] * (outcome == Outcome.GOAL)
            for count, (last, leg) in enumerate(zip([START, *legs], legs, strict=False)):
                sequels[last, frozenset(legs[:count])][leg] += 1
                sequels[last][leg] += 1
        return sequels
