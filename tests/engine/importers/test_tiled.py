"""Where Tiled puts things, in each of its encodings."""

import base64
import gzip
import json
import sys
import zlib

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from stealthlab.engine.geometry.shapes import merged
from tests.maps import imported, level_of, objects, properties, stops, tiles, tmj, tmx, walls_of, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TILESET = '<tileset firstgid="1" tilewidth="16" tileheight="16" {}>{}</tileset>'
CORNER_TILE = '<tile id="0"><objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile>'
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29


def pixels(path, **options):
    return walls_of(path, scale=16, **options)


@pytest.mark.parametrize("key", ["class", "type"])
def test_class_and_type_are_one(tmp_path, key):
    xml = tmx(tmp_path, objects(f'<object id="1" {key}="GUARD" x="32" y="24"/>'))
    assert level_of(xml).enemies[0].at == (2, 1.5)
    assert level_of(write(tmp_path, "map.tmj", tmj({"id": 1, key: "Guard", "x": 32, "y": 24}))).enemies[0].at == (
        2,
        1.5,
    )


def test_a_tile_object_turns_about_its_bottom_left_corner(tmp_path):
    wall = '<object id="1" type="wall" gid="1" x="100" y="100" width="32" height="16" rotation="90"/>'
    assert pixels(tmx(tmp_path, TILESET.format("", "") + objects(wall))).equals(shapely.box(100, 100, 116, 132))


@pytest.mark.parametrize(("alignment", "corner"), [("topleft", (100, 100)), ("center", (84, 92)), ("right", (68, 92))])
def test_a_tileset_may_align_its_objects_otherwise(tmp_path, alignment, corner):
    wall = '<object id="1" type="wall" gid="1" x="100" y="100" width="32" height="16"/>'
    path = tmx(tmp_path, TILESET.format(f'objectalignment="{alignment}"', "") + objects(wall))
    assert pixels(path).bounds[:2] == corner


def test_offsets_add_up_through_hidden_groups(tmp_path):
    layer = '<objectgroup name="Walls" offsetx="10"><object id="1" x="1" y="50" width="5" height="5"/></objectgroup>'
    assert pixels(tmx(tmp_path, f'<group offsetx="100" visible="0">{layer}</group>')).bounds == (111, 50, 116, 55)


def test_a_wall_takes_its_shape_from_its_template(tmp_path):
    write(tmp_path, "t/w.tx", '<template><object type="Wall"><polygon points="0,0 30,0 0,20"/></object></template>')
    path = tmx(tmp_path, objects('<object id="1" template="t/w.tx" x="100" y="50"/>'))
    assert pixels(path).equals(shapely.Polygon([(100, 50), (130, 50), (100, 70)]))


def test_an_instance_wins_over_its_template(tmp_path):
    base = f'<object type="Guard">{properties(fov=30, range=9)}<polygon points="0,0 16,0 0,16"/></object>'
    write(tmp_path, "g.tx", f"<template>{base}</template>")
    own = f'<object id="1" template="g.tx" x="32" y="32">{properties(fov=100)}<polyline points="0,0 0,64"/></object>'
    (guard,) = level_of(tmx(tmp_path, objects(own))).enemies
    assert (guard.fov, guard.range, stops(guard)) == (100, 9, [(2, 6), (2, 2)])


def test_a_template_numbers_its_own_tiles_and_finds_files_from_its_own_folder(tmp_path):
    tile = {"id": 2, "type": "Guard", "properties": [{"name": "fov", "type": "float", "value": 45}]}
    write(tmp_path, "sets/actors.tsj", {"tilewidth": 16, "tileheight": 16, "tiles": [tile]})
    template = {"tileset": {"firstgid": 1, "source": "../sets/actors.tsj"}, "object": {"gid": 3}}
    write(tmp_path, "templates/guard.tj", template)
    body = TILESET.format("", '<tile id="2" type="Wall"/>')
    result = imported(tmx(tmp_path, body + objects('<object id="1" template="templates/guard.tj" x="32" y="64"/>')))
    assert [(guard.at, guard.fov) for guard in result.level.enemies] == [((2.5, 3.5), 45)]
    assert [file.name for file in result.files] == ["map.tmx", "guard.tj", "actors.tsj"]


@pytest.mark.parametrize(
    ("flips", "box"),
    [
        (0, (0, 0, 8, 4)),
        (ACROSS, (8, 0, 16, 4)),
        (DOWN, (0, 12, 8, 16)),
        (DIAGONAL, (0, 0, 4, 8)),
        (DIAGONAL | ACROSS, (12, 0, 16, 8)),
        (DIAGONAL | DOWN, (0, 8, 4, 16)),
        (1 << 28, (0, 0, 8, 4)),
    ],
)
def test_a_tiles_collision_shape_flips_with_it(tmp_path, flips, box):
    path = tmx(tmp_path, TILESET.format("", CORNER_TILE) + tiles({(2, 2): 1 | flips, (5, 5): 2}, "Ground"))
    assert pixels(path).equals(shapely.box(*(32 + side for side in box)))


def test_a_large_tile_stands_on_its_cell(tmp_path):
    tileset = f'<tileset firstgid="1" tilewidth="32" tileheight="48"><tileoffset x="3" y="5"/>{CORNER_TILE}</tileset>'
    assert pixels(tmx(tmp_path, tileset + tiles({(4, 4): 1}))).bounds == (67, 37, 75, 41)


@pytest.mark.parametrize(
    ("compression", "pack"), [("", bytes), ("zlib", zlib.compress), ("gzip", gzip.compress), ("zstd", zstd.compress)]
)
def test_every_compression(tmp_path, compression, pack):
    data = tmj()
    packed = base64.b64encode(pack(np.array(data["layers"][0]["data"], "<u4").tobytes())).decode()
    data["layers"][0] |= {"encoding": "base64", "compression": compression, "data": packed}
    assert [wall.rect for wall in level_of(write(tmp_path, "map.json", data)).walls] == [(0, 2, 3, 1)]


def test_tiles_as_elements(tmp_path):
    data = "<tile/>" * 21 + '<tile gid="7"/>' + "<tile/>" * 378
    path = tmx(tmp_path, f'<layer name="Walls" width="20" height="20"><data>{data}</data></layer>')
    assert walls_of(path).bounds == (1, 1, 2, 2)


def test_chunks_at_negative_places_move_the_origin(tmp_path):
    chunk = '<chunk x="-4" y="-2" width="2" height="2">1,1,0,1</chunk>'
    level = level_of(tmx(tmp_path, f'<layer name="Walls"><data encoding="csv">{chunk}</data></layer>', infinite=1))
    assert (level.size, level.player.start) == ((24, 3), (4.5, 2.5))
    assert merged(level.walls).equals(shapely.box(0, 0, 2, 2) - shapely.box(0, 1, 1, 2))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark(tmp_path, encoding):
    xml = tmx(tmp_path, tiles({(1, 1): 1}))
    xml.write_text(xml.read_text().replace(' encoding="UTF-8"', ""), encoding)
    (tmp_path / "map.tmj").write_text(json.dumps(tmj()), encoding)
    assert (walls_of(xml).area, walls_of(tmp_path / "map.tmj").area) == (1, 3)


def test_json_from_before_tiled_1_2(tmp_path):
    data = tmj({"id": 1, "type": "guard", "x": 32, "y": 24, "properties": {"fov": 50}})
    data["layers"][0]["name"] = "Ground"
    data["tilesets"] = [{"firstgid": 1, "tileproperties": {"0": {"collides": True}}}]
    level = level_of(write(tmp_path, "map.json", data))
    assert (level.enemies[0].fov, merged(level.walls).area) == (50, 3)


def test_an_ellipse_a_line_a_point_and_a_label_among_walls(tmp_path):
    shapes = (
        '<object id="1" x="32" y="32" width="64" height="32"><ellipse/></object>',
        '<object id="2" x="32" y="160"><polyline points="0,0 64,0"/></object>',
        '<object id="3" x="200" y="200"/>',
        '<object id="4" x="200" y="200" width="50" height="20"><text>note</text></object>',
    )
    result = imported(tmx(tmp_path, objects(*shapes, name="Collision")))
    ellipse, line = result.level.walls
    assert merged([ellipse]).area == pytest.approx(2 * np.pi, rel=0.02) and merged([ellipse]).bounds == (2, 2, 6, 4)
    assert line.rect == (1.95, 9.95, 4.1, 0.1)
    assert [row.outcome for row in result.left] == ["no area", "no known name"]


def test_a_ring_of_tiles_is_one_shape(tmp_path):
    ring = {(x, y): 1 + x % 3 for x in range(2, 9) for y in range(2, 9) if {x, y} & {2, 8}}
    (wall,) = level_of(tmx(tmp_path, tiles(ring))).walls
    assert (len(wall.polygon), [len(hole) for hole in wall.holes]) == (4, [4])


@settings(deadline=None, max_examples=50)
@given(st.sets(st.tuples(st.integers(1, 7), st.integers(1, 7)), min_size=1), st.sampled_from([1, 0.7, 2.3333333]))
def test_merged_walls_cover_their_tiles_and_no_more(tmp_path_factory, cells, scale):
    walls = walls_of(tmx(tmp_path_factory.getbasetemp(), tiles(dict.fromkeys(cells, 1))), scale=scale)
    assert {cell for cell in np.ndindex(9, 9) if shapely.contains_xy(walls, *np.add(cell, 0.5) * scale)} == cells
    assert walls.area == pytest.approx(len(cells) * scale**2, rel=1e-3)
