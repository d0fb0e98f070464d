"""Writing a file whole, or not at all.

`tempfile` is of no use here. On Windows, what is made in one of its folders can be read by its owner alone, and it
retries for hours in a folder that cannot be written.
"""

import os
import secrets
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

TEMPORARY = ".stealthlab-" + "[0-9a-f]" * 16  # matches every `temporary_path`
ABANDONED_AFTER = 3600  # s. A file is written in one call, so one that is this old is from a run that was killed.


def temporary_path(folder: Path) -> Path:
    return folder / f".stealthlab-{secrets.token_hex(8)}"


def replace_file(path: Path, content: bytes) -> None:
    """A file that is replaced keeps its permissions."""
    for other in path.parent.glob(TEMPORARY):
        with suppress(OSError):
            if other.is_file() and time.time() - other.stat().st_mtime > ABANDONED_AFTER:
                other.unlink()
    fresh = temporary_path(path.parent)
    try:
        with fresh.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, fresh)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        fresh.replace(path)
    except BaseException:
        with suppress(OSError):
            fresh.chmod(stat.S_IWRITE)  # Windows deletes no file that is read-only
        with suppress(OSError):
            fresh.unlink()
        raise
