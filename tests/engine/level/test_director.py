"""Mistakes in the Director's tables, and levels that it cannot run."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.mistakes import LevelError
from tests import scenes
from tests.scenes import rect, room


@pytest.mark.parametrize(
    ("tables", "words"),
    [
        ({"director": {"difficulty": "hard"}}, ["director.difficulty", "expert"]),
        ({"director": {"holdot": 5}}, ["holdot", "holdout"]),
        ({"director": {"holdout": -1}}, ["director.holdout", "0"]),
        ({"director": {"holdout": float("nan")}}, ["director.holdout"]),
        ({"director": {"mob_interval": (180, 90)}}, ["director.mob_interval", "smaller number first"]),
        ({"director": {"mob_interval": 90}}, ["director.mob_interval", "[least, most]"]),
        ({"director": {"population": (1, 2)}}, ["director.population", "[easy, normal, advanced, expert]"]),
        ({"director": {"population": -1}}, ["director.population", "at least 0"]),
        ({"director": {"tank": {"damage": "much"}}}, ["director.tank.damage", "number"]),
        ({"director": {"most_commons": 2.5}}, ["director.most_commons", "whole number"]),
        ({"director": {"calm_time": 0}}, ["director.calm_time", "0.01"]),
        ({"director": {"tank": {"helth": 5}}}, ["helth", "health"]),
        ({"director": {"tank": {"speed": 21}}}, ["director.tank.speed", "at most 20"]),
        ({"director": {"tank": 5}}, ["director.tank", "table"]),
        ({"loot_spots": [{"at": (5, 3), "items": ["kitt"]}]}, ["loot_spots[0].items[0]", "kit"]),
        ({"loot_spots": [{"at": (5, 3), "items": []}]}, ["loot_spots[0].items", "empty"]),
        ({"loot_spots": [{"at": (5, 3)}], "walls": [rect(4, 2, 2, 2)]}, ["loot_spots[0].at: (5, 3) is inside a wall"]),
        ({"loot_spots": [{"at": (15, 3)}]}, ["loot_spots[0].at: (15, 3) is outside the level"]),
        ({"zones": [rect(1, 1, 2, 2, kind="hihg")]}, ["zones[0].kind", "high"]),
    ],
)
def test_a_mistake_is_named_once(tables, words):
    with pytest.raises(InputError) as caught:
        scenes.level_file(room(**tables))
    [only] = str(caught.value).split("\n")
    assert [word for word in words if word not in only] == [], only


def test_one_number_serves_all_four_difficulties():
    assert scenes.level_file(room(director={"tank": {"damage": 7}})).level.director.tank.damage == (7, 7, 7, 7)


@pytest.mark.parametrize(
    "walls",
    [[rect(5, 0, 1, 6)], [rect(5, 0, 0.01, 6, see_through=True)], [rect(5, 0, 1, 2.8), rect(5, 3.2, 1, 2.8)]],
    ids=["wall", "glass", "narrow door"],
)
def test_a_safe_room_that_cannot_be_reached_is_named(walls):
    with pytest.raises(LevelError, match=r"goal.at: the safe room at \(9, 3\) cannot be reached; .* \(4\.\d, 3\.0\)"):
        scenes.arena(room(walls=walls))


def test_a_level_too_large_for_the_mesh_is_refused():
    with pytest.raises(LevelError, match="size: makes 444,889 tiles of mesh; the limit is 200,000"):
        scenes.arena(room((2000, 2000), grid={"cell": 1}))


@pytest.mark.parametrize("x", [5.1, 5.15])
@pytest.mark.parametrize("see_through", [False, True])
def test_a_safe_room_is_not_reached_through_a_wall(x, see_through):
    with pytest.raises(LevelError, match=r"cannot be reached; .* with a wall between"):
        scenes.arena(room(goal=(x, 3), walls=[rect(5, 0, 0.1, 6, see_through=see_through)]))


def test_a_goal_on_the_near_face_of_a_wall_is_reached():
    arena = scenes.arena(room(goal=(5, 3), walls=[rect(5, 0, 0.1, 6)]))
    assert arena.exit[0].tolist()[:2] == pytest.approx((4.7, 3), abs=0.01)


def test_a_goal_in_a_slot_is_reached_from_its_mouth_and_not_through_its_side():
    slot = [rect(5, 0, 0.05, 3), rect(5.3, 0, 1, 3)]
    arena = scenes.arena(room(walls=slot) | {"goal": {"at": (5.15, 2), "radius": 1.5}})
    x, y, _ = arena.exit[0].tolist()
    assert 5.05 < x < 5.3 and 3 < y < 3.5
