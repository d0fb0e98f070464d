"""Editing and playing a level with the mouse and the keys."""

import csv
from dataclasses import replace

import numpy as np
import pygame
import pytest
from PIL import Image

from stealthlab import assets
from stealthlab.engine.level.draft import Draft
from stealthlab.engine.level.file import load_level
from stealthlab.engine.play.playthrough import Outcome
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.summary import summarize_attempts
from stealthlab.planner.run import analyze
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs import analysis as analysis_job
from stealthlab.sandbox.window.jobs import heat, live_analysis
from stealthlab.sandbox.window.modes.edit import EditMode
from tests import scenes
from tests.sandbox.driver import FEW, PATIENCE, button, count_of, key_events, motion, wheel
from tests.scenes import EMPTY_LEVEL


@pytest.fixture
def editing(open_window):
    driver = open_window(scenes.outpost()).settle()
    driver.press("E")
    return driver


def click(driver, *places):
    for place in places:
        driver.click_at(driver.pixel_of(*place))


def drag(driver, begin, end):
    driver.drag(driver.pixel_of(*begin), driver.pixel_of(*end))


def type_in(driver, field, words):
    driver.click(f"field-{field}")
    driver.press(*words, "Enter")


def test_a_guard_added_to_a_new_level_has_the_preset_of_the_first(open_window, tmp_path):
    (path := tmp_path / "yard.toml").write_bytes((assets.FOLDER / "new-level.toml").read_bytes())
    driver = open_window(path).settle()
    driver.press("E", "D")
    drag(driver, (22, 4), (22, 7))
    driver.press("Ctrl+S")
    assert driver.state.live.document.saved.data["enemies"][1] == {"type": "lookout", "at": [22, 4], "facing": 90}


def test_a_level_is_built_from_nothing_saved_reopened_and_solved(open_window, tmp_path):
    (path := tmp_path / "yard.toml").write_text(EMPTY_LEVEL)
    driver = open_window(path).settle()
    driver.press("E", "B")
    drag(driver, (8, 0), (9, 12))
    driver.press("Shift+C")
    click(driver, (20, 2), (24, 2), (22, 5), (20, 2))
    for key, place in (("Q", (2, 2)), ("X", (27, 3)), ("H", (4, 15)), ("J", (5, 5))):
        driver.press(key)
        click(driver, place)
    driver.press("D")
    drag(driver, (14, 6), (14, 9))
    driver.press("W")
    click(driver, (14, 14), (14, 14))
    driver.press("U")
    click(driver, (10, 14))
    driver.press("Enter")
    drag(driver, (14, 11), (14, 10))  # the range's handle
    driver.send(motion(driver.rect("rows").center), wheel(-1))
    type_in(driver, "health", "45")
    driver.press("Ctrl+S")

    patrol = [{"to": [14, 14]}, {"wait": 1}, {"face": 180}, {"to": [14, 6]}]
    assert driver.state.live.document.saved.data == {
        "format": 1,
        "name": "Untitled level",
        "size": [30, 18],
        "player": {"start": [2, 2]},
        "goal": {"at": [27, 3]},
        "walls": [{"rect": [8, 0, 1, 12]}],
        "zones": [{"kind": "cover", "polygon": [[20, 2], [24, 2], [22, 5]]}],
        "health_packs": [{"at": [4, 15]}],
        "loot_spots": [{"at": [5, 5]}],
        "enemies": [{"at": [14, 6], "facing": 90, "range": 4, "health": 45, "patrol": patrol}],
    }
    analysis = open_window(path).settle().state.live.results.analysis
    assert len(analysis.batch.playthroughs) == FEW.searches
    assert scenes.faults(driver.state.live.document.saved.data, analysis) == []


@pytest.mark.parametrize("held", [(9.5, 5), (4, 4), (8, 7)])
def test_each_frame_of_a_drag_has_its_own_heat_map_and_the_last_is_whole(open_window, monkeypatch, held):
    for module, name in ((live_analysis, "QUICK_GRID"), (live_analysis, "PREVIEW_WAIT"), (heat, "LAYER_WAIT")):
        monkeypatch.setattr(module, name, PATIENCE)
    monkeypatch.setattr(analysis_job, "FIRST_REFRESH", PATIENCE)
    monkeypatch.setattr(analysis_job, "REFRESH", PATIENCE)
    driver = open_window(scenes.outpost(), settings=(settings := replace(FEW, searches=80))).settle()
    driver.press("E")
    live, original = driver.state.live, driver.state.live.document.draft.text
    driver.send(motion(pixel := driver.pixel_of(*held)), button(pygame.MOUSEBUTTONDOWN, pixel))
    for step in (1, 2, 3):
        before = live.level
        driver.send(motion(pixel := driver.pixel_of(held[0], held[1] - 0.25 * step)))
        first = analyze(live.document.draft.level, replace(settings, searches=analysis_job.FIRST_SEARCHES, attempts=0))
        assert first.level != before
        assert np.array_equal(driver.state.mode.scene().heat[0].counts, HeatMaps(first).counts(Heat.MOVEMENT))
    driver.send(button(pygame.MOUSEBUTTONUP, pixel))
    shown, fresh = driver.settle().state.live.results.analysis, analyze(Draft(live.document.draft.text).level, settings)
    assert scenes.records(shown) == scenes.records(fresh)
    assert (summarize_attempts(shown), live.painter.dragged) == (summarize_attempts(fresh), None)
    driver.press("Ctrl+Z")
    assert live.document.draft.text == original


def test_results_after_each_edit_equal_a_fresh_analysis(editing):
    def check():
        shown, fresh = editing.state.live.results, analyze(editing.state.live.document.draft.level, FEW)
        assert scenes.records(shown.analysis) == scenes.records(fresh) != seen[-1]
        assert all(np.array_equal(shown.maps.counts(kind), HeatMaps(fresh).counts(kind)) for kind in Heat)
        seen.append(scenes.records(fresh))

    seen = [scenes.records(original := editing.state.live.results.analysis)]
    for begin, end in [((9.5, 5), (9.5, 4)), ((4, 4), (3, 5)), ((1, 4), (1, 1)), ((15, 4), (15, 7)), ((8, 7), (7, 4))]:
        drag(editing, begin, end)
        check()
    click(editing, (1, 1))
    type_in(editing, "radius", "0.5")
    check()
    editing.press("Esc")
    type_in(editing, "grid.cell", "0.5")
    type_in(editing, "grid.tick", "0.2")
    check()
    assert scenes.records(editing.state.baseline.results.analysis) == scenes.records(original)
    editing.press("N")
    assert editing.state.baseline.results.summary["seed"] == editing.state.live.results.summary["seed"] != 0


def test_a_saved_level_that_cannot_be_analysed_is_not_tried_for_ever(open_window):
    driver = open_window(scenes.room(enemies=[{"at": (5, 1), "patrol": [{"wait": 900_000}]}])).settle()
    driver.press("Esc", "E")
    type_in(driver, "grid.horizon", "60")  # this would never settle
    assert driver.state.live.results.summary["successes"] and driver.state.baseline.results is None


def test_a_goal_in_a_wall_is_marked_and_keeps_the_editor_open(editing):
    before = count_of(editing.picture("view"), COLOURS.fight)
    drag(editing, (15, 4), (4, 4))
    assert count_of(editing.picture("view"), COLOURS.fight) > before
    editing.press("V")
    assert isinstance(editing.state.mode, EditMode)
    editing.press("Ctrl+Z", "V")
    assert not isinstance(editing.state.mode, EditMode)


@pytest.mark.parametrize("key", ["Ctrl+Z", "Backspace"])
def test_taking_back_a_corner_spares_the_rest_and_the_last_shape(editing, key):
    editing.press("B")
    click(editing, (1, 6), (2, 6), (2, 7), (1, 6), (14, 6), (15, 6), (15, 1))
    editing.press(key, "Ctrl+S")
    click(editing, (15, 7), (14, 6))
    polygons = [wall.polygon for wall in editing.state.live.level.walls[3:]]
    assert polygons == [((1, 6), (2, 6), (2, 7)), ((14, 6), (15, 6), (15, 7))]


@pytest.mark.parametrize("key", ["V", "Ctrl+Z", "Esc"])
def test_a_drag_that_is_given_up_moves_nothing_more(editing, key):
    editing.press("X")
    editing.send(button(pygame.MOUSEBUTTONDOWN, editing.pixel_of(14, 6)))
    editing.press(key)
    editing.send(motion(end := editing.pixel_of(14, 7)), button(pygame.MOUSEBUTTONUP, end))
    assert not editing.state.live.document.is_dirty


def test_a_dropped_picture_lies_under_the_level(editing, tmp_path):
    Image.new("RGB", (1024, 512), "red").save(tmp_path / "plan.png")
    editing.press("0")
    editing.drop(tmp_path / "plan.png")
    editing.press("Ctrl+S")
    background = load_level(tmp_path / "level.toml").level.background
    assert (background.image, background.scale) == ("plan.png", 16 / 1024)
    assert editing.picture()[tuple(map(round, editing.pixel_of(15.5, 7.5)))][0] > 100


def test_the_csv_is_in_world_coordinates(open_window, tmp_path):
    open_window(scenes.room(start=(1.1, 4.1))).settle().press("Ctrl+E")
    rows = csv.DictReader((tmp_path / "level-heat-1.csv").read_text().splitlines())
    assert {(row["x"], row["y"]): row["movement"] for row in rows}["1.125", "4.125"] == str(FEW.searches)


def hold(driver, key, frames):
    down, *_, up = key_events(key)
    driver.send(down)
    for _ in range(frames):
        driver.send(seconds=0.1)
    driver.send(up)


def test_an_attempt_is_played_advised_saved_and_reopened(open_window, tmp_path):
    driver = open_window(scenes.room(enemies=[scenes.sentry((5, 2), range=1.5, health=5)])).settle()
    driver.press("P")
    mode = driver.state.mode
    hold(driver, "D", 5)
    driver.press("H")
    assert mode.advice.points[0].tolist() == pytest.approx((0.5, 2.75, 3, 100), abs=0.1)
    driver.press("N")  # new searches leave it be
    assert driver.state.controls.time == mode.attempt.time > 0.4
    hold(driver, "→", 30)
    assert (mode.attempt.outcome, len(mode.run.fights)) == (Outcome.GOAL, 1)
    driver.press("U")
    (run,) = open_window(tmp_path / "level-attempt-1").settle().state.live.results.analysis.batch.playthroughs
    assert np.allclose(run.points.tolist(), mode.run.points.tolist(), atol=1e-4)


def test_a_patrol_is_switched_between_back_and_round_and_its_collision_is_marked(open_window):
    driver = open_window(scenes.room((16, 10), (1, 9), (15, 9), walls=[scenes.rect(5, 4, 2, 2)])).settle()
    driver.press("E", "D")
    click(driver, (2, 1))
    driver.press("W")
    click(driver, (10, 1), (10, 9))

    def stops():
        return [step.to for step in driver.state.live.document.draft.level.enemies[0].patrol]

    assert stops() == [(10, 1), (10, 9), (10, 1), (2, 1)] and not driver.state.mode.scene().sketch.notes
    driver.click("return", 1)
    assert stops() == [(10, 1), (10, 9), (2, 1)]
    [note] = driver.state.mode.scene().sketch.notes
    assert note.rings[0][0] == pytest.approx((7, 6), abs=0.01)
    driver.press("Ctrl+R")
    assert stops() == [(10, 1), (10, 9), (10, 1), (2, 1)]
