"""A file is written beside its place, so it gets the permissions that any new file there would."""

import os
import stat
import sys

import pytest

from stealthlab.engine.atomic import ABANDONED_AFTER, replace_file, temporary_path
from stealthlab.engine.jit.cache import SOURCE_ROOT


def test_the_product_does_not_use_tempfile():
    sources = [path for package in ("engine", "planner", "sandbox") for path in (SOURCE_ROOT / package).rglob("*.py")]
    users = [path for path in sources if any(f"{w} tempfile" in path.read_text("utf-8") for w in ("import", "from"))]
    assert sources and not users


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    (usual := tmp_path / "usual").touch()
    replace_file(path := tmp_path / "file", b"1")
    assert path.stat().st_mode == usual.stat().st_mode
    path.chmod(0o640)
    replace_file(path, b"2")
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"2", 0o640)


def test_a_folder_that_refuses_is_asked_once(tmp_path, monkeypatch):
    def refuse(path, mode):
        asked.append((path.parent, mode))
        raise PermissionError

    asked = []
    with monkeypatch.context() as patch, pytest.raises(PermissionError):
        patch.setattr(type(tmp_path), "open", refuse)
        replace_file(tmp_path / "file", b"1")
    assert asked == [(tmp_path, "xb")]


def test_only_what_a_killed_run_left_long_ago_is_cleared(tmp_path):
    old, recent, theirs = temporary_path(tmp_path), temporary_path(tmp_path), tmp_path / ".stealthlab-notes"
    for path in (old, recent, theirs):
        path.touch()
    for path in (old, theirs):
        os.utime(path, (0, path.stat().st_mtime - 2 * ABANDONED_AFTER))
    replace_file(tmp_path / "file", b"1")
    assert set(tmp_path.iterdir()) == {recent, theirs, tmp_path / "file"}
