"""Playing a survivor in the window, and its questions under the Director."""

import math

import numpy as np
import pygame
import pytest

from stealthlab.engine.horde.entities import Role
from stealthlab.engine.level.draft import Put
from stealthlab.planner.settings import RunSettings
from stealthlab.sandbox.window.modes.director import DirectorMode
from stealthlab.sandbox.window.modes.survivor import SurvivorMode
from tests import scenes
from tests.sandbox.driver import button, key_events, motion

SCRIPT = [{"kind": "witch", "at": (24, 8)}]
LEVEL = scenes.corridor(40, director={"script": SCRIPT, "team": 2}, expect={"wipes": (0.9, 1)})


@pytest.fixture
def driver(open_window):
    return open_window(LEVEL, runs=RunSettings()).settle()


def walk(driver, seconds):
    down, *_, up = key_events("D")
    driver.send(down)
    for _ in range(round(10 * seconds)):
        driver.state.update(0.1)
    driver.send(up)


def test_a_person_moves_aims_and_fires_and_sees_only_what_the_team_does(driver, words_in):
    driver.press("P")
    mode = driver.state.mode
    driver.send(seconds=0.1)
    assert type(mode) is SurvivorMode and mode.position == 0
    walk(driver, 1)
    x, y = mode.moment.team[["x", "y"]][0].tolist()
    assert x == pytest.approx(7.3, abs=0.5)
    driver.send(motion(target := driver.pixel_of(x + 8, y + 2)))
    driver.send(button(pygame.MOUSEBUTTONDOWN, target), button(pygame.MOUSEBUTTONUP, target), seconds=0.1)
    assert mode.moment.kits["loaded"][0] == 49 and mode.moment.team["facing"][0] == pytest.approx(
        math.atan(1 / 4), abs=0.05
    )
    driver.send(button(pygame.MOUSEBUTTONDOWN, target, pygame.BUTTON_RIGHT), seconds=0.1)
    assert mode.recording.simulation.team["ready"][0] > mode.position
    assert Role.WITCH in mode.moment.bodies["role"] and Role.WITCH not in mode.scene().run.moment.bodies["role"]
    assert "witch" not in words_in(driver).lower()


def test_the_run_is_scrubbed_with_the_reasons_saved_and_opened_again(driver, words_in, tmp_path):
    driver.press("P")
    walk(driver, 2)
    driver.press("Enter", "End")
    mode, log = driver.state.mode, driver.state.mode.recording.log
    end = mode.moment.team.copy()
    assert type(mode) is DirectorMode and "Witch: the script has one here" in words_in(driver)
    driver.press("F5", "P", "N")  # whose new seed must not be saved with the earlier run
    driver.click("director")
    driver.press("K")
    driver.drop(tmp_path / "level-run-1")
    driver.press("End")
    assert mode.recording.log is not log and mode.recording.log == log and np.array_equal(mode.moment.team, end)
    assert "Your run" in words_in(driver) and "no longer" not in driver.state.notice


def test_the_questions_play_the_director(driver, words_in):
    state = driver.state
    state.live.workers = 1
    driver.press("F2", "Enter")
    assert "Nothing has changed" in state.notice
    state.live.document.commit(state.live.document.draft.changed([Put(("director", "team"), 1)]))
    driver.settle().press("Enter")
    assert "from the saved level beyond noise" in words_in(driver) and driver.zones("charts")
    driver.press("Tab", "Enter")
    assert "1 of 1 expectation failed" in words_in(driver)
    driver.press("Tab", "↓", "Enter")
    assert [side.variant.level.director.pacing for side in state.mode.slot.value.sides] == ["adaptive", "timed", "off"]
    driver.press("Tab", "Enter")
    assert "leaves no pacing to compare" in words_in(driver)
