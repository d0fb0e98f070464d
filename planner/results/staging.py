"""Replacing several files of a folder, all or none. The old ones are set aside until every new one is in place."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from stealthlab.engine.atomic import TEMPORARY, replace_file, temporary_path
from stealthlab.engine.errors import InputError
from stealthlab.engine.locks import FileLock


def hash_of(path: Path) -> str | None:
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file():
        return "not a file that stealthlab writes"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "; if another program has it open, close it there" * (
            isinstance(error, PermissionError) and not os.path.isdir(path) and os.path.lexists(path)  # noqa: PTH112
        )
        raise InputError(f"{path}: cannot be written: {error.strerror}{hint}") from None


class Staging:
    """A hidden folder inside the one that is being written, locked for as long as its run lives."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder, self.lock = path, path.parent, FileLock(path / "lock")
        self.new, self.old = path / "new", path / "old"
        self._journal = path / "journal.json"  # the hash of each new file, for as long as the swap is unfinished

    def write(self, name: str, pieces: Iterable[bytes]) -> None:
        with writing(self.folder / name), (self.new / name).open("xb") as file:
            file.writelines(pieces)

    def claim_folder(self) -> None:
        """Each run says so before it looks for others, so two cannot both go on."""
        self.old.mkdir()
        if any(other.old.exists() for other in recover(self.folder, but=self.path)):
            raise InputError(f"{self.folder}: another run is saving its results here")

    def swap(self, names: list[str]) -> None:
        """The last name is the first to go and the last to arrive, so that it never stands among a mixture."""
        replace_file(self._journal, json.dumps({name: hash_of(self.new / name) for name in names}).encode())
        for name in reversed(names):
            with writing(self.folder / name), suppress(FileNotFoundError):
                (self.folder / name).replace(self.old / name)
        for name in names:
            with writing(self.folder / name):
                (self.new / name).replace(self.folder / name)

    def commit(self) -> None:
        self._journal.unlink()

    def close(self) -> None:
        """Undo a swap that was not committed. If that fails, the old files stay here for the next run to put back."""
        try:
            self._roll_back()
        finally:
            self.lock.release()
        shutil.rmtree(self.path, ignore_errors=True)

    def _roll_back(self) -> None:
        if not self._journal.exists():
            return
        hashes = {Path(name).name: digest for name, digest in json.loads(self._journal.read_bytes()).items()}
        for name in reversed(hashes):
            with suppress(PermissionError):  # it is held by another program, and so was never replaced
                if hash_of(self.folder / name) == hashes[name]:
                    (self.folder / name).unlink()
        for name in hashes:
            if (self.old / name).exists() and hash_of(self.folder / name) in (None, hashes[name]):
                (self.old / name).replace(self.folder / name)
        self._journal.unlink()


@contextmanager
def staging_in(folder: Path) -> Iterator[Staging]:
    staging = Staging(temporary_path(folder))
    with writing(folder):
        try:
            staging.new.mkdir(parents=True)
            staging.lock.acquire()
            yield staging
        finally:
            staging.close()


def recover(folder: Path, but: Path | None = None) -> list[Staging]:
    """Undo and clear what killed runs left. Returns the staging of those that are still going."""
    going = []
    for path in folder.glob(TEMPORARY):
        if path != but and path.is_dir() and not path.is_symlink():
            if (staging := Staging(path)).lock.acquire():
                with suppress(ValueError, AttributeError):  # a damaged journal tells nothing, so all is left
                    staging.close()
            else:
                going.append(staging)
    return going
