"""The bundled levels are sound, and show what their comments say."""

import pytest

from stealthlab.assets import DEFAULT_LEVEL, bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings


def summary_of(name, **settings):
    return summarize(analyze(load_level_or_map(bundled_levels()[name]).level, Settings(attempts=0, **settings)))


@pytest.mark.parametrize("name", bundled_levels())
def test_each_has_no_warning_and_is_solved_by_default(name):
    assert load_level_or_map(bundled_levels()[name]).warnings == ()
    assert summary_of(name, searches=300)["successes"] >= 297


def test_the_default_shows_sneaking_fights_and_packs():
    summary = summary_of(DEFAULT_LEVEL)
    assert 0.02 < summary["never_seen"]["share"] < 0.9
    assert summary["kills"].keys() >= {"1", "2"}
    assert summary["packs_used"]["1"] > 150


def test_the_boss_levels_keep_the_order_of_the_paper():
    names = ("boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs")
    none, far, near, four = (summary_of(name, style="paper", searches=500) for name in names)
    assert none["kills"].keys() == {"1"}
    assert max(near["kills"], key=near["kills"].get) == "2"
    assert four["kills"]["3"] + four["kills"]["4"] >= 0.4 * four["successes"]
    assert none["successes"] < far["successes"] < near["successes"]
    assert none["deaths"] > max(far["deaths"], near["deaths"])
    assert four["deaths"] < min(far["deaths"], near["deaths"])


@pytest.mark.parametrize("style", ["paper", "explorer"])
def test_the_frail_player_never_fights_and_the_weak_enemy_is_fought_and_avoided(style):
    assert summary_of("simple-frail-player", style=style)["kills"] == {"0": 1500}
    assert min(summary_of("simple-weak-enemy", style=style)["kills"][kills] for kills in "01") > 150
