"""The flat tables of playthroughs, and their form in files."""

import math

import numpy as np
import pytest

from stealthlab.engine.play.playthrough import Outcome, Playthroughs
from tests import scenes

NAMES = ("a", "b", "c")
LEVEL = scenes.level_file(scenes.room(enemies=[{"name": name, "at": (5, 5), "attack": 5} for name in NAMES])).level
RECORDS = [
    {
        "search": 3,
        "outcome": "goal",
        "points": [
            [0, 0, 0, 50], [1, 2, 0, 50], [2, 2, 0, 45], [4, 2, 0, 20], [4, 2, 0, 50], [6, 2, 4, 50], [7, 2, 4, 40],
        ],
        "fights": [
            {"enemy": "b", "start": 1, "end": 3, "killed": True},
            {"enemy": "a", "start": 2, "end": 4, "killed": True},
            {"enemy": "c", "start": 6, "end": 7, "killed": True},
        ],
        "pickups": [{"pack": 1, "time": 4}],
    },
    {"search": 4, "outcome": "detected", "points": [[0, 5, 5, 50]], "fights": [], "pickups": []},
    {
        "search": 9,
        "outcome": "death",
        "points": [[0, 1, 1, 50], [2, 1, 1, 0]],
        "fights": [{"enemy": "a", "start": 0, "end": 2, "killed": False}],
        "pickups": [],
    },
]  # fmt: skip
RUNS = Playthroughs.from_records(RECORDS, LEVEL)


def test_records_survive_the_tables_and_joining():
    parts = [Playthroughs.from_records(part, LEVEL) for part in (RECORDS[:1], [], RECORDS[1:])]
    assert list(Playthroughs.joined(parts).as_records(LEVEL)) == RECORDS


def test_each_playthrough_stands_alone():
    assert [(run.search, run.outcome, run.duration) for run in RUNS] == [
        (3, Outcome.GOAL, 7),
        (4, Outcome.DETECTED, 0),
        (9, Outcome.DEATH, 2),
    ]
    assert RUNS[-1].at(0.5) == (1, 1, 37.5)


def test_kills_and_lowest_health():
    assert RUNS.kills.tolist() == [3, 0, 0]
    assert RUNS.lowest_health.tolist() == [20, 50, 0]


def test_the_events_say_where_and_how_much_and_who_was_unseen():
    assert RUNS[0].events[["x", "y", "amount"]].tolist() == [(2, 0, 10), (2, 0, 10), (2, 0, 30), (2, 4, 5)]
    assert RUNS.health_lost.tolist() == [25, 0, 10] and not RUNS.unseen.any()
    assert Playthroughs.from_records([RECORDS[0] | {"fights": []}], LEVEL)[0].is_unseen


def test_a_joiner_begins_no_fight():
    assert RUNS.first_sightings[0]["start"].tolist() == [1, 6, 0]


@pytest.mark.parametrize("time", [0, 0.25, 2, 4, 5, 7, 100])
def test_the_places_of_all_match_those_of_each(time):
    assert np.allclose(RUNS.places_at(time), [run.at(time)[:2] for run in RUNS])


def test_null_health_is_infinite():
    [run] = Playthroughs.from_records([RECORDS[1] | {"points": [[0, 0, 0, None], [2, 2, 0, None]]}], LEVEL)
    assert run.at(1) == (1, 0, math.inf)


@pytest.mark.parametrize("most", [1, 2, 5])
def test_pieces_hold_each_playthrough_once(most):
    assert [record for piece in RUNS.pieces(most) for record in piece.as_records(LEVEL)] == RECORDS
