"""Guided samples, for rooms and mazes, where nearly every uniform sample lies behind a wall.

The scout has a route of its own. It proposes samples a short hop along it, and moves up when one is reached. After a
death it falls back, further each time, and waits longer; once back where the route began it draws another. It only
proposes: each sample meets the same walls and fights as any other.
"""

import math

from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.grid.floor import can_walk
from stealthlab.planner.search.edges import add_leg, link_to, take_pack
from stealthlab.planner.search.guide.routing import NO_ERRAND, next_seen, reconsider, set_out
from stealthlab.planner.search.guide.unseen_routes import lifeline_sample
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.sampling import LEAST_WALK, slack_after
from stealthlab.planner.search.tree import Kind, Tree, is_dead

LONGEST_HOP = 12  # steps of the route
USUAL_SHORTEST_HOP = 5  # while nothing is in the way, since shorter ones would dither
SCATTER = 1.5  # m: the furthest a sample lies beside the route
PAUSE_CHANCE = 0.15  # of waiting on a hop, before any setback
PAUSE = 2.0  # s: the longest such wait, at pace 1
MOST_REFUSALS = 12  # samples in a row that go nowhere before that counts as a setback
FIRST_RETREAT = 4  # steps
RETREAT_GROWTH = 1.3


@inlined
def is_scouts_turn(problem: Problem, tree: Tree) -> bool:
    style, scout, drawn = problem.style, tree.scout[0], tree.counts[0].samples
    if not 0 <= style.scout_after <= drawn or scout.origin < 0 or not len(problem.waypoints):
        return False
    return drawn % (style.scout_run + 1) > 0 or scout.on_lifeline


@inlined
def lead_of(tree: Tree) -> int:
    return tree.route[tree.scout[0].step].node


@outlined
def scout_sample(problem: Problem, tree: Tree) -> tuple[float, float, int]:
    scout, world, last_tick = tree.scout[0], problem.world, problem.world.poses.shape[1] - 1
    if scout.length == 0:
        set_out(problem, tree)
    if scout.on_lifeline:
        return lifeline_sample(problem, tree)
    troubled = scout.refusals > 0 or scout.setbacks > 0
    dawdles = troubled or not (problem.style.direct or scout.errand != NO_ERRAND)
    hop, aside = random_pair(tree.sampler)
    shortest = 0 if troubled else USUAL_SHORTEST_HOP
    scout.aim = min(scout.step + shortest + int(hop * (LONGEST_HOP + 1 - shortest)), scout.length - 1)
    waypoint = problem.waypoints[tree.route[scout.aim].waypoint]
    at_post = scout.errand != NO_ERRAND and scout.aim == scout.length - 1
    across, down = random_pair(tree.sampler)
    aside *= SCATTER * (dawdles and not at_post)
    x = min(max(waypoint.x + (2 * across - 1) * aside, 0.0), problem.size[0])
    y = min(max(waypoint.y + (2 * down - 1) * aside, 0.0), problem.size[1])
    if not can_walk(problem.floor, waypoint.x, waypoint.y, x, y):
        x, y = waypoint.x, waypoint.y

    lead, pace = tree.nodes[lead_of(tree)], tree.sampler[0].pace
    time = lead.tick * world.tick + length(x - lead.x, y - lead.y) / problem.speed
    whether, how_long = random_pair(tree.sampler)
    if dawdles and whether < PAUSE_CHANCE * (1 + scout.setbacks):
        bound = max(problem.shortest, LEAST_WALK) + slack_after(problem, pace, tree.counts[0].samples)
        spare = problem.start.tick * world.tick + bound - time - waypoint.to_goal / problem.speed
        time += how_long * max(min(PAUSE * (pace + scout.setbacks), spare), 0.0)
    tick = min(math.floor(time / world.tick) + 1, last_tick)
    if at_post and scout.step == scout.aim and problem.errands.posts[scout.errand].enemy >= 0:
        tick = next_seen(problem, problem.errands.posts[scout.errand], tick, last_tick)  # lie in wait
    return x, y, tick


@outlined
def follow(problem: Problem, tree: Tree, reached: bool, node: int) -> None:
    """Tell the scout whether its sample was reached, and the last node that it added, or -1."""
    scout = tree.scout[0]
    if scout.on_lifeline:
        if reached:
            scout.step, scout.refusals, tree.route[scout.aim].node = scout.aim, 0, node
        scout.refusals += not reached
        if scout.step == scout.length - 1 or scout.refusals > MOST_REFUSALS:
            scout.length, scout.on_lifeline = 0, False
    elif node >= 0 and not is_dead(tree.nodes[node]) and not _is_too_late(problem, tree, node, reached):
        was_at_the_end, scout.refusals = scout.step == scout.length - 1, 0
        if reached:
            for step in range(scout.step + 1, scout.aim):
                tree.route[step].node = tree.route[scout.step].node
            scout.step = scout.aim
        tree.route[scout.step].node = node
        if scout.step > scout.furthest + LONGEST_HOP:
            scout.furthest, scout.setbacks = scout.step, 0
        if tree.nodes[node].kind == Kind.POST_COMBAT and len(problem.errands.posts):
            scout.failures = 0
            reconsider(problem, tree)
        elif scout.step == scout.length - 1 and problem.style.scout_leads:
            _arrive(problem, tree, was_at_the_end)
    elif node < 0 and scout.refusals < MOST_REFUSALS:
        scout.refusals += 1
    else:
        retreat = FIRST_RETREAT * RETREAT_GROWTH**scout.setbacks
        scout.step = max(scout.step - int(retreat * random_pair(tree.sampler)[0]), 0)
        scout.setbacks, scout.refusals = scout.setbacks + 1, 0
        if retreat > scout.length:
            _give_up(problem, tree)


@inlined
def _is_too_late(problem: Problem, tree: Tree, node: int, reached: bool) -> bool:
    """To beat the best playthrough so far."""
    waypoint = problem.waypoints[tree.route[tree.scout[0].aim if reached else tree.scout[0].step].waypoint]
    return tree.nodes[node].tick * problem.world.tick + waypoint.to_goal / problem.speed > tree.counts[0].best_cost


@inlined
def _arrive(problem: Problem, tree: Tree, waited: bool) -> None:
    scout, lead = tree.scout[0], lead_of(tree)
    pack = -1 if scout.errand == NO_ERRAND else problem.errands.posts[scout.errand].pack
    if pack >= 0:
        is_there = tree.packs_left[tree.nodes[lead].roster, pack]
        linked, leg = link_to(problem, tree, tree.nodes[lead], pack + 1, problem.world.poses.shape[1])
        if is_there and linked:
            tree.route[scout.step].node = add_leg(tree, lead, leg)
            take_pack(problem, tree, lead_of(tree), pack)
            reconsider(problem, tree)
            return
    if waited:
        _give_up(problem, tree)


@inlined
def _give_up(problem: Problem, tree: Tree) -> None:
    scout = tree.scout[0]
    if scout.errand == NO_ERRAND:
        scout.length = 0
    else:
        scout.failures += 1
        reconsider(problem, tree)
