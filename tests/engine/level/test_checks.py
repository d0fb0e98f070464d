"""Mistakes of layout, warnings, and limits."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.checks import check_layout
from tests import scenes
from tests.scenes import rect, room

BLOCK = [rect(4, 2, 2, 2)]
HALVES = [rect(4, 2, 1, 2), rect(5, 2, 1, 2)]
SQUARE = [(4, 1), (8, 1), (8, 5), (4, 5)]
HOLE = [(5, 2), (7, 2), (7, 4), (5, 4)]
PLACES = {
    "player.start": lambda at: {"start": at},
    "goal.at": lambda at: {"goal": at},
    "health_packs[0].at": lambda at: {"health_packs": [{"at": at}]},
    "enemies[0].at": lambda at: {"enemies": [{"at": at, "patrol": [{"face": 90}, {"face": 0}]}]},
}


def refusal(scene):
    with pytest.raises(InputError) as caught:
        scenes.level_file(scene)
    [only] = str(caught.value).split("\n")
    return only


@pytest.mark.parametrize("key", PLACES)
@pytest.mark.parametrize("walls", [BLOCK, HALVES, [BLOCK[0] | {"see_through": True}]], ids=["wall", "seam", "glass"])
def test_nothing_stands_inside_a_wall(key, walls):
    assert f"{key}: (5, 3) is inside a wall" in refusal(room(walls=walls, **PLACES[key]((5, 3))))


@pytest.mark.parametrize("key", PLACES)
@pytest.mark.parametrize("at", [(-1, 3), (5, 6.5)])
def test_nothing_stands_outside_the_level(key, at):
    assert f"{key}: {at} is outside the level" in refusal(room(**PLACES[key](at)))


@pytest.mark.parametrize("key", PLACES)
def test_anything_may_stand_in_a_hole(key):
    assert scenes.level_file(room(walls=[{"polygon": SQUARE, "holes": [HOLE]}], **PLACES[key]((6, 3)))).warnings == ()


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"start": (3.71, 3), "walls": BLOCK}, "nearer a wall, walls[0], than the player's radius"),
        ({"start": (0.29, 3)}, "nearer the level's edge"),
        ({"walls": [{"polygon": [(4, 1), (5, 1), (4, 1)]}]}, "at least 3 different corners"),
        ({"walls": [{"polygon": HOLE, "holes": [SQUARE]}]}, "walls[0].holes: must lie inside the polygon"),
        ({"walls": [rect(4, 1, 4, 4, holes=[HOLE])]}, "holes go with polygon"),
        ({"enemies": [{"at": (5, 5), "name": "e2"}, {"at": (6, 5)}]}, "default name 'e2' also belongs to enemies[0]"),
        ({"enemies": [{"at": (5, 5), "speed": 0, "patrol": [{"to": (6, 5)}]}]}, "speed: must be more than 0"),
        ({"size": (limits.MOST_SIZE + 1, 6)}, "size[0]: must be at most 10,000"),
        ({"size": (2000, 2000)}, "size: makes 64,000,000 cells; the limit is 16,000,000"),
        ({"size": (50, 50), "grid": {"cell": 0.01}}, "grid.cell: makes 25,000,000 cells"),
        ({"grid": {"horizon": 1e6}}, "grid.horizon: makes 10,000,000 ticks; the limit is 1,000,000"),
        ({"enemies": [{"at": (5, 5)}] * 2001}, "enemies: has 2,001 entries; the limit is 2,000"),
        ({"health_packs": [{"at": (5, 5)}] * 2001}, "health_packs: has 2,001 entries"),
        ({"enemies": [{"at": (5, 5), "patrol": [{"wait": 1}] * 10_001}]}, "patrol: has 10,001 entries"),
    ],
)
def test_the_cause_is_named(keys, words):
    assert words in refusal(room(**keys))


def test_things_may_touch_a_wall_and_walls_may_overlap_and_stick_out():
    walls = [*BLOCK, rect(5, -5, 0.5, 8)]
    scene = room(start=(3.7, 3), goal=(6, 3), walls=walls, enemies=[{"at": (5, 4)}], health_packs=[{"at": (4, 4)}])
    assert scenes.level_file(scene).warnings == ()


@pytest.mark.parametrize("wall", [rect(4, 2, 2, 2), rect(4, 2, 0.01, 2)], ids=["thick", "thin"])
def test_a_patrol_through_a_wall_gets_a_warning_with_the_place(wall):
    guard = {"name": "ghost", "at": (2, 3), "loop": False, "patrol": [{"wait": 1}, {"to": (8, 3)}]}
    [warning] = scenes.level_file(room(walls=[wall], enemies=[guard])).warnings
    assert warning == "level:5: enemies[0].patrol[1]: 'ghost' walks through walls[0] at (4.001, 3)"


@pytest.mark.parametrize(("loop", "count"), [(True, 1), (False, 0)])
def test_the_walk_that_closes_a_loop_is_checked_too(loop, count):
    guard = {"at": (2, 5), "loop": loop, "patrol": [{"to": (2, 3)}, {"to": (2, 4)}, {"to": (8, 4)}, {"to": (8, 3)}]}
    assert len(scenes.level_file(room(walls=BLOCK, enemies=[guard])).warnings) == count


@pytest.mark.parametrize(("begin", "end", "x"), [((1, 3), (9, 3), 4), ((9, 3), (1, 3), 8)])
def test_there_and_back_through_walls_is_marked_once_at_the_first_collision(begin, end, x):
    guard = {"at": begin, "patrol": [{"to": end}, {"to": begin}]}
    [warning] = check_layout(room(walls=[*BLOCK, rect(7, 2, 1, 2)], enemies=[guard]))[1]
    assert warning.at == pytest.approx((x, 3), abs=0.01)


@pytest.mark.parametrize(
    ("patrol", "words"),
    [
        ([{"to": (8, 1)}], "walks to (8, 1) once, and stays; add a step back to (2, 1)"),
        ([{"to": (8, 1)}, {"wait": 2}, {"face": 90}, {"to": (8, 1)}], "walks to (8, 1) once"),
        ([{"face": 90}, {"wait": 1}, {"face": 450}], "turns to 90° once, and stays; add a turn back to 0°"),
    ],
)
def test_a_looping_patrol_that_stands_still_after_its_first_lap_gets_a_warning(patrol, words):
    [warning] = scenes.level_file(room(enemies=[{"at": (2, 1), "patrol": patrol}])).warnings
    assert f"enemies[0].patrol: 'e1' {words}" in warning
    assert scenes.level_file(room(enemies=[{"at": (2, 1), "patrol": patrol, "loop": False}])).warnings == ()


@pytest.mark.parametrize(
    "patrol",
    [
        [],
        [{"wait": 1}],
        [{"face": 360}],
        [{"to": (2, 1)}],
        [{"to": (8, 1)}, {"to": (8, 5)}],
        [{"face": 9}, {"face": 0}],
    ],
)
def test_a_patrol_that_keeps_moving_or_never_moves_gets_no_warning(patrol):
    assert scenes.level_file(room(enemies=[{"at": (2, 1), "patrol": patrol}])).warnings == ()
