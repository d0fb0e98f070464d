"""A level being edited: its history, its file, and a spare copy in case of a crash."""

import contextlib
import hashlib
import os
from itertools import count
from pathlib import Path

import platformdirs
from pydantic import ValidationError

import assets
from engine.errors import InputError
from engine.level.draft import Draft, Put
from sandbox.files import write_file
from sandbox.sources import Source

STATE_VARIABLE = "STEALTHLAB_STATE"
CODECS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252")
BOM = "\ufeff"


class ChangedOnDiskError(Exception):
    """The file is not as it was when it was last read or saved."""


class Document:
    def __init__(self, source: Source) -> None:
        self.name, self.origin = source.name, Path(source.level_file.source).resolve()
        is_ours = not (source.results or source.imported or self.origin.is_relative_to(assets.FOLDER))
        self.path = self.origin if is_ours else None  # None until a copy has been saved
        self._past: list[str] = []
        self._future: list[str] = []
        self._take(source)
        self.draft = self._settled = self.saved

    def _take(self, source: Source) -> None:
        """Note how the file is spelt, so that a save changes only what was edited."""
        self._content, text = source.level_file.content if self.path else b"", source.level_file.text
        self._codec, self._bom = CODECS[0], ""
        for codec in CODECS:
            raw = self._content.decode(codec, "replace")
            if raw.removeprefix(BOM).replace("\r\n", "\n") == text:
                self._codec, self._bom, text = codec, BOM * raw.startswith(BOM), raw.removeprefix(BOM)
                break
        self.saved = Draft(text)

    @property
    def is_dirty(self) -> bool:
        return self.draft != self.saved

    @property
    def is_trying_out(self) -> bool:
        return self.draft != self._settled

    @property
    def content(self) -> bytes:
        try:
            return (self._bom + self.draft.text).encode(self._codec)
        except UnicodeEncodeError:  # a name that cp1252 cannot spell
            return self.draft.text.encode()

    def try_out(self, draft: Draft) -> None:
        """Show a draft in the middle of a drag. It is one step of the history only once it is committed."""
        self.draft = draft

    def abandon(self) -> None:
        self.draft = self._settled

    def commit(self, draft: Draft | None = None) -> None:
        self.draft = draft or self.draft
        if self.draft != self._settled:
            self._past.append(self._settled.text)
            self._future.clear()
            self._settle(self.draft)

    def undo(self) -> bool:
        return self._travel(self._past, self._future)

    def redo(self) -> bool:
        return self._travel(self._future, self._past)

    def _travel(self, source: list[str], target: list[str]) -> bool:
        self.abandon()
        if not source:
            return False
        target.append(self.draft.text)
        self._settle(Draft(source.pop()))
        return True

    def _settle(self, draft: Draft) -> None:
        self.draft = self._settled = draft
        with contextlib.suppress(OSError, InputError):  # editing goes on without a spare copy
            if self.is_dirty:
                self._spare.parent.mkdir(parents=True, exist_ok=True)
                write_file(self._spare, draft.text.encode())
            else:
                self.drop_spare()

    @property
    def _spare(self) -> Path:
        folder = Path(os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("stealthlab"))
        return folder / "unsaved" / f"{hashlib.sha256(bytes(self.path or self.origin)).hexdigest()[:16]}.toml"

    def drop_spare(self) -> None:
        with contextlib.suppress(OSError):
            self._spare.unlink()

    def unsaved_work(self) -> Draft | None:
        """What was being edited when a window on this level last ended without saving or discarding it."""
        with contextlib.suppress(OSError, ValueError, ValidationError):
            draft = Draft(self._spare.read_bytes().decode())
            return draft if draft != self.saved and draft.level else None
        return None

    def reload(self, source: Source, keep_edits: bool = False) -> None:
        """Take the file as it now is. Undo brings back what was here before."""
        self.abandon()
        self._take(source)
        if keep_edits:
            self._settle(self.draft)
        else:
            self.commit(self.saved)
            self.drop_spare()

    def save(self, as_copy: bool = False, overwrite: bool = False) -> Path:
        """A level that is not the person's own file goes to a new one, in the working folder."""
        self.abandon()
        if errors := self.draft.faults[0]:  # the file would not open again
            raise InputError(
                "Mend this before saving:\n" + "\n".join(f"{error.key}: {error.cause}" for error in errors)
            )
        path, draft = self.path, self.draft
        if path is None or as_copy:
            names = (f"{self.name}{f'-{number}' * (number > 1)}.toml" for number in count(1))
            path = next(Path(name).resolve() for name in names if not os.path.lexists(name))
            if (background := draft.level.background) and path.parent != self.origin.parent:
                self.draft = draft.changed([Put(("background", "image"), str(self.origin.parent / background.image))])
        elif not overwrite and _content_of(path) not in (None, self._content):
            raise ChangedOnDiskError
        try:
            write_file(path, content := self.content)
        except InputError:
            self.draft = draft
            raise
        self.drop_spare()
        self.path = self.origin = path
        self.saved, self._content = self.draft, content
        self.commit()
        return path


def _content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None
