"""One search: a rapidly exploring random tree through space and time, with fights and health packs.

Draw a sample, find the nearest living node, and walk from it if no wall is in the way. The first sighting on the way
ends the edge with a combat node and, when the fight is over, a post-combat or dead one. Each new living node then
tries a straight link to the goal and, if the player is hurt, to a pack. A style may refuse fights, go on for a
cheaper playthrough than the first, and tidy the one that it keeps.

Tremblay, Torres and Verbrugge, "An Algorithmic Approach to Analyzing Combat and Stealth Games": Algorithm 1, with
sections III-D and IV-C.
"""

import math
from enum import IntEnum

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_within_reach
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.planner.grid.sight import Leg, first_sighting, place_on
from stealthlab.planner.search.edges import (
    Fate,
    add_fight,
    add_leg,
    cost_of,
    first_tick_from,
    link_to,
    take_pack,
    ticks_to_walk,
    will_fight,
)
from stealthlab.planner.search.guide.sampler import follow, is_guides_turn, lead_of, guided_sample
from stealthlab.planner.search.nearest import clear, insert, nearest
from stealthlab.planner.search.problem import GOAL, Problem
from stealthlab.planner.search.sampling import draw_sample, start_sampling
from stealthlab.planner.search.shortcutting import shortcut
from stealthlab.planner.search.tree import Kind, Tree, add_node, has_room, is_dead, own_roster


class Status(IntEnum):
    SOLVED = 0
    RAN_OUT = 1  # of samples, which proves nothing; a larger budget resumes the search
    NEEDS_ROOM = 2
    STOPPED = 3


SHORT_WALK = 10.0  # s; on a longer one, patience grows in proportion
NEVER_ENOUGH = 2**62  # samples
LOG_ENTRY = columns(
    x="f8",
    y="f8",
    tick="i4",
    nearest="i4",  # -1 if no node could get there in time
    fate="i4",
    seen_by="i4",  # -1 for nobody
    nodes="i4",  # in the tree before this sample
)


@kernel
def start_search(problem: Problem, tree: Tree, seed: int) -> None:
    """Begin a search: a tree of the start state alone, and of its fight if it starts in sight."""
    start, counts, root = problem.start, tree.counts[0], tree.nodes[0]
    counts.samples = counts.linked = counts.rosters = counts.bouts = counts.dead = 0
    counts.nodes, counts.solution, counts.best, counts.best_cost, counts.enough = 1, -1, -1, math.inf, NEVER_ENOUGH
    root.x, root.y, root.tick, root.health = start.x, start.y, start.tick, start.health
    root.parent, root.kind, root.detail, root.bouts, root.kills = -1, Kind.START, 0, 0, 0
    own_roster(tree, 0, start.living, start.packs_left)
    clear(tree.neighbours)
    start_sampling(problem, tree.sampler, seed)
    place = start.x, start.y
    if add_fight(problem, tree, counts.nodes - 1, start.tick, place, place) != Fate.ADDED:
        counts.linked = 1  # nothing grows from before the fight
    guide = tree.guide[0]
    guide.length = guide.routes = guide.unseen_routes = 0
    guide.origin, guide.on_unseen_route = counts.nodes - 1, False
    if counts.linked == counts.nodes or is_dead(tree.nodes[guide.origin]):
        guide.origin = -1


@kernel
def grow(problem: Problem, tree: Tree, budget: int, log: Array, stop: Array) -> Status:
    """Search on until `budget` samples are drawn in all, or another thread sets stop[0].

    Each sample that has a row in `log` is recorded there.
    """
    counts, style = tree.counts[0], problem.style
    z_per_tick = problem.game.world.tick * problem.game.speed * style.tuning.time_weight
    while counts.solution < 0:
        if stop[0]:
            return Status.STOPPED
        if not has_room(tree):
            return Status.NEEDS_ROOM
        if counts.best >= 0 and counts.samples >= min(counts.enough, budget + (counts.linked < counts.nodes)):
            counts.bouts_tried, counts.cramped = counts.bouts, False
            solution = shortcut(problem, tree, counts.best) if style.tuning.halvings else counts.best
            if counts.cramped:
                return Status.NEEDS_ROOM
            counts.solution = solution
            break
        if counts.linked < counts.nodes:
            node = tree.nodes[counts.linked]
            if node.kind != Kind.COMBAT and node.kind != Kind.GOAL and not is_dead(node):
                insert(tree.neighbours, (node.x, node.y, node.tick * z_per_tick), counts.linked)
                _link(problem, tree, counts.linked)
            counts.linked += 1
            continue
        if counts.samples >= budget:
            counts.needed, counts.bouts_tried = counts.samples, counts.bouts
            return Status.RAN_OUT
        guided = is_guides_turn(problem, tree)
        x, y, tick = (
            guided_sample(problem, tree)
            if guided
            else draw_sample(problem, tree.sampler, counts.samples, counts.best_cost)
        )
        if guided and style.tuning.guide_leads:
            near = lead_of(tree)
        else:
            slope = style.tuning.time_weight if style.tuning.in_time else 0.0
            needed = style.tuning.time_weight if counts.samples >= len(log) else 0.0  # a log names the nearest in any case
            near = nearest(tree.neighbours, (x, y, tick * z_per_tick), slope, needed)
        nodes_before = counts.nodes
        fate, seen_by = _extend(problem, tree, near, x, y, tick)
        if guided:
            follow(problem, tree, fate == Fate.ADDED, counts.nodes - 1 if counts.nodes > nodes_before else -1)
        if counts.samples < len(log):
            entry = log[counts.samples]
            entry.x, entry.y, entry.tick, entry.nearest = x, y, tick, near
            entry.fate, entry.seen_by, entry.nodes = fate, seen_by, nodes_before
        counts.samples += 1
    return Status.SOLVED


@inlined
def _extend(problem: Problem, tree: Tree, near: int, x: float, y: float, tick: int) -> tuple[Fate, int]:
    """Go from a node to the sample, as far as the first sighting. Returns the sample's fate, and who saw."""
    if near < 0:
        return Fate.TOO_FAR, -1
    node = tree.nodes[near]
    walk = ticks_to_walk(problem, length(x - node.x, y - node.y))
    arrival = first_tick_from(node.tick, walk)
    if arrival > tick:
        return Fate.TOO_FAR, -1
    if not can_walk(problem.game.floor, node.x, node.y, x, y):
        return Fate.BLOCKED, -1

    leg = Leg(node.x, node.y, node.tick, x, y, tick)
    if (
        problem.style.tuning.full_speed and arrival < tick and not tree.guide[0].on_unseen_route
    ):  # spend the spare time waiting, before or after the walk
        departure = tick - math.ceil(walk)
        if random_pair(tree.sampler)[0] < 0.5 and node.tick < departure:
            leg = Leg(node.x, node.y, node.tick, node.x, node.y, departure)
        else:
            leg = Leg(node.x, node.y, node.tick, x, y, arrival)
    while True:
        seen_at, seen_by = first_sighting(problem.game.world, problem.game.sight, tree.living[node.roster], leg)
        if seen_by >= 0 and not will_fight(problem, node):
            return Fate.REFUSED, seen_by
        if seen_by >= 0:
            return add_fight(problem, tree, near, seen_at, place_on(leg, seen_at), place_on(leg, seen_at - 1)), seen_by
        near = add_leg(tree, near, leg)
        if leg.tick1 == tick:
            return Fate.ADDED, -1
        leg = Leg(leg.x1, leg.y1, float(leg.tick1), x, y, tick)


@inlined
def _link(problem: Problem, tree: Tree, at: int) -> None:
    """Finish at the goal if it can be reached without a fight. Failing that, a hurt player takes the nearest pack."""
    node, goal = tree.nodes[at], problem.game.targets[GOAL]
    if is_within_reach(problem.game.floor.outline, node.x, node.y, goal.x, goal.y, problem.goal_radius):
        _offer(problem, tree, at)
        return
    if node.kind == Kind.START:  # or else every search of an open level would find the same straight line
        return
    chosen, chosen_leg = -1, Leg(0.0, 0.0, 0.0, 0.0, 0.0, problem.game.world.poses.shape[1])
    for target in range(len(problem.game.targets) if node.health < problem.game.full_health else 1):
        if target != GOAL and not tree.packs_left[node.roster, target - 1]:
            continue
        linked, leg = link_to(problem, tree, node, target, chosen_leg.tick1)
        if linked:
            chosen, chosen_leg = target, leg
            if target == GOAL:
                break
    if chosen >= 0:
        added = add_node(tree, at, Kind.GOAL, chosen_leg.x1, chosen_leg.y1, chosen_leg.tick1)
        if chosen == GOAL:
            _offer(problem, tree, added)
        else:
            take_pack(problem, tree, added, chosen - 1)


@inlined
def _offer(problem: Problem, tree: Tree, at: int) -> None:
    """Keep a node in the goal if it is the cheapest so far, and decide how much longer to look for a cheaper."""
    counts, style, cost = tree.counts[0], problem.style, cost_of(problem, tree.nodes[at])
    if cost < counts.best_cost:
        counts.needed = counts.samples if counts.best < 0 else counts.needed
        counts.best, counts.best_cost = at, cost
        sated = (style.wants.kill_worth > 0 or style.wants.health_worth > 0) and cost == tree.nodes[at].tick * problem.game.world.tick
        counts.enough = counts.samples + (0 if sated else int(style.tuning.patience * max(problem.shortest / SHORT_WALK, 1)))
