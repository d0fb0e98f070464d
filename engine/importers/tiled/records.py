"""Tiled's records, as its JSON format has them. `tmx.py` puts the XML format in the same form."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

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
    custom_type: str = Field("", validation_alias=AliasChoices("propertytype", "propertyType"))
    members: list["Property"] = Field(default_factory=list)  # of a class, in XML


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
    def kind(self) -> str:
        return self.type or self.class_


class Corner(Record):
    x: Pixels = 0
    y: Pixels = 0


class Object(Described):
    id: int = 0
    x: Pixels = 0
    y: Pixels = 0
    width: Pixels = 0  # less than 0 if it is mirrored
    height: Pixels = 0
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
    parallaxx: Pixels = 1
    parallaxy: Pixels = 1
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
