"""The reference's small maps, each of which stands for a game's convention or for a line of a specification."""

import shutil

import pytest

from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.level.model import Enemy
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.summary import summarize_proof
from tests.maps import imported, recipe, refusal, stops


def enemies(level):
    return [(enemy.at, enemy.facing, stops(enemy)) for enemy in level.enemies]


def walls(level):
    return [(merged([wall]).bounds, wall.see_through) for wall in level.walls]


SPEED = Enemy.model_fields["speed"].default
CORNER, POST = ((7, 0, 8, 1), False), ((4, 3, 5, 6), False)
CASES = [  # the map, its recipe, what to look at, what is right, and words of a warning
    ("angle-property.tmx", "", enemies, [((4, 4), 90, [])], "angle=90"),
    ("angle-property.tmx", 'properties.facing.turns = "anticlockwise"', enemies, [((4, 4), 270, [])], ""),
    ("numbered-waypoints.tmx", "", enemies, [((2, 2), 0, [(6, 2), (6, 4), (6, 2), (2, 2)])], ""),
    ("line-names-its-guard.tmx", "", enemies, [((1, 2), 0, [(2.1, 2), (6.1, 2)])], ""),
    ("open-ring.tmx", "", lambda level: len(stops(level.enemies[0])), 6, 'open_lines = "round"'),
    ("open-ring.tmx", 'patrolling.open_lines = "round"', enemies, [((2, 1), 0, [(5, 1), (5, 4), (2, 4), (2, 1)])], ""),
    ("camera-drawn-as-cone.tmx", "", enemies, [((2, 2), 0, [])], ""),
    ("tile-flags.tmx", "", lambda level: level.player.start, (0.5, 5.5), "sentry=left"),
    ("tile-flags.tmx", 'guards = "sentry=*"\nproperties.facing = "sentry"', enemies, [((4.5, 2.5), 180, [])], ""),
    ("floor-value.ldtk", 'walls = "Collisions:1"', walls, [((0, 3, 6, 4), False)], ""),
    ("camera-in-wall.tmx", "", enemies, [((7.5, 1), 90, [])], "the camera is in a wall"),
    ("opaque-false.tmx", "", walls, [((4, 2, 5, 3), True), CORNER], ""),
    ("tile-collision-template.tmx", "", walls, [((4, 0, 5, 6), False), CORNER], ""),
    ("two-classes.tmx", "", lambda level: (level.enemies[0].range, level.enemies[0].speed), (3, SPEED), "gun.range"),
    ("group-class.tmx", "", lambda level: (walls(level), level.zones[0].kind), ([POST], "cover"), ""),
    ("intgrid-group.ldtk", "", walls, [((0, 5, 1, 6), False)], "ladder"),
    ("value-by-level.ldtk", "", walls, [], "ladder"),
    ("value-by-level.ldtk#OneWallCell", "", lambda level: merged(level.walls).area, 1, "ladder"),
    ("enum-as-number.tmx", "", enemies, [((6.25, 3.75), 0, [])], "not guessed at"),
    ("parallax.tmx", "", walls, [POST], ""),
    ("camera-bounds.tmx", "", enemies, [], ""),
    ("flipped-guard.tmx", "", enemies, [((6.75, 3.25), 180, [])], ""),
    ("negative-size.tmx", "", walls, [POST], ""),
    ("file-path-prop.tmx", "", enemies, [((6.25, 3.75), 0, [])], ""),
    ("water.map", "", walls, [((0, 0, 2, 3), True)], ""),
]


@pytest.fixture
def maps(reference, tmp_path):
    """A copy, beside which a recipe can lie."""
    for path in (reference / "faults/maps").iterdir():
        shutil.copyfile(path, tmp_path / path.name)
    return tmp_path


@pytest.mark.parametrize(("name", "said", "part", "right", "words"), CASES, ids=[case[0] for case in CASES])
def test_the_defaults_or_a_short_recipe_give_the_right_level(maps, name, said, part, right, words):
    recipe(maps, said)
    result = imported(maps / name)
    assert part(result.level) == right
    assert words in "".join(result.warnings) if words else result.warnings == ()


def test_a_floors_value_is_refused_with_the_option_that_works(maps):
    assert "--walls 'Collisions:1'" in refusal(maps / "floor-value.ldtk")


def test_ldtks_top_down_sample_has_its_doors_keys_and_buttons(reference):
    level = imported(reference / "imports/ldtk/Typical_TopDown_example.ldtk", goal="3.5,10.5").level
    assert [(item.name, item.kind) for item in level.items] == [("KeyA", "key"), ("Button", "switch")]
    assert [door.needs for door in level.doors] == [(), ("Button",), ("KeyA",), ()]
    proof = summarize_proof(prove(level))
    assert proof["stealth"] == "possible"
    assert proof["fastest"] > 30 / level.player.speed  # by way of the button and the key, where straight on is 7 m
