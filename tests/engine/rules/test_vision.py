"""The exact test of whether an enemy sees the player."""

import math

import numpy as np
import pytest

from tests import oracle, probes, scenes
from tests.scenes import rect


def seen(enemy, place, last_place=None, tick=0, **tables):
    """By an enemy in the middle of a room 10 m square."""
    scene = scenes.room((10, 10), (0.5, 0.5), (9.5, 0.5), enemies=[{"at": (5, 5)} | enemy], **tables)
    places, last_places = np.array([place], float), np.array([last_place or place], float)
    return probes.sees(scenes.occupancy(scene).world, 0, np.array([tick]), places, last_places)[0]


def at_bearing(degrees, distance=3):
    return 5 + distance * math.cos(math.radians(degrees)), 5 + distance * math.sin(math.radians(degrees))


def test_a_guard_facing_359_degrees_sees_a_player_at_1():
    assert seen({"facing": 359, "fov": 6}, at_bearing(1))
    assert not seen({"facing": 359, "fov": 6}, at_bearing(3))


def test_range_includes_its_end():
    assert seen({"range": 3}, (8, 5))
    assert not seen({"range": 3}, (8.001, 5))


def test_a_full_circle_has_no_blind_spot():
    assert seen({"fov": 360}, (2, 5))
    assert not seen({"fov": 359}, (2, 5))


@pytest.mark.parametrize("place", [(7, 7), (6.1, 6.1), (7.3, 7.3)])
def test_sight_does_not_pass_between_walls_that_meet_at_a_corner(place):
    assert not seen({"facing": 45}, place, walls=[rect(6, 5, 1, 1), rect(5, 6, 1, 1)])
    assert seen({"facing": 45}, place, walls=[rect(6.001, 5, 1, 0.999), rect(5, 6.001, 0.999, 1)])


def test_a_thin_wall_hides_and_glass_does_not():
    assert not seen({}, (8, 5), walls=[rect(6, 4, 0.001, 2)])
    assert seen({}, (8, 5), walls=[rect(6, 4, 1, 2, see_through=True)])


@pytest.mark.parametrize("depth", [0, 0.005])
def test_a_camera_on_a_wall_sees_out_of_it_and_not_through_it(depth):
    walls = [rect(4, 4, 1 + depth, 2)]
    assert seen({"fov": 360}, (8, 5), walls=walls)
    assert not seen({"fov": 360}, (2, 5), walls=walls)


def test_cover_hides_from_the_cone_but_not_from_close_by():
    zones = [rect(3, 3, 4, 4, kind="cover")]
    assert not seen({}, (6, 5), zones=zones)
    assert seen({}, (7.5, 5), zones=zones)
    assert seen({}, (4.7, 5), zones=zones)


def test_a_wall_hides_even_from_close_by():
    assert not seen({"radius": 2}, (4, 5), walls=[rect(4.5, 4, 0.01, 2)])


def test_a_player_who_steps_over_the_centre_line_is_seen_if_exposed_at_both_ticks():
    step = {"place": (8, 5.1), "last_place": (8, 4.9), "tick": 1}
    assert seen({"fov": 0}, **step)
    assert not seen({"fov": 0, "facing": 180}, **step)
    assert not seen({"fov": 0}, **step, zones=[rect(7, 4, 2, 0.95, kind="cover")])
    assert not seen({"fov": 0}, **step, walls=[rect(6, 4, 0.1, 0.99)])


@pytest.mark.parametrize(("turn_speed", "expected"), [(900, True), (1e6, True), (math.inf, False)])
def test_a_sweep_counts_however_fast_unless_it_is_made_at_once(turn_speed, expected):
    beam = {"fov": 6, "turn_speed": turn_speed, "patrol": [{"wait": 0.1}, {"wait": 0.001}, {"face": 90}]}
    assert seen(beam, at_bearing(45), tick=2) == expected


def test_a_whole_revolution_within_a_tick_counts():
    assert seen({"fov": 0, "turn_speed": 3600, "patrol": [{"face": 180}, {"face": 0}]}, at_bearing(200), tick=1)


@pytest.mark.parametrize("seed", range(30))
def test_random_moving_players_match_the_oracle(seed):
    scene = scenes.random_level(seed)
    world = scenes.occupancy(scene).world
    judge = oracle.Oracle(scene, world.horizon)
    for enemy in range(len(world.enemies)):
        ticks, places, last_places = probes.moving_players(scene, world, enemy, 3000, seed)
        free = probes.off_walls(judge, places, last_places)
        players = ticks[free], places[free], last_places[free]
        found = probes.sees(world, enemy, *players)
        assert not (judge.sees(enemy, *players, -oracle.SLACK) & ~found).any()
        assert not (found & ~judge.sees(enemy, *players, oracle.SLACK)).any()
