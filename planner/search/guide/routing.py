"""The guide's next route: to the goal by way of a random spot, or for a subgoal: an enemy, a pack or an errand."""

import math

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.state import Kind, has_pack, is_watching
from stealthlab.engine.rules.suspicion import NOBODY
from stealthlab.engine.rules.targets import FINISH, FIRST_PACK, NO_ACTION
from stealthlab.engine.rules.verbs import is_takeable
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.tolerances import LEAST_HEALTH
from stealthlab.planner.grid.gates import NO_GATE
from stealthlab.planner.grid.itineraries import (
    NO_ERRAND,
    WAIT,
    aid_against,
    draw_itinerary,
    fit_in,
    next_change,
    route_to,
    still_finishes,
    strike_out,
)
from stealthlab.planner.grid.routing import SHUT, draw_taste, find_route, locate, survey
from stealthlab.planner.search.edges import is_seen_at_once, is_wary, ticks_to_walk
from stealthlab.planner.search.guide import tactics
from stealthlab.planner.search.guide.unseen_routes import trace_unseen_route
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

NO_SUBGOAL = -1
TASTE = 1.5  # how much longer the ground that a route dislikes seems, for each wave of its taste
FOILED_COST = 6.0  # how much longer ground seems, each time that an enemy who watched it has stopped the guide
MOST_RETRIES = 8  # of parts of a mission, before it is begun anew
LOOK_EVERY = 3  # ticks, for when an enemy will next see a subgoal
JITTER = 1.5  # a subgoal seems up to this much longer again than it is, so that hunts differ
HOME_STRETCH = 1.3  # times the walk to the goal is kept in hand
MOST_FAILURES = 4  # subgoals in a row, after which the guide makes for the goal
STEALTHY_SHARE = 0.5  # of first routes on a level with verbs, in a style that would fight
TACTIC_CHANCE = 0.7  # at each retry


@inlined
def _begin(guide: Row, length: int, action: int, enemy: int) -> None:
    guide.length, guide.action, guide.enemy, guide.has_subgoal = length, action, enemy, action > FINISH or enemy >= 0
    guide.not_before, guide.leaves_at, guide.is_hurried = 0, 0, False
    guide.step = guide.furthest = guide.setbacks = guide.refusals = 0


@inlined
def _on_to_the_goal(problem: Problem, tree: Tree, steps: int) -> None:
    at = problem.waypoints[tree.route[steps - 1].waypoint].toward_goal
    while at >= 0:
        tree.route[steps].waypoint = at
        steps, at = steps + 1, problem.waypoints[at].toward_goal
    _begin(tree.guide[0], steps, NO_ACTION, NOBODY)


@outlined
def set_out(problem: Problem, tree: Tree) -> None:
    """A new route from the start."""
    guide, tree.route[0].node = tree.guide[0], tree.guide[0].origin
    is_due = guide.unseen_routes <= (guide.routes if tree.counts[0].best < 0 else 0)  # by turns, until there is a way
    guide.on_unseen_route = is_due and len(problem.reachable.starts) > 1
    guide.most_taken, guide.is_stealthy, guide.sneaks = 0, False, False
    tactics.forget_tactics(guide)
    if guide.on_unseen_route:
        guide.unseen_routes += 1
        _begin(guide, trace_unseen_route(problem, tree), NO_ACTION, NOBODY)
        return
    if not problem.world.has_mechanics:
        _by_a_random_spot(problem, tree)
    guide.failures, guide.reserve, guide.retries, wants = 0, 0.0, 0, problem.wants
    if problem.world.has_verbs and not (guide.routes or wants.kill_worth or problem.tuning.direct):
        guide.is_stealthy = random_pair(tree.sampler)[0] < STEALTHY_SHARE
    # After a hunt that got nowhere, any way out comes first.
    guide.hunting = wants.kill_worth + wants.takedown_worth > 0 and (guide.routes == 0 or tree.counts[0].best >= 0)
    if (
        guide.hunting and wants.kill_worth and guide.routes % 2 and problem.game.full_health < math.inf
    ):  # for a fight on the way to the goal
        guide.reserve = random_pair(tree.sampler)[0] * problem.game.full_health
    if problem.world.has_mechanics:
        _think_again(problem, tree, guide.origin)
    elif guide.hunting and wants.kill_worth:
        reconsider(problem, tree)
    guide.routes += 1


@inlined
def _by_a_random_spot(problem: Problem, tree: Tree) -> None:
    guide, route, waypoints = tree.guide[0], tree.route, problem.waypoints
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


@inlined
def next_seen(problem: Problem, row: Array, enemy: int, waypoint: int, tick: int, before: int) -> int:
    """About the first tick from this one at which an enemy sees a waypoint; `before` if there is none until then."""
    x, y = problem.waypoints[waypoint].x, problem.waypoints[waypoint].y
    while tick < before and not sees(problem.world, row, enemy, tick, x, y, x, y):
        tick += LOOK_EVERY
    return min(tick, before)


@outlined
def _choose(problem: Problem, tree: Tree, node: Row, waypoint: int) -> int:
    """The enemy who can be killed soonest; or else the nearest pack, if the player needs one."""
    subgoals, spare = problem.subgoals, node.health - tree.guide[0].reserve - LEAST_HEALTH
    intercept, enemy_ticks, pack, pack_ticks = NO_SUBGOAL, math.inf, NO_SUBGOAL, math.inf
    needs_pack, row = is_wary(problem, node), tree.history.rows[node.row]
    for index in range(len(subgoals.table) if tree.guide[0].failures < MOST_FAILURES else 0):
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
            due = next_seen(problem, row, subgoal.enemy, subgoal.waypoint, math.ceil(node.tick + walk), before)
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
    if problem.world.has_mechanics:
        _carry_on(problem, tree, whole(lead))
        return
    subgoal = _choose(problem, tree, tree.nodes[lead], whole(waypoint))
    if subgoal == NO_SUBGOAL and not guide.has_subgoal:
        return
    route[0].waypoint, route[0].node = waypoint, lead
    if subgoal == NO_SUBGOAL:
        _on_to_the_goal(problem, tree, 1)
        return
    steps, at = 0, waypoint
    while at >= 0:
        route[steps].waypoint = at
        steps, at = steps + 1, problem.subgoals.toward[subgoal, at]
    _begin(guide, steps, problem.subgoals.table[subgoal].action, problem.subgoals.table[subgoal].enemy)


@inlined
def _where(problem: Problem, tree: Tree, lead: int) -> tuple[int, int]:
    """A node's next whole tick, and its waypoint or -1."""
    node = tree.nodes[lead]
    row, tick = tree.history.rows[node.row], math.ceil(node.tick)
    survey(problem.floor_plan, tree.field, row, tick)
    return tick, locate(problem.floor_plan, tree.field, node.x, node.y)


@outlined
def _think_again(problem: Problem, tree: Tree, lead: int) -> None:
    """Go on with a mission from a node, with a new taste in routes and a new itinerary."""
    world, plan, guide, itinerary, field = problem.world, problem.floor_plan, tree.guide[0], tree.itinerary, tree.field
    row = tree.history.rows[tree.nodes[lead].row]
    (tick, home), is_direct = (
        _where(problem, tree, lead),
        problem.tuning.direct and not (guide.routes or guide.retries),
    )
    draw_taste(plan, field, 0.0 if is_direct else TASTE * random_pair(tree.sampler)[0], tree.sampler)
    for place in range(len(plan.places)):
        field.weight[place] = field.taste[place] + field.dislike[place]
    itinerary.progress[0].stream, itinerary.progress[0].meets_enemies = ~tree.sampler[0].stream, problem.wants.fights
    itinerary.progress[0].takes_down = tactics.may_take_down(problem, tree.nodes[lead])
    aid = aid_against(world, plan, itinerary, row, tick, guide.foiled_by) if guide.foiled_by >= 0 else NO_ERRAND
    guide.length = 0
    if home >= 0 and draw_itinerary(world, plan, itinerary, row, tick, home, 0.0 if is_direct else 1.0, aid):
        if aid != NO_ERRAND and random_pair(tree.sampler)[0] < 0.5:
            fit_in(world, plan, itinerary, row, tick, home, aid)
        _carry_on(problem, tree, lead)


@outlined
def _carry_on(problem: Problem, tree: Tree, lead: int) -> None:
    """The next route of a mission, from a node. If there is none, the guide will set out anew."""
    world, plan, guide, itinerary, field = problem.world, problem.floor_plan, tree.guide[0], tree.itinerary, tree.field
    row = tree.history.rows[tree.nodes[lead].row]
    (tick, home), guide.length, action, enemy = _where(problem, tree, lead), 0, SHUT, NOBODY
    if home < 0 or not (
        still_finishes(world, plan, itinerary, row, tick, home)
        or draw_itinerary(world, plan, itinerary, row, tick, home, 0.0, whole(NO_ERRAND))
    ):
        return
    errand, lapse, subgoal = (
        itinerary.order[0],
        next_change(world, row, tick),
        _choose(problem, tree, tree.nodes[lead], home),
    )
    if subgoal != NO_SUBGOAL:
        ends, enemy = problem.subgoals.waypoints[subgoal : subgoal + 1], problem.subgoals.table[subgoal].enemy
        action = find_route(plan, field, ends, whole(NO_GATE), whole(problem.subgoals.table[subgoal].action), home)
    tree.route[0].waypoint, tree.route[0].node, steps = home, lead, 1
    leaves_at, tactical = _apply_tactics(problem, tree, lead, errand) if world.has_verbs else (0, -1)
    if tactical >= 0 and action == SHUT:
        itinerary.here[0], enemy = tactical, NOBODY
        action = find_route(plan, field, itinerary.here, whole(NO_GATE), whole(NO_ACTION), home)
    if action == SHUT:
        guide.victim = guide.to_tempt = NOBODY
    if action == SHUT and errand == WAIT:
        strike_out(itinerary, 0)
        _begin(guide, steps, NO_ACTION, NOBODY)
        guide.has_subgoal, guide.not_before = True, lapse
        return
    if action == SHUT:
        action, enemy = route_to(plan, field, itinerary, errand, home), plan.errands[errand].enemy
    while action != SHUT and field.toward[tree.route[steps - 1].waypoint] >= 0:
        tree.route[steps].waypoint, steps = field.toward[tree.route[steps - 1].waypoint], steps + 1
    if action != SHUT:
        _begin(guide, steps, action, enemy if action == NO_ACTION else NOBODY)
        guide.is_hurried, guide.leaves_at = lapse < FOR_GOOD, leaves_at
        guide.has_subgoal |= guide.victim >= 0 or guide.to_tempt >= 0


@inlined
def _apply_tactics(problem: Problem, tree: Tree, lead: int, errand: int) -> tuple[int, int]:
    """Weigh the ground for the next route. Returns the tick at which it is to begin, and a waypoint for it or -1."""
    guide, node, errands = tree.guide[0], tree.nodes[lead], problem.floor_plan.errands
    row, tick = tree.history.rows[node.row], math.ceil(node.tick)
    if guide.victim < 0 or not is_takeable(problem.world, row, guide.victim, tick):
        guide.victim = errands[errand].enemy if errand != WAIT and errands[errand].by_takedown else NOBODY
    if guide.victim < 0 and guide.hunting and problem.wants.takedown_worth and guide.failures < MOST_FAILURES:
        guide.victim = tactics.nearest_victim(problem, tree, node)
    if guide.victim >= 0 and not (guide.delay or guide.chases):
        guide.delay = tactics.stalking_delay(problem, tree)
    tick, guide.delay, place = tick + guide.delay, 0, -1
    if guide.is_stealthy or not problem.wants.fights or max(guide.victim, guide.to_tempt) >= 0:
        place = tactics.shun_watched(problem, tree, node, tick)
    guide.to_tempt = guide.to_tempt if place >= 0 else NOBODY
    if guide.victim >= 0 and place < 0:
        place = tactics.place_behind(problem, tree, node, guide.victim, tick)
    return tick, place


@outlined
def retry(problem: Problem, tree: Tree) -> None:
    """After a part of a mission came to nothing, shun the ground that was watched, and go back by some actions."""
    guide, at = tree.guide[0], whole(tree.route[0].node)
    guide.retries, guide.failures, guide.length = guide.retries + 1, guide.failures + 1, 0
    row = tree.history.rows[tree.nodes[at].row]
    for index in range(len(problem.waypoints) if guide.foiled_by >= 0 else 0):
        x, y = problem.waypoints[index].x, problem.waypoints[index].y
        tree.field.dislike[index] += FOILED_COST * sees(
            problem.world, row, guide.foiled_by, guide.foiled_at, x, y, x, y
        )
    while at > guide.origin and (is_seen_at_once(tree, at) or random_pair(tree.sampler)[0] < 0.5):
        at = whole(tree.nodes[at].parent)
        while at > guide.origin and tree.nodes[at].kind != Kind.ACTION:
            at = whole(tree.nodes[at].parent)
    if guide.retries <= MOST_RETRIES:
        if problem.world.has_verbs:
            tactics.forget_tactics(guide)
            if random_pair(tree.sampler)[0] < TACTIC_CHANCE:
                tactics.choose_tactic(problem, tree, at)
        _think_again(problem, tree, at)
