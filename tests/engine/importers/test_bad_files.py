"""Each bad file gets an InputError that names the file, the place and the cause."""

import base64
import contextlib
import copy
import tracemalloc
import zlib

import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers import reading
from stealthlab.engine.importers.maps import import_map
from tests.maps import (
    entity,
    grid_map,
    imported,
    ldtk,
    ldtk_level,
    objects,
    properties,
    refusal,
    tiles,
    tmj,
    tmx,
    write,
)

GUARD = {"id": 1, "type": "Guard", "x": 24, "y": 24, "polyline": [{"x": 0, "y": 0}, {"x": 16, "y": 0}]}
GUARD |= {"properties": [{"name": "fov", "type": "float", "value": 50}]}
PROJECT = ldtk(ldtk_level(("000", "001"), entity("Enemy", 8, 24, fov=50, patrol=[{"cx": 1, "cy": 1}])))


def packed(content, size=20, compression="zlib"):
    data = f'<data encoding="base64" compression="{compression}">{base64.b64encode(content).decode()}</data>'
    return f'<layer name="Walls" width="{size}" height="{size}">{data}</layer>'


@pytest.mark.parametrize("name", ["map.tmx", "map.tmj", "map.ldtk"])
def test_a_file_cut_short_anywhere(tmp_path, name):
    whole = {"map.tmx": bundled_levels()["cloister"].read_text(), "map.tmj": tmj(), "map.ldtk": PROJECT}[name]
    text = write(tmp_path, name, whole).read_text()
    for length in range(1, len(text) - 1, 37):
        path = write(tmp_path, name, text[:length])
        assert refusal(path).startswith(f"{path}:") and "not valid" in refusal(path)
    assert "cut short" in refusal(write(tmp_path, name, text[:-2]))


@pytest.mark.parametrize("orientation", ["isometric", "hexagonal", "staggered"])
def test_other_orientations_are_refused_by_name(tmp_path, orientation):
    assert f"its orientation is {orientation}" in refusal(tmx(tmp_path, "", orientation=orientation))


def test_a_missing_template_or_tileset(tmp_path):
    path = tmx(tmp_path, objects('<object id="4" template="gone.tx"/>'))
    assert refusal(path).startswith(
        f"{path}: layer 'Things', object 4: its template {tmp_path / 'gone.tx'}: cannot be read"
    )
    assert f"its tileset {tmp_path / 'gone.tsx'}: cannot be read" in refusal(
        tmx(tmp_path, '<tileset source="gone.tsx"/>')
    )


def test_a_template_of_itself(tmp_path):
    write(tmp_path, "t.tx", '<template><object template="t.tx"/></template>')
    assert "names a template itself" in refusal(tmx(tmp_path, objects('<object id="4" template="t.tx"/>')))


def test_a_dangling_reference_stops_a_guard_but_not_a_door(tmp_path):
    cause = "property 'patrol': refers to object 99, which is not in the map"
    entry = f'<object id="4" type="KIND" x="50" y="50">{properties(patrol=[99])}</object>'
    assert f"object 4 'Guard': {cause}" in refusal(tmx(tmp_path, objects(entry.replace("KIND", "Guard"))))
    assert cause in imported(tmx(tmp_path, objects(entry.replace("KIND", "Door")))).warnings[0]


def test_data_that_expands_past_its_layer_is_never_unpacked(tmp_path):
    path = tmx(tmp_path, packed(zlib.compress(bytes(50_000_000))))
    tracemalloc.start()
    message = refusal(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "layer 'Walls': its zlib data expands past the 1,600 bytes" in message and peak < 10_000_000


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (packed(b"", 100_000), "layer 'Walls': brings the map to 10,000,000,000 cells; the limit is 16,000,000"),
        (packed(zlib.compress(bytes(1600))[:-5]), "layer 'Walls': its zlib data ends too soon"),
        (packed(b"not zlib"), "layer 'Walls': its zlib data is damaged"),
        (packed(b"not zstd", compression="zstd"), "layer 'Walls': its zstd data is damaged"),
        (packed(b"x", compression="lzma"), "has the compression 'lzma'"),
        (packed(zlib.compress(bytes(40))), "holds 10 tiles, where 20 × 20 needs 400"),
        (tiles({(1, 1): -1}), "layer 'Walls': its tile data must be whole numbers"),
        (objects('<object id="4" name="a" x="1,5"/>'), "layer 'Things', object 4 'a', x: must be a valid number"),
        (objects('<object id="4" x="nan"/>'), "object 4, x: must be"),
        ("<group>" * 2000 + "</group>" * 2000, "nested too deeply"),
        (properties(metres_per_tile=0) + objects(), "property 'metres_per_tile': must be a number from"),
    ],
    ids=range(11),
)
def test_bad_maps(tmp_path, body, message):
    assert message in refusal(tmx(tmp_path, body))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", {"name": "a package"}, "is not a map"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.tmx", "<html/>", "is not a map"),
        ("a.tmx", "", "is empty"),
        ("a.json", {"type": "tileset"}, "is a Tiled tileset; give the map"),
        ("a.ldtkl", {}, "give the project's .ldtk file"),
        ("a.ldtk", ldtk(), "has no levels"),
        ("a.png", "x", "not named as a map"),
    ],
    ids=range(8),
)
def test_files_that_are_no_map(tmp_path, name, content, message):
    assert message in refusal(write(tmp_path, name, content))


def test_limits_on_bytes_and_on_corners(tmp_path):
    with (tmp_path / "huge.tmx").open("wb") as file:
        file.truncate(reading.MOST_BYTES + 1)
    assert "over the limit of 64 MB" in refusal(tmp_path / "huge.tmx")
    board = write(tmp_path, "board.map", grid_map(*[".@" * 300, "@." * 300] * 300))
    assert "corners; the limit is 500,000" in refusal(board, start="0.5,0.5", goal="2.5,0.5")


def paths_in(data, path=()):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield (*path, key)
        yield from paths_in(data[key], (*path, key))


@pytest.mark.parametrize(("name", "whole"), [("map.tmj", tmj(GUARD)), ("map.ldtk", PROJECT)], ids=["tiled", "ldtk"])
def test_no_wrong_value_anywhere_gives_a_traceback(tmp_path, name, whole):
    outcomes = set()
    for *parents, key in paths_in(whole):
        for wrong in (None, "x", -1, 0, 1e300, [], [[1]], {"a": 1}):
            parent = data = copy.deepcopy(whole)
            for part in parents:
                parent = parent[part]
            parent[key], outcome = wrong, "refused"
            with contextlib.suppress(InputError):
                outcome = import_map(write(tmp_path, name, data)) and "imported"
            outcomes.add(outcome)
    assert outcomes == {"refused", "imported"}
