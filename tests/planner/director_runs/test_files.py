"""Saving a batch of runs and opening it again."""

import json

import numpy as np
import pytest

from stealthlab.engine.errors import InputError
from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.director_runs.files import load_runs, save_runs
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.results.files import save_results
from stealthlab.planner.results.saving import ResultKind, kind_in
from stealthlab.planner.settings import RunSettings
from tests import scenes

SCENE = scenes.corridor(60, loot_spots=[{"at": (44, 8)}] * 3)
LEVEL = scenes.level_file(SCENE)
KEYS = {
    "deck": {"cards"},
    "phase": {"phase"},
    "mob": {"cause", "size", "from", "had_choice"},
    "spawn": {"kind", "at", "survivors"},
    "loot": {"spot", "item"},
    "end": {"outcome"},
}


@pytest.fixture(scope="module")
def runs():
    return direct(LEVEL.level, RunSettings(3, 5, skill=0.25), workers=1)


@pytest.fixture
def folder(tmp_path, runs):
    save_runs(tmp_path, LEVEL, runs, {"picture.png": b"picture"})
    return tmp_path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_what_is_saved_is_opened(folder, runs):
    saved = load_runs(folder)
    assert saved.settings == RunSettings(3, 5, "normal", 0.25)
    assert saved.summary == json.loads(json.dumps(summarize_runs(runs)))
    assert all(np.array_equal(saved.maps.counts(kind, (2, 9)), runs.maps.counts(kind, (2, 9))) for kind in RunHeat)
    assert (folder / "picture.png").read_bytes() == b"picture"
    assert kind_in(folder) == ResultKind.DIRECT


def test_the_log_is_in_order_and_has_its_keys(folder):
    events = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    assert events == sorted(events, key=lambda event: (event["run"], event["t"]))
    assert {event["event"] for event in events} >= KEYS.keys()
    assert all(event.keys() >= KEYS.get(event["event"], set()) for event in events)
    assert [event["run"] for event in events if event["event"] == "end"] == [0, 1, 2]


def test_a_level_that_only_spells_out_a_default_keeps_its_own_fingerprint(tmp_path):
    for level_file in (LEVEL, scenes.level_file(SCENE | {"format": 1})):
        save_runs(tmp_path, level_file, direct(level_file.level, RunSettings(), workers=1))
        assert load_runs(tmp_path).summary["level_fingerprint"] == level_file.level.fingerprint


@pytest.mark.parametrize("name", ["summary.json", "heat.npz", "runs.jsonl", "level.toml"])
@pytest.mark.parametrize("damage", [None, b"", b"[1]", "half"])
def test_a_damaged_file_is_named(folder, name, damage):
    whole = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage is not None:
        (folder / name).write_bytes(whole[: len(whole) // 2] if damage == "half" else damage)
    with pytest.raises(InputError, match=name):
        load_runs(folder)


@pytest.mark.parametrize("damage", [..., [None], "7"], ids=["missing", "list", "text"])
def test_damage_to_any_key_of_the_summary_is_refused(folder, damage):
    summary = json.loads((folder / "summary.json").read_text())
    sound = {"level"} if damage == "7" else {"grid"} if damage is ... else set()  # 0.2.0 saved no grid
    for key in summary.keys() - sound:
        damaged = {name: value for name, value in (summary | {key: damage}).items() if value is not ...}
        (folder / "summary.json").write_text(json.dumps(damaged))
        with pytest.raises(InputError, match=r"summary.json|level.toml"):
            load_runs(folder)


def test_the_heat_of_a_larger_level_is_refused(folder, tmp_path_factory):
    larger, other = scenes.level_file(scenes.room((60, 60), (1, 59), (59, 59))), tmp_path_factory.mktemp("other")
    save_runs(other, larger, direct(larger.level, RunSettings(), workers=1))
    (other / "heat.npz").replace(folder / "heat.npz")
    with pytest.raises(InputError, match="belongs to another level"):
        load_runs(folder)


def test_neither_command_writes_over_the_other_s_results(folder, runs, tmp_path_factory):
    analysis, other = scenes.run(SCENE, searches=2), tmp_path_factory.mktemp("searches")
    save_results(other, LEVEL, analysis)
    before = contents(folder), contents(other)
    with pytest.raises(InputError, match="holds the results of `direct`"):
        save_results(folder, LEVEL, analysis)
    with pytest.raises(InputError, match="holds the results of `analyze`"):
        save_runs(other, LEVEL, runs)
    with pytest.raises(InputError, match=r"summary\.json"):
        load_runs(other)
    assert (contents(folder), contents(other)) == before
