"""`new` and `schema`."""

import json
import tomllib

import pytest

from stealthlab.engine.level.file import load_level
from stealthlab.engine.level.presets import PRESETS
from stealthlab.engine.level.schema import level_schema


@pytest.fixture(autouse=True)
def _no_display(monkeypatch):
    monkeypatch.setattr("stealthlab.sandbox.window.app.has_display", lambda: False)


def test_new_writes_a_level_named_after_its_file(command, tmp_path):
    assert command("new", "back_yard")[0] == 0
    level = load_level(tmp_path / "back_yard.toml").level
    assert level.name == "Back yard" and level.player.takedown and level.player.stones and level.enemies[0].finds_bodies
    written = tomllib.loads((tmp_path / "back_yard.toml").read_text("utf-8"))["types"]
    assert written == {"lookout": PRESETS["lookout"].keys}


@pytest.mark.parametrize(("name", "words"), [("mine", "there already"), ("no/such.toml", "cannot be written")])
def test_new_replaces_nothing_and_says_why_it_fails(command, tmp_path, name, words):
    (tmp_path / "mine.toml").write_text("someone's own")
    status, _, errors = command("new", name)
    assert status and words in errors
    assert (tmp_path / "mine.toml").read_text() == "someone's own"


def test_schema_prints_json_alone(command):
    status, printed, _ = command("schema")
    assert (status, json.loads(printed)) == (0, level_schema())
