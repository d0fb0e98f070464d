"""The search tree's memory: a history of states, an index of the nearest, and how the search stands."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, enlarged
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.state import History, new_history
from stealthlab.planner.grid.itineraries import Itinerary, new_itinerary
from stealthlab.planner.grid.routing import Route, new_route
from stealthlab.planner.search.kdtree import Index, new_index
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.sampling import SAMPLER

COUNTS = columns(
    samples="i8",
    linked="i8",  # nodes that have tried their links and entered the index
    nodes_before="i8",  # the latest sample
    guided="?",  # whether that was the guide's
    dead="i8",  # states
    best="i8",  # the cheapest node in the goal so far, or -1
    best_cost="f8",  # s
    enough="i8",  # samples, at which the search settles for it
    solution="i8",  # the node in the goal that it ended with, or -1
    needed="i8",  # samples until the first node in the goal, or until the search ran out
    events_tried="i8",  # those before shortcutting, which plays some again
    plan_cost="f8",  # s, of the way being shortcut
    cramped="?",  # shortcutting ran out of room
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
    on_unseen_route="?",  # then each step is a tick, and its waypoint a point of the lattice
    has_subgoal="?",  # otherwise the route leads to the goal
    action="i8",  # to do at its end
    enemy="i8",  # to lie in wait for there, or -1
    not_before="i8",  # the tick until which to wait there
    is_hurried="?",  # a fact will lapse
    foiled_by="i8",  # the last enemy to stop it, or -1
    foiled_at="i8",  # about the tick
    blanks="i8",  # times in a row that it found no itinerary from the start
    retries="i8",  # of parts of a mission, since it set out
    failures="i8",  # subgoals in a row that came to nothing
    hunting="?",
    reserve="f8",  # health that it will not spend on hunting
    # On a level with verbs. Each of the first four is an enemy, or -1.
    victim="i8",  # to take down
    last_victim="i8",
    to_lure="i8",  # with a stone
    to_tempt="i8",  # with a glimpse
    delay="i8",  # ticks to wait before the next route
    leaves_at="i8",  # the tick until which to wait at the start of this one
    chases="i8",  # times that it has come to the end of a route, and not had its wish
    most_taken="i8",  # down, since it set out
    sneaks="?",  # on its latest hop
    is_stealthy="?",  # it refuses to be seen, though the style does not
)
# A leg of a way that is being shortcut, and how things stand at its end: as the plan is, and in the change being tried.
PLANNED = columns(
    x="f8", y="f8", ticks="i8", action="i8",
    bend_x="f8", bend_y="f8",  # that a leg of one tick passes through; NaN if it is straight
    tick="f8", health="f8", key="u8", kills="i8",
    trial_tick="f8", trial_health="f8", trial_key="u8", trial_kills="i8",
)  # fmt: skip
MOST_PULLED_LEGS = 256
ROUTE_STEP = columns(waypoint="i4", node="i4")  # the node is the guide's when it came to or passed this step
FIRST_CAPACITY = 4096  # nodes


@by_reference
class Tree(NamedTuple):
    history: History
    nodes: Array  # its states
    neighbours: Index
    counts: Array  # (1,) COUNTS
    sampler: Array  # (1,) SAMPLER
    guide: Array  # (1,) GUIDE
    route: Array  # ROUTE_STEP
    itinerary: Itinerary  # the guide's, on a mission
    field: Route  # likewise
    plan: Array  # PLANNED, scratch
    pulled: Array  # PLANNED, scratch


def new_tree(problem: Problem, capacity: int = FIRST_CAPACITY) -> Tree:
    return Tree(
        history := new_history(problem.world, capacity),
        history.states,
        new_index(capacity),
        np.zeros(1, COUNTS),
        np.zeros(1, SAMPLER),
        np.zeros(1, GUIDE),
        np.empty(max(2 * len(problem.waypoints), len(problem.reachable.forward)), ROUTE_STEP),
        new_itinerary(problem.world, problem.floor_plan),
        new_route(problem.floor_plan),
        np.empty(capacity if problem.tuning.halvings else 0, PLANNED),
        np.empty(MOST_PULLED_LEGS, PLANNED),
    )


def doubled(problem: Problem, tree: Tree) -> Tree:
    """The same tree with twice the room."""
    return enlarged(tree, new_tree(problem, 2 * len(tree.nodes)))
