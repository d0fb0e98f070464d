"""Mistakes in a mission's names and conditions."""

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.file import parse_level

HEAD = "size = [10, 6]\nplayer = { start = [1, 3] }\ngoal = { at = [9, 3] }\nwalls = [{ rect = [4, 0, 1, 2] }]\n"
KEY = '[[items]]\nname = "red key"\nat = [2, 2]\n'
DOOR = '[[doors]]\nname = "gate"\nrect = [6, 0, 0.2, 6]\n'
VENT = '[[passages]]\nname = "vent"\n'


def errors_of(text):
    with pytest.raises(InputError) as refusal:
        parse_level(HEAD + text, "a.toml")
    return str(refusal.value).split("\n")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (KEY + DOOR + 'needs = ["not Red Kye"]', "11: doors[0].needs", "did you mean 'red key'?"),
        (KEY + DOOR + 'needs = "red key"', "11: doors[0].needs", "must be a list of names"),
        (KEY + DOOR + "needs = [[]]", "11: doors[0].needs", "must be a list of names"),
        (KEY + KEY, "9: items[1].name", "also belongs to items[0]"),
        (KEY.replace("red key", "e1") + "[[enemies]]\nat = [7, 3]", "6: items[0].name", "also belongs to enemies[0]"),
        (KEY + '[[enemies]]\nat = [7, 3]\nraises = "red key"', "10: enemies[0].raises", "also belongs to items[0]"),
        (KEY.replace("red key", "not mine"), "6: items[0].name", "must not begin with 'not '"),
        (KEY.replace("[2, 2]", "[4.5, 1]"), "7: items[0].at", "inside a wall, walls[0]"),
        (KEY + "ammo = 1.5", "8: items[0].ammo", "a whole number"),
        (VENT + "ends = [[2, 2], [4.5, 1]]", "7: passages[0].ends", "inside a wall"),
        (VENT + "ends = [[3.9, 1], [8, 1]]", "7: passages[0].ends", "than the player's radius"),
        (VENT + "ends = [[2, 2]]", "7: passages[0].ends", "must be [[x, y], [x, y]]"),
        (VENT + "ends = [[2, 2], [8, 1]]\n" + DOOR + 'needs = ["vent"]', "11: doors[0].needs", "is a passage"),
        (DOOR.replace("[6,", "[1.2,"), "2: player.start", "overlaps doors[0]"),
        ('[types.sniper]\nrange = 9\n[[enemies]]\nat = [7, 3]\ntype = "snipr"', "9: enemies[0].type", "'sniper'?"),
        ('[types.sniper]\nrnge = 9\n[[enemies]]\nat = [7, 3]\ntype = "sniper"', "6: types.sniper.rnge", "'range'?"),
        (
            KEY + 'needs = ["gate"]\n' + DOOR + 'needs = ["red key"]',
            "12: doors[0].needs",
            "'gate' needs 'red key', which needs 'gate'",
        ),
        (KEY + 'needs = ["red key"]', "8: items[0].needs", "'red key' needs 'red key'"),
    ],
)
def test_each_mistake_is_told_once_with_its_line_and_key(text, place, cause):
    (error,) = errors_of(text)
    assert error.startswith(f"a.toml:{place}: ") and cause in error


def test_a_circle_with_a_way_out_and_a_way_in_at_a_wall_are_no_mistakes():
    pick = KEY.replace("red key", "pick")
    text = KEY + 'needs = ["gate"]\n' + pick + DOOR + 'needs = [["red key", "pick"], "not red key"]\n'
    assert parse_level(HEAD + text + VENT + "ends = [[4, 1], [8, 1]]\none_way = true").level.is_mission


def test_an_enemy_takes_the_keys_of_its_type_and_its_own_win():
    text = "[types.sniper]\nrange = 9\nfov = 10\npatrol = [{ face = 9 }, { face = 0 }]\n"
    text += '[[enemies]]\ntype = "sniper"\nat = [7, 3]\nfov = 20'
    (enemy,) = (level := parse_level(HEAD + text).level).enemies
    assert (enemy.range, enemy.fov, len(enemy.patrol)) == (9, 20, 2) and not level.is_mission


def test_too_many_facts_are_refused():
    half = range(limits.MOST_FACTS // 2 + 1)
    text = "".join(KEY.replace("red key", f"k{i}") + DOOR.replace("gate", f"d{i}") for i in half)
    assert errors_of(text)[0].endswith(f"the limit is {limits.MOST_FACTS}")
