"""Autosaves of unsaved work, to offer back after a crash. Each window holds a lock on its own while it is open."""

import contextlib
import hashlib
import json
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Draft
from stealthlab.engine.locks import FileLock
from stealthlab.sandbox.files import state_folder, write_file


class Leftover(NamedTuple):
    path: Path
    draft: Draft
    base: str  # the digest of the file that it was edited from
    lock: FileLock  # held, so that no other window offers it too

    def drop(self) -> None:
        _remove(self.path, self.lock)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Autosave:
    def __init__(self, level_path: Path) -> None:
        folder = state_folder() / "unsaved"
        self._level = digest(bytes(level_path))
        self._path = folder / f"{self._level}-{secrets.token_hex(4)}.json"
        self._lock = _lock_of(self._path)

    def keep(self, draft: Draft, base: str) -> bool:
        """Whether it could. Editing goes on either way."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            write_file(self._path, json.dumps({"base": base, "text": draft.text}).encode())
        except (OSError, InputError):
            return False
        return True

    def drop(self) -> None:
        _remove(self._path, self._lock)

    def leftovers(self) -> Iterator[Leftover]:
        """What windows that are gone neither saved nor discarded on this level, the newest first."""
        others = set(self._path.parent.glob(f"{self._level}-*.json")) - {self._path}
        for path in sorted(others, key=_changed_at, reverse=True):
            if (lock := _lock_of(path)).acquire():
                if leftover := _read(path, lock):
                    yield leftover
                else:
                    lock.release()


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"))


def _changed_at(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def _read(path: Path, lock: FileLock) -> Leftover | None:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # a damaged one
        kept = json.loads(path.read_bytes())
        if (draft := Draft(kept["text"])).level:
            return Leftover(path, draft, kept["base"], lock)
    return None


def _remove(path: Path, lock: FileLock) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
    lock.release()
