"""Opening levels and results, progress and cancelling, and levels with nothing to show."""

import threading
import time
from dataclasses import replace

import numpy as np
import pygame
import pytest

from stealthlab.planner.results.files import save_results
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs import analysis, job
from stealthlab.sandbox.window.state import Dialog
from tests import scenes
from tests.sandbox.driver import FEW, PATIENCE, count_of, key_events, level_path

CANCELS = {"key": lambda driver: driver.press("Esc"), "button": lambda driver: driver.click("cancel")}


@pytest.mark.parametrize("dropped", [False, True])
def test_saved_results_open_with_no_search(open_window, tmp_path, monkeypatch, dropped):
    saved = scenes.run(scenes.outpost(), searches=12, seed=7)
    save_results(tmp_path / "saved", scenes.level_file(scenes.outpost()), saved, {})
    driver = open_window(scenes.room()).settle() if dropped else None
    monkeypatch.setattr(analysis, "analyze", lambda *_, **__: 1 / 0)
    if dropped:
        driver.drop(tmp_path / "saved")
    else:
        driver = open_window(tmp_path / "saved").settle()
    assert scenes.records(driver.state.live.results.analysis) == scenes.records(saved)
    assert driver.state.live.settings == replace(saved.settings, attempts=FEW.attempts)  # it was saved with none


def test_a_dropped_level_opens_and_is_searched(driver, tmp_path):
    driver.drop(level_path(tmp_path, scenes.room(name="Other"), "other"))
    assert driver.state.live.results.analysis.level.name == "Other"
    assert driver.window.frame.title.startswith("Other")


def test_a_broken_level_lists_its_mistakes_and_leaves_the_open_one(driver, tmp_path):
    results = driver.state.live.results
    driver.drop(level_path(tmp_path, scenes.room(wals=[]), "broken"))
    assert driver.state.dialog == Dialog.ERROR
    assert "broken.toml:4" in driver.state.error
    assert driver.state.live.results is results


def test_the_opener_opens_a_bundled_level(driver):
    driver.press("O")
    driver.click("simple-weak-enemy")
    assert (driver.state.live.source.name, driver.state.dialog) == ("simple-weak-enemy", None)


@pytest.mark.parametrize("size", [(1024, 640), (3840, 2160)])
def test_the_file_browser_opens_the_file_that_is_clicked(open_window, tmp_path, monkeypatch, size):
    level_path(tmp_path, scenes.room(name="Other"), "another")
    driver = open_window(scenes.room(), size=size).settle()
    driver.press("O")
    driver.click("Browse…")
    browser = driver.window.typing
    row = next(item for item in browser.dialog.file_selection_list.item_list if item["text"] == "another.toml")
    for widget in (row["button_element"], browser.dialog.ok_button):
        pixel = tuple(round(browser.zoom * at) for at in widget.rect.center)
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda pixel=pixel: pixel)  # pygame_gui asks for it
        driver.send()
        driver.click_at(pixel)
    driver.settle()
    assert (driver.state.live.level.name, driver.window.typing) == ("Other", None)


@pytest.mark.parametrize("way", CANCELS)
def test_the_level_shows_while_compiling_and_that_can_be_cancelled(open_window, monkeypatch, words_in, way):
    def compile_for_ever(kernels, give_up):
        while not give_up():
            time.sleep(0.005)

    with monkeypatch.context() as cold:
        cold.setattr(job, "is_compiled", lambda kernels: False)
        cold.setattr(job, "compile_kernels", compile_for_ever)
        driver = open_window(scenes.outpost())
        assert "Compiling" in words_in(driver)
        assert count_of(driver.picture("view"), COLOURS.wall) > 0
        CANCELS[way](driver)
        assert "Nothing was searched" in words_in(driver)
    driver.press("F5")
    assert driver.state.live.results.summary["successes"] > 0


@pytest.mark.parametrize("way", CANCELS)
def test_heat_fills_in_while_searching_and_cancelling_keeps_it(open_window, words_in, way):
    driver, deadline = open_window(scenes.outpost(), settings=Settings(searches=1_000_000)), time.monotonic() + PATIENCE
    totals = set()
    while len(totals) < 2:
        assert time.monotonic() < deadline
        time.sleep(0.02)  # as the real loop does between frames
        driver.send()
        totals |= {layer.counts.sum() for layer in driver.state.mode.scene().heat if layer.counts.any()}
    assert "of 1,000,000" in words_in(driver)
    CANCELS[way](driver)
    assert "cancelled" in words_in(driver)
    assert 0 < driver.state.live.results.summary["searches"] < 1_000_000


def test_cancelling_before_the_first_search_leaves_every_page_whole(open_window, monkeypatch, words_in):
    go, load = threading.Event(), analysis.load_all_kernels
    monkeypatch.setattr(
        analysis, "load_all_kernels", lambda mechanics: (began.set(), go.wait(PATIENCE), load(mechanics))
    )
    began = threading.Event()
    driver = open_window(scenes.outpost())
    assert began.wait(PATIENCE)
    driver.send(*key_events("Esc"))
    go.set()
    driver.press("Tab", "Tab", "C", "↓", "2", "I", "T", "L", "V")
    assert "0 searches, cancelled" in words_in(driver)


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (scenes.room(), "This level has no enemies."),
        (scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), "The goal is walled off"),
        (scenes.room(enemies=[scenes.sentry((9, 3.2), attack=900, range=4)]), "The search ran out"),
    ],
)
def test_a_level_with_no_enemies_or_no_path_says_so_in_every_mode(open_window, words_in, scene, words):
    driver = open_window(scene, settings=Settings(searches=4, samples=300)).settle()
    red, _, blue = driver.picture()[tuple(map(round, driver.pixel_of(1, 3)))].astype(int)
    assert blue > red + 80  # the player, at the start
    for key in "VCTY":
        driver.press(key)
        assert words in words_in(driver)


def test_any_name_can_be_shown(open_window, tmp_path):
    name = "Пост 博物館 미술관 שלום \u0301🙂 " + "long " * 20
    driver = open_window(scenes.room(name=name, enemies=[{"at": (5, 1), "name": name}])).settle()
    plain = open_window(level_path(tmp_path, scenes.room(enemies=[{"at": (5, 1)}]), "plain")).settle()
    driver.press("Tab")
    assert driver.hover(driver.pixel_of(5, 1))[0] == name
    assert np.array_equal(driver.picture("playthrough"), plain.picture("playthrough"))  # the title stops short of it
