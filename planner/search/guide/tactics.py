"""The guide's tactics against an enemy who has stopped it: take it down, or draw it off with a stone or a glimpse.

Each is a wish, which the guide acts on at the first node of its route from which it can.
"""

import math

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, Fate
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import Kind, is_watching, latest
from stealthlab.engine.rules.step import advance
from stealthlab.engine.rules.suspicion import NOBODY, gain_of
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.verbs import aim_of, can_throw, is_takeable, stones_of, takedown_of, throw_at
from stealthlab.engine.rules.vision import Presence, sees
from stealthlab.engine.rules.world import BACK, THROWN, Reaction, World, column_for
from stealthlab.engine.tolerances import TAKEDOWN_REACH
from stealthlab.planner.grid.routing import locate
from stealthlab.planner.search.edges import first_tick_from, ticks_to_sneak, ticks_to_walk
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

TAKEDOWN_CHANCE, STONE_CHANCE, GLIMPSE_CHANCE = 0.6, 0.5, 0.5  # of each tactic, where it is open
BAIT_CHANCE = 0.25  # of a stone before a takedown that nobody overlooks
SAME_VICTIM_CHANCE = 0.4  # of going for the last victim again, since its body may have been the trouble
GRIP = 0.9 * TAKEDOWN_REACH  # m beyond its radius from which a victim is taken
LONGEST_DASH, LONGEST_AMBUSH = 4.0, 4.0  # m and s, of the last leg to a victim
LONGEST_STALK = 6.0  # s of waiting for a victim to come to a better place
AIMS = 40  # drawn for a throw, or for a place behind a victim
LONGEST_BAIT = 4.5  # m from the player to a stone that draws a victim, so that there is time to get behind it
LONGEST_CHAIN = 3  # of enemies who each would find the body of the one before
LEAST_DRAW = 0.4  # of a stone's noise: how far from the enemy it lands, at the least
WATCHED_COST = 12.0  # how much longer ground seems for each enemy who will watch it
GLANCES, BETWEEN_GLANCES = 2, 1.5  # at each enemy, and the seconds between them
JITTER = 1.5  # a victim seems up to this much further again than it is, so that hunts differ


@inlined
def forget_tactics(guide: Row) -> None:
    guide.victim = guide.to_lure = guide.to_tempt = NOBODY
    guide.delay = guide.chases = 0


@inlined
def may_take_down(problem: Problem, node: Row) -> bool:
    return problem.world.has_verbs and node.takedowns < problem.wants.most_takedowns


@outlined
def _finder_of(world: World, row: Array, victim: int, place: Place, tick: int) -> int:
    """An enemy who would probably find a body that fell at a place, or NOBODY."""
    x, y = place
    for enemy in range(len(world.enemies)):
        finds = enemy != victim and world.enemies[enemy].found_at >= 0 and is_watching(row, enemy)
        if finds and sees(world, row, enemy, tick, x, y, x, y):
            return enemy
    return NOBODY


@inlined
def _first_to_fall(problem: Problem, tree: Tree, node: Row, victim: int, has_stone: bool) -> tuple[int, bool]:
    """The victim, or one who would find its body; and whether that one must be drawn out of sight first."""
    world, row, tick = problem.world, tree.history.rows[node.row], int(node.tick)
    for _ in range(LONGEST_CHAIN):
        pose = pose_of(world, tree.history.events, row, victim, tick)
        finder = _finder_of(world, row, victim, (pose.x, pose.y), tick)
        can_lure = has_stone and world.enemies[victim].reacts == Reaction.WALK
        if finder < 0 or not is_takeable(world, row, finder, tick):
            return victim, can_lure and finder >= 0
        if can_lure and random_pair(tree.sampler)[0] < STONE_CHANCE:
            return victim, True
        victim = finder
    return victim, False


@outlined
def choose_tactic(problem: Problem, tree: Tree, at: int) -> bool:
    """Against the enemy who last stopped the guide, from a node. Returns whether there is one."""
    world, guide, node, (whom, takes) = problem.world, tree.guide[0], tree.nodes[at], random_pair(tree.sampler)
    row, tick, enemy = tree.history.rows[node.row], int(node.tick), guide.foiled_by
    if guide.last_victim >= 0 and is_watching(row, guide.last_victim) and whom < SAME_VICTIM_CHANCE:
        enemy = guide.last_victim
    if enemy < 0 or problem.wants.clean or not is_watching(row, enemy):
        return False
    (throws, tempts), must_lure = random_pair(tree.sampler), False
    has_stone = stones_of(world, row) > 0 and row[world.verbs.player_from + THROWN] < problem.wants.most_stones
    takes_down = may_take_down(problem, node) and is_takeable(world, row, enemy, tick) and takes < TAKEDOWN_CHANCE
    if takes_down:
        enemy, must_lure = _first_to_fall(problem, tree, node, whole(enemy), has_stone)
    traits, chance = (
        world.enemies[enemy],
        BAIT_CHANCE if takes_down and world.enemies[enemy].reacts == Reaction.WALK else STONE_CHANCE,
    )
    lures = must_lure or (traits.reacts != Reaction.NEVER and has_stone and throws < chance)
    shows = traits.reacts != Reaction.NEVER and traits.curious < 1 and not lures and tempts < GLIMPSE_CHANCE
    if takes_down or lures or shows:
        guide.victim, guide.chases = enemy if takes_down else guide.victim, 0
        guide.to_lure, guide.to_tempt = enemy if lures else NOBODY, enemy if shows else NOBODY
    return takes_down or lures or shows


@outlined
def nearest_victim(problem: Problem, tree: Tree, node: Row) -> int:
    world, row, victim, least = problem.world, tree.history.rows[node.row], NOBODY, math.inf
    for enemy in range(len(world.enemies) if may_take_down(problem, node) else 0):
        if is_takeable(world, row, enemy, int(node.tick)):
            pose = pose_of(world, tree.history.events, row, enemy, int(node.tick))
            seems = length(pose.x - node.x, pose.y - node.y) * (1 + JITTER * random_pair(tree.sampler)[0])
            victim, least = (enemy, seems) if seems < least else (victim, least)
    return victim


@inlined
def _when_near(problem: Problem, tree: Tree, node: Row, enemy: int, tick: int) -> int:
    """About when a player who leaves a node at a tick could be at an enemy."""
    last = problem.world.poses.shape[1] - 1
    pose = pose_of(problem.world, tree.history.events, tree.history.rows[node.row], enemy, min(tick, last))
    return min(tick + int(ticks_to_walk(problem, length(pose.x - node.x, pose.y - node.y))), last)


@outlined
def shun_watched(problem: Problem, tree: Tree, node: Row, tick: int) -> int:
    """Weigh the ground by who will watch it, for a player who leaves a node at a tick.

    Returns a random waypoint at which the enemy to be tempted would sense the player, or -1.
    """
    world, places, weight, events = problem.world, problem.floor_plan.places, tree.field.weight, tree.history.events
    row, runs, shown_at, count = tree.history.rows[node.row], not problem.sneaks, -1, 0
    for index in range(len(places)):
        weight[index] = tree.field.taste[index] + tree.field.dislike[index]
    for glance in range(GLANCES * len(world.enemies)):
        enemy, later = glance // GLANCES, int(glance % GLANCES * BETWEEN_GLANCES / world.tick)
        if not is_watching(row, enemy):
            continue
        traits, when = (
            world.enemies[enemy],
            min(_when_near(problem, tree, node, enemy, tick) + later, world.poses.shape[1] - 1),
        )
        pose = pose_of(world, events, row, enemy, when)
        for index in range(len(places)):
            dx, dy = places[index].x - pose.x, places[index].y - pose.y
            if dx * dx + dy * dy > traits.furthest**2:
                continue
            x, y, distance = places[index].x, places[index].y, length(dx, dy)
            may_sense = distance <= traits.radius or dx * pose.cos + dy * pose.sin >= distance * traits.cos_half_fov
            if may_sense and gain_of(world, events, row, enemy, when, Presence(x, y, x, y, runs, runs)):
                weight[index] += WATCHED_COST / GLANCES
                if enemy == tree.guide[0].to_tempt and distance > traits.range / 2:
                    count += 1
                    shown_at = index if random_pair(tree.sampler)[0] * count < 1 else shown_at
    return shown_at


@outlined
def place_behind(problem: Problem, tree: Tree, node: Row, enemy: int, tick: int) -> int:
    """A waypoint behind where an enemy will be, for a player who leaves a node at a tick; or -1."""
    world, row = problem.world, tree.history.rows[node.row]
    pose = pose_of(world, tree.history.events, row, enemy, _when_near(problem, tree, node, enemy, tick))
    traits, place = world.enemies[enemy], -1
    for _ in range(AIMS):
        aside, back = random_pair(tree.sampler)
        angle, metres = (
            pose.facing + math.pi + (2 * aside - 1) * (math.pi - traits.half_fov),
            traits.radius + GRIP * (1 + back),
        )
        x, y = pose.x + metres * math.cos(angle), pose.y + metres * math.sin(angle)
        if can_walk(problem.floor, x, y, x, y):
            place = locate(problem.floor_plan, tree.field, x, y)
        if place >= 0:
            break
    return place


@inlined
def stalking_delay(problem: Problem, tree: Tree) -> int:
    whether, how_long = random_pair(tree.sampler)
    return int(how_long * LONGEST_STALK / problem.world.tick) if whether < 0.5 else 0


@outlined
def _tries(problem: Problem, tree: Tree, at: int, to: Place, tick: int, action: int) -> bool:
    fate, seen_by = advance(problem.game, tree.history, at, to, tick, action, AVOID_FIGHTS)
    if seen_by >= 0:
        tree.guide[0].foiled_by, tree.guide[0].foiled_at = seen_by, tick
    return fate == Fate.ADDED


@inlined
def _pounce(problem: Problem, tree: Tree, at: int, row: Array, enemy: int) -> bool:
    """Add a straight link that ends in a takedown: the first that can be run, or else the first that can be sneaked."""
    world, node, sneaks = problem.world, tree.nodes[at], False
    traits, first = world.enemies[enemy], int(node.tick) + 1
    for tick in range(first, min(first + int(LONGEST_AMBUSH / world.tick), world.poses.shape[1])):
        pose = pose_of(world, tree.history.events, row, enemy, tick)
        dx, dy = node.x - pose.x, node.y - pose.y
        distance, grip = length(dx, dy), traits.radius + GRIP
        if distance > LONGEST_DASH + LONGEST_AMBUSH * traits.top_stride / world.tick:
            return False
        dash, is_faced = max(distance - grip, 0.0), dx * pose.cos + dy * pose.sin >= distance * traits.cos_half_fov
        ticks = ticks_to_sneak(problem, dash) if sneaks else ticks_to_walk(problem, dash)
        if dash > LONGEST_DASH or first_tick_from(node.tick, ticks) > tick or (is_faced and grip <= traits.sneak_range):
            continue
        if _tries(
            problem, tree, at, (node.x - dx * dash / distance, node.y - dy * dash / distance), tick, takedown_of(enemy)
        ):
            return True
        if sneaks or not problem.sneaks:
            return False
        sneaks = True
    return False


@inlined
def _throw(problem: Problem, tree: Tree, at: int, row: Array, enemy: int) -> bool:
    """Add a throw to some place that the enemy will hear."""
    world, node = problem.world, tree.nodes[at]
    has_walked = node.kind == Kind.MOVE or node.kind == Kind.WAIT  # each action ends a leg of its own
    tick = int(node.tick) if has_walked else first_tick_from(node.tick, 0.0)
    lands = min(tick + world.verbs.throw_ticks, world.poses.shape[1] - 1)
    pose, is_free = (
        pose_of(world, tree.history.events, row, enemy, lands),
        row[column_for(world, enemy) + BACK] <= lands,
    )
    for _ in range(AIMS * is_free):
        angle, far = random_pair(tree.sampler)
        metres = world.verbs.stone_noise * (LEAST_DRAW + (0.99 - LEAST_DRAW) * math.sqrt(far))
        action = throw_at(
            world, pose.x + metres * math.cos(math.tau * angle), pose.y + metres * math.sin(math.tau * angle)
        )
        aim = aim_of(world, action)
        if world.enemies[enemy].reacts == Reaction.TURN:  # it must turn its back
            if (aim[0] - pose.x) * (node.x - pose.x) + (aim[1] - pose.y) * (node.y - pose.y) > 0:
                continue
        elif enemy == tree.guide[0].victim and (
            length(aim[0] - node.x, aim[1] - node.y) > LONGEST_BAIT or _finder_of(world, row, enemy, aim, lands) >= 0
        ):
            continue
        if can_throw(problem.game, row, tick, (node.x, node.y), aim):
            return _tries(problem, tree, at, (node.x, node.y), tick, action)
    return False


@outlined
def seize_chance(problem: Problem, tree: Tree, at: int) -> bool:
    """Throw or take down from a node, if the guide wishes to and can. The history's latest state then ends that."""
    world, guide, row = problem.world, tree.guide[0], tree.history.rows[tree.nodes[at].row]
    if guide.to_lure >= 0:
        if not _throw(problem, tree, at, row, whole(guide.to_lure)):
            return False
        after = tree.nodes[latest(tree.history)]
        away = tree.history.rows[after.row, column_for(world, guide.to_lure) + BACK] - after.tick
        guide.to_lure, guide.delay = (
            NOBODY,
            int(random_pair(tree.sampler)[0] * min(max(away, 0) / 2, world.poses.shape[1])),
        )
        return True
    victim = whole(guide.victim)
    if guide.to_tempt >= 0 or victim < 0 or not is_watching(row, victim) or not _pounce(problem, tree, at, row, victim):
        return False
    guide.victim, guide.last_victim, guide.chases, guide.failures = NOBODY, victim, 0, 0
    if tree.nodes[at].takedowns >= guide.most_taken:  # it has come further than before
        guide.most_taken, guide.retries = tree.nodes[at].takedowns + 1, 0
    return True
