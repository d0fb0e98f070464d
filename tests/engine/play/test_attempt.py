"""Whatever keys are pressed, an attempt keeps the rules. So does the planner, when it finishes one."""

import math
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stealthlab.engine.play.attempt import Attempt
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.state import Start
from stealthlab.engine.rules.world import opening_with
from stealthlab.planner.results.analysis import played_by_hand
from stealthlab.planner.results.files import save_results
from stealthlab.planner.search.finish import finish_from
from stealthlab.planner.settings import Settings
from tests import oracle, scenes

EXAMPLES = int(os.environ.get("STEALTHLAB_ATTEMPTS", 60))
ways = st.sampled_from([-1, 0, 1])
holds = st.lists(st.tuples(ways, ways, st.sampled_from([1, 2, 7, 30, 90])), min_size=10, max_size=40)


def played(scene, keys):
    """`keys` holds (dx, dy, steps)."""
    occupancy = scenes.occupancy(scene)
    attempt = Attempt(occupancy.level, occupancy.game, occupancy.regions.floor)
    for dx, dy, steps in keys:
        for _ in range(steps):
            attempt.step(dx, dy)
    return occupancy, attempt


def faults(scene, occupancy, run):
    analysis = played_by_hand(occupancy, run)
    (record,) = scenes.records(analysis) + scenes.records(analysis, "deaths")
    return oracle.Oracle(scene, occupancy.world.horizon).faults(record)


def wandering(seed, count):
    draw = random.Random(seed)
    return [(draw.choice([-1, 0, 1, 1]), draw.choice([-1, 0, 1]), draw.choice([3, 20, 60])) for _ in range(count)]


@settings(max_examples=EXAMPLES, deadline=None, database=None, derandomize=True)
@given(st.integers(0, 10_000), st.booleans(), holds)
def test_no_keys_get_the_player_through_a_wall_or_past_a_rule(seed, alone, keys):
    scene = scenes.random_level(seed) | ({"enemies": []} if alone else {})
    occupancy, attempt = played(scene, keys)
    found = faults(scene, occupancy, attempt.playthrough())
    assert [fault for fault in found if attempt.outcome or not fault.startswith("goal")] == []


@pytest.mark.parametrize(("speed", "radius"), [(3.5, 0.3), (200, 0.3), (50, 0.01), (3.5, 0)])
def test_a_hair_thin_wall_stops_the_player_who_slides_along_it(speed, radius):
    scene = scenes.room(walls=[scenes.rect(2, -1, 0.001, 8)], player={"speed": speed, "radius": radius})
    _, attempt = played(scene, [(1, 1, 150)])
    assert attempt.place == pytest.approx((2 - radius, 6 - radius), abs=0.02)
    assert attempt.place[0] < 2


def test_the_referee_passes_saved_attempts(reference, tmp_path):
    scene, lines = scenes.outpost() | {"goal": {"at": (13, 1), "radius": 3}}, {}
    for seed in range(25):
        occupancy, attempt = played(scene, wandering(seed, 80))
        if attempt.outcome is not None:
            save_results(tmp_path / "out", scenes.level_file(scene), played_by_hand(occupancy, attempt.playthrough()))
            lines.setdefault(attempt.outcome, []).extend(path.read_text() for path in tmp_path.glob("out/*.jsonl"))
    assert {Outcome.GOAL, Outcome.DEATH} <= set(lines)
    (level := tmp_path / "level.toml").write_text(scenes.toml_of(scene))
    (every := tmp_path / "every.jsonl").write_text("".join(line for kind in lines.values() for line in kind))
    referee = subprocess.run([sys.executable, "-B", reference / "referee.py", level, every], capture_output=True)
    assert referee.returncode == 0, referee.stdout + referee.stderr


def test_finishing_from_here_keeps_the_rules_from_the_present():
    scene, finished = scenes.outpost(), []
    for seed in range(30):
        occupancy, attempt = played(scene, wandering(seed, 12))
        while not (start := attempt.as_start()) and not attempt.is_over:
            attempt.step(0, 0)
        if attempt.is_over:
            continue
        if way := finish_from(occupancy, start, Settings(samples=3000)):
            past = attempt.playthrough()
            assert way.points[0].tolist() == pytest.approx(past.points[-1].tolist(), abs=1e-4)
            parts = (np.concatenate([getattr(run, part) for run in (past, way)]) for part in ("points", "events"))
            assert faults(scene, occupancy, Playthrough(0, Outcome.GOAL, *parts)) == []
            finished.append(attempt)
    assert any(attempt.health < 100 and len(attempt.playthrough().fights) for attempt in finished)


@pytest.mark.parametrize(("health", "alive", "found"), [(100, True, True), (10, True, False), (10, False, True)])
def test_the_way_depends_on_the_present_health_and_who_lives(health, alive, found):
    occupancy = scenes.occupancy(scenes.room(enemies=[scenes.sentry((8, 3), range=3)]))
    way = finish_from(
        occupancy, Start(2, 2, 50, health, opening_with(occupancy.world, np.array([alive]))), Settings(samples=500)
    )
    assert (way is not None) == found
    assert not found or (len(way.fights) == alive and math.isclose(way.points["time"][0], 5))
