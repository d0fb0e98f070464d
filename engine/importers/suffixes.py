"""The kinds of map, by the ends of their names. The readers themselves are slow to import."""

from pathlib import Path

MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".ldtk", ".map", ".scen")
KINDS = "Tiled (.tmx, .tmj, .json), LDtk (.ldtk) or Moving AI (.map, .scen)"
NOT_READ = {  # what a person may well take for a map
    ".ldtkl": "one level of an LDtk project; give the project's .ldtk file",
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; give the map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; give the map that uses it"),
    ".tiled-project": "a Tiled project; give one of its maps",
    ".world": "a Tiled world, which is not read; give one of its maps",
    **dict.fromkeys((".ogmo", ".oel", ".oep"), "a file of Ogmo Editor, whose maps are not read"),
}


def is_map(path: Path) -> bool:
    return path.suffix.lower() in (*MAP_SUFFIXES, *NOT_READ)
