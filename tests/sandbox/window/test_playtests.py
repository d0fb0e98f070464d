"""Play mode gives nothing away and keeps every attempt, and real runs are replayed."""

from pathlib import Path

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.sandbox.draw.scene import Overlay
from stealthlab.sandbox.kept_attempts import kept_folder, real_runs
from tests import scenes
from tests.sandbox.window.test_editor import hold


def kept(driver):
    return sorted(run.playthrough.outcome for run in real_runs(driver.state.live.source).runs)


def test_results_are_hidden_until_the_attempt_is_over(open_window, words_in):
    driver = open_window(scenes.room()).settle()
    driver.press("R", "G", "P")

    def shown():
        scene, words = driver.state.mode.scene(), words_in(driver)
        tooltip = driver.hover(driver.pixel_of(7, 4))
        return [bool(scene.heat), scene.overlays != {Overlay.CONES}, "Stealth is possible" in words, bool(tooltip)]

    hold(driver, "D", 3)
    assert shown() == [False] * 4
    hold(driver, "D", 30)
    driver.press("F", "Enter")
    assert shown() == [True] * 4
    driver.press("Backspace")
    assert shown() == [False] * 4


def test_every_attempt_is_kept_once_however_it_is_left(open_window, words_in):
    driver = open_window(scenes.room()).settle()
    driver.press("P", "Backspace")  # one that never began is no attempt
    assert str(kept_folder(driver.state.live.source)) in words_in(driver).replace(" ", "")
    hold(driver, "D", 30)
    driver.press("Enter", "Backspace")
    for keys in (["Backspace"], ["V", "P"], ["H", "Backspace"]):
        hold(driver, "D", 3)
        driver.press(*keys)
    hold(driver, "D", 3)
    driver.close()
    assert kept(driver) == [Outcome.GOAL, *[Outcome.GAVE_UP] * 3]
    assert real_runs(driver.state.live.source).left_out == {"helped": 1}


def test_a_long_attempt_is_on_disk_before_it_ends(open_window):
    driver = open_window(scenes.room()).settle()
    driver.press("P")
    hold(driver, "A", 55)
    assert kept(driver) == [Outcome.GAVE_UP]


def test_a_folder_that_cannot_be_made_is_reported_and_play_goes_on(open_window, monkeypatch, tmp_path):
    driver = open_window(scenes.room()).settle()
    monkeypatch.setenv("STEALTHLAB_STATE", str(tmp_path / "level.toml"))
    driver.press("P")
    hold(driver, "D", 30)
    assert "was not kept" in driver.state.notice and driver.state.mode.attempt.outcome == Outcome.GOAL


def test_telemetry_is_replayed_together_and_singly_even_past_the_horizon(open_window):
    driver = open_window(scenes.outpost()).settle()
    Path("log.csv").write_text("run,t,x,y,event\n1,0,1,4,\n1,2,3,1,spotted\n1,500,15,4,finished\n2,0,1,4,\n")
    driver.state.replay_playtests(real_runs(driver.state.live.source, ["log.csv"]))
    assert len(driver.settle().state.mode.scene().crowd) == 2
    assert driver.hover(driver.pixel_of(3.1, 1.1))[2] == "First spotted: 1"
    driver.press("↓", "G", "End")
    assert driver.state.mode.scene().moment.player[:2] == (15, 4)
    assert driver.state.mode.caption() == "log.csv, 1: finished at 500.0 s. First spotted at 2.0 s."
    driver.press("↓", "P", "L")
    assert len(driver.state.mode.scene().crowd) == 2
