"""Simulated players keep the rules, know only what they have seen, and find harder levels harder."""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.importers.maps import load_level_or_map
from stealthlab.planner.players.attempts import Players
from stealthlab.planner.players.belief import Knowledge
from stealthlab.planner.players.player import Mistake
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests import attempts, oracle, scenes, variants
from tests.attempts import change, outcomes, played
from tests.scenes import rect, room, sentry


def scene_at(path):
    return attempts.scene_of(load_level_or_map(path).level)


def bundled(name):
    return scene_at(bundled_levels()[name])


def records(scene, found):
    return list(found.playthroughs.as_records(scenes.level_file(scene).level))


def test_attempts_of_every_outcome_keep_the_rules_on_random_levels():
    met = Counter()
    for seed in range(40):
        scene = scenes.random_level(seed)
        judge, found = oracle.Oracle(scene, scene["grid"]["horizon"]), played(scene, 4, skill=seed % 3 / 2)
        for record in records(scene, found):
            assert judge.faults(record) == [], (seed, record["search"])
            met[record["outcome"]] += 1
        if found.outcomes["unseen"].any():
            assert prove(scenes.level_file(scene).level, with_slack=False).stealth != "impossible"
    assert met.keys() == {"goal", "death", "detected", "gave_up"}


def test_the_referee_passes_attempts_on_the_bundled_and_reference_levels(reference, tmp_path):
    for path in (*bundled_levels().values(), *sorted(reference.glob("levels/[!l]*.toml"))):
        level_file = load_level_or_map(path)
        save_results(tmp_path, level_file, analyze(level_file.level, Settings(1, 1, attempts=8), with_curve=False))
        command = [sys.executable, "-B", reference / "referee.py", tmp_path / "level.toml", tmp_path / "attempts.jsonl"]
        judged = subprocess.run(command, capture_output=True, text=True)
        assert judged.returncode == 0, (path.name, judged.stdout, judged.stderr)


@pytest.mark.parametrize("through_walls", [True, False])
def test_an_enemy_that_has_not_been_in_view_changes_nothing(through_walls):
    near = {"at": (10, 1), "patrol": [{"to": (10, 7)}, {"to": (10, 1)}], "range": 3}
    far = {"at": (42, 4), "facing": 180, "range": 6}
    other = far | {"fov": 200, "attack": 50, "patrol": [{"to": (46, 2)}, {"wait": 40}, {"to": (42, 4)}]}
    player = {"view": 12, "view_through_walls": through_walls}
    scene = room((50, 8), (1, 4), (49, 4), player, walls=[rect(20, 0, 1, 6)])
    one, two, none = (played(scene | {"enemies": [near, *more]}, 30).playthroughs for more in ([far], [other], []))
    for runs in zip(one, two, none, strict=True):
        early = [run.points[: np.argmax(run.points["x"] > 29)].tolist() for run in runs]
        assert early[0] == early[1] == early[2]
    assert one.points.tobytes() != two.points.tobytes()


def test_one_seed_gives_the_same_attempts_on_any_number_of_workers_and_more_only_add_to_the_end():
    players, found = Players(scenes.occupancy(scenes.outpost())), []
    for workers, count in ((1, 90), (5, 90), (2, 130)):
        with ThreadPoolExecutor(workers) as executor:
            found.append(records(scenes.outpost(), players.play(count, 0.5, 3, executor=executor))[:90])
    assert found[0] == found[1] == found[2] != records(scenes.outpost(), players.play(90, 0.5, 4))


@pytest.mark.parametrize("ladder", ["attack", "health", "range", "fov", "guards"])
def test_harder_reads_as_harder(ladder):
    # On the outpost, a longer range shuts a tempting way past the one deadly guard, and so more players finish.
    scene = bundled("harbour") if ladder == "range" else scenes.outpost()
    found = [outcomes(played(rung, 300)) for rung in attempts.ladders(scene)[ladder]]
    for figure in ("finished", "unseen")[: 1 if ladder in ("attack", "health") else 2]:
        assert all(change(easier[figure], harder[figure]) <= 0 for easier, harder in pairwise(found))
    assert change(found[0][figure], found[-1][figure]) < 0


def test_deadly_guards_make_the_museum_harder():
    usual, deadly = bundled("museum"), attempts.with_enemies(bundled("museum"), attack=lambda _: 200)
    assert change(*(outcomes(played(scene, 200))["finished"] for scene in (usual, deadly))) < -0.15


def test_a_camera_makes_the_office_harder(reference):
    before, after = (
        outcomes(played(scene_at(reference / f"faults/levels/{name}.toml"), 200))
        for name in ("office", "office-with-camera")
    )
    assert change(before["unseen"], after["unseen"]) < 0 and change(before["finished"], after["finished"]) < 0


def test_a_narrower_gap_is_passed_less_often_and_more_often_with_skill():
    gaps = 4, 1.5, 1, 0.75, 0.5, 0.2
    low, usual, high = (
        np.array([played(attempts.gated_corridor(gap), 200, skill).outcomes["unseen"].mean() for gap in gaps])
        for skill in (0.2, 0.5, 0.9)
    )
    assert usual[0] > 0.9 and usual[-1] < 0.35 and (np.diff(usual) < 0).all() and np.diff(usual).min() > -0.4
    assert low.mean() < usual.mean() < high.mean()


@pytest.mark.parametrize(
    "name",
    ["museum", "garden", "harbour", "cloister", "simple-frail-player", "simple-strong-enemy", "simple-weak-enemy"],
)
def test_experts_get_through_unseen(name):
    assert played(bundled(name), 200, skill=1).outcomes["unseen"].mean() >= 0.9


@pytest.mark.parametrize(("name", "least"), [("cargo-dock", 0.9), ("cameras", 0.9), ("alcove", 0.5)])
def test_experts_get_through_the_reference_levels_unseen(reference, name, least):
    assert played(scene_at(reference / f"levels/{name}.toml"), 200, skill=1).outcomes["unseen"].mean() >= least


def assert_all_finish_briskly(scene, count):
    occupancy = scenes.occupancy(scene | {"enemies": []})
    found = Players(occupancy).play(count, 0.5)
    assert found.outcomes["finished"].all()
    assert np.median(found.playthroughs.durations) <= 1.15 * occupancy.walks.shortest / occupancy.level.player.speed


@pytest.mark.parametrize("name", bundled_levels())
def test_with_no_enemies_all_finish_briskly(name):
    scene = bundled(name)  # less its optional loot, which is no part of the shortest walk
    items = [item for item in scene.get("items", ()) if item["name"] not in ("cash drawer", "terminal", "necklace")]
    assert_all_finish_briskly(scene | {"items": items}, 21)


def test_with_no_enemies_all_finish_the_large_maze_briskly(reference):
    assert_all_finish_briskly(scene_at(reference / "levels/large-maze.toml"), 41)


@pytest.mark.parametrize("seed", range(6))
def test_with_no_enemies_all_finish_a_slanted_building(seed):
    assert_all_finish_briskly(scenes.building(seed), 11)


def test_a_doorway_that_only_just_fits_is_taken_and_a_wall_is_given_up_on():
    assert played(room(walls=[rect(5, 0, 0.3, 1.23), rect(5, 1.84, 0.3, 5)]), 20).outcomes["finished"].all()
    assert played(room(walls=[rect(5, 0, 0.3, 6)]), 5).outcomes["gave_up"].all()


def test_the_figures_belong_to_the_level():
    scene = scenes.outpost() | {"grid": {"horizon": 150}}
    first = outcomes(played(scene, 400))
    variants = [attempts.transformed(scene, turn) for turn in (False, True)]
    for other in (*variants, scene | {"grid": {"horizon": 150, "cell": 0.125}}, scene | {"grid": {"horizon": 300}}):
        found = outcomes(played(other, 400))
        assert not any(change(first[figure], found[figure], len(found)) for figure in found)


def test_a_way_that_is_always_watched_is_left_for_another_and_a_guard_in_the_only_one_is_fought():
    walls = [rect(9, 2, 1, 16)]
    both = room((20, 20), (1, 1), (19, 1), walls=walls, enemies=[sentry((9.5, 1), range=2.5)])
    assert played(both, 40).outcomes["unseen"].mean() > 0.9
    found = played(both | {"walls": [rect(9, 2, 1, 18)]}, 40)
    assert found.outcomes["finished"].all() and set(found.notes["mistake"]) <= {Mistake.CHOSE_TO_FIGHT, Mistake.GAMBLED}


def test_a_camera_that_turns_at_once_is_not_taken_to_sweep_the_room():
    assert played(room(enemies=[variants.blinker(6)]), 60, skill=1).outcomes["unseen"].mean() > 0.9


def test_a_hurt_player_goes_for_a_pack():
    guard = sentry((5, 1), range=1.5, attack=25)
    scene = room((24, 8), (1, 1), (23, 1), walls=[rect(0, 2, 9, 6)], enemies=[guard], health_packs=[{"at": (13, 7)}])
    assert all(len(run.pickups) == 1 for run in played(scene, 20).playthroughs)


def test_one_who_sees_no_further_than_its_nose_had_not_seen_the_guard():
    scene = room(player={"view": 0.5}, enemies=[sentry((5, 3), range=3.5)])
    assert set(played(scene, 10).notes["mistake"]) == {Mistake.UNAWARE}


def test_a_trace_shows_the_same_attempt_learning_a_patrol():
    players = Players(scenes.occupancy(attempts.gated_corridor(3)))
    run, trace = players.play(3, 0.5).playthroughs[2], players.trace(2, 0.5)
    assert run.duration - 0.3 <= trace.glimpses["time"][-1] <= run.duration
    knowledge = trace.enemies["knowledge"][:, 0]
    assert (knowledge[0], knowledge.max()) == (Knowledge.NONE, Knowledge.LAP)


def test_saved_attempts_open_with_the_same_figures_and_maps(tmp_path):
    level_file = scenes.level_file(scenes.outpost())
    fresh = analyze(level_file.level, Settings(5, 500, attempts=60, skill=0.2))
    save_results(tmp_path, level_file, fresh)
    saved, summary = load_results(tmp_path)[1], summarize(fresh)["attempts"]
    assert summarize(saved)["attempts"] == summary and saved.settings == fresh.settings
    counts = {figure: summary[figure]["count"] for figure in ("finished", "died", "detected", "gave_up")}
    assert sum(counts.values()) == 60 and [point["skill"] for point in summary["curve"]] == [0, 0.25, 0.5, 0.75, 1]
    assert sum(enemy["ends"]["count"] for enemy in summary["enemies"]) == counts["died"] + counts["detected"] > 0
    ours, theirs = (AttemptMaps(level_file.level, one.attempts.playthroughs) for one in (fresh, saved))
    assert all(np.allclose(ours.counts(kind), theirs.counts(kind)) for kind in AttemptHeat)
    assert ours.counts(AttemptHeat.ENDED).sum() == 60 - counts["finished"]
    assert ours.counts(AttemptHeat.SPOTTED).sum() == sum(enemy["spots_first"]["count"] for enemy in summary["enemies"])
    assert ours.counts(AttemptHeat.WAITING).sum() == pytest.approx(attempts.waits(fresh.attempts)[:, 2].sum())
