"""Simulated players in `analyze`, its report and `render`."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from stealthlab.planner.players.attempts import Players
from stealthlab.sandbox.cli import analysis
from stealthlab.sandbox.cli.feedback import progress_bar
from stealthlab.sandbox.wording import percent
from stealthlab.sandbox.wording.attempts import FIGURE_LABELS
from tests import scenes
from tests.pages import Page

FEW = ("--searches", 10, "--attempts", 60, "--skill", 0)
ORDER = ["Stealth is", "Finished", "Newcomer", "Spots first", "Why it was", "Never seen", "Dead states"]


@pytest.fixture
def level():
    """Its players are frail and short of sight, so that many fail."""
    scene = scenes.outpost()
    scene["player"] |= {"health": 20, "view": 4}
    Path("outpost.toml").write_text(scenes.toml_of(scene), "utf-8")
    return "outpost.toml"


@pytest.fixture
def plays(monkeypatch):
    """The count of each batch of attempts that is played."""
    counts, play = [], Players.play

    def counting(self, count, *arguments, **keywords):
        counts.append(count)
        return play(self, count, *arguments, **keywords)

    monkeypatch.setattr(Players, "play", counting)
    return counts


def test_analyze_leads_with_the_proof_then_the_attempts_in_80_columns(command, level, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    played, printed = (
        json.loads(command("analyze", level, *FEW, "--json")[1])["attempts"],
        command("analyze", level, *FEW)[1],
    )
    order = [*ORDER[:5], "not validated", "Ways that exist", *ORDER[5:]]
    assert sorted(order, key=printed.index) == order and "60 attempts at skill 0\n" in printed
    assert max(map(len, printed[printed.index("How hard") :].splitlines())) <= 80 and printed.count(" Newcomer") == 1
    for key, label in FIGURE_LABELS.items():
        share, (low, high) = percent(played[key]["share"]), map(percent, played[key]["interval"])
        assert re.search(rf"{label} +{share} +95% interval {low} to {high}", printed)
    for enemy in played["enemies"]:
        shares = percent(enemy["spots_first"]["share"]), percent(enemy["ends"]["share"])
        assert re.search("{} +{} +{}".format(enemy["name"], *shares), printed)


def test_all_styles_lead_with_the_proof_and_the_attempts(command, level):
    printed = command("analyze", level, *FEW, "--samples", 500, "--style", "all")[1]
    order = ["Stealth is", "How hard it is", "Ways that exist", "rusher"]
    assert sorted(order, key=printed.index) == order


def test_the_folder_and_the_report_hold_the_attempts(command, level):
    played = json.loads(command("analyze", level, *FEW, "--out", "out", "--json")[1])["attempts"]
    rows = list(csv.DictReader(Path("out/heat.csv").read_text().splitlines()))
    assert sum(int(row["ended"]) for row in rows) == 60 - played["finished"]["count"] > 0
    assert sum(int(row["spotted"]) for row in rows) == sum(one["spots_first"]["count"] for one in played["enemies"])
    page = Page(Path("out/report.html").read_bytes())
    order = [ORDER[0], "not validated", *ORDER[1:5], "Where attempts are first", "knows the future", *ORDER[5:]]
    assert page.is_inert and sorted(order, key=page.text.index) == order


def test_a_run_with_no_attempts_leaves_nothing_of_earlier_ones(command, level):
    command("analyze", level, *FEW, "--out", "out")
    earlier = Path("out/spotted.png").read_bytes()
    status, printed, _ = command("analyze", level, "--searches", 10, "--attempts", 0, "--out", "out")
    assert status == 0 and "How hard" not in printed + Page(Path("out/report.html").read_bytes()).text
    assert Path("out/spotted.png").read_bytes() != earlier and Path("out/attempts.jsonl").read_text() == ""


def test_json_waits_for_no_proof(command, level, monkeypatch):
    monkeypatch.setattr(analysis, "prove_analysed", None)
    assert command("analyze", level, *FEW, "--json")[0] == 0


@pytest.mark.parametrize(
    ("arguments", "counts", "warning"),
    [
        (["routes"], [60], ""),
        (["render", "-o", "a.png"], [], "--attempts does nothing here, since no attempts are shown"),
        (["render", "-o", "a.png", "--of", "attempts"], [60], "--searches does nothing here"),
        (["render", "-o", "a.png", "--heat", "spotted", "--heat", "combat"], [60], ""),
        (["routes", "--out", "out"], [60, *[12] * 5], ""),
    ],
)
def test_a_command_plays_only_the_attempts_that_it_shows(command, level, plays, arguments, counts, warning):
    command("routes", level, "--searches", 1)  # which compiles, if need be
    plays.clear()
    status, _, errors = command(arguments[0], level, *FEW, *arguments[1:])
    assert (status, plays) == (0, counts) and warning in errors and ("warning" in errors) == bool(warning)


def test_the_progress_bar_runs_through_the_attempts_and_the_curve(command, level, monkeypatch):
    bar = progress_bar()
    monkeypatch.setattr(analysis, "progress_bar", lambda: bar)
    command("analyze", level, *FEW, "--json")
    assert [(task.description, task.completed, task.total) for task in bar.tasks] == [("Playing", 120, 120)]


def test_render_draws_attempts_and_draws_them_alike_from_saved_results(command, level):
    def picture(target, *options):
        assert command("render", target, "-o", "p.png", "--size", "480x360", *FEW, *options)[0] == 0
        with Image.open("p.png") as image:
            return np.asarray(image)

    options = [
        (),
        ("--attempt", 7),
        ("--attempt", 8),
        ("--of", "attempts", "--death"),
        ("--show", "crowd"),
        ("--show", "crowd", "--of", "attempts"),
        ("--show", "level", "--heat", "movement"),
        ("--show", "level", "--heat", "movement", "--of", "attempts"),
        *(("--show", "level", "--heat", heat) for heat in ("spotted", "ended", "waiting")),
        ("--show", "level", "--heat", "waiting", "--around", 2),
    ]
    assert len({picture(level, *option)[60:].tobytes() for option in options}) == len(options)
    command("analyze", level, *FEW, "--out", "out")
    assert np.mean(picture("out", "--attempt", 7) != picture(level, "--attempt", 7)) < 1e-3
