"""The verdict that leads the panel, and the page of each question."""

import re
import threading
from concurrent.futures import BrokenExecutor

import numpy as np
import pytest

from stealthlab.engine.level.draft import Put
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.guards import Effect
from stealthlab.planner.studies.measures import Figure
from stealthlab.planner.styles import DESCRIPTIONS, STYLES
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window import questions
from stealthlab.sandbox.window.questions import guards
from stealthlab.sandbox.window.questions.stealth import Showing
from tests import scenes
from tests.sandbox.driver import PATIENCE, count_of, key_events

GATE = {"name": "gate", "at": (5, 1), "fov": 360, "range": 2}
SEALED = {"name": "sealed", "at": (8.5, 3.5), "range": 1}


def hall(**tables):
    """The gate guard sees from side to side. The other is walled in."""
    return scenes.room((10, 4), (1, 1), (9, 1), walls=[scenes.rect(0, 2, 10, 0.5)], enemies=[GATE, SEALED], **tables)


def ask(driver, kind):
    driver.press("F2")
    driver.click("question", questions.QUESTIONS.index(kind))
    assert type(driver.state.mode) is kind
    return driver.state.mode


def type_in(driver, field, text):
    driver.click(field)
    driver.window.typing.entry.set_text(text)
    driver.press("Enter")


def is_blue(driver, place):
    red, _, blue = driver.picture()[tuple(map(round, driver.pixel_of(*place)))].astype(int)
    return blue > red + 50


def is_red(driver, place, reach=12):
    x, y = map(round, driver.pixel_of(*place))
    pixels = driver.picture()[x - reach : x + reach, y - reach : y + reach].astype(int)
    return (pixels[..., 0] > pixels[..., 2] + 100).any()


@pytest.mark.parametrize("key", ["V", "C", "E", "F2"])
def test_the_verdict_and_slack_lead_the_panel(driver, words_in, key):
    driver.press(key)
    slack = prove(driver.state.live.level).slack.seconds
    assert f"Stealth is possible ±{slack:.1f} s slack" in words_in(driver)
    panel = [zone.rect for zone in driver.window.ui.zones if zone.rect.left > driver.rect("view").right]
    assert min(rect.top for rect in panel if rect.top >= driver.rect("view").top) == driver.rect("verdict").top


def test_an_edit_takes_the_verdict_down_until_it_is_proven_again(open_window, words_in, monkeypatch):
    driver = open_window(hall(grid={"horizon": 30})).settle()
    driver.press("E")
    assert "Stealth is impossible The way is closed by gate" in words_in(driver)
    driver.click_at(driver.pixel_of(*GATE["at"]))
    driver.send(*key_events("Delete"))
    assert "Stealth is" not in (words := words_in(driver, step=False))
    assert "Before this edit: impossible" in words
    assert "Stealth is possible" in (words := words_in(driver.settle()))
    assert "When saved: impossible" in words


def test_a_draft_with_a_mistake_has_no_verdict(open_window, words_in):
    driver = open_window(hall()).settle()
    driver.press("E")
    driver.drag(driver.pixel_of(9, 1), driver.pixel_of(9, 2.25))
    assert "Stealth is not worked out" in words_in(driver)


def test_the_front_spreads_at_the_players_speed_and_stops_at_the_blocker(open_window):
    driver = open_window(hall(player={"speed": 1})).settle()
    driver.click("verdict")
    driver.press("Space", "K")
    for time, reached in ((0.5, False), (2.0, True)):
        driver.seek(time)
        assert is_blue(driver, (2.4, 1.1)) == reached
    driver.press("End")
    assert not is_blue(driver, (7.6, 1.1))
    assert "stops" in driver.state.mode.caption()
    assert count_of(driver.picture("view"), COLOURS.fight) > 50  # the blocker's ring
    assert is_red(driver, (3, 1)) and not is_red(driver, (2, 0.3))  # at the cone, but not along a wall
    driver.press("B")
    assert "no unseen way" in driver.state.notice


def test_the_two_ways_replay_and_a_tight_place_is_gone_to(driver):
    mode, proof = ask(driver, questions.StealthMode), driver.state.verdict.proven.proof
    for index, way in ((1, proof.witness), (2, proof.slack.route)):
        driver.click("showing", index)
        assert mode.scene().playthrough is way
    driver.press("B")
    assert (mode.showing, len(proof.slack.places) > 0) == (Showing.SPREAD, True)
    for index, place in enumerate(proof.slack.places):
        driver.click(f"choice-{index}")
        assert place.opens <= driver.state.controls.time < place.closes
        assert mode.scene().moment.player[:2] == pytest.approx(place.at, abs=1e-3)
    driver.press("Esc")
    driver.click_at(driver.pixel_of(*proof.slack.places[0].at))
    assert mode.chosen == 0


def test_the_list_sorts_by_risk_and_the_caption_gives_it(driver):
    driver.press("X", *"SSSS")
    analysis = driver.state.live.results.analysis
    driver.click("row-0")
    assert driver.state.mode.run.search == analysis.batch.playthroughs[analysis.risks.argmin()].search
    assert f"Risk {analysis.risks.min():.1f} s" in driver.state.mode.caption()


def test_a_route_on_each_side_and_choosing_one_replays_it(open_window, words_in):
    driver = open_window(scenes.room(walls=[scenes.rect(4, 2, 2, 2)])).settle()
    mode, sides = ask(driver, questions.RoutesMode), set()
    for index in range(2):
        driver.click(f"choice-{index}")
        places = mode.scene().playthrough.along(np.linspace(0, 1, 99))
        sides.add(bool(places[np.abs(places[:, 0] - 5).argmin(), 1] > 3))
    assert (mode.choices, sides) == (2, {True, False})
    driver.press("N")
    assert mode.found.answers[None].found.analysis is driver.state.live.results.analysis


def test_the_styles_table_outlasts_a_change_of_style_but_not_of_seed(open_window, words_in):
    driver = open_window(scenes.outpost(), settings=Settings(searches=4, samples=1000)).settle()
    mode = ask(driver, questions.StylesMode)
    assert all(about in words_in(driver) for about in DESCRIPTIONS.values())
    driver.click("work-out")
    table = mode.found
    assert list(table["styles"]) == list(STYLES)
    driver.click("style-ghost")
    assert mode.found is table
    assert driver.state.live.results.summary["completion_time"] == table["styles"]["ghost"]["completion_time"]
    driver.press("N")
    assert mode.found is None


def test_guards_are_ranked_on_request_and_the_sealed_one_is_named(open_window, words_in):
    driver = open_window(hall()).settle()
    mode = ask(driver, questions.GuardsMode)
    assert mode.found is None
    driver.press("Enter")
    assert [(one.name, one.effect) for one in mode.removals] == [("gate", Effect.VERDICT), ("sealed", Effect.NOTHING)]
    assert "Changes nothing: sealed." in words_in(driver)
    driver.click_at(driver.pixel_of(*SEALED["at"]))
    assert mode.chosen == 1


def test_a_study_whose_worker_dies_says_so_and_the_window_stays(open_window, words_in, monkeypatch):
    def rank(level, settings, options):
        raise BrokenExecutor

    monkeypatch.setattr(guards, "rank_guards", rank)
    driver = open_window(hall()).settle()
    ask(driver, questions.GuardsMode)
    driver.press("Enter")
    assert "has been stopped" in words_in(driver)


def test_a_study_shows_its_progress_and_can_be_cancelled(open_window, words_in, monkeypatch):
    def rank_for_ever(level, settings, options):
        options.progress(1.5, 3)
        began.set()
        while not options.stop.is_set():
            threading.Event().wait(0.005)
        return rank(level, settings, options)

    began, rank = threading.Event(), guards.rank_guards
    monkeypatch.setattr(guards, "rank_guards", rank_for_ever)
    driver = open_window(hall()).settle()
    mode = ask(driver, questions.GuardsMode)
    driver.send(*key_events("Enter"))
    assert began.wait(PATIENCE)
    assert "1 of 3" in words_in(driver)
    driver.click("cancel")
    assert (mode.found, len(driver.zones("work-out"))) == (None, 1)


def test_an_edit_that_no_attempt_meets_is_said_to_change_nothing(open_window, words_in):
    driver = open_window(hall()).settle()
    driver.press("E")
    driver.drag(driver.pixel_of(*SEALED["at"]), driver.pixel_of(2, 3.5))
    assert "Every attempt plays out the same." in words_in(driver)


def test_a_deadlier_guard_is_called_harder_and_the_ways_are_a_tab_away(open_window, words_in):
    driver = open_window(hall(), settings=Settings(searches=8, samples=1000, attempts=60)).settle()
    driver.press("E")
    driver.state.mode.editor.change([Put(("enemies", 0, "attack"), 500)])
    driver.settle().window.frame.size = 1300, 820  # so that the card is drawn afresh
    assert "Died 100% +100 pts" in words_in(driver)
    mode = ask(driver, questions.ChangeMode)
    assert "Harder: finished 100% → 0%" in (words := words_in(driver.settle())) and "Never seen" not in words
    driver.click("next", 2)  # the first is the timeline's
    assert mode.kind == "movement" and "Never seen" in words_in(driver)


def test_before_and_after_share_a_grid_though_the_edit_moves_the_horizon(open_window, words_in):
    driver = open_window(hall(), settings=Settings(searches=60, samples=2000, attempts=0)).settle()
    before = driver.state.live.results.occupancy.world.horizon
    driver.press("E")
    driver.click_at(driver.pixel_of(1, 1))
    type_in(driver, "field-speed", "0.2")
    after = driver.state.live.results.occupancy.world.horizon
    driver.click("change")
    changed = driver.state.mode.found
    assert [side.searched.summary["grid"]["horizon"] for side in changed.comparison.sides] == [after, after]
    assert after > before
    assert changed.difference.figures[Figure.COMPLETION_TIME].beyond_noise
    assert re.search(r"Other ways exist: [^A-Z]*time \d", words_in(driver))


def test_the_editor_maps_where_players_go_once_a_side_is_closed(open_window):
    driver = open_window(scenes.room(walls=[scenes.rect(4, 2, 2, 2)]), settings=Settings(searches=300)).settle()
    driver.press("E", "7", "B")
    driver.drag(driver.pixel_of(4, 0), driver.pixel_of(6, 2))
    change = driver.state.mode.scene().answer.change
    above, below = np.split(change.real[:, round(5 / change.side)], 2)
    assert above.sum() < 0 < below.sum()
    driver.press("Ctrl+Z")
    assert driver.state.mode.scene().answer is None


def test_expectations_pass_or_fail(open_window, words_in):
    driver = open_window(hall(expect={"stealth": "possible", "mean_kills": (1, 1)})).settle()
    mode = ask(driver, questions.ChecksMode)
    assert "FAIL stealth" in (words := words_in(driver)) and "pass mean_kills" in words
    driver.press("E")
    driver.state.mode.editor.change([Put(("expect", "stealth"), "impossible")])
    driver.settle().press("F2")
    assert mode.found.passed


def test_a_sweep_draws_its_charts_and_a_wrong_path_gets_the_nearest(open_window, words_in):
    driver = open_window(hall(), settings=Settings(searches=8, samples=1000)).settle()
    mode = ask(driver, questions.SweepMode)
    driver.click_at(driver.pixel_of(*GATE["at"]))
    assert (mode.path, mode.values) == ("enemies.gate.range", "1, 1.5, 2, 2.5, 3")
    type_in(driver, "sweep-values", "0.5, 2")
    driver.press("Enter")
    assert [point["proof"]["stealth"] for point in mode.found.points] == ["possible", "impossible"]
    assert count_of(driver.picture("charts"), COLOURS.accent) > 100
    assert "1 point is harder" in words_in(driver)
    attempts = driver.picture("charts").copy()
    driver.click("next", 2)  # the first is the timeline's
    assert (driver.picture("charts") != attempts).any()
    type_in(driver, "sweep-key", "enemies.gate.helth")
    driver.press("Enter")
    assert "'enemies.gate.health'" in words_in(driver)
    assert driver.zones("view")


def test_no_study_is_made_of_a_directors_level(open_window, words_in):
    driver = open_window(scenes.room(director={"holdout": 5}, expect={"stealth": "possible"})).settle()
    driver.press("E")
    assert "The Director's infected were not played" in words_in(driver.settle())
    for kind in (
        questions.StylesMode,
        questions.GuardsMode,
        questions.ChangeMode,
        questions.ChecksMode,
        questions.SweepMode,
    ):
        driver.state.switch(kind)
        driver.press("Enter")
        assert "This is a Director's level" in words_in(driver.settle())
        assert driver.state.mode.slot.study is None


def test_an_edit_that_only_the_director_reads_is_not_called_no_difference(open_window, words_in):
    driver = open_window(hall()).settle()
    driver.press("E")
    editor = driver.state.mode.editor
    editor.change([Put(("director", "holdout"), 30)])
    assert "is not compared" in words_in(driver.settle()) and driver.state.baseline.slot.study is None
    editor.change([Put(("enemies", 1, "range"), 0.5)])
    driver.send()
    assert "Director edits not played" in words_in(driver.settle())
