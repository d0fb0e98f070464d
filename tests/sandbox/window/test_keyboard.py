"""Keyboards that are not American."""

import pytest

from stealthlab.engine.level.file import load_level
from stealthlab.sandbox.window.actions import action_for, actions_of
from stealthlab.sandbox.window.controls import Family
from stealthlab.sandbox.window.ui.keyboard import in_latin
from tests import scenes
from tests.sandbox.driver import key_events, level_path

PLACES = "QWERTYUIOP[]ASDFGHJKLZXCVBNM,."
LAYOUTS = {
    "russian": "йцукенгшщзхъфывапролдячсмитьбю",
    "greek": ";ςερτυθιοπ[]ασδφγηξκλζχψωβνμ,.",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("family", Family)
def test_in_another_alphabet_every_hotkey_is_in_its_us_place(driver, layout, family):
    letters, wanted, found = dict(zip(PLACES, LAYOUTS[layout], strict=True)), {}, {}
    for name, action in actions_of(family).items():
        for key in action.keys:
            held, plus, place = key.rpartition("+")
            if place in letters:
                wanted[key] = name
                found[key] = action_for(in_latin(key_events(held + plus + letters[place], place)[0]), family)
    assert found == wanted and found["Ctrl+S"] == "save"


@pytest.mark.parametrize(("key", "place", "name"), [("Ctrl+Z", "Y", "undo"), ("Ctrl+A", "Q", "select-all")])
def test_a_latin_letter_keeps_its_hotkey_wherever_it_lies(driver, key, place, name):
    assert action_for(in_latin(key_events(key, place)[0]), Family.EDIT) == name


def test_a_field_takes_russian_letters_and_shortcuts(open_window, tmp_path):
    driver = open_window(path := level_path(tmp_path, scenes.room())).settle()
    driver.press("E")
    driver.click("field-name")
    for key, place in (("ж", ";"), ("Ctrl+ф", "A"), ("д", "L"), ("ы", "S"), ("м", "V"), ("Ctrl+ы", "S")):
        driver.send(*key_events(key, place))
    assert load_level(path).level.name == "дым"


@pytest.mark.parametrize("keys", ["WASD", "ZQSD", ",AOE", "цфыв"], ids=["us", "french", "dvorak", "russian"])
def test_the_player_moves_by_the_keys_places(open_window, keys):
    driver = open_window(scenes.room(start=(3, 3))).settle()
    driver.press("P")
    attempt, headings = driver.state.mode.attempt, []
    for key, place in zip(keys, "WASD", strict=True):
        before, (down, *_, up) = attempt.place, key_events(key, place)
        driver.send(down, seconds=0.2)
        driver.send(up)
        headings.append(tuple(round((now - then) / 0.7) for now, then in zip(attempt.place, before, strict=True)))
    assert headings == [(0, -1), (-1, 0), (0, 1), (1, 0)]
