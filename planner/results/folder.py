"""A folder that stealthlab writes to: all of a run's files arrive together, and nobody else's are touched."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.staging import Staging, hash_of, recover, staging_in, writing

MANIFEST = ".stealthlab.json"  # each file written here, with the hashes that it may have


class Contents(NamedTuple):
    """The arguments of `write_folder`."""

    folder: Path
    files: Mapping[str, Iterable[bytes]]
    known: Mapping[str, bytes]


def check_folder(folder: Path, names: Iterable[str], known: Mapping[str, bytes]) -> None:
    """Refuse a folder that cannot be written, or in which one of `names` is not as stealthlab left it.

    A file that already holds what is `known` to be due there loses nothing, whoever wrote it.
    """
    with writing(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest}: is a file, so results cannot go in it")
        recover(folder)
        with staging_in(nearest):  # only to see that it can be made
            pass
        _check_files(folder, names, known)


def _check_files(folder: Path, names: Iterable[str], known: Mapping[str, bytes]) -> None:
    written, foreign = manifest_of(folder), []
    for name in names:
        with writing(path := folder / name):
            if (digest := hash_of(path)) in (None, name in known and hashlib.sha256(known[name]).hexdigest()):
                continue
            if digest in written.get(name, ()):
                path.open("r+b").close()  # on Windows, this fails while a spreadsheet has it open
            else:
                foreign.append(path)
    if foreign:
        cause = "stealthlab did not write this, or it has been changed since; move it, or choose another folder"
        raise InputError("\n".join(f"{path}: {cause}" for path in foreign))


def write_folder(folder: Path, files: Mapping[str, Iterable[bytes]], known: Mapping[str, bytes]) -> None:
    """Write each file from its pieces. An error or Ctrl-C leaves the folder's earlier files whole."""
    write_folders([Contents(folder, files, known)])


def write_folders(folders: Sequence[Contents]) -> None:
    """All of them, or none."""
    for contents in folders:
        check_folder(*contents)
    with ExitStack() as stack:
        staged = [(stack.enter_context(staging_in(contents.folder)), contents) for contents in folders]
        for staging, contents in staged:
            for name, pieces in contents.files.items():
                staging.write(name, pieces)
        # Ctrl-C reaches only the main thread, so another does the swap from start to finish.
        with ThreadPoolExecutor(1) as swapper:
            swapper.submit(int).result()  # an interrupt while its thread starts would not wait for that thread
            swapper.submit(_swap_in, staged, stack).result()


def _swap_in(staged: list[tuple[Staging, Contents]], stack: ExitStack) -> None:
    with stack.pop_all():  # so that this thread rolls back too
        for staging, contents in staged:
            staging.claim_folder()
            _check_files(*contents)  # again, since writing takes a while
            hashes = {name: hash_of(staging.new / name) for name in contents.files}
            changed = {name: [digest] for name, digest in hashes.items() if digest != hash_of(contents.folder / name)}
            staging.write(MANIFEST, [json.dumps(manifest_of(contents.folder) | changed, indent=1).encode()])
            is_same = hash_of(staging.new / MANIFEST) == hash_of(contents.folder / MANIFEST)
            staging.swap([*[MANIFEST] * (not is_same), *changed])
        for staging, _ in staged:
            staging.commit()


def manifest_of(folder: Path) -> dict[str, list[str]]:
    try:
        return {name: list(hashes) for name, hashes in json.loads((folder / MANIFEST).read_bytes()).items()}
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return {}
