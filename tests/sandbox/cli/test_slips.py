"""Slips in commands, options and paths, which must not pass for something else."""

from concurrent.futures import BrokenExecutor
from pathlib import Path

import pytest
from PIL import Image

LEVEL = "size=[9,6]\nplayer.start=[1,1]\ngoal.at=[8,1]\n"
TRACED = LEVEL + 'background={image="yard.png", scale=0.1}\n'
SMALL = ("--searches", 5, "--size", 320)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", "museum", "--searches", "1.500"], "--searches must be a whole number"),
        (["analyze", "museum", "--samples", "25,000"], "--samples must be a whole number"),
        (["analyze", "museum", "--seed=0.4"], "--seed must be a whole number"),
        (["direct", "clinic", "--runs", "1.000"], "--runs must be a whole number"),
        (["render", "museum", "-o", "a.png", "--search", "1.5"], "--search must be a whole number"),
        (["import", "cloister", "--scenario", "1.5"], "--scenario must be a whole number"),
        (["analyze", "museum", "--out", ""], "--out must be a name"),
        (["analyze", ""], "name is empty"),
        (["new", ""], "must be a name"),
        (["new", "."], "is a folder"),
        (["new", ".."], "is a folder"),
        (["shema"], "`stealthlab schema`"),
        (["help"], "`stealthlab --help`"),
        (["level.toml"], "there is no such file"),
        (["analyze", "my", "level.toml"], "Too many arguments: level.toml. Quote"),
        (["render", "simple-weak-enemy", "-o", "x" * 300 + ".png", *SMALL], "cannot be written"),
        (["render", "simple-weak-enemy", "-o", "x" * 300 + "/a.png"], "folder does not exist"),
    ],
)
def test_they_are_refused_and_write_nothing(command, arguments, message):
    status, printed, errors = command(*arguments)
    assert (status, printed) == (2, "") and message in errors
    assert not list(Path().iterdir())


@pytest.mark.parametrize("typed", ["maps/yard", "maps/Yard.tml", "maps/yardd.toml"])
def test_a_missing_file_names_the_likely_one_beside_it(command, typed):
    Path("maps").mkdir()
    Path("maps/yard.toml").write_text(LEVEL)
    assert "did you mean 'maps/yard.toml'?" in command("analyze", typed)[2]


def test_a_tilde_is_the_home_folder(command, monkeypatch):
    (home := Path("home").absolute()).mkdir()
    monkeypatch.setenv("HOME", str(home))
    assert command("import", "cloister", "--output=~/a.toml")[0] == 0
    assert command("analyze", "~/a.toml", "--searches", 2, "--out=~/results")[0] == 0
    assert (home / "results/summary.json").exists() and not Path("~").exists()


def test_a_link_that_leads_to_itself_is_refused(command):
    Path("a.toml").symlink_to("a.toml")
    status, _, errors = command("import", "cloister", "-o", "a.toml", "--force")
    assert status == 2 and "a.toml: cannot be written" in errors


def test_render_does_not_replace_the_background(command):
    Path("yard.toml").write_text(TRACED)
    Image.new("RGB", (90, 60)).save("yard.png")
    before = Path("yard.png").read_bytes()
    status, _, errors = command("render", "yard.toml", "-o", "yard.png", *SMALL)
    assert status == 2 and "background" in errors and Path("yard.png").read_bytes() == before


@pytest.mark.parametrize(
    "arguments", ["render -o a.png --searches 5", "analyze --out a --searches 5", "direct --out a --runs 1 --workers 1"]
)
def test_pictures_warn_of_a_missing_background(command, arguments):
    Path("yard.toml").write_text(TRACED)
    status, _, errors = command(*arguments.split(), "yard.toml")
    assert status == 0 and "warning: yard.png: cannot be shown as the background" in errors


@pytest.mark.parametrize(
    "options",
    ["--search 1 --show crowd", "--death --show tree", "--colour time", "--around 2", "--speed 2", "--seed 3"],
)
def test_render_warns_of_an_option_that_does_nothing(command, options):
    Path("yard.toml").write_text(LEVEL)
    command("analyze", "yard.toml", "--searches", 5, "--out", "out")
    status, _, errors = command("render", "out", "-o", "a.png", *SMALL, *options.split())
    assert status == 0 and errors.count("warning") == 1 and f"{options.split()[0]} does nothing" in errors


def test_a_worker_that_dies_gives_a_message(command, monkeypatch):
    def die(*_, **__):
        raise BrokenExecutor

    monkeypatch.setattr("stealthlab.planner.run.analyze", die)
    status, _, errors = command("analyze", "museum")
    assert status == 2 and "worker process died" in errors
