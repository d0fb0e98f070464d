"""The verbs of stealth in the window: playing them, editing them, and one enemy alone."""

import os
import random

import pygame
import pytest

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.editor.fields import fields_of, typed_into
from stealthlab.sandbox.window.actions import action_for
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.jobs.verdict import Verdict
from tests import scenes, stealth_levels
from tests.by_hand import level_for_hands
from tests.sandbox.driver import key_events, motion
from tests.sandbox.window.test_mission_modes import hold

TWO = Settings(searches=2, samples=500, attempts=0, style="ghost")


@pytest.fixture(autouse=True)
def _no_proofs(monkeypatch):
    """They take most of the time, and nothing here reads one."""
    monkeypatch.setattr(Verdict, "start", lambda *_: None)


def test_shift_sneaks_past_a_guard_who_hears(open_window):
    driver = open_window(stealth_levels.sharp_ears(), settings=TWO).settle()
    driver.press("P")
    driver.send(pygame.Event(pygame.KEYDOWN, key=pygame.K_LSHIFT, scancode=pygame.KSCAN_LSHIFT, mod=1, unicode=""))
    hold(driver, "Shift+D", 9)
    assert (driver.state.mode.attempt.outcome, driver.state.mode.run.is_clean) == (Outcome.GOAL, True)


@pytest.mark.parametrize(("takeable", "words"), [(True, "Z: take down e1 (1 s)"), (False, "e1 cannot be taken down")])
def test_a_prompt_offers_a_takedown(open_window, takeable, words):
    scene = scenes.room(player={"takedown": 1}, enemies=[{"at": (4, 3), "takedown": takeable}])
    driver = open_window(scene, settings=TWO).settle()
    driver.press("P", "Q")
    mode = driver.state.mode
    assert (mode.scene().prompt, driver.state.notice) == (None, "You have no stone.")
    hold(driver, "D", 0.7)
    assert mode.scene().prompt.words == words
    driver.press("Z")
    assert len(mode.run.actions) == takeable


def test_a_stone_is_aimed_with_the_mouse_and_escape_keeps_it(open_window):
    driver = open_window(stealth_levels.lure(), settings=TWO).settle()
    driver.press("P", "Q", "Esc")
    mode, pixel = driver.state.mode, driver.pixel_of(5, 6)
    driver.click_at(pixel)
    assert mode.attempt.stones == 1
    driver.press("Q")
    driver.send(motion(pixel))
    assert mode.scene().aim.landing == pytest.approx((5, 6), abs=0.05)
    driver.click_at(pixel)
    assert mode.run.actions[["x", "y"]][0].tolist() == pytest.approx((5, 6), abs=0.05)
    assert (mode.attempt.stones, mode.is_aiming) == (0, False)


def test_the_keys_beside_wasd_keep_their_places_on_a_french_keyboard():
    keys = (key_events(typed, place)[0] for typed, place in (("A", "Q"), ("W", "Z")))
    assert [action_for(key, Family.PLAY) for key in keys] == ["throw", "take-down"]


def test_space_time_goes_through_the_enemies_and_back_to_all(open_window):
    driver, shown = open_window(stealth_levels.witness(), settings=TWO).settle(), []
    driver.press("Space", "Y", "L")
    for _ in range(3):
        driver.press("W")
        shown.append((driver.state.mode.scene().alone, driver.picture("view").tobytes()))
    assert ([alone for alone, _ in shown], len({picture for _, picture in shown})) == ([0, 1, None], 3)
    driver.click_at(driver.pixel_of(7, 0.5, driver.state.mode.scene().time))
    assert driver.state.mode.alone == 1


@pytest.mark.parametrize("seed", range(int(os.environ.get("STEALTHLAB_STORMS", 2))))
def test_every_mode_draws_a_level_with_verbs_under_random_input(open_window, seed):
    settings = Settings(searches=2, samples=500, attempts=1, style=("assassin", "explorer")[seed % 2])
    driver, draw = open_window(level_for_hands(seed), settings=settings).settle(), random.Random(seed)
    for keys in (["V", "G"], ["G", "8", "9", "C"], ["T"], ["Y", "W"], ["F3"], ["E", "↑"]):
        driver.press(*keys)
        for share in (0.3, 0.7, 1):
            driver.send(motion(driver.pixel_of(*draw.choice(driver.state.live.level.enemies).at)))
            driver.seek(share * driver.state.mode.length)
    driver.press("P")
    for _ in range(15):
        hold(driver, draw.choice("WSDDD"), 0.5)
        driver.send(*key_events(draw.choice("QQZXJ")), motion(driver.pixel_of(draw.uniform(0, 9), draw.uniform(0, 9))))
    assert (driver.state.dialog, driver.state.mode.attempt.time > 0) == (None, True)


@pytest.fixture
def editing(open_window):
    items, guards = [{"name": "radio", "at": (3, 5)}], [{"at": (6, 3), "type": "listener"}]
    driver = open_window(scenes.room(player={"stones": 1}, items=items, enemies=guards), settings=TWO).settle()
    driver.press("E")
    return driver


def test_handles_set_the_ranges_and_an_items_noise_and_a_wall_can_be_drawn_low(editing):
    editor = editing.state.mode.editor

    def drag(item, words, to):
        editor.select([item])
        (handle,) = (handle for handle in editor.handles if words in handle.tip)
        editing.drag(editing.pixel_of(*handle.at), editing.pixel_of(*to))

    drag(("enemies", 0), "sneak range", (8, 3))
    drag(("enemies", 0), "hearing", (6.1, 3))
    drag(("player",), "throw range", (4, 3))
    drag(("items", 0), "Drag out a noise", (8, 5))
    drag(("items", 0), "set the noise", (6, 5))
    editing.drag(editing.pixel_of(3, 5), editing.pixel_of(2, 5))
    editing.press("B", "Shift+Tab")
    editing.drag(editing.pixel_of(2, 1), editing.pixel_of(3, 2))
    level = editor.draft.level
    assert (level.enemies[0].sneak_range, level.enemies[0].hearing, level.player.throw_range) == (2, 0, 3)
    assert (level.items[0].noise.at, level.items[0].noise.radius, level.walls[0].low) == ((7, 5), 2, True)


def test_the_inspector_shows_a_presets_values_and_sets_every_key_of_the_verbs(editing):
    draft = editing.state.mode.editor.draft

    def typed(item, **texts):
        nonlocal draft
        for label, text in texts.items():
            (field,) = (field for field in fields_of(draft, [item]) if field.label == label.replace("__", "."))
            draft = draft.changed(typed_into(draft, field, text))

    rows = {field.label: (field.shown, field.from_type) for field in fields_of(draft, [("enemies", 0)])}
    assert (rows["hearing"], rows["linger"], "finds_bodies" in rows) == (("2.5", "listener"), ("3", ""), True)
    guard = {"forget": 2, "sneak_range": 1, "hearing": 3, "curious": 0.5, "reacts": "turn", "linger": 1, "hurry": 4}
    player = {"sneak_speed": 1, "takedown": 2, "stones": 3, "throw_range": 4, "stone_noise": 6, "fight_noise": 7}
    typed(("enemies", 0), notice="0.2, 1", **{key: str(value) for key, value in guard.items()})
    typed(("player",), **{key: str(value) for key, value in player.items()})
    typed(("items", 0), stones="2", noise__radius="4")
    level = draft.level
    assert level.enemies[0].model_dump(include={*guard, "notice"}) == guard | {"notice": (0.2, 1)}
    assert level.player.model_dump(include={*player}) == player
    assert (level.items[0].stones, level.items[0].noise.at, level.items[0].noise.radius) == (2, (3, 5), 4)
    typed(("items", 0), noise__at="")
    assert draft.level.items[0].noise is None
