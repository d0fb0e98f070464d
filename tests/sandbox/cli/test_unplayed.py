"""No study of stealth reports on the Director's game, which it does not play."""

import json
from pathlib import Path

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.planner.studies.compare import compare
from tests import scenes

FEW = ("--searches", 20)
GUARD = {"at": (5, 1), "range": 1}
PARTS = {
    "director": {"holdout": 30},
    "loot_spots": [{"at": (3, 5)}],
    "zones": [scenes.rect(7, 4, 2, 2, kind="no_spawn")],
}
NOTE = "The Director's infected were not played"


def saved(name, **tables):
    Path(name).write_text(scenes.toml_of(scenes.room(name=name, **tables)))
    return name


@pytest.mark.parametrize("key", PARTS)
@pytest.mark.parametrize(
    "study",
    [
        ["guards"],
        ["check"],
        ["analyze", "--style", "all"],
    ],
    ids=lambda study: study[0],
)
def test_a_study_refuses_a_directors_level(command, study, key):
    saved("a.toml", expect={"stealth": "possible"}, **{key: PARTS[key]})
    saved("b.toml", walls=[scenes.rect(4, 2, 1, 1)])
    status, printed, errors = command(*study, "a.toml", *FEW)
    assert (status, printed) == (2, "")
    assert "a.toml:6: " + key in errors and "Director's level" in errors and "stealthlab direct" in errors
    assert sorted(path.name for path in Path().iterdir()) == ["a.toml", "b.toml"]


def test_a_directors_level_that_expects_nothing_is_still_a_sound_level(command):
    status, printed, _ = command("check", "clinic")
    assert status == 0 and "Nothing was checked" in printed


@pytest.mark.parametrize("key", PARTS)
def test_levels_that_differ_only_for_the_director_are_not_compared_by_searches(command, key):
    pair = saved("a.toml", enemies=[GUARD]), saved("b.toml", enemies=[GUARD], **{key: PARTS[key]})
    for targets in (pair, pair[::-1]):
        status, _, errors = command("compare", *targets, *FEW)
        assert status == 2 and "--searches is for stealth, and this plays the Director" in errors


def test_analyses_are_refused_from_python_too():
    analyses = [scenes.run(scenes.room(enemies=[GUARD], director={"holdout": seconds})) for seconds in (0, 30)]
    with pytest.raises(InputError, match="differ only in their"):
        compare(analyses)


def test_a_comparison_names_the_change_that_it_did_not_play(command):
    pair = saved("a.toml", enemies=[GUARD]), saved("b.toml", enemies=[GUARD | {"health": 31}], director={"holdout": 9})
    assert "in stealth. The change to the [director] table was not played." in command("compare", *pair, *FEW)[1]
    assert json.loads(command("compare", *pair, *FEW, "--json")[1])["levels"][1]["unplayed_differences"] == ["director"]


def test_taking_away_the_last_enemy_is_a_question_of_stealth(command):
    status, printed, _ = command("compare", saved("a.toml", enemies=[GUARD], **PARTS), saved("b.toml", **PARTS), *FEW)
    assert status == 0 and NOTE in printed


@pytest.mark.parametrize(
    ("values", "status"),
    [
        ("director.holdout=0,30", 2),
        ("loot_spots.0.at=[3,5],[4,5]", 2),
        ("zones.0.rect=[7,4,2,2],[1,4,2,2]", 2),
        ("zones.0.kind=high,cover,no_spawn", 2),
        ("zones.0.kind=high,cover", 0),
    ],
)
def test_a_sweep_of_stealth_varies_nothing_that_only_the_director_reads(command, values, status):
    found, _, errors = command("sweep", saved("a.toml", enemies=[GUARD], **PARTS), "--set", values, *FEW)
    assert found == status and ("the Director" in errors) == bool(status)


@pytest.mark.parametrize(
    "work",
    [["analyze"], ["prove"], ["routes"], ["guards"], ["check"], ["sweep", "--set", "player.speed=3,4"]],
    ids=lambda work: work[0],
)
def test_whatever_leaves_the_director_out_says_so(command, work):
    arguments = *work, *FEW * (work != ["prove"])
    level = saved("a.toml", enemies=[GUARD], expect={"stealth": "possible"}, **PARTS)
    assert NOTE in command(*arguments, level)[1]
    summary = json.loads(command(*arguments, level, "--json")[1])
    assert summary.get("levels", [summary])[0]["unplayed"] == list(PARTS)
    assert NOTE not in command(*arguments, saved("b.toml", enemies=[GUARD]))[1]


def test_the_report_on_a_directors_level_says_so(command):
    assert command("analyze", saved("a.toml", **PARTS), *FEW, "--out", "out")[0] == 0
    assert "infected were not played" in Path("out/report.html").read_text("utf-8")
