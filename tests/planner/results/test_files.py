"""Saved results open again as they were, and damaged ones say which file is at fault."""

import io
import json
import math
import shutil

import numpy as np
import pytest

from stealthlab.engine.atomic import temporary_path
from stealthlab.engine.errors import InputError
from stealthlab.planner.results.files import FILES, load_results, save_results
from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.results.saving import LEVEL, SUMMARY, ResultKind, check_results_folder
from stealthlab.planner.results.staging import Staging
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import scenes

SCENES = {
    "outpost": scenes.outpost(),
    "immortal": scenes.room(player={"health": math.inf}, enemies=[scenes.sentry((9, 3), name='Zoë "the Wall"')]),
    "sealed": scenes.room(walls=[scenes.rect(5, 0, 1, 6)]),
}


def save(folder, scene):
    analysis = scenes.run(scene, searches=30, samples=500)
    save_results(folder, scenes.level_file(scene), analysis, {"picture.png": b"pixels"})
    return analysis


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    level_file = scenes.level_file(scenes.outpost())
    save_results(folder, level_file, analyze(level_file.level, Settings(30, 500, attempts=5)))
    return folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "results")


def flat(value):
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in flat(item)]
    return [value]


@pytest.mark.parametrize("cell", [0.25, 1.0])
def test_results_open_on_the_default_cell_that_they_were_saved_with(tmp_path, cell):
    guard = scenes.sentry((80, 10), range=30, attack=1000)
    level_file = scenes.level_file(scenes.room((160, 40), (10, 20), (150, 20), {"speed": 60}, enemies=[guard]))
    analysis = analyze(level_file.level.with_default_cell(cell), Settings(5, 200, attempts=0))
    save_results(tmp_path, level_file, analysis)
    opened_file, opened = load_results(tmp_path)
    assert (level_file.level.grid.cell, opened_file.level.grid.cell, opened.level.grid.cell) == (1, cell, cell)
    assert len(opened.batch.dead_states) and (opened.batch.dead_states == analysis.batch.dead_states).all()


@pytest.mark.parametrize("name", SCENES)
def test_results_open_again_as_they_were(tmp_path, name):
    analysis = save(tmp_path, SCENES[name])
    level_file, opened = load_results(tmp_path)
    assert (level_file.level, opened.settings) == (analysis.level, analysis.settings)
    for which in ("playthroughs", "deaths"):
        assert scenes.records(opened, which) == scenes.records(analysis, which)
    assert flat(summarize(opened)) == pytest.approx(flat(summarize(analysis)), abs=1e-4)
    for kind in Heat:
        assert np.allclose(HeatMaps(opened).counts(kind), HeatMaps(analysis).counts(kind), atol=1e-2)
    assert (tmp_path / "picture.png").read_bytes() == b"pixels"


def test_infinite_health_is_written_as_null(tmp_path):
    save(tmp_path, SCENES["immortal"])
    lines = (tmp_path / "playthroughs.jsonl").read_bytes().splitlines()
    assert {point[3] for line in lines for point in json.loads(line)["points"]} == {None}


@pytest.mark.parametrize("name", [LEVEL, SUMMARY, *FILES, "picture.png"])
def test_a_foreign_file_is_refused_before_any_search(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}: stealthlab did not write this"):
        check_results_folder(tmp_path, scenes.level_file(scenes.room()), [*FILES, "picture.png"], ResultKind.ANALYZE)


@pytest.mark.parametrize("name", [LEVEL, SUMMARY, *FILES])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut short", "noise"])
def test_a_damaged_file_is_named(folder, name, damage):
    content = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage != "missing":
        (folder / name).write_bytes({"empty": b"", "cut short": content[:-30], "noise": b"\x81\0[3"}[damage])
    with pytest.raises(InputError, match=name):
        load_results(folder)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": 2}, "newer than this stealthlab"),
        ({"format": "one"}, ""),
        ({"style": "brisk"}, "style must be one of"),
        ({"grid": {"horizon": -1}}, "horizon"),
        ({"grid": {"horizon": 1e9}}, "horizon"),
        ({"grid": {"horizon": 1}}, "horizon"),
        ({"seconds": {}}, "'grid' is missing"),
    ],
    ids=str,
)
def test_a_summary_that_makes_no_sense_is_refused_in_one_line(folder, changes, words):
    (folder / "summary.json").write_text(json.dumps(json.loads((folder / "summary.json").read_text()) | changes))
    with pytest.raises(InputError, match=rf"\A.*summary\.json: cannot be opened: .*{words}.*\Z"):
        load_results(folder)


@pytest.mark.parametrize(
    "changes",
    [
        {"points": []},
        {"points": [[0, 1, 4]]},
        {"points": [[0, "x", 4, 100]]},
        {"points": [[0, math.nan, 4, 100]]},
        {"search": 10**30},
        {"outcome": "escaped"},
        {"fights": [{"enemy": "stranger", "start": 0, "end": 1, "killed": True}]},
        {"fights": [{"enemy": "brute", "start": 1e4, "end": 1e5, "killed": True}]},
        {"pickups": [{"pack": -1, "time": 0}]},
        {"pickups": [{"pack": 2, "time": 0}]},
    ],
    ids=str,
)
def test_a_line_that_makes_no_sense_is_refused_by_number(folder, changes):
    lines = (folder / "playthroughs.jsonl").read_text().splitlines()
    lines[2] = json.dumps(json.loads(lines[2]) | changes)
    (folder / "playthroughs.jsonl").write_text("\n".join(lines))
    with pytest.raises(InputError, match=r"playthroughs\.jsonl: cannot be opened: line 3 "):
        load_results(folder)


def test_the_trees_of_another_level_are_refused(folder, tmp_path):
    save(tmp_path / "other", SCENES["immortal"])
    shutil.copy(tmp_path / "other/trees.npz", folder)
    with pytest.raises(InputError, match=r"trees\.npz: .* another level"):
        load_results(folder)


def test_a_bare_array_is_not_the_trees(folder):
    np.save(content := io.BytesIO(), np.zeros(3))
    (folder / "trees.npz").write_bytes(content.getvalue())
    with pytest.raises(InputError, match=r"trees\.npz: cannot be opened"):
        load_results(folder)


def test_a_comment_may_be_added_to_the_level_but_nothing_may_move(folder):
    text = (folder / "level.toml").read_text()
    (folder / "level.toml").write_text("# a note\n" + text)
    assert load_results(folder)[0].level.name == "Outpost"
    (folder / "level.toml").write_text(text.replace("[15, 4]", "[15, 5]"))
    with pytest.raises(InputError, match="has changed since these results were saved"):
        load_results(folder)


def test_results_open_as_they_were_after_a_run_was_killed_while_replacing_them(original, folder):
    killed = Staging(temporary_path(folder))
    killed.new.mkdir(parents=True)
    killed.old.mkdir()
    for name in (*FILES, SUMMARY):
        killed.write(name, [b"newer"])
    killed.swap([*FILES, SUMMARY])
    assert len(load_results(folder)[1].batch.searches) == 30
    assert sorted(path.name for path in folder.iterdir()) == sorted(path.name for path in original.iterdir())
