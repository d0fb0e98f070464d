"""A results folder never loses a file that is not ours, and is never left half written."""

import errno
import signal
import threading
import time
from pathlib import Path

import pytest

from engine.errors import InputError
from planner.results.folder import MANIFEST, check_folder, write_folder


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
def test_an_interrupt_during_the_swap_lets_it_finish(tmp_path, monkeypatch, at):
    def interrupted(path, target):
        if path.name == at:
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
