"""Building a mission with the mouse."""

import pygame
import pytest

from stealthlab.planner.run import analyze
from tests import scenes
from tests.sandbox.window.test_editor import click, drag, type_in
from tests.scenes import EMPTY_LEVEL


def shift_click(driver, place):
    driver.state.controls.held.add(pygame.KSCAN_LSHIFT)
    click(driver, place)
    driver.state.controls.held.clear()


def test_a_mission_is_built_linked_played_and_unlinked(open_window, tmp_path):
    (path := tmp_path / "heist.toml").write_text(EMPTY_LEVEL)
    driver = open_window(path, size=(1024, 640)).settle()
    driver.press("E")
    editor = driver.state.mode.editor
    driver.click("room")
    drag(driver, (10, 2), (20, 12))
    driver.click("doorway")
    driver.click("option", 1)
    click(driver, (10.1, 7))
    driver.click("place-item")
    for option, place in enumerate([(4, 3), (6, 14), (17, 7)]):
        driver.click("option", option)
        click(driver, place)
    driver.click("place-camera")
    click(driver, (15, 2.6))
    driver.click("place-passage")
    drag(driver, (18, 10), (24, 14))
    driver.click("link")
    goal = editor.draft.level.goal.at
    for source, target in [((4, 3), (10.1, 7)), ((6, 14), (15, 2.25)), ((17, 7), goal), ((17, 7), (24, 14))]:
        drag(driver, source, target)

    level = editor.draft.level
    assert (level.doors[0].rect, level.doors[0].needs, len(level.walls)) == ((10, 6.25, 0.25, 1.5), ("key",), 5)
    assert (level.enemies[0].at, level.enemies[0].facing, level.enemies[0].when) == ((15, 2.25), 90, ("not switch",))
    assert level.goal.needs == level.passages[0].needs == ("loot",)
    shown = driver.state.live.results.analysis
    assert len(shown.batch.playthroughs) and all(len(run.actions) >= 3 for run in shown.batch.playthroughs)
    assert scenes.records(shown) == scenes.records(analyze(level, shown.settings))

    label = next(link.middle for link in editor.links if link.target == ("doors", 0))
    click(driver, label)
    assert editor.draft.level.doors[0].needs == ("not key",)
    shift_click(driver, label)
    assert "needs" not in editor.draft.data["doors"][0]
    type_in(driver, "needs", "kye")
    [note] = driver.state.mode.scene().sketch.notes
    assert "did you mean 'key'" in note.words
    type_in(driver, "needs", "door")
    [note] = driver.state.mode.scene().sketch.notes
    assert "can never be used" in note.words

    driver.press("Ctrl+Z", "Ctrl+Z", "S")
    drag(driver, (24, 14), (25, 15))
    assert editor.draft.level.passages[0].ends == ((18, 10), (25, 15))


@pytest.mark.parametrize("change", [{"skill": 0.9}, {"attempts": 7}, {"attempts": 0}])
def test_other_attempts_keep_the_searches(driver, change):
    before = driver.state.live.results.analysis
    driver.state.search(**change)
    after = driver.settle().state.live.results.analysis
    fresh = analyze(before.level, after.settings)
    assert after.batch is before.batch and driver.state.live.job.is_complete
    assert (after.curve, len(after.attempts or ())) == (fresh.curve, len(fresh.attempts or ()))
    for changes in ({}, {"seed": 5, "skill": 0.1}):
        driver.state.search(**changes)
        assert driver.settle().state.live.results.analysis.batch is not before.batch
