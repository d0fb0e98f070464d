"""Each way in which work could be lost, in the window or in the file."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from stealthlab import assets
from stealthlab.engine.jit.cache import SOURCE_ROOT
from stealthlab.engine.level.file import load_level
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.sources import open_source
from stealthlab.sandbox.window.jobs import file_sync
from stealthlab.sandbox.window.state import Dialog
from tests import scenes
from tests.sandbox.driver import key_events, level_path

QUIT = pygame.Event(pygame.QUIT)
THEIRS = scenes.room(name="Theirs")


@pytest.fixture(autouse=True)
def _files_are_looked_at_every_frame(monkeypatch):
    monkeypatch.setattr(file_sync, "LOOK_EVERY", 0)


@pytest.fixture
def path(tmp_path):
    return level_path(tmp_path, scenes.room())


@pytest.fixture
def edited(open_window, path):
    """With one pack that is not saved."""
    return with_a_pack(open_window(path).settle())


@pytest.fixture
def crash(monkeypatch):
    """Later windows find the files of the open ones as a crash would leave them: with no locks."""

    def leave_files():
        state = os.environ["STEALTHLAB_STATE"]
        monkeypatch.setenv("STEALTHLAB_STATE", shutil.copytree(state, f"{state}-after"))

    return leave_files


def with_a_pack(driver, place=(5, 1)):
    driver.press("E", "H")
    driver.click_at(driver.pixel_of(*place))
    return driver


def packs(driver):
    return len(driver.state.live.document.draft.level.health_packs)


def saved_packs(path):
    return len(load_level(path).level.health_packs)


def answer(driver, words):
    driver.click(next(label for label in driver.state.prompt.answers if label.startswith(words)))


@pytest.mark.parametrize(
    ("words", "running", "saved"), [("Save", False, 1), ("Discard", False, 0), ("Cancel", True, 0)]
)
def test_closing_asks(edited, open_window, path, crash, words, running, saved):
    edited.send(QUIT)
    edited.send(QUIT)
    answer(edited, words)
    assert (edited.window.running, saved_packs(path)) == (running, saved)
    crash()
    assert bool(open_window(path).state.prompt) == running


def test_opening_another_level_asks_even_of_edits_made_while_it_is_read(open_window, path):
    driver = open_window(path).settle()
    driver.press("E")
    driver.state.open("garden")
    driver.state.mode.editor.add("health_packs", {"at": (5, 1)})
    answer(driver.settle(), "Save")
    assert (saved_packs(path), driver.state.live.source.name) == (1, "garden")


def test_a_level_with_a_mistake_is_neither_saved_nor_closed(edited, path):
    edited.press("/", "/", "/")  # no snapping
    edited.click_at(edited.pixel_of(-0.1, 2))
    edited.send(QUIT)
    answer(edited, "Save")
    assert (edited.window.running, edited.state.dialog, saved_packs(path)) == (True, Dialog.ERROR, 0)


@pytest.mark.parametrize("events", [key_events("Ctrl+S"), [QUIT, *key_events("Enter")]])
def test_what_is_being_typed_is_saved_too(open_window, path, events):
    driver = open_window(path).settle()
    driver.press("E")
    driver.click("field-name")
    driver.press(*"AB")
    driver.send(*events)
    assert load_level(path).level.name == "ab"


def test_a_reload_closes_a_field_that_may_now_be_of_something_else(edited, tmp_path):
    edited.press("Ctrl+S")
    edited.click("field-heal")
    edited.press("5")
    level_path(tmp_path, THEIRS)
    edited.settle().press("Enter")
    assert not edited.state.live.document.is_dirty


def test_work_is_offered_back_until_it_is_saved(edited, open_window, path, crash):
    crash()
    open_window(path).settle().press("Esc")
    crash()
    third = open_window(path).settle()
    third.press("Enter", "Ctrl+S")
    assert saved_packs(path) == 1
    crash()
    assert not open_window(path).state.prompt


def test_recovered_work_does_not_silently_replace_a_newer_file(edited, open_window, path, tmp_path, crash):
    crash()
    level_path(tmp_path, THEIRS)
    second = open_window(path).settle()
    assert "changed since" in second.state.prompt.text
    second.press("Enter", "Ctrl+S")
    answer(second, "Save mine as a copy")
    assert (load_level(path).level.name, saved_packs(tmp_path / "level-2.toml")) == ("Theirs", 1)


def test_one_window_does_not_drop_the_autosave_of_another(open_window, path, crash):
    first, second = (open_window(path).settle() for _ in range(2))
    with_a_pack(first)
    with_a_pack(second, (6, 1)).press("Ctrl+Z")
    crash()
    assert open_window(path).state.prompt


def test_the_work_of_a_window_that_is_open_is_neither_offered_nor_dropped(edited, open_window, path, crash):
    assert not open_window(path).state.prompt
    before = path.read_bytes()
    path.write_text(edited.state.live.document.draft.text, "utf-8")  # so that its autosave looks needless
    open_window(path)
    path.write_bytes(before)
    crash()
    assert open_window(path).state.prompt


def test_work_is_offered_to_one_window_at_a_time_and_leaves_nothing_once_discarded(edited, open_window, path, crash):
    crash()
    first = open_window(path).settle()
    assert not Document(open_source(str(path))).unsaved_work()
    answer(first, "Discard")
    assert not list(Path(os.environ["STEALTHLAB_STATE"]).glob("unsaved/*"))


EDITING = """
import sys
from stealthlab.engine.level.draft import Put
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.sources import open_source

document = Document(open_source(sys.argv[1]))
document.commit(document.draft.changed([Put(("name",), "Unsaved")]))
print(flush=True)
input()
"""


def test_the_work_of_another_process_is_offered_only_once_it_has_died(open_window, path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", EDITING, path], cwd=SOURCE_ROOT, **pipes) as other:
        other.stdout.readline()
        assert not open_window(path).state.prompt
        other.kill()
    second = open_window(path).settle()
    answer(second, "Bring")
    assert second.state.live.document.draft.level.name == "Unsaved"


def test_a_damaged_autosave_is_passed_over(edited, open_window, path, crash):
    crash()
    (spare,) = Path(os.environ["STEALTHLAB_STATE"]).glob("unsaved/*.json")
    spare.write_bytes(spare.read_bytes()[:30])
    assert not open_window(path).state.prompt


def test_a_changed_file_reloads_and_a_broken_one_leaves_the_last_good_level(open_window, path, tmp_path):
    driver = open_window(path).settle()
    level_path(tmp_path, THEIRS)
    assert driver.settle().state.live.results.analysis.level.name == "Theirs"
    path.write_text("size = [")
    assert "not valid TOML" in driver.settle().state.file_sync.broken
    assert (driver.state.live.level.name, driver.state.notice) == ("Theirs", "")
    with_a_pack(driver).press("Ctrl+S")
    assert driver.state.prompt and path.read_text() == "size = ["


def test_when_both_changed_loading_the_file_can_be_undone(edited, tmp_path):
    level_path(tmp_path, THEIRS)
    edited.settle().click_at((5, 400))  # a stray click is no answer
    answer(edited, "Load")
    assert (edited.state.live.level.name, packs(edited)) == ("Theirs", 0)
    edited.press("Ctrl+Z")
    assert packs(edited) == 1


def test_when_both_changed_only_an_answer_lets_a_save_replace_the_file(edited, path, tmp_path):
    level_path(tmp_path, THEIRS)
    edited.settle().press("Esc", "Ctrl+S")
    assert saved_packs(path) == 0
    answer(edited, "Overwrite")
    assert saved_packs(path) == 1


def test_keeping_mine_covers_only_the_change_that_was_asked_about(edited, path, tmp_path):
    level_path(tmp_path, THEIRS)
    answer(edited.settle(), "Keep")
    level_path(tmp_path, scenes.room(name="Theirs again"))
    edited.press("Ctrl+S")
    assert edited.state.prompt and (packs(edited), saved_packs(path)) == (1, 0)


def test_a_read_only_file_stays_and_a_copy_is_offered(edited, path, tmp_path):
    path.chmod(0o444)
    edited.press("Ctrl+S", "Enter")
    assert (saved_packs(path), saved_packs(tmp_path / "level-2.toml")) == (0, 1)


def test_a_save_that_fails_leaves_the_file_whole_and_the_work_unsaved(edited, path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    edited.send(QUIT)
    answer(edited, "Save")
    assert "No space" in edited.state.prompt.text
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])
    assert edited.window.running and edited.state.live.document.is_dirty


def test_a_bundled_level_saves_as_a_copy_that_replaces_nothing(open_window, tmp_path):
    bundled = assets.bundled_levels()["boss-no-pack"]
    before, driver = bundled.read_bytes(), with_a_pack(open_window("boss-no-pack").settle(), (8, 8))
    (tmp_path / "boss-no-pack.toml").write_text("someone's own")
    driver.press("Ctrl+S")
    with_a_pack(driver, (9, 8)).press("Ctrl+S")
    assert (bundled.read_bytes(), (tmp_path / "boss-no-pack.toml").read_text()) == (before, "someone's own")
    assert saved_packs(tmp_path / "boss-no-pack-2.toml") == 2
