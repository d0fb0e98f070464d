"""The kinds of map, by the ends of their names. The readers themselves are slow to import."""

import os
import re
from pathlib import Path

SCENE_SUFFIXES = (".glb", ".gltf", ".obj")
MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".ldtk", ".map", ".scen", *SCENE_SUFFIXES)
RECIPE = "stealthlab-recipe.toml"
KINDS = "Tiled (.tmx, .tmj, .json), LDtk (.ldtk) or Moving AI (.map, .scen), or as a scene (.glb, .gltf, .obj)"
NOT_READ = {  # what a person may well take for a map
    ".ldtkl": "one level of an LDtk project; give the project's .ldtk file",
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; give the map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; give the map that uses it"),
    ".tiled-project": "a Tiled project; give one of its maps",
    ".world": "a Tiled world, which is not read; give one of its maps",
    **dict.fromkeys((".ogmo", ".oel", ".oep"), "a file of Ogmo Editor, whose maps are not read"),
    **dict.fromkeys(
        (".blend", ".fbx", ".dae", ".usd", ".usda", ".usdc", ".usdz", ".unity", ".prefab", ".tscn", ".scn", ".umap"),
        "a kind of scene that is not read; export it as glTF (.glb)",
    ),
}


def split_level(target: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """`game.ldtk#Cellar` is one level of a project."""
    found = re.fullmatch(r"(.*\.(?:ldtk|json))#(.+)", os.fspath(target), re.IGNORECASE)
    return (Path(found[1]), found[2]) if found and not os.path.lexists(target) else (Path(target), None)


def is_map(path: Path) -> bool:
    return path.suffix.lower() in (*MAP_SUFFIXES, *NOT_READ)
