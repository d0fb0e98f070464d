"""Maps from other tools, in the window."""

import shutil

import pytest

from stealthlab import assets
from stealthlab.sandbox.window.jobs import file_sync


@pytest.fixture
def cloister(tmp_path, monkeypatch):
    monkeypatch.setattr(file_sync, "LOOK_EVERY", 0)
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
