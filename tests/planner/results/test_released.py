"""Results that a release saved open in every later one. The folders here are never made again."""

import json
from pathlib import Path

import pytest

import stealthlab
from stealthlab.planner.director_runs.files import load_runs
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.summary import summarize

FORMAT_1 = Path(__file__).parent / "format-1"


def test_searches_of_format_1():
    saved = json.loads((FORMAT_1 / "searches/summary.json").read_bytes())
    _, analysis = load_results(FORMAT_1 / "searches")
    summary = summarize(analysis)
    for key in ("searches", "successes", "deaths", "kills", "packs_used", "grid", "samples_used"):
        assert summary[key] == saved[key]
    assert summary["completion_time"]["mean"] == pytest.approx(saved["completion_time"]["mean"])
    assert HeatMaps(analysis).counts(Heat.PLAYER_DEATHS).sum() == saved["deaths"] > 0


def test_runs_of_format_1():
    events = [json.loads(line) for line in (FORMAT_1 / "runs/events.jsonl").read_bytes().splitlines()]
    saved = load_runs(FORMAT_1 / "runs")
    assert (saved.settings.runs, saved.settings.difficulty) == (1, "normal")
    assert saved.maps.counts(RunHeat.SPAWNS).sum() == sum(event["event"] == "spawn" for event in events) > 0


def summary_in(folder):
    return json.loads((folder / "summary.json").read_bytes())


@pytest.mark.parametrize("kind", ["searches", "attempt"])
def test_playthroughs_of_0_2_0_open_and_are_saved_again_as_they_were(kind, tmp_path):
    folder = FORMAT_1 / "0.2.0" / kind
    level_file, analysis = load_results(folder)
    assert analysis.by_hand == (kind == "attempt") and len(analysis.batch.deaths) > 0
    for key in ("searches", "successes", "deaths", "kills", "grid", "risk"):
        assert summarize(analysis)[key] == summary_in(folder)[key]
    save_results(tmp_path, level_file, analysis)
    for name in ("playthroughs.jsonl", "deaths.jsonl"):
        old, new = ([*map(json.loads, (each / name).read_bytes().splitlines())] for each in (folder, tmp_path))
        assert [{key: line[key] for key in was} for was, line in zip(old, new, strict=True)] == old


def test_runs_of_0_2_0():
    folder = FORMAT_1 / "0.2.0/runs"
    saved = load_runs(folder)
    assert saved.settings.seed == 2 and saved.summary == summary_in(folder)
    assert saved.maps.counts(RunHeat.MOVEMENT).sum() > 0


def test_a_proof_of_0_2_0_opens_as_its_level_and_still_holds():
    folder = FORMAT_1 / "0.2.0/proof"
    assert stealthlab.prove(folder).stealth == summary_in(folder)["stealth"] == "possible"
