"""Naming and writing one file."""

import os
import re
from itertools import count
from pathlib import Path

import platformdirs

from stealthlab.engine.atomic import replace_file
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.suffixes import RECIPE

LONGEST_STEM = 80
STATE_VARIABLE = "STEALTHLAB_STATE"


class NoSuchSourceError(InputError):
    def __init__(self, target: str, hint: str) -> None:
        super().__init__(f"{target}: there is no such file, and no bundled level of that name; {hint}")
        self.target = target


def path_of(target: str) -> Path:
    if not target.strip():
        raise InputError("The level's name is empty")
    return Path(os.path.expanduser(target))  # noqa: PTH111


def write_file(path: Path, content: bytes) -> None:
    """Whole, or not at all. A file that is replaced keeps its permissions, and a link keeps pointing at it."""
    try:
        replace_file(Path(os.path.realpath(path)), content)  # unlike `resolve`, this raises nothing at a loop of links
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {os.strerror(error.errno or 0)}") from None


def is_read_only(path: Path) -> bool:
    """As version control marks what is not checked out. A rename over it would not notice."""
    try:
        return not path.stat().st_mode & 0o222
    except OSError:
        return False


def state_folder() -> Path:
    """For what the window keeps without being asked."""
    return Path(os.environ.get(STATE_VARIABLE) or platformdirs.user_state_dir("stealthlab"))


def safe_stem(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name)[:LONGEST_STEM]


def free_path(name: str, suffix: str = "") -> Path:
    """`name-1`, or the next number that is free, in the working folder."""
    stem = safe_stem(name)
    return next(path for number in count(1) if not os.path.lexists(path := Path(f"{stem}-{number}{suffix}").absolute()))


def check_level_output(output: Path, force: bool) -> None:
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a level file's name must end in .toml")
    if output.name == RECIPE:
        raise InputError(f"{output}: is the name of a recipe, which --save-recipe writes; give the level another")
    if os.path.lexists(output) and not force:
        raise InputError(f"{output}: already exists; --force replaces it")
