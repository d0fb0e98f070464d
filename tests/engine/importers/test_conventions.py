"""The ways in which games draw their guards, and what the formats' specifications imply."""

import pytest

from stealthlab.engine.geometry.shapes import merged
from tests.maps import (
    entity,
    grid_map,
    imported,
    ldtk,
    ldtk_level,
    level_of,
    objects,
    properties,
    recipe,
    refusal,
    stops,
    thing,
    tiles,
    tileset,
    tmx,
    walls_of,
    write,
)

RING = '<polyline points="0,0 64,0 64,64 0,64"/>'
STROKE = '<polyline points="0,0 64,0"/>'
SOLID_TILE = (
    '<tileset firstgid="1" name="t" tilewidth="16" tileheight="16"><tile id="0"><objectgroup>{}</objectgroup></tile>'
    '<tile id="1" type="Guard"/></tileset>'
)
BOX = '<object id="1" width="16" height="16"/>'


def only_enemy(folder, *things, name="Things"):
    (enemy,) = level_of(tmx(folder, objects(*things, name=name))).enemies
    return enemy


@pytest.mark.parametrize(
    ("said", "value", "facing"),
    [
        ("", 90, 90),
        ("", "north", 270),
        ('facing = { from = "angle", turns = "anticlockwise" }', 90, 270),
        ('facing = { from = "angle", zero = "up" }', 90, 0),
        ('facing = { from = "angle", zero = "up", turns = "anticlockwise", unit = "rad" }', 1.5707963, 180),
        ('facing = { from = "angle", values = { 1 = "down", 2 = 135 } }', 2, 135),
    ],
)
def test_a_facing_by_the_games_name_zero_and_sense(tmp_path, said, value, facing):
    recipe(tmp_path, f"[properties]\n{said}")
    assert only_enemy(tmp_path, thing(1, "Camera", 5, 5, angle=value)).facing == pytest.approx(facing, abs=1e-3)


def test_figures_by_the_games_names_and_units(tmp_path):
    recipe(
        tmp_path,
        """scale = 2
        frame_rate = 30
        [properties]
        range = { from = "sight", unit = "px" }
        speed = { from = "pace", unit = "px/frame" }
        fov = { from = "half", times = 2 }
        wait = { from = "rest", unit = "ms" }""",
    )
    enemy = only_enemy(tmp_path, thing(1, "Guard", 5, 5, STROKE, sight=48, pace=0.4, half=25, rest=1500))
    assert (enemy.range, enemy.speed, enemy.fov, enemy.patrol[1].wait) == (6, 1.5, 50, 1.5)


@pytest.mark.parametrize("names", [("k-1", "k-2"), ("k_wp1", "k_wp2"), ("k 9", "k 10")])
def test_numbered_points_are_their_guards_stops_in_order(tmp_path, names):
    points = [thing(n + 2, "", 9, 5 + 3 * n, "<point/>", f'name="{name}"') for n, name in enumerate(names)]
    guard = thing(1, "", 4.5, 4.5, "<ellipse/>", 'name="k" width="16" height="16"')
    assert stops(only_enemy(tmp_path, guard, *points[::-1], name="Enemies")) == [(9, 5), (9, 8), (9, 5), (5, 5)]


def test_numbered_points_that_are_like_their_guard_need_a_word(tmp_path):
    things = [thing(n + 1, "", 5 + n, 5, "<point/>", f'name="{name}"') for n, name in enumerate(("k", "k-1", "k-2"))]
    result = imported(path := tmx(tmp_path, objects(*things, name="Enemies")))
    assert len(result.level.enemies) == 3 and "numbered = true" in result.warnings[0]
    recipe(tmp_path, "patrolling.numbered = true")
    assert [len(stops(enemy)) for enemy in level_of(path).enemies] == [4]
    assert [each.role.name for each in imported(path).survey.roles.assignments[:3]] == ["GUARD", "PATROL", "PATROL"]


@pytest.mark.parametrize(
    ("said", "on_guard", "on_line"),
    [
        ("", {}, {"owner": "ann"}),
        ("", {}, {"whose": [1]}),
        ("", {"path_id": 4}, {"path_id": 4}),
        ('shared = "squad"', {"squad": "red"}, {"squad": "red"}),
        ('route = "beat"', {"beat": 2}, {}),
        ("within = 5", {}, {}),
    ],
)
def test_a_line_is_tied_to_a_guard_that_stands_away_from_it(tmp_path, said, on_guard, on_line):
    recipe(tmp_path, f"[patrolling]\n{said}")
    guard = thing(1, "Guard", 2, 5, more='name="ann"', **on_guard)
    result = imported(tmx(tmp_path, objects(guard, thing(2, "Path", 6, 5, STROKE, **on_line))))
    assert stops(result.level.enemies[0]) == [(6, 5), (10, 5)] and result.warnings == ()


@pytest.mark.parametrize(("way", "count", "loops"), [("back", 6, True), ("round", 4, True), ("once", 3, False)])
def test_an_open_line_goes_as_the_recipe_says(tmp_path, way, count, loops):
    unsaid = imported(path := tmx(tmp_path, objects(thing(1, "Guard", 5, 5, RING))))
    assert 'open_lines = "round"' in unsaid.notes[-1] and 'open_lines = "round"' in unsaid.warnings[0]
    recipe(tmp_path, f'patrolling.open_lines = "{way}"')
    (enemy,) = (result := imported(path)).level.enemies
    assert (len(stops(enemy)), enemy.loop, result.warnings) == (count, loops, ())


@pytest.mark.parametrize("points", ["0,0 -32,64 32,64", "-32,64 32,64 0,0"])
def test_a_cameras_triangle_is_its_view(tmp_path, points):
    camera = only_enemy(tmp_path, thing(1, "Camera", 5, 5, f'<polygon points="{points}"/>'))
    assert (camera.at, camera.facing, camera.fov, camera.patrol) == ((5, 5), 90, 53.13, ())


def test_tiles_with_flags_are_things(tmp_path):
    ends = '<objectgroup name="e"><object id="9" name="Goal" x="300" y="8"/></objectgroup>'
    ground = tiles({(1, 1): 1, (5, 5): 2, (7, 7): 3}, "Ground")
    kinds = tileset({"player": "true"}, {"sentry": "left"}, {"solid": "true", "opaque": "false"})
    result = imported(path := tmx(tmp_path, kinds + ground, ends))
    assert result.level.player.start == (1.5, 1.5) and [wall.see_through for wall in result.level.walls] == [True]
    assert "sentry=left" in result.warnings[0]
    recipe(tmp_path, 'guards = "sentry=*"\nproperties.facing = "sentry"')
    result = imported(path)
    assert [(each.at, each.facing) for each in result.level.enemies] == [((5.5, 5.5), 180)] and not result.warnings


@pytest.mark.parametrize(("facing", "at"), [(90, (5.5, 6)), (180, (5, 5.5))])
def test_a_camera_in_a_wall_comes_out_on_the_side_that_it_faces(tmp_path, facing, at):
    result = imported(tmx(tmp_path, tiles({(5, 5): 1}) + objects(thing(1, "Camera", 5.5, 5.5, facing=facing))))
    assert result.level.enemies[0].at == at and "the camera is in a wall" in result.warnings[0]


@pytest.mark.parametrize(
    "bad",
    [
        thing(1, "Guard", 50, 5),
        thing(1, "Health", -9, 5),
        thing(1, "Lamp", 5, 5, more='template="gone.tx"'),
        thing(1, "Lamp", 5, 5, wire=[77]),
        thing(1, "Wall", 5, 5, '<polygon points="0,0 32,32 32,0 0,32"/>'),
        thing(1, "Guard", 5, 5, path="kept in the code"),
    ],
)
def test_one_bad_object_is_a_warning(tmp_path, bad):
    result = imported(tmx(tmp_path, objects(bad, thing(2, "Guard", 9, 9))))
    assert result.level.enemies[-1].at == (9, 9) and result.marks[0].shapes


def test_a_tiles_collision_shape_may_come_from_a_template(tmp_path):
    write(tmp_path, "block.tx", '<template><object width="16" height="8"/></template>')
    body = SOLID_TILE.format('<object id="1" template="block.tx"/>') + tiles({(3, 3): 1}, "Ground")
    assert walls_of(tmx(tmp_path, body)).bounds == (3, 3, 4, 3.5)


@pytest.mark.parametrize(
    ("gid", "width", "said", "facing"),
    [
        (2 + 2**31, 16, "", 180),
        (2, -16, "", 180),
        (2, 16, 'sprites_face = "down"', 90),
        (2 + 2**30, 16, 'sprites_face = "down"', 270),
    ],
)
def test_a_flipped_sprite_faces_the_other_way(tmp_path, gid, width, said, facing):
    recipe(tmp_path, said)
    guard = thing(1, "", 5, 5, more=f'gid="{gid}" width="{width}" height="16"')
    assert level_of(tmx(tmp_path, SOLID_TILE.format(BOX) + objects(guard))).enemies[0].facing == facing


def test_what_is_no_part_of_play_makes_nothing(tmp_path):
    backdrop = f'<group name="Far" parallaxx="0.5">{tiles({(3, 3): 1}, "Hills")}</group>'
    view = objects(thing(1, "", 0, 0, more='name="bounds" width="320" height="320"'), name="Camera")
    level = level_of(tmx(tmp_path, SOLID_TILE.format(BOX) + backdrop + view))
    assert (level.walls, level.enemies) == ((), ())


def test_a_layers_name_comes_before_its_groups_class(tmp_path):
    body = f'<group name="Physics" class="Collision">{tiles({(3, 3): 1}, "Cover")}{tiles({(5, 5): 1}, "A")}</group>'
    level = level_of(tmx(tmp_path, body))
    assert (merged(level.walls).bounds, len(level.zones)) == ((5, 5, 6, 6), 1)


def guard_with(*entries):
    return f'<object id="1" type="Guard" x="80" y="80"><properties>{"".join(entries)}</properties></object>'


def test_only_the_members_of_its_own_classes_are_a_guards(tmp_path):
    gun = f'<property name="gun" type="class">{properties(range=40, speed=15)}</property>'
    vision = f'<property name="vision" type="class">{properties(range=3)}</property>'
    sprite = '<property name="path" type="file" value="guard.png"/>'
    enemy = only_enemy(tmp_path, guard_with(vision, gun, sprite))
    assert (enemy.range, enemy.patrol) == (3, ()) and "speed" not in enemy.model_fields_set


def test_a_tiled_project_gives_class_defaults_and_the_names_of_an_enum(tmp_path):
    guard = guard_with('<property name="direction" type="int" propertytype="Way" value="2"/>')
    result = imported(path := tmx(tmp_path / "maps", objects(guard)))
    assert result.level.enemies[0].facing == 0 and "not guessed at" in result.warnings[-1]
    members = [{"name": "range", "type": "float", "value": 7}, {"name": "direction", "type": "string", "value": "up"}]
    types = [{"name": "Way", "values": ["up", "down", "left"]}, {"name": "Guard", "type": "class", "members": members}]
    write(tmp_path, "game.tiled-project", {"propertyTypes": types})
    (enemy,) = (result := imported(path)).level.enemies
    assert (enemy.facing, enemy.range, result.warnings) == (180, 7, ())


def test_a_layers_definition_says_which_values_are_walls(tmp_path):
    project = ldtk(ldtk_level(["000", "020"]), ldtk_level(["000", "120"], name="B"), names=("stone", "ladder"))
    (layer,) = project["defs"]["layers"]
    layer["intGridValues"][0]["groupUid"], layer["intGridValuesGroups"] = 5, [{"uid": 5, "identifier": "Walls"}]
    path = write(tmp_path, "game.ldtk", project)
    assert (level_of(path).walls, walls_of(f"{path}#B").bounds) == ((), (0, 1, 1, 2))


def test_a_value_for_the_floor_is_refused_with_the_option_that_works(tmp_path):
    path = write(tmp_path, "game.ldtk", ldtk(ldtk_level(["222", "111"]), names=(None, None)))
    assert "--walls 'Collisions:1'" in refusal(path)
    assert walls_of(path, walls="Collisions:1").area == 3


def test_water_is_crossed_from_water(tmp_path):
    write(tmp_path, "lake.map.scen", "version 1\n0\tlake.map\t4\t1\t1\t0\t3\t0\t2\n")
    assert walls_of(write(tmp_path, "lake.map", grid_map(".WWW"))).bounds == (0, 0, 1, 1)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.world", {"maps": []}, "a Tiled world, which is not read"),
        ("a.json", {"maps": [], "type": "world"}, "a Tiled world, which is not read"),
        ("a.json", {"ogmoVersion": "3.4.0", "layers": []}, "Ogmo Editor, whose maps are not read"),
        ("a.oel", "<level/>", "Ogmo Editor, whose maps are not read"),
        ("a.json", {"jsonVersion": "0.6.2", "defs": {}, "levels": []}, "LDtk 0.6.2, too early to be read"),
    ],
)
def test_what_is_not_read_is_named(tmp_path, name, content, words):
    assert words in refusal(write(tmp_path, name, content))


def test_a_map_holds_all_that_a_level_can(tmp_path):
    box = 'width="16" height="16"'
    things = (
        thing(1, "Key", 2, 2, more='name="red"'),
        thing(2, "Door", 4, 4, more=f'name="vault" {box}', key="red", time=2),
        thing(3, "Switch", 6, 2, more='name="fuse"', opens="eye"),
        thing(4, "Camera", 8, 8, more='name="eye"'),
        thing(5, "Vent", 2, 12, STROKE, needs="red, not fuse"),
        thing(6, "Low wall", 10, 10, more=box),
        thing(7, "Loot", 12, 2, more='name="gem"'),
        thing(8, "Loot spot", 14, 2),
        thing(9, "Safe room", 14, 14, more=box),
        thing(10, "Brute", 16, 8),
        thing(11, "Exit", 18, 18, needs="gem"),
        thing(12, "Start", 1, 1),
    )
    recipe(tmp_path, "[types.brute]\nhealth = 90\n[player]\nspeed = 2")
    result = imported(tmx(tmp_path, objects(*things), ends=""))
    level = result.level
    assert [(item.name, item.kind) for item in level.items] == [("red", "key"), ("fuse", "switch"), ("gem", "loot")]
    assert (level.doors[0].needs, level.doors[0].time, level.goal.needs) == (("red",), 2, ("gem",))
    assert (level.passages[0].ends, level.passages[0].needs) == (((2, 12), (6, 12)), ("red", "not fuse"))
    assert (level.enemies[0].when, level.enemies[1].health, level.player.speed) == (("not fuse",), 90, 2)
    assert (level.walls[0].low, level.zones[0].kind, len(level.loot_spots)) == (True, "safe_room", 1)
    assert result.warnings == ()


def test_a_door_whose_key_is_in_another_level_is_shut_unless_the_player_carries_it(tmp_path):
    level = ldtk_level(["0000", "0000"], entity("Door", 56, 24, lockedWith="KeyB"))
    result = imported(path := write(tmp_path, "game.ldtk", ldtk(level, names=("wall",))))
    assert (len(result.level.walls), result.level.doors) == (1, ()) and 'carries = ["KeyB"]' in result.warnings[0]
    recipe(tmp_path, 'carries = ["KeyB"]')
    assert [door.needs for door in level_of(path).doors] == [()]
