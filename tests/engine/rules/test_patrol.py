"""Where an enemy is, and which way it faces, at any time."""

import math

import numpy as np
import pytest

from stealthlab.engine.level.model import Enemy
from stealthlab.engine.rules.patrol import patrols_of, poses_at
from tests import oracle, scenes


def pose(time, **enemy):
    found = poses_at(patrols_of([Enemy(**{"at": (0, 0)} | enemy)]), np.array([float(time)]))[0, 0]
    return pytest.approx((found["x"], found["y"], round(math.degrees(found["facing"]), 6) % 360), abs=1e-6)


def test_after_a_thousand_laps_a_guard_is_where_arithmetic_puts_it():
    beat = {"speed": 1.3, "patrol": [{"to": (7, 0)}, {"wait": 0.7}, {"to": (0, 0)}]}
    first_lap = 14 / 1.3 + 0.7 + 1  # later ones begin with a half turn
    assert pose(first_lap + 999 * (first_lap + 1) + 1 + 2, **beat) == (2.6, 0, 0)


def test_it_turns_to_face_a_point_and_then_walks():
    assert pose(0.25, patrol=[{"to": (0, 6)}]) == (0, 0, 45)
    assert pose(1.5, patrol=[{"to": (0, 6)}]) == (0, 1.2, 90)


@pytest.mark.parametrize(("face", "facing"), [(270, 315), (180, 45), (-180, 45), (180.0000005, 45), (180.00001, 315)])
def test_turns_go_the_short_way_and_a_half_turn_clockwise(face, facing):
    assert pose(0.25, patrol=[{"face": face}]) == (0, 0, facing)


def test_at_the_instant_of_a_turn_made_at_once_it_has_turned():
    enemy = {"turn_speed": math.inf, "patrol": [{"wait": 0.1}, {"wait": 0.2}, {"face": 90}, {"wait": 1}]}
    assert pose(0.299, **enemy) == (0, 0, 0)
    assert pose(0.3, **enemy) == (0, 0, 90)


def test_a_step_to_where_it_stands_does_nothing():
    assert pose(5, facing=123, patrol=[{"to": (0, 0)}]) == (0, 0, 123)


def test_a_step_overrides_the_speeds():
    assert pose(3, patrol=[{"to": (0, 9), "speed": 4, "turn_speed": 45}]) == (0, 4, 90)


def test_an_offset_is_patrol_already_done():
    assert pose(1, offset=2, patrol=[{"to": (9, 0)}]) == (3.6, 0, 0)


def test_a_loop_repeats_from_where_it_stands_and_without_one_it_stays():
    beat = {"speed": 1, "turn_speed": math.inf, "patrol": [{"to": (2, 0)}, {"to": (5, 0)}]}
    assert pose(6, **beat) == (4, 0, 180)
    assert pose(600, **beat, loop=False) == (5, 0, 0)


@pytest.mark.parametrize("seed", range(20))
def test_random_patrols_match_the_oracle(seed):
    enemies, times = scenes.random_level(seed)["enemies"], np.arange(2000) * 0.1
    found = poses_at(patrols_of([Enemy(**enemy) for enemy in enemies]), times)
    for enemy, poses in zip(enemies, found, strict=True):
        places, facings, snaps = oracle.poses(enemy, times)
        assert np.allclose([poses["x"], poses["y"]], places.T, atol=1e-6)
        assert np.allclose([poses["cos"], poses["sin"]], [np.cos(facings), np.sin(facings)], atol=1e-6)
        turns = np.where(np.diff(snaps), np.nan, np.diff(facings))
        assert np.allclose(poses["turn"][1:], turns, atol=1e-6, equal_nan=True)
