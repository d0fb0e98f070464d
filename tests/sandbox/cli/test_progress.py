"""On a terminal, each step that can take long says what it is doing. Elsewhere it says nothing."""

from pathlib import Path

import pytest

from tests import scenes
from tests.variants import blinker

FEW = "--searches 3 --attempts 2"


@pytest.mark.parametrize(
    ("arguments", "stages"),
    [
        ("prove a.toml", ["Reading the level", "Proving", "measuring the slack"]),
        (f"analyze a.toml {FEW}", ["Playing", "Working out the figures", "Proving"]),
        (f"routes a.toml {FEW}", ["Finding the routes"]),
        (f"render a.toml -o a.gif --size 320 --time 0.1 {FEW}", ["Drawing", "Compressing"]),
        (f"overlay cloister -o a.json {FEW}", ["Drawing the overlay"]),
        ("import cloister", ["Reading the map", "Making the level"]),
        ("generate --size 20", ["Making the level"]),
    ],
)
def test_each_stage_is_named(command, monkeypatch, arguments, stages):
    Path("a.toml").write_text(scenes.toml_of(scenes.room(enemies=[blinker()], grid={"horizon": 20})))
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    status, printed, errors = command(*arguments.split())
    assert status == 0 and [stage for stage in stages if stage in errors and stage not in printed] == stages


def test_a_log_gets_no_progress(command):
    assert command("generate", "--size", 20)[::2] == (0, "")
