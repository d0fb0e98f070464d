"""The edges of a tree: walks that end on ticks, and straight links to the goal and to packs."""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, STAY_CLEAN, WALLS_CHECKED, Fate
from stealthlab.engine.rules.game import can_do
from stealthlab.engine.rules.state import Kind, has_pack, latest, mark, rewind
from stealthlab.engine.rules.step import advance
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, Place
from stealthlab.engine.tolerances import GRAZE, SNEAK_SLACK
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

Sample = tuple[float, float, int]  # x, y and tick


@inlined
def ticks_to_walk(problem: Problem, distance: float) -> float:
    return distance * (1 / (problem.game.speed * problem.world.tick))


@inlined
def ticks_to_sneak(problem: Problem, distance: float) -> float:
    return distance / (problem.world.verbs.sneak_stride - SNEAK_SLACK)


@inlined
def first_tick_from(tick: float, walk: float) -> int:
    """The first tick by which a walk of so many ticks is over. Every edge takes some time."""
    return max(math.ceil(tick + walk - GRAZE), int(tick) + 1)


@inlined
def is_wary(problem: Problem, node: Row) -> bool:
    return node.health < problem.wants.wary_below * problem.game.full_health


@inlined
def options_at(problem: Problem, node: Row) -> int:
    """Of a step from a node."""
    return unseen(problem) if not problem.wants.fights or is_wary(problem, node) else 0


@inlined
def unseen(problem: Problem) -> int:
    """The options of a step that must not be seen."""
    return AVOID_FIGHTS | STAY_CLEAN * problem.wants.clean


@inlined
def steer(problem: Problem, tree: Tree, near: int, sample: Sample) -> tuple[Fate, Place, int]:
    """Whether the player can walk from a node to a sample; and where and when the first of at most two legs ends.

    A player who moves at full speed, or sneaks, spends the spare time waiting, before the walk or after it.
    """
    node, (x, y, tick) = tree.nodes[max(near, 0)], sample
    walk = ticks_to_walk(problem, length(x - node.x, y - node.y))
    arrival = first_tick_from(node.tick, walk)
    if near < 0 or arrival > tick:
        return Fate.TOO_FAR, (x, y), tick
    if not can_walk(problem.floor, node.x, node.y, x, y):
        return Fate.BLOCKED, (x, y), tick
    if (
        problem.world.has_verbs
        and problem.sneaks
        and (tree.guide[0].sneaks if tree.counts[0].guided else random_pair(tree.sampler)[0] < 0.5)
    ):
        slow = ticks_to_sneak(problem, length(x - node.x, y - node.y))
        walk, arrival = (slow, first_tick_from(node.tick, slow)) if node.tick + slow <= tick else (walk, arrival)
    if not problem.tuning.full_speed or arrival == tick or tree.guide[0].on_unseen_route:
        return Fate.ADDED, (x, y), tick
    departure = tick - math.ceil(walk)
    if random_pair(tree.sampler)[0] < 0.5 and node.tick < departure:
        return Fate.ADDED, (node.x, node.y), departure
    return Fate.ADDED, (x, y), arrival


@inlined
def end_of_link(problem: Problem, target: int, x: float, y: float) -> tuple[Place, float]:
    """Where a straight link from a point to one of the game's targets ends, and its metres."""
    aim, stop_short = problem.game.targets[target], problem.stop_short[target]
    distance = length(aim.x - x, aim.y - y)
    share = 1 - stop_short / distance if distance > stop_short else 0.0
    return (x + share * (aim.x - x), y + share * (aim.y - y)), share * distance


@inlined
def link(problem: Problem, tree: Tree, at: int, target: int, before: int) -> bool:
    """Add a link from a node to a target, if it meets no wall and no fight, and arrives before a tick."""
    node = tree.nodes[at]
    end, metres = end_of_link(problem, target, node.x, node.y)
    tick = first_tick_from(node.tick, ticks_to_walk(problem, metres))
    if tick >= before or not can_walk(problem.floor, node.x, node.y, end[0], end[1]):  # most end here, with no call
        return False
    return advance(problem.game, tree.history, at, end, tick, target, unseen(problem) | WALLS_CHECKED)[0] == Fate.ADDED


@inlined
def link_to_nearest_pack(problem: Problem, tree: Tree, at: int) -> None:
    nearest, before, start = -1, problem.world.poses.shape[1], mark(tree.history)
    row = tree.history.rows[tree.nodes[at].row]
    for pack in range(FIRST_PACK, problem.game.packs_end):
        if has_pack(problem.world, row, pack - FIRST_PACK) and link(problem, tree, at, pack, before):
            nearest, before = pack, int(tree.nodes[latest(tree.history)].tick)
            rewind(tree.history, start)
    if nearest >= 0:
        link(problem, tree, at, nearest, before + 1)


@inlined
def is_seen_at_once(tree: Tree, at: int) -> bool:
    """Whether an action ended in sight, so that nothing but the encounter may follow its node."""
    node, following = tree.nodes[at], tree.nodes[min(at + 1, latest(tree.history))]
    return (
        node.kind == Kind.ACTION
        and following.kind == Kind.COMBAT
        and following.parent == at
        and following.tick == node.tick
    )


@inlined
def has_acted(tree: Tree, since: int) -> bool:
    """Whether any node after this one is an action's."""
    found = False
    for node in tree.nodes[since + 1 : latest(tree.history) + 1]:
        found |= node.kind == Kind.ACTION
    return found


@inlined
def in_goal(problem: Problem, tree: Tree, at: int) -> bool:
    node = tree.nodes[at]
    return can_do(problem.game, tree.history.rows[node.row], FINISH, node.x, node.y, node.tick)


@inlined
def cost_of(problem: Problem, node: Row) -> float:
    """Of a playthrough that ends at a node, in seconds."""
    wants, full = problem.wants, problem.game.full_health
    hurt = 1 - node.health / full if node.health < full else 0.0
    return (
        node.tick * problem.world.tick
        + wants.health_worth * hurt
        + wants.kill_worth * (problem.subgoals.killable - node.kills)
        + wants.takedown_worth * (problem.subgoals.takeable - node.takedowns)
    )
