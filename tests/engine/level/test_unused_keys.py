"""Warnings of keys that can have no effect."""

import pytest

from stealthlab.engine.level.draft import Draft
from tests import scenes


def scene(player, enemy):
    return scenes.room(player=player, enemies=[{"at": (5, 1)} | enemy])


@pytest.mark.parametrize(
    ("player", "enemy", "warning"),
    [
        ({}, {"forget": 3}, "enemies[0].forget: forget has no effect, since its notice is 0"),
        ({}, {"curious": 0.5}, "curious has no effect, since its notice is 0"),
        ({}, {"curious": 1, "notice": 1}, "curious has no effect, since a full meter spots"),
        ({}, {"curious": 0.5, "notice": 1, "alarm": True}, "curious has no effect, since an alarm never"),
        ({}, {"linger": 2, "reacts": "never"}, "linger has no effect, since it has reacts = 'never'"),
        ({}, {"hurry": 2, "reacts": "turn"}, "hurry has no effect, since it only turns"),
        ({}, {"takedown": True}, "takedown has no effect, since the player has no takedown time"),
        ({"fights": False}, {"finds_bodies": True}, "finds_bodies has no effect, since nobody can fall"),
        ({"takedown": 0}, {"takedown": False}, "player.takedown: takedown has no effect, since no enemy can be"),
        ({"stones": 2}, {"reacts": "never"}, "stones has no effect, since no enemy reacts"),
        ({"throw_range": 12}, {}, "throw_range has no effect, since the player has no stones"),
        ({"sneak_speed": 1}, {}, "sneak_speed has no effect, since no enemy has hearing"),
        ({"fight_noise": 5, "fights": False}, {}, "fight_noise has no effect, since the player never fights"),
    ],
)
def test_the_file_and_the_editor_both_warn(player, enemy, warning):
    level_file = scenes.level_file(scene(player, enemy))
    assert [warning in line for line in level_file.warnings] == [True]
    assert len(Draft(level_file.text).faults[1]) == 1


@pytest.mark.parametrize(
    ("player", "enemy"),
    [
        (
            {"takedown": 1, "stones": 1, "throw_range": 5, "sneak_speed": 1},
            {"type": "lookout", "forget": 2, "hurry": 2},
        ),
        ({"stones": 0}, {"takedown": False, "reacts": "never"}),
        ({"fights": False}, {"type": "lookout", "reacts": "never"}),
    ],
)
def test_keys_that_have_an_effect_or_turn_one_off_or_come_from_a_type_pass(player, enemy):
    assert scenes.level_file(scene(player, enemy)).warnings == ()
