from dataclasses import replace

import pytest

from stealthlab.engine.level.model import Grid
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies import trials
from stealthlab.planner.studies.compare import compare, summarize_comparison
from stealthlab.planner.studies.difficulty import difficulty_of
from stealthlab.planner.studies.grid import VariantError, shared_grid
from stealthlab.planner.studies.noise import Change
from tests import scenes
from tests.variants import FEW, PLAYED, blinker, fork, level, north, south


def test_the_shared_grid_suits_every_level():
    slow = fork(north(patrol=[{"wait": 150}, {"face": 90}]), grid={"tick": 0.2})
    fine = fork(grid={"cell": 0.2, "horizon": 30})
    horizon = scenes.occupancy(slow).world.horizon
    assert horizon > 300 and shared_grid([level(fine), level(slow)]) == Grid(cell=0.2, tick=0.1, horizon=horizon)


def test_a_shared_grid_past_the_limits_is_refused_for_the_level_that_it_breaks():
    with pytest.raises(VariantError, match=r"must share.*limit") as raised:
        shared_grid([level(scenes.room(grid={"cell": 0.01})), level(scenes.room((900, 900), grid={"horizon": 9}))])
    assert raised.value.variant == 1


def test_saved_results_equal_their_level_and_lend_it_their_settings(tmp_path):
    level_file, settings = scenes.level_file(scenes.outpost()), Settings(150, 2000, 7, attempts=40, skill=0.8)
    save_results(tmp_path, level_file, analyze(level_file.level, settings))
    fresh, saved = compare([level_file.level, load_results(tmp_path)[1]], with_proof=False).sides
    assert fresh.settings == settings and fresh.was_searched and not saved.was_searched
    assert saved.difference.identical and saved.attempts_difference.identical and not saved.was_played


def test_results_without_attempts_get_them_and_keep_their_searches(monkeypatch):
    old, new = (analyze(level(fork(north())), replace(PLAYED, attempts=count)) for count in (0, 40))
    monkeypatch.delattr(trials, "analyze")
    first, second = compare([old, new], with_proof=False).sides
    assert (first.was_played, second.was_played) == (True, False) and second.attempts_difference.identical


def test_a_deadlier_guard_reads_as_harder():
    mild, deadly = (level(fork(north(), south(attack=attack))) for attack in (5, 500))
    harder = compare([mild, deadly], PLAYED, with_proof=False).sides[1]
    assert harder.difficulty == "harder" and harder.attempts_difference.changes["finished"].amount < 0
    assert compare([deadly, mild], PLAYED, with_proof=False).sides[1].difficulty == "easier"


def test_a_camera_reads_as_harder_and_the_map_shows_where_it_ends_attempts():
    comparison = compare([level(scenes.room()), level(scenes.room(enemies=[blinker(0.6)]))], PLAYED)
    side = summarize_comparison(comparison)["levels"][1]
    ended = side["attempts"]["difference"]["maps"]["ended"]
    assert side["difficulty"] == "harder" and side["figures"]["never_seen"]["value"] == 1
    assert ended["more"] and not ended["fewer"] and 3 < ended["largest"]["at"][0] < 7


def test_another_seed_is_no_harder():
    side = compare([level(scenes.outpost())] * 2, [PLAYED, replace(PLAYED, seed=1)], with_proof=False).sides[1]
    assert (
        side.difficulty == "same" and side.attempts_difference.within_noise and not side.attempts_difference.identical
    )


def test_figures_that_disagree_are_mixed_and_without_attempts_only_the_proof_speaks():
    more, fewer = Change(0.2, 0.6, 0.4, 0.1), Change(0.9, 0.7, -0.2, 0.1)
    assert difficulty_of({"finished": fewer, "unseen": more}, None, None) == "mixed"
    clean, shut, unsure = ({"stealth": each, "clean": each} for each in ("possible", "impossible", "undecided"))
    assert difficulty_of({}, clean, shut) == difficulty_of({}, clean, clean | {"clean": "impossible"}) == "harder"
    assert difficulty_of({}, clean, unsure) is None


def test_an_analysis_on_another_grid_is_searched_again():
    short = analyze(level(fork(north(), grid={"cell": 0.5})), FEW)
    first, second = compare([short, level(fork(north()))], FEW, with_proof=False).sides
    assert first.was_searched and first.searched.summary["grid"]["cell"] == 0.25 and second.difference.identical


def test_levels_of_other_sizes_or_with_no_way_have_figures_but_no_map():
    shut = scenes.room(walls=[scenes.rect(5, 0, 1, 6)])
    _, longer, walled = compare(
        [*map(level, (scenes.room(), scenes.room((30, 6), goal=(29, 3)), shut))], Settings(60, 200, attempts=0)
    ).sides
    assert not longer.difference.maps and longer.difference.changes["completion_time"].amount > 5
    assert not walled.difference.maps and list(walled.difference.changes) == ["success_ratio"]
    assert walled.proof["reason"] == "walled_off"
