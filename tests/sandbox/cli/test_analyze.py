"""`stealthlab analyze` and `stealthlab levels`, as a person types them."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from stealthlab.assets import bundled_levels
from tests import scenes

MAPS = ["movement", "player-deaths", "combat", "enemy-deaths", "time-spent", "exposure"]
MAPS += ["attempts-movement", "spotted", "ended", "waiting"]
PICTURES = {f"{name}.png" for name in MAPS}
FILES = {
    "summary.json",
    "playthroughs.jsonl",
    "deaths.jsonl",
    "attempts.jsonl",
    "level.toml",
    "trees.npz",
    "heat.csv",
    "proof.json",
    "proof.png",
    "routes.json",
    "routes.png",
    "report.html",
    ".stealthlab.json",
}


def saved(scene, name="level.toml"):
    Path(name).write_text(scenes.toml_of(scene), "utf-8")
    return name


def test_json_is_alone_on_standard_output_and_equals_the_file(command):
    status, printed, _ = command("analyze", "museum", "--searches", 60, "--attempts", 40, "--out", "a/b", "--json")
    assert status == 0
    assert json.loads(printed) == json.loads(Path("a/b/summary.json").read_text())
    assert {path.name for path in Path("a/b").iterdir()} == FILES | PICTURES
    assert Path("a/b/level.toml").read_bytes() == bundled_levels()["museum"].read_bytes()
    assert len(Path("a/b/playthroughs.jsonl").read_text().splitlines()) == json.loads(printed)["successes"] == 60
    assert len({np.asarray(Image.open(f"a/b/{name}"))[70:-70].tobytes() for name in PICTURES}) == len(PICTURES)


def test_nothing_is_written_without_out(command):
    assert command("analyze", "simple-weak-enemy")[0] == 0
    assert list(Path().iterdir()) == []


def test_the_table_of_the_searches_agrees_with_the_json(command):
    summary = json.loads(command("analyze", "museum", "--attempts", 0, "--json")[1])
    table = command("analyze", "museum", "--attempts", 0)[1]
    assert (
        table.index("Never seen") < table.index("Fights tried") < table.index("The search") < table.index("Dead states")
    )
    assert float(re.search(r"Never seen +([\d.]+)%", table)[1]) == pytest.approx(
        100 * summary["never_seen"]["share"], abs=0.5
    )
    assert re.search(rf"Dead states +{summary['deaths']:,} +.*not a death rate", table)


def test_no_success_is_a_result_with_its_reason(command):
    sealed = saved(scenes.room(walls=[scenes.rect(5, 0, 0.01, 6)]), "sealed.toml")
    status, printed, _ = command("analyze", sealed, "--searches", 5, "--out", "out")
    assert status == 0 and "walled off" in printed and "ran out" not in printed
    assert json.loads(Path("out/summary.json").read_text())["completion_time"]["median"] is None
    watched = saved(scenes.room(enemies=[{"at": [9, 3], "alarm": True, "fov": 360}]), "watched.toml")
    status, printed, _ = command("analyze", watched, "--searches", 5, "--samples", 500)
    assert status == 0 and "ran out" in printed and "walled off" not in printed and "That does not prove" in printed


def test_names_stay_text(command):
    scene = scenes.room(enemies=[{"name": "[/red] :smile:", "at": [5, 1]}]) | {"name": "[bold]Café[/x]"}
    printed = command("analyze", saved(scene), "--searches", 5, "--out", "out")[1]
    assert "[bold]Café[/x]" in printed and "[/red] :smile:" in printed


def test_a_patrol_through_a_wall_is_a_warning(command):
    scene = scenes.room(walls=[scenes.rect(4, 0, 1, 2)], enemies=[{"at": [3, 1], "patrol": [{"to": [7, 1]}]}])
    status, printed, errors = command("analyze", saved(scene), "--searches", 5, "--json")
    assert status == 0 and json.loads(printed)["searches"] == 5
    assert re.search(r"warning: level.toml:\d+: .* walks through walls\[0\] at \(4", errors)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "musem"], "did you mean 'museum'"),
        (["analyze", "missing.toml"], "missing.toml: there is no such file"),
        (["analyze", "x" * 5000], "there is no such file"),
        (["analyze", "."], "not one of saved results"),
        (["analyze"], "LEVEL"),
        (["anlyze", "museum"], "stealthlab analyze"),
        (["analyze", "museum", "--searches", "0"], "--searches must be"),
        (["analyze", "museum", "--searches", "many"], "--searches"),
        (["analyze", "museum", "--samples", "999999999"], "--samples must be"),
        (["analyze", "museum", "--attempts", "-1"], "--attempts must be"),
        (["analyze", "museum", "--attempts", "1.5"], "--attempts must be"),
        (["analyze", "museum", "--skill", "50"], "--skill must be from 0 to 1"),
        (["analyze", "museum", "--skill", "nan"], "--skill must be from 0 to 1"),
        (["analyze", "museum", "--seed", "-1"], "--seed must be"),
        (["analyze", "museum", "--workers", "0"], "--workers must be"),
        (["analyze", "museum", "--style", "brisk"], "explorer"),
        (["analyze", "museum", "--serches", "5"], "--searches"),
        (["musem"], "did you mean 'museum'"),
    ],
)
def test_bad_arguments_are_refused_with_status_2(command, arguments, message):
    status, printed, errors = command(*arguments)
    assert (status, printed) == (2, "")
    assert message in errors


def test_every_mistake_is_listed_with_its_line(command):
    Path("bad.toml").write_text("size = [10, 6]\n[player]\nstart = [1, 3]\nsped = 2\n[goal]\nat = [19, 3]\n")
    status, _, errors = command("analyze", "bad.toml", "--out", "out")
    assert status == 2 and not Path("out").exists()
    assert [line.split(": ")[:2] for line in errors.splitlines()] == [
        ["bad.toml:4", "player.sped"],
        ["bad.toml:6", "goal.at"],
    ]


def test_a_level_past_the_memory_limit_is_refused_with_its_line(command):
    scene = scenes.room(grid={"horizon": 90_000}, enemies=[{"at": [5, 1]}] * 200)
    status, _, errors = command("analyze", saved(scene))
    assert status == 2 and re.match(r"level.toml:\d+: grid.horizon: .* the limit is 4 GB", errors)


def test_out_replaces_its_own_files_and_nobody_elses(command):
    Path("out").mkdir()
    Path("out/notes.txt").write_text("mine")
    for seed in (1, 2):
        assert command("analyze", "simple-weak-enemy", "--searches", 5, "--seed", seed, "--out", "out")[0] == 0
    assert json.loads(Path("out/summary.json").read_text())["seed"] == 2
    Path("out/combat.png").write_text("painted over")
    status, _, errors = command("analyze", "simple-weak-enemy", "--out", "out")
    assert status == 2 and "combat.png" in errors
    assert (Path("out/combat.png").read_text(), Path("out/notes.txt").read_text()) == ("painted over", "mine")


def test_results_may_go_beside_the_level(command):
    content = b"\xef\xbb\xbf" + scenes.toml_of(scenes.room()).replace("\n", "\r\n").encode()
    Path("level.toml").write_bytes(content)
    assert command("analyze", "level.toml", "--searches", 5, "--out", ".")[0] == 0
    assert Path("level.toml").read_bytes() == content
    assert command("analyze", "museum", "--out", ".")[0] == 2


def test_a_results_folder_does_not_hide_the_bundled_level_it_is_named_after(command):
    for _ in range(2):
        assert command("analyze", "garden", "--searches", 5, "--attempts", 0, "--out", "garden")[0] == 0


def test_levels_lists_every_bundled_one(command):
    status, printed, _ = command("levels")
    assert status == 0 and len(bundled_levels()) == 16
    assert all(f" {name} " in printed for name in bundled_levels())
