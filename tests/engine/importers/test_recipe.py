"""Where a recipe is found, what wins over what, its mistakes, and writing one."""

import re

import pytest

from stealthlab.engine.importers.maps import survey_map
from stealthlab.engine.importers.names import Role
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.recipe import parse_recipe
from stealthlab.engine.importers.recipe_text import with_point, with_role
from tests.docs.tables import DOCS
from tests.maps import imported, ldtk, ldtk_level, level_of, objects, recipe, refusal, thing, tiles, tmx, write

ROCKS = tiles({(5, 5): 1}, "Rocks")


def test_one_recipe_serves_its_folder_and_those_just_below(tmp_path):
    recipe(tmp_path, 'walls = "Rocks"\nscale = 2\n[maps."b/map.tmx"]\nscale = 3')
    assert [level_of(tmx(tmp_path / folder, ROCKS)).size[0] for folder in ("", "a", "b")] == [40, 40, 60]
    assert level_of(tmp_path / "b/map.tmx", scale=4).size[0] == 80
    assert "has no wall layer" in refusal(tmx(tmp_path / "a/deep", ROCKS))


def test_each_level_of_a_project_has_a_table_of_its_own(tmp_path):
    path = write(tmp_path, "game.ldtk", ldtk(ldtk_level(["000", "001"]), ldtk_level(["000", "001"], name="Cellar")))
    recipe(tmp_path, '[maps."game.ldtk#Cellar"]\ngoal = [0.5, 1.5]')
    assert [level_of(each).goal.at for each in (path, f"{path}#Cellar")] == [(1.5, 0.5), (0.5, 1.5)]


def test_a_guards_own_property_wins_over_its_type(tmp_path):
    recipe(tmp_path, "[types.guard]\nrange = 9\nfov = 40")
    (enemy,) = level_of(tmx(tmp_path, objects(thing(1, "Guard", 5, 5, range=3)))).enemies
    assert (enemy.range, enemy.fov) == (3, 40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('wals = "Rocks"', "did you mean 'walls'"),
        ("scale = 0", "scale"),
        ("walls = Rocks", "TOML"),
        ('properties.angle = "facing"', "the level's key comes first"),
        ('properties.range = { unit = "ms" }', "must be a unit such as m"),
        ('properties.range = { zero = "up" }', "only for facing"),
        ('patrolling.open_lines = "loop"', "round"),
        ("player.speed = -1", "speed"),
        ("types.orc.fov = 400", "360"),
        ("maps.map.tmx.scale = 2", "needs quotes"),
    ],
)
def test_a_mistake_names_the_recipe_and_its_line(tmp_path, text, words):
    path = recipe(tmp_path, f"# Ours\n{text}\n")
    assert (message := refusal(tmx(tmp_path, ROCKS))).startswith(f"{path}:2") and words in message


def test_a_selector_that_another_map_needs_is_quiet_and_a_slip_is_not(tmp_path):
    recipe(tmp_path, 'walls = "Rocks"\nguards = ["Dragon", "Skelton"]')
    warnings = imported(tmx(tmp_path, ROCKS + objects(thing(1, "Skeleton", 9, 9)))).warnings
    assert "did you mean 'Skeleton'" in warnings[0] and "Dragon" not in "".join(warnings)


def test_a_change_keeps_every_other_line(tmp_path):
    recipe(tmp_path, before := '# Ours\ncover = ["Rocks"]  # for now\nscale = 2  # big\n\n[player]\nspeed = 2\n')
    survey = survey_map(path := tmx(tmp_path, ROCKS))
    assert with_point(survey, Role.GOAL, (3, 4)).startswith(before)
    recipe(tmp_path, after := with_role(survey, "Rocks", "walls"))
    assert set(before.splitlines()) - set(after.splitlines()) == {'cover = ["Rocks"]  # for now'}
    assert (len(level_of(path).walls), level_of(path).zones) == (1, ())


def test_a_role_can_be_taken_back_in_an_inline_table(tmp_path):
    recipe(tmp_path, '[maps]\n"map.tmx" = { walls = "Rocks", cover = "Mud" }')
    assert "cover" not in with_role(survey_map(tmx(tmp_path, ROCKS)), "Mud", None)


def test_the_manual_has_every_key_and_its_examples_are_sound(tmp_path):
    manual = (DOCS / "recipes.md").read_text("utf-8")
    both = manual + (DOCS / "maps.md").read_text("utf-8")
    assert [key for key in ImportOptions.model_fields if not re.search(rf"`\[?{key}[`\].]", both)] == []
    assert all(parse_recipe(text, tmp_path).data for text in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL))
