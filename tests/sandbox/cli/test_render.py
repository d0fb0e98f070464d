"""`stealthlab render`."""

import json
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from PIL import Image, ImageSequence

from stealthlab.planner import run
from stealthlab.planner.results.heat import AttemptHeat, Heat
from stealthlab.planner.styles import STYLES
from stealthlab.sandbox.cli.options import StyleName
from stealthlab.sandbox.draw.scene import Overlay
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.request import HeatName, OverlayName

SMALL = ("--searches", 40, "--size", "480x360")


@pytest.fixture
def picture(command):
    def render(*arguments, level="boss-near-pack"):
        status, _, errors = command("render", level, "-o", "p.png", *SMALL, *arguments)
        assert status == 0, errors
        with Image.open("p.png") as image:
            return np.asarray(image)

    return render


def count(pixels, colour):
    return int((pixels == colour[:3]).all(axis=-1).sum())


def test_the_choices_are_those_of_the_product():
    assert get_args(HeatName) == (*Heat, *AttemptHeat)
    assert set(get_args(OverlayName)) == {*Overlay, "none"}
    assert all(style in get_args(StyleName)[1].help for style in STYLES)


def test_each_option_changes_the_picture(picture):
    options = [
        (),
        *(("--show", show) for show in ("crowd", "tree", "space-time", "level")),
        *(("--heat", heat) for heat in Heat),
        *(("--overlay", overlay) for overlay in ("watched", "routes", "none")),
        ("--heat", "movement", "--around", 2),
        ("--heat", "movement", "--heat", "combat"),
        ("--show", "tree", "--colour", "time"),
        ("--show", "tree", "--step", 3),
        ("--time", 1),
        ("--death",),
    ]
    pictures = [picture(*option) for option in options]
    assert {pixels.shape for pixels in pictures} == {(360, 480, 3)}
    assert len({pixels[60:].tobytes() for pixels in pictures}) == len(options)


def test_saved_results_give_the_same_picture_with_no_search(command, picture, monkeypatch):
    command("analyze", "boss-near-pack", "--searches", 40, "--out", "out")
    first = json.loads(Path("out/playthroughs.jsonl").read_text().splitlines()[0])
    fight = first["fights"][-1]
    options = ("--heat", "player-deaths", "--search", first["search"], "--time")
    fresh = picture(*options, fight["start"] + 1)
    monkeypatch.setattr(run, "analyze", None)
    during, after = (picture(*options, time, level="out") for time in (fight["start"] + 1, fight["end"] + 0.2))
    assert np.mean(during != fresh) < 1e-4  # the files round to a micrometre
    assert count(during, COLOURS.fight) > 20
    assert count(after, COLOURS.fight) == 0


@pytest.mark.parametrize(
    ("name", "show", "speed"), [("a.gif", "playthrough", 20), ("a.webp", "crowd", 40), ("a.GIF", "tree", 40)]
)
def test_animations_move(command, name, show, speed):
    assert command("render", "boss-near-pack", "-o", name, "--show", show, "--speed", speed, *SMALL)[0] == 0
    with Image.open(name) as image:
        assert image.format == name[2:].upper()
        frames = {np.asarray(frame.convert("RGB"))[60:].tobytes() for frame in ImageSequence.Iterator(image)}
    assert len(frames) >= 8


def test_an_animation_plays_at_the_speed_asked(command):
    command("render", "boss-near-pack", "-o", "a.gif", "--time", 8, "--speed", 4, *SMALL)
    with Image.open("a.gif") as image:
        assert sum([frame.info["duration"] for frame in ImageSequence.Iterator(image)][:-1]) == 2000


@pytest.mark.parametrize("name", ["a.gif", "a.webp"])
def test_the_slowest_animation_holds_each_sample_as_long_as_asked(command, name):
    assert command("render", "boss-near-pack", "-o", name, "--show=tree", "--step=3", "--speed=0.005", *SMALL)[0] == 0
    with Image.open(name) as image:
        delays = [frame.convert("RGB").info["duration"] for frame in ImageSequence.Iterator(image)]
    assert delays == [200_000, 200_000, 200_000, 1500]


@pytest.mark.parametrize("show", ["playthrough", "crowd", "tree", "space-time"])
@pytest.mark.parametrize("name", ["p.png", "p.gif"])
def test_a_level_with_no_path_still_renders(command, show, name):
    Path("l.toml").write_text("size=[9,6]\nplayer.start=[1,1]\ngoal.at=[8,1]\nwalls=[{rect=[4,0,1,6]}]")
    options = ("--samples", 20, "--show", show, "--heat", "movement", "--around", 1, "--speed", 60)
    assert command("render", "l.toml", "-o", name, *SMALL, *options)[0] == 0
    with Image.open(name) as image:
        assert image.size == (480, 360)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.mp4"], "must end in"),
        (["-o", "nowhere/a.png"], "folder does not exist"),
        (["-o", "a.png", "--size", "big"], "--size must be"),
        (["-o", "a.png", "--size", "99999x10"], "--size must be"),
        (["-o", "a.png", "--time", "nan"], "--time must be"),
        (["-o", "a.gif", "--speed", "0"], "--speed must be"),
        (["-o", "a.gif", "--speed", "0.1"], "over the limit of 500,000,000 pixels"),
        (["-o", "a.gif", "--speed", "0.001"], "over the limit of 10 minutes"),
        (["-o", "a.gif", "--show", "tree", "--step", "3", "--speed", "0.001"], "raise --speed to 0.005 or more"),
        (["-o", "a.webp", "--show", "tree", "--speed", "1e-320"], "over the limit of 10 minutes"),
        (["-o", "a.gif", "--time", "0.01", "--speed", "1e-5", "--size", "320"], "over the limit of 10 minutes"),
        (["-o", "a.png", "--search", "40"], "from 0 to 39"),
        (["-o", "a.png", "--attempt", "5", "--attempts", "5"], "from 0 to 4"),
        (["-o", "a.png", "--attempt", "-1"], "--attempt must be"),
        (["-o", "a.png", "--heat", "spotted", "--attempts", "0"], "no attempts to draw"),
        (["-o", "a.png", "--of", "attempts", "--show", "tree"], "attempts have no tree"),
        (["-o", "a.png", "--of", "attempts", "--search", "1"], "--attempt chooses"),
        (["-o", "a.png", "--of", "searches", "--attempt", "1"], "--search chooses"),
        (["-o", "a.png", "--of", "attempts", "--death"], "no attempt died"),
        (["-o", "a.png", "--step", "4"], "--step goes with"),
        (["-o", "a.png", "--heat", "deaths"], "player-deaths"),
        (["-o", "a.png", "--death"], "no search had a dead state"),
    ],
)
def test_bad_requests_are_refused_and_write_nothing(command, arguments, message):
    status, _, errors = command("render", "simple-weak-enemy", "--searches", 40, *arguments)
    assert status == 2 and message in errors
    assert list(Path().iterdir()) == []


def test_a_picture_of_the_level_draws_its_patrols(picture):
    usual = picture("--show", "level", level="museum")
    assert np.array_equal(
        usual, picture("--show", "level", "--overlay", "cones", "--overlay", "routes", level="museum")
    )
    assert not np.array_equal(usual, picture("--show", "level", "--overlay", "cones", level="museum"))


def test_a_mission_is_drawn_by_leg_and_by_progress(picture, command):
    options = [("--heat", "movement"), ("--heat", "movement", "--leg", "gold"), ("--show", "tree")]
    options += [("--show", "tree", "--colour", "progress"), ("--attempt", 0, "--attempts", 2)]
    assert len({picture(*option, level="bank").tobytes() for option in options}) == len(options)
    status, _, errors = command("render", "bank", "-o", "q.png", "--heat", "movement", "--leg", "silver")
    assert (status, "--leg must be one of keycard" in errors) == (2, True)


def test_space_time_shows_one_enemy_alone(picture, command):
    options = ("--show", "space-time", "--samples", 50)
    assert not np.array_equal(picture(*options, level="camp"), picture(*options, "--enemy", "tower", level="camp"))
    status, _, errors = command("render", "camp", "-o", "q.png", "--show", "space-time", "--enemy", "cook")
    assert (status, "--enemy must name one of picket" in errors) == (2, True)
