"""The scout's next route: to the goal by way of a random spot, or on an errand to an enemy or a pack."""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.tolerances import LEAST_HEALTH
from stealthlab.planner.search.edges import is_wary, ticks_to_walk
from stealthlab.planner.search.guide.unseen_routes import trace_lifeline
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

NO_ERRAND = -1
LOOK_EVERY = 3  # ticks, for when an enemy will next see a post
WHIM = 1.5  # an errand seems up to this much longer again than it is, so that hunts differ
HOME_STRETCH = 1.3  # times the walk to the goal is kept in hand
MOST_FAILURES = 4  # errands in a row, after which the scout makes for the goal


@inlined
def _begin(scout: Row, length: int) -> None:
    scout.length = length
    scout.step = scout.furthest = scout.setbacks = scout.refusals = 0


@inlined
def _on_to_the_goal(problem: Problem, tree: Tree, steps: int) -> None:
    at = problem.waypoints[tree.route[steps - 1].waypoint].toward_goal
    while at >= 0:
        tree.route[steps].waypoint = at
        steps, at = steps + 1, problem.waypoints[at].toward_goal
    tree.scout[0].errand = NO_ERRAND
    _begin(tree.scout[0], steps)


@outlined
def set_out(problem: Problem, tree: Tree) -> None:
    """A new route from the start."""
    scout, route, waypoints = tree.scout[0], tree.route, problem.waypoints
    route[0].node = scout.origin
    is_due = scout.lifelines <= (scout.outings if tree.counts[0].best < 0 else 0)  # by turns, until there is a way
    scout.on_lifeline = is_due and len(problem.lifelines.starts) > 1
    if scout.on_lifeline:
        scout.lifelines, scout.errand = scout.lifelines + 1, NO_ERRAND
        _begin(scout, trace_lifeline(problem, tree))
        return
    first, second = random_pair(tree.sampler)
    via = problem.spots[int(first * second * tree.sampler[0].spots)].waypoint  # small detours are the likelier
    via = 0 if problem.style.direct and not scout.outings else via
    steps, at = 0, via
    while at >= 0:
        steps, at = steps + 1, waypoints[at].toward_start
    at = via
    for step in range(steps - 1, -1, -1):
        route[step].waypoint, at = at, waypoints[at].toward_start
    _on_to_the_goal(problem, tree, steps)
    scout.failures, scout.reserve = 0, 0.0
    # After a hunt that got nowhere, any way out comes first.
    scout.hunting = problem.style.kill_worth > 0 and (scout.outings == 0 or tree.counts[0].best >= 0)
    if scout.hunting:
        if scout.outings % 2 and problem.full_health < math.inf:  # for a fight that stands in the way of the goal
            scout.reserve = random_pair(tree.sampler)[0] * problem.full_health
        reconsider(problem, tree)
    scout.outings += 1


@inlined
def next_seen(problem: Problem, post: Row, tick: int, before: int) -> int:
    """About the first tick from this one at which a post's enemy sees it; `before` if there is none until then."""
    x, y = problem.waypoints[post.waypoint].x, problem.waypoints[post.waypoint].y
    while tick < before and not sees(problem.world, post.enemy, tick, x, y, x, y):
        tick += LOOK_EVERY
    return min(tick, before)


@inlined
def _choose(problem: Problem, tree: Tree, node: Row, waypoint: int) -> int:
    """The enemy who can be killed soonest; or else the nearest pack, if the player needs one."""
    errands, spare = problem.errands, node.health - tree.scout[0].reserve - LEAST_HEALTH
    enemy_post, enemy_ticks, pack_post, pack_ticks = NO_ERRAND, math.inf, NO_ERRAND, math.inf
    needs_pack = is_wary(problem, node)
    for index in range(len(errands.posts)):
        post = errands.posts[index]
        if not (tree.living[node.roster, post.enemy] if post.enemy >= 0 else tree.packs_left[node.roster, post.pack]):
            continue
        walk, whim = ticks_to_walk(problem, errands.distance[index, waypoint]), 1 + WHIM * random_pair(tree.sampler)[0]
        last = problem.world.poses.shape[1] - HOME_STRETCH * ticks_to_walk(
            problem, problem.waypoints[post.waypoint].to_goal
        )
        if not node.tick + walk < last:
            continue
        if post.enemy < 0:
            if walk * whim < pack_ticks:
                pack_post, pack_ticks = index, walk * whim
        elif not tree.scout[0].hunting:
            continue
        elif post.damage >= spare:
            needs_pack = True
        else:
            before = int(min(last, node.tick + enemy_ticks / whim))
            due = next_seen(problem, post, math.ceil(node.tick + walk), before)
            if due < before:
                enemy_post, enemy_ticks = index, (due - node.tick) * whim
    if enemy_post == NO_ERRAND and needs_pack and node.health < problem.full_health:
        return pack_post
    return enemy_post


@outlined
def reconsider(problem: Problem, tree: Tree) -> None:
    """From where the scout is: on a new errand if there is one, or to the goal if it has just been on one."""
    scout, route = tree.scout[0], tree.route
    waypoint, lead = route[scout.step].waypoint, route[scout.step].node
    errand = _choose(problem, tree, tree.nodes[lead], waypoint) if scout.failures < MOST_FAILURES else NO_ERRAND
    if errand == NO_ERRAND and scout.errand == NO_ERRAND:
        return
    route[0].waypoint, route[0].node = waypoint, lead
    if errand == NO_ERRAND:
        _on_to_the_goal(problem, tree, 1)
        return
    steps, at = 0, waypoint
    while at >= 0:
        route[steps].waypoint = at
        steps, at = steps + 1, problem.errands.toward[errand, at]
    scout.errand = errand
    _begin(scout, steps)
