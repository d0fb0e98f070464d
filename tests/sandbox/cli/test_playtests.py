"""`stealthlab playtests`."""

import json
from pathlib import Path

import pytest

import stealthlab
from tests import scenes
from tests.docs.tables import DOCS
from tests.sandbox.driver import level_path

LOG = "run,t,x,y,event\n1,0,1,3,\n1,2.5,9,3,finished\n2,0,1,3,\n2,3,8.9,3,\n"


@pytest.fixture
def playtests(command, tmp_path):
    level_path(tmp_path, scenes.room())
    Path("log.csv").write_text(LOG)
    return lambda *arguments: command("playtests", "level.toml", *arguments)


def test_the_terminal_says_what_is_unsure(playtests):
    status, out, _ = playtests("log.csv", "./log.csv", "--attempts", 100)
    out = " ".join(out.split())
    assert status == 0 and "2 real runs from 1 file" in out and "do not settle the skill" in out
    assert "No ending recorded 50%" in out and "1 run stopped near the goal with no `finished` event" in out


def test_a_row_of_totals_is_pointed_out(playtests):
    Path("log.csv").write_text(LOG + "Total,5.5,19.9,12,\n")
    doubts = json.loads(playtests("log.csv", "--attempts", 100, "--json")[1])["doubts"]
    assert doubts == {"one_row": 1, "shifted": 1, "outside": 1, "start_elsewhere": 1, "odd_speed": 0, "open_at_goal": 1}


def test_speed_is_in_doubt_for_milliseconds_and_not_for_shuffling_on_the_spot(playtests):
    shuffles = "".join(f"1,{time},{1 + time % 2 / 100},3\n" for time in range(30))
    Path("log.csv").write_text(f"run,t,x,y\n{shuffles}1,31,8,3\n2,0,1,3\n2,2000,8,3\n")
    assert json.loads(playtests("log.csv", "--attempts", 100, "--json")[1])["doubts"]["odd_speed"] == 1


def test_json_the_folder_and_python_agree_and_the_manual_has_every_key(playtests):
    summary = json.loads(playtests("log.csv", "--attempts", 100, "--json", "--out", "out")[1])
    assert summary == json.loads(Path("out/playtests.json").read_text())
    assert summary == stealthlab.playtests("level.toml", "log.csv", attempts=100, workers=1).summary()
    assert len(list(Path("out").glob("*.png"))) == Path("out/report.html").read_text("utf-8").count("<img") == 8
    keys, manual = [*summary, *summary["real"], *summary["fit"]], (DOCS / "playtests.md").read_text("utf-8")
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "play mode has kept no attempts"),
        (["gone.csv"], "gone.csv: cannot be read"),
        (["level.toml"], "level.toml:1: has no column named"),
        (["log.csv", "--attempts", 5], "attempts must be at least 100"),
        (["log.csv", "--out", "log.csv"], "is a file"),
    ],
)
def test_bad_input_is_refused(playtests, arguments, words):
    status, out, err = playtests(*arguments)
    assert (status, out) == (2, "") and words in err
