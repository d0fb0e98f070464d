"""Batches: the same at any number of workers, independent between searches, and quick to stop."""

import threading

import numpy as np
import pytest
from scipy import stats

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.files import FILES, save_results
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import STYLES
from tests import scenes

LEVEL = scenes.level_file(scenes.outpost())
SCARCE = dict.fromkeys(
    ("ghost", "phantom", "assassin", "rusher"), 20
)  # samples, with which some of their searches fail
SEALED = scenes.level_file(scenes.room(walls=[scenes.rect(5, 0, 1, 6)])).level


@pytest.mark.parametrize("style", STYLES)
def test_one_seed_gives_the_same_bytes_with_1_2_and_8_workers(tmp_path, style):
    results = []
    for workers in (1, 2, 8):
        analysis = analyze(LEVEL.level, Settings(400, 3000, 7, style, attempts=0), workers=workers)
        save_results(tmp_path / str(workers), LEVEL, analysis)
        files = {name: (tmp_path / str(workers) / name).read_bytes() for name in ("level.toml", *FILES)}
        results.append((files, summarize(analysis) | {"seconds": None}))
    assert results[0] == results[1] == results[2]
    assert results[0][1]["successes"] and (results[0][1]["deaths"] or style not in scenes.FIGHTERS)


@pytest.mark.parametrize("style", scenes.STYLES)
def test_the_spread_between_seeds_matches_the_reported_intervals(style):
    seeds = 60
    settings = [Settings(200, SCARCE.get(style, 60), seed, style, attempts=0) for seed in range(seeds)]
    summaries = [summarize(analyze(LEVEL.level, one, workers=1)) for one in settings]
    least, most = np.sqrt(stats.chi2.interval(0.999, seeds - 1)) / np.sqrt(seeds - 1)
    for key, figure in (("success_ratio", "share"), ("lowest_health", "mean"), ("completion_time", "mean")):
        spread = np.std([summary[key][figure] for summary in summaries], ddof=1)
        reported = np.mean([np.diff(summary[key]["interval"]) for summary in summaries]) / (2 * 1.96)
        is_never_hurt = key == "lowest_health" and all(summary[key]["min"] == 100 for summary in summaries)
        assert spread == reported == 0 if is_never_hurt else least < spread / reported < most, key


def test_no_two_searches_share_their_samples():
    runs = [run for seed in (0, 1) for run in scenes.run(scenes.room(), "paper", 300, seed=seed).batch.playthroughs]
    assert len({run.points[1].tolist() for run in runs}) == 600


@pytest.mark.parametrize("style", STYLES)
def test_more_searches_only_add_to_the_end(style):
    few, many = (scenes.records(scenes.run(scenes.outpost(), style, count)) for count in (10, 40))
    assert many[: len(few)] == few != many


def test_the_observer_is_given_the_analysis_so_far():
    seen = []
    analyze(
        LEVEL.level, Settings(100, attempts=0), observer=lambda done, so_far: seen.append((done, summarize(so_far())))
    )
    counts = [done for done, _ in seen]
    assert counts == sorted(set(counts)) == [summary["searches"] for _, summary in seen]
    assert (counts[0], counts[-1]) == (0, 100)


def test_a_stopped_batch_is_the_first_so_many_searches():
    stop = Stop()
    part = analyze(
        LEVEL.level, Settings(100_000, attempts=0), observer=lambda done, _: done > 20 and stop.set(), stop=stop
    )
    assert 20 < len(part.batch.searches) < 100_000
    assert scenes.records(part) == scenes.records(analyze(LEVEL.level, Settings(len(part.batch.searches), attempts=0)))


def test_a_stop_ends_a_search_part_way():
    stop = Stop()
    part = analyze(
        SEALED,
        Settings(4, 2_000_000, attempts=0),
        observer=lambda *_: threading.Timer(0.02, stop.set).start(),
        stop=stop,
    )
    assert len(part.batch.searches) == 0


def test_an_interrupt_leaves_no_worker_running():
    def interrupt(done, _):
        if done:
            raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        analyze(SEALED, Settings(100_000, 5000, attempts=0), observer=interrupt)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize(
    "keys",
    [{"searches": 0}, {"searches": 10**7}, {"samples": 1.5}, {"samples": True}, {"seed": -1}, {"style": "brisk"}],
    ids=str,
)
def test_settings_out_of_bounds_are_refused_by_name(keys):
    with pytest.raises(InputError, match=f"^{next(iter(keys))} must be"):
        Settings(**keys)


@pytest.mark.parametrize("workers", [0, 257])
def test_workers_out_of_bounds_are_refused(workers):
    with pytest.raises(InputError, match="workers must be a whole number from 1 to 256"):
        analyze(LEVEL.level, workers=workers)


def test_a_tree_that_would_not_fit_is_refused():
    crowded = scenes.level_file(scenes.room(health_packs=[{"at": (5, 5)}] * 1700)).level
    with pytest.raises(InputError, match="a tree of 2,000,000 samples could take"):
        analyze(crowded, Settings(samples=2_000_000, attempts=0))
