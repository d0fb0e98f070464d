"""A job: a run of searches, one after another in one kernel, on one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns, stacked
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.grid.cells import EVENTS, cells_at, events_at, merged
from stealthlab.engine.play.extract import (
    PLACE_IN_TIME,
    POINTS_PER_ROW,
    TALLY,
    PathBuffer,
    can_take,
    list_dead,
    new_path_buffer,
    playthroughs_in,
    tally_fights,
    write_branch,
)
from stealthlab.planner.search.problem import Problem
from stealthlab.planner.search.rrt import LOG_ENTRY, Status, grow, start_search
from stealthlab.planner.search.tree import Tree, enlarged, new_tree

SEARCH = columns(samples="i8", nodes="i8", dead="i8", solved="?")
CURSOR = columns(search="i8", dead="i8", started="?")


@dataclass(frozen=True)
class Batch:
    """What a run of searches found, in order of search."""

    searches: Array  # SEARCH
    playthroughs: Playthroughs  # one for each search that succeeded
    deaths: Playthroughs  # the way to the first dead state of each search that had any
    dead_states: Array  # EVENTS, from all trees
    tallies: Array  # TALLY, one for each enemy

    @classmethod
    def joined(cls, batches: Sequence["Batch"], enemies: int) -> "Batch":
        tallies = sum((batch.tallies.view(np.int64) for batch in batches), np.zeros(enemies, TALLY).view(np.int64))
        return cls(
            stacked([batch.searches for batch in batches], SEARCH),
            Playthroughs.joined([batch.playthroughs for batch in batches]),
            Playthroughs.joined([batch.deaths for batch in batches]),
            merged(stacked([batch.dead_states for batch in batches], EVENTS)),
            tallies.view(TALLY),
        )


class _Output(NamedTuple):
    playthroughs: PathBuffer
    deaths: PathBuffer
    dead_states: Array  # PLACE_IN_TIME
    log: Array  # empty: batches record no samples


class Workspace:
    """The memory that jobs on one problem work in, one after another. Fresh memory would cost a short job dear."""

    def __init__(self, problem: Problem) -> None:
        self.take(new_tree(problem))

    def take(self, tree: Tree) -> None:
        rows = POINTS_PER_ROW * (len(tree.nodes) + len(tree.bouts))
        buffers = new_path_buffer(rows, rows), new_path_buffer(rows, rows)
        self.tree, self.out = tree, _Output(*buffers, np.empty(rows, PLACE_IN_TIME), np.empty(0, LOG_ENTRY))


def run_job(problem: Problem, first: int, seeds: Array, samples: int, stop: Array, workspace: Workspace | None = None) -> Batch:
    """Run a search from each seed, numbered from `first`. If stop[0] is set, returns those that had finished."""
    workspace, cursor = workspace or Workspace(problem), np.zeros(1, CURSOR)
    enemies, searches = len(problem.start.living), np.zeros(len(seeds), SEARCH)
    parts, status = [], Status.NEEDS_ROOM
    while status == Status.NEEDS_ROOM:
        began, out, tallies = cursor["search"][0], workspace.out, np.zeros(enemies, TALLY)
        status = _run(problem, workspace.tree, first, seeds, samples, stop, cursor, searches, tallies, out)
        finished, dead = searches[began : cursor["search"][0]], out.dead_states[: cursor["dead"][0]]
        cells = cells_at(dead["x"], dead["y"], problem.shape, problem.game.floor.cell)
        dead_states = events_at(dead["time"], cells, problem.game.world.tick)
        found = playthroughs_in(out.playthroughs), playthroughs_in(out.deaths)
        parts.append(Batch(finished, *found, dead_states, tallies))
        if status == Status.NEEDS_ROOM and not len(finished):
            workspace.take(enlarged(problem, workspace.tree))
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
    at, counts = cursor[0], tree.counts[0]
    at.dead = 0
    for used in (out.playthroughs.used, out.deaths.used):
        used[0].headers = used[0].points = used[0].bouts = used[0].pickups = 0
    while at.search < len(seeds):
        if not at.started:
            start_search(problem, tree, seeds[at.search])
            at.started = True
        status = grow(problem, tree, samples, out.log, stop)
        if status == Status.NEEDS_ROOM or status == Status.STOPPED:
            return status
        if not (can_take(out.playthroughs, tree) and can_take(out.deaths, tree)):
            return Status.NEEDS_ROOM
        if at.dead + counts.dead > len(out.dead_states):
            return Status.NEEDS_ROOM
        if status == Status.SOLVED:
            write_branch(problem.game.world, tree, counts.solution, first + at.search, out.playthroughs)
        if counts.dead:
            first_dead = list_dead(problem.game.world, tree, out.dead_states[at.dead :])
            write_branch(problem.game.world, tree, first_dead, first + at.search, out.deaths)
        tally_fights(tree, tallies)
        search = searches[at.search]
        search.samples, search.nodes, search.dead = counts.needed, counts.nodes, counts.dead
        search.solved = status == Status.SOLVED
        at.search, at.dead, at.started = at.search + 1, at.dead + counts.dead, False
    return Status.RAN_OUT
