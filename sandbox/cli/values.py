"""Reading the values of options, where the parser's own way would quietly make something else of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, Token

from stealthlab.engine.errors import InputError


def _whole(_: object, tokens: Sequence[Token]) -> int:
    """The parser would round, so that 1.500 searches were 2."""
    token = tokens[0]
    if not re.fullmatch(r"[+-]?\d{1,100}", digits := token.value.strip().replace("_", "")):
        raise InputError(f"{token.keyword} must be a whole number, in digits alone, not {token.value!r}")
    return int(digits)


def _path(_: object, tokens: Sequence[Token]) -> Path:
    """The parser would take an empty name for the working folder. Shells leave the ~ of --out=~/results alone."""
    token = tokens[0]
    if not token.value.strip():
        raise InputError(f"{token.keyword or 'FILE'} must be a name, and is empty")
    return Path(os.path.expanduser(token.value))  # noqa: PTH111 - unlike pathlib's, this takes any name without raising


WHOLE, PATH = Parameter(converter=_whole), Parameter(converter=_path)
OptionalWhole = Annotated[int | None, WHOLE]
OptionalPath = Annotated[Path | None, PATH]
