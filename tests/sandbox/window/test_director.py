"""The window under the Director."""

import json
import random

import numpy as np
import pytest

from stealthlab.engine.horde.entities import Role
from stealthlab.planner.settings import RunSettings
from stealthlab.sandbox.cli.app import main
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.actions import ACTIONS, actions_of
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs import analysis
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from stealthlab.sandbox.window.state import Dialog
from tests import scenes
from tests.maps import NO_WALLS, tmx
from tests.sandbox.driver import count_of, motion, remove_output, wheel

KEYS_BEFORE = {
    "difficulty": ["Tab", "Tab"],
    "restart": ["Tab", "Tab"],
    "freeze": ["Tab", "Tab"],
    "keep-run": ["Tab", "Tab"],
    "previous": ["↓"],
    "no-heat": ["1"],
}
CONTROL = {"difficulty": 2, "page": 1}  # which of its tabs the key goes to
ELSEWHERE = ("cancel", "director")  # they change nothing once the Director is playing


@pytest.fixture
def open_director(open_window):
    """The clinic, paused 25 s in."""

    def opened(level="clinic"):
        driver = open_window(level, runs=RunSettings()).settle()
        driver.press("Space")
        driver.seek(25)
        return driver

    return opened


@pytest.mark.parametrize("name", [name for name in actions_of(Family.DIRECTOR) if name not in ELSEWHERE])
def test_the_key_changes_the_picture_and_the_control_does_the_same(open_director, tmp_path, name):
    pictures = []
    for by_key in (True, False):
        remove_output(tmp_path)
        driver = open_director(tmx(tmp_path, NO_WALLS) if name == "map" else "clinic")
        driver.press(*KEYS_BEFORE.get(name, ()))
        before = driver.picture()
        random.seed(0)
        driver.press(ACTIONS[name].keys[0]) if by_key else driver.click(name, CONTROL.get(name, 0))
        pictures.append(driver.picture())
        assert not np.array_equal(before, pictures[-1])
    assert np.array_equal(*pictures)


def test_a_mode_switch_reaches_it_from_any_level_and_back(driver):
    searched = driver.picture("view")
    driver.press("A")
    driver.seek(2)
    assert (driver.state.mode.moment.bodies["role"][:4] == Role.SURVIVOR).all()
    driver.press("V", "F")
    assert np.array_equal(driver.picture("view"), searched)


def test_no_search_runs_until_one_is_asked_for(open_director, monkeypatch):
    searched, analyze = [], analysis.analyze
    monkeypatch.setattr(analysis, "analyze", lambda *given, **named: searched.append(1) or analyze(*given, **named))
    driver = open_director()
    assert not searched
    driver.press("V")
    assert searched and driver.state.live.results


def test_scrubbing_back_shows_the_same_picture(open_director):
    driver = open_director()
    before = driver.picture("view")
    driver.seek(40)
    assert not np.array_equal(driver.picture("view"), before)
    track = driver.rect("timeline")
    driver.drag(track.center, (track.left + 20, track.centery))
    assert driver.state.mode.position < 2
    driver.seek(25)
    assert np.array_equal(driver.picture("view"), before)


def test_it_plays_at_the_speed_chosen_and_the_camera_follows(open_director):
    driver = open_director("downtown")
    mode = driver.state.mode
    driver.press("Space", ".")
    driver.send(seconds=0.1)
    driver.settle()
    assert mode.position == pytest.approx(25.2)
    for time in (5, 100, 150):
        driver.seek(time)
        team = mode.moment.bodies[:4]
        assert driver.rect("view").collidepoint(driver.pixel_of(team["x"].mean(), team["y"].mean()))
        assert not driver.rect("view").contains(
            *driver.pixel_of(0, 0), *np.multiply(driver.state.live.level.size, driver.state.controls.view.camera.scale)
        )


def test_the_feed_explains_each_decision_once_it_is_made(open_director):
    driver = open_director()
    driver.press("End")
    mode = driver.state.mode
    mob = next(event for event in mode.recording.log if event["event"] == "mob")
    told = f"mob of {mob['size']} from "
    assert mode.past_feed[-1][1].startswith("the team ")
    driver.seek(mob["t"] - 0.25)
    assert not any(line.startswith("mob of") for _, line in mode.past_feed)
    driver.seek(mob["t"])
    assert any(line.startswith(told) for _, line in mode.past_feed)
    assert count_of(driver.picture("view"), COLOURS.mob) > 0  # the ring around where it appears


def test_hovering_an_area_shows_the_papers_table(open_director):
    driver = open_director()
    driver.seek(0)
    driver.send(motion(driver.rect("view").center), wheel(5))
    arena = driver.state.mode.job.arena
    area = arena.start["area"][0]
    corner = np.array([arena.mesh.areas[axis][area] for axis in "xy"]) - (0.6, 0.6)
    tip = driver.hover(driver.pixel_of(*corner))
    adjacent = sorted({int(other) for pair in arena.neighbours if area in pair for other in pair} - {area})
    assert tip[:3] == [f"Area {area}", "Visible: yes", "Visited: yes"]
    assert tip[3:5] == [f"Adjacent areas: {', '.join(map(str, adjacent))}", "Survivors inside: 1, 2, 3, 4"]
    driver.press("F")
    assert driver.hover(driver.pixel_of(66, 26))[1:3] == ["Visible: no", "Visited: no"]


def test_saved_runs_open_with_their_heat_maps_and_the_window_plays_the_same_runs(driver, tmp_path):
    assert (
        main(["direct", "clinic", "--runs", "2", "--seed", "5", "--skill", "0.7", "--workers", "1", "--out", "r"]) == 0
    )
    logged = [json.loads(line) for line in (tmp_path / "r/events.jsonl").read_text().splitlines()]
    driver.drop(tmp_path / "r")
    mode = driver.state.mode
    assert isinstance(mode, DirectorMode)
    driver.press("0", "4", "Tab")
    (layer,) = mode.scene().heat
    assert layer.counts.sum() == sum(event["event"] == "spawn" for event in logged)
    assert driver.zones("Wipe rate")
    driver.press("↓", "End")
    assert [{"run": 1, **event} for event in mode.recording.log] == [event for event in logged if event["run"] == 1]


def test_opening_saved_searches_leaves_the_director(open_director, tmp_path):
    assert main(["analyze", "simple-weak-enemy", "--searches", "5", "--out", "s"]) == 0
    driver = open_director()
    driver.drop(tmp_path / "s")
    assert type(driver.state.mode) is PlaythroughMode and driver.state.live.results.summary["searches"] == 5


def test_a_safe_room_that_cannot_be_reached_is_an_error_with_its_place(open_window):
    driver = open_window(scenes.room(walls=[scenes.rect(5, 0, 1, 6)])).settle()
    driver.press("A")
    assert driver.state.dialog == Dialog.ERROR and "goal.at: the safe room at (9, 3)" in driver.state.error
    driver.press("Esc", "Space", "→", "End", "↓", "D", "M", "1", "Tab", "Tab")
    assert driver.state.mode.recording is None


@pytest.mark.parametrize("size", [(1024, 640), (3840, 2160)])
def test_every_control_is_inside_the_window_and_clear_of_the_others(open_director, size):
    driver = open_director()
    driver.resize(size)
    for _ in range(3):
        controls = [zone.rect for zone in driver.window.ui.zones if zone.name in ACTIONS]
        assert all(driver.window.screen.get_rect().contains(rect) for rect in controls)
        assert all(rect.collidelistall(controls) == [index] for index, rect in enumerate(controls))
        driver.press("Tab")
