"""The coordinates that telemetry may be in, and how each becomes the level's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.coordinates import Coordinates, SceneCoordinates

# From each program's own world to the glTF that it exports. Godot's needs no change.
TO_GLTF = {
    "source": np.eye(3),
    "unity": np.diag([-1.0, 1, 1]),
    "unreal": np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]]) / 100,
    "blender": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
}


class Axes(NamedTuple):
    columns: str  # a letter for each
    to_level: Callable[[Array], Array]
    meaning: str


LEVEL_AXES = Axes("xy", np.asarray, "metres from the top left corner, with y pointing down")


def axes_of(coordinates: Coordinates | None) -> dict[str, Axes]:
    """By name, the usual first. `coordinates` are those of the map or scene that the level is from, if any."""
    if coordinates is None:
        return {"level": LEVEL_AXES}
    if not isinstance(coordinates, SceneCoordinates):
        return {"source": Axes("xy", coordinates.to_level, "the map's pixels"), "level": LEVEL_AXES}
    return {name: _in_scene(coordinates, name) for name in TO_GLTF} | {"level": LEVEL_AXES}


def _in_scene(scene: SceneCoordinates, name: str) -> Axes:
    """The height is needed only to tell storeys apart."""
    is_needed = (scene.to_metres @ TO_GLTF[name])[::2].any(0) | (len(scene.storeys) > 1)
    meaning = "the scene's own coordinates" if name == "source" else f"{name.title()}'s world coordinates"
    columns = "".join(axis for axis, needed in zip("xyz", is_needed, strict=True) if needed)
    return Axes(columns, lambda places: scene.to_level(places @ TO_GLTF[name].T[is_needed]), meaning)
