"""A mission's results in the terminal and the report."""

import html

from stealthlab.sandbox.cli.app import main
from tests import missions, scenes

NAME = "<b>[red]=loot"


def test_the_steps_are_listed_with_their_names_as_text(tmp_path, capsys):
    scene = missions.corridor(items=[{"name": NAME, "at": (8, 1)}]) | {"goal": {"at": (15, 2), "needs": [NAME]}}
    (level := tmp_path / "level.toml").write_text(scenes.toml_of(scene))
    main(["analyze", str(level), "--searches", "3", "--attempts", "3", "--out", str(tmp_path / "out")])
    report = (tmp_path / "out/report.html").read_text("utf-8")
    assert NAME in capsys.readouterr().out.partition("The mission, step by step")[2]
    assert html.escape(NAME) in report.partition("The mission, step by step")[2] and NAME not in report


def test_direct_says_that_it_ignores_the_mission(tmp_path, capsys):
    (level := tmp_path / "level.toml").write_text(scenes.toml_of(missions.key_and_door()))
    main(["direct", str(level), "--runs", "1", "--workers", "1"])
    assert "The Director ignores the mission" in capsys.readouterr().out
