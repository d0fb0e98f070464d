"""What becomes floor, wall, low wall and drop, and how storeys are laid out."""

import numpy as np
import pytest

from tests.maps import imported, refusal, stops, write
from tests.meshes import box, can_walk, glb, hall, kind_at, node, on_level, ramp, solid, stairs


@pytest.mark.parametrize(
    ("bottom", "top", "kind"),
    [
        (0, 0.4, "floor"),
        (0, 0.55, "see-through"),
        (0, 1, "low"),
        (0, 1.7, "wall"),
        (1.5, 3, "wall"),
        (1.7, 3, "see-through"),
        (1.8, 3, "floor"),
    ],
)
def test_a_block_across_the_way_goes_by_its_heights(tmp_path, bottom, top, kind):
    level = imported(glb(tmp_path, hall(solid(box(4, 0, 1, 4, top, bottom)))))
    assert (kind_at(level, (4.5, 0, 2)), can_walk(level)) == (kind, kind == "floor")
    assert any("the goal cannot be walked to" in warning for warning in level.warnings) == (kind != "floor")


def test_a_drop_and_a_pane_are_see_through(tmp_path):
    _, *ends = hall()
    floors = solid(
        box(0, 0, 4, 4, 0, -0.2), box(5, 0, 5, 4, 0, -0.2), box(4, 3, 1, 1, 0, -0.2), box(4, 0, 1, 3, -3, -4)
    )
    panes = solid(box(2, 0, 0.1, 1, 3), clear=True), solid(box(7, 0, 0.1, 1, 3), name="Window")
    level = imported(glb(tmp_path, [floors, *ends, *panes]))
    assert {kind_at(level, at) for at in ((4.5, 0, 1), (2.05, 0, 0.5), (7.05, 0, 0.5))} == {"see-through"}
    assert can_walk(level)


def test_a_steep_bank_hides_what_is_behind_it(tmp_path):
    skin = np.array([[[4, 0, 0], [4, 0, 2], [6, 5, 2]], [[4, 0, 0], [6, 5, 2], [6, 5, 0]]], float)
    floors = solid(box(0, 0, 4, 2, 0, -0.2), box(0, 2, 10, 2, 0, -0.2))
    level = imported(glb(tmp_path, [floors, solid(skin), *hall(goal=(9, 0, 3))[1:]]))
    assert [kind_at(level, (x, 0, 1)) for x in (3.5, 4.5, 5.5)] == ["floor", "low", "wall"]


@pytest.mark.parametrize(
    ("climb", "scene", "walks"),
    [
        (ramp(3, 0, 3, 4, 2), {}, True),
        (ramp(3, 0, 3, 4, 2), {"slope": 30}, False),
        (ramp(4.5, 0, 1.5, 4, 2), {}, False),
        (stairs(3, 0, 4, 10), {}, True),
        (stairs(3, 0, 4, 10), {"step": 0.15}, False),
        (stairs(3, 0, 4, 4, 0.5, 0.75), {}, False),
        (stairs(3, 0, 4, 4, 0.5, 0.75), {"step": 0.5}, True),
    ],
)
def test_ramps_and_stairs_go_by_the_slope_and_the_step(tmp_path, climb, scene, walks):
    level = imported(glb(tmp_path, hall(solid(climb, box(6, 0, 4, 4, 2)), goal=(9, 2, 2))), scene=scene)
    assert can_walk(level) == walks and not level.level.passages


@pytest.mark.parametrize(("width", "walks"), [(0.5, False), (0.75, True)])
@pytest.mark.parametrize("turn", [0, 30])
def test_a_doorway_keeps_its_width_at_any_angle(tmp_path, width, walks, turn):
    wall = solid(box(5, 0, 0.1, 1.5, 3), box(5, 1.5 + width, 0.1, 2.5 - width, 3), box(5, 0, 0.1, 4, 3, 2))
    assert can_walk(imported(glb(tmp_path, [node("Level", (50, 7, -20), *hall(wall), turn=turn)]))) == walks


def house(*nodes):
    """Stairs along one side lead to an upper floor, 2.4 m up, which lies over the whole hall."""
    upper = solid(box(0, 1.5, 10, 2.5, 2.4, 2.2), box(7.6, 0, 2.4, 1.5, 2.4, 2.2), stairs(4, 0, 1.5, 12))
    return hall(upper, *nodes, goal=(1, 2.4, 3))


def test_floors_that_overlap_lie_side_by_side_with_a_passage(tmp_path):
    level = imported(glb(tmp_path, house(node("Guard", (3, 2.4, 3), node("1", (5, 0, 0))))))
    assert len(level.level.passages) == 1 and can_walk(level)
    assert "sight between them is not modelled" in " ".join(level.notes)
    places = np.array([[1, 0, 3], [1, 2.4, 3], [3, 2.4, 3], [8, 2.4, 3]])
    (guard,), laid = level.level.enemies, on_level(level, *places)
    assert np.allclose(laid[1:], [level.level.goal.at, guard.at, stops(guard)[0]])
    assert np.linalg.norm(laid[0] - laid[1]) > 4
    assert np.allclose(level.coordinates.to_source(laid), places, atol=0.01)
    assert np.allclose(on_level(level, *places + np.array([0, 1.6, 0])), laid)  # at the height of the eyes


def test_a_place_under_another_floor_needs_its_height(tmp_path):
    path = glb(tmp_path, house())
    message = refusal(path, start="2,3")
    assert "2 floors lie over each other" in message and ",2.4," in message
    for height in (0, 2.4):
        level = imported(path, start=f"2,{height},3")
        assert np.allclose(level.coordinates.to_source(np.array([level.level.player.start])), [2, height, 3])


def test_a_roof_is_not_taken_for_the_floor_that_is_meant(tmp_path):
    level = imported(
        glb(tmp_path, [solid(box(0, 0, 10, 4, 0, -0.2), box(0, 0, 10, 4, 3.2, 3))]), start="1,2", goal="9,2"
    )
    assert level.coordinates.to_source(np.array([level.level.player.start])).tolist() == [[1, 0, 2]]


def test_a_place_off_the_floor_is_refused_with_the_nearest(tmp_path):
    assert "goal 30,2: has no floor to stand on; the nearest is at 9.7" in refusal(glb(tmp_path, hall()), goal="30,2")


def test_a_recipe_gives_the_scale_the_axes_and_the_games_names(tmp_path):
    orc = node("Orc", (500, -100, 0), extras={"sight": 650})
    slab = box(0, 0, 1000, 400, 0, -20)[..., [0, 2, 1]] * (1, -1, 1)
    recipe = """
        scale = 0.01
        guards = "Orc"
        scene = { up = "z", forward = "-x" }
        properties.range = { from = "sight", unit = "units" }
        [maps."scene.glb"]
        start = [100, -200]
        goal = [900, -200, 0]
    """
    write(tmp_path, "stealthlab-recipe.toml", recipe)
    level = imported(glb(tmp_path, [solid(slab), orc]))
    (guard,), start = level.level.enemies, np.array(level.level.player.start)
    assert (guard.range, guard.facing, level.warnings) == (6.5, 180, ())
    assert np.allclose([level.level.goal.at - start, guard.at - start], [(8, 0), (4, -1)])
    assert np.allclose(level.coordinates.to_source(start[None]), [100, -200, 0])


def test_ground_that_runs_to_the_horizon_is_cut_off_with_a_warning(tmp_path):
    level = imported(glb(tmp_path, hall(solid(box(-5000, 0, 10_000, 4, 0, -1), box(0, 5000, 1, 1, 1)))))
    assert level.level.size[0] < 115 and can_walk(level) and "cut off 50 m beyond" in level.warnings[0]
