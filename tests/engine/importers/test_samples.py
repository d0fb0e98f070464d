"""Real maps of the three tools, against answers that were worked out apart from this code."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.importers.maps import read_map
from stealthlab.engine.importers.movingai import read_scenarios
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.reading import Files
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from tests.maps import imported, level_of, refusal, stops, walls_of

CORNERS = {"start": "0.5,0.5", "goal": "1.5,0.5"}
MOVING_AI = ["room-64-64-8", "maze-32-32-2"]


@pytest.fixture
def samples(reference):
    return reference / "imports"


def layers_of(path, **options):
    return {layer.name: layer for layer in read_map(path, Files(), ImportOptions(**options)).layers}


def cells_in(layer):
    return sum(len(patch.cells) for patch in layer.patches)


def test_outside(samples):
    path = samples / "tiled/orthogonal-outside.tmx"
    layers = layers_of(path)
    assert (cells_in(layers["Ground"]), cells_in(layers["Fringe"]), len(layers["Objects"].things)) == (1395, 190, 29)
    assert "has no goal" in refusal(path, walls=("Fixture",))
    level = level_of(path, walls=("fixture",), goal="600,100", scale=16)  # a pixel to a metre
    (wall,) = level.walls
    assert (level.size, level.player.start) == ((720, 496), (200, 168))
    assert (len(wall.polygon), wall.polygon[0], merged([wall]).area) == (16, (2, 158), 11028)
    routes = [[guard.at, *stops(guard)[:4]] for guard in level.enemies]
    assert routes == [
        [(19, 481), (109, 452), (176, 457), (203, 377), (295, 360)],
        [(277, 18), (352, 96), (410, 100), (453, 197), (551, 201)],
    ]
    assert [round(sum(math.dist(*leg) for leg in pairwise(route)), 3) for route in routes] == [339.734, 370.531]


def test_perspective_walls(samples):
    path = samples / "tiled/perspective_walls.tmx"
    walls = walls_of(path, **CORNERS)
    assert walls.area == 77 and walls.covers(shapely.box(6, 11, 7, 12))
    assert walls_of(path, ignore=("door=true",), **CORNERS).area == 42
    assert [row.place for row in imported(path, **CORNERS).left] == ["Walls level 2", "Walls level 3"]


def test_desert(samples):
    path = samples / "tiled/desert.tmx"
    message = refusal(path, **CORNERS)
    assert "no wall layer" in message and "--walls" in message and "'Ground': 1,600 cells" in message
    counts = {patch.id: len(patch.cells) for patch in layers_of(path)["Ground"].patches}
    assert (len(counts), counts["30"]) == (40, 1183)
    assert walls_of(path, walls=("Ground:10",), **CORNERS).area == 31


def test_isometric(samples):
    assert "its orientation is isometric" in refusal(samples / "tiled/isometric_grass_and_water.tmx")


def test_sticker_knight(samples):
    path = samples / "tiled/sticker-knight/sandbox.tmx"
    layers = layers_of(path)
    things = {thing.id: thing for layer in layers.values() for thing in layer.things}
    assert (len(layers), len(things), len(layers["bounds"].things)) == (11, 114, 2)
    kinds = Counter(thing.kind for thing in things.values())
    assert (kinds["hero"], kinds["coin"], kinds["exit"]) == (1, 6, 1)
    assert sum(thing.rotation != 0 for thing in things.values()) == 8
    assert things["153"].shape.bounds == pytest.approx((2176, 223, 2240, 415))
    assert things["58"].shape.bounds == (45, 819.5, 173, 979.5)
    result = imported(path, walls=("bodyType=static",), scale=32)
    assert (len(result.level.walls), result.level.player.start) == (18, (109, 899.5))
    assert {file.name for file in result.files} == {"sandbox.tmx", "objs.tsx", "hero.tx", "block.tx", "diamond.tx"}


def test_infinite_map(samples):
    path = samples / "tiled/pytiled_parser/infinite_map/map.json"
    (layer,) = layers_of(path).values()
    assert {int(patch.id): patch.cells.tolist() for patch in layer.patches} == {
        1 + x + 8 * y: [[x, y]] for x in range(8) for y in range(6)
    }
    assert layer.offset == pytest.approx((163.0894, 116.4626), abs=1e-4)
    result = imported(path, walls=(layer.name,), start="1,1", goal="2,1", scale=32)
    assert "(160, 96) px" in result.text
    assert [wall.rect for wall in result.level.walls] == [pytest.approx((3.0894, 20.4626, 256, 192))]


DEMO = {"PlayerStart": 1, "Enemy": 3, "Exit": 1, "Door": 4, "SpotLight": 4, "TriggerArea": 3, "MessagePopUp": 3}
DEMO |= {"Chest": 2, "Teleporter": 2, "Repeater": 2, "Item": 1, "Button": 1}
LAB = {"Mob": 1, "PatrolPoint": 3, "Teleport": 4, "LightBulb": 2, "Repeater": 2, "Button": 1, "LightButton": 1}
TOP_DOWN = "Typical_TopDown_example"


def free_ends(path, name):
    """A start and a goal in the first cell of a level that is not solid."""
    drawing = read_map(path, Files(), ImportOptions(level=name))
    solid = {tuple(cell) for layer in drawing.layers if layer.holds_values for cell in layer.patches[0].cells.tolist()}
    width, height = (int(side // 16) for side in drawing.bounds[2:])
    x, y = next(cell for cell in np.ndindex(width, height) if cell not in solid)
    return dict.fromkeys(("start", "goal"), f"{x + 0.5},{y + 0.5}")


@pytest.mark.parametrize(
    ("file", "name", "size", "solid", "entities"),
    [
        (TOP_DOWN, "World_Level_0", (32, 16), 200, {"Player": 1, "Door": 4, "Item": 2, "Button": 1}),
        (TOP_DOWN, "World_Level_1", (16, 16), 90, {"Door": 1, "Item": 5, "SecretWall": 1, "Button": 1}),
        (TOP_DOWN, "World_Level_2", (16, 16), 73, {"Door": 3, "Item": 1, "Button": 1}),
        ("Entities", "Entities_demo", (51, 29), 1069, DEMO),
        ("SeparateLevelFiles", "World_Level_0", (15, 15), 18, {}),
        ("SeparateLevelFiles", "World_Level_1", (15, 15), 20, {}),
        ("SeparateLevelFiles", "World_Level_2", (15, 15), 13, {}),
        ("labRefs", "World/World_Level_0", (48, 32), 1327, LAB),
        ("labRefs", "World/World_Level_1", (32, 16), 351, {"Teleport": 1}),
        ("labRefs", "World2_Level_0", (19, 8), 108, {"Teleport": 1}),
    ],
)
def test_ldtk_levels(samples, file, name, size, solid, entities):
    path = samples / f"ldtk/{file}.ldtk"
    level = level_of(path, level=name, carries="KeyB", **free_ends(path, name))
    assert (level.size, merged(level.walls).area) == (size, solid)
    assert Counter(t.kind for layer in layers_of(path, level=name).values() for t in layer.things) == entities


def test_top_down_has_a_player_and_a_pack(samples):
    level = level_of(samples / f"ldtk/{TOP_DOWN}.ldtk", goal="168,170", scale=16)
    assert (level.player.start, [pack.at for pack in level.health_packs], level.enemies) == ((168, 168), [(56, 72)], ())


def test_entities_stand_clear_of_the_floor_and_patrol(samples):
    level = level_of(samples / "ldtk/Entities.ldtk", scale=16)
    assert (level.player.start, level.goal.at) == ((72, 358), (16, 80))
    assert [enemy.at for enemy in level.enemies] == [(232, 240), (504, 360), (680, 392)]
    outward = [stops(enemy)[: len(stops(enemy)) // 2] for enemy in level.enemies]
    assert [[(x / 16 - 0.5, y / 16 - 0.5) for x, y in route] for route in outward] == [
        [(18, 15), (18, 17), (23, 17), (23, 16), (26, 16)],
        [(24, 22)],
        [(35, 24)],
    ]


def test_the_exit_of_entities_is_walled_off_on_foot(samples):
    level = level_of(samples / "ldtk/Entities.ldtk", ignore=("Teleporter", "Door", "Item", "Button"))
    assert analyze(level, Settings(searches=1, samples=10, attempts=0)).occupancy.walks.walled_off


def test_the_lab_patrol_follows_its_chain_back_to_the_mob(samples):
    (mob,) = level_of(samples / "ldtk/labRefs.ldtk", start="424,104", goal="520,104", scale=16).enemies
    assert mob.at == (424, 100)  # 24 px tall, where the points are 12
    assert [step.to or step.wait for step in mob.patrol] == [(520, 106), (520, 154), 1, (424, 154), (424, 100)]


def grid_graph(level):
    """Eight neighbours and no corner cut, over the cells whose centres are in no wall."""
    width, height = map(int, level.size)
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    free = np.pad(~shapely.contains_xy(merged(level.walls), x + 0.5, y + 0.5), 1)
    edges = []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        fits = free[y + 1, x + 1] & free[y + 1 + dy, x + 1 + dx] & free[y + 1, x + 1 + dx] & free[y + 1 + dy, x + 1]
        edges += [(math.hypot(dx, dy), cell, cell + dy * width + dx) for cell in np.flatnonzero(fits)]
    lengths, begins, ends = zip(*edges, strict=True)
    return coo_array((lengths, (begins, ends)), shape=(width * height,) * 2).tocsr()


@pytest.mark.parametrize(
    ("name", "blocked", "rows", "first", "longest", "total"),
    [
        ("room-64-64-8", 864, 1000, ((10.5, 58.5), (42.5, 14.5)), 131.01219330, 51762.327),
        ("maze-32-32-2", 358, 333, ((15.5, 2.5), (1.5, 27.5)), 128.21320343, 16781.037),
    ],
)
def test_moving_ai_walls_give_every_optimal_length(samples, name, blocked, rows, first, longest, total):
    level = level_of(samples / f"movingai/{name}.map")
    assert merged(level.walls).area == blocked and len(level.walls) < blocked / 5
    scenarios = read_scenarios(samples / f"movingai/{name}-random-1.scen", Files())
    graph, width = grid_graph(level), int(level.size[0])

    def length(start, goal):
        begin, end = (int(y) * width + int(x) for x, y in (start, goal))
        return dijkstra(graph, directed=False, indices=begin)[end]

    lengths = [length(scenario.start, scenario.goal) for scenario in scenarios]
    assert lengths == pytest.approx([scenario.length for scenario in scenarios], abs=1e-6)
    assert (len(lengths), sum(lengths)) == (rows, pytest.approx(total, abs=1e-3))
    assert length(level.player.start, level.goal.at) == pytest.approx(longest, abs=1e-6)
    chosen = level_of(samples / f"movingai/{name}-random-1.scen", scenario=1)
    assert (chosen.player.start, chosen.goal.at) == first


@pytest.mark.parametrize("name", MOVING_AI)
def test_the_longest_moving_ai_scenarios_are_solved(samples, name):
    assert (
        len(analyze(level_of(samples / f"movingai/{name}.map"), Settings(searches=20, attempts=0)).batch.playthroughs)
        >= 19
    )
