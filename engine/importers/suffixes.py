"""Telling a map by its name. Apart from the readers, which take a while to import and which most levels do not need."""

from pathlib import Path

MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".ldtk", ".map", ".scen")
PARTS = {  # of a map, which a person may well take for the map
    ".ldtkl": "one level of an LDtk project; give the project's .ldtk file",
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; give the map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; give the map that uses it"),
}


def is_map(path: Path) -> bool:
    return path.suffix.lower() in (*MAP_SUFFIXES, *PARTS)
