"""Custom properties as the parameters of a level file."""

import contextlib
from collections.abc import Iterable
from typing import Any

from stealthlab.engine.importers.draft import Entry
from stealthlab.engine.importers.drawing import Properties
from stealthlab.engine.importers.names import lookup, plain

ENEMY = ("facing", "alarm", "health", "attack", "fov", "range", "radius", "speed", "turn_speed", "offset", "loop")
PLAYER = ("speed", "radius", "health", "attack")
GRID = ("cell", "tick", "horizon")
FLAGS = ("alarm", "loop", "see_through")
OTHER_NAMES = {
    "health": ("hp", "life"),
    "attack": ("dps",),
    "fov": ("field_of_view", "view_angle"),
    "range": ("view_range", "view_distance", "sight_range"),
    "facing": ("direction",),
    "face": ("facing", "direction"),
    "wait": ("wait_here", "wait_time", "pause"),
    "heal": ("amount", "health", "hp"),
}
DIRECTIONS = {"right": 0, "east": 0, "down": 90, "south": 90, "left": 180, "west": 180, "up": 270, "north": 270}


def with_properties(entry: Entry, keys: Iterable[str], *layers: Properties) -> Entry:
    """Add each key that one of `layers` sets, the earliest winning. A wrong value is kept, for the checks to name."""
    for key in keys:
        names = (key, *OTHER_NAMES.get(key, ()))
        if found := next(filter(None, (lookup(properties, names) for properties in layers)), None):
            entry.sources[key], entry.values[key] = found[0], _value(key, found[1])
    return entry


def _value(key: str, value: Any) -> Any:
    """XML has only text, and a new property in Tiled is text until its type is changed."""
    if key in FLAGS:
        return {"true": True, "1": True, "false": False, "0": False}.get(str(value).strip().lower(), str(value))
    if isinstance(value, bool):
        return value
    if key in ("facing", "face") and plain(str(value)) in DIRECTIONS:
        return DIRECTIONS[plain(str(value))]
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        return float(value)
    return str(value)
