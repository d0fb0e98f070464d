"""What is taken as what: names, selectors, figures and patrols."""

import re

import pytest

from stealthlab.engine.geometry.shapes import merged
from stealthlab.engine.importers.names import USUAL_NAMES
from tests.docs.tables import DOCS
from tests.maps import imported, level_of, objects, properties, refusal, stops, thing, tiles, tmx, walls_of

LINE = '<polyline points="0,0 64,0 64,64"/>'


@pytest.mark.parametrize("name", ["walls", "WALL", "Collisions", "collision", "Walls 2", "Solid"])
def test_wall_layers_by_their_usual_names(tmp_path, name):
    assert walls_of(tmx(tmp_path, tiles({(3, 3): 1}, name) + tiles({(9, 9): 1}, "Wall decorations"))).area == 1


def test_scenery_is_not_taken_by_its_layers_name(tmp_path):
    scenery = tiles({(0, 0): 1}, "Water") + tiles({(1, 1): 1}, "Path") + tiles({(2, 2): 1}, "Enemies")
    level = level_of(tmx(tmp_path, scenery + tiles({(3, 3): 1})))
    assert ([wall.rect for wall in level.walls], level.enemies) == ([(3, 3, 1, 1)], ())


def test_an_option_stands_in_place_of_the_usual_names(tmp_path):
    path = tmx(tmp_path, tiles({(3, 3): 1}) + tiles({(5, 5): 4, (6, 5): 4, (7, 5): 2}, "Rocks"))
    areas = [walls_of(path, walls=given).area for given in [("rocks",), ("Rocks:4",), ("Rocks", "Walls"), ("none",)]]
    assert areas == [3, 2, 4, 0]
    message = refusal(path, walls=("Roks",))
    assert "--walls Roks: nothing in the map goes by that" in message and "'Rocks': 3 cells" in message


def test_glass_cover_cameras_and_packs(tmp_path):
    box = 'width="32" height="16"'
    things = (
        thing(1, "Fence", 2, 2, more=box),
        thing(2, "Wall", 2, 4, more=box, see_through="true"),
        thing(3, "tall-grass", 2, 6, more=box),
        thing(4, "Camera", 9, 9, more='rotation="-90"'),
        thing(5, "Item", 5, 5, type="Health", heal=25),
        thing(6, "Spawn", 7, 7, more='name="enemy"'),
    )
    level = level_of(tmx(tmp_path, objects(*things)))
    assert [wall.see_through for wall in level.walls] == [True, True]
    assert [(zone.kind, zone.rect) for zone in level.zones] == [("cover", (2, 6, 2, 1))]
    assert [(enemy.alarm, enemy.facing) for enemy in level.enemies] == [(True, 270), (False, 0)]
    assert [(pack.at, pack.heal) for pack in level.health_packs] == [((5, 5), 25)]


def test_figures_come_from_the_object_then_its_layer_and_the_map(tmp_path):
    guards = thing(1, "", 2, 2, FOV=120, turnSpeed="inf", facing="north", mood="sour"), thing(2, "", 4, 4, hp=7)
    body = properties(name="Keep", metres_per_tile=2, horizon=300) + objects(properties(fov=40), *guards, name="Guards")
    result = imported(tmx(tmp_path, body))
    level, (first, second) = result.level, result.level.enemies
    assert (level.name, level.size, level.grid.horizon) == ("Keep", (40, 40), 300)
    assert (first.fov, first.turn_speed, first.facing, second.fov, second.health) == (120, float("inf"), 270, 40, 7)
    assert [row.what for row in result.left] == ["guard: mood"]


def test_names_stay_distinct_and_cannot_break_the_file(tmp_path):
    names = ["Bob", "Bob", "Bob 1", "a&#10;b &quot;c&quot; \\ 庭 🙂"]
    guards = (thing(n, "Guard", n, 5, more=f'name="{name}"') for n, name in enumerate(names, 1))
    assert level_of(tmx(tmp_path, objects(*guards))).enemy_names == ("Bob 2", "Bob 3", "Bob 1", 'a b "c" \\ 庭 🙂')


def test_the_first_of_several_starts_is_taken_with_a_warning(tmp_path):
    path = tmx(tmp_path, objects(thing(1, "Player", 5, 5)))
    result = imported(path)
    assert result.level.player.start == (5, 5) and "--start '#901'" in result.warnings[0]
    assert level_of(path, start="#901").player.start == (0.5, 0.5)
    assert level_of(path, start="3, 4.5").player.start == (3, 4.5)


@pytest.mark.parametrize(
    ("things", "expected"),
    [
        ([thing(1, "Guard", 2, 2, LINE)], [(6, 2), (6, 6), (6, 2), (2, 2)]),
        ([thing(1, "Guard", 2, 2, LINE, loop="false")], [(6, 2), (6, 6)]),
        ([thing(1, "Guard", 2, 2, LINE.replace("polyline", "polygon"))], [(6, 2), (6, 6), (2, 2)]),
        ([thing(1, "Guard", 6, 7, patrol=[2]), thing(2, "", 2, 2, LINE)], [(6, 6), (6, 2), (2, 2), (6, 2)]),
        ([thing(1, "Guard", 2, 2, route="A"), thing(2, "", 2, 2, LINE, 'name="a"')], [(6, 2), (6, 6), (6, 2), (2, 2)]),
        ([thing(1, "Guard", 2, 2.5), thing(2, "Patrol", 2, 2, LINE)], [(2, 2), (6, 2), (6, 6), (6, 2)]),
        ([thing(1, "Guard", 2, 9), thing(2, "Patrol", 2, 2, LINE)], []),
        ([thing(1, "Guard", 9, 9), thing(2, "Patrol", 2, 2, LINE, guard=[1])], [(6, 6), (6, 2), (2, 2), (6, 2)]),
        (
            [thing(1, "Guard", 2, 2, patrol=[2]), thing(2, "", 4, 2, next=[3]), thing(3, "", 4, 4)],
            [(4, 2), (4, 4), (4, 2), (2, 2)],
        ),
        (
            [thing(1, "Guard", 2, 2, patrol=[2]), thing(2, "", 4, 2, next=[3]), thing(3, "", 4, 4, next=[2])],
            [(4, 2), (4, 4)],
        ),
    ],
)
def test_patrols(tmp_path, things, expected):
    (guard,) = level_of(tmx(tmp_path, objects(*things, name="Guards"))).enemies
    assert stops(guard) == expected


def test_waits_and_turns(tmp_path):
    things = thing(1, "Guard", 2, 2, LINE, wait=3), thing(2, "Guard", 9, 9, patrol=[3])
    line, chain = level_of(tmx(tmp_path, objects(*things, thing(3, "", 9, 12, face="left", wait=2, speed=4)))).enemies
    assert [step.to or step.wait for step in line.patrol] == [(6, 2), (6, 6), 3, (6, 2), (2, 2), 3]
    steps = [step.model_dump(exclude_none=True) for step in chain.patrol]
    assert (chain.facing, steps) == (90, [{"to": (9, 12), "speed": 4}, {"face": 180}, {"wait": 2}, {"to": (9, 9)}])


def test_a_chain_that_loops_in_the_middle_ends(tmp_path):
    chain = thing(2, "", 4, 2, next=[3]), thing(3, "", 6, 2, next=[4]), thing(4, "", 6, 4, next=[3])
    result = imported(tmx(tmp_path, objects(thing(1, "Guard", 2, 2, patrol=[2]), *chain)))
    assert stops(result.level.enemies[0]) == [(4, 2), (6, 2), (6, 4), (6, 2), (4, 2), (2, 2)]
    assert "loop back" in result.warnings[0]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (thing(7, "Guard", 9, 9, fov=400), "object 7 'Guard': property 'fov': must be at most 360, not 400"),
        (thing(7, "Guard", 9, 9, HP="lots"), "object 7 'Guard': property 'HP': must be a number, not \"lots\""),
        (thing(7, "Guard", 9, 9, LINE, wait=-1), "object 7 'Guard': its patrol, wait: must be at least 0, not -1"),
        (thing(7, "Start", 3.5, 3.5), "the start at (3.5, 3.5) m is inside the wall from layer 'Walls'"),
        (thing(7, "Lever", 9, 9, needs="kye"), "object 7 'Lever': property 'needs': 'kye' is not the name of an item"),
        (thing(7, "Camera", 9, 9, sweep="wide"), "object 7 'Camera': property 'sweep': must be from 0 to 360"),
    ],
)
def test_mistakes_are_told_in_terms_of_the_map(tmp_path, entry, message):
    path = tmx(tmp_path, tiles({(3, 3): 1}) + objects(entry))
    said = refusal(path)
    assert said.startswith(f"{path}: layer 'Things', object 7") and message in said
    assert not re.search(r"\w\[\d+\]", said)


def test_so_are_warnings(tmp_path):
    result = imported(tmx(tmp_path, tiles({(3, 3): 1}) + objects(thing(7, "Guard", 2, 3.5, LINE))))
    assert merged(result.level.walls).area == 1
    assert "object 7 'Guard': its patrol: 'Guard' walks through the wall from layer 'Walls'" in result.warnings[0]


def test_the_manual_lists_every_usual_name():
    manual = (DOCS / "maps.md").read_text("utf-8")
    assert [name for names in USUAL_NAMES.values() for name in names.split() if f"`{name}`" not in manual] == []


def test_a_start_that_an_option_replaces_does_not_join_its_layer(tmp_path):
    result = imported(tmx(tmp_path, objects(thing(1, "Player", 5, 5), name="Enemies")), start="1,1")
    assert result.level.enemies == () and result.left[0] == ("not selected", "Enemies", "1 object: Player")


def test_what_a_guard_refers_to_keeps_its_own_role(tmp_path):
    pond = thing(3, "Water", 12, 12, LINE.replace("polyline", "polygon"))
    guards = thing(1, "Guard", 9, 9, partner=[2]), thing(2, "Guard", 2, 2, LINE), thing(4, "Guard", 12, 12, patrol=[3])
    level = level_of(tmx(tmp_path, objects(*guards, pond)))
    assert ([len(stops(guard)) for guard in level.enemies], len(level.walls)) == ([0, 4, 3], 1)
