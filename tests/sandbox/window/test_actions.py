"""Every action has a hotkey and a visible control, and the two do the same."""

import random
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

from stealthlab.sandbox.window.actions import ACTIONS, action_for, actions_of
from stealthlab.sandbox.window.controls import Family, Menu
from stealthlab.sandbox.window.state import Dialog
from tests import missions, scenes, stealth_levels
from tests.maps import NO_WALLS, tmx
from tests.sandbox.driver import key_events, remove_output

LEVELS = {"leg": missions.heist, "takedowns": stealth_levels.turned_back, "noise": stealth_levels.lure}
KEYS_BEFORE = {
    "playthrough": ["C"],
    "fit": ["+"],
    "unfilter": ["X"],
    "seed": ["Tab", "Tab"],
    "style": ["Tab", "Tab"],
    "replay": ["T", "L"],
    "alone": ["Y"],
    **{name: ["T", "→"] for name in ("fight", "death", "pickup", "solution", "colour")},
}
TABS = (
    "return",
    "ending",
    "shown",
    "deed",
    "colour",
    "style",
    "page",
    "option",
    "snap",
    "question",
    "showing",
)  # the key goes from the first tab to the second


def prepared(open_window, name):
    """A window in which the action has something to change."""
    level = tmx(Path(), NO_WALLS) if name == "map" else LEVELS.get(name, scenes.outpost)()
    driver = open_window(level).settle()
    driver.press("Space", "↓")
    driver.seek(1.0)
    if name == "deed":
        driver.click_at(driver.pixel_of(1.1, 4.1))
    driver.press(*KEYS_BEFORE.get(name, ()))
    random.seed(0)  # for the new seed
    return driver


@pytest.mark.parametrize(
    "name", [name for name in actions_of(Family.SEARCH) if name != "cancel"]
)  # test_background.py has that one
def test_the_key_changes_the_picture_and_the_control_does_the_same(open_window, tmp_path, name):
    by_key = prepared(open_window, name)
    before = by_key.picture()
    by_key.press(ACTIONS[name].keys[0])
    after = by_key.picture()
    assert not np.array_equal(before, after)

    remove_output(tmp_path)
    by_click = prepared(open_window, name)
    by_click.click(name, int(name in TABS))
    assert np.array_equal(by_click.picture(), after)


MAKING_KEYS_BEFORE = {"select": ["B"], "finish": ["B"], "redo": ["Ctrl+Z"], "option": ["Shift+I"]}


def prepared_to_edit(open_window, name):
    """With one edit made, and an enemy selected."""
    driver = open_window(scenes.room(enemies=[{"at": (5, 1)}])).settle()
    driver.press("E")
    driver.drag(driver.pixel_of(5, 1), driver.pixel_of(6, 1))
    driver.press(*MAKING_KEYS_BEFORE.get(name, ()))
    return driver


def prepared_to_play(open_window, name):
    """Part of the way to the goal, or there if the action needs that."""
    items = [{"name": "coin", "at": (2.1, 3)}] * (name == "use")
    guards = [{"at": (2.8, 3), "range": 1, "sneak_range": 0.5}] * (name in ("sneak", "take-down", "throw"))
    player = {"takedown": 1, "stones": 1} if guards else {}
    driver = open_window(scenes.room(goal=(4, 3), player=player, items=items, enemies=guards)).settle()
    driver.press("P")
    down, *_, up = key_events("D")
    driver.send(down)
    driver.send(seconds=1.0 if name in ("keep", "rewatch") else 0.3)
    driver.send(up)
    return driver.settle()


def prepared_to_ask(open_window, name):
    """On the proof's page, or on that of the guards if the action needs a study."""
    driver = open_window(scenes.room(enemies=[{"at": (5, 1)}])).settle()
    driver.press("F2", *["Tab"] * 3 * (name == "work-out"))
    return driver


@pytest.mark.parametrize(
    ("prepare", "name"),
    [
        (prepare, name)
        for prepare, family in (
            (prepared_to_edit, Family.EDIT),
            (prepared_to_play, Family.PLAY),
            (prepared_to_ask, Family.QUESTIONS),
        )
        for name in actions_of(family)
        if name not in actions_of(Family.SEARCH)
    ],
)
def test_so_do_the_keys_and_controls_for_editing_playing_and_asking(open_window, tmp_path, monkeypatch, prepare, name):
    pictures = []
    for by_key in (True, False):
        remove_output(tmp_path)
        monkeypatch.setenv("STEALTHLAB_STATE", str(tmp_path / "state"))
        driver = prepare(open_window, name)
        before = driver.picture()
        driver.press(ACTIONS[name].keys[0]) if by_key else driver.click(name, int(name in TABS))
        pictures.append(driver.picture())
        assert not np.array_equal(before, pictures[-1])
    assert np.array_equal(*pictures)


@pytest.mark.parametrize("family", Family)
def test_no_key_has_two_meanings(family):
    keys = [(key, name) for name, action in actions_of(family).items() for key in action.keys]
    assert len(dict(keys)) == len(keys)
    assert all(action_for(key_events(key)[0], family) == name for key, name in keys)


def test_a_held_key_repeats_a_step_but_not_a_toggle(driver):
    driver.send(*[key_events("→")[0]] * 4, *[key_events("2")[0]] * 4)
    assert driver.state.controls.time == pytest.approx(4 * driver.state.live.level.grid.tick)
    assert "player-deaths" in driver.state.mode.heat.shown


def test_a_dialog_blocks_hotkeys_until_escape(driver):
    before = driver.picture()
    driver.press("F1", "T", "3")
    assert driver.state.dialog == Dialog.HELP
    driver.press("Esc")
    assert np.array_equal(driver.picture(), before)


def test_a_menu_closes_on_escape_a_click_elsewhere_or_a_hotkey_which_then_acts(driver):
    state, before = driver.state, driver.picture()
    for close in (lambda: driver.press("Esc"), lambda: driver.click_at(driver.pixel_of(1.1, 4.1))):
        driver.click(Menu.FILE)
        driver.click(Menu.VIEW)
        assert state.dialog == Menu.VIEW
        close()
        assert np.array_equal(driver.picture(), before)
    driver.click(Menu.MODES)
    driver.press("E")
    assert (state.dialog, state.mode.family) == (None, Family.EDIT)


@pytest.mark.parametrize(("keys", "words"), [(["U"], "Click a cell"), (["T", "Enter"], "Click a node")])
def test_a_key_that_cannot_act_yet_says_what_it_needs(driver, keys, words):
    driver.press(*keys)
    assert words in driver.state.notice


def test_typing_in_a_field_fires_no_hotkey(driver):
    state, mode = driver.state, driver.state.mode
    driver.press("Tab", "Tab")
    driver.click("seed-field")
    driver.press("2", "3", "T", "Backspace", "0", "Enter")
    assert (state.live.results.summary["seed"], state.mode.heat.shown, state.mode) == (230, {"movement"}, mode)
    driver.press("2")
    assert "player-deaths" in state.mode.heat.shown


@pytest.mark.parametrize(("keys", "words"), [("X", "not a whole number"), ("0", "from 1 to"), ("9" * 12, "from 1 to")])
def test_a_bad_number_is_refused_and_the_results_stay(driver, keys, words):
    results = driver.state.live.results
    driver.press("Tab", "Tab")
    driver.click("searches-field")
    driver.press(*keys, "Enter")
    assert words in driver.state.notice
    assert driver.state.live.results is results


def test_f12_saves_what_is_shown_and_overwrites_nothing(driver, tmp_path):
    (tmp_path / "level-1.png").write_text("someone's own")
    shown = driver.picture()
    driver.press("F12")
    assert np.array_equal(np.asarray(Image.open(tmp_path / "level-2.png")).swapaxes(0, 1), shown)
    assert (tmp_path / "level-1.png").read_text() == "someone's own"


def test_paused_and_untouched_the_loop_draws_no_frames(driver, monkeypatch):
    def frames_drawn():
        frames.clear()
        pygame.time.set_timer(pygame.QUIT, 600, loops=1)
        driver.window.running = True
        driver.window.run()
        return frames

    frames, step = [], driver.window.step
    monkeypatch.setattr(driver.window, "step", lambda events, seconds: (frames.append(events), step(events, seconds)))
    assert [[event.type for event in events] for events in frames_drawn()] == [[pygame.QUIT]]
    driver.press("Space")
    assert [] in frames_drawn()
