"""Scenes that other programs wrote, against facts that were worked out apart from this code."""

from pathlib import Path

import numpy as np
import pytest
import shapely
import trimesh

from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.level.file import load_level
from stealthlab.planner.proof.prove import prove
from tests.benchmarks.scenes import overlap, written
from tests.maps import imported
from tests.meshes import can_walk, kind_at, obj, on_level

HERE = Path(__file__).parent


def test_the_greybox_from_blender_agrees_with_its_twin():
    result, twin = imported(HERE / "greybox.glb"), load_level(HERE / "greybox.toml").level
    level = result.level
    assert (level.size, level.player, level.goal, level.enemies) == (twin.size, twin.player, twin.goal, twin.enemies)
    assert not result.warnings
    for kind in ((False, False), (True, False), (False, True)):
        ours, theirs = (merged([w for w in each.walls if (w.low, w.see_through) == kind]) for each in (level, twin))
        assert ours.buffer(0.1).covers(theirs) and theirs.buffer(0.1).covers(ours)
    ours, theirs = prove(level), prove(twin)
    assert ours.stealth == theirs.stealth and not theirs.slack.unwatched and theirs.slack.seconds > 0
    assert ours.slack.seconds == pytest.approx(theirs.slack.seconds, rel=0.1)


def test_the_dungeon(reference, tmp_path):
    """A shut gate at x = −9.2 parts (−4, 0) from the rest. Here it is a mesh of its own, and is ignored."""
    triangles = trimesh.load_scene(reference / "imports/meshes/dungeon.obj").to_mesh().triangles
    is_gate = (np.abs(triangles - (-9.23, 2.5, 0)) < (0.15, 5, 3.5)).all((1, 2))
    path = obj(tmp_path, Dungeon=triangles[~is_gate], Gate=triangles[is_gate])
    level = imported(path, start="39,0", goal="-4,0,0", ignore="Gate", scene={"slope": 50, "voxel": 0.1})
    floors = [(39, 10, 0), (0, 10, -20), (19, 10, -50), (-20, 5, -10), (-4, 0, 0), (19, 15, -66)]
    assert np.allclose(level.coordinates.to_source(on_level(level, *floors)), floors, atol=0.1)
    assert all(can_walk(level, place) for place in floors) and kind_at(level, (25, 10, -25)) != "floor"
    crossing = shapely.Point(on_level(level, floors[1])[0]).buffer(6, cap_style="square")
    assert not can_walk(level, floors[4], shut=crossing)
    foot, top = (12, 15, -82), (12, 25.5, -82)  # of the tower
    assert can_walk(level, top) and np.ptp(level.coordinates.to_source(on_level(level, foot, top))[:, 1]) > 5


def test_the_dungeon_as_it_is_has_its_gate_shut(reference):
    level = imported(reference / "imports/meshes/dungeon.obj", start="39,0", goal="-4,0", scene={"voxel": 0.1})
    assert can_walk(level, (-10, 0, 0)) and can_walk(level, (19, 15, -66)) and not can_walk(level)
    assert "the goal cannot be walked to: its floor, at -8." in level.warnings[0]


@pytest.mark.parametrize("island", range(3))
def test_the_floor_agrees_with_a_navigation_mesh(reference, island):
    theirs, ours = overlap(reference / "imports/meshes", island)
    assert theirs > 0.99 and ours > 0.95


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_the_benchmarks_building_can_be_walked_through(tmp_path, suffix):
    assert can_walk(imported(written(tmp_path, 10_000, suffix)))
