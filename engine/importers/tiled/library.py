"""The tilesets and templates that a map draws on. Each file is read once, and no image ever is."""

import bisect
import os
from pathlib import Path
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.reading import Files, shaped, within
from stealthlab.engine.importers.tiled import tmx
from stealthlab.engine.importers.tiled.project import CustomTypes
from stealthlab.engine.importers.tiled.records import Object, Template, Tile, Tileset
from stealthlab.engine.importers.tiled.shapes import NUMBER, TileInstance

JSON_SUFFIXES = (".json", ".tmj", ".tsj", ".tj")
NO_SHAPE = {"point": False, "ellipse": False, "capsule": False, "polygon": None, "polyline": None, "text": None}


def document(path: Path, files: Files) -> Any:
    if path.suffix.lower() in JSON_SUFFIXES:
        return files.json(path)
    try:
        return tmx.as_json(files.xml(path))
    except RecursionError:
        raise InputError(f"{path}: its groups are nested too deeply") from None


class Tilesets:
    """The tilesets of one file. A template numbers its tiles apart from the map."""

    def __init__(self, tilesets: dict[int, Tileset]) -> None:
        self.firsts, self.tilesets = sorted(tilesets), tilesets
        self.tiles = {first: {tile.id: tile for tile in tileset.tiles} for first, tileset in tilesets.items()}
        self.stamps: dict[int, TileInstance] = {}

    def stamp(self, gid: int) -> TileInstance:
        if gid not in self.stamps:
            if index := bisect.bisect_right(self.firsts, gid & NUMBER):
                first = self.firsts[index - 1]
                tile = self.tiles[first].get((gid & NUMBER) - first) or Tile()
                self.stamps[gid] = TileInstance(self.tilesets[first], tile, gid)
            else:  # a generated map may number its tiles and name no tileset
                self.stamps[gid] = TileInstance(Tileset(), Tile(), gid)
        return self.stamps[gid]


def _over(template: Object, instance: Object) -> Object:
    own = {key: getattr(instance, key) for key in instance.model_fields_set}
    if own.keys() & NO_SHAPE.keys():
        own = NO_SHAPE | own
    return template.model_copy(update={"x": 0, "y": 0} | own | {"type": instance.kind or template.kind})


class Library:
    def __init__(self, folder: Path, tilesets: list[Tileset], files: Files, types: CustomTypes) -> None:
        self.folder, self.files, self.types = folder, files, types
        self._tilesets: dict[str, Tileset] = {}
        self._templates: dict[str, tuple[Object, Tilesets]] = {}
        self.palette = self._palette(tilesets, folder)

    def completed(self, record: Object) -> tuple[Object, TileInstance | None, dict[str, Any]]:
        """An object with all that its template gives it, its tile, and its properties. The instance wins."""
        palette, described = self.palette, [record]
        if record.template:
            base, its_palette = self._template(self.folder / record.template)
            palette, described = palette if record.gid else its_palette, [base, record]
            record = _over(base, record)
        stamp = palette.stamp(record.gid) if record.gid else None
        tile = stamp.tile if stamp else Tile()
        return record, stamp, self.types.completed(record.kind or tile.kind, tile, *described)

    def _palette(self, entries: list[Tileset], folder: Path) -> Tilesets:
        return Tilesets(
            {e.firstgid: self._tileset(folder / e.source) if e.source else self._shaped(e, folder) for e in entries}
        )

    def _shaped(self, tileset: Tileset, folder: Path) -> Tileset:
        """A tile's collision shapes may come from templates too."""
        for shapes in (tile.objectgroup.objects for tile in tileset.tiles if tile.objectgroup):
            shapes[:] = [_over(self._template(folder / s.template)[0], s) if s.template else s for s in shapes]
        return tileset

    def _tileset(self, path: Path) -> Tileset:
        if (key := os.path.normpath(path)) not in self._tilesets:
            data = self._document(path, "tileset")
            with within(f"its tileset {path}"):
                self._tilesets[key] = self._shaped(shaped(Tileset, data), path.parent)
        return self._tilesets[key]

    def _template(self, path: Path) -> tuple[Object, Tilesets]:
        if (key := os.path.normpath(path)) not in self._templates:
            data = self._document(path, "template")
            with within(f"its template {path}"):
                template = shaped(Template, data)
                if template.object.template:
                    raise InputError("names a template itself, which Tiled does not allow")
                self._templates[key] = template.object, Tilesets({})  # for a tileset that names it in turn
                try:
                    palette = self._palette([template.tileset] if template.tileset else [], path.parent)
                finally:
                    del self._templates[key]
            self._templates[key] = template.object, palette
        return self._templates[key]

    def _document(self, path: Path, kind: str) -> Any:
        try:
            data = document(path, self.files)
        except InputError as error:
            raise InputError(f"its {kind} {error}") from None
        if not isinstance(data, dict) or data.get("type", kind) != kind:
            raise InputError(f"its {kind} {path}: is not a Tiled {kind}")
        return data
