"""A folder that stealthlab writes to: all of a run's files arrive together, and nobody else's are touched."""

import hashlib
import json
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from engine.errors import InputError

MANIFEST = ".stealthlab.json"  # each file written here, with the hashes that it may have


def check_folder(folder: Path, names: Iterable[str], known: Mapping[str, bytes]) -> None:
    """Refuse a folder that cannot be written, or in which one of `names` is not as stealthlab left it.

    A file that already holds what is `known` to be due there loses nothing, whoever wrote it.
    """
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest}: is a file, so results cannot go in it")
        tempfile.TemporaryFile(dir=nearest).close()
        written = _manifest(folder)
        for name, content in known.items():
            written.setdefault(name, []).append(hashlib.sha256(content).hexdigest())
        foreign = [name for name in names if _hash(folder / name) not in (None, *written.get(name, ()))]
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    if foreign:
        cause = "stealthlab did not write this, or it has been changed since; move it, or choose another folder"
        raise InputError("\n".join(f"{folder / name}: {cause}" for name in foreign))


def write_folder(folder: Path, files: Mapping[str, Iterable[bytes]], known: Mapping[str, bytes]) -> None:
    """Write each file from its pieces. An error or Ctrl-C leaves the folder's earlier files whole."""
    check_folder(folder, files, known)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".stealthlab-", dir=folder) as staging:
            for name, pieces in files.items():
                with Path(staging, name).open("wb") as file:
                    file.writelines(pieces)
            check_folder(folder, files, known)  # again, since writing takes a while
            # Ctrl-C reaches only the main thread, so another does the swap from start to finish.
            with ThreadPoolExecutor(1) as swapper:
                swapper.submit(int).result()  # an interrupt while its thread starts would not wait for that thread
                swapper.submit(_swap_in, Path(staging), folder, list(files)).result()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None


def _swap_in(staging: Path, folder: Path, names: list[str]) -> None:
    manifest = _manifest(folder)
    hashes = {name: (_hash(folder / name), _hash(staging / name)) for name in names}
    changed = {name: pair for name, pair in hashes.items() if pair[0] != pair[1]}
    # The old hashes stay until the next run, so a swap cut off by a crash does not turn our files into strangers.
    manifest.update({name: [digest for digest in pair if digest] for name, pair in changed.items()})
    (staging / MANIFEST).write_text(json.dumps(manifest, indent=1), "utf-8")
    for name in (MANIFEST, *changed):
        (staging / name).replace(folder / name)


def _manifest(folder: Path) -> dict[str, list[str]]:
    try:
        return {name: list(hashes) for name, hashes in json.loads((folder / MANIFEST).read_bytes()).items()}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}


def _hash(path: Path) -> str | None:
    if path.is_symlink() or path.is_dir():
        return "not a file that stealthlab writes"
    if not path.exists():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
