"""The search tree's memory. A state gains a field, or a link a kind, here."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.combat import BOUT
from stealthlab.planner.search.kdtree import Index, new_index
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.sampling import SAMPLER


class Kind(IntEnum):
    """How a node came to be."""

    START = 0
    MOVE = 1
    WAIT = 2
    COMBAT = 3  # where the player was first seen; never a nearest neighbour
    POST_COMBAT = 4
    DEAD = 5
    DETECTED = 6  # by an alarm; a dead state too
    PACK = 7
    GOAL = 8


NODE = columns(
    x="f8",
    y="f8",
    tick="f8",  # whole, except at the end of a fight, and at a bend between two nodes a tick apart
    health="f8",
    roster="i4",  # the row of `living` and `packs_left`, shared with the parent unless something changed
    parent="i4",
    kind="i4",
    detail="i4",  # a PACK's pack; for the end of a fight, its first row of `bouts`
    bouts="i4",
    kills="i4",  # so far; it counts those in a fight that was lost too
)
COUNTS = columns(
    samples="i8",
    nodes="i8",
    linked="i8",  # nodes that have tried their links and entered the index
    rosters="i8",
    bouts="i8",
    dead="i8",
    best="i8",  # the cheapest node in the goal so far, or -1
    best_cost="f8",  # s
    enough="i8",  # samples, at which the search settles for it
    solution="i8",  # the node in the goal that it ended with, or -1
    needed="i8",  # samples until the first node in the goal, or until the search ran out
    bouts_tried="i8",  # those before tidying, which plays some again
    plan_cost="f8",  # s, of the way being tidied
    cramped="?",  # tidying ran out of room
)
GUIDE = columns(
    length="i8",  # of the route; 0 until one is drawn
    step="i8",  # where on the route the guide is
    aim="i8",  # the step that its latest sample was drawn at
    furthest="i8",  # step
    setbacks="i8",  # since it was last at the furthest
    refusals="i8",  # samples in a row that went nowhere
    origin="i8",  # the node that it sets out from; -1 if the player never gets to move
    routes="i8",  # times that it has done so
    unseen_routes="i8",  # that it has traced
    on_unseen_route="?",  # then each step is a tick, and its waypoint a point of their lattice
    subgoal="i8",  # the subgoal that the route leads to; -1 for the goal
    failures="i8",  # subgoals in a row that came to nothing
    hunting="?",
    reserve="f8",  # health that it will not spend on hunting
)
# A leg of a way that is being tidied, and how things stand at its end: as the plan is, and in the change being tried.
PLANNED = columns(
    x="f8", y="f8", ticks="i8", pack="i8",
    bend_x="f8", bend_y="f8",  # that a leg of one tick passes through; NaN if it is straight
    tick="f8", kills="i8",
    trial_tick="f8", trial_kills="i8",
)  # fmt: skip
MOST_TAUT_LEGS = 256
ROUTE_STEP = columns(waypoint="i4", node="i4")  # the node is the guide's when it came to or passed this step
FIRST_CAPACITY = 4096  # nodes
MOST_NODES_AT_ONCE = 3  # a wait, a combat node and a post-combat node; or a wait, a move and a pack


@by_reference
class Tree(NamedTuple):
    nodes: Array  # NODE
    living: Array  # (rosters, enemies) bool
    packs_left: Array  # (rosters, packs) bool
    bouts: Array  # BOUT, of every fight in the tree
    neighbours: Index
    counts: Array  # (1,) COUNTS
    sampler: Array  # (1,) SAMPLER
    guide: Array  # (1,) GUIDE
    route: Array  # ROUTE_STEP
    next_look: Array  # (enemies,) scratch for fights
    plan: Array  # PLANNED, scratch
    taut: Array  # PLANNED, scratch


def new_tree(problem: Problem, capacity: int = FIRST_CAPACITY) -> Tree:
    enemies, packs = len(problem.start.living), len(problem.start.packs_left)
    return Tree(
        np.empty(capacity, NODE),
        np.empty((capacity, enemies), bool),
        np.empty((capacity, packs), bool),
        np.empty(capacity + enemies, BOUT),
        new_index(capacity),
        np.zeros(1, COUNTS),
        np.zeros(1, SAMPLER),
        np.zeros(1, GUIDE),
        np.empty(max(2 * len(problem.waypoints), len(problem.reachable.forward)), ROUTE_STEP),
        np.empty(enemies, np.int64),
        np.empty(capacity if problem.style.tuning.halvings else 0, PLANNED),
        np.empty(MOST_TAUT_LEGS, PLANNED),
    )


def enlarged(problem: Problem, tree: Tree) -> Tree:
    """The same tree with twice the room. Kernels cannot allocate, so they stop and ask for this."""
    larger = new_tree(problem, 2 * len(tree.nodes))
    _copy_into(larger, tree)
    return larger


def _copy_into(larger: tuple[Any, ...], smaller: tuple[Any, ...]) -> None:
    for new, old in zip(larger, smaller, strict=True):
        if isinstance(old, Index):
            _copy_into(new, old)
        else:
            new[: len(old)] = old


@inlined
def has_room(tree: Tree) -> bool:
    """Whether one more sample or link is sure to fit."""
    counts = tree.counts[0]
    return counts.nodes + MOST_NODES_AT_ONCE <= len(tree.nodes) and counts.bouts + len(tree.next_look) <= len(
        tree.bouts
    )


@inlined
def is_dead(node: Row) -> bool:
    return node.kind == Kind.DEAD or node.kind == Kind.DETECTED


@inlined
def add_node(tree: Tree, parent: int, kind: int, x: float, y: float, tick: float) -> int:
    """A child with its parent's health, enemies and packs."""
    added = tree.counts[0].nodes
    tree.counts[0].nodes += 1
    node, before = tree.nodes[added], tree.nodes[parent]
    node.x, node.y, node.tick, node.health, node.roster = x, y, tick, before.health, before.roster
    node.parent, node.kind, node.detail, node.bouts, node.kills = parent, kind, 0, 0, before.kills
    return added


@inlined
def own_roster(tree: Tree, node: int, living: Array, packs_left: Array) -> int:
    """Give a node a copy of these enemies and packs, for it to change."""
    roster = tree.counts[0].rosters
    tree.counts[0].rosters += 1
    for enemy in range(len(living)):
        tree.living[roster, enemy] = living[enemy]
    for pack in range(len(packs_left)):
        tree.packs_left[roster, pack] = packs_left[pack]
    tree.nodes[node].roster = roster
    return roster
