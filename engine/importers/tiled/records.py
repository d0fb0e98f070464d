"""Tiled's records, as its JSON format has them. `tmx.py` puts the XML format in the same form."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from stealthlab.engine.importers.drawing import Link
from stealthlab.engine.importers.reading import MOST_PIXELS, Count, Length, Pixels, Record, Side

Gid = Annotated[int, Field(ge=0, lt=2**32)]
Index = Annotated[int, Field(ge=-MOST_PIXELS, le=MOST_PIXELS)]
Alignment = Literal[
    "unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"
]


class Property(Record):
    name: str = ""
    type: str = "string"
    value: Any = None


def _as_list(properties: Any) -> Any:
    """Before Tiled 1.2, JSON held properties by name."""
    if isinstance(properties, dict):
        return [{"name": name, "value": value} for name, value in properties.items()]
    return properties


class Described(Record):
    name: str = ""
    properties: Annotated[list[Property], BeforeValidator(_as_list)] = Field(default_factory=list)
    class_: str = Field("", alias="class")
    type: str = ""  # the class of an object or a tile, except in Tiled 1.9

    @property
    def values(self) -> dict[str, Any]:
        """The custom properties. The members of one that is a class count as properties too."""
        values: dict[str, Any] = {}
        for entry in self.properties:
            if isinstance(entry.value, dict):
                values = entry.value | values
            elif (value := _value(entry.type, entry.value)) is not None:
                values[entry.name] = value
        return values


def _value(kind: Any, value: Any) -> Any:
    if kind == "object":
        return Link(str(value)) if value not in (0, "0", "", None) else None
    if isinstance(value, list):
        return [_value(item.get("type"), item.get("value")) if isinstance(item, dict) else item for item in value]
    return value


class Corner(Record):
    x: Pixels = 0
    y: Pixels = 0


class Object(Described):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Length = 0
    height: Length = 0
    rotation: Pixels = 0
    gid: Gid = 0
    template: str = ""
    point: bool = False
    ellipse: bool = False
    capsule: bool = False
    polygon: list[Corner] | None = None
    polyline: list[Corner] | None = None
    text: Any = None


class Chunk(Record):
    x: Index = 0
    y: Index = 0
    width: Count
    height: Count
    data: Any


class Layer(Described):
    offsetx: Pixels = 0
    offsety: Pixels = 0
    width: Count = 0
    height: Count = 0
    encoding: str = "csv"
    compression: str = ""
    data: Any = None
    chunks: list[Chunk] | None = None
    objects: list[Object] = Field(default_factory=list)
    layers: list["Layer"] = Field(default_factory=list)


class Tile(Described):
    id: Count = 0
    width: Length = Field(0, validation_alias=AliasChoices("width", "imagewidth"))
    height: Length = Field(0, validation_alias=AliasChoices("height", "imageheight"))
    objectgroup: Layer | None = None


class Tileset(Record):
    firstgid: Gid = 1
    source: str = ""
    tilewidth: Length = 0
    tileheight: Length = 0
    tileoffset: Corner = Field(default_factory=Corner)
    objectalignment: Alignment = "unspecified"
    tilerendersize: str = "tile"
    fillmode: str = "stretch"
    tiles: list[Tile] = Field(default_factory=list)

    @model_validator(mode="before")
    @classmethod
    def _list_tiles(cls, data: Any) -> Any:
        """Before Tiled 1.2, JSON held tiles by number, and their properties apart from them."""
        if not isinstance(data, dict):
            return data
        tiles, properties = data.get("tiles", {}), data.get("tileproperties", {})
        if not (isinstance(tiles, dict) and isinstance(properties, dict)):
            return data
        known = {number: tile for number, tile in tiles.items() if isinstance(tile, dict)}
        listed = [known.get(n, {}) | {"id": n, "properties": properties.get(n, [])} for n in known | properties]
        return data | {"tiles": listed}


class Template(Record):
    tileset: Tileset | None = None
    object: Object


class Map(Described):
    width: Count
    height: Count
    tilewidth: Side
    tileheight: Side
    infinite: bool = False
    tilesets: list[Tileset] = Field(default_factory=list)
    layers: list[Layer]
