"""Keeping the open level and its file in step, without ever losing either side's work unasked."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from stealthlab.engine.errors import InputError
from stealthlab.sandbox.editor.autosave import Leftover
from stealthlab.sandbox.editor.document import ChangedOnDiskError, Document, UnwritableError
from stealthlab.sandbox.sources import Source, open_source
from stealthlab.sandbox.window.jobs.job import JobHost, Prompt
from stealthlab.sandbox.window.jobs.threads import in_background

LOOK_EVERY = 0.2  # s between looks at the files
NO_LEVEL = "This map makes no level yet. The side panel says what it needs."
Stamps = tuple[tuple[int, int] | None, ...]


def _stamps(files: tuple[Path, ...]) -> Stamps:
    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return tuple(map(stamp, files))


def _watched(source: Source) -> tuple[Path, ...]:
    return () if source.results else source.survey.watched if source.survey else source.files


class FileSync:
    def __init__(self, host: JobHost, document: Document, source: Source) -> None:
        self.host, self.document = host, document
        self.broken = source.fault  # why the file, as it now is, does not load
        self.latest: Source | None = source  # that was read, though it may be a map that makes no level
        self.has_level = not source.fault
        self._reading: Future[Source] | None = None
        self._target = source.survey.target if source.survey else str(source.files[0]) if source.files else ""
        self._watch(_watched(source))
        if self.document.is_behind_file:  # it changed between being read and being watched
            self.read_again()
        if self.has_level and (leftover := self.document.unsaved_work()):
            self._offer(leftover)

    def _offer(self, leftover: Leftover) -> None:
        def recover() -> None:
            self.document.recover(leftover)
            self.host.start_editing()

        text = f"An earlier window on {self.document.name} ended with changes that were never saved."
        text += " The file has changed since." * self.document.is_older_than_file(leftover)
        answers = {"Bring them back": recover, "Discard them": leftover.drop}
        self.host.put(Prompt("Unsaved work", text, answers), escape=recover)

    def _watch(self, files: tuple[Path, ...]) -> None:
        self._files, self._seen, self._next_look = files, _stamps(files), 0.0

    def read_again(self) -> None:
        self._seen, self._next_look = (), 0.0

    def files_changed(self) -> bool:
        """A file that is gone may be in the middle of being saved, so that is no change yet."""
        if self._reading or self.host.prompt or time.monotonic() < self._next_look:
            return False
        stamps = _stamps(self._files)
        changed = bool(stamps) and stamps[0] is not None and stamps != self._seen
        self._next_look = 0.0 if changed else time.monotonic() + LOOK_EVERY
        return changed

    def update(self) -> None:
        if self.files_changed():
            self._seen = _stamps(self._files)
            self._reading = in_background(partial(open_source, self._target, any_map=True))
        if not (self._reading and self._reading.done()) or self.host.prompt:
            return
        reading, self._reading = self._reading, None
        try:
            source = reading.result()
        except InputError as error:
            self.broken = str(error)
            self.host.tell("")  # a notice would cover it
            return
        self.broken, self.latest = source.fault, source
        if _watched(source) != self._files:
            self._watch(_watched(source))
        if source.fault or not self.has_level:  # the window opens a map's first level as it does any other
            return
        text, document = source.level_file.text, self.document
        if text == document.saved.text.replace("\r\n", "\n"):
            if source.level_file.content != document.content_read:  # only its spelling differs
                document.reload(source, keep_edits=document.is_dirty)
        elif not document.is_dirty or text == document.draft.text.replace("\r\n", "\n"):
            self._reload(source)
        else:
            text = f"{self._files[0]} was changed by another program, and you have unsaved changes here."
            keep = partial(self.document.reload, source, keep_edits=True)
            answers = {
                "Load the file; undo brings mine back": partial(self._reload, source),
                "Keep mine; saving replaces the file": keep,
            }
            self.host.put(Prompt("Both have changed", text, answers))

    def _reload(self, source: Source) -> None:
        self.host.stop_editing()
        self.document.reload(source)
        self.host.tell(f"Reloaded {self._files[0].name}")

    def save(self, then: Callable[[], object] = lambda: None, as_copy: bool = False, overwrite: bool = False) -> None:
        if not self.has_level:
            self.host.tell(NO_LEVEL)
            return
        if self.document.is_trying_out:
            self.host.stop_editing()
        try:
            path = self.document.save(as_copy, overwrite)
        except ChangedOnDiskError:
            text = f"{self.document.path} was changed by another program since it was read."
            answers = {
                "Save mine as a copy": partial(self.save, then, as_copy=True),
                "Overwrite it": partial(self.save, then, overwrite=True),
                "Cancel": lambda: None,
            }
            self.host.put(Prompt("Both have changed", text, answers))
        except UnwritableError as error:
            answers = {
                "Save a copy in the working folder": partial(self.save, then, as_copy=True),
                "Cancel": lambda: None,
            }
            self.host.put(Prompt("It was not saved", str(error), answers))
        except InputError as error:
            self.host.complain(error)
        else:
            self.broken, self._reading, self.latest, self._target = "", None, None, str(path)
            self._watch((path,))
            self.host.tell(f"Saved {path}")
            then()

    def leave(self, then: Callable[[], object]) -> None:
        """Go on, once any unsaved work has been saved or given up."""

        def discard() -> None:
            self.document.commit(self.document.saved)
            then()

        self.host.stop_editing()
        if not self.document.is_dirty:
            then()
            return
        answers = {"Save": partial(self.save, then), "Discard": discard, "Cancel": lambda: None}
        self.host.put(Prompt("Unsaved work", f"Save the changes to {self.document.name}?", answers))
