"""Text for a stream that lacks some characters, as a redirected one does on Windows. None of them is lost."""

import codecs
import io
import sys

SPELL_OUT = "stealthlab.spell_out"  # the name of an error handler for codecs
IN_ASCII = {
    "−": "-", "–": "-", "±": "+/-", "×": "x", "→": "->", "∞": "inf", "≥": ">=", "≤": "<=", "°": " deg", "²": "^2",
    "…": "...",
}  # fmt: skip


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
