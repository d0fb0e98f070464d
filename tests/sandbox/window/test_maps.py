"""Maps from other tools, in the window."""

import shutil
import tomllib

import pygame
import pytest

from stealthlab import assets
from stealthlab.engine.importers.suffixes import RECIPE
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs import file_sync
from tests.maps import NO_WALLS, ldtk, ldtk_level, level_of, objects, recipe, thing, tiles, tmx, write
from tests.meshes import box, glb, node, solid
from tests.sandbox.driver import count_of

ORC = f'<objectgroup name="Things">{thing(1, "Orc", 12, 4)}</objectgroup>'


@pytest.fixture(autouse=True)
def _looking_in_every_frame(monkeypatch):
    monkeypatch.setattr(file_sync, "LOOK_EVERY", 0)


@pytest.fixture
def cloister(tmp_path):
    return shutil.copy(assets.FOLDER / "levels/cloister.tmx", tmp_path / "mine.tmx")


def test_it_reloads_when_the_map_is_saved_and_keeps_the_last_good_one(open_window, cloister):
    driver, text = open_window(cloister).settle(), cloister.read_text("utf-8")
    first = driver.state.live.level.enemy_names[0]
    cloister.write_text(text.replace(f'name="{first}"', 'name="the new abbot"'), "utf-8")
    assert driver.settle().state.live.results.analysis.level.enemy_names[0] == "the new abbot"
    cloister.write_text(text[: len(text) // 2], "utf-8")
    assert "mine.tmx" in driver.settle().state.file_sync.broken
    assert driver.state.live.level.enemy_names[0] == "the new abbot"


def test_saving_an_edited_map_writes_a_level_and_leaves_the_map(open_window, cloister, tmp_path):
    driver, before = open_window(cloister).settle(), cloister.read_bytes()
    driver.press("E", "↓", "Delete", "Ctrl+S")
    assert cloister.read_bytes() == before
    assert (tmp_path / "mine.toml").read_text("utf-8") == driver.state.live.document.draft.text
    assert not driver.state.live.document.is_dirty


@pytest.fixture
def bare(tmp_path):
    """With no role that a usual name gives."""
    return tmx(tmp_path, tiles({(5, 5): 1, (6, 5): 2, (7, 5): 3, (8, 5): 4}, "Stuff") + ORC, ends="")


def click_row(driver, label):
    driver.click_at(next(zone for zone in driver.zones("map-row") if zone.tip[0] == label).rect.center)


def test_clicks_make_a_level_of_a_map_that_has_no_roles(open_window, bare, words_in):
    driver = open_window(bare).settle()
    assert "It needs walls, a start and a goal" in words_in(driver)
    driver.press("V", "Ctrl+S")
    assert driver.state.mode is driver.state.map and [path.name for path in bare.parent.glob("*.toml")] == []
    assert driver.hover(driver.pixel_of(12, 4))[0] == "Orc: no role"
    driver.click_at(driver.pixel_of(12, 4))
    driver.click("role-guards")
    click_row(driver, "Stuff")
    driver.click("role-walls")
    driver.click("map-start")
    driver.click_at(driver.pixel_of(2, 2))
    driver.press("X")
    driver.click_at(driver.pixel_of(5.5, 5.5))
    assert "inside the wall" in words_in(driver)
    driver.press("X")
    driver.click_at(driver.pixel_of(9, 9))
    assert "It makes a level" in words_in(driver)
    driver.press("V")
    level = driver.state.live.results.analysis.level
    assert level == level_of(bare) and (len(level.walls), len(level.enemies)) == (1, 1)
    assert level.goal.at == pytest.approx((9, 9), abs=0.05)
    assert not driver.state.live.document.undo()


def test_clicks_place_a_scenes_ends_in_its_own_coordinates(open_window, tmp_path, words_in):
    path = glb(tmp_path, [solid(box(-20, 30, 10, 4, 5, 4)), node("Orc", (-15, 5, 33))])
    driver = open_window(path).settle()
    for end, x in (("start", 2), ("goal", 10)):
        driver.click(f"map-{end}")
        driver.click_at(driver.pixel_of(x, 2))
    click_row(driver, "Orc")
    driver.click("role-guards")
    assert "It makes a level" in words_in(driver) and level_of(path).enemy_names == ("Orc",)
    saved = tomllib.loads((tmp_path / RECIPE).read_text())["maps"]["scene.glb"]
    assert saved["start"] + saved["goal"] == pytest.approx([-19, 5, 31, -11, 5, 31], abs=0.05)


def test_several_tiles_take_a_role_at_once_and_undo_takes_the_recipe_away(open_window, bare):
    driver, path = open_window(bare).settle(), bare.parent / RECIPE
    assert len(driver.zones("map-row")) == 3
    driver.click("map-fold")
    click_row(driver, "tile 1")
    driver.state.controls.held.add(pygame.KSCAN_LSHIFT)
    driver.click_at(driver.pixel_of(7.5, 5.5))
    driver.click("role-walls")
    assert 'walls = ["usual", "Stuff:1", "Stuff:3"]' in path.read_text()
    driver.press("Ctrl+Z")
    assert not path.exists()


def test_a_click_loses_nothing_that_another_program_wrote(open_window, bare):
    driver = open_window(bare).settle()
    click_row(driver, "Orc")
    path = recipe(bare.parent, "scale = 2\n")
    driver.state.map.give("guards")  # before the window has looked at the file
    assert path.read_text() == 'scale = 2\nguards = ["usual", "Orc"]\n'
    for text, mode, words in (("scale = \n", 0o644, "TOML"), ("scale = 3\n", 0o444, "read-only")):
        recipe(bare.parent, text).chmod(mode)
        driver.click("role-cameras")
        assert words in driver.state.error
        driver.press("Esc", "Ctrl+Z")
        assert "nothing is undone" in driver.state.error and path.read_text() == text
        driver.press("Esc")


def test_no_recipe_is_written_among_the_bundled_levels(open_window, bare, monkeypatch):
    driver = open_window(bare).settle()
    monkeypatch.setattr(assets, "FOLDER", bare.parent)
    driver.press("↓")
    driver.click("role-ignore")
    assert "is bundled" in driver.state.error and not (bare.parent / RECIPE).exists()


def test_it_follows_a_recipe_that_appears_breaks_and_goes(open_window, tmp_path):
    driver = open_window(tmx(tmp_path / "maps", NO_WALLS + ORC)).settle()
    path = recipe(tmp_path, 'guards = "Orc"')
    assert len(driver.settle().state.live.level.enemies) == 1
    recipe(tmp_path, "guards = 1.5")
    assert RECIPE in driver.settle().state.file_sync.broken and len(driver.state.live.level.enemies) == 1
    path.unlink()
    assert (driver.settle().state.live.level.enemies, driver.state.file_sync.broken) == ((), "")


def test_a_projects_level_stays_open_through_a_reload(open_window, tmp_path):
    def save(row):
        return write(tmp_path, "game.ldtk", ldtk(ldtk_level(["00", "01"]), ldtk_level([row], name="Cellar")))

    driver = open_window(f"{save('001')}#Cellar").settle()
    save("00001")
    assert (driver.settle().state.live.level.name, driver.state.live.level.size) == ("Cellar", (5, 1))


def test_warnings_are_marked_on_the_level_but_not_for_a_playtester(open_window, tmp_path, words_in):
    driver = open_window(tmx(tmp_path, objects(thing(1, "Guard", 9, 9, mood="cross")))).settle()
    assert driver.rect("warning-mark").inflate(30, 30).collidepoint(driver.pixel_of(9, 9))
    assert "mood=cross" in driver.hover(driver.rect("warning-mark").center)[1]
    assert count_of(driver.picture("warning-mark"), COLOURS.warning) > 50
    driver.press("P")
    assert not driver.zones("warning-mark")
    driver.press("V")
    driver.click("warning-mark")
    assert driver.state.mode is driver.state.map and "mood=cross" in words_in(driver)
    recipe(tmp_path, 'ignore_properties = "mood"')
    assert not driver.settle().zones("warning-mark")


def test_the_maps_mode_ends_with_the_map(open_window, bare):
    driver = open_window(tmx(bare.parent / "other", NO_WALLS)).settle()
    driver.press("F6", "Ctrl+S")
    assert driver.state.mode is not driver.state.map and not driver.zones("map")
    driver.drop(bare)
    driver.click("no-walls")
    assert driver.state.mode is driver.state.map and "wall" not in driver.state.file_sync.broken.partition("\n")[0]
    driver.drop("map.toml")
    assert driver.state.mode is not driver.state.map
