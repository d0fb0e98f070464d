"""A level on its way from a map: its tables, each with the place in the map that it came from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.importers.drawing import Place

DECIMALS = 4  # of metres, so a tenth of a millimetre


@dataclass(frozen=True)
class Frame:
    """From the map's pixels to the level's metres."""

    origin: Place  # px
    scale: float  # m a pixel

    def point(self, at: Place) -> Place:
        x, y = (round((at[axis] - self.origin[axis]) * self.scale, DECIMALS) for axis in (0, 1))
        return x, y

    def shape(self, shape: BaseGeometry) -> BaseGeometry:
        return shapely.transform(shape, lambda points: np.round((points - self.origin) * self.scale, DECIMALS))


@dataclass
class Entry:
    place: str
    values: dict[str, Any]
    sources: dict[str, str] = field(default_factory=dict)  # the custom property behind each key that has one


@dataclass
class MapDraft:
    header: list[str]  # lines of comment
    top: Entry
    tables: dict[str, Entry] = field(default_factory=dict)
    lists: dict[str, list[Entry]] = field(default_factory=dict)

    def add(self, key: str, entry: Entry) -> None:
        self.lists.setdefault(key, []).append(entry)
