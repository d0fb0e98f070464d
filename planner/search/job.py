"""A job: a run of searches, one after another in one kernel, on one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, stacked
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.play.extract import PathBuffer, can_take, empty, new_path_buffer, playthroughs_in, write_branch
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import is_dead
from stealthlab.planner.grid.cells import CELL_COUNTS, cells_at, counts_at, merged
from stealthlab.planner.search.growth import LOG_ENTRY, start_search
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.rrt import Status, grow
from stealthlab.planner.search.tree import Tree, doubled, new_tree

SEARCH = columns(samples="i8", nodes="i8", dead="i8", solved="?")
PLACE_IN_TIME = columns(time="f8", x="f8", y="f8")
TALLY = columns(
    fights="i8",  # that the enemy joined, in all trees
    lost="i8",  # of those, the ones that it outlived
)
CURSOR = columns(search="i8", dead="i8", started="?")


@dataclass(frozen=True)
class Batch:
    """What a run of searches found, in order of search."""

    searches: Array  # SEARCH
    playthroughs: Playthroughs  # one for each search that succeeded
    deaths: Playthroughs  # the way to the first dead state of each search that had any
    dead_states: Array  # CELL_COUNTS, from all trees
    tallies: Array  # TALLY, one for each enemy

    @classmethod
    def joined(cls, batches: Sequence["Batch"], enemies: int) -> "Batch":
        tallies = sum((batch.tallies.view(np.int64) for batch in batches), np.zeros(enemies, TALLY).view(np.int64))
        return cls(
            stacked([batch.searches for batch in batches], SEARCH),
            Playthroughs.joined([batch.playthroughs for batch in batches]),
            Playthroughs.joined([batch.deaths for batch in batches]),
            merged(stacked([batch.dead_states for batch in batches], CELL_COUNTS)),
            tallies.view(TALLY),
        )


class _Output(NamedTuple):
    playthroughs: PathBuffer
    deaths: PathBuffer
    dead_states: Array  # PLACE_IN_TIME
    log: Array  # LOG_ENTRY, for the first samples of the latest search


class Workspace:
    """The memory that jobs on one problem work in, one after another. Fresh memory would cost a short job dear."""

    def __init__(self, problem: Problem, logged_samples: int = 0) -> None:
        self._log = np.empty(logged_samples, LOG_ENTRY)
        self.take(new_tree(problem))

    def take(self, tree: Tree) -> None:
        buffers = new_path_buffer(tree.history), new_path_buffer(tree.history)
        rows = len(buffers[0].points)
        self.tree, self.out = tree, _Output(*buffers, np.empty(rows, PLACE_IN_TIME), self._log)


def run_job(
    problem: Problem, first: int, seeds: Array, samples: int, stop: Array, workspace: Workspace | None = None
) -> Batch:
    """Run a search from each seed, numbered from `first`. If stop[0] is set, returns those that had finished."""
    workspace, cursor = workspace or Workspace(problem), np.zeros(1, CURSOR)
    enemies, searches = len(problem.world.enemies), np.zeros(len(seeds), SEARCH)
    parts, status = [], Status.NEEDS_ROOM
    while status == Status.NEEDS_ROOM:
        began, out, tallies = cursor["search"][0], workspace.out, np.zeros(enemies, TALLY)
        status = _run(problem, workspace.tree, first, seeds, samples, stop, cursor, searches, tallies, out)
        finished, dead = searches[began : cursor["search"][0]], out.dead_states[: cursor["dead"][0]]
        cells = cells_at(dead["x"], dead["y"], problem.floor.shape, problem.floor.cell)
        dead_states = counts_at(dead["time"], cells, problem.world.tick)
        found = playthroughs_in(out.playthroughs), playthroughs_in(out.deaths)
        parts.append(Batch(finished, *found, dead_states, tallies))
        if status == Status.NEEDS_ROOM and not len(finished):
            workspace.take(doubled(problem, workspace.tree))
    return parts[0] if len(parts) == 1 else Batch.joined(parts, enemies)


@kernel
def _run(
    problem: Problem,
    tree: Tree,
    first: int,
    seeds: Array,
    samples: int,
    stop: Array,
    cursor: Array,
    searches: Array,
    tallies: Array,
    out: _Output,
) -> Status:
    """Go on from the cursor until all are done, or until the tree or the output needs room. The output begins empty."""
    at, counts, history = cursor[0], tree.counts[0], tree.history
    at.dead = 0
    empty(out.playthroughs)
    empty(out.deaths)
    while at.search < len(seeds):
        if not at.started:
            start_search(problem, tree, seeds[at.search])
            at.started = True
        status = grow(problem, tree, samples, out.log, stop)
        if status == Status.NEEDS_ROOM or status == Status.STOPPED:
            return status
        if not (can_take(out.playthroughs, history) and can_take(out.deaths, history)):
            return Status.NEEDS_ROOM
        if at.dead + counts.dead > len(out.dead_states):
            return Status.NEEDS_ROOM
        if status == Status.SOLVED:
            write_branch(problem.world, history, counts.solution, first + at.search, out.playthroughs)
        if counts.dead:
            first_dead = _list_dead(problem, tree, out.dead_states[at.dead :])
            write_branch(problem.world, history, first_dead, first + at.search, out.deaths)
        for event in history.events[: counts.events_tried]:
            if event.kind == Event.FIGHT:
                tallies[event.subject].fights += 1
                tallies[event.subject].lost += not event.done
        search = searches[at.search]
        search.samples, search.nodes, search.dead = counts.needed, history.used[0].states, counts.dead
        search.solved = status == Status.SOLVED
        at.search, at.dead, at.started = at.search + 1, at.dead + counts.dead, False
    return Status.RAN_OUT


@inlined
def _list_dead(problem: Problem, tree: Tree, places: Array) -> int:
    """Write where and when each dead state is into `places`. Returns the first one's node."""
    first, listed, at = -1, 0, 0
    while listed < tree.counts[0].dead:
        node, place = tree.nodes[at], places[listed]
        if is_dead(node):
            place.time, place.x, place.y = node.tick * problem.world.tick, node.x, node.y
            first, listed = at if first < 0 else first, listed + 1
        at += 1
    return first
