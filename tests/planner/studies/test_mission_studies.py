"""Removing and varying the things of a mission."""

import json

import pytest

from stealthlab.engine.level.file import examined
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.guards import Effect, rank_guards, removable
from stealthlab.planner.studies.removal import without
from stealthlab.planner.studies.sweep.run import plan_sweep
from stealthlab.sandbox.wording.studies.comparison import tables
from tests import missions, scenes


def level_of(scene):
    return scenes.level_file(scene).level


def test_without_its_key_a_door_is_a_wall_and_what_needs_that_goes_too():
    scene = missions.key_and_door()
    scene["items"] += [
        {"name": "gem", "at": (12, 1), "needs": ["hatch"]},
        {"name": "map", "at": (2, 1), "needs": [["card", "not gem"]]},
    ]
    level = without(level_of(scene), "item", 0)
    assert [(item.name, item.needs) for item in level.usables] == [("map", ())]
    assert [wall.rect for wall in level.walls] == [(9, 0, 0.3, 4)]
    assert [item.needs for item in without(level_of(scene), "door", 0).items] == [(), (), (("card", "not gem"),)]


def test_a_missing_guard_bars_nothing_and_raises_nothing():
    enemies = [
        {"name": "boss", "at": (8, 1), "raises": "alert"},
        {"name": "avenger", "at": (9, 1), "when": ["boss"]},
        {"name": "backup", "at": (10, 1), "when": ["alert"]},
        {"name": "clerk", "at": (11, 1), "when": ["not alert"]},
    ]
    scene = missions.corridor(enemies=enemies, walls=[scenes.rect(12, 0, 1, 4, when=["not boss"])])
    level = without(level_of(scene | {"goal": {"at": (15, 2), "needs": ["boss"]}}), "enemy", 0)
    assert (level.enemy_names, level.is_mission, level.walls) == (("clerk",), False, ())


@pytest.mark.parametrize("seed", range(25))
def test_any_removal_leaves_a_valid_level_or_a_goal_that_never_counts(seed):
    level = level_of(missions.random_mission(seed))
    for kind, index, *_ in removable(level):
        text = json.dumps(without(level, kind, index).model_dump(exclude_unset=True, exclude_none=True))
        _, errors, _ = examined(json.loads(text))
        assert {error.path[:2] for error in errors} <= {("goal", "needs")}


def test_what_the_mission_needs_is_not_ranked():
    scene = missions.heist() | {"health_packs": [{"at": (1, 1)}]}  # its removal renumbers the passage
    scene["items"].append({"name": "coin", "at": (1, 3)})
    ranking = rank_guards(level_of(scene), Settings(attempts=10), with_proof=False)
    assert {one.name for one in ranking.removals if one.effect == Effect.NEEDED} == {"loot", "duct"}


def test_a_sweep_names_things_and_types():
    enemies = [{"type": "guard", "at": (8, 1)}, {"type": "guard", "at": (9, 1), "range": 1}, {"at": (10, 1)}]
    level = level_of(missions.heist() | {"types": {"guard": {"range": 2}, "dog": {"range": 7}}, "enemies": enemies})
    values = {"types.guard.range": [3], "items.loot.lasts": [9], "passages.*.time": [2], "player.ammo": [4]}
    ((_, varied),) = plan_sweep(level, values).points
    assert [enemy.range for enemy in varied.enemies] == [3, 1, 5]
    assert (varied.items[0].lasts, varied.passages[0].time, varied.player.ammo) == (9, 2, 4)
    assert plan_sweep(level, {"enemies.e1.type": ["dog"]}).points[0][1].enemies[0].range == 7


def test_a_comparison_matches_steps_by_name():
    locked = missions.key_and_door()
    vented = locked | {"passages": [{"name": "vent", "ends": [(4, 1), (14, 1)], "time": 0.1}]}
    found = compare([level_of(locked), level_of(vented)], Settings(searches=3, attempts=60), with_proof=False)
    steps = found.sides[1].attempts_difference.step_changes
    assert set(steps) == {"card", "hatch"} and steps["hatch"].before == 1 > steps["hatch"].after
    rows = {row[0]: row[1] for row in tables(found, ["A", "B"])[1].rows[1:]}
    assert rows == {"card": "100%", "hatch": "100%", "vent": "–"}
