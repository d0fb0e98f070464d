from concurrent.futures import CancelledError
from dataclasses import replace

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies import trials
from stealthlab.planner.studies.sweep.axes import parse_set
from stealthlab.planner.studies.sweep.journal import JOURNAL
from stealthlab.planner.studies.sweep.run import plan_sweep, sweep
from stealthlab.planner.studies.trials import RunOptions
from tests import scenes
from tests.variants import fork, level, north, south

SETTINGS = Settings(30, 1000, attempts=20)
ODD = level(
    fork(north(name="Mr. Big"), south(name="Mr. Big.health", patrol=[{"wait": 1}]), health_packs=[{"at": (2, 2)}])
)
VALUES = {"enemies.north.health": [5, 20], "player.speed": [2, 4]}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a=3, 4.5,.5,-1e2", [3, 4.5, 0.5, -100]),
        ("a=[1,2],[3,4]", [[1, 2], [3, 4]]),
        ("a=inf,true,cover,'high'", [float("inf"), True, "cover", "high"]),
        ("enemies.=1+1.fov=90", [90]),
    ],
)
def test_values_are_read_as_a_level_file_has_them(text, values):
    assert parse_set(text) == (text.rpartition("=")[0], values)


@pytest.mark.parametrize(
    ("path", "read"),
    [
        ("enemies.Mr. Big.health", lambda level: [level.enemies[0].health]),
        ("enemies.Mr. Big.health.health", lambda level: [level.enemies[1].health]),
        ("enemies[1].range", lambda level: [level.enemies[1].range]),
        ("enemies.*.fov", lambda level: [enemy.fov for enemy in level.enemies]),
        ("enemies.Mr. Big.health.patrol[0].wait", lambda level: [level.enemies[1].patrol[0].wait]),
        ("health_packs.0.heal", lambda level: [level.health_packs[0].heal]),
    ],
)
def test_a_path_sets_its_key(path, read):
    ((_, variant),) = plan_sweep(ODD, {path: [77]}).points
    assert set(read(variant)) == {77} and variant.model_dump_json().count("77.0") == len(read(variant))


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"player.sped": [3]}, "did you mean 'player.speed'"),
        ({"enemies.Mr Bigg.range": [3]}, "did you mean 'enemies.Mr. Big.range'"),
        ({"enemy.Mr. Big.range": [3]}, "did you mean 'enemies.Mr. Big.range'"),
        ({"health_packs.1.heal": [3]}, "did you mean 'health_packs.0.heal'"),
        ({"grid.tick": [0.2]}, "share one grid"),
        ({"player.speed": [3, -1]}, "player.speed: must be at least 0.001, not -1"),
        ({"player.speed": ["fast"]}, "must be a number"),
        ({"player.speed": [3, 3]}, "twice"),
        ({"player.radius": [0.3, 2]}, "player.radius=2: player.start"),
        ({"goal.at": [[13, 4], [5, 4]]}, "inside a wall"),
        ({"enemies.*.fov": [9], "enemies[0].fov": [9]}, "also set by"),
        ({"player.speed": range(1, 100), "player.attack": range(100)}, "9,900 combinations; the limit"),
    ],
)
def test_bad_paths_and_values_are_refused_in_the_plan(values, words):
    with pytest.raises(InputError) as raised:
        plan_sweep(ODD, values)
    assert words in str(raised.value)


def test_each_point_is_the_level_written_with_its_values():
    swept = sweep(plan_sweep(level(fork(north())), VALUES), SETTINGS, with_proof=False)
    assert [tuple(point["values"].values()) for point in swept.points] == [(5, 2), (5, 4), (20, 2), (20, 4)]
    for point in swept.points:
        health, speed = point["values"].values()
        scene = fork(north(health=health), player={"speed": speed}, grid=swept.grid.model_dump())
        alone = summarize(scenes.run(scene, searches=SETTINGS.searches, samples=SETTINGS.samples))
        assert point["figures"]["completion_time"]["value"] == alone["completion_time"]["mean"]


def test_each_point_is_judged_against_the_first_even_if_that_was_run_earlier(tmp_path):
    shut, settings = level(fork(north(), south())), replace(SETTINGS, attempts=60)
    sweep(plan_sweep(shut, {"enemies.*.attack": [5]}), settings, folder=tmp_path)
    swept = sweep(plan_sweep(shut, {"enemies.*.attack": [5, 6, 500]}), settings, folder=tmp_path)
    assert swept.resumed == 1 and [point["difficulty"] for point in swept.points] == [None, "same", "harder"]
    assert swept.points[2]["attempts"]["finished"]["value"] == 0


def test_a_sweep_goes_on_from_its_own_finished_points_and_no_others(tmp_path, monkeypatch):
    plan = plan_sweep(level(fork(north())), VALUES)
    whole, searched, analyze = sweep(plan, SETTINGS), [], trials.analyze
    options = RunOptions(progress=lambda done, _: options.stop.set() if done > 2 else None)
    with pytest.raises(CancelledError):
        sweep(plan, SETTINGS, options, folder=tmp_path)
    with (tmp_path / JOURNAL).open("ab") as journal:
        journal.write(b'\n["cut off by a cra')
    monkeypatch.setattr(
        trials, "analyze", lambda level, *rest, **keys: searched.append(level) or analyze(level, *rest, **keys)
    )
    again = sweep(plan, SETTINGS, folder=tmp_path)
    assert (again.points, again.resumed) == (whole.points, 2)
    assert [level.enemies[0].health for level in searched] == [20, 20]
    assert sweep(plan, SETTINGS, folder=tmp_path).resumed == 4

    for other in (fork(north(range=2)), fork(north(), grid={"horizon": 60})):
        assert sweep(plan_sweep(level(other), VALUES), SETTINGS, folder=tmp_path).resumed == 0
    assert sweep(plan, replace(SETTINGS, seed=1), folder=tmp_path).resumed == 0
    (tmp_path / JOURNAL).write_text((tmp_path / JOURNAL).read_text().replace("possible", "impossible", 1))
    assert sweep(plan, SETTINGS, folder=tmp_path).points == whole.points
