"""A Tiled map as a Drawing."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import Drawing, Layer, MapObject, Patch, Place, cells_by_value, filled_cells
from stealthlab.engine.importers.reading import MOST_MAP_CELLS, MOST_OBJECTS, Files, shaped, within
from stealthlab.engine.importers.suffixes import NOT_READ
from stealthlab.engine.importers.tiled import records
from stealthlab.engine.importers.tiled.cells import gids_of
from stealthlab.engine.importers.tiled.library import Library
from stealthlab.engine.importers.tiled.project import custom_types_for
from stealthlab.engine.importers.tiled.shapes import NUMBER, corners_of, outline, picture_box, placed

MOST_DISTINCT_TILES = 100_000  # in one layer


def read_tiled(path: Path, data: Any, files: Files) -> Drawing:
    with within(path):
        kind = data.get("type", "map") if isinstance(data, dict) else None
        if kind in ("tileset", "template"):
            raise InputError(f"is a Tiled {kind}; give the map that uses it")
        if kind == "world" or (kind and data.keys() & {"maps", "patterns"} and "layers" not in data):
            raise InputError(f"is {NOT_READ['.world']}")
        if kind and "ogmoVersion" in data:
            raise InputError(f"is {NOT_READ['.ogmo']}")
        if kind != "map" or not data.keys() & {"layers", "tilewidth"}:
            raise InputError("is not a map of Tiled's or a project of LDtk's")
        if (orientation := data.get("orientation", "orthogonal")) != "orthogonal":
            named = "staggered isometric" if orientation == "staggered" else orientation
            raise InputError(f"its orientation is {named}; only orthogonal maps can be imported")
        record = shaped(records.Map, data)
        _check_size(record)
        types = custom_types_for(path, files)
        layers = tuple(_Reader(record, Library(path.parent, record.tilesets, files, types)).layers(record.layers))
        grid = record.tilewidth, record.tileheight
        bounds = _extent(layers, grid) if record.infinite else (0, 0, record.width * grid[0], record.height * grid[1])
    return Drawing(path.stem, record.tilewidth, bounds, layers, types.completed(record.class_, record))


def _all_layers(layers: list[records.Layer]) -> Iterator[records.Layer]:
    for layer in layers:
        yield layer
        yield from _all_layers(layer.layers)


def _chunks(layer: records.Layer, record: records.Map) -> list[records.Chunk]:
    if layer.type != "tilelayer" or (record.infinite and not layer.chunks and not layer.data):
        return []
    size = {"width": layer.width or record.width, "height": layer.height or record.height}
    return layer.chunks or [records.Chunk.model_validate({**size, "data": layer.data})]


def _check_size(record: records.Map) -> None:
    """From the sizes that the map states, before anything is unpacked."""
    cells = objects = 0
    for layer in _all_layers(record.layers):
        cells += sum(chunk.width * chunk.height for chunk in _chunks(layer, record))
        objects += len(layer.objects)
        for count, most, noun in ((cells, MOST_MAP_CELLS, "cells"), (objects, MOST_OBJECTS, "objects")):
            if count > most:
                raise InputError(f"layer '{layer.name}': brings the map to {count:,} {noun}; the limit is {most:,}")


def _extent(layers: tuple[Layer, ...], grid: Place) -> tuple[float, float, float, float]:
    """Of an infinite map: the whole tiles that hold everything drawn."""
    corners: list[Any] = []
    for layer in layers:
        for patch in layer.patches:
            corners += [cell * grid + layer.offset for cell in (patch.cells.min(0), patch.cells.max(0) + 1)]
        corners += [corner for thing in layer.things for corner in np.reshape(thing.shape.bounds, (2, 2))]
    if not corners:
        raise InputError("is an infinite map with nothing in it")
    (left, top), (right, bottom) = np.min(corners, 0) / grid, np.max(corners, 0) / grid
    return (
        math.floor(left) * grid[0],
        math.floor(top) * grid[1],
        math.ceil(right) * grid[0],
        math.ceil(bottom) * grid[1],
    )


class _Reader:
    def __init__(self, record: records.Map, library: Library) -> None:
        self.map, self.library, self.types = record, library, library.types
        self.grid = record.tilewidth, record.tileheight

    def layers(self, entries: list[records.Layer], group: Layer | None = None, pace: Place = (1, 1)) -> Iterator[Layer]:
        """Hidden layers too: collision is usually hidden."""
        groups = (*group.groups, group.name) if group else ()
        kinds = (group.kind, *group.group_kinds) if group else ()
        group = group or Layer("", self.grid)
        for entry in entries:
            offset = group.offset[0] + entry.offsetx, group.offset[1] + entry.offsety
            properties = {**group.properties, **self.types.completed(entry.class_, entry)}
            its_pace = pace[0] * entry.parallaxx, pace[1] * entry.parallaxy
            layer = Layer(entry.name, self.grid, offset, groups, entry.class_, properties, group_kinds=kinds)
            if entry.type == "group":
                yield from self.layers(entry.layers, layer, its_pace)
                continue
            with within(layer.place):
                patches = self._patches(entry)
            things = tuple(self._thing(record, layer) for record in entry.objects)
            scrolls = not np.allclose(its_pace, 1, atol=1e-3)
            yield replace(
                layer, patches=patches, things=things, is_decoration=entry.type == "imagelayer", scrolls=scrolls
            )

    def _patches(self, entry: records.Layer) -> tuple[Patch, ...]:
        cells, gids = [], []
        for chunk in _chunks(entry, self.map):
            grid = gids_of(chunk, entry)
            its_cells, its_gids = filled_cells(np.where(grid & NUMBER, grid, 0))
            cells.append(its_cells + np.array([chunk.x, chunk.y], np.int32))
            gids.append(its_gids)
        if not cells:
            return ()
        if len(np.unique(every := np.concatenate(gids))) > MOST_DISTINCT_TILES:
            raise InputError(f"uses more than the limit of {MOST_DISTINCT_TILES:,} different tiles")
        patches = []
        for gid, its_cells in cells_by_value(np.concatenate(cells), every).items():
            stamp = self.library.palette.stamp(gid)
            kind, collision = stamp.tile.kind, stamp.collision_in_cell(self.grid)
            properties = self.types.completed(kind, stamp.tile)
            patches.append(Patch(str(gid & NUMBER), its_cells, kind, properties, collision, (), *stamp.turn))
        return tuple(patches)

    def _thing(self, instance: records.Object, layer: Layer) -> MapObject:
        fault = ""
        try:
            record, stamp, properties = self.library.completed(instance)
        except InputError as error:  # whether that matters depends on its role
            fault = str(error)
            record, stamp, properties = self.library.completed(instance.model_copy(update={"template": ""}))
        kind, collision, corners, flips = record.kind, None, [], (False, False)
        shape: BaseGeometry
        if stamp:
            kind, ((across, down), _) = kind or stamp.tile.kind, stamp.turn
            flips = across != (record.width < 0), down != (record.height < 0)
            left, top, width, height = picture_box(record, stamp)
            shape = shapely.box(left, top, left + width, top + height) if width and height else shapely.Point(0, 0)
            collision = stamp.collision_in(left, top, width, height)
        else:
            shape, corners = outline(record), corners_of(record)
        if corners:
            corners = shapely.get_coordinates(placed(shapely.MultiPoint(corners), record, layer.offset)).tolist()
        label = record.name or kind
        return MapObject(
            id=str(instance.id),
            place=f"{layer.place}, object {instance.id}" + (f" '{label}'" if label else ""),
            shape=placed(shape, record, layer.offset),
            name=record.name,
            kind=kind,
            properties=properties,
            corners=tuple((x, y) for x, y in corners),
            closed=bool(record.polygon),
            rotation=record.rotation,
            collision=None if collision is None else placed(collision, record, layer.offset),
            is_text=record.text is not None,
            flips=flips,
            fault=fault,
        )
