"""The Vendi score on cases with known answers, and the ambushes that recur."""

import math

import numpy as np
import pytest

from stealthlab.planner.director_runs.variety import predictable_ambushes, variety, vendi_score


def spawn(kind, flow):
    return {"event": "spawn", "kind": kind, "flow": flow, "at": [flow, 0]}


@pytest.mark.parametrize(
    ("vectors", "score"),
    [
        ([[1, 2]] * 7, 1),
        ([[1, 2], [3, 6]], 1),
        (np.eye(9), 9),
        (np.repeat(np.eye(3), 5, axis=0), 3),
        (np.zeros((4, 3)), 1),
        ([[0, 0], [1, 0]], 2),
        ([[1, 0]] * 3 + [[0, 1]], 0.75**-0.75 * 0.25**-0.25),
        ([[2, 0], [1, math.sqrt(3)]], 0.75**-0.75 * 0.25**-0.25),  # at 60°, the eigenvalues are (1 ± 1/2) / 2
    ],
)
def test_the_vendi_score(vectors, score):
    assert vendi_score(np.array(vectors, float)) == pytest.approx(score)


def test_runs_differ_by_kind_and_by_stretch_alone():
    assert variety([[spawn("tank", 11)], [spawn("tank", 19), spawn("wanderer", 50), spawn("mob", 70)]], 200) == 1
    assert variety([[spawn("tank", 195)], [spawn("tank", 260)]], 200) == 1
    logs = [[spawn("tank", 19)], [spawn("tank", 21)], [spawn("witch", 21)], [{"event": "mob", "flow": 21}]]
    assert variety(logs, 200) == pytest.approx(4)


def test_only_the_first_hundred_runs_count():
    assert variety([[spawn("tank", 0)]] * 100 + [[spawn("witch", 0)]] * 50, 200) == pytest.approx(1)


def test_an_ambush_counts_once_in_each_run():
    logs = [[spawn("tank", 51), *[spawn("hunter", 5)] * 9], [spawn("tank", 53)], [spawn("tank", 59)], []]
    assert predictable_ambushes(logs, 200) == [
        {"kind": "tank", "flow": [50, 60], "at": [53, 0], "share": 0.75},
        {"kind": "hunter", "flow": [0, 10], "at": [5, 0], "share": 0.25},
    ]
