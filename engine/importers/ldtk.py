"""One level of an LDtk project as a Drawing."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import (
    Drawing,
    Layer,
    Link,
    MapObject,
    Patch,
    Place,
    Spot,
    cells_by_value,
    filled_cells,
)
from stealthlab.engine.importers.reading import (
    MOST_MAP_CELLS,
    MOST_OBJECTS,
    Count,
    Files,
    Length,
    Pixels,
    Record,
    Side,
    listed,
    shaped,
    within,
)

Value = Annotated[int, Field(ge=0, lt=2**31)]


class _Field(Record):
    name: str = Field(alias="__identifier")
    value: Any = Field(None, alias="__value")


class _Cell(Record):
    cx: Pixels
    cy: Pixels


class _Entity(Record):
    kind: str = Field(alias="__identifier")
    pivot: tuple[Pixels, Pixels] = Field((0, 0), alias="__pivot")
    tags: list[str] = Field(default_factory=list, alias="__tags")
    iid: str = ""
    px: tuple[Pixels, Pixels]
    width: Length = 0
    height: Length = 0
    fields: list[_Field] = Field(default_factory=list, alias="fieldInstances")


class _Tile(Record):
    px: tuple[Pixels, Pixels]
    t: Value = 0


class _OldCell(Record):
    index: Count = Field(alias="coordId")
    v: Count  # from 0, where later versions count from 1


class _Layer(Record):
    name: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid: Side = Field(alias="__gridSize")
    x: Pixels = Field(0, alias="__pxTotalOffsetX")
    y: Pixels = Field(0, alias="__pxTotalOffsetY")
    definition: int = Field(-1, alias="layerDefUid")
    values: list[Value] | None = Field(None, alias="intGridCsv", fail_fast=True)
    old_values: list[_OldCell] | None = Field(None, alias="intGrid")
    tiles: list[_Tile] = Field(default_factory=list, alias="gridTiles")
    entities: list[_Entity] = Field(default_factory=list, alias="entityInstances", max_length=MOST_OBJECTS)


class _Level(Record):
    iid: str = ""
    width: Side = Field(alias="pxWid")
    height: Side = Field(alias="pxHei")
    fields: list[_Field] = Field(default_factory=list, alias="fieldInstances")
    layers: list[_Layer] = Field(alias="layerInstances")


class _Entry(Record):
    """A level as its project lists it. Only the one that is wanted is read further."""

    identifier: str
    file: str | None = Field(None, alias="externalRelPath")
    layers: Any = Field(None, alias="layerInstances")


class _World(Record):
    identifier: str = ""
    levels: list[dict[str, Any]] = Field(default_factory=list)


class _ValueName(Record):
    value: int | None = None
    identifier: str | None = None


class _LayerDefinition(Record):
    uid: int
    names: list[_ValueName] = Field(default_factory=list, alias="intGridValues")


class _Definitions(Record):
    layers: list[_LayerDefinition] = Field(default_factory=list)


class _Project(Record):
    defs: _Definitions
    grid: Side = Field(16, alias="defaultGridSize")
    levels: list[dict[str, Any]] = Field(default_factory=list)
    worlds: list[_World] = Field(default_factory=list)


def is_project(data: Any) -> bool:
    """LDtk can also save a project as .json."""
    return isinstance(data, dict) and "defs" in data


def read_ldtk(path: Path, data: Any, files: Files, wanted: str | None) -> Drawing:
    with within(path):
        project = shaped(_Project, data)
        levels = {
            f"{world.identifier}/{shaped(_Entry, level).identifier}".lstrip("/"): level
            for world in (_World(levels=project.levels), *project.worlds)
            for level in world.levels
        }
        name = _chosen(list(levels), wanted)
        part, entry = f"level '{name}'", shaped(_Entry, levels[name])
        with within(part):
            if entry.layers is None and entry.file:
                content = files.json(path.parent / entry.file)
                with within(path.parent / entry.file):
                    level = shaped(_Level, content)
            else:
                level = shaped(_Level, levels[name])
            if (
                cells := sum(layer.columns * layer.rows for layer in level.layers if layer.type == "IntGrid")
            ) > MOST_MAP_CELLS:
                raise InputError(f"has {cells:,} cells; the limit is {MOST_MAP_CELLS:,}")
            names = {
                layer.uid: {entry.value or n: entry.identifier or "" for n, entry in enumerate(layer.names, 1)}
                for layer in project.defs.layers
            }
            layers = tuple(_layer(layer, names.get(layer.definition, {}), level.iid) for layer in level.layers)
            tile = next((layer.grid for layer in level.layers if layer.type == "IntGrid"), project.grid)
            properties = _properties(level.fields, Layer("", (tile, tile)), level.iid)
    others = [other for other in levels if other != name]
    notes = (f"The project's other levels, for --level: {listed(others)}.",) if others else ()
    return Drawing(entry.identifier, tile, (0, 0, level.width, level.height), layers, properties, part, notes)


def _chosen(names: list[str], wanted: str | None) -> str:
    if not names:
        raise InputError("has no levels")
    if wanted is None:
        return names[0]
    found = [name for name in names if wanted.casefold() in (name.casefold(), name.casefold().rpartition("/")[2])]
    if len(found) != 1:
        cause = "names several levels" if found else "names no level; the levels are"
        raise InputError(f"--level {wanted}: {cause}: {listed(found or names)}")
    return found[0]


def _layer(record: _Layer, names: dict[int, str], level: str) -> Layer:
    """Auto-tiles are never read: they are pictures, often drawn away from the cells that they stand for."""
    is_grid = record.type == "IntGrid"
    layer = Layer(record.name, (record.grid, record.grid), (record.x, record.y), holds_values=is_grid)
    with within(layer.place):
        if is_grid:
            cells, values = filled_cells(_values(record))
        else:
            cells = (np.reshape([tile.px for tile in record.tiles], (-1, 2)) // record.grid).astype(np.int32)
            values = np.array([tile.t for tile in record.tiles])
        return replace(
            layer,
            patches=tuple(Patch(str(v), its, names.get(v, "")) for v, its in cells_by_value(cells, values).items()),
            things=tuple(_thing(entity, layer, level) for entity in record.entities),
            is_decoration=record.type in ("Tiles", "AutoLayer"),
        )


def _values(record: _Layer) -> Array:
    wanted = record.columns * record.rows
    if record.values is not None:
        values = np.array(record.values, np.int32)
    elif record.old_values is not None and all(cell.index < wanted for cell in record.old_values):
        values = np.zeros(wanted, np.int32)
        values[[cell.index for cell in record.old_values]] = [cell.v + 1 for cell in record.old_values]
    else:
        raise InputError("intGridCsv: is missing; save the project again in LDtk 1.0 or later")
    if len(values) != wanted:
        raise InputError(f"holds {len(values):,} values, where {record.columns} × {record.rows} needs {wanted:,}")
    return values.reshape(record.rows, record.columns)


def _thing(entity: _Entity, layer: Layer, level: str) -> MapObject:
    size: Place = entity.width, entity.height
    left, top = (entity.px[axis] - entity.pivot[axis] * size[axis] + layer.offset[axis] for axis in (0, 1))
    place = f"entity '{entity.kind}' at ({entity.px[0]:g}, {entity.px[1]:g}) px"
    with within(place):
        properties = _properties(entity.fields, layer, level)
    name = next((value for key, value in properties.items() if key.lower() == "name" and isinstance(value, str)), "")
    shape = shapely.box(left, top, left + size[0], top + size[1]) if all(size) else shapely.Point(left, top)
    return MapObject(entity.iid, f"{layer.place}, {place}", shape, name, entity.kind, tuple(entity.tags), properties)


def _properties(fields: list[_Field], layer: Layer, level: str) -> dict[str, Any]:
    def converted(value: Any) -> Any:
        if isinstance(value, dict) and "entityIid" in value:
            return Link(str(value["entityIid"]), elsewhere=value.get("levelIid", level) != level)
        if isinstance(value, dict) and "cx" in value:
            cell = shaped(_Cell, value)
            return Spot(
                (cell.cx + 0.5) * layer.grid[0] + layer.offset[0], (cell.cy + 0.5) * layer.grid[1] + layer.offset[1]
            )
        return value

    properties = {}
    for field in fields:
        with within(f"field '{field.name}'"):
            if isinstance(field.value, list):
                properties[field.name] = [converted(item) for item in field.value if item is not None]
            elif field.value is not None:
                properties[field.name] = converted(field.value)
    return properties
