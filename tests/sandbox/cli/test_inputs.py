"""No command writes over one of its own inputs."""

import json
import os
from pathlib import Path

import pytest
from PIL import Image

from stealthlab.engine.importers.maps import pictures_named_in
from tests import maps

LEVEL = "size=[9,6]\nplayer.start=[1,1]\ngoal.at=[8,1]\n"
LINKS = pytest.mark.parametrize("link", [os.symlink, os.link], ids=["symbolic", "hard"])


@pytest.fixture
def refused(command):
    def everything():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    def run(line, role):
        before = everything()
        status, _, errors = command(*line.split())
        assert status == 2 and f"{role}, which this would replace" in errors
        assert everything() == before

    return run


@pytest.fixture
def tiled():
    """A map with a tileset in a folder of its own, and a picture behind it."""
    maps.write(Path(), "art/set.tsx", '<tileset tilewidth="16" tileheight="16"><image source="tiles.png"/></tileset>')
    for name in ("art/tiles.png", "map.png"):
        Image.new("RGB", (16, 16)).save(name)
    behind = '<imagelayer name="Sky"><image source="map.png"/></imagelayer>'
    maps.tmx(Path(), f'<tileset firstgid="1" source="art/set.tsx"/>{behind}{maps.tiles({(5, 5): 1})}')


@LINKS
def test_render_does_not_replace_the_level_through_a_link(refused, link):
    Path("yard.toml").write_text(LEVEL)
    link("yard.toml", "yard.png")
    refused("render yard.toml -o yard.png", "yard.png: is yard.toml, the level")


@LINKS
@pytest.mark.parametrize("target", ["map.tmx", "art/set.tsx", "art/tiles.png", "map.png"])
def test_no_part_of_a_map_is_replaced_through_a_link(refused, tiled, link, target):
    role = "the map" if target == "map.tmx" else "a file that the map uses"
    link(target, "a.png")
    link(target, "a.toml")
    refused("render map.tmx -o a.png", role)
    refused("import map.tmx -o a.toml --force", role)


def test_a_picture_is_replaced_unless_the_map_uses_it(refused, command, tiled):
    refused("render map.tmx -o map.png", "map.png: is a file that the map uses")
    Path("other.png").touch()
    assert command("render", "map.tmx", "-o", "other.png", "--searches", 2, "--size", 320)[0] == 0
    assert Image.open("other.png").width == 320


def test_tiled_names_pictures_from_each_file_and_ldtk_from_its_project():
    files = {
        "a/map.json": {"tilesets": [{"relPath": "1.png"}]},
        "a/b/part.json": {"bgRelPath": "2.png", "image": "3.png"},
    }
    paths = [maps.write(Path(), name, json.dumps(content)) for name, content in files.items()]
    assert set(pictures_named_in(paths)) == {Path("a/1.png"), Path("a/2.png"), Path("a/b/3.png")}


def test_saved_results_are_not_replaced_while_they_are_read(refused, command):
    Path("yard.toml").write_text(LEVEL)
    command("analyze", "yard.toml", "--searches", 2, "--out", "out")
    Path("trees.png").symlink_to("out/trees.npz")
    for line in ("render out -o trees.png", "render out -o out/movement.png", "routes out --out out"):
        refused(line, "part of the results that are being read")
    assert command("analyze", "out/level.toml", "--searches", 3, "--out", "out")[0] == 0  # which leaves the level be


@pytest.mark.parametrize(
    "line",
    [
        "analyze yard.toml --searches 2",
        "analyze yard.toml --searches 2 --style all",
        "routes yard.toml --searches 2",
        "prove yard.toml",
        "direct yard.toml --runs 1 --workers 1",
        "compare yard.toml --other-seed 1 --searches 2 --workers 1",
        "sweep yard.toml --set player.speed=2,3 --searches 2 --workers 1",
    ],
)
def test_a_picture_of_an_earlier_run_is_kept_once_it_is_the_background(refused, command, line):
    Path("yard.toml").write_text(LEVEL)
    assert command(*line.split(), "--out", "out")[0] == 0
    picture = max(Path("out").rglob("*.png")).as_posix()
    Path("yard.toml").write_text(LEVEL + f'background={{image="{picture}", scale=0.1}}\n')
    refused(f"{line} --out out", "the level's background")


@LINKS
def test_a_sweep_does_not_add_its_points_to_the_level(refused, link):
    Path("yard.toml").write_text(LEVEL)
    link("yard.toml", ".sweep-points.jsonl")
    refused("sweep yard.toml --set player.speed=2,3 --out .", "the level")
