"""Simulated players sneak, dash, duck, take down and lure, on what they believe."""

import subprocess
import sys
import tomllib
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.engine.rules.events import Event, is_sighting, leaves_trace
from stealthlab.planner.players import attempts as playing
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.players.player import Mistake
from stealthlab.planner.results.files import save_results
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.wording.attempts import caught_line
from tests import attempts, oracle, scenes, stealth_levels
from tests.attempts import change, outcomes, played
from tests.scenes import room
from tests.stealth_levels import TWINS, random_stealth_level

REFERENCE_LEVELS = ("glimpse", "crouch", "takedown", "stone", "body", "curious")


def unseen(scene, count=30, skill=1):
    return played(scene, count, skill).outcomes["unseen"].mean()


def bundled(name):
    return attempts.scene_of(load_level_or_map(bundled_levels()[name]).level)


def events(run, kind):
    return run.events[run.events["kind"] == kind]


def with_guard(scene, **keys):
    return scene | {"enemies": [scene["enemies"][0] | keys, *scene["enemies"][1:]]}


def assert_the_referee_passes(reference, scene, folder, skill):
    level_file = scenes.level_file(scene)
    save_results(
        folder, level_file, analyze(level_file.level, Settings(1, 1, attempts=3, skill=skill), with_curve=False)
    )
    command = [sys.executable, "-B", reference / "referee.py", folder / "level.toml", folder / "attempts.jsonl"]
    judged = subprocess.run(command, capture_output=True, text=True)
    assert judged.returncode == 0, (judged.stdout, judged.stderr)


@pytest.mark.parametrize("name", TWINS)
def test_experts_use_the_verb_that_a_level_needs_and_fail_without_it(name):
    found = played(TWINS[name].possible, 30, skill=1)
    assert found.outcomes["unseen"].mean() >= 0.8
    assert unseen(TWINS[name].impossible, 6) == 0
    if TWINS[name].is_clean:
        assert not leaves_trace(found.playthroughs.events).any()


@pytest.mark.parametrize("name", REFERENCE_LEVELS)
def test_experts_get_through_the_reference_missions_unseen_and_the_referee_passes_them(reference, name, tmp_path):
    scene = tomllib.loads((reference / f"missions/{name}.toml").read_text("utf-8"))
    assert unseen(scene, 60) >= 0.8
    assert_the_referee_passes(reference, scene, tmp_path, skill=1)


@pytest.mark.parametrize("seed", [1, 42])
def test_the_referee_passes_attempts_on_random_levels(reference, seed, tmp_path):
    assert_the_referee_passes(reference, random_stealth_level(seed), tmp_path, skill=0.5)


def test_attempts_keep_the_rules_on_random_levels_and_their_notes_name_the_first_sighting():
    met = Counter()
    for seed in (*range(8), 22, 26):
        occupancy = scenes.occupancy(scene := random_stealth_level(seed))
        judge, found = oracle.Oracle(scene, occupancy.world.horizon), Players(occupancy).play(12, seed % 3 / 2)
        assert judge.faults(next(iter(found.playthroughs.as_records(occupancy.level)))) == [], seed
        for run, note in zip(found.playthroughs, found.notes, strict=True):
            sightings = run.events[is_sighting(run.events)]
            assert (note["spotted_by"] >= 0) == bool(len(sightings))
            if len(sightings):
                first = sightings[np.isclose(sightings["start"], sightings["start"].min())]
                kinds = first["kind"][first["subject"] == note["spotted_by"]]
                assert ((kinds == Event.FIND) == (note["mistake"] == Mistake.BODY_FOUND)).any()
            met.update(run.events["kind"].tolist())
    assert met.keys() >= {Event.TAKEDOWN, Event.THROW, Event.GLIMPSE, Event.DETOUR, Event.FIGHT}


def test_a_history_that_overflows_is_enlarged_and_changes_no_attempt(monkeypatch):
    scene = stealth_levels.bait()
    roomy = played(scene, 6, skill=1).playthroughs
    monkeypatch.setattr(playing, "FIRST_CAPACITY", 2)
    cramped = played(scene, 6, skill=1).playthroughs
    assert cramped.points.tolist() == roomy.points.tolist() and cramped.events.tolist() == roomy.events.tolist()


def test_an_attempt_owes_nothing_to_the_one_before_it():
    players = Players(scenes.occupancy(bundled("camp")))
    for number, run in enumerate(players.play(8, 0.7).playthroughs):
        again = next(
            players._played(playing.personalities(0, 8, 0.7)[[number]], 0, players._trace(0), np.zeros(1, bool))
        )
        assert again.playthroughs.points.tolist() == run.points.tolist()


def test_nobody_sneaks_throws_or_takes_down_where_nothing_is_in_the_way():
    aside = {"at": (10, 9), "facing": 90, "range": 2, "hearing": 2, "notice": 1}
    found = played(room((20, 10), (1, 1), (19, 1), {"takedown": 1, "stones": 3}, enemies=[aside]), 20, skill=1)
    assert not leaves_trace(found.playthroughs.events).any() and found.playthroughs.durations.max() < 1.2 * 18 / 3.5


def test_one_who_blunders_into_a_cone_ducks_back_and_goes_round():
    guard = {"at": (10, 0.5), "facing": 90, "fov": 100, "range": 4.5, "notice": 1.4, "attack": 400}
    scene = room((20, 9), (1, 3), (19, 3), {"view": 0.5}, enemies=[guard])
    found = played(scene, 20)
    assert found.playthroughs.totals(Event.GLIMPSE).mean() >= 0.75 and found.outcomes["unseen"].mean() >= 0.8
    assert unseen(scene | {"player": scene["player"] | {"view": 15}}, skill=0.5) >= 0.9


def test_one_who_does_not_know_of_sharp_ears_is_heard_and_its_note_says_so():
    found = played(stealth_levels.sharp_ears(), 30, skill=0)
    assert set(found.notes["mistake"]) == {Mistake.NONE, Mistake.HEARD}
    assert Mistake.HEARD not in played(with_guard(stealth_levels.searchlight(0.1), hearing=1), 10).notes["mistake"]


def test_a_newcomer_leaves_a_body_to_be_found_where_an_expert_waits_for_its_moment():
    scene = stealth_levels.witness()
    scene["enemies"][1]["offset"] = 4
    scene["player"]["start"] = scene["goal"]["at"] = (0.5, 3.3)
    scene["player"]["speed"] = 2.8
    found = played(scene, 30, skill=0)
    careless = np.flatnonzero(found.notes["mistake"] == Mistake.BODY_FOUND)
    assert len(careless) >= 10 and unseen(scene) >= 0.8
    line = caught_line(found.playthroughs[careless[0]], found.notes[careless[0]], ["guard", "witness"])
    assert line.startswith("Found out by witness at") and "it left a body where witness found it." in line


def test_a_mission_that_needs_a_guard_to_fall_is_done_by_a_takedown_though_a_fight_could_be_won():
    guard = {"name": "mark", "at": (6, 2), "patrol": [{"to": (14, 2)}, {"wait": 2}, {"to": (6, 2)}, {"wait": 2}]}
    scene = room((20, 10), (1, 9), (1, 9), {"takedown": 1}, enemies=[guard | {"hearing": 1.5}])
    found = played(scene | {"goal": {"at": (1, 9), "needs": ["mark"]}}, 30, skill=1)
    assert found.outcomes["unseen"].mean() >= 0.9 and found.playthroughs.totals(Event.TAKEDOWN).mean() >= 0.9


def test_experts_solve_the_camp_with_a_lure_and_two_takedowns_in_order():
    level = load_level_or_map(bundled_levels()["camp"]).level
    found = played(attempts.scene_of(level), 20, skill=1)
    assert found.outcomes["unseen"].mean() >= 0.6
    for index in np.flatnonzero(found.outcomes["unseen"]):
        run = found.playthroughs[index]
        victims = [level.enemy_names[enemy] for enemy in events(run, Event.TAKEDOWN)["subject"]]
        assert victims[-2:] == ["sergeant", "jailer"] and len(events(run, Event.THROW))


def test_a_belief_follows_a_guard_on_its_detour_and_then_on_its_late_patrol():
    rounds = [{"face": 170}, {"wait": 1}, {"face": 190}, {"wait": 2.3}]
    scene = with_guard(stealth_levels.lure(), patrol=rounds, turn_speed=60)
    scene |= {"size": (90, 8), "goal": {"at": (89, 4)}, "player": scene["player"] | {"view": 90}}
    players = Players(occupancy := scenes.occupancy(scene))
    run, trace = players.play(1, 1).playthroughs[0], players.trace(0, 1)
    (detour,), keys, times, imagined = (
        events(run, Event.DETOUR),
        events(run, Event.KEYFRAME),
        trace.glimpses["time"],
        trace.enemies[:, 0],
    )
    away, after = (times > detour["start"]) & (times < detour["end"]), times > detour["end"] + 1
    x, y = (np.interp(times[away], keys["end"], keys[axis]) for axis in "xy")
    assert np.hypot(x - 9, y - 4).max() > 1.5 and np.hypot(imagined["x"][away] - x, imagined["y"][away] - y).max() < 0.7

    def off_by(late):
        facing = occupancy.world.poses[0, np.round((times[after] - late) / occupancy.world.tick).astype(int)]["facing"]
        return np.abs(imagined["facing"][after] - facing).mean()

    assert after.sum() > 20 and off_by(detour["end"] - detour["start"]) < off_by(0) / 2


def test_nobody_who_is_new_to_a_guard_foresees_how_long_it_will_linger():
    short, long = (played(with_guard(stealth_levels.lure(), linger=linger), 20).playthroughs for linger in (2.5, 30))
    lured = [(a, b) for a, b in zip(short, long, strict=True) if len(events(a, Event.DETOUR))]
    for a, b in lured:
        times = np.arange(0, min(events(a, Event.KEYFRAME)["end"][3] + 2, a.duration, b.duration), 0.1)
        assert np.allclose(*(np.interp(times, run.points["time"], run.points["x"]) for run in (a, b)))
    assert len(lured) >= 10


@pytest.mark.parametrize("ladder", ["notice", "hearing", "stones"])
def test_harder_reads_as_harder(ladder):
    scene = attempts.checkpoints() if ladder == "stones" else scenes.outpost()
    found = [
        outcomes(played(rung, 40 if ladder == "stones" else 100))["unseen"]
        for rung in attempts.verb_ladders(scene)[ladder]
    ]
    assert all(change(easier, harder) <= 0 for easier, harder in pairwise(found))
    assert change(found[0], found[-1]) < 0


def test_a_verb_that_is_of_no_use_changes_no_figure():
    scene = attempts.with_enemies(bundled("cloister"), reacts=lambda _: "never")
    with_stones = scene | {"player": scene["player"] | {"stones": 1}}
    assert not change(*(outcomes(played(one, 150))["unseen"] for one in (scene, with_stones)))


def test_skill_orders_the_results():
    low, usual, high = (np.mean([unseen(pair.possible, 20, skill) for pair in TWINS.values()]) for skill in (0, 0.5, 1))
    assert low + 0.05 < usual < high - 0.05
