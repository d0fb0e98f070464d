"""A results folder never loses a file that is not ours, and is never left half written."""

import errno
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import locket
import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.jit.cache import SOURCE_ROOT
from stealthlab.planner.results.folder import MANIFEST, Contents, check_folder, write_folder, write_folders
from stealthlab.planner.results.staging import staging_in


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir() if path.name != MANIFEST}


def write(folder, content):
    write_folder(folder, {"a": [content], "b": [content]}, {})


def test_our_own_files_are_replaced_and_others_are_left(tmp_path):
    folder = tmp_path / "new/results"
    write(folder, b"1")
    (folder / "notes").write_bytes(b"mine")
    for content in (b"2", b"2", b"3"):
        write(folder, content)
    assert contents(folder) == {"a": b"3", "b": b"3", "notes": b"mine"}


@pytest.mark.parametrize("earlier_run", [False, True], ids=["foreign", "edited"])
def test_a_file_that_we_did_not_write_stops_the_whole_run(tmp_path, earlier_run):
    if earlier_run:
        write(tmp_path, b"1")
    (tmp_path / "b").write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match="b: stealthlab did not write this"):
        write(tmp_path, b"2")
    assert contents(tmp_path) == before


def test_a_file_that_appears_while_we_write_is_kept_too(tmp_path):
    def pieces():
        (tmp_path / "a").write_bytes(b"mine")
        yield b"1"

    with pytest.raises(InputError, match="a: stealthlab did not write this"):
        write_folder(tmp_path, {"a": pieces()}, {})
    assert contents(tmp_path) == {"a": b"mine"}


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("elsewhere")], ids=["folder", "link"])
def test_a_folder_or_a_link_in_the_way_is_refused(tmp_path, make):
    make(tmp_path / "a")
    with pytest.raises(InputError, match="a: stealthlab did not write this"):
        write(tmp_path, b"1")


def test_a_file_that_already_holds_what_is_due_stays_its_owners(tmp_path):
    (tmp_path / "a").write_bytes(b"level")
    write_folder(tmp_path, {"a": [b"level"]}, {"a": b"level"})
    with pytest.raises(InputError, match="a: stealthlab did not write this"):
        write_folder(tmp_path, {"a": [b"other"]}, {"a": b"other"})


@pytest.mark.parametrize("manifest", [b"", b"[1]", b'{"a": 3}', b"\xff"])
def test_a_damaged_manifest_vouches_for_nothing(tmp_path, manifest):
    write(tmp_path, b"1")
    (tmp_path / MANIFEST).write_bytes(manifest)
    with pytest.raises(InputError, match="did not write this"):
        write(tmp_path, b"2")


@pytest.mark.parametrize("folder", ["file", "file/results"])
def test_a_file_cannot_be_the_folder(tmp_path, folder):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file: is a file"):
        check_folder(tmp_path / folder, ["a"], {})


@pytest.mark.parametrize(
    ("error", "raised"), [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "disk full"), InputError)]
)
def test_an_interrupt_or_a_full_disk_leaves_earlier_results_whole(tmp_path, error, raised):
    def pieces():
        yield b"2"
        raise error

    write(tmp_path, b"1")
    with pytest.raises(raised):
        write_folder(tmp_path, {"a": [b"2"], "b": pieces()}, {})
    assert contents(tmp_path) == {"a": b"1", "b": b"1"}


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize("at", [MANIFEST, "b"])
@pytest.mark.parametrize("is_arriving", [False, True])
def test_an_interrupt_during_the_swap_lets_it_finish(tmp_path, monkeypatch, at, is_arriving):
    def interrupted(path, target):
        if (target if is_arriving else path) == tmp_path / at:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.05)
        return replace(path, target)

    write(tmp_path, b"1")
    replace, handler = Path.replace, signal.signal(signal.SIGINT, signal.default_int_handler)
    monkeypatch.setattr(Path, "replace", interrupted)
    try:
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path, b"2")
    finally:
        signal.signal(signal.SIGINT, handler)
    assert contents(tmp_path) == {"a": b"2", "b": b"2"}


def everything(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def hold_open(monkeypatch, held):
    """As Windows does for a spreadsheet's file: it can be read, but neither moved nor replaced."""

    def refusing(path, target):
        if held in (path, target):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(path, target)

    replace = Path.replace
    monkeypatch.setattr(Path, "replace", refusing)


@pytest.mark.parametrize("name", [MANIFEST, "a", "b"])
def test_a_file_that_cannot_be_replaced_is_named_and_the_old_results_stay_whole(tmp_path, monkeypatch, name):
    write(tmp_path, b"1")
    before = everything(tmp_path)
    hold_open(monkeypatch, tmp_path / name)
    with pytest.raises(InputError, match=f"{name}: cannot be written: Access is denied; if another program has it"):
        write_folder(tmp_path, {"new": [b"2"], "a": [b"2"], "b": [b"2"]}, {})
    assert everything(tmp_path) == before


def test_a_file_that_is_held_open_is_refused_before_any_work(tmp_path, monkeypatch):
    def refusing(path, mode="r", *rest, **keys):
        if path.name == "b" and "+" in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opening(path, mode, *rest, **keys)

    write(tmp_path, b"1")
    opening = Path.open
    monkeypatch.setattr(Path, "open", refusing)
    with pytest.raises(InputError, match="b: cannot be written"):
        check_folder(tmp_path, ["a", "b"], {})


def test_several_folders_are_replaced_all_or_none(tmp_path, monkeypatch):
    def write_both(content):
        write_folders([Contents(folder, {"a": [content]}, {}) for folder in (tmp_path / "inner", tmp_path)])

    write_both(b"1")
    before = everything(tmp_path)
    hold_open(monkeypatch, tmp_path / "a")
    with pytest.raises(InputError, match="a: cannot be written"):
        write_both(b"2")
    assert everything(tmp_path) == before


KILLED = """
import itertools, os, pathlib, sys
from stealthlab.planner.results.folder import write_folder

def dying(path, target, replace=pathlib.Path.replace, moves=itertools.count()):
    return os._exit(9) if next(moves) == int(sys.argv[2]) else replace(path, target)

pathlib.Path.replace = dying
write_folder(pathlib.Path(sys.argv[1]), {"new": [b"2"], "a": [b"2"], "b": [b"2"]}, {})
"""


@pytest.mark.parametrize("moves", range(9))  # the journal, then four files out and four in
def test_a_run_killed_at_any_step_is_undone_and_its_scraps_are_cleared(tmp_path, moves):
    write(tmp_path, b"1")
    before = everything(tmp_path)
    assert subprocess.run([sys.executable, "-c", KILLED, tmp_path, str(moves)], cwd=SOURCE_ROOT).returncode == 9
    assert everything(tmp_path) != before
    check_folder(tmp_path, ["a", "b"], {})
    assert everything(tmp_path) == before


def test_the_files_of_a_run_that_is_still_going_are_no_scraps(tmp_path):
    def pieces():
        write(tmp_path, b"1")
        yield b"2"

    write_folder(tmp_path, {"a": [b"2"], "b": pieces()}, {})
    assert contents(tmp_path) == {"a": b"2", "b": b"2"}


def test_two_runs_do_not_swap_at_once(tmp_path):
    write(tmp_path, b"1")
    with staging_in(tmp_path) as other, pytest.raises(InputError, match="another run is saving"):
        other.claim_folder()
        write(tmp_path, b"2")
    assert contents(tmp_path) == {"a": b"1", "b": b"1"}


def test_a_drive_without_locks_takes_results(tmp_path, monkeypatch):
    def no_locks(*arguments, **keys):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(locket, "lock_file", no_locks)
    for content in (b"1", b"2"):
        write(tmp_path, content)
    assert contents(tmp_path) == {"a": b"2", "b": b"2"}
