"""One level of an LDtk project as a Drawing."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.drawing import (
    Asset,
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
    type: str = Field("", alias="__type")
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
    f: Annotated[int, Field(ge=0, le=3)] = 0  # its flips


class _Layer(Record):
    name: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid: Side = Field(alias="__gridSize")
    x: Pixels = Field(0, alias="__pxTotalOffsetX")
    y: Pixels = Field(0, alias="__pxTotalOffsetY")
    definition: int = Field(-1, alias="layerDefUid")
    tileset: int | None = Field(None, alias="__tilesetDefUid")
    values: list[Value] | None = Field(None, alias="intGridCsv", fail_fast=True)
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
    group: int | None = Field(None, alias="groupUid")


class _Group(Record):
    uid: int
    identifier: str | None = None


class _LayerDefinition(Record):
    uid: int
    names: list[_ValueName] = Field(default_factory=list, alias="intGridValues")
    groups: list[_Group] | None = Field(None, alias="intGridValuesGroups")
    parallax_x: float = Field(0, alias="parallaxFactorX")
    parallax_y: float = Field(0, alias="parallaxFactorY")

    @property
    def labels(self) -> dict[int, tuple[str, str]]:
        """Each value's name, and its group's."""
        groups = {group.uid: group.identifier for group in self.groups or ()}
        return {
            entry.value or n: (entry.identifier or "", groups.get(entry.group or 0) or "")
            for n, entry in enumerate(self.names, 1)
        }


class _TileTag(Record):
    name: str = Field(alias="enumValueId")
    tiles: list[int] = Field(default_factory=list, alias="tileIds")


class _Tileset(Record):
    uid: int
    tags: list[_TileTag] = Field(default_factory=list, alias="enumTags")


class _Definitions(Record):
    layers: list[_LayerDefinition] = Field(default_factory=list)
    tilesets: list[_Tileset] = Field(default_factory=list)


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
        _refuse_early(data)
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
            layers = tuple(_layer(layer, project.defs, level.iid) for layer in level.layers)
            tile = next((layer.grid for layer in level.layers if layer.type == "IntGrid"), project.grid)
            properties = _properties(level.fields, Layer("", (tile, tile)), level.iid)
    others = [other for other in levels if other != name]
    notes = (f"The project's other levels, to open as {path.name}#LEVEL: {listed(others)}.",) if others else ()
    bounds = 0, 0, level.width, level.height
    return Drawing(entry.identifier, tile, bounds, layers, properties, part, notes, level=name)


def _refuse_early(data: Any) -> None:
    """Until 0.8, entities had no size, and until 0.7 no pivot, so they would be put in the wrong places."""
    version = str(data.get("jsonVersion", "")) if isinstance(data, dict) else ""
    if re.fullmatch(r"[0-9]|0\.[0-7](\..*)?", version):
        raise InputError(f"is from LDtk {version}, too early to be read; save it again in LDtk 1.0 or later")


def _chosen(names: list[str], wanted: str | None) -> str:
    if not names:
        raise InputError("has no levels")
    if wanted is None:
        return names[0]
    found = [name for name in names if wanted.casefold() in (name.casefold(), name.casefold().rpartition("/")[2])]
    if len(found) != 1:
        cause = "names several levels" if found else "names no level; the levels are"
        raise InputError(f"level '{wanted}': {cause}: {listed(found or names)}")
    return found[0]


def _layer(record: _Layer, definitions: _Definitions, level: str) -> Layer:
    """Auto-tiles are never read: they are pictures, often drawn away from the cells that they stand for."""
    is_grid = record.type == "IntGrid"
    definition = next((each for each in definitions.layers if each.uid == record.definition), _LayerDefinition(uid=0))
    layer = Layer(record.name, (record.grid, record.grid), (record.x, record.y), holds_values=is_grid)
    with within(layer.place):
        return replace(
            layer,
            patches=_value_patches(record, definition) if is_grid else _tile_patches(record, definitions),
            things=tuple(_thing(entity, layer, level) for entity in record.entities),
            is_decoration=record.type in ("Tiles", "AutoLayer"),
            scrolls=bool(definition.parallax_x or definition.parallax_y),
            value_names=tuple(name for names in definition.labels.values() for name in names),
        )


def _value_patches(record: _Layer, definition: _LayerDefinition) -> tuple[Patch, ...]:
    if record.values is None:
        raise InputError("intGridCsv: is missing; save the project again in LDtk 1.0 or later")
    if len(record.values) != (wanted := record.columns * record.rows):
        raise InputError(
            f"holds {len(record.values):,} values, where {record.columns} × {record.rows} needs {wanted:,}"
        )
    grid, labels, patches = (
        np.array(record.values, np.int32).reshape(record.rows, record.columns),
        definition.labels,
        [],
    )
    for value, cells in cells_by_value(*filled_cells(grid)).items():
        name, group = labels.get(value, ("", ""))
        patches.append(Patch(str(value), cells, name, tags=(group,) if group else ()))
    return tuple(patches)


def _tile_patches(record: _Layer, definitions: _Definitions) -> tuple[Patch, ...]:
    """A tile's enum tags are its tags."""
    tags = next((tileset.tags for tileset in definitions.tilesets if tileset.uid == record.tileset), [])
    cells = (np.reshape([tile.px for tile in record.tiles], (-1, 2)) // record.grid).astype(np.int32)
    patches = []
    for code, its_cells in cells_by_value(cells, np.array([4 * tile.t + tile.f for tile in record.tiles])).items():
        names = tuple(tag.name for tag in tags if code // 4 in tag.tiles)
        patches.append(Patch(str(code // 4), its_cells, tags=names, flips=(bool(code & 1), bool(code & 2))))
    return tuple(patches)


def _thing(entity: _Entity, layer: Layer, level: str) -> MapObject:
    size: Place = entity.width, entity.height
    left, top = (entity.px[axis] - entity.pivot[axis] * size[axis] + layer.offset[axis] for axis in (0, 1))
    place = f"entity '{entity.kind}' at ({entity.px[0]:g}, {entity.px[1]:g}) px"
    with within(place):
        properties = _properties(entity.fields, layer, level)
    name = next((value for key, value in properties.items() if key.lower() == "name" and isinstance(value, str)), "")
    shape = shapely.box(left, top, left + size[0], top + size[1]) if all(size) else shapely.Point(left, top)
    number = entity.iid or f"{entity.kind}@{entity.px[0]:g},{entity.px[1]:g}"  # it has none before LDtk 1.0
    return MapObject(number, f"{layer.place}, {place}", shape, name, entity.kind, tuple(entity.tags), properties)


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

    properties: dict[str, Any] = {}
    for field in fields:
        with within(f"field '{field.name}'"):
            if any(kind in field.type for kind in ("FilePath", "Color", "<Tile>")) or field.type == "Tile":
                properties[field.name] = Asset(field.value or "")
            elif isinstance(field.value, list):
                properties[field.name] = [converted(item) for item in field.value if item is not None]
            elif field.value is not None:
                properties[field.name] = converted(field.value)
    return properties
