"""What lies behind the calls of the search: guidance, the index, the log, patience and shortcutting."""

import math

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.encounter import AVOID_FIGHTS, WALLS_CHECKED, Fate
from stealthlab.engine.rules.state import Kind, is_dead, latest
from stealthlab.engine.rules.step import begin
from stealthlab.engine.rules.targets import FINISH
from stealthlab.planner.grid.routing import forget_dislikes
from stealthlab.planner.search.edges import (
    Sample,
    cost_of,
    in_goal,
    is_seen_at_once,
    link,
    link_to_nearest_pack,
    options_at,
)
from stealthlab.planner.search.guide.sampler import follow, guided_sample, is_guides_turn, lead_of
from stealthlab.planner.search.nearest import clear, insert, nearest
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.sampling import draw_sample, start_sampling
from stealthlab.planner.search.shortcutting import shortcut
from stealthlab.planner.search.tree import Tree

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
    """A tree of the start state alone, and of its fight if it starts in sight."""
    counts, guide = tree.counts[0], tree.guide[0]
    counts.samples, counts.solution, counts.best, counts.best_cost, counts.enough = 0, -1, -1, math.inf, NEVER_ENOUGH
    clear(tree.neighbours)
    start_sampling(problem, tree.sampler, seed)
    fate = begin(problem.game, tree.history, problem.start, options_at(problem, problem.start))
    counts.linked = fate != Fate.ADDED  # nothing grows from before a fight
    counts.dead = fate == Fate.DIED or fate == Fate.DETECTED
    guide.length = guide.routes = guide.unseen_routes = guide.on_unseen_route = 0
    guide.foiled_by, guide.blanks, guide.last_victim, guide.is_stealthy, guide.sneaks = -1, 0, -1, False, False
    forget_dislikes(tree.field)
    guide.origin = latest(tree.history) if fate == Fate.ADDED or fate == Fate.WON else -1


@inlined
def _z_per_tick(problem: Problem) -> float:
    return problem.world.tick * problem.game.speed * problem.tuning.time_weight


@inlined
def next_sample(problem: Problem, tree: Tree) -> Sample:
    counts = tree.counts[0]
    counts.guided, counts.nodes_before = is_guides_turn(problem, tree), tree.history.used[0].states
    if counts.guided:
        return guided_sample(problem, tree)
    return draw_sample(problem, tree.sampler, counts.samples, counts.best_cost)


@inlined
def nearest_node(problem: Problem, tree: Tree, sample: Sample, log: Array) -> int:
    """-1 if none could get there in time."""
    tuning, counts, (x, y, tick) = problem.tuning, tree.counts[0], sample
    if counts.guided and tuning.guide_leads:
        return lead_of(tree)
    slope = tuning.time_weight if tuning.in_time else 0.0
    needed = tuning.time_weight if counts.samples >= len(log) else 0.0  # a log names the nearest in any case
    return nearest(tree.neighbours, (x, y, tick * _z_per_tick(problem)), slope, needed)


@inlined
def options_from(problem: Problem, tree: Tree, at: int) -> int:
    """Of a step from a node towards the latest sample."""
    is_stealthy = tree.counts[0].guided and tree.guide[0].is_stealthy
    return options_at(problem, tree.nodes[at]) | AVOID_FIGHTS * is_stealthy | WALLS_CHECKED


@inlined
def record(problem: Problem, tree: Tree, log: Array, sample: Sample, near: int, fate: Fate, seen_by: int) -> None:
    """What became of a sample: for the guide, and in the log if that has a row for it."""
    counts, last = tree.counts[0], latest(tree.history)
    counts.dead += fate == Fate.DIED or fate == Fate.DETECTED
    if counts.guided:
        if seen_by >= 0 and fate != Fate.WON:
            tree.guide[0].foiled_by, tree.guide[0].foiled_at = seen_by, sample[2]
        follow(problem, tree, fate == Fate.ADDED, last if last >= counts.nodes_before else -1)
    if counts.samples < len(log):
        entry = log[counts.samples]
        entry.x, entry.y, entry.tick = sample
        entry.nearest, entry.fate, entry.seen_by, entry.nodes = near, fate, seen_by, counts.nodes_before
    counts.samples += 1


@inlined
def has_new_node(tree: Tree) -> bool:
    return tree.counts[0].linked <= latest(tree.history)


@inlined
def connect(problem: Problem, tree: Tree) -> None:
    """Index the next new node, and link it to the goal. Failing that, a hurt player takes the nearest pack."""
    at = tree.counts[0].linked
    node, tree.counts[0].linked = tree.nodes[at], at + 1
    is_passing = node.kind == Kind.COMBAT or node.kind == Kind.ACTING or is_seen_at_once(tree, at)
    if is_passing or node.kind == Kind.GOAL or is_dead(node):
        return
    insert(tree.neighbours, (node.x, node.y, node.tick * _z_per_tick(problem)), at)
    if in_goal(problem, tree, at):
        _offer(problem, tree, at)
    elif node.kind == Kind.START:  # or else every search of an open level would find the same straight line
        return
    elif link(problem, tree, at, FINISH, problem.world.poses.shape[1]):
        _offer(problem, tree, latest(tree.history))
    elif node.health < problem.game.full_health:
        link_to_nearest_pack(problem, tree, at)


@inlined
def _offer(problem: Problem, tree: Tree, at: int) -> None:
    """Keep a node in the goal if it is the cheapest so far, and decide how much longer to look for a cheaper."""
    counts, wants, cost = tree.counts[0], problem.wants, cost_of(problem, tree.nodes[at])
    if cost < counts.best_cost:
        counts.needed = counts.samples if counts.best < 0 else counts.needed
        counts.best, counts.best_cost = at, cost
        sated = (
            wants.kill_worth + wants.health_worth + wants.takedown_worth > 0
            and cost == tree.nodes[at].tick * problem.world.tick
        )
        patience = int(problem.tuning.patience * max(problem.shortest / SHORT_WALK, 1))
        counts.enough = counts.samples + (0 if sated else patience)


@inlined
def is_good_enough(tree: Tree, budget: int) -> bool:
    """Whether the best way so far is the one to keep."""
    counts = tree.counts[0]
    return counts.best >= 0 and counts.samples >= min(counts.enough, budget + has_new_node(tree))


@inlined
def conclude(problem: Problem, tree: Tree) -> bool:
    """Keep the best way, if there is one, shortcut as the style asks. False if that needs more room."""
    counts = tree.counts[0]
    counts.events_tried, counts.cramped = tree.history.used[0].events, False
    counts.needed = counts.samples if counts.best < 0 else counts.needed
    solution = shortcut(problem, tree, counts.best) if counts.best >= 0 and problem.tuning.halvings else counts.best
    counts.solution = -1 if counts.cramped else solution
    return not counts.cramped
