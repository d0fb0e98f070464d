"""A person's attempt at a mission keeps the rules."""

import random
import subprocess
import sys

import numpy as np
import pytest

from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.play.replay import is_shut_in
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.targets import NO_ACTION
from stealthlab.planner.playtests.reading import kept_line
from stealthlab.planner.search.finish import finish_from
from stealthlab.planner.settings import Settings
from tests import missions, scenes
from tests.engine.play.test_attempt import faults, played


def walk(attempt, x, y):
    for _ in range(600):
        if np.hypot(*(way := np.subtract((x, y), attempt.place))) > 0.05:
            attempt.step(*way)
        else:
            return


def blundered(seed):
    """It makes for one thing after another, and uses whatever it meets."""
    scene, draw = missions.random_mission(seed), random.Random(seed)
    occupancy, attempt = played(scene, [])
    for _ in range(14):
        aim = draw.choice(occupancy.targets[["x", "y"]].tolist())
        for _ in range(draw.choice([20, 120])):
            attempt.step(*np.subtract(aim, attempt.place))
        attempt.use()
    return scene, occupancy, attempt


def test_a_shut_door_stops_the_player_who_slides_along_it():
    _, attempt = played(missions.key_and_door(), [(1, 0, 80), (1, 1, 80)])
    assert attempt.place == pytest.approx((8.7, 3.7), abs=0.02)


def test_a_locked_door_is_in_reach_but_opens_only_with_its_key():
    occupancy, attempt = played(scene := missions.key_and_door(), [])
    assert attempt.in_reach() == NO_ACTION
    walk(attempt, 8.6, 2)
    before = attempt.time
    attempt.use()
    assert (occupancy.targets["fixture"][attempt.in_reach()], attempt.time) == (0, before)
    for place in ((1.3, 1), (8.6, 2), (15, 2)):
        walk(attempt, *place)
        attempt.use()
    assert attempt.outcome == Outcome.GOAL
    assert faults(scene, occupancy, attempt.playthrough()) == []


def test_the_planner_finishes_from_the_middle_of_a_mission():
    occupancy, attempt = played(scene := missions.heist(), [])
    walk(attempt, 15, 3)
    attempt.use()
    way, past = finish_from(occupancy, attempt.as_start(), Settings(samples=3000)), attempt.playthrough()
    assert way.actions["kind"].tolist() == [Event.PASS]
    parts = np.concatenate([past.points, way.points[1:]]), np.concatenate([past.events, way.events])
    assert faults(scene, occupancy, Playthrough(0, Outcome.GOAL, *parts)) == []


def test_a_wall_that_closes_on_the_player_ends_the_attempt():
    lever = {"name": "lever", "at": (7.1, 2)}
    scene = missions.corridor(items=[lever], walls=[scenes.rect(7, 0, 0.3, 4) | {"when": ["lever"]}])
    occupancy, attempt = played(scene, [])
    walk(attempt, 7, 2)
    attempt.use()
    assert attempt.outcome == Outcome.GAVE_UP
    assert [is_shut_in(occupancy.level, attempt.place, facts) for facts in ((), ["lever"])] == [False, True]


def test_no_keys_get_the_player_past_a_rule_of_a_mission():
    kinds = set()
    for scene, occupancy, attempt in map(blundered, range(25)):
        found = faults(scene, occupancy, run := attempt.playthrough())
        assert [fault for fault in found if attempt.outcome is not None or not fault.startswith("goal")] == []
        kinds |= {*run.events["kind"].tolist()}
    assert {Event.USE, Event.PASS, Event.FIGHT} <= kinds


def test_the_referee_passes_a_kept_attempt(reference, tmp_path):
    occupancy, attempt = played(scene := missions.heist(), [])
    for place in ((15, 3), (13, 1), (4, 2)):
        walk(attempt, *place)
        attempt.use()
    assert attempt.outcome == Outcome.GOAL
    (level := tmp_path / "level.toml").write_text(scenes.toml_of(scene))
    (kept := tmp_path / "kept.jsonl").write_bytes(kept_line(occupancy.level, attempt.playthrough(), False))
    referee = subprocess.run([sys.executable, "-B", reference / "referee.py", level, kept], capture_output=True)
    assert referee.returncode == 0, referee.stdout + referee.stderr
