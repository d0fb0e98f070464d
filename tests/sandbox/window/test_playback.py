"""Watching playthroughs, and moving the view."""

import math

import numpy as np
import pygame
import pytest

from stealthlab.engine.play.replay import moment_of
from stealthlab.planner.results.heat import Heat
from stealthlab.sandbox.draw.scene import Painter
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.controls import Menu
from tests.sandbox.driver import count_of, motion, wheel


def play_one(driver, wanted):
    run = next(run for run in driver.state.live.results.listing.runs if run.outcome == 0 and wanted(run))
    driver.press("0")
    driver.state.mode.play(run)
    return run


def first_gap(driver, run):
    """Metres between the player and the enemy as the first fight begins."""
    moment = moment_of(driver.state.live.results.occupancy, run.fights["start"][0], run)
    return math.dist(moment.player[:2], moment.poses[["x", "y"]][moment.fighting[0]].tolist())


def around(driver, place, reach=3):
    x, y = map(round, driver.pixel_of(*place))
    return driver.picture()[x - reach : x + reach + 1, y - reach : y + reach + 1]


def test_the_red_segment_is_there_during_a_fight_and_gone_after_it(driver):
    run = play_one(driver, lambda run: len(run.fights) == 1 and first_gap(driver, run) > 2)
    start, end, enemy = run.fights[["start", "end", "subject"]][0].tolist()
    driver.seek(start - 0.1)
    assert count_of(driver.picture("view"), COLOURS.fight) == 0
    driver.seek((start + end) / 2)
    moment = driver.state.mode.scene().moment
    stands = moment.poses[["x", "y"]][enemy].tolist()
    assert count_of(around(driver, np.mean([stands, moment.player[:2]], axis=0)), COLOURS.fight) > 0
    driver.seek(end + 0.05)
    assert count_of(driver.picture("view"), COLOURS.fight) == 0
    assert count_of(around(driver, stands), COLOURS.fallen) > 0


def test_a_fight_at_close_quarters_shows_red_too(driver):
    run = play_one(driver, lambda run: len(run.fights) and first_gap(driver, run) < 0.75)
    driver.seek(run.fights["start"][0] + 0.1)
    assert count_of(driver.picture("view"), COLOURS.fight) > 50


def test_a_pack_vanishes_when_it_is_taken(driver):
    time, pack = play_one(driver, lambda run: len(run.pickups)).pickups[["start", "subject"]][0].tolist()
    place = driver.state.live.level.health_packs[pack].at
    driver.seek(0)
    assert count_of(around(driver, place, 15), COLOURS.pack) > 0
    driver.press("End")
    assert driver.state.controls.time > time
    assert count_of(around(driver, place, 15), COLOURS.pack) == 0


@pytest.mark.parametrize("keys", [["V"], ["C"], ["V", "I", "2", "G"]])
def test_stepping_back_and_then_forward_restores_the_picture(driver, keys):
    driver.press(*keys)
    driver.seek(2.0)
    driver.press("→")
    before, view = driver.picture(), driver.picture("view")
    driver.press(*"←←←")
    assert not np.array_equal(driver.picture("view"), view)
    driver.press(*"→→→")
    assert np.array_equal(driver.picture(), before)


def test_speed_runs_from_a_quarter_to_32_and_pausing_stops_time(driver):
    driver.send(seconds=0.1)
    assert driver.state.controls.time == 0
    for key, speed in ((",", 0.25), (".", 32)):
        driver.press(*key * 9, "Home", "Space")
        driver.send(seconds=0.1)
        assert driver.state.controls.time == pytest.approx(0.1 * speed)


def test_the_timeline_scrubs_both_ways(driver):
    track, length = driver.rect("timeline"), driver.state.mode.length
    driver.drag(track.center, track.move(500, 0).midright)
    assert driver.state.controls.time == length
    driver.drag(track.move(-2, 0).midright, track.center)
    assert driver.state.controls.time == pytest.approx(length / 2, rel=0.01)


def test_t_alpha_limits_a_heat_map_to_the_time_around_the_timeline(driver):
    driver.press("I")
    driver.seek(3.0)
    driver.click(Menu.HEAT)
    slider, maps = driver.rect("alpha"), driver.state.live.results.maps
    driver.drag(slider.center, slider.midleft)
    (layer,) = driver.state.mode.scene().heat
    assert np.array_equal(layer.counts, maps.counts(Heat.MOVEMENT, (2.5, 3.5)))
    assert 0 < layer.counts.sum() < maps.counts(Heat.MOVEMENT).sum()


@pytest.mark.parametrize("key", ["V", "Y"])
@pytest.mark.parametrize("clicks", [3, -3, 200, -200])
def test_zoom_keeps_the_point_under_the_cursor(driver, key, clicks):
    driver.press(key)
    pixel, scale = tuple(map(round, driver.pixel_of(11, 2))), driver.state.controls.view.camera.scale
    place = driver.state.controls.view.camera.floor_at(np.subtract(pixel, driver.rect("view").topleft))
    driver.send(motion(pixel), wheel(clicks))
    assert np.sign(driver.state.controls.view.camera.scale - scale) == np.sign(clicks)
    assert driver.pixel_of(*place) == pytest.approx(pixel)


@pytest.mark.parametrize("which", [pygame.BUTTON_LEFT, pygame.BUTTON_RIGHT])
def test_dragging_pans_without_clicking_and_fit_undoes_it(driver, which):
    before, (x, y) = driver.picture(), map(round, driver.pixel_of(5, 5))
    driver.drag((x, y), (x + 90, y - 40), which)
    assert driver.pixel_of(5, 5) == pytest.approx((x + 90, y - 40), abs=0.51)
    driver.press("F")
    assert np.array_equal(driver.picture(), before)


def test_hovering_tells_what_a_thing_is(driver):
    brute = driver.hover(driver.pixel_of(11, 7.5))
    assert brute[:2] == ["brute", "Health 80 of 80, attack 11 a second"]
    assert driver.hover(driver.pixel_of(4, 4)) == ["A wall"]
    assert driver.hover(driver.pixel_of(5, 7.5))[1] == "Heals 15"
    counts = driver.state.live.results.maps.counts(Heat.MOVEMENT)
    assert f"Movement: {counts[16, 7]}" in driver.hover(driver.pixel_of(1.875, 4.125))
    assert not any(line.startswith("Enemy deaths") for line in driver.window.tooltip)  # none here, and its map is off
    assert driver.hover(driver.rect("tree").center)[1] == "Key: T"


def test_walls_that_are_kept_through_a_pan_are_where_fresh_ones_would_be(driver):
    driver.press(*"+++")
    x, y = driver.rect("view").center
    for dx, dy in ((30, 10), (40, -25), (-300, 0), (420, 90), (300, 0)):
        driver.drag((x, y), (x + dx, y + dy))
        kept = driver.picture("view")
        fresh = Painter(driver.state.live.level).paint(driver.state.mode.scene(), driver.state.controls.view.camera, 1)
        is_wall = [(picture == COLOURS.wall[:3]).all(axis=-1) for picture in (kept, pygame.surfarray.array3d(fresh))]
        assert is_wall[0].any()
        assert np.array_equal(*is_wall)
