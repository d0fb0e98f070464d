"""The index of nearest nodes, against brute force."""

import numba
import numpy as np
import pytest

from stealthlab.engine.jit.pipeline import Pipeline
from stealthlab.planner.search.kdtree import new_index
from stealthlab.planner.search.nearest import clear, insert, nearest
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.tree import doubled, new_tree
from stealthlab.planner.styles import STYLES
from tests import scenes

COUNT = 1500
CLOUDS = {
    "even": lambda draw: draw.uniform(0, (20, 20, 200), (COUNT, 3)),
    "duplicates": lambda draw: draw.integers(0, 4, (COUNT, 3)) * 5.0,
    "one point": lambda draw: np.full((COUNT, 3), 3.0),
    "in order": lambda draw: np.linspace((0, 0, 0), (20, 1, 200), COUNT),
    "sinking below zero": lambda draw: draw.normal(np.linspace((9, 9, 200), (-9, 9, -50), COUNT), 3),
    "rising": lambda draw: draw.uniform(0, 20, (COUNT, 3)) + np.linspace(0, (0, 0, 190), COUNT),
}


@numba.njit(pipeline_class=Pipeline)
def insert_and_ask(index, points, queries, slope, begin, end, answers, useful_slope=0.0):
    if begin == 0:
        clear(index)
    for i in range(begin, end):
        insert(index, (points[i, 0], points[i, 1], points[i, 2]), i)
        answers[i] = nearest(index, (queries[i, 0], queries[i, 1], queries[i, 2]), slope, useful_slope)


def assert_nearest(points, queries, slope, answers):
    for i, answer in enumerate(answers):
        offsets = queries[i] - points[: i + 1]
        distances = np.linalg.norm(offsets, axis=1)
        spare = offsets[:, 2] - slope * np.hypot(*offsets[:, :2].T) if slope else np.ones(i + 1)
        best = distances[spare > 1e-4].min(initial=np.inf)  # the index works in single precision
        assert best == np.inf if answer < 0 else spare[answer] > -1e-4 and distances[answer] <= best * (1 + 1e-5) + 1e-4


@pytest.mark.parametrize("slope", [0.0, 0.5], ids=["plain", "in time"])
@pytest.mark.parametrize("cloud", CLOUDS)
def test_the_answer_is_right_after_every_insertion(cloud, slope):
    draw = np.random.default_rng(1)
    points, queries, answers = CLOUDS[cloud](draw), draw.uniform(0, (20, 20, 200), (COUNT, 3)), np.empty(COUNT, int)
    queries[::3, 2] /= 50  # too early for most nodes
    insert_and_ask(new_index(COUNT), points, queries, slope, 0, COUNT, answers)
    assert_nearest(points, queries, slope, answers)


@pytest.mark.parametrize("slope", [0.0, 0.5], ids=["plain", "in time"])
def test_the_index_survives_the_growth_of_its_tree(slope):
    problem = problem_of(scenes.occupancy(scenes.room()), STYLES["paper"])
    (points, queries), answers = np.random.default_rng(2).uniform(0, 20, (2, 1024, 3)), np.empty(1024, int)
    tree, done = new_tree(problem, 16), 0
    while done < len(points):
        insert_and_ask(tree.neighbours, points, queries, slope, done, len(tree.nodes), answers)
        tree, done = doubled(problem, tree), len(tree.nodes)
    assert_nearest(points, queries, slope, answers)


@pytest.mark.parametrize("direction", [(0, 0, 1), (1, 0, 0), (1, -1, 1)])
def test_points_that_drift_leave_the_tree_shallow(direction):
    count = 50_000
    points = np.random.default_rng(3).uniform(0, 5, (count, 3)) + np.linspace(0, direction, count) * 2000
    index, answers = new_index(count), np.empty(count, int)
    insert_and_ask(index, points, points, 0.0, 0, count, answers)
    assert (answers == np.arange(count)).all()
    level, depth = index.branches[:1], 0
    while len(children := level["child"][level["axis"] >= 0]):
        level, depth = index.branches[np.append(children, children + 1)], depth + 1
    assert depth <= 3 * np.log2(index.branches[0]["leaves"])


@pytest.mark.parametrize("cloud", CLOUDS)
def test_a_useful_nearest_node_is_never_passed_over_or_changed(cloud):
    draw = np.random.default_rng(4)
    points, queries = CLOUDS[cloud](draw), draw.uniform(0, (20, 20, 200), (COUNT, 3))
    plain, quick = np.empty((2, COUNT), int)
    insert_and_ask(new_index(COUNT), points, queries, 0.0, 0, COUNT, plain)
    insert_and_ask(new_index(COUNT), points, queries, 0.0, 0, COUNT, quick, 0.7)
    offsets = queries - points[plain]
    spare = offsets[:, 2] - 0.7 * np.hypot(*offsets[:, :2].T)
    assert (quick == plain)[(spare >= 0) | (quick >= 0)].all()
    assert (quick == -1)[spare < 0].mean() > 0.8
