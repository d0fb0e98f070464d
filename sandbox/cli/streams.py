"""Standard output and standard error that may be full or closed, or lack some characters, as on Windows."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO, cast

SPELL_OUT = "stealthlab.spell_out"  # the name of an error handler for codecs
IN_ASCII = {
    "−": "-", "–": "-", "±": "+/-", "×": "x", "→": "->", "∞": "inf", "≥": ">=", "≤": "<=", "°": " deg", "²": "^2",
    "…": "...", "█": "#", "░": "=", "·": ".",
}  # fmt: skip


class OutputError(Exception):
    """Not an OSError, so that it is told from those of files, and rich does not turn it into exit status 1."""

    def __init__(self, cause: OSError) -> None:
        reason = "it is closed" if cause.errno == errno.EBADF else cause.strerror
        super().__init__(f"Standard output cannot be written: {reason}")
        self.is_broken_pipe = cause.errno in (errno.EPIPE, errno.EINVAL)  # the second is what Windows gives


class _Stream:
    def __init__(self, stream: TextIO | None, is_essential: bool) -> None:
        # Python gives None for one that was closed. Writing to this stand-in fails as that would.
        self._stream = stream or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", encoding="utf-8", closefd=False)
        self._is_essential = is_essential

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(self._stream.write, text)
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: str) -> None:
        try:
            action(*arguments)
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())  # or Python fails again as it exits
            if self._is_essential:
                raise OutputError(error) from None


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Losing the results raises OutputError. Losing progress and warnings stops nothing."""
    out, errors = _Stream(sys.stdout, is_essential=True), _Stream(sys.stderr, is_essential=False)
    with redirect_stdout(cast(TextIO, out)), redirect_stderr(cast(TextIO, errors)):
        yield
        errors.flush()


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """What has no spelling, such as a letter of a name, is escaped, so that two names stay different."""
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return IN_ASCII.get(character) or character.encode("ascii", "backslashreplace").decode(), error.start + 1


codecs.register_error(SPELL_OUT, _spell_out)


def as_written(text: str, encoding: str) -> str:
    return text.encode(encoding, SPELL_OUT).decode(encoding)


def spell_out_on_standard_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=SPELL_OUT)
