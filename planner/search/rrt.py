"""One search: a rapidly exploring random tree through space and time, with fights and health packs.

Draw a sample, find the nearest living node, and walk from it if no wall is in the way. The first sighting on the way
ends the edge with a combat node and, when the fight is over, a post-combat or dead one. Each new living node then
tries a straight link to the goal and, if the player is hurt, to a pack.

Tremblay, Torres and Verbrugge, "An Algorithmic Approach to Analyzing Combat and Stealth Games": Algorithm 1, with
sections III-D and IV-C.
"""

import math
from enum import IntEnum

from engine.arrays import Array, columns
from engine.chance import random_pair
from engine.compiled import inlined, kernel, outlined
from engine.geometry.segments import length
from engine.geometry.sliding import is_screened
from engine.rules.combat import Ending, fight
from engine.tolerances import GRAZE, INSTANT
from planner.grid.floor import can_walk
from planner.grid.sight import Leg, first_sighting, place_on
from planner.search.nearest import clear, insert, nearest
from planner.search.problem import GOAL, Problem
from planner.search.sampling import draw_sample, start_sampling
from planner.search.scout import follow, is_scouts_turn, scout_sample
from planner.search.tree import Kind, Tree, add_node, has_room, is_dead, own_roster


class Status(IntEnum):
    SOLVED = 0
    RAN_OUT = 1  # of samples, which proves nothing; a larger budget resumes the search
    NEEDS_ROOM = 2
    STOPPED = 3


class Fate(IntEnum):
    """What became of a sample."""

    ADDED = 0
    TOO_FAR = 1  # for the time
    BLOCKED = 2  # by a wall
    WON = 3
    DIED = 4
    DETECTED = 5
    PAST_HORIZON = 6  # the fight would have been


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
def plant(problem: Problem, tree: Tree, seed: int) -> None:
    """Begin a search: a tree of the start state alone, and of its fight if it starts in sight."""
    start, counts, root = problem.start, tree.counts[0], tree.nodes[0]
    counts.samples = counts.linked = counts.rosters = counts.bouts = counts.dead = 0
    counts.nodes, counts.solution = 1, -1
    root.x, root.y, root.tick, root.health = start.x, start.y, start.tick, start.health
    root.parent, root.kind, root.detail, root.bouts = -1, Kind.START, 0, 0
    own_roster(tree, 0, start.living, start.packs_left)
    clear(tree.neighbours)
    tree.scout[0].length = 0
    start_sampling(problem, tree.sampler, seed)
    place = start.x, start.y
    if _add_fight(problem, tree, counts.nodes - 1, start.tick, place, place) != Fate.ADDED:
        counts.linked = 1  # nothing grows from before the fight


@kernel
def grow(problem: Problem, tree: Tree, budget: int, log: Array, stop: Array) -> Status:
    """Search on until `budget` samples are drawn in all, or another thread sets stop[0].

    Each sample that has a row in `log` is recorded there.
    """
    counts, style = tree.counts[0], problem.style
    z_per_tick = problem.world.tick * problem.speed * style.time_weight
    while counts.solution < 0:
        if stop[0]:
            return Status.STOPPED
        if not has_room(tree):
            return Status.NEEDS_ROOM
        if counts.linked < counts.nodes:
            node = tree.nodes[counts.linked]
            if node.kind != Kind.COMBAT and not is_dead(node):
                insert(tree.neighbours, (node.x, node.y, node.tick * z_per_tick), counts.linked)
                _link(problem, tree, counts.linked)
            counts.linked += 1
            continue
        if counts.samples >= budget:
            return Status.RAN_OUT
        scouting = is_scouts_turn(problem, counts.samples)
        x, y, tick = scout_sample(problem, tree) if scouting else draw_sample(problem, tree.sampler, counts.samples)
        near = nearest(tree.neighbours, (x, y, tick * z_per_tick), style.time_weight if style.in_time else 0.0)
        nodes_before = counts.nodes
        fate, seen_by = _extend(problem, tree, near, x, y, tick)
        if scouting:
            follow(tree, fate == Fate.ADDED, counts.nodes - 1 if counts.nodes > nodes_before else -1)
        if counts.samples < len(log):
            entry = log[counts.samples]
            entry.x, entry.y, entry.tick, entry.nearest = x, y, tick, near
            entry.fate, entry.seen_by, entry.nodes = fate, seen_by, nodes_before
        counts.samples += 1
    return Status.SOLVED


@inlined
def _ticks_to_walk(problem: Problem, distance: float) -> float:
    return distance * (1 / (problem.speed * problem.world.tick))


@inlined
def _first_tick_from(tick: float, walk: float) -> int:
    """The first tick by which a walk of so many ticks is over. Every edge takes some time."""
    return max(math.ceil(tick + walk - GRAZE), int(tick) + 1)


@inlined
def _extend(problem: Problem, tree: Tree, near: int, x: float, y: float, tick: int) -> tuple[Fate, int]:
    """Go from a node to the sample, as far as the first sighting. Returns the sample's fate, and who saw."""
    if near < 0:
        return Fate.TOO_FAR, -1
    node = tree.nodes[near]
    walk = _ticks_to_walk(problem, length(x - node.x, y - node.y))
    arrival = _first_tick_from(node.tick, walk)
    if arrival > tick:
        return Fate.TOO_FAR, -1
    if not can_walk(problem.floor, node.x, node.y, x, y):
        return Fate.BLOCKED, -1

    leg = Leg(node.x, node.y, node.tick, x, y, tick)
    if problem.style.full_speed and arrival < tick:  # spend the spare time waiting, before or after the walk
        departure = tick - math.ceil(walk)
        if random_pair(tree.sampler)[0] < 0.5 and node.tick < departure:
            leg = Leg(node.x, node.y, node.tick, node.x, node.y, departure)
        else:
            leg = Leg(node.x, node.y, node.tick, x, y, arrival)
    while True:
        seen_at, seen_by = first_sighting(problem.world, problem.sight, tree.living[node.roster], leg)
        if seen_by >= 0:
            return _add_fight(problem, tree, near, seen_at, place_on(leg, seen_at), place_on(leg, seen_at - 1)), seen_by
        kind = Kind.WAIT if leg.x0 == leg.x1 and leg.y0 == leg.y1 else Kind.MOVE
        near = add_node(tree, near, kind, leg.x1, leg.y1, leg.tick1)
        if leg.tick1 == tick:
            return Fate.ADDED, -1
        leg = Leg(leg.x1, leg.y1, float(leg.tick1), x, y, tick)


@outlined
def _add_fight(
    problem: Problem, tree: Tree, parent: int, tick: int, place: tuple[float, float], last_place: tuple[float, float]
) -> Fate:
    """Add a combat node and the state after its fight, if anyone sees the player and the fight ends in time."""
    counts, before = tree.counts[0], tree.nodes[parent]
    living, bouts = tree.living[before.roster], tree.bouts[counts.bouts :]
    ending, time, health, joined = fight(
        problem.world, living, tick, place, last_place, before.health, bouts, tree.next_look
    )
    if ending == Ending.UNSEEN:
        return Fate.ADDED
    if ending == Ending.PAST_HORIZON:
        return Fate.PAST_HORIZON
    end = time / problem.world.tick
    if abs(end - math.floor(end + 0.5)) * problem.world.tick <= INSTANT:  # the fight has had that tick's look
        end = float(math.floor(end + 0.5))
    combat = add_node(tree, parent, Kind.COMBAT, place[0], place[1], tick)
    kind = Kind.POST_COMBAT if ending == Ending.WON else Kind.DEAD if ending == Ending.DIED else Kind.DETECTED
    after = add_node(tree, combat, kind, place[0], place[1], end)
    tree.nodes[after].health, tree.nodes[after].detail, tree.nodes[after].bouts = health, counts.bouts, joined
    counts.bouts += joined
    counts.dead += ending != Ending.WON
    roster = own_roster(tree, after, living, tree.packs_left[before.roster])
    for i in range(joined):
        tree.living[roster, bouts[i].enemy] = not bouts[i].killed
    return Fate.WON if ending == Ending.WON else Fate.DIED if ending == Ending.DIED else Fate.DETECTED


@inlined
def _link(problem: Problem, tree: Tree, at: int) -> None:
    """Finish at the goal if it can be reached without a fight. Failing that, a hurt player takes the nearest pack."""
    node, goal = tree.nodes[at], problem.targets[GOAL]
    if length(goal.x - node.x, goal.y - node.y) <= problem.goal_radius:
        tree.counts[0].solution = at
        return
    if node.kind == Kind.START:  # or else every search of an open level would find the same straight line
        return
    chosen, chosen_leg = -1, Leg(0.0, 0.0, 0.0, 0.0, 0.0, problem.world.poses.shape[1])
    for target in range(len(problem.targets) if node.health < problem.full_health else 1):
        if target != GOAL and not tree.packs_left[node.roster, target - 1]:
            continue
        aim = problem.targets[target]
        dx, dy = aim.x - node.x, aim.y - node.y
        distance = length(dx, dy)
        share = 1 - aim.stop_short / distance if distance > aim.stop_short else 0.0
        arrival = _first_tick_from(node.tick, _ticks_to_walk(problem, share * distance))
        leg = Leg(node.x, node.y, node.tick, node.x + share * dx, node.y + share * dy, arrival)
        if arrival >= chosen_leg.tick1 or not can_walk(problem.floor, leg.x0, leg.y0, leg.x1, leg.y1):
            continue
        if target != GOAL and aim.stop_short > 0 and is_screened(problem.floor.outline, leg.x1, leg.y1, aim.x, aim.y):
            continue
        if first_sighting(problem.world, problem.sight, tree.living[node.roster], leg)[1] < 0:
            chosen, chosen_leg = target, leg
            if target == GOAL:
                break
    if chosen < 0:
        return
    added = add_node(
        tree, at, Kind.GOAL if chosen == GOAL else Kind.PACK, chosen_leg.x1, chosen_leg.y1, chosen_leg.tick1
    )
    if chosen == GOAL:
        tree.counts[0].solution = added
    else:
        roster = own_roster(tree, added, tree.living[node.roster], tree.packs_left[node.roster])
        tree.packs_left[roster, chosen - 1] = False
        tree.nodes[added].health = min(node.health + problem.targets[chosen].heal, problem.full_health)
        tree.nodes[added].detail = chosen - 1
