"""One search of a batch, run again from the same kernel and seed, with a record of every sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import Workspace, run_job
from stealthlab.planner.search.problem import Problem, problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.search.tree import Tree
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES


@dataclass(frozen=True, eq=False)
class Trace:
    search: int
    problem: Problem
    tree: Tree
    log: Array  # LOG_ENTRY, one for each sample drawn

    @cached_property
    def nodes(self) -> Array:
        return self.tree.nodes[: self.tree.history.used["states"][0]]

    @property
    def solution(self) -> int | None:
        node = int(self.tree.counts["solution"][0])
        return node if node >= 0 else None

    @cached_property
    def sizes(self) -> Array:
        """How many nodes the tree has after 0, 1, 2, ... samples."""
        return np.append(self.log["nodes"], len(self.nodes))

    def branch(self, node: int) -> list[int]:
        """The nodes from the root to this one."""
        path, parents = [node], self.nodes["parent"]
        while parents[path[-1]] >= 0:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    def playthrough(self, node: int) -> Playthrough:
        """The way to a node."""
        return playthrough_to(self.problem.world, self.tree.history, node, self.search)


def trace_search(occupancy: Occupancy, settings: Settings, search: int) -> Trace:
    problem = problem_of(occupancy, STYLES[settings.style])
    workspace = Workspace(problem, settings.samples)
    run_job(problem, search, seeds_of(settings.seed, search + 1)[search:], settings.samples, Stop().flag, workspace)
    return Trace(search, problem, workspace.tree, workspace.out.log[: workspace.tree.counts["samples"][0]])
