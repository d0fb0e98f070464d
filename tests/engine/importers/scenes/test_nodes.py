"""The roles, places, facings and figures of a scene's nodes."""

import numpy as np
import pytest

from tests.maps import imported, refusal, stops
from tests.meshes import box, can_walk, glb, hall, kind_at, node, obj, on_level, solid


def test_a_guard_is_placed_and_turned_through_its_parents(tmp_path):
    points = [node(f"Waypoint {number}", (0, 0, number / 10)) for number in (10, 2)]
    guard = node("Guard (1)", (-0.5, 0, 1), *points, solid(box(-0.1, -0.1, 0.2, 0.2, 1)), extras={"AI": {"fov": 50}})
    level = imported(glb(tmp_path, hall(node("Wing", (2, 0, 1), guard, turn=90, scale=(2, 2, 2)))))
    (guard,) = level.level.enemies
    assert np.allclose([guard.at, *stops(guard)[:2]], on_level(level, (4, 0, 2), (4.4, 0, 2), (6, 0, 2)))
    assert (guard.facing, guard.fov, kind_at(level, (4, 0, 2)), level.warnings) == (0, 50, "floor", ())


@pytest.mark.parametrize(
    ("generator", "facing"), [("Khronos glTF Blender I/O", 90), ("Godot Engine v4.4", 270), ("Unreal Engine 5.5", 0)]
)
def test_forward_is_that_of_the_program_that_wrote_it(tmp_path, generator, facing):
    assert imported(glb(tmp_path, hall(node("Guard", (5, 0, 2))), generator)).level.enemies[0].facing == facing


def test_guards_come_by_their_group_and_may_share_a_route(tmp_path):
    route = node("Route A", (3, 0, 1), node("0"), node("1", (4, 0, 0)))
    group = node("Guards", (0, 0, 0), node("Ann", (3, 0, 1), extras={"patrol": "Route A"}), node("Bob", (5, 0, 3)))
    level = imported(glb(tmp_path, hall(route, group)))
    assert level.level.enemy_names == ("Ann", "Bob") and not level.level.enemies[1].patrol
    assert np.allclose(stops(level.level.enemies[0]), on_level(level, (7, 0, 1), (3, 0, 1)))


def test_the_camera_that_shows_the_game_is_no_enemy(tmp_path):
    cameras = node("Camera", (2, 2, 2), camera=0), node("Security Camera", (5, 2, 1), camera=0, turn=90)
    (camera,) = imported(glb(tmp_path, hall(*cameras))).level.enemies
    assert (camera.name, camera.alarm, camera.facing) == ("Security Camera", True, 180)


def test_a_mission_comes_in_whole(tmp_path):
    wall = solid(box(5, 0, 0.2, 1.5, 3), box(5, 2.5, 0.2, 1.5, 3))
    door = solid(box(5, 1.5, 0.2, 1, 2), name="Door", extras={"needs": "Key"})
    vent = node("Vent", None, node("1", (4, 0, 3)), node("2", (6, 0, 3)))
    bush = solid(box(2, 0, 1, 1, 1.2), name="Bush")
    result = imported(glb(tmp_path, hall(wall, door, node("Key", (3, 1, 3)), vent, bush, node("Medkit", (7, 0, 1)))))
    level = result.level
    assert (level.doors[0].needs, level.items[0].kind, level.zones[0].kind) == (("Key",), "key", "cover")
    assert np.allclose(level.passages[0].ends, on_level(result, (4, 0, 3), (6, 0, 3)))
    assert (len(level.health_packs), kind_at(result, (5.1, 0, 2)), result.warnings) == (1, "floor", ())


def test_a_mesh_can_be_left_out(tmp_path):
    assert can_walk(imported(glb(tmp_path, hall(solid(box(4, 0, 1, 4, 3), extras={"solid": False})))))
    path = glb(tmp_path, hall(node("Props", None, solid(box(4, 0, 1, 4, 3), name="Curtain.001"))))
    assert [can_walk(imported(path, ignore=names)) for names in ((), "Props", "Curtain")] == [False, True, True]
    assert "--ignore Curtian: nothing in the map goes by that" in refusal(path, ignore="Curtian")


def test_a_start_that_an_option_replaces_is_no_obstacle(tmp_path):
    slab, _, goal = hall()
    level = imported(glb(tmp_path, [slab, goal, solid(box(4, 1, 0.6, 0.6, 1.8), name="Player")]), start="1,2")
    assert kind_at(level, (4.3, 0, 1.3)) == "floor"


def test_what_may_change_the_answer_is_warned_of(tmp_path):
    nodes = node("Guard", (5, 0, 2), extras={"alertness": 3}), node("Sniper Nest", (3, 0, 1)), node("Key", (60, 0, 1))
    warnings = "\n".join(imported(glb(tmp_path, hall(*nodes))).warnings)
    assert all(words in warnings for words in ("alertness=3", "no role: Sniper Nest", "node 'Key': is left out"))


def test_export_settings_that_were_missed_are_warned_of(tmp_path):
    path = glb(tmp_path, hall(node("Guard", (5, 0, 2)), solid(box(0, 0, 10, 0.1, 20))))
    tall, bare = imported(path).warnings
    assert "as if its z were up" in tall and "export its custom properties" in bare
    assert not imported(path, scene={"up": "y"}, types={"guard": {"fov": 60}}).warnings


def test_an_obj_gives_roles_to_its_objects_and_has_no_facings(tmp_path):
    markers = {name: box(x, 1.8, 0.4, 0.4, 1.8) for name, x in (("Start", 0.8), ("Guard", 4.8), ("Goal", 8.8))}
    level = imported(obj(tmp_path, Slab=box(0, 0, 10, 4, 0, -0.2), **markers))
    places = [level.level.player.start, level.level.enemies[0].at, level.level.goal.at]
    assert np.allclose(places, on_level(level, (1, 0, 2), (5, 0, 2), (9, 0, 2)))
    assert "holds no rotations" in level.warnings[0]
