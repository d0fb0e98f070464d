"""Guided samples, for rooms and mazes, where nearly every uniform sample lies behind a wall.

The guide has a route of its own. It proposes samples a short hop along it, and moves up when one is reached. After a
death it falls back, further each time, and waits longer; once back where the route began it draws another. It only
proposes: each sample meets the same walls and fights as any other.
"""

import math

from stealthlab.engine.arrays import whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Kind, is_dead, latest
from stealthlab.engine.rules.step import advance
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import FINISH
from stealthlab.planner.grid.itineraries import strike_out
from stealthlab.planner.search.edges import first_tick_from, has_acted, link, options_at, ticks_to_sneak
from stealthlab.planner.search.guide.routing import MOST_RETRIES, next_seen, reconsider, retry, set_out
from stealthlab.planner.search.guide.tactics import choose_tactic, seize_chance
from stealthlab.planner.search.guide.unseen_routes import unseen_route_sample
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.sampling import LEAST_WALK, slack_after
from stealthlab.planner.search.tree import Tree

LONGEST_HOP = 12  # steps of the route
USUAL_SHORTEST_HOP = 5  # while nothing is in the way, since shorter ones would dither
SCATTER = 1.5  # m: the furthest a sample lies beside the route
PAUSE_CHANCE = 0.15  # of waiting on a hop, before any setback
PAUSE = 2.0  # s: the longest such wait, at pace 1
MOST_REFUSALS = 12  # samples in a row that go nowhere before that counts as a setback
MOST_BLANKS = 8  # tries at an itinerary, after which the search goes on with no guide
FIRST_RETREAT = 4  # steps
RETREAT_GROWTH = 1.3
LEAST_RETREAT = 20  # steps, before even a short part of a mission is given up
SNEAK_CHANCE = 0.6  # on a hop in trouble, where that can help
TACTIC_CHANCE = 0.35  # at each setback
MOST_CHASES = 3  # routes to one victim in a row
LONGEST_SHOW = 4.0  # s that it stands in view, to tempt an enemy


@inlined
def is_guides_turn(problem: Problem, tree: Tree) -> bool:
    tuning, guide, drawn = problem.tuning, tree.guide[0], tree.counts[0].samples
    if not 0 <= tuning.guide_after <= drawn or guide.origin < 0 or not len(problem.waypoints):
        return False
    if guide.blanks >= MOST_BLANKS:
        return False
    return drawn % (tuning.guide_run + 1) > 0 or guide.on_unseen_route


@inlined
def lead_of(tree: Tree) -> int:
    return tree.route[tree.guide[0].step].node


@outlined
def guided_sample(problem: Problem, tree: Tree) -> tuple[float, float, int]:
    guide, world, last_tick = tree.guide[0], problem.world, problem.world.poses.shape[1] - 1
    if guide.length == 0:
        set_out(problem, tree)
    guide.blanks = guide.blanks + 1 if guide.length == 0 else 0
    if guide.length == 0:
        guide.step, tree.route[0].node = 0, guide.origin
        return tree.nodes[guide.origin].x, tree.nodes[guide.origin].y, 0
    if guide.on_unseen_route:
        return unseen_route_sample(problem, tree)
    lead, pace = tree.nodes[lead_of(tree)], tree.sampler[0].pace
    if world.has_verbs and guide.leaves_at > lead.tick + 1:
        tick, guide.leaves_at, guide.aim = min(guide.leaves_at, last_tick), 0, guide.step
        return lead.x, lead.y, tick
    troubled = guide.refusals > 0 or guide.setbacks > 0
    dawdles = troubled or not (problem.tuning.direct or (guide.has_subgoal and not problem.world.has_mechanics))
    dawdles &= guide.setbacks > 0 or not guide.is_hurried
    hop, aside = random_pair(tree.sampler)
    shortest = 0 if troubled else USUAL_SHORTEST_HOP
    guide.aim = min(guide.step + shortest + int(hop * (LONGEST_HOP + 1 - shortest)), guide.length - 1)
    waypoint = problem.waypoints[tree.route[guide.aim].waypoint]
    at_subgoal = guide.has_subgoal and guide.aim == guide.length - 1
    across, down = random_pair(tree.sampler)
    aside *= SCATTER * (dawdles and not at_subgoal)
    x = min(max(waypoint.x + (2 * across - 1) * aside, 0.0), problem.size[0])
    y = min(max(waypoint.y + (2 * down - 1) * aside, 0.0), problem.size[1])
    if not can_walk(problem.floor, waypoint.x, waypoint.y, x, y):
        x, y = waypoint.x, waypoint.y

    time, metres = lead.tick * world.tick, length(x - lead.x, y - lead.y)
    guide.sneaks = problem.sneaks and troubled and random_pair(tree.sampler)[0] < SNEAK_CHANCE
    time += ticks_to_sneak(problem, metres) * world.tick if guide.sneaks else metres / problem.game.speed
    whether, how_long = random_pair(tree.sampler)
    if dawdles and whether < PAUSE_CHANCE * (1 + guide.setbacks):
        bound = max(problem.shortest, LEAST_WALK) + slack_after(problem, pace, tree.counts[0].samples)
        spare = problem.start.tick * world.tick + bound - time - waypoint.to_goal / problem.game.speed
        time += how_long * max(min(PAUSE * (pace + guide.setbacks), spare), 0.0)
    tick = min(math.floor(time / world.tick) + 1, last_tick)
    if at_subgoal and guide.step == guide.aim and guide.enemy >= 0:  # lie in wait
        tick = next_seen(
            problem, tree.history.rows[lead.row], guide.enemy, tree.route[guide.aim].waypoint, tick, last_tick
        )
    return x, y, min(max(tick, guide.not_before), last_tick)


@outlined
def follow(problem: Problem, tree: Tree, reached: bool, node: int) -> None:
    """Tell the guide whether its sample was reached, and the last node that it added, or -1."""
    guide = tree.guide[0]
    if guide.length == 0:
        return
    if guide.on_unseen_route:
        if reached:
            guide.step, guide.refusals, tree.route[guide.aim].node = guide.aim, 0, node
        guide.refusals += not reached
        if guide.step == guide.length - 1 or guide.refusals > MOST_REFUSALS:
            guide.length, guide.on_unseen_route = 0, False
    elif node >= 0 and not is_dead(tree.nodes[node]) and not _is_too_late(problem, tree, node, reached):
        was_at_the_end, guide.refusals = guide.step == guide.length - 1, 0
        if reached:
            for step in range(guide.step + 1, guide.aim):
                tree.route[step].node = tree.route[guide.step].node
            guide.step = guide.aim
        tree.route[guide.step].node = node
        if guide.step > guide.furthest + LONGEST_HOP:
            guide.furthest, guide.setbacks = guide.step, 0
        if tree.nodes[node].kind == Kind.POST_COMBAT and (problem.world.has_mechanics or len(problem.subgoals.table)):
            guide.failures = 0
            reconsider(problem, tree)
        elif problem.world.has_verbs and _has_drawn_off(tree):
            guide.to_tempt = NOBODY
            reconsider(problem, tree)
        elif problem.world.has_verbs and seize_chance(problem, tree, node):
            tree.route[guide.step].node = latest(tree.history)
            reconsider(problem, tree)
        elif guide.step == guide.length - 1 and problem.tuning.guide_leads:
            _arrive(problem, tree, was_at_the_end)
    elif node < 0 and guide.refusals < MOST_REFUSALS:
        guide.refusals += 1
    else:
        _fall_back(problem, tree)


@inlined
def _has_drawn_off(tree: Tree) -> bool:
    """Whether the latest sample began a detour."""
    found, history = False, tree.history
    for event in history.events[tree.nodes[tree.counts[0].nodes_before].first_event : history.used[0].events]:
        found |= event.kind == Event.DETOUR
    return found


@inlined
def _is_too_late(problem: Problem, tree: Tree, node: int, reached: bool) -> bool:
    """To beat the best playthrough so far."""
    waypoint = problem.waypoints[tree.route[tree.guide[0].aim if reached else tree.guide[0].step].waypoint]
    return tree.nodes[node].tick * problem.world.tick + waypoint.to_goal / problem.game.speed > tree.counts[0].best_cost


@inlined
def _arrive(problem: Problem, tree: Tree, waited: bool) -> None:
    guide = tree.guide[0]
    if problem.world.has_mechanics and guide.action >= problem.game.packs_end:
        _act(problem, tree)
    elif guide.to_tempt >= 0 and guide.chases * problem.world.tick < LONGEST_SHOW:
        guide.chases += 1
    elif guide.victim >= 0 and guide.chases < MOST_CHASES:
        guide.chases += 1
        reconsider(problem, tree)
    elif guide.not_before:
        reconsider(problem, tree)
    elif guide.action > FINISH and link(problem, tree, lead_of(tree), guide.action, problem.world.poses.shape[1]):
        tree.route[guide.step].node = latest(tree.history)
        reconsider(problem, tree)
    elif waited:
        _give_up(problem, tree)


@inlined
def _act(problem: Problem, tree: Tree) -> None:
    guide, lead, before = tree.guide[0], tree.nodes[lead_of(tree)], latest(tree.history)
    has_walked = lead.kind == Kind.MOVE or lead.kind == Kind.WAIT  # each action ends a leg of its own
    tick, options = int(lead.tick) if has_walked else first_tick_from(lead.tick, 0.0), options_at(problem, lead)
    fate, seen_by = advance(problem.game, tree.history, lead_of(tree), (lead.x, lead.y), tick, guide.action, options)
    tree.counts[0].dead += fate == Fate.DIED or fate == Fate.DETECTED
    if fate != Fate.ADDED and fate != Fate.WON:
        if seen_by >= 0:
            guide.foiled_by, guide.foiled_at = seen_by, tick
        _fall_back(problem, tree)
        return
    if has_acted(tree, before) and tree.itinerary.order[0] == guide.action:
        strike_out(tree.itinerary, 0)
    tree.route[guide.step].node = latest(tree.history)
    reconsider(problem, tree)


@outlined
def _fall_back(problem: Problem, tree: Tree) -> None:
    guide = tree.guide[0]
    retreat = FIRST_RETREAT * RETREAT_GROWTH**guide.setbacks
    guide.step = max(guide.step - int(retreat * random_pair(tree.sampler)[0]), 0)
    guide.setbacks, guide.refusals = guide.setbacks + 1, 0
    if retreat > max(guide.length, LEAST_RETREAT * problem.world.has_mechanics):
        _give_up(problem, tree)
        return
    if not problem.world.has_verbs or guide.retries >= MOST_RETRIES:
        return
    if random_pair(tree.sampler)[0] < TACTIC_CHANCE and choose_tactic(problem, tree, whole(lead_of(tree))):
        guide.retries += 1
        if seize_chance(problem, tree, whole(lead_of(tree))):
            tree.route[guide.step].node = latest(tree.history)
        reconsider(problem, tree)


@inlined
def _give_up(problem: Problem, tree: Tree) -> None:
    guide = tree.guide[0]
    if problem.world.has_mechanics:
        retry(problem, tree)
    elif not guide.has_subgoal:
        guide.length = 0
    else:
        guide.failures += 1
        reconsider(problem, tree)
