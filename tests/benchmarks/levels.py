"""The levels that benchmarks share."""

import os
import tomllib
from pathlib import Path

from stealthlab.assets import bundled_levels

REFERENCE = Path(folder) if (folder := os.environ.get("STEALTHLAB_REFERENCE")) else None
LARGE_LEVELS = "large-rooms", "large-maze"
MAPS = "room-64-64-8", "maze-32-32-2"
FENCE = (1.2, 1.3)  # m from the goal to the inside and the outside of a fence around it


class MissingError(Exception):
    """Something that a measure needs is not on this machine."""


def reference_file(name):
    if not REFERENCE:
        raise MissingError("STEALTHLAB_REFERENCE does not name the folder of reference material")
    return REFERENCE / name


def path_of(name):
    """The reference level or map of that name, or else the bundled level."""
    relative = f"imports/movingai/{name}.map" if name in MAPS else f"levels/{name}.toml"
    if name in bundled_levels() and not (REFERENCE and (REFERENCE / relative).exists()):
        return bundled_levels()[name]
    return reference_file(relative)


def fenced_level(name):
    """A level with its goal fenced off, so that trees grow large. As it is, searches end at a few thousand nodes."""
    level = tomllib.loads(path_of(name).read_text("utf-8"))
    x, y = level["goal"]["at"]
    hole, outline = ([(x - r, y - r), (x + r, y - r), (x + r, y + r), (x - r, y + r)] for r in FENCE)
    level["walls"].append({"polygon": outline, "holes": [hole], "see_through": True})
    return level
