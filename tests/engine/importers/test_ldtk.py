import pytest

from stealthlab.engine.geometry.shapes import merged
from tests.maps import entity, imported, ldtk, ldtk_level, level_of, refusal, stops, walls_of, write

ROOM = ("00000", "00000", "00000", "11111")


def project(folder, *levels, **more):
    return write(folder, "game.ldtk", ldtk(*levels, **more))


def test_an_entity_that_stands_on_a_wall_is_not_inside_it(tmp_path):
    feet = {"pivot": (0.5, 1)}
    level = level_of(
        project(tmp_path, ldtk_level(ROOM, entity("Player", 24, 48, **feet), entity("Enemy", 56, 48, **feet)))
    )
    assert (level.player.start, level.enemies[0].at) == ((1.5, 2.5), (3.5, 2.5))


def test_points_are_cells_and_offsets_move_everything(tmp_path):
    guard = entity("Enemy", 8, 24, patrol=[{"cx": 3, "cy": 1}])
    level = level_of(project(tmp_path, ldtk_level(ROOM, guard, offset=4)))
    assert stops(level.enemies[0]) == [(3.75, 1.5), (0.75, 1.5)]
    assert merged(level.walls).bounds == (0.25, 3, 5.25, 4)


def test_points_that_come_home_make_a_ring(tmp_path):
    guard = entity("Enemy", 8, 24, patrol=[{"cx": 3, "cy": 1}, {"cx": 3, "cy": 2}, {"cx": 0, "cy": 1}])
    assert stops(level_of(project(tmp_path, ldtk_level(ROOM, guard))).enemies[0]) == [
        (3.5, 1.5),
        (3.5, 2.5),
        (0.5, 1.5),
    ]


def test_levels_in_separate_files(tmp_path):
    write(tmp_path, "game/B.ldtkl", ldtk_level(("000", "011"), name="B"))
    path = project(
        tmp_path, *({"identifier": n, "layerInstances": None, "externalRelPath": f"game/{n}.ldtkl"} for n in "AB")
    )
    result = imported(path, level="b")
    assert merged(result.level.walls).area == 2 and result.files == (path, tmp_path / "game/B.ldtkl")
    assert refusal(path).startswith(f"{path}: level 'A': {tmp_path / 'game/A.ldtkl'}: cannot be read")


def test_levels_of_several_worlds_in_a_json_file(tmp_path):
    worlds = [{"identifier": name, "levels": [ldtk_level(rows)]} for name, rows in (("Up", ROOM), ("Down", ("001",)))]
    path = write(tmp_path, "game.json", ldtk() | {"worlds": worlds})
    assert (walls_of(path).area, walls_of(path, level="Down/Level_0").area) == (5, 1)
    assert "names several levels: Up/Level_0, Down/Level_0" in refusal(path, level="Level_0")
    assert "names no level; the levels are: Up/Level_0" in refusal(path, level="Attic")


@pytest.mark.parametrize(
    ("names", "options", "columns"),
    [
        ((None, None, None), {}, [(0, False)]),
        (("walls", "ladder", "water"), {}, [(0, False), (2, True)]),
        ((None, None, None), {"walls": ("Collisions:2",)}, [(1, False)]),
        (("dirt", "ladder", "stone"), {"ignore": ("ladder",)}, [(0, False), (2, False)]),
    ],
)
def test_which_values_are_walls(tmp_path, names, options, columns):
    level = level_of(project(tmp_path, ldtk_level(("000", "123"), name="A"), names=names), **options)
    assert [(wall.rect[0], wall.see_through) for wall in level.walls] == columns


def test_a_value_may_mark_guards(tmp_path):
    level = level_of(project(tmp_path, ldtk_level(("000", "122")), names=("wall", "guard")))
    assert [enemy.at for enemy in level.enemies] == [(1.5, 1.5), (2.5, 1.5)]


def test_tiles_called_walls_are_only_pictures(tmp_path):
    level = ldtk_level(ROOM)
    picture = {"__identifier": "Walls", "__type": "Tiles", "gridTiles": [{"px": [32, 32], "t": 5}]}
    level["layerInstances"].append(level["layerInstances"][1] | picture)
    path = project(tmp_path, level)
    assert (walls_of(path).area, walls_of(path, walls=("Walls",)).bounds) == (5, (2, 2, 3, 3))


def test_references_that_lead_nowhere_or_away(tmp_path):
    def with_guard(**fields):
        return project(tmp_path, ldtk_level(ROOM, entity("Mob", 40, 24, **fields)))

    gone, away = {"entityIid": "abc", "levelIid": "Level_0"}, {"entityIid": "abc", "levelIid": "other"}
    place = "level 'Level_0': layer 'Entities', entity 'Mob' at (40, 24) px: property 'patrol'"
    assert f"{place}: refers to object abc, which is not in the map" in refusal(with_guard(patrol=gone))
    assert f"{place}: leads to another level" in refusal(with_guard(patrol=away))
    assert imported(with_guard(opens=away)).warnings == ()
