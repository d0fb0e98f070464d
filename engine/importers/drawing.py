"""What every reader gives: a map's layers, cells and objects, before anything is said about what they are for.

Lengths are the map's pixels, with y down. Offsets, templates, pivots and rotations have all been applied.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.importers.coordinates import SceneCoordinates

Place = tuple[float, float]
Properties = Mapping[str, Any]  # of text, numbers, flags, the four types below, and lists of those


class Link(NamedTuple):
    """A property that refers to a thing."""

    id: str
    elsewhere: bool = False  # in another level of the project


class Spot(NamedTuple):
    """A property that holds a point."""

    x: float
    y: float


class Asset(str):
    """A property that holds a file's name or a colour, and so no figure."""


@dataclass(frozen=True)
class EnumNumber:
    """A property that holds the place of a name in an enum, whose names are not to be had."""

    enum: str
    number: int

    def __str__(self) -> str:
        return str(self.number)


class MapWarning(NamedTuple):
    """Something that may change the answer."""

    text: str
    shapes: tuple[BaseGeometry, ...] = ()  # that the window marks


@dataclass(frozen=True, eq=False)
class MapObject:
    """An object of Tiled, an entity of LDtk, or a node of a scene."""

    id: str
    place: str  # as messages give it
    shape: BaseGeometry  # a point, a line or an area
    name: str = ""
    kind: str = ""  # its class
    tags: tuple[str, ...] = ()
    properties: Properties = field(default_factory=dict)
    corners: tuple[Place, ...] = ()  # of a line or a polygon, in the order drawn
    closed: bool = False
    rotation: float = 0.0  # degrees clockwise
    collision: BaseGeometry | None = None  # that its tile gives it
    is_text: bool = False
    is_mesh: bool = False  # of a scene, whose reader has made floor and walls of it
    flips: tuple[bool, bool] = (False, False)  # of its picture, across and down, before it is rotated
    role: str = ""  # as its option is named, such as "low_walls", if the reader knows it whatever the options say
    keys: Properties = field(default_factory=dict)  # of its table in the level, that the reader worked out
    fault: str = ""  # why part of it could not be read

    @property
    def centre(self) -> Place:
        left, top, right, bottom = self.shape.bounds
        return (left + right) / 2, (top + bottom) / 2


@dataclass(frozen=True, eq=False)
class Patch:
    """The cells of one layer that hold the same tile or value."""

    id: str  # the tile's global number, the value, or the character
    cells: Array  # (cells, 2) columns and rows
    kind: str = ""  # the tile's class, or the value's name
    properties: Properties = field(default_factory=dict)
    collision: BaseGeometry | None = None  # from a cell's top left corner
    tags: tuple[str, ...] = ()
    flips: tuple[bool, bool] = (False, False)  # these two as an object has them
    rotation: float = 0.0


@dataclass(frozen=True, eq=False)
class Layer:
    name: str
    grid: Place  # a cell's width and height
    offset: Place = (0.0, 0.0)
    groups: tuple[str, ...] = ()  # that hold it, from the outermost
    kind: str = ""
    properties: Properties = field(default_factory=dict)
    patches: tuple[Patch, ...] = ()
    things: tuple[MapObject, ...] = ()
    holds_values: bool = False  # each with a meaning of its own, rather than pictures
    is_decoration: bool = False  # so its name says nothing of what it does
    scrolls: bool = False  # at a pace of its own, as a backdrop does, so that nothing in it has a place in the level
    group_kinds: tuple[str, ...] = ()  # the classes of its groups, from the innermost
    is_derived: bool = False  # by the reader from a scene's meshes, so that no selector can change it
    value_names: tuple[str, ...] = ()  # of all the values that it can hold, and of their groups

    @property
    def items(self) -> tuple[Patch | MapObject, ...]:
        return (*self.patches, *self.things)

    @property
    def path(self) -> str:
        return "/".join((*self.groups, self.name))

    @property
    def place(self) -> str:
        return f"layer '{self.path}'"


@dataclass(frozen=True)
class Drawing:
    title: str
    tile: float  # a tile's width
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    layers: tuple[Layer, ...]
    properties: Properties = field(default_factory=dict)
    part: str = ""  # which level of the file this is, if it can hold several
    notes: tuple[str, ...] = ()
    warnings: tuple[MapWarning, ...] = ()
    level: str = ""  # the name by which an option chooses this part
    scene: SceneCoordinates | None = None  # if it is of one. Its pixels are then the scene's units, and a tile is 1 m.


def cell_boxes(layer: Layer, cells: Array) -> Array:
    corners = cells * layer.grid + layer.offset
    return np.asarray(shapely.box(*corners.T, *(corners + layer.grid).T))


def cells_by_value(cells: Array, values: Array) -> dict[int, Array]:
    """Sort (n, 2) cells by their n values."""
    order = np.argsort(values, kind="stable")
    distinct, firsts = np.unique(values[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(cells[order], firsts[1:]), strict=False))


def filled_cells(grid: Array) -> tuple[Array, Array]:
    """The columns and rows of a grid's cells that are not 0, and their values."""
    rows, columns = np.nonzero(grid)
    return np.column_stack([columns, rows]).astype(np.int32), grid[rows, columns]
