"""A mission in the window."""

import pytest

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.sandbox.window.panels.lanes import MOST_LANES
from tests import missions, scenes
from tests.sandbox.driver import key_events, motion, wheel


def hold(driver, key, seconds):
    down, *_, up = key_events(key)
    driver.send(down)
    driver.send(seconds=seconds)
    driver.send(up)


def test_the_prompt_says_what_a_door_needs_and_one_key_does_the_rest(open_window, tmp_path, monkeypatch):
    monkeypatch.setenv("STEALTHLAB_STATE", str(tmp_path / "state"))
    driver = open_window(missions.key_and_door(key_at=(0.3, 2))).settle()
    driver.press("P", "X")
    mode = driver.state.mode
    assert (mode.scene().prompt, driver.state.notice) == (None, "Nothing is in reach.")
    for key, words in (("D", "hatch needs card"), ("A", "X: take card"), ("D", "X: open hatch (0.5 s)")):
        hold(driver, key, 3)
        assert mode.scene().prompt.words == words
        driver.press("X")
    assert mode.scene().prompt is None
    hold(driver, "D", 3)
    assert mode.attempt.outcome == Outcome.GOAL


def test_the_heat_maps_go_through_the_legs_and_back_to_all(open_window):
    driver, seen = open_window(missions.heist()).settle(), {}
    for _ in range(4):
        driver.press("Q")
        (layer,) = driver.state.mode.scene().heat
        seen[layer.leg] = layer.counts
    assert list(seen) == ["loot", "duct", "goal", None]
    assert not seen["goal"][:, 32:].any()
    assert seen["loot"][:, 32:].any()


def test_the_list_and_the_tooltips_name_the_things(open_window, words_in):
    driver = open_window(missions.heist()).settle()
    assert "loot, duct" in words_in(driver)
    assert driver.hover(driver.pixel_of(13, 1)) == ["duct", "A one-way passage: it takes 3 s"]
    assert driver.hover(driver.pixel_of(7.1, 3.7)) == ["A wall", "There while: loot"]


def test_nobody_passes_the_cells_under_a_passage(open_window):
    walls = [scenes.rect(6, 0, 4, 4)]
    driver = open_window(
        missions.corridor(walls=walls, passages=[{"name": "duct", "ends": [(5, 2), (11, 2)]}])
    ).settle()
    listing = driver.state.mode.listing
    assert listing.reached.any()
    assert not listing.deeds_in((7, 0, 8, 4))["Pass"].any()


def test_many_lanes_scroll_and_a_plain_level_starts_with_none(open_window):
    guards = [{"at": (1 + index / 20, 0.2), "facing": 270, "range": 0.1, "radius": 0} for index in range(200)]
    driver = open_window(missions.heist() | {"enemies": guards}).settle()
    assert [zone.tip[0] for zone in driver.zones("lane")] == [f"e{number + 1}" for number in range(MOST_LANES)]
    driver.send(motion(driver.rect("lanes-rail").center), wheel(-100))
    assert driver.zones("lane")[-1].tip[0] == "e200"
    assert open_window(scenes.outpost()).settle().zones("lane") == []


@pytest.mark.parametrize("seed", range(4))
def test_every_mode_draws_a_mission_from_start_to_end(open_window, seed):
    driver = open_window(missions.random_mission(seed)).settle()
    for keys in (["V"], ["Q", "C"], ["T", "B", "B", "B"], ["Y"], ["F3"], ["E"]):
        driver.press(*keys)
        for share in (0, 0.3, 0.7, 1):
            driver.seek(share * driver.state.mode.length)
        assert driver.state.dialog is None
