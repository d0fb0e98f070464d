"""What is known of a map before it is read: its kind, and what a person says. The readers are slow to import."""

from dataclasses import dataclass
from pathlib import Path

from stealthlab.engine.errors import InputError

LEAST_SCALE, MOST_SCALE = 0.001, 1000  # m a tile
MAP_SUFFIXES = (".tmx", ".tmj", ".json", ".ldtk", ".map", ".scen")
PARTS = {  # of a map, which a person may well take for the map
    ".ldtkl": "one level of an LDtk project; give the project's .ldtk file",
    **dict.fromkeys((".tsx", ".tsj"), "a Tiled tileset; give the map that uses it"),
    **dict.fromkeys((".tx", ".tj"), "a Tiled template; give the map that uses it"),
}


@dataclass(frozen=True)
class ImportOptions:
    """Each list of selectors, if it is not empty, stands in place of the usual names for its role."""

    walls: tuple[str, ...] = ()
    glass: tuple[str, ...] = ()
    cover: tuple[str, ...] = ()
    guards: tuple[str, ...] = ()
    cameras: tuple[str, ...] = ()
    patrols: tuple[str, ...] = ()
    packs: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    start: str | None = None  # a selector, or "x,y" in metres
    goal: str | None = None
    scale: float | None = None  # m a tile
    level: str | None = None  # of an LDtk project
    scen: Path | None = None  # of a Moving AI map
    scenario: int | None = None  # from 1

    def __post_init__(self) -> None:
        if self.scale is not None and not LEAST_SCALE <= self.scale <= MOST_SCALE:
            raise InputError(f"--scale must be from {LEAST_SCALE} to {MOST_SCALE} metres a tile, not {self.scale:g}")


def is_map(path: Path) -> bool:
    return path.suffix.lower() in (*MAP_SUFFIXES, *PARTS)
