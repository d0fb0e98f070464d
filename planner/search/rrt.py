"""One search: a rapidly exploring random tree through space and time, with fights and health packs.

Draw a sample, find the nearest living node, and walk from it if no wall is in the way. The first sighting on the way
ends the edge with a combat node and, when the fight is over, a post-combat or dead one. Each new living node then
tries a straight link to the goal and, if the player is hurt, to a pack.

Tremblay, Torres and Verbrugge, "An Algorithmic Approach to Analyzing Combat and Stealth Games": Algorithm 1, with
sections III-D and IV-C.
"""

from enum import IntEnum

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.state import has_room, latest
from stealthlab.engine.rules.step import advance
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.planner.search import growth
from stealthlab.planner.search.edges import steer
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.tree import Tree

STEPS_PER_SAMPLE = 3  # at the most: a wait, a walk and the guide's link


class Status(IntEnum):
    SOLVED = 0
    RAN_OUT = 1  # of samples, which proves nothing; a larger budget resumes the search
    NEEDS_ROOM = 2
    STOPPED = 3


@kernel
def grow(problem: Problem, tree: Tree, budget: int, log: Array, stop: Array) -> Status:
    """Search on until `budget` samples are drawn in all, or another thread sets stop[0]."""
    game, history, counts = problem.game, tree.history, tree.counts[0]
    while counts.solution < 0 and not stop[0]:
        if history.used[0].overflowed:  # a step was lost, so the search begins again, to come out as with more room
            growth.start_search(problem, tree, tree.sampler[0].seed)
            return Status.NEEDS_ROOM
        if not has_room(history, STEPS_PER_SAMPLE):
            return Status.NEEDS_ROOM
        if growth.is_good_enough(tree, budget) or (counts.samples >= budget and not growth.has_new_node(tree)):
            if not growth.conclude(problem, tree):
                history.used[0].overflowed = False  # shortcutting leaves nothing behind
                return Status.NEEDS_ROOM
            return Status.SOLVED if counts.solution >= 0 else Status.RAN_OUT
        if growth.has_new_node(tree):
            growth.connect(problem, tree)
            continue

        x, y, tick = sample = growth.next_sample(problem, tree)
        near = growth.nearest_node(problem, tree, sample, log)
        (fate, place, by), at, seen_by = steer(problem, tree, near, sample), near, -1
        while fate == Fate.ADDED and tree.nodes[at].tick < tick:
            fate, seen_by = advance(game, history, at, place, by, NO_ACTION, growth.options_from(problem, tree, at))
            at, place, by = latest(history), (x, y), tick
        growth.record(problem, tree, log, sample, near, fate, seen_by)
    return Status.SOLVED if counts.solution >= 0 else Status.STOPPED
