"""A level being edited: its history, its file, and an autosave in case of a crash."""

import os
from itertools import count
from pathlib import Path

from stealthlab import assets
from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Draft, Put
from stealthlab.sandbox.editor.autosave import Autosave, Leftover, digest
from stealthlab.sandbox.files import is_read_only, write_file
from stealthlab.sandbox.sources import Source

CODECS = ("utf-8", "utf-16-le", "utf-16-be", "cp1252")
BOM = "\ufeff"


class ChangedOnDiskError(Exception):
    """The file is not as it was when it was last read or saved."""


class UnwritableError(InputError):
    """The level's own file cannot be replaced, though a copy might be saved."""


class Document:
    def __init__(self, source: Source) -> None:
        self.name, self.origin = source.name, Path(source.level_file.source).resolve()
        is_ours = not (source.results or source.imported or self.origin.is_relative_to(assets.FOLDER))
        self.path = self.origin if is_ours else None  # None until a copy has been saved
        self._past: list[str] = []
        self._future: list[str] = []
        self._autosave = Autosave(self.origin)
        self._take(source)
        self.draft = self._settled = self.saved

    def _take(self, source: Source) -> None:
        """Note how the file is spelt, so that a save changes only what was edited."""
        self.content_read, text = source.level_file.content if self.path else b"", source.level_file.text
        self._codec, self._bom = CODECS[0], ""
        for codec in CODECS:
            raw = self.content_read.decode(codec, "replace")
            if raw.removeprefix(BOM).replace("\r\n", "\n") == text:
                self._codec, self._bom, text = codec, BOM * raw.startswith(BOM), raw.removeprefix(BOM)
                break
        self.saved = Draft(text)
        self._base = digest(self.content_read)  # of the file that the edits began from

    @property
    def is_dirty(self) -> bool:
        return self.draft != self.saved

    @property
    def settled(self) -> Draft:
        """The draft, or in the middle of a drag the one from before it."""
        return self._settled

    @property
    def is_trying_out(self) -> bool:
        return self.draft != self._settled

    @property
    def content(self) -> bytes:
        if self.content_read and not self.is_dirty:
            return self.content_read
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
        if self.is_dirty:
            self._autosave.keep(draft, self._base)
        else:
            self._autosave.drop()

    def unsaved_work(self) -> Leftover | None:
        """What was being edited when a window on this level last ended without saving or discarding it."""
        for leftover in self._autosave.leftovers():
            if leftover.draft != self.saved:
                return leftover
            leftover.drop()
        return None

    def is_older_than_file(self, leftover: Leftover) -> bool:
        return leftover.base != digest(self.content_read)

    def recover(self, leftover: Leftover) -> None:
        """If the file has changed since, a save will ask before replacing it."""
        self._base = leftover.base
        self.commit(leftover.draft)
        if self._autosave.keep(self.draft, self._base):
            leftover.drop()

    @property
    def is_behind_file(self) -> bool:
        """Whether a save would replace something that was never read."""
        try:
            content = self.path.read_bytes() if self.path else b""
        except FileNotFoundError:
            return False
        except OSError:
            return True
        return digest(content) != (self._base if self.is_dirty else digest(self.content_read))

    def reload(self, source: Source, keep_edits: bool = False) -> None:
        """Take the file as it now is. Undo brings back what was here before."""
        self.abandon()
        self._take(source)
        if not keep_edits:
            self.commit(self.saved)
        self._settle(self.draft)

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
        elif not overwrite and self.is_behind_file:
            raise ChangedOnDiskError
        try:
            if is_read_only(path):
                raise InputError(f"{path}: is read-only")
            write_file(path, content := self.content)
        except InputError as error:
            self.draft = draft
            raise UnwritableError(str(error)) if path == self.path else error from None
        self._autosave.drop()
        self.path = self.origin = path
        self.saved, self.content_read, self._base, self._autosave = self.draft, content, digest(content), Autosave(path)
        self.commit()
        return path
