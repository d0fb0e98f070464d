"""Where play mode keeps a person's attempts: a file for each, so that windows and machines never share one."""

import os
import secrets
import time
from collections.abc import Sequence
from pathlib import Path

from stealthlab.engine.errors import InputError
from stealthlab.planner.playtests.reading import KEPT_SUFFIX, RealRuns, read_runs
from stealthlab.sandbox.files import path_of, safe_stem, state_folder, write_file
from stealthlab.sandbox.sources import Source


def kept_folder(source: Source) -> Path:
    return state_folder() / "playtests" / safe_stem(source.name)


def new_kept_path(source: Source) -> Path:
    return kept_folder(source) / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(3)}{KEPT_SUFFIX}"


def keep(path: Path, line: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{path.parent}: cannot be made: {os.strerror(error.errno or 0)}") from None
    write_file(path, line)


def real_runs(source: Source, files: Sequence[str] = (), coordinates: str | None = None) -> RealRuns:
    """With no files, those that were kept here."""
    if not all(map(str.strip, files)):
        raise InputError("A file's name is empty")
    if not (files or os.path.isdir(kept_folder(source))):  # noqa: PTH112 - this takes any name without raising
        raise InputError(f"{kept_folder(source)}: play mode has kept no attempts here; play some, or name a file")
    paths = [*map(path_of, files)] or [kept_folder(source)]
    return read_runs(paths, source.level_file.level, source.coordinates, coordinates)
