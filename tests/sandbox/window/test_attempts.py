"""Simulated players in the window: their card, the switch, their list and maps, and what one believes."""

import json
import threading
from dataclasses import replace

import numpy as np
import pytest

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.planner import run
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, maps_of
from stealthlab.sandbox.window.modes.playthrough import PlaythroughMode
from stealthlab.sandbox.window.panels.window_ui import KeptParts
from stealthlab.sandbox.wording import percent
from stealthlab.sandbox.wording.attempts import FIGURE_LABELS, why_caught
from tests import scenes
from tests.sandbox.driver import FEW, PATIENCE, key_events

DEADLY = scenes.room(enemies=[scenes.sentry((9, 3.2), attack=900, range=4, name="the porter")])


def attempts_of(driver):
    return driver.state.live.results.analysis.attempts


def listed(driver):
    listing = driver.state.mode.listing
    return listing.runs.headers["search"][listing.rows(driver.state.controls.query)].tolist()


def send_until(driver, condition):
    for _ in range(PATIENCE * 100):
        driver.send()
        if condition():
            return
        threading.Event().wait(0.01)
    pytest.fail("it never happened")


def test_the_first_screen_has_the_proof_then_the_attempts_and_no_figure_of_successful_searches(driver, words_in):
    driver.window.kept = KeptParts()  # so that every word is written anew
    words, played = words_in(driver), driver.state.live.results.summary["attempts"]
    assert words.index("Stealth is") < words.index("How hard it is") < words.index("Ways that exist")
    for key, label in FIGURE_LABELS.items():
        low, high = played[key]["interval"]
        assert f"{label} {percent(played[key]['share'])} {100 * low:.0f}–{100 * high:.0f}%" in words
    assert "Never seen" not in words
    driver.click("page", 3)
    assert "Never seen" in words_in(driver)


def test_one_key_switches_the_replay_the_crowd_the_list_and_the_maps(driver):
    state, runs = driver.state, attempts_of(driver).playthroughs
    driver.press("F3", "2", "3", "5")
    assert np.array_equal(state.mode.run.points, runs[0].points)
    assert listed(driver) == list(range(FEW.attempts))
    layers, maps = state.mode.scene().heat, AttemptMaps(state.live.level, runs)
    assert {layer.kind for layer in layers} == set(maps_of(state.live.level, AttemptHeat))
    assert all(np.array_equal(layer.counts, maps.counts(layer.kind)) for layer in layers)
    driver.press("C")
    assert len(state.mode.crowd) == FEW.attempts
    driver.press("F3")
    assert len(state.mode.crowd) == state.live.results.summary["successes"]
    assert all(isinstance(layer.kind, Heat) for layer in state.mode.scene().heat)


def test_the_tree_is_always_of_a_search(driver):
    driver.press("F3", "T")
    assert not driver.state.controls.shows_attempts
    driver.press("F3")
    assert isinstance(driver.state.mode, PlaythroughMode)
    assert driver.state.mode.trace


@pytest.mark.parametrize("scene", [scenes.outpost(), DEADLY, scenes.room(walls=[scenes.rect(5, 0, 1, 6)])])
def test_a_figure_lists_the_attempts_that_it_counts_and_each_can_be_watched(open_window, scene):
    driver = open_window(scene).settle()
    for key, counted in attempts_of(driver).outcomes.items():
        driver.click(key)
        assert listed(driver) == np.flatnonzero(counted).tolist()
        driver.press("↓", "End")
        assert not counted.any() or counted[driver.state.mode.run.search]


def test_an_attempt_that_was_caught_says_why_and_the_enemy_gets_the_blame(open_window, words_in):
    driver = open_window(DEADLY).settle()
    driver.click("died")
    driver.press("↓")
    mode, attempts = driver.state.mode, attempts_of(driver)
    assert mode.run.outcome == Outcome.DEATH
    assert f"it {why_caught(attempts.notes[mode.run.search], ['the porter'])}." in mode.caption()
    driver.press("Tab")
    spots, ends = (attempts.notes["spotted_by"] == 0).mean(), attempts.outcomes["died"].mean()
    assert f"the porter {percent(spots)} {percent(ends)}" in words_in(driver)


def test_the_belief_lacks_an_enemy_until_it_has_been_in_view(open_window):
    scene = scenes.room(size=(40, 6), goal=(39, 3), enemies=[{"at": (30, 0.5), "facing": 270, "range": 1}])
    driver = open_window(scene, settings=replace(FEW, skill=0.0)).settle()
    driver.press("Space", "F3")
    mode = driver.state.mode
    driver.seek(1.0)
    assert mode.scene().belief.known.tolist() == [False]
    assert "does not know" in " ".join(driver.hover(driver.pixel_of(30, 0.5)))
    driver.seek(mode.run.points["time"][mode.run.points["x"] > 25][0])
    assert mode.scene().belief.known.tolist() == [True]


def test_no_frame_waits_for_a_trace(driver, monkeypatch):
    go, trace = threading.Event(), Players.trace
    monkeypatch.setattr(Players, "trace", lambda *arguments: go.wait(PATIENCE) and trace(*arguments))
    driver.send(*key_events("F3"))
    assert driver.state.mode.run
    assert not driver.state.mode.trace
    go.set()
    assert driver.settle().state.mode.trace


def test_after_an_edit_the_map_and_the_proof_do_not_wait_for_the_attempts(driver, monkeypatch, words_in):
    state, go = driver.state, threading.Event()
    monkeypatch.setattr(run, "Players", lambda occupancy: go.wait(PATIENCE) and Players(occupancy))
    driver.press("E")
    state.mode.editor.select([("enemies", 0)])
    driver.send(*key_events("Delete"))
    try:
        send_until(driver, lambda: state.verdict.summary)
        assert np.array_equal(state.mode.scene().heat[0].counts, state.live.results.maps.counts(Heat.MOVEMENT))
        assert "before this change" in words_in(driver)
    finally:
        go.set()
    assert f"{FEW.attempts} attempts at skill 0.5" in words_in(driver.settle())


def test_a_figure_that_an_edit_moved_shows_its_change(open_window, words_in):
    driver = open_window(DEADLY, settings=replace(FEW, searches=4, samples=300)).settle()
    before = attempts_of(driver).outcomes["finished"].mean()
    driver.press("E")
    driver.state.mode.editor.select([("enemies", 0)])
    driver.press("Delete")
    driver.window.kept = KeptParts()
    assert f"Finished 100% +{100 * (1 - before):.0f} pts" in words_in(driver)


def test_the_figures_fill_in_and_cancelling_keeps_them(open_window, words_in):
    driver, counts = open_window(scenes.outpost(), settings=replace(FEW, attempts=100_000)), set()
    live = driver.state.live
    send_until(driver, lambda: counts.add(live.played and live.played.summary["count"]) or len(counts - {None}) > 1)
    assert "Playing attempts" in words_in(driver)
    driver.press("Esc")
    assert 0 < len(attempts_of(driver)) < 100_000
    assert not live.job.is_complete


def test_the_number_and_the_skill_can_be_set(driver, words_in):
    driver.press("Tab", "Tab")
    for field, keys in (("attempts-field", "12"), ("skill-field", "0.8")):
        driver.click(field)
        driver.press(*keys, "Enter")
    assert (len(attempts_of(driver)), attempts_of(driver).skill) == (12, 0.8)
    driver.click("skill", 4)
    assert attempts_of(driver).skill == 1
    driver.click("attempts-field")
    driver.press("0", "Enter", "F3", "C", "V", "↓")
    assert "No attempts are asked for" in words_in(driver)


@pytest.mark.parametrize("keys", ["X", "2", "NAN"])
def test_a_bad_skill_is_refused(driver, keys):
    results = driver.state.live.results
    driver.press("Tab", "Tab")
    driver.click("skill-field")
    driver.press(*keys, "Enter")
    assert "from 0 to 1" in driver.state.notice
    assert driver.state.live.results is results


def test_results_saved_without_attempts_show_and_f5_plays_some(open_window, tmp_path, words_in):
    folder = tmp_path / "saved"
    save_results(folder, scenes.level_file(scenes.outpost()), scenes.run(scenes.outpost(), searches=12), {})
    summary = json.loads((folder / "summary.json").read_text())
    del summary["attempts"]
    (folder / "summary.json").write_text(json.dumps(summary))
    (folder / "attempts.jsonl").unlink(missing_ok=True)
    driver = open_window(folder).settle()
    for key in ("F3", "↓", "C", "Tab", "Tab", "Tab", "V"):
        driver.press(key)
        assert "saved without attempts" in words_in(driver)
    driver.press("F5")
    assert len(attempts_of(driver)) == FEW.attempts
