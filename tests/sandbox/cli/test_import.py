"""`stealthlab import`, and maps given to the other commands."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import stealthlab
from stealthlab.assets import bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.suffixes import RECIPE
from stealthlab.engine.level.file import load_level
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.sandbox.sources import open_source
from tests.maps import objects, thing, tiles, tmx, write


def test_it_writes_the_level_and_says_what_it_took_and_left(command):
    status, printed, errors = command("import", "cloister", "-o", "level.toml")
    assert status == 0 and "Wrote level.toml" in errors
    assert load_level("level.toml").level == open_source("cloister").level_file.level
    taken, left = printed.split("Left")
    assert "prior, novice" in taken and "187 tiles" in taken and "Ground" in left
    assert "# From layer 'Actors', object 4 'prior'\n[[enemies]]" in Path("level.toml").read_text()
    assert [path.name for path in Path().iterdir()] == ["level.toml"]


def test_with_no_output_it_only_reports(command):
    status, printed, _ = command("import", "cloister")
    assert status == 0 and "Taken as" in printed and not list(Path().iterdir())


def test_it_replaces_a_file_only_when_told_to_and_only_with_a_sound_level(command):
    mine = write(Path(), "level.toml", "mine")
    status, _, errors = command("import", "cloister", "-o", mine)
    assert status == 2 and "--force" in errors
    assert command("import", "cloister", "-o", mine, "--force", "--start", "0.5,0.5")[0] == 2
    assert mine.read_text() == "mine"
    assert command("import", "cloister", "-o", mine, "--force")[0] == 0
    assert load_level(mine).level.size == (34, 22)


def test_options(command):
    path = tmx(
        Path(), tiles({(3, 3): 1}, "Rock") + tiles({(5, 5): 1}, "Ice") + objects('<object name="Orc" x="99"/>'), ""
    )
    status, _, errors = command("import", path)
    assert status == 2 and "--start X,Y" in errors and "'Rock': 1 cell" in errors
    options = "--walls rock --walls ice --guards orc --start 1,1 --goal 30,30 --scale 2 -o a.toml"
    assert command("import", path, *options.split())[0] == 0
    level = load_level("a.toml").level
    assert ([wall.rect for wall in level.walls], level.enemy_names) == ([(6, 6, 2, 2), (10, 10, 2, 2)], ("Orc",))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone.tmx", "gone.tmx: cannot be read"),
        ("cloister -o map.tmx --force", "must end in .toml"),
        ("cloister -o no/such/a.toml", "cannot be written"),
        ("cloister --scale 0", "--scale must be from"),
        ("cloister --scale nan", "--scale must be from"),
        ("cloister --level A", "--level is only for an LDtk project"),
        ("cloister --goal 99,1", "--goal: the goal at (99, 1) m is outside the level"),
    ],
)
def test_bad_arguments(command, arguments, message):
    status, printed, errors = command("import", *arguments.split())
    assert (status, printed) == (2, "") and message in errors


def test_other_commands_take_a_map_and_its_results_open_again(command):
    path = tmx(Path(), tiles({(3, 0): 1}))
    status, printed, _ = command("analyze", path, "--searches", 10, "--json", "--out", "results")
    assert status == 0 and json.loads(printed)["successes"] == 10
    path.unlink()
    assert command("render", "results", "-o", "a.png")[0] == 0


def test_a_source_lists_the_files_that_made_it():
    write(Path(), "set.tsx", '<tileset tilewidth="16" tileheight="16"/>')
    source = open_source(str(tmx(Path(), '<tileset firstgid="1" source="set.tsx"/>' + tiles({}))))
    assert (source.imported, source.files) == (True, (Path("map.tmx"), Path("set.tsx")))
    source = open_source("museum")
    assert (source.imported, source.files) == (False, (bundled_levels()["museum"],))


def test_the_planners_refusals_are_placed_in_the_map():
    with pytest.raises(InputError) as caught, open_source("cloister").placing_refusals():
        raise LevelError(Mistake(("player", "start"), "has no floor around it"))
    assert str(caught.value).endswith(
        "cloister.tmx: layer 'Actors', object 2 'orchard gate': its start has no floor around it"
    )


def test_neither_help_nor_importing_loads_numba():
    calls = "main(['import', '--help']); main(['import', 'cloister'])"
    script = f"import sys; from stealthlab.sandbox.cli.app import main; {calls}; print('numba' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--walls" in printed and "Taken as" in printed and printed.endswith("False\n")


FEW = "--searches", 2, "--attempts", 2
OPENERS = {
    "analyze": FEW,
    "check": (),
    "compare": ("map.tmx", *FEW),
    "direct": ("--runs", 1),
    "guards": FEW,
    "import": (),
    "playtests": (),
    "prove": (),
    "render": ("-o", "a.png", "--show", "level"),
    "routes": FEW,
    "sweep": ("--set", "player.speed=3,4", *FEW),
}


@pytest.mark.parametrize("name", OPENERS)
def test_every_command_reads_the_recipe_and_warns_of_what_was_left(command, name):
    write(Path(), RECIPE, 'guards = "Orc"\nscale = 0.75')
    tmx(Path(), objects(thing(1, "Orc", 9, 1, mood="cross")), height=2)
    assert "warning: map.tmx: unused properties of the guard: mood=cross" in command(name, "map.tmx", *OPENERS[name])[2]


def test_python_warns_too():
    with pytest.warns(UserWarning, match="mood=cross"):
        stealthlab.load_level(tmx(Path(), objects(thing(1, "Guard", 9, 9, mood="cross"))))


def test_a_first_recipe_holds_the_options_and_guesses_and_serves_the_next_command(command):
    things = f'<objectgroup name="A">{thing(1, "Thief", 1, 1)}{thing(2, "Orc", 9, 9, angle=4, mood=1)}</objectgroup>'
    path = tmx(Path(), tiles({(5, 5): 1}, "Rocks") + things, ends="")
    assert command("import", path, "--save-recipe", "--guards", "Orc", "--goal", "15,15")[0] == 0
    level, text = open_source("map.tmx").level_file.level, Path(RECIPE).read_text()
    assert (level.player.start, level.goal.at, len(level.walls), len(level.enemies)) == ((1, 1), (15, 15), 1, 1)
    assert '# facing = { from = "angle"' in text and "mood=1" in text
    status, _, errors = command("import", path, "--save-recipe")
    assert status == 2 and "--force" in errors and Path(RECIPE).read_text() == text
    assert command("analyze", RECIPE)[0] == 2
