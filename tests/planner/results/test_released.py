"""Results that a release saved open in every later one. The folders here are never made again."""

import json
from pathlib import Path

import pytest

from stealthlab.planner.director_runs.files import load_runs
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.files import load_results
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
