"""The guide's next route: to the goal by way of a random spot, or for a subgoal: an enemy or a pack."""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.state import has_pack, is_watching
from stealthlab.engine.rules.step import FIRST_PACK
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.tolerances import LEAST_HEALTH
from stealthlab.planner.search.edges import is_wary, ticks_to_walk
from stealthlab.planner.search.guide.unseen_routes import trace_unseen_route
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

NO_SUBGOAL = -1
LOOK_EVERY = 3  # ticks, for when an enemy will next see a subgoal
JITTER = 1.5  # a subgoal seems up to this much longer again than it is, so that hunts differ
HOME_STRETCH = 1.3  # times the walk to the goal is kept in hand
MOST_FAILURES = 4  # subgoals in a row, after which the guide makes for the goal


@inlined
def _begin(guide: Row, length: int) -> None:
    guide.length = length
    guide.step = guide.furthest = guide.setbacks = guide.refusals = 0


@inlined
def _on_to_the_goal(problem: Problem, tree: Tree, steps: int) -> None:
    at = problem.waypoints[tree.route[steps - 1].waypoint].toward_goal
    while at >= 0:
        tree.route[steps].waypoint = at
        steps, at = steps + 1, problem.waypoints[at].toward_goal
    tree.guide[0].subgoal = NO_SUBGOAL
    _begin(tree.guide[0], steps)


@outlined
def set_out(problem: Problem, tree: Tree) -> None:
    """A new route from the start."""
    guide, route, waypoints = tree.guide[0], tree.route, problem.waypoints
    route[0].node = guide.origin
    is_due = guide.unseen_routes <= (guide.routes if tree.counts[0].best < 0 else 0)  # by turns, until there is a way
    guide.on_unseen_route = is_due and len(problem.reachable.starts) > 1
    if guide.on_unseen_route:
        guide.unseen_routes, guide.subgoal = guide.unseen_routes + 1, NO_SUBGOAL
        _begin(guide, trace_unseen_route(problem, tree))
        return
    first, second = random_pair(tree.sampler)
    via = problem.spots[int(first * second * tree.sampler[0].spots)].waypoint  # small detours are the likelier
    via = 0 if problem.tuning.direct and not guide.routes else via
    steps, at = 0, via
    while at >= 0:
        steps, at = steps + 1, waypoints[at].toward_start
    at = via
    for step in range(steps - 1, -1, -1):
        route[step].waypoint, at = at, waypoints[at].toward_start
    _on_to_the_goal(problem, tree, steps)
    guide.failures, guide.reserve = 0, 0.0
    # After a hunt that got nowhere, any way out comes first.
    guide.hunting = problem.wants.kill_worth > 0 and (guide.routes == 0 or tree.counts[0].best >= 0)
    if guide.hunting:
        if guide.routes % 2 and problem.game.full_health < math.inf:  # for a fight that stands in the way of the goal
            guide.reserve = random_pair(tree.sampler)[0] * problem.game.full_health
        reconsider(problem, tree)
    guide.routes += 1


@inlined
def next_seen(problem: Problem, subgoal: Row, tick: int, before: int) -> int:
    """About the first tick from this one at which a subgoal's enemy sees it; `before` if there is none until then."""
    x, y = problem.waypoints[subgoal.waypoint].x, problem.waypoints[subgoal.waypoint].y
    while tick < before and not sees(problem.world, problem.start.row, subgoal.enemy, tick, x, y, x, y):
        tick += LOOK_EVERY
    return min(tick, before)


@inlined
def _choose(problem: Problem, tree: Tree, node: Row, waypoint: int) -> int:
    """The enemy who can be killed soonest; or else the nearest pack, if the player needs one."""
    subgoals, spare = problem.subgoals, node.health - tree.guide[0].reserve - LEAST_HEALTH
    intercept, enemy_ticks, pack, pack_ticks = NO_SUBGOAL, math.inf, NO_SUBGOAL, math.inf
    needs_pack, row = is_wary(problem, node), tree.history.rows[node.row]
    for index in range(len(subgoals.table)):
        subgoal = subgoals.table[index]
        if not (
            is_watching(row, subgoal.enemy)
            if subgoal.enemy >= 0
            else has_pack(problem.world, row, subgoal.action - FIRST_PACK)
        ):
            continue
        walk = ticks_to_walk(problem, subgoals.distance[index, waypoint])
        jitter = 1 + JITTER * random_pair(tree.sampler)[0]
        last = problem.world.poses.shape[1] - HOME_STRETCH * ticks_to_walk(
            problem, problem.waypoints[subgoal.waypoint].to_goal
        )
        if not node.tick + walk < last:
            continue
        if subgoal.enemy < 0:
            if walk * jitter < pack_ticks:
                pack, pack_ticks = index, walk * jitter
        elif not tree.guide[0].hunting:
            continue
        elif subgoal.damage >= spare:
            needs_pack = True
        else:
            before = int(min(last, node.tick + enemy_ticks / jitter))
            due = next_seen(problem, subgoal, math.ceil(node.tick + walk), before)
            if due < before:
                intercept, enemy_ticks = index, (due - node.tick) * jitter
    if intercept == NO_SUBGOAL and needs_pack and node.health < problem.game.full_health:
        return pack
    return intercept


@outlined
def reconsider(problem: Problem, tree: Tree) -> None:
    """From where the guide is: on a new subgoal if there is one, or to the goal if it has just been on one."""
    guide, route = tree.guide[0], tree.route
    waypoint, lead = route[guide.step].waypoint, route[guide.step].node
    subgoal = _choose(problem, tree, tree.nodes[lead], waypoint) if guide.failures < MOST_FAILURES else NO_SUBGOAL
    if subgoal == NO_SUBGOAL and guide.subgoal == NO_SUBGOAL:
        return
    route[0].waypoint, route[0].node = waypoint, lead
    if subgoal == NO_SUBGOAL:
        _on_to_the_goal(problem, tree, 1)
        return
    steps, at = 0, waypoint
    while at >= 0:
        route[steps].waypoint = at
        steps, at = steps + 1, problem.subgoals.toward[subgoal, at]
    guide.subgoal = subgoal
    _begin(guide, steps)
