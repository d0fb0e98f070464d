"""A person's attempt keeps the rules of sneaking, takedowns and throws."""

import json
import math
import subprocess
import sys

import pytest

from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Outcome
from stealthlab.engine.rules.events import Event
from tests import oracle, scenes, stealth_levels
from tests.by_hand import level_for_hands, record_by_hand
from tests.engine.play.test_attempt import faults, played


@pytest.mark.parametrize("scene", [stealth_levels.short_sight(), stealth_levels.counter(), stealth_levels.sharp_ears()])
@pytest.mark.parametrize("sneaks", [True, False])
def test_only_a_sneaking_player_gets_by(scene, sneaks):
    occupancy, attempt = played(scene, [])
    while not attempt.is_over:
        attempt.step(1, 0, sneaks)
    assert attempt.outcome == (Outcome.GOAL if sneaks else Outcome.DEATH)
    assert meters_of(occupancy, attempt.playthrough()).running.any() != sneaks
    assert faults(scene, occupancy, attempt.playthrough()) == []


@pytest.mark.parametrize(("keys", "victim"), [({}, 0), ({"takedown": False}, None), ({"fov": 360, "notice": 9}, None)])
def test_a_guard_in_reach_goes_down_unless_it_is_proof_or_senses_the_player(keys, victim):
    _, attempt = played(scenes.room(player={"takedown": 1}, enemies=[{"at": (4, 3)} | keys]), [])
    assert attempt.victim() is None
    while attempt.place[0] < 3.4:
        attempt.step(1, 0)
    assert attempt.victim() == victim
    attempt.take_down()
    assert attempt.playthrough().actions["kind"].tolist() == [Event.TAKEDOWN] * (victim is not None)


@pytest.mark.parametrize(("aim", "due"), [((2, 2), (2, 2)), ((30, 3), (5, 3)), ((1, 5.5), (1, 4.2))])
def test_a_stone_falls_short_of_an_aim_that_is_too_far_or_behind_a_wall(aim, due):
    scene = scenes.room(player={"stones": 1, "throw_range": 4}, walls=[scenes.rect(0, 4.5, 3, 0.2)])
    _, attempt = played(scene, [])
    assert math.dist(landing := attempt.landing(aim), due) < 0.03
    attempt.throw(aim)
    assert attempt.playthrough().actions[["x", "y"]].tolist() == [landing]
    assert (attempt.stones, attempt.landing(aim)) == (0, None)


@pytest.fixture(scope="module")
def blunders():
    levels = [level_for_hands(seed) for seed in range(10)]
    worlds = map(scenes.occupancy, levels)
    return [
        (scene, each.world.horizon, record_by_hand(each, seed))
        for seed, (scene, each) in enumerate(zip(levels, worlds, strict=True))
    ]


def test_no_keys_get_the_player_past_a_rule_of_the_verbs(blunders):
    for scene, horizon, record in blunders:
        assert oracle.Oracle(scene, horizon).faults(record) == []
    assert {"takedown", "throw"} <= {action["do"] for *_, record in blunders for action in record.get("actions", ())}


def test_the_referee_passes_them(blunders, reference, tmp_path):
    def verbs_in(blunder):
        return len({action["do"] for action in blunder[2].get("actions", ())} & {"takedown", "throw"})

    for scene, horizon, record in sorted(blunders, key=verbs_in)[-2:]:
        (level := tmp_path / "level.toml").write_text(
            scenes.toml_of(scene | {"grid": scene["grid"] | {"horizon": horizon}})
        )
        (kept := tmp_path / "kept.jsonl").write_text(json.dumps(record))
        referee = subprocess.run([sys.executable, "-B", reference / "referee.py", level, kept], capture_output=True)
        assert referee.returncode == 0, referee.stdout + referee.stderr
