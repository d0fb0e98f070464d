"""Tiled's XML, put in the form of its JSON. Numbers stay as text, for the records to convert."""

from typing import Any
from xml.etree.ElementTree import Element

LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def as_json(root: Element) -> dict[str, Any]:
    if root.tag == "tileset":
        return _tileset(root) | {"type": "tileset"}
    if root.tag == "template":
        parts = {"tileset": _tileset, "object": _object}
        return {child.tag: parts[child.tag](child) for child in root if child.tag in parts} | {"type": "template"}
    tilesets = [_tileset(child) for child in root.findall("tileset")]
    return _described(root) | {"type": root.tag, "tilesets": tilesets, "layers": _layers(root)}


def _described(element: Element) -> dict[str, Any]:
    return {**element.attrib, "properties": [_property(child) for child in element.findall("properties/property")]}


def _property(element: Element) -> dict[str, Any]:
    value: Any = element.get("value", element.text or "")
    if element.get("type") == "class":
        return {**element.attrib, "members": _described(element)["properties"]}
    if element.get("type") == "list":
        value = [_property(item) for item in element.findall("item")]
    return {**element.attrib, "value": value}


def _layers(parent: Element) -> list[dict[str, Any]]:
    return [_layer(child) for child in parent if child.tag in LAYER_TYPES]


def _layer(element: Element) -> dict[str, Any]:
    layer = _described(element) | {"type": LAYER_TYPES[element.tag], "layers": _layers(element)}
    layer["objects"] = [_object(child) for child in element.findall("object")]
    if (data := element.find("data")) is not None:
        layer |= data.attrib
        if chunks := data.findall("chunk"):
            layer["chunks"] = [{**chunk.attrib, "data": _cells(chunk, data)} for chunk in chunks]
        else:
            layer["data"] = _cells(data, data)
    return layer


def _cells(element: Element, data: Element) -> str | list[str]:
    if "encoding" in data.attrib:
        return (element.text or "").strip()
    return [tile.get("gid", "0") for tile in element.findall("tile")]


def _object(element: Element) -> dict[str, Any]:
    record = _described(element)
    for child in element:
        if child.tag in ("point", "ellipse", "capsule", "text"):
            record[child.tag] = True
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            record[child.tag] = [{"x": x, "y": y} for x, _, y in pairs]
    return record


def _tileset(element: Element) -> dict[str, Any]:
    tileset: dict[str, Any] = {**element.attrib, "tiles": [_tile(child) for child in element.findall("tile")]}
    if (offset := element.find("tileoffset")) is not None:
        tileset["tileoffset"] = offset.attrib
    return tileset


def _tile(element: Element) -> dict[str, Any]:
    tile = _described(element)
    if (image := element.find("image")) is not None:
        tile |= {f"image{side}": image.get(side, 0) for side in ("width", "height")}
    if (shapes := element.find("objectgroup")) is not None:
        tile["objectgroup"] = _layer(shapes)
    return tile
