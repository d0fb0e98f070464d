"""Spare copies of unsaved work, to offer back after a crash. Each window has its own, so none can spoil another's."""

import contextlib
import hashlib
import json
import os
import secrets
from pathlib import Path
from typing import NamedTuple

import platformdirs

from engine.errors import InputError
from engine.level.draft import Draft
from sandbox.files import write_file

STATE_VARIABLE = "STEALTHLAB_STATE"


class Leftover(NamedTuple):
    path: Path
    draft: Draft
    base: str  # the digest of the file that it was edited from

    def drop(self) -> None:
        _remove(self.path)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Spare:
    def __init__(self, level_path: Path) -> None:
        folder = Path(os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("stealthlab")) / "unsaved"
        self._level = digest(bytes(level_path))
        self._path = folder / f"{self._level}-{secrets.token_hex(4)}.json"

    def keep(self, draft: Draft, base: str) -> bool:
        """Whether it could. Editing goes on either way."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_file(self._path, json.dumps({"base": base, "text": draft.text}).encode())
        except (OSError, InputError):
            return False
        return True

    def drop(self) -> None:
        _remove(self._path)

    def leftovers(self) -> list[Leftover]:
        """What other windows on this level have neither saved nor discarded, the newest first."""
        found = []
        for path in set(self._path.parent.glob(f"{self._level}-*.json")) - {self._path}:
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):  # a damaged one
                kept = json.loads(path.read_bytes())
                if (draft := Draft(kept["text"])).level:
                    found.append((path.stat().st_mtime_ns, Leftover(path, draft, kept["base"])))
        return [leftover for _, leftover in sorted(found, reverse=True)]


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()
