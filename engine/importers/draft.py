"""A level on its way from a map: its tables, each with the place in the map that it came from, and its text."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from stealthlab.engine.importers.drawing import MapObject, Place

WIDTH = 120
# The walls come last, since they are long and the least often edited.
LISTS = ("items", "doors", "passages", "enemies", "health_packs", "loot_spots", "zones", "walls")
DECIMALS = 4  # of metres, so a tenth of a millimetre


@dataclass(frozen=True)
class Frame:
    """From the map's pixels to the level's metres."""

    origin: Place  # px
    scale: float  # m a pixel

    def point(self, at: Place) -> Place:
        x, y = (round((at[axis] - self.origin[axis]) * self.scale, DECIMALS) for axis in (0, 1))
        return x, y

    def pixel(self, at: Place) -> Place:
        return at[0] / self.scale + self.origin[0], at[1] / self.scale + self.origin[1]

    def shape(self, shape: Any) -> Any:
        """One shape, or an array of them."""
        return shapely.transform(shape, lambda points: np.round((points - self.origin) * self.scale, DECIMALS))


@dataclass(eq=False)
class Entry:
    place: str
    values: dict[str, Any]
    sources: dict[str, str] = field(default_factory=dict)  # the custom property behind each key that has one
    noun: str = ""  # such as "guard"
    thing: MapObject | None = None  # that it was made of
    area: shapely.Polygon = field(default_factory=shapely.Polygon)  # m, of a wall, a door or a zone
    extras: dict[str, Any] = field(default_factory=dict)  # keys that only maps have, and those that name other things


@dataclass
class MapDraft:
    header: list[str]  # lines of comment
    top: Entry
    tables: dict[str, Entry] = field(default_factory=dict)
    lists: dict[str, list[Entry]] = field(default_factory=dict)

    def add(self, key: str, entry: Entry) -> None:
        self.lists.setdefault(key, []).append(entry)


def text_of(draft: MapDraft) -> str:
    lines = [
        f"# {part}".rstrip() for line in draft.header for part in textwrap.wrap(printable(line), WIDTH - 2) or [""]
    ]
    lines += ["", *key_lines(draft.top.values)]
    for key, entry in draft.tables.items():
        lines += ["", _comment(entry), f"[{key}]", *key_lines(entry.values)]
    for key in LISTS:
        previous = None
        for entry in draft.lists.get(key, ()):
            lines += ["", _comment(entry)] if entry.place != previous else []
            lines += [f"[[{key}]]", *key_lines(entry.values)]
            previous = entry.place
    return "\n".join(lines) + "\n"


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(sign if sign.isprintable() else " " for sign in text)


def _comment(entry: Entry) -> str:
    return f"# From {printable(entry.place)}"


def key_lines(values: dict[str, Any]) -> Iterator[str]:
    for key, value in values.items():
        if len(line := f"{key} = {_inline(value)}") <= WIDTH or not isinstance(value, list):
            yield line
        else:
            yield from (f"{key} = [", *_rows(value, "  "), "]")


def _rows(items: list[Any], indent: str) -> Iterator[str]:
    """As many items to a line as fit. One that is longer than a line is opened up."""
    row = ""
    for item in items:
        text = f"{_inline(item)},"
        if row and len(indent + row + text) >= WIDTH:
            yield indent + row.rstrip()
            row = ""
        if isinstance(item, list) and len(indent + text) > WIDTH:
            yield from (f"{indent}[", *_rows(item, indent + "  "), f"{indent}],")
        else:
            row += f"{text} "
    if row:
        yield indent + row.rstrip()


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _inline(name)


def _inline(value: Any) -> str:
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")  # adding 0 turns −0 into 0
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{toml_key(key)} = {_inline(item)}' for key, item in value.items())} }}"
    return json.dumps(printable(value) if isinstance(value, str) else value, ensure_ascii=False)
