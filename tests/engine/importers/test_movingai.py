import numpy as np
import pytest
import shapely

from stealthlab.engine.geometry.shapes import merged
from tests.maps import grid_map, imported, level_of, refusal, write

MAP = grid_map("..T..", "G@O.W", "S....")
SHORT, LONG = "0\tmaps/dao/a.map\t5\t3\t0\t0\t1\t0\t1\n", "1\tmaps/dao/a.map\t5\t3\t1\t0\t4\t0\t8.41421356\n"


@pytest.fixture
def path(tmp_path):
    write(tmp_path, "a.map.scen", f"version 1\n{SHORT}{LONG}")
    return write(tmp_path, "a.map", MAP)


def test_a_map_wider_than_it_is_high_with_its_longest_scenario(path):
    result = imported(path)
    level = result.level
    assert (level.size, level.player.start, level.goal.at) == ((5, 3), (1.5, 0.5), (4.5, 0.5))
    trees_and_rock, water = level.walls
    assert merged([trees_and_rock]).equals(shapely.box(1, 0, 3, 2) - shapely.box(1, 0, 2, 1))
    assert (water.rect, water.see_through) == ((4, 1, 1, 1), True)
    assert [file.name for file in result.files] == ["a.map", "a.map.scen"]


def test_the_scenarios_lead_to_their_map(path):
    assert level_of(path.with_name("a.map.scen"), scenario=1).goal.at == (1.5, 0.5)
    assert "--scenario must be from 1 to 2, not 3" in refusal(path, scenario=3)


def test_with_no_scenarios(tmp_path):
    path = write(tmp_path, "b.map", MAP.replace("\n", "\r\n"))
    assert "--scen FILE" in refusal(path) and "--start X,Y" in refusal(path)
    assert level_of(path, start="0.5,0.5", goal="4.5,2.5").goal.at == (4.5, 2.5)


def test_a_scenario_for_another_size_is_scaled_and_one_with_no_way_is_flagged(path):
    result = imported(path, scen=str(write(path.parent, "big.scen", "version 1.0\n0 a.map 50 30 3 3 45 29 0\n")))
    assert (result.level.player.start, result.level.goal.at) == ((0.5, 0.5), (4.5, 2.5))
    assert "is for 50 × 30 cells" in result.warnings[0] and "no way" in result.warnings[1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.map", MAP[:-3], "a.map:7: this row has 3 cells, but the width is 5"),
        ("a.map", MAP[:-6], "a.map:6: there are 2 rows, but the height is 3"),
        ("a.map", MAP.replace("T", "?"), "a.map:5: '?', in column 3"),
        ("a.map", MAP.replace("height 3", "height three"), "needs a height"),
        ("a.map", MAP.replace("height 3", "height 99999999"), "the limit is 16,000,000"),
        ("a.map", '{\n"classname" "worldspawn"\n}', "is not a Moving AI map"),
        ("a.map.scen", "version 1\n" + SHORT[:-6], "a.map.scen:2: a scenario is bucket"),
        ("a.map.scen", "version 1\n", "has no scenarios"),
        ("a.map.scen", "0 a.map 5 3 0 0 9 0 1", "a.map.scen:1: the start or the goal is outside"),
        ("a.map.scen", "0 a.map 5 3 2 0 0 0 1", "a.map.scen:1: the start at (2.5, 0.5) m is inside the wall"),
    ],
)
def test_bad_files(path, name, content, message):
    write(path.parent, name, content)
    assert message in refusal(path)


def test_an_outline_too_long_for_one_polygon_is_cut_up(tmp_path):
    blocked = np.zeros((130, 130), bool)
    blocked[2::3], blocked[3::3, ::2], blocked[2:, 0] = True, True, True  # one comb, of some 11,000 corners
    path = write(tmp_path, "comb.map", grid_map(*("".join(row) for row in np.where(blocked, "@", "."))))
    level = level_of(path, start="0.5,0.5", goal="9.5,0.5")
    assert merged(level.walls).area == blocked.sum() and 1 < len(level.walls) < 150


def test_a_large_map_gets_a_coarser_grid(tmp_path):
    path = write(tmp_path, "plain.map", grid_map(*["." * 1024] * 1024))
    assert level_of(path, start="1,1", goal="9,9").grid.cell == 0.5
