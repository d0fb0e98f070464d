"""Reading a level file."""

import contextlib
import re
import tomllib
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import charset_normalizer
from pydantic import ValidationError

from stealthlab.engine.errors import InputError
from stealthlab.engine.level import limits
from stealthlab.engine.level.checks import check_layout
from stealthlab.engine.level.crossings import crossing_faults
from stealthlab.engine.level.mistakes import Mistake, describe, from_validation
from stealthlab.engine.level.model import FORMAT, Level
from stealthlab.engine.level.unused_keys import unused_keys

MOST_ENTRIES = {
    "walls": limits.MOST_WALLS,
    "zones": limits.MOST_ZONES,
    "enemies": limits.MOST_ENEMIES,
    "items": limits.MOST_FACTS,
    "doors": limits.MOST_FACTS,
    "passages": limits.MOST_PASSAGES,
    "health_packs": limits.MOST_PACKS,
    "loot_spots": limits.MOST_LOOT_SPOTS,
}
UTF_16 = ["utf_16", "utf_16_le", "utf_16_be"]


@dataclass(frozen=True)
class LevelFile:
    level: Level
    text: str
    source: str  # the file's name, as messages give it
    warnings: tuple[str, ...]
    content: bytes = field(default=b"", kw_only=True)  # as it was read, if it came from a file

    def refusal(self, mistake: Mistake) -> InputError:
        """The error for a mistake that only a later stage can find."""
        return InputError(describe([mistake], self.text, self.source)[0])


def load_level(path: str | PathLike[str]) -> LevelFile:
    """Read and check a level. An InputError lists every mistake in it."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(limits.MOST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    if len(content) > limits.MOST_FILE_BYTES:
        raise InputError(f"{path}: is over the limit of {limits.MOST_FILE_BYTES // 10**6} MB for a level file")
    if (text := decoded(content)) is None:
        raise InputError(f"{path}: is not a text file; a level is TOML")
    return replace(parse_level(text, str(path)), content=content)


def decoded(content: bytes) -> str | None:
    # Guessing is a last resort: it takes some UTF-8 for cp1252. Any level in UTF-16 has zero bytes.
    wide = b"\0" in content
    if not wide:
        with contextlib.suppress(UnicodeDecodeError):
            return content.decode()
    guess = charset_normalizer.from_bytes(content, cp_isolation=UTF_16 if wide else ["cp1252"], threshold=1).best()
    return None if guess is None else str(guess)


def parse_level(text: str, source: str = "level") -> LevelFile:
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(syntax_message(str(error), text, source)) from None
    if type(version := data.get("format")) is int and FORMAT < version <= limits.MOST_VALUE:
        newer = Mistake(("format",), f"is {version}, newer than this stealthlab, which reads {FORMAT}; upgrade it")
        raise InputError(describe([newer], text, source)[0])

    _refuse_too_many(data, text, source)

    level, errors, warnings = examined(data)
    if level is None:
        raise InputError("\n".join(describe(errors, text, source)))
    return LevelFile(level, text, source, tuple(describe(warnings, text, source)))


def examined(data: dict[str, Any]) -> tuple[Level | None, list[Mistake], list[Mistake]]:
    """The level of a parsed file if it has no error, then its errors and its warnings."""
    errors, warnings = check_layout(data)
    try:
        level = Level.model_validate(data)
    except ValidationError as error:
        return None, from_validation(error.errors()) + errors, warnings
    errors += crossing_faults(level)
    return None if errors else level, errors, [*warnings, *unused_keys(level, data)]


def _refuse_too_many(data: dict[str, Any], text: str, source: str) -> None:
    """At once, since checking them all, and even finding their lines properly, would take long."""

    def size(value: Any) -> int:
        return len(value) if isinstance(value, list) else 0

    def refuse(key: str, cause: str) -> None:
        found = re.search(rf"^[ \t\[]*{key}\b", text, re.MULTILINE)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise InputError(f"{source}:{line}: {key}: {cause}")

    for key, most in MOST_ENTRIES.items():
        if size(data.get(key)) > most:
            refuse(key, f"has {size(data[key]):,} entries; the limit is {most:,}")
    shapes = [
        shape
        for key in ("walls", "zones", "doors")
        if size(data.get(key))
        for shape in data[key]
        if type(shape) is dict
    ]
    rings = [shape.get("polygon", [0] * 4) for shape in shapes]
    rings += [hole for shape in shapes if size(shape.get("holes")) for hole in shape["holes"]]
    if (corners := sum(map(size, rings))) > limits.MOST_CORNERS_IN_ALL:
        refuse("walls", f"with the zones, have {corners:,} corners; the limit is {limits.MOST_CORNERS_IN_ALL:,}")


def syntax_message(reason: str, text: str, source: str) -> str:
    lines = text.rstrip("\n").split("\n")
    place = re.search(r" \(at line (\d+), column (\d+)\)$", reason)
    number = min(int(place[1]), len(lines)) if place else len(lines)
    cause = f"{reason[: place.start()]}, at column {place[2]} of" if place else f"{reason}, in"
    return f"{source}:{number}: not valid TOML: {cause} {lines[number - 1][:80]!r}"
