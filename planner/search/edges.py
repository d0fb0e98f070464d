"""The edges of a tree: walks that end on ticks, fights, and straight links to the goal and to packs."""

import math
from enum import IntEnum

from stealthlab.engine.arrays import Row
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import is_screened
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.combat import Ending, fight
from stealthlab.engine.tolerances import GRAZE, INSTANT
from stealthlab.engine.geometry.floor import can_walk
from stealthlab.planner.grid.sight import Leg, first_sighting
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Kind, Tree, add_node, own_roster


class Fate(IntEnum):
    """What became of a sample."""

    ADDED = 0
    TOO_FAR = 1  # for the time
    BLOCKED = 2  # by a wall
    WON = 3
    DIED = 4
    DETECTED = 5
    PAST_HORIZON = 6  # the fight would have been
    REFUSED = 7  # the player would have been seen, and will not fight


@inlined
def ticks_to_walk(problem: Problem, distance: float) -> float:
    return distance * (1 / (problem.game.speed * problem.game.world.tick))


@inlined
def first_tick_from(tick: float, walk: float) -> int:
    """The first tick by which a walk of so many ticks is over. Every edge takes some time."""
    return max(math.ceil(tick + walk - GRAZE), int(tick) + 1)


@inlined
def is_wary(problem: Problem, node: Row) -> bool:
    return node.health < problem.style.wants.wary_below * problem.game.full_health


@inlined
def will_fight(problem: Problem, node: Row) -> bool:
    return problem.style.wants.fights and not is_wary(problem, node)


@inlined
def add_leg(tree: Tree, parent: int, leg: Leg) -> int:
    kind = Kind.WAIT if leg.x0 == leg.x1 and leg.y0 == leg.y1 else Kind.MOVE
    return add_node(tree, parent, kind, leg.x1, leg.y1, leg.tick1)


@outlined
def add_fight(
    problem: Problem, tree: Tree, parent: int, tick: int, place: tuple[float, float], last_place: tuple[float, float]
) -> Fate:
    """Add a combat node and the state after its fight, if anyone sees the player and the fight ends in time."""
    counts, before = tree.counts[0], tree.nodes[parent]
    living, bouts = tree.living[before.roster], tree.bouts[counts.bouts :]
    ending, time, health, joined = fight(
        problem.game.world, living, tick, place, last_place, before.health, bouts, tree.next_look
    )
    if ending == Ending.UNSEEN:
        return Fate.ADDED
    if not will_fight(problem, before):
        return Fate.REFUSED
    if ending == Ending.PAST_HORIZON:
        return Fate.PAST_HORIZON
    end = time / problem.game.world.tick
    if abs(end - math.floor(end + 0.5)) * problem.game.world.tick <= INSTANT:  # the fight has had that tick's look
        end = float(math.floor(end + 0.5))
    combat = add_node(tree, parent, Kind.COMBAT, place[0], place[1], tick)
    kind = Kind.POST_COMBAT if ending == Ending.WON else Kind.DEAD if ending == Ending.DIED else Kind.DETECTED
    after = add_node(tree, combat, kind, place[0], place[1], end)
    tree.nodes[after].health, tree.nodes[after].detail, tree.nodes[after].bouts = health, counts.bouts, joined
    tree.nodes[after].kills += joined
    counts.bouts += joined
    counts.dead += ending != Ending.WON
    roster = own_roster(tree, after, living, tree.packs_left[before.roster])
    for i in range(joined):
        tree.living[roster, bouts[i].enemy] = not bouts[i].killed
    return Fate.WON if ending == Ending.WON else Fate.DIED if ending == Ending.DIED else Fate.DETECTED


@inlined
def end_of_link(problem: Problem, target: int, x: float, y: float) -> tuple[float, float, float]:
    """Where a straight link from a point to the goal or a pack ends, and its metres."""
    aim = problem.game.targets[target]
    distance = length(aim.x - x, aim.y - y)
    share = 1 - aim.stop_short / distance if distance > aim.stop_short else 0.0
    return x + share * (aim.x - x), y + share * (aim.y - y), share * distance


@inlined
def link_to(problem: Problem, tree: Tree, node: Row, target: int, before: int) -> tuple[bool, Leg]:
    """Whether a link from a node meets no wall and no fight, and arrives before a tick; and its leg."""
    aim, (x, y, distance) = problem.game.targets[target], end_of_link(problem, target, node.x, node.y)
    leg = Leg(node.x, node.y, node.tick, x, y, first_tick_from(node.tick, ticks_to_walk(problem, distance)))
    if leg.tick1 >= before or not can_walk(problem.game.floor, node.x, node.y, x, y):
        return False, leg
    if aim.stop_short > 0 and is_screened(problem.game.floor.outline, x, y, aim.x, aim.y):
        return False, leg
    return first_sighting(problem.game.world, problem.game.sight, tree.living[node.roster], leg)[1] < 0, leg


@inlined
def take_pack(problem: Problem, tree: Tree, at: int, pack: int) -> None:
    """Make a node that has just been added the one at which a pack is taken."""
    node = tree.nodes[at]
    roster = own_roster(tree, at, tree.living[node.roster], tree.packs_left[node.roster])
    tree.packs_left[roster, pack] = False
    node.kind, node.detail = Kind.PACK, pack
    node.health = min(node.health + problem.game.targets[pack + 1].heal, problem.game.full_health)


@inlined
def cost_of(problem: Problem, node: Row) -> float:
    """Of a playthrough that ends at a node, in seconds."""
    style = problem.style
    hurt = 1 - node.health / problem.game.full_health if node.health < problem.game.full_health else 0.0
    return (
        node.tick * problem.game.world.tick
        + style.wants.health_worth * hurt
        + style.wants.kill_worth * (problem.subgoals.killable - node.kills)
    )
