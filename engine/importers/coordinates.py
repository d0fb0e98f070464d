"""Between a level's metres and the coordinates of the map or the scene that it was imported from."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array

UNDER_FLOOR = 0.5  # m that a place may lie below the floor that it is on, as on stairs


@dataclass(frozen=True)
class MapCoordinates:
    """A map's pixels."""

    axes: ClassVar = "xy"
    origin: tuple[float, float]  # px, of the level's top left corner
    scale: float  # m a pixel

    def to_source(self, places: Array) -> Array:
        return np.asarray(np.divide(places, self.scale) + self.origin)

    def to_level(self, places: Array) -> Array:
        return np.asarray(np.subtract(places, self.origin) * self.scale)


class Storey(NamedTuple):
    """A part of a scene's floor that lies nowhere over itself. All lengths are metres."""

    corner: Array  # its top left in the scene, as x and z
    at: Array  # the same in the level
    side: float  # of a cell of the two grids
    heights: Array  # (rows, columns), of the nearest floor
    distances: Array  # to that

    @property
    def size(self) -> Array:
        return np.array(self.heights.shape[::-1]) * self.side

    def floor_near(self, offsets: Array) -> tuple[Array, Array]:
        """The height of the floor that is nearest to each place, from its corner, and how far off that floor is."""
        inside = np.clip(offsets, 0, self.size - self.side / 2)
        column, row = (inside // self.side).astype(int).T
        return self.heights[row, column], self.distances[row, column] + np.linalg.norm(offsets - inside, axis=1)


@dataclass(frozen=True, eq=False)
class SceneCoordinates:
    """A scene's x, y and z. A place of the level lies on the floor."""

    axes: ClassVar = "xyz"
    to_metres: Array  # (3, 3) from the scene's coordinates to metres with y up
    storeys: tuple[Storey, ...]

    def to_source(self, places: Array) -> Array:
        found, least = np.empty((len(places), 3)), np.full(len(places), np.inf)
        for storey in self.storeys:
            offsets = np.subtract(places, storey.at)
            heights, distances = storey.floor_near(offsets)
            nearer, least = distances < least, np.minimum(distances, least)
            found[nearer] = np.insert(offsets + storey.corner, 1, heights, axis=1)[nearer]
        return np.asarray(found @ np.linalg.inv(self.to_metres).T)

    def to_level(self, places: Array) -> Array:
        """Each is taken to be on the floor below it, so its height may be that of the feet or of the eyes."""
        metres = np.asarray(places) @ self.to_metres.T
        found, least = np.empty((len(places), 2)), np.full(len(places), np.inf)
        for storey in self.storeys:
            offsets = metres[:, ::2] - storey.corner
            heights, distances = storey.floor_near(offsets)
            above = metres[:, 1] - heights
            cost = distances + np.abs(above) / 4 + 10 * np.maximum(-above - UNDER_FLOOR, 0)
            nearer, least = cost < least, np.minimum(cost, least)
            found[nearer] = (offsets + storey.at)[nearer]
        return found


Coordinates = MapCoordinates | SceneCoordinates
