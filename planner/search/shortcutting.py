"""Cutting a playthrough's needless corners and waits.

The way is written down as a plan of legs, and walked again from the root. At each stop, ever shorter stretches ahead
are pulled taut. The time saved brings the rest forward, or failing that is spent waiting, after the stretch or before
it. A change stands only if the rest of the plan, played by the rules, ends no worse. So the result is itself a branch
of the tree, with its fights worked out anew.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.encounter import WALLS_CHECKED, Fate
from stealthlab.engine.rules.state import Kind, latest, mark, rewind, same_state
from stealthlab.engine.rules.step import advance
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.search.edges import (
    cost_of,
    first_tick_from,
    has_acted,
    in_goal,
    options_at,
    ticks_to_walk,
    unseen,
)
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.string_pulling import STRAIGHT, pull_string
from stealthlab.planner.search.tree import Tree

LEAST_SAVING = 0.02  # m, for a change that saves no time
FAILED = -1
NOTHING_TO_DO, NO_WAIT, ONE_TICK = np.array([NO_ACTION, 0, 1])  # as literals, each would compile its callee anew


@inlined
def _write_plan(tree: Tree, last: int) -> int:
    """Into the end of `tree.plan`, with waits in a row as one. Returns where it begins."""
    first, node, action = len(tree.plan), tree.nodes[last], NO_ACTION
    while node.parent >= 0:
        before = tree.nodes[node.parent]
        action = node.action if node.kind == Kind.PACK or node.kind == Kind.ACTION else action
        is_leg = node.kind != Kind.POST_COMBAT and node.kind != Kind.ACTION and node.kind != Kind.ACTING
        if is_leg and node.tick > before.tick:
            ticks = int(node.tick) - int(before.tick)
            later = tree.plan[min(first, len(tree.plan) - 1)]
            if (
                node.kind == Kind.WAIT
                and first < len(tree.plan)
                and max(later.action, action) < 0
                and later.x == node.x
                and later.y == node.y
            ):
                later.ticks += ticks
            else:
                first -= 1
                leg = tree.plan[first]
                leg.bend_x, leg.bend_y = STRAIGHT
                leg.x, leg.y, leg.ticks, leg.action = node.x, node.y, ticks, action
                action = NO_ACTION
        node = before
    return first


@inlined
def _step(problem: Problem, tree: Tree, at: int, to: Place, tick: float, action: int, options: int) -> Fate:
    """Every leg lies along an edge of the tree or a pulled string, so it is clear of the walls."""
    fate = advance(problem.game, tree.history, at, to, tick, action, options | WALLS_CHECKED)[0]
    tree.counts[0].cramped |= fate == Fate.NO_ROOM
    return fate


@outlined
def _walk(problem: Problem, tree: Tree, at: int, x: float, y: float, ticks: int, action: int) -> int:
    """Add the nodes of one leg, which goes on after any fight on it. Returns the last, or FAILED."""
    node = tree.nodes[at]
    due = int(node.tick) + ticks
    while True:
        arrival = max(due, first_tick_from(node.tick, ticks_to_walk(problem, length(x - node.x, y - node.y))))
        earlier = latest(tree.history)
        fate = _step(problem, tree, at, (x, y), arrival, action, options_at(problem, node))
        if fate != Fate.ADDED and fate != Fate.WON:
            return FAILED
        at = latest(tree.history)
        node = tree.nodes[at]
        is_there = node.x == x and node.y == y and node.tick >= due
        if fate == Fate.ADDED or (is_there if action == NO_ACTION else has_acted(tree, earlier)):
            return at


@outlined
def _turn(problem: Problem, tree: Tree, at: int, leg: Row) -> int:
    """Add the nodes of a leg with a bend: in one tick if that is unseen, and otherwise as two legs."""
    node, history, bend, before = tree.nodes[at], tree.history, (leg.bend_x, leg.bend_y), mark(tree.history)
    first, second = length(leg.bend_x - node.x, leg.bend_y - node.y), length(leg.x - leg.bend_x, leg.y - leg.bend_y)
    tick = int(node.tick) + 1
    if first_tick_from(node.tick, ticks_to_walk(problem, first + second)) == tick:
        passing = node.tick + (tick - node.tick) * first / (first + second)
        if not second or _step(problem, tree, at, bend, passing, NO_ACTION, unseen(problem)) == Fate.ADDED:
            turned = latest(history) if second else at
            if _step(problem, tree, turned, (leg.x, leg.y), tick, leg.action, unseen(problem)) == Fate.ADDED:
                return latest(history)
        rewind(history, before)
    at = _walk(problem, tree, at, leg.bend_x, leg.bend_y, ONE_TICK, NOTHING_TO_DO)
    return at if at == FAILED else _walk(problem, tree, at, leg.x, leg.y, ONE_TICK, leg.action)


@outlined
def _follow(problem: Problem, tree: Tree, at: int, before: int, legs: Array, after: int) -> int:
    """Add a wait, some legs and another wait."""
    for step in range(-1 if before else 0, len(legs) + (after > 0)):
        if at == FAILED:
            break
        node = tree.nodes[at]
        if 0 <= step < len(legs) and not math.isnan(legs[step].bend_x):
            at = _turn(problem, tree, at, legs[step])
            continue
        if 0 <= step < len(legs):
            x, y, ticks, action = legs[step].x, legs[step].y, legs[step].ticks, legs[step].action
        else:
            x, y, ticks, action = node.x, node.y, before if step < 0 else after, NO_ACTION
        at = _walk(problem, tree, at, x, y, ticks, action)
    return at


@outlined
def _holds(problem: Problem, tree: Tree, start: int, before: int, legs: Array, after: int, rest: Array) -> bool:
    """Whether the plan ends no worse with these in place of all up to `rest[0]`. If so, its records follow."""
    counts, history, untried = tree.counts[0], tree.history, mark(tree.history)
    at = _follow(problem, tree, start, before, legs, after)
    if at != FAILED and same_state(tree.nodes[at], rest[0]):  # back on the old schedule
        rewind(history, untried)
        return True
    for step in range(len(rest)):
        leg = rest[step]
        if step and at != FAILED:
            at = _walk(problem, tree, at, leg.x, leg.y, leg.ticks, leg.action)
        if at == FAILED or (problem.wants.kill_worth > 0 and tree.nodes[at].kills < leg.kills):
            at = FAILED
            break
        node = tree.nodes[at]
        leg.trial_tick, leg.trial_health, leg.trial_key, leg.trial_kills = node.tick, node.health, node.key, node.kills
    holds = at != FAILED and cost_of(problem, tree.nodes[at]) <= counts.plan_cost + INSTANT
    holds = holds and (not problem.world.has_mechanics or in_goal(problem, tree, at))
    if holds:
        counts.plan_cost = cost_of(problem, tree.nodes[at])
        for leg in rest:
            leg.tick, leg.health, leg.key, leg.kills = leg.trial_tick, leg.trial_health, leg.trial_key, leg.trial_kills
    rewind(history, untried)
    return holds


@inlined
def _size_of(node: Row, legs: Array) -> tuple[int, float]:
    """Ticks and metres."""
    x, y, ticks, metres = node.x, node.y, 0, 0.0
    for leg in legs:
        x, y, ticks, metres = leg.x, leg.y, ticks + leg.ticks, metres + length(leg.x - x, leg.y - y)
    return ticks, metres


@inlined
def _improve(problem: Problem, tree: Tree, at: int, first: int, last: int) -> tuple[int, int, int]:
    """The wait before, the number of taut legs and the wait after that can stand for some legs. -1 legs if none can."""
    node, stretch, rest = tree.nodes[at], tree.plan[first : last + 1], tree.plan[last:]
    count = pull_string(problem, (node.x, node.y), stretch, len(rest) == 1, tree.pulled)
    legs = tree.pulled[: max(count, 0)]
    (old_ticks, old_metres), (ticks, metres) = _size_of(node, stretch), _size_of(node, legs)
    saved, shorter = old_ticks - ticks, metres < old_metres - LEAST_SAVING
    if count < 0 or saved < 0 or not (saved or shorter):
        return 0, -1, 0
    if _holds(problem, tree, at, NO_WAIT, legs, NO_WAIT, rest):
        return 0, count, 0
    if (
        saved
        and shorter
        and len(rest) > 1
        and rest[0].action < 0
        and _holds(problem, tree, at, NO_WAIT, legs, saved, rest)
    ):
        return 0, count, saved
    if not (saved and (shorter or first == last) and _holds(problem, tree, at, saved, legs, NO_WAIT, rest)):
        return 0, -1, 0
    too_short = 0
    for _ in range(problem.tuning.halvings):
        wait = (too_short + saved) // 2
        if wait > too_short and _holds(problem, tree, at, wait, legs, NO_WAIT, rest):
            saved = wait
        else:
            too_short = wait
    return saved, count, 0


@outlined
def shortcut(problem: Problem, tree: Tree, found: int) -> int:
    """Add a shorter branch than the one that ends at a node, and return its end. If the tree is `cramped`, add none."""
    plan, counts, untried = tree.plan, tree.counts[0], mark(tree.history)
    first, at = _write_plan(tree, found), tree.guide[0].origin
    counts.cramped, counts.plan_cost = False, math.inf
    for leg in plan[first:]:
        leg.tick, leg.kills = -1, 0
    if first == len(plan) or not _holds(problem, tree, at, NO_WAIT, plan[first : first + 1], NO_WAIT, plan[first:]):
        return found
    while first < len(plan) and at != FAILED:
        last = first
        while last + 1 < min(len(plan), first + problem.tuning.legs_at_once) and plan[last].action < 0:
            last += 1
        before, count, after = _improve(problem, tree, at, first, last)
        while count < 0 and last > first:
            last = first + (last - first) // 2
            before, count, after = _improve(problem, tree, at, first, last)
        legs = tree.pulled[:count] if count >= 0 else plan[first : first + 1]
        # A last wait or leg stays in the plan, to be cut again with what follows.
        if last > first and after:
            plan[last].ticks, first, after = after, last, 0
        elif (
            last > first
            and count > 0
            and last + 1 < len(plan)
            and plan[last].action < 0
            and math.isnan(legs[-1].bend_x)
        ):
            plan[last].ticks, first, legs = legs[count - 1].ticks, last, legs[: count - 1]
        else:
            first = last + 1
        at = _follow(problem, tree, at, before, legs, after)
    if (
        at == FAILED
        or counts.cramped
        or (problem.world.has_mechanics and not in_goal(problem, tree, at))
        or cost_of(problem, tree.nodes[at]) > cost_of(problem, tree.nodes[found]) + INSTANT
    ):
        rewind(tree.history, untried)
        return found
    return at
