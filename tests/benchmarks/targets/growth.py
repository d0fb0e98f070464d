"""How costs grow with the tree, the level, the horizon and the number of searches."""

import dataclasses
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from random import Random

import numpy as np

from stealthlab.engine.generator.generate import generate
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.level.model import Level, Step
from stealthlab.planner.grid.occupancy import occupancy_of
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.growth import LOG_ENTRY, start_search
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.rrt import Status, grow
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.search.tree import new_tree
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests.benchmarks.levels import fenced_level
from tests.benchmarks.targets.measuring import Row, best_of, level_named, run_analyze, seconds_of

TREE_LEVEL = "harbour"
TREES = {1000: 100, 100_000: 2}  # nodes, and how many such trees to time
AROUND = 0.8, 1.2  # of those nodes: the samples between are timed
SMALL, LARGE = Recipe((100, 60), 40), Recipe((316, 190), 400)
RESTLESS = Recipe((50, 30), 10)  # smaller, since no view of its enemies comes twice
HORIZON = 120  # s
SEARCHES_LEVEL, SEARCHES = "boss-near-pack", 15_000
ROUNDS = 3


def large_trees():
    """The cost of a sample in a tree of 100,000 nodes against one of 1,000, with the goal fenced off."""
    with ThreadPoolExecutor() as executor:
        occupancy = occupancy_of(Level.model_validate(fenced_level(TREE_LEVEL)), executor)
    for style in ("explorer", "paper"):
        problem = problem_of(occupancy, STYLES[style])
        small, large = best_of(ROUNDS, *(_sample_timer(problem, nodes, trees) for nodes, trees in TREES.items()))
        note = f"{1e9 * large:.0f} ns against {1e9 * small:.0f} ns"
        yield Row(f"{style} on {TREE_LEVEL}", large / small, most=3, note=note)


def _sample_timer(problem, nodes, trees):
    """A function that gives the seconds for a sample while trees are about so large."""
    tree, spans = new_tree(problem, 2 * nodes), []
    grow_to = partial(grow, problem, tree, log=np.empty(0, LOG_ENTRY), stop=Stop().flag)

    def samples_at(size):
        while (missing := int(size - tree.history.used["states"][0])) > 0:
            if grow_to(int(tree.counts["samples"][0]) + missing // 3 + 1) != Status.RAN_OUT:
                raise RuntimeError("the search ended before its tree was large")
        return int(tree.counts["samples"][0])

    for seed in seeds_of(0, trees):
        start_search(problem, tree, seed)
        spans.append((seed, *(samples_at(share * nodes) for share in AROUND)))

    def measure():
        seconds = 0
        for seed, first, last in spans:
            start_search(problem, tree, seed)
            grow_to(first)
            seconds += seconds_of(partial(grow_to, last), time.thread_time)
            seconds -= seconds_of(partial(grow_to, last), time.thread_time)  # the call alone, with nothing left to do
        return seconds / sum(last - first for _, first, last in spans)

    return measure


def large_grids():
    """The grid of a generated level of 100 × 60 m, 40 enemies and 120 s, against ten times as much."""
    small, large = generate(SMALL).level, generate(LARGE).level
    restless = _restless(generate(RESTLESS).level, 10 * HORIZON)
    for label, base, grown in (
        ("area and enemies", (small, HORIZON), (large, HORIZON)),
        ("horizon, looping patrols", (small, HORIZON), (small, 10 * HORIZON)),
        ("horizon, patrols that never repeat", (restless, HORIZON), (restless, 10 * HORIZON)),
    ):
        with ThreadPoolExecutor(1) as executor:
            builds = [partial(occupancy_of, level, executor, horizon) for level, horizon in (base, grown)]
            before, after = best_of(ROUNDS, *(partial(seconds_of, build, time.process_time) for build in builds))
            yield Row(f"{label}: time", after / before, most=12, note=f"{after:.3f} s against {before:.3f} s")
            before, after = map(_peak_megabytes, builds)
            yield Row(f"{label}: peak memory", after / before, most=12, note=f"{after:.0f} MB against {before:.0f} MB")


def _restless(level, seconds):
    """The level with enemies that wander at random about their posts, through walls too, for so long."""
    chance = Random(0)

    def wandering(enemy):
        places = [tuple(at + chance.uniform(-5, 5) for at in enemy.at) for _ in range(seconds // 3)]
        return enemy.model_copy(update={"patrol": tuple(Step(to=place) for place in places), "loop": False})

    return level.model_copy(update={"enemies": tuple(map(wandering, level.enemies))})


def _peak_megabytes(work):
    """Of arrays and Python's objects. Kernels allocate nothing."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def many_searches():
    """What ten times the searches add to the peak memory of `analyze`, against what they add to its results."""
    counts, level = (SEARCHES, 10 * SEARCHES), level_named(SEARCHES_LEVEL)
    peaks = [run_analyze(SEARCHES_LEVEL, "--searches", count).megabytes for count in counts]
    kept = [_bytes_in(analyze(level, Settings(count, attempts=0)).batch) / 1e6 for count in counts]
    note = f"{peaks[0]:.0f} to {peaks[1]:.0f} MB, and {kept[0]:.0f} to {kept[1]:.0f} MB of results"
    ratio = (peaks[1] - peaks[0]) / (kept[1] - kept[0])
    yield Row(f"{SEARCHES_LEVEL}, {counts[0]:,} to {counts[1]:,} searches", ratio, most=1, note=note)


def _bytes_in(value):
    if dataclasses.is_dataclass(value):
        return sum(_bytes_in(getattr(value, field.name)) for field in dataclasses.fields(value))
    return value.nbytes
