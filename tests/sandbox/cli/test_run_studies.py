"""`compare`, `sweep`, `check` and the baselines under the Director, and setting and freezing its levels."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import stealthlab
from stealthlab.planner.director_runs.figures import RunFigure
from stealthlab.planner.director_runs.variety import variety_by_run, vendi_score
from stealthlab.planner.studies.director import sides
from tests import scenes
from tests.docs.tables import DOCS

RELEASED = Path(__file__).parents[2] / "planner/results/format-1/0.2.0/runs"
MILD = {"most_bosses": 0, "common": {"damage": 0}}
DEADLY = {"most_bosses": 0, "team": 1, "common": {"damage": 200, "health": 9000}, "survivor": {"shove_reach": 0}}


def few(runs):
    return "--runs", runs, "--workers", 1


def saved(name, director=MILD, **tables):
    Path(name).write_text(scenes.toml_of(scenes.corridor(40, director=director, **tables)))
    return name


@pytest.fixture
def plays(monkeypatch):
    """The runs that studies play."""
    runs, play = [], sides.play
    monkeypatch.setattr(sides, "play", lambda *job: runs.append(job[2]) or play(*job))
    return runs


def test_compare_says_which_is_harder_and_why(command):
    status, printed, _ = command("compare", saved("a.toml"), saved("b.toml", DEADLY), *few(18), "--out", "out")
    assert status == 0 and "B is harder than A. What changes most is: wipes 0% → 100%" in printed
    first, second = json.loads(Path("out/comparison.json").read_text())["levels"]
    assert first["figures"]["wipes"]["interval"] == pytest.approx([0, 0.176], abs=0.001)
    assert sum(second["wipes_by"].values()) == 18 and second["figures"]["run_time"]["value"] is None
    assert "B is harder" in Path("out/report.html").read_text("utf-8")


def test_another_seed_is_only_noise_and_the_same_seed_is_the_same(command):
    assert "no difference from A beyond noise" in command("compare", saved("a.toml"), "--other-seed", 1, *few(6))[1]
    assert "the same as A in every run" in command("compare", "a.toml", saved("b.toml"), *few(2))[1]


def test_saved_runs_are_compared_as_they_stand_and_lend_their_settings(command, plays):
    summary = json.loads(command("direct", saved("a.toml"), *few(3), "--seed", 5, "--out", "runs", "--json")[1])
    found = json.loads(command("compare", "runs", "a.toml", "--workers", 1, "--json")[1])
    assert plays == [0, 1, 2] and found["within_noise"]
    assert [level["figures"] for level in found["levels"]] == [summary["figures"]] * 2
    assert (
        "difficulty easy (A has normal)"
        in command("compare", "runs", saved("b.toml", {"difficulty": "easy"}), *few(1))[1]
    )
    assert "is played again" in command("compare", "runs", "a.toml", *few(1), "--skill", 1)[2]


def test_a_sweep_plays_each_point_once_and_an_executor_finds_the_same(command, plays):
    arguments = "sweep", saved("a.toml"), "--set", "director.team=1,2", "--set", "director.tank.speed=4", *few(2)
    assert "Against the first" in command(*arguments)[1]
    status, printed, errors = command(*arguments, "--json")
    assert status == 0 and len(plays) == 4 and "2 of 2 points came from an earlier run" in errors
    with Path("a-sweep/sweep.csv").open() as file:
        table = [(int(row["director.team"]), float(row["wipes_high"])) for row in csv.DictReader(file)]
    points = json.loads(printed)["points"]
    assert table == [(team, point["figures"]["wipes"]["interval"][1]) for team, point in enumerate(points, 1)]
    with ThreadPoolExecutor(2) as threads:
        values = {"director.team": [1, 2], "director.tank.speed": [4]}
        assert stealthlab.sweep_runs("a.toml", values, runs=2, executor=threads).summary() == json.loads(printed)


def test_check_holds_the_runs_to_the_table(command):
    ranges = {"wipes": (0, 0.1), "run_time": (5, 200), "variety": (1, 3), "rest": (0, 1), "skill": 0.9}
    good, bad = saved("a.toml", expect=ranges), saved("b.toml", DEADLY, expect=ranges)
    status, printed, _ = command("check", good, *few(2))
    assert status == 0 and "in 2 runs on normal at skill 0.9" in printed and "not played" not in printed
    status, printed, _ = command("check", good, bad, *few(2), "--json")
    failed = [
        one["key"] for level in json.loads(printed)["levels"] for one in level["expectations"] if not one["passed"]
    ]
    assert (status, failed) == (1, ["wipes", "run_time"])


def test_set_changes_the_level_that_is_played_and_saved(command):
    sets = "--set", "director.pacing=off", "--set", "director.mob_size=[3,3]"
    summary = json.loads(command("direct", saved("a.toml"), *few(1), *sets, "--out", "out", "--json")[1])
    assert (summary["pacing"], summary["phase_shares"]["build_up"]) == ("off", 1)
    assert stealthlab.load_level("out").level.director.mob_size == (3, 3)
    assert stealthlab.load_level("a.toml").level.director.pacing == "adaptive"


def test_a_frozen_run_has_the_same_population_and_loot_every_time(command):
    level = saved("a.toml", MILD | {"holdout": 15}, loot_spots=[{"at": (24, 8)}] * 4)
    assert "with run 1 as its script" in command("direct", level, "--freeze", "f.toml", "--freeze-run", 1, *few(2))[2]
    model, frozen = (
        stealthlab.direct(level, runs=2, workers=1).records[1],
        stealthlab.direct("f.toml", runs=3, workers=1),
    )

    def story(record):
        return sorted(kind for kind, _ in record.row.ambushes), [
            e["item"] for e in record.events if e["event"] == "loot"
        ]

    assert all(story(model)) and [*map(story, frozen.records)] == [story(model)] * 3
    assert frozen.summary()["pacing"] == "scripted"
    assert "already exists" in command("direct", level, "--freeze", "f.toml")[2]
    assert "director.script: leaves no pacing to compare" in command("direct", "f.toml", "--baselines")[2]


def test_the_baselines_are_four_pacings_for_three_teams(command):
    status, printed, _ = command("direct", saved("a.toml"), "--baselines", *few(1), "--out", "out")
    found = json.loads(Path("out/baselines.json").read_text())
    assert status == 0 and "A weak team, of skill 0.2" in printed and "The gap in wipes" in printed
    assert [(side["pacing"], side["settings"]["skill"]) for side in found["sides"]] == [
        (pacing, skill) for pacing in ("adaptive", "timed", "off", "frozen") for skill in (0.2, 0.5, 0.8)
    ]
    weak, _, strong = (side["figures"]["infected_per_minute"]["value"] for side in found["sides"][:3])
    assert found["gaps"]["adaptive"]["infected_per_minute"]["amount"] == pytest.approx(weak - strong, abs=0.01)
    manual = (DOCS / "director-studies.md").read_text("utf-8")
    assert [key for key in (*found, *found["sides"][0], *RunFigure) if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("direct a.toml --runs 1 --set director.team=0", "--set director.team: must be"),
        ("direct a.toml --runs 1 --set director.team=1,2", "takes one value"),
        ("direct a.toml --runs 1 --set director.paceing=off", "did you mean 'director.pacing'"),
        ("direct a.toml --baselines --skill 1", "leave out --skill"),
        ("direct a.toml --freeze a.toml --force", "is the level, which this would replace"),
        ("direct a.toml --freeze f.toml --runs 2 --freeze-run 2", "--freeze-run must be from 0 to 1"),
        ("sweep a.toml --set player.speed=3,4", "the Director does not read it"),
        ("sweep a.toml --set director.difficulty=easy,expert --difficulty easy", "would do nothing"),
        ("sweep a.toml --set director.team=1,2 --runs 0", "--runs must be"),
        ("compare a.toml shut.toml", "shut.toml:"),
        ("check a.toml shut.toml", "shut.toml:"),
        ("compare a.toml RELEASED", "was saved by an older stealthlab"),
    ],
)
def test_bad_input_is_refused_before_any_run(command, plays, arguments, message):
    saved("a.toml")
    shut = scenes.room(walls=[scenes.rect(5, 0, 1, 6)], director=MILD, expect={"wipes": (0, 1)})
    Path("shut.toml").write_text(scenes.toml_of(shut))
    status, _, errors = command(*(RELEASED if word == "RELEASED" else word for word in arguments.split()))
    assert (status, plays) == (2, []) and message in errors


def test_the_interval_of_variety_is_about_as_wide_as_its_scatter():
    random = np.random.default_rng(0)
    batches = [[[("mob", int(at)) for at in random.integers(20, size=4)] for _ in range(25)] for _ in range(30)]
    values = np.array([variety_by_run(runs) for runs in batches])
    counts = np.array([np.bincount([at for _, at in run], minlength=20) for run in batches[0]], float)
    assert values[0].mean() == pytest.approx(vendi_score(counts))
    assert 0.9 < values.std(axis=1, ddof=1).mean() / 5 / values.mean(axis=1).std() < 2
