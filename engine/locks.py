"""Telling files that are in use from those left by a crash. The system releases a lock when its process ends."""

from contextlib import ExitStack, suppress
from pathlib import Path

import locket


class FileLock:
    def __init__(self, path: Path) -> None:
        self._path, self._held, self._releasing = path, False, ExitStack()

    def acquire(self) -> bool:
        """False if it is someone else's. This never waits."""
        if not self._held:
            try:
                self._releasing.enter_context(locket.lock_file(str(self._path), timeout=0, retry_period=0))
            except (locket.LockError, PermissionError):
                return False
            except OSError:  # some network drives have no locks, and saving to them must still work
                pass
            self._held = True
        return True

    def release(self) -> None:
        if self._held:
            self._held = False
            with suppress(OSError):
                self._releasing.close()
                self._path.unlink()
