"""Every control can be reached, at every size."""

from itertools import combinations

import pytest

from stealthlab.sandbox.window.actions import ACTIONS
from stealthlab.sandbox.window.controls import Menu
from stealthlab.sandbox.window.panels.floating import draw_dialog
from stealthlab.sandbox.window.screen import layout_of
from stealthlab.sandbox.window.state import Dialog
from stealthlab.sandbox.window.ui.widgets import BODY, Ui
from tests import missions, scenes
from tests.maps import NO_WALLS, tmx

AREAS = ("rows", "veil", "dialog")  # these lie under controls on purpose


def controls_of(driver):
    """Those that the pointer can reach: under a dialog's veil it reaches none."""
    zones = driver.window.ui.zones
    veil = max((index for index, zone in enumerate(zones) if zone.name == "veil"), default=0)
    return [zone for zone in zones[veil:] if zone.name not in AREAS]


def names_once_checked(driver):
    """A mission's choice of leg floats over the view, and so does a map's button."""
    controls = controls_of(driver)
    assert [zone.name for zone in controls if not driver.window.screen.get_rect().contains(zone.rect)] == []
    overlaps = [(a.name, b.name) for a, b in combinations(controls, 2) if a.rect.colliderect(b.rect)]
    assert [pair for pair in overlaps if pair not in (("view", "leg"), ("view", "map"))] == []
    return {zone.name for zone in controls}


@pytest.mark.parametrize("size", [(1024, 640), (1280, 800), (1024, 2160), (3840, 640), (3840, 2160)])
def test_no_control_is_outside_the_window_or_over_another(open_window, tmp_path, size):
    driver, seen = open_window(scenes.outpost(), size=size).settle(), set()
    driver.click_at(driver.pixel_of(1.1, 4.1))
    directed = "A", "Tab", "Tab", "F2", "P"
    questions = "F2", "↓", "Tab", "Tab", "Enter", "Tab", "Enter", "Tab", "Tab", "Tab", "Enter", "Esc"
    for key in (
        "Space",
        "Tab",
        "Tab",
        "T",
        "L",
        *directed,
        "V",
        *questions,
        "P",
        "E",
        "↑",
        "W",
        "Shift+I",
        "?",
        "O",
    ):
        driver.press(key)
        seen |= names_once_checked(driver)
    driver.press("Esc", "V")
    for menu in Menu:
        driver.click(menu)
        seen |= names_once_checked(driver)
        driver.press("Esc")
    verbs = scenes.room(player={"takedown": 1, "stones": 1}, enemies=[{"at": (5, 0.5), "range": 1, "hearing": 1}])
    driver = open_window(verbs, size=size).settle()
    for key in ("Space", "I", "F3", "Y", "P"):
        driver.press(key)
        seen |= names_once_checked(driver)
    driver = open_window(missions.looped_camera(), size=size).settle()
    for key in ("Space", "T", "P"):
        driver.press(key)
        seen |= names_once_checked(driver)
    driver = open_window(tmx(tmp_path, NO_WALLS), size=size).settle()
    driver.press("F6")
    seen |= names_once_checked(driver)
    assert set(ACTIONS) - seen == {"cancel"}  # which stands in the place of "search" while there is one


def test_the_first_screen_offers_watching_the_tree_and_heat_maps(driver):
    top = driver.rect("view").top
    offered = {zone.name for zone in driver.window.ui.zones if zone.rect.bottom <= top}
    assert offered == {"playthrough", "tree", *driver.state.mode.heat.kinds, *Menu, "help"}


def test_the_help_sheet_fits_the_smallest_window_in_every_mode(open_window, tmp_path, monkeypatch):
    written, text = [], Ui.text

    def write(ui, words, at, size=BODY, *rest, **keys):
        rect = text(ui, words, at, size, *rest, **keys)
        written.append((words, ui.pixels(rect), ui.width_of(words, size) > keys.get("most", 1e6)))
        return rect

    driver = open_window(tmx(tmp_path, NO_WALLS), size=(1024, 640)).settle()
    monkeypatch.setattr(Ui, "text", write)
    for mode in {mode.family: mode for mode in driver.state.modes}.values():
        ui, window = driver.window.ui, layout_of((1024, 640), 1).window
        with monkeypatch.context() as patch:
            patch.setattr(driver.state, "mode", mode)
            written.clear()
            draw_dialog(ui, Dialog.HELP, window)
        card = next(zone.rect for zone in reversed(ui.zones) if zone.name == "dialog")
        assert driver.window.screen.get_rect().contains(card)
        assert len(written) > 30
        assert [words for words, rect, is_cut in written if is_cut or not card.contains(rect)] == []


def test_the_level_fills_the_view_after_a_resize(driver):
    for size in ((1024, 640), (2560, 1440)):
        driver.resize(size)
        view, corners = driver.rect("view"), (driver.pixel_of(0, 0), driver.pixel_of(16, 8))
        assert driver.window.screen.size == size
        assert all(view.collidepoint(corner) for corner in corners)
        assert corners[1][0] - corners[0][0] > 0.9 * view.width
