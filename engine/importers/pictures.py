"""The pictures that a map draws on. Importing reads none of them, but the map is spoilt without them."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

TILED_KEYS, LDTK_KEYS = ("image",), ("relPath", "bgRelPath")


def pictures_named_in(files: Sequence[Path]) -> list[Path]:
    """`files` are those that were read for a map, the map first."""
    return [picture for path in files for picture in _pictures(path, files[0].parent)]


def _pictures(path: Path, project: Path) -> list[Path]:
    found: list[Path] = []

    def note(record: dict[str, Any]) -> None:
        for folder, keys in ((path.parent, TILED_KEYS), (project, LDTK_KEYS)):
            found.extend(folder / record[key] for key in keys if isinstance(record.get(key), str))

    with suppress(OSError, ValueError):
        json.loads(path.read_bytes(), object_hook=note)
    with suppress(OSError, ElementTree.ParseError):
        found.extend(path.parent / image.get("source", "") for image in ElementTree.parse(path).iter("image"))
    return found
