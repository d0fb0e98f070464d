"""Searches and simulated players on missions."""

import json
import subprocess
import sys
import tomllib
from collections import Counter

import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.rules.events import Event
from stealthlab.planner.players.player import Mistake
from stealthlab.planner.styles import STYLES
from tests import missions, oracle, scenes
from tests.attempts import played

SMALL = {make.__name__: make() for make in (missions.key_and_door, missions.heist, missions.looped_camera)}
BUNDLED = {name: tomllib.loads(bundled_levels()[name].read_text("utf-8")) for name in ("bank", "manor")}


def orders(records):
    return Counter(
        tuple(action["what"] for action in record.get("actions", ()) if action["do"] in ("use", "pass"))
        for record in records
    )


def attempts_of(scene, count, skill=0.5):
    return list(played(scene, count, skill).playthroughs.as_records(scenes.level_file(scene).level))


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", [*SMALL, *BUNDLED])
def test_every_style_finishes_and_keeps_the_rules(name, style):
    analysis = scenes.run(scene := (SMALL | BUNDLED)[name], style, 4, 20_000)
    assert len(analysis.batch.playthroughs) == 4 and scenes.faults(scene, analysis) == []


@pytest.mark.parametrize("name", BUNDLED)
def test_nearly_every_search_of_a_bundled_mission_succeeds_and_they_differ(name):
    records = scenes.records(scenes.run(BUNDLED[name], searches=100, samples=20_000))
    optional = sum(count for order, count in orders(records).items() if {"cash drawer", "necklace"} & set(order))
    assert len(records) >= 99 and len(orders(records)) >= 4 and 10 <= optional <= 60


def test_a_slow_door_is_sometimes_picked_and_sometimes_walked_round():
    firsts = Counter(order[0] for order in orders(scenes.records(scenes.run(BUNDLED["bank"], searches=60))).elements())
    assert 6 <= firsts["staff door"] <= 54


def test_the_rounds_are_fetched_for_a_fight_that_needs_them():
    assert set(orders(scenes.records(scenes.run(missions.gunfight())))) == {("clip",)}
    assert len(scenes.run(missions.gunfight(rounds=1), searches=4).batch.playthroughs) == 0
    attempts = attempts_of(missions.gunfight(), 40)
    assert set(orders(r for r in attempts if r["outcome"] == "goal")) == {("clip",)}


@pytest.mark.parametrize("scene", [missions.key_and_door((12, 2)), missions.heist(vent=False)])
def test_nobody_finishes_a_mission_that_is_locked(scene):
    assert len(scenes.run(scene, searches=4).batch.playthroughs) == 0
    assert played(scene, 10).outcomes["gave_up"].all()


def test_things_that_can_be_taken_in_any_order_are():
    loot = [{"name": name, "at": at} for name, at in {"a": (2, 2), "b": (10, 2), "c": (6, 9)}.items()]
    scene = scenes.room((12, 10), (6, 4), (6, 4), items=loot) | {"goal": {"at": (6, 4), "needs": ["a", "b", "c"]}}
    assert len(orders(scenes.records(scenes.run(scene, searches=200)))) == 6


def test_a_guard_is_sought_out_if_the_door_needs_it_to_have_fallen():
    guard = {"name": "jailer", "at": (0.5, 0.5), "facing": 90, "range": 2}
    scene = missions.corridor(enemies=[guard], doors=[scenes.rect(9, 0, 0.3, 4, name="cell", needs=["jailer"])])
    assert scenes.run(scene).batch.playthroughs.kills.tolist() == [1] * 20
    assert len(scenes.run(scene, "ghost", 2).batch.playthroughs) == 0
    assert played(scene, 20).outcomes["finished"].all()


def test_a_timer_is_waited_out_if_it_must_be():
    scene = missions.corridor(
        items=[{"name": "a", "at": (2, 2), "lasts": 6}, {"name": "b", "at": (3, 3), "needs": ["a"]}]
    )
    scene |= {"walls": [scenes.rect(9, 0, 0.3, 4, when=[["a", "not b"]])]}
    for runs in (scenes.run(scene).batch.playthroughs, played(scene, 20).playthroughs):
        assert len(runs) == 20 and (runs.headers["outcome"] == 0).all() and runs.durations.min() > 6


@pytest.mark.parametrize("name", SMALL)
def test_simulated_players_carry_a_mission_out(name):
    assert played(SMALL[name], 60).outcomes["unseen"].mean() >= 0.9


def test_players_put_the_lights_out_to_pass_a_camera():
    scene = missions.looped_camera(lasts=30)
    scene |= {
        "enemies": [scene["enemies"][0] | {"when": []}],
        "zones": [scenes.rect(7, 0, 11, 4, kind="cover", when=["console"])],
    }
    assert played(scene, 40).outcomes["unseen"].mean() >= 0.9


def test_a_shorter_loop_catches_more_players():
    shares = [played(missions.looped_camera(lasts), 100).outcomes["unseen"].mean() for lasts in (6, 1.5)]
    assert shares[0] >= 0.9 and shares[1] == 0


def test_a_player_who_is_caught_as_the_loop_ends_is_told_so():
    assert set(played(missions.looped_camera(lasts=1.5), 20).notes["mistake"]) >= {Mistake.APPEARED}


def test_an_expert_does_not_drop_out_of_a_passage_in_front_of_a_guard_whose_lap_it_knows():
    sweep = [{"wait": 5}, {"face": 270}, {"wait": 4}, {"face": 90}]
    camera = {"at": (2, 0), "facing": 90, "range": 1.6, "alarm": True, "patrol": sweep, "offset": 9}
    assert played(missions.heist() | {"enemies": [camera]}, 60, skill=1).outcomes["unseen"].mean() >= 0.9


@pytest.mark.parametrize("first", range(0, 60, 15))
def test_the_oracle_passes_searches_and_attempts_on_random_missions(first):
    kinds = set()
    for seed in range(first, first + 15):
        scene = missions.random_mission(seed)
        analysis = scenes.run(scene, list(STYLES)[seed % len(STYLES)], 3, 1500)
        judge = oracle.Oracle(scene, analysis.occupancy.world.horizon)
        assert scenes.faults(scene, analysis) == [], seed
        assert [fault for record in attempts_of(scene, 3, 0.2) for fault in judge.faults(record)] == [], seed
        kinds |= set(analysis.batch.playthroughs.events["kind"].tolist())
    assert kinds >= {Event.USE, Event.PASS}


@pytest.mark.parametrize("name", ["key-and-door", "lockdown", "camera-loop", "ammunition"])
def test_the_reference_missions_are_finished_and_the_referee_and_the_oracle_agree(name, reference, tmp_path):
    path = reference / f"missions/{name}.toml"
    scene = tomllib.loads(path.read_text("utf-8"))
    assert oracle.Oracle(scene, 120).faults(json.loads(path.with_suffix(".jsonl").read_text("utf-8"))) == []
    assert len(scenes.run(scene, searches=200, samples=20_000).batch.playthroughs) >= 198
    records = [record for style in STYLES for record in scenes.records(scenes.run(scene, style, 3))]
    (tmp_path / "runs.jsonl").write_text(
        "".join(json.dumps(record) + "\n" for record in records + attempts_of(scene, 10))
    )
    subprocess.run([sys.executable, "-B", reference / "referee.py", path, tmp_path / "runs.jsonl"], check=True)


def test_the_camp_is_done_unseen_only_by_a_stone_and_then_the_sergeant_and_the_jailer():
    scene = tomllib.loads(bundled_levels()["camp"].read_text("utf-8"))
    records = scenes.records(scenes.run(scene, "ghost", searches=20, samples=25_000))
    assert len(records) >= 19
    for record in records:
        done = [action.get("what", "stone") for action in record["actions"]]
        assert done.index("stone") < done.index("sergeant") < done.index("jailer")
    stoneless = scene | {"player": scene["player"] | {"stones": 0}}
    assert not len(scenes.run(stoneless, "ghost", searches=2, samples=25_000).batch.playthroughs)
