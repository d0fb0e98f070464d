"""Pulling a stretch of a way taut, into legs that each take whole ticks at full speed.

From where it stands, the player aims at the furthest point of the stretch that is in a straight line, and walks until a
further one is. A turn that falls between two ticks becomes the bend of a one-tick leg, so no time is lost to rounding.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.targets import FINISH, NO_ACTION, Place
from stealthlab.planner.search.edges import end_of_link, first_tick_from, ticks_to_walk
from stealthlab.planner.search.problem import Problem

LOOK_PAST = 0.3  # m along the stretch, beyond the furthest point in line, that must come into line for a turn
LEGS_PER_TURN = 2
STRAIGHT = (math.nan, math.nan)  # for a bend


@inlined
def _between(a: Place, b: Place, share: float) -> Place:
    return (a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1])) if share < 1 else b


@inlined
def _stop(stretch: Array, index: int) -> Place:
    return stretch[index].x, stretch[index].y


@inlined
def _in_line(problem: Problem, a: Place, b: Place) -> bool:
    return can_walk(problem.floor, a[0], a[1], b[0], b[1])


@inlined
def _ticks_apart(problem: Problem, a: Place, b: Place) -> float:
    return ticks_to_walk(problem, length(b[0] - a[0], b[1] - a[1]))


@inlined
def _set(leg: Row, to: Place, ticks: int, bend: Place) -> None:
    leg.x, leg.y, leg.ticks, leg.action, leg.bend_x, leg.bend_y = to[0], to[1], ticks, NO_ACTION, bend[0], bend[1]


@inlined
def _ticks_to_turn(problem: Problem, here: Place, aim: Place, walk: float, beyond: Place) -> float:
    """How far along the walk to `aim` the point `beyond` comes into line."""
    blind, sighted = 0.0, np.floor(walk) + 1
    while sighted - blind > 2.0 / problem.tuning.halvings:
        middle = np.floor((blind + sighted) / 2) if sighted - blind > 1 else (blind + sighted) / 2
        if middle >= walk or _in_line(problem, _between(here, aim, middle / walk), beyond):
            sighted = middle
        else:
            blind = middle
    return min(sighted, walk)


@outlined
def pull_string(problem: Problem, here: Place, stretch: Array, to_goal: bool, legs: Array) -> int:
    """Fill `legs` with a way to the end of a stretch that begins here. Returns how many, or -1 if there is no room.

    If the stretch ends in the goal, any point of the goal will do.
    """
    last, count, owed = len(stretch) - 1, 0, 0.0  # the share of a tick that is left, after a turn between two
    at = last if last and _in_line(problem, here, _stop(stretch, last)) else 0
    share = 0.0  # the point this far from stop `at` to the next is in line
    while count + LEGS_PER_TURN <= len(legs):
        while at < last and _in_line(problem, here, _stop(stretch, at + 1)):
            at, share = at + 1, 0.0
        aim = beyond = _stop(stretch, at)
        if at < last:
            a, b, out_of_line = aim, _stop(stretch, at + 1), 1.0
            for _ in range(problem.tuning.halvings):
                middle = (share + out_of_line) / 2
                if _in_line(problem, here, _between(a, b, middle)):
                    share = middle
                else:
                    out_of_line = middle
            aim, share = _between(a, b, share), out_of_line + LOOK_PAST / length(b[0] - a[0], b[1] - a[1])
            beyond = _between(a, b, share)
        elif to_goal and stretch[last].action < 0:
            rim, goal = end_of_link(problem, FINISH, here[0], here[1])[0], problem.game.targets[FINISH]
            if _in_line(problem, here, rim) and not is_screened(problem.floor.outline, rim[0], rim[1], goal.x, goal.y):
                aim = rim
        if owed:
            here, bend = _between(here, aim, owed / _ticks_apart(problem, here, aim)), here
            _set(legs[count], here, 1, bend)
            count += 1
        walk = _ticks_apart(problem, here, aim)
        if at == last:
            if walk or (stretch[last].action >= 0 and not count):
                _set(legs[count], aim, first_tick_from(0.0, walk), STRAIGHT)
                count += 1
            legs[max(count - 1, 0)].action = stretch[last].action
            return count
        turn = _ticks_to_turn(problem, here, aim, walk, beyond)
        if turn >= 1:
            _set(legs[count], _between(here, aim, int(turn) / walk), int(turn), STRAIGHT)
            count += 1
        here, owed = _between(here, aim, turn / walk), math.ceil(turn) - turn
        if share >= 1:
            at, share = at + 1, 0.0
    return -1
