"""Generated levels, checked in exact geometry."""

from random import Random

import pytest
import shapely

from stealthlab.engine.errors import InputError
from stealthlab.engine.generator.generate import generate
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.geometry.shapes import polygon_of
from stealthlab.engine.level import limits


def _random_recipe(seed):
    chance = Random(seed)
    size = chance.randint(8, 90), chance.randint(8, 60)
    return Recipe(size, chance.choice((None, size[0] * size[1] // 60)), seed)


ODD_RECIPES = Recipe(), Recipe((8, 8), 16), Recipe((8, 500), 0), Recipe((300, 15), 3), Recipe((161, 125), 40)


@pytest.mark.parametrize("recipe", [*map(_random_recipe, range(40)), *ODD_RECIPES], ids=repr)
def test_a_level_has_no_warning_and_its_whole_floor_can_be_reached(recipe, monkeypatch):
    monkeypatch.setattr("stealthlab.engine.generator.generate.MOST_LATTICE", 6000)  # so that the last has longer steps
    made = generate(recipe)
    level = made.level
    assert (made.warnings, level.size, len(level.enemies)) == ((), recipe.size, recipe.enemy_count)

    walls = shapely.union_all([polygon_of(wall) for wall in level.walls])
    standing = shapely.box(0, 0, *level.size).difference(walls).buffer(-level.player.radius)
    assert standing.geom_type == "Polygon"
    places = level.player.start, level.goal.at, *(pack.at for pack in level.health_packs)
    assert standing.contains(shapely.MultiPoint(places))

    start = shapely.Point(level.player.start)
    assert any(polygon_of(zone).contains(start) for zone in level.zones)
    for enemy in level.enemies:
        round_ = shapely.LineString([enemy.at, *(step.to for step in enemy.patrol if step.to), enemy.at])
        assert round_.distance(start) > enemy.radius


def test_the_largest_level_is_within_the_limits():
    made = generate(Recipe((limits.MOST_SIZE, limits.MOST_SIZE)))
    assert (len(made.level.enemies), made.warnings) == (limits.MOST_ENEMIES, ())
    assert len(made.text.encode()) < limits.MOST_FILE_BYTES


def test_the_seed_decides_the_level():
    assert generate(Recipe(seed=5)).text == generate(Recipe(seed=5)).text
    assert len({generate(Recipe(seed=seed)).level.walls for seed in range(8)}) == 8


def test_the_number_of_enemies_changes_nothing_else():
    few, many = (generate(Recipe(enemies=count)).level for count in (3, 30))
    assert many.model_copy(update={"enemies": many.enemies[:3]}) == few


def test_the_default_has_something_of_each_kind():
    level = generate(Recipe()).level
    assert {enemy.alarm for enemy in level.enemies} == {wall.see_through for wall in level.walls} == {True, False}
    assert level.health_packs and len(level.zones) > 1


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": (7, 30)}, "size"),
        ({"size": (30, limits.MOST_SIZE + 1)}, "size"),
        ({"size": (30.5, 30)}, "whole metres"),
        ({"size": (8, 8), "enemies": 17}, "0 to 16"),
        ({"size": (900, 900), "enemies": limits.MOST_ENEMIES + 1}, "0 to 2,000"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_recipe_past_the_limits_is_refused(fields, words):
    with pytest.raises(InputError, match=words):
        Recipe(**fields)
