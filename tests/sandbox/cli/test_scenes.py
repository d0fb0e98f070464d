"""Scenes on the command line, and results and telemetry in the coordinates of a scene or a map."""

import json
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.file import load_level
from stealthlab.planner.results.saving import heat_csv
from stealthlab.sandbox.kept_attempts import real_runs
from stealthlab.sandbox.sources import open_source
from tests.maps import imported, tiles, tmx, write
from tests.meshes import box, glb, hall, node, solid

FEW = ["--searches", 10, "--attempts", 0, "--workers", 1]


def moved_hall():
    """Its floor is 5 m up, its start is at (−19, 32), and its goal at (−11, 32)."""
    return glb(Path(), [node("Level", (-20, 5, 30), *hall(solid(box(4, 0, 1, 2.5, 3))))])


def test_options_are_kept_in_a_recipe_that_every_command_reads(command):
    path = glb(Path(), [solid(box(-10, -4, 10, 4, 0, -0.2), box(-6, -4, 1, 4, 0.6))])
    status, _, errors = command("import", path)
    assert status == 2 and "--start X,Z" in errors
    options = ["--start", "-9,-2", "--goal", "-1,0,-2", "--step", 0.6]
    assert command("import", path, *options, "--save-recipe", "-o", "a.toml")[0] == 0
    source = open_source(str(path)).level_file
    assert source.level == load_level("a.toml").level and not source.warnings
    assert "cannot be walked to" in command("import", path, "--step", 0.4)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("import scene.glb --slope 80", "--slope must be"),
        ("import scene.glb --step 1", "--step must be less than half of headroom"),
        ("import map.tmx --step 0.3", "--step is only for a 3D scene"),
        ("import map.tmx --start 1,0,1", "only a 3D scene takes"),
        ("overlay museum -o a.png", "is no map or scene"),
        ("overlay scene.glb -o a.png", "must end in .glb or .json"),
        ("overlay scene.glb -o scene.glb", "is the map, which this would replace"),
        ("playtests map.tmx a.csv --coordinates unity", "is for a 3D scene"),
    ],
)
def test_slips(command, arguments, message):
    moved_hall(), tmx(Path(), tiles({}))
    status, _, errors = command(*arguments.split())
    assert status == 2 and message in " ".join(errors.split())


def test_an_overlay_lies_on_the_scenes_floor(command):
    path = moved_hall()
    assert command("overlay", path, "-o", "a.json", *FEW)[0] == command("overlay", path, "-o", "a.glb", *FEW)[0] == 0
    overlay = json.loads(Path("a.json").read_text())
    (line,), heat = overlay["routes"][0]["lines"], np.array(overlay["heat"]["movement"])
    assert line[0] == [-19, 5, 32] and np.allclose(line[-1], [-11, 5, 32], atol=0.6)
    for places in (heat[:, :3], np.array(line), trimesh.load_scene("a.glb").to_mesh().vertices):
        assert (np.abs(places - (-15, 5, 32)) <= (5.1, 0.25, 2.1)).all()
        assert not (np.abs(places[:, ::2] - (-15.5, 31)) < (0.2, 1)).all(1).any()  # in the block


def test_an_overlay_matches_a_map_pixel_for_pixel(command):
    path = tmx(Path(), tiles({(x, y): 1 for x in range(20) for y in range(2, 20)}))
    assert command("overlay", path, "-o", "a.png", *FEW)[0] == 0
    with Image.open("a.png") as picture:
        assert picture.size == (320, 320) and picture.getpixel((10, 8))[3] and picture.getbbox()[3] <= 32


def test_the_table_of_heat_has_the_scenes_coordinates():
    table = heat_csv({"movement": np.array([[0, 0], [0, 7]])}, 2, imported(moved_hall()).coordinates)
    assert table.decode().split() == ["x,y,movement,source_x,source_y,source_z", "3,3,7,-18,5,32"]


@pytest.mark.parametrize(
    ("coordinates", "columns", "first", "last"),
    [
        (None, "x,y,z", "-19,5,32", "-11,5,33"),
        (None, "x,z", "-19,32", "-11,33"),
        ("unity", "x,y,z", "19,5,32", "11,5,33"),
        ("unreal", "x,y,z", "-1900,3200,500", "-1100,3300,500"),
        ("blender", "x,y", "-19,-32", "-11,-33"),
        ("level", "x,y", "2,3", "10,4"),
    ],
)
def test_telemetry_may_be_in_the_scenes_coordinates(coordinates, columns, first, last):
    source = open_source(str(moved_hall()))
    write(Path(), "a.csv", f"run,t,{columns}\n1,0,{first}\n1,3,{last}\n")
    (run,) = real_runs(source, ["a.csv"], coordinates).runs
    assert np.allclose(run.playthrough.points[["x", "y"]].tolist(), [(2, 3), (10, 4)])
    if coordinates:
        with pytest.raises(InputError, match=f"--coordinates .*{coordinates}"):
            real_runs(source, ["a.csv"])


def test_telemetry_of_a_map_is_in_its_pixels():
    source = open_source(str(tmx(Path(), tiles({}))))
    write(Path(), "a.csv", "run,t,x,y\n1,0,8,8\n1,3,160,32\n")
    assert real_runs(source, ["a.csv"]).runs[0].playthrough.points[["x", "y"]].tolist() == [(0.5, 0.5), (10, 2)]
    write(Path(), "a.csv", "run,t,x,y\n1,0,0.5,0.5\n1,3,10,2\n")
    with pytest.raises(InputError, match="--coordinates level"):
        real_runs(source, ["a.csv"])
