import pytest

from stealthlab.engine.level.model import Grid
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.grid import VariantError, shared_grid
from tests import scenes
from tests.variants import FEW, fork, level, north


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
    level_file, settings = scenes.level_file(scenes.outpost()), Settings(150, 2000, 7)
    save_results(tmp_path, level_file, analyze(level_file.level, settings))
    fresh, saved = compare([level_file.level, load_results(tmp_path)[1]], with_proof=False).sides
    assert fresh.settings == settings and fresh.was_searched and not saved.was_searched
    assert saved.difference.identical


def test_an_analysis_on_another_grid_is_searched_again():
    short = analyze(level(fork(north(), grid={"cell": 0.5})), FEW)
    first, second = compare([short, level(fork(north()))], with_proof=False).sides
    assert first.was_searched and first.searched.summary["grid"]["cell"] == 0.25 and second.difference.identical


def test_levels_of_other_sizes_or_with_no_way_have_figures_but_no_map():
    shut = scenes.room(walls=[scenes.rect(5, 0, 1, 6)])
    _, longer, walled = compare(
        [*map(level, (scenes.room(), scenes.room((30, 6), goal=(29, 3)), shut))], Settings(60, 200)
    ).sides
    assert not longer.difference.maps and longer.difference.changes["completion_time"].amount > 5
    assert not walled.difference.maps and list(walled.difference.changes) == ["success_ratio"]
    assert walled.proof["reason"] == "walled_off"
