"""Whatever an import leaves that may change the answer gets a warning with a mark, which a recipe can settle."""

import pytest
import shapely

from tests.maps import NO_WALLS, imported, objects, recipe, refusal, thing, tiles, tileset, tmx

LINE = '<polyline points="0,0 32,0"/>'


@pytest.mark.parametrize(
    ("body", "words", "said"),
    [
        (objects(thing(1, "Guard", 5, 5, eyes=9)), "properties of the guard: eyes=9", 'properties.range = "eyes"'),
        (objects(thing(1, "Guard", 5, 5, mood=9)), "mood=9", 'ignore_properties = "mood"'),
        (objects(thing(1, "Guard", 5, 5, angle=9)), "angle=9 is taken as `facing`", 'properties.facing = "angle"'),
        (objects(thing(1, "Guard", 5, 5, range=96)), "range=96 is taken as", 'properties.range.unit = "px"'),
        (objects(thing(1, "Path", 5, 5, LINE)), "no guard follows it", 'ignore = "Path"'),
        (objects(thing(1, "", 5, 5, more='name="wp 1"')), "no guard follows it", 'ignore = "wp *"'),
        (NO_WALLS + tiles({(5, 5): 1}, "Furniture"), "'Furniture': looks solid", 'walls = ["usual", "Furniture"]'),
        (NO_WALLS + tileset({"hard": 1}) + tiles({(5, 5): 1}, "Ground"), "nothing took: hard=1", 'walls = "hard=1"'),
        (
            NO_WALLS + tiles({(1, 1): 1}, "Soil") + tiles({(5, 5): 1}, "Masonry"),
            "'Masonry': looks",
            'walls = "Masonry"',
        ),
        (objects(thing(1, "Orc", 5, 5)), "1 object has no role: Orc", 'guards = "Orc"'),
    ],
    ids=lambda value: value[:24],
)
def test_it_is_warned_of_and_marked_until_the_recipe_settles_it(tmp_path, body, words, said):
    (mark,) = imported(path := tmx(tmp_path, body)).marks
    assert words in mark.text and mark.shapes[0].intersects(shapely.Point(5, 5))
    recipe(tmp_path, said)
    assert imported(path).warnings == ()


def test_the_picture_of_walls_that_another_layer_gives_is_no_loss(tmp_path):
    assert imported(tmx(tmp_path, tiles({(5, 5): 1}, "Buildings") + tiles({(5, 5): 1}))).warnings == ()


def test_many_of_one_kind_make_one_warning(tmp_path):
    lamps = (thing(number, "", 5, 5, wire=[500 + number]) for number in range(1, 60))
    (mark,) = imported(tmx(tmp_path, objects(*lamps))).marks
    assert "and 58 more" in mark.text and len(mark.shapes) == 59


def test_a_refusal_lists_the_values_of_properties_and_an_option_that_works(tmp_path):
    ends = '<objectgroup name="e"><object id="9" name="Goal" x="300" y="8"/></objectgroup>'
    path = tmx(tmp_path, tileset({"entry": "west"}, {"hard": 3}) + tiles({(1, 1): 1, (5, 5): 2}, "Ground"), ends)
    assert "--start 'entry=west'" in (words := refusal(path)) and "hard=3 (1)" in words
    assert imported(path, start="entry=west", walls="hard=3").level.player.start == (1.5, 1.5)
