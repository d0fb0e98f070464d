"""The statistics, against values worked out again from the saved lines."""

import itertools
import json
import math
import statistics
from collections import Counter

import pytest
from scipy import stats

from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.results.summary import summarize, wilson_interval
from tests import scenes


@pytest.fixture(scope="module", params=scenes.UNCUT)
def saved(request, tmp_path_factory):
    folder, scene = tmp_path_factory.mktemp("results"), scenes.outpost()
    save_results(folder, scenes.level_file(scene), scenes.run(scene, request.param, searches=200, samples=150, seed=3))
    lines = (folder / "playthroughs.jsonl").read_text().splitlines()
    return json.loads((folder / "summary.json").read_text()), [json.loads(line) for line in lines]


def health_lost(run):
    return sum(max(a[3] - b[3], 0) for a, b in itertools.pairwise(run["points"]))


def assert_share(found, count, total):
    assert (found["count"], found["share"]) == (count, pytest.approx(count / total, abs=1e-6))
    assert found["interval"] == pytest.approx(stats.binomtest(count, total).proportion_ci(method="wilson"), abs=1e-6)


def test_the_settings_and_counts(saved):
    summary, runs = saved
    expected = {"format": 1, "level": "Outpost", "seed": 3, "searches": 200, "samples": 150, "successes": len(runs)}
    assert {key: summary[key] for key in expected} == expected
    assert summary["grid"] == {"cell": 0.25, "tick": 0.1, "horizon": 90}
    assert summary["kills"] == Counter(str(len(run["fights"])) for run in runs)
    assert summary["packs_used"] == Counter(str(len(run["pickups"])) for run in runs)
    assert [run["search"] for run in runs] == sorted({run["search"] for run in runs})


def test_the_shares(saved):
    summary, runs = saved
    assert_share(summary["success_ratio"], len(runs), 200)
    assert_share(summary["never_seen"], sum(not run["fights"] for run in runs), len(runs))
    kills = Counter(fight["enemy"] for run in runs for fight in run["fights"])
    assert [enemy["name"] for enemy in summary["enemies"]] == ["walker", "turner", "brute", "camera"]
    for enemy in summary["enemies"]:
        assert_share(enemy["killed"], kills[enemy["name"]], len(runs))
    taken = Counter(pickup["pack"] for run in runs for pickup in run["pickups"])
    for pack in (0, 1):
        assert_share(summary["packs"][pack]["taken"], taken[pack], len(runs))


@pytest.mark.parametrize(
    ("key", "measure"),
    [
        ("completion_time", lambda run: run["points"][-1][0]),
        ("lowest_health", lambda run: min(point[3] for point in run["points"])),
        ("health_lost", health_lost),
    ],
)
def test_the_spreads(saved, key, measure):
    summary, runs = saved
    values = [measure(run) for run in runs]
    deciles, mean = statistics.quantiles(values, n=10, method="inclusive"), statistics.mean(values)
    expected = {"mean": mean, "min": min(values), "p10": deciles[0], "median": deciles[4], "p90": deciles[8]}
    assert {name: summary[key][name] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert summary[key]["max"] == pytest.approx(max(values), abs=1e-4)
    assert summary[key]["interval"] == pytest.approx(stats.norm.interval(0.95, mean, stats.sem(values)), abs=1e-4)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (1, 1), (0, 1500), (3, 10), (1491, 1500), (1500, 1500)])
def test_the_wilson_interval_matches_scipy(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(count, total) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("style", scenes.STYLES)
def test_success_by_budget_is_what_each_smaller_budget_gives(style):
    curve = summarize(scenes.run(scenes.outpost(), style, 100, 500))["success_by_budget"]
    assert [row["samples"] for row in curve] == [10, 30, 100, 300, 500]
    real = [len(scenes.run(scenes.outpost(), style, 100, row["samples"]).batch.playthroughs) for row in curve]
    assert [row["successes"] for row in curve] == real
    assert real[0] < real[2] < real[4] if style in scenes.UNCUT else real[0] < real[4]


def test_the_share_of_fights_lost_is_per_enemy():
    enemies = [scenes.sentry((1, 2), range=2), scenes.sentry((9, 3), range=2, attack=99), {"at": (5, 0), "radius": 0}]
    enemies[2] |= {"range": 0}
    summary = summarize(scenes.run(scenes.room(enemies=enemies), samples=100))
    assert [enemy["share_lost"] for enemy in summary["enemies"]] == [0, 1, None]
    assert summary["deaths"] == summary["enemies"][1]["fights_lost"]
    assert summary["samples_used"] == {"median": 100, "total": 2000}


def test_a_statistic_of_nothing_is_null():
    summary = json.loads(summary_json(summarize(scenes.run(scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), samples=9))))
    for key in ("completion_time", "health_lost", "lowest_health"):
        assert set(summary[key].values()) == {None}
    assert (summary["never_seen"]["share"], summary["shortest_walk"], summary["kills"]) == (None, None, {})


def test_infinite_health_still_counts_the_damage_taken():
    scene = scenes.room(player={"health": math.inf}, enemies=[scenes.sentry((9, 3))])
    summary = json.loads(summary_json(summarize(scenes.run(scene))))
    assert (summary["health_lost"]["mean"], summary["lowest_health"]["mean"]) == (15, None)
