"""What a person can say about a map that the map does not say itself."""

from dataclasses import dataclass
from pathlib import Path

from stealthlab.engine.errors import InputError

LEAST_SCALE, MOST_SCALE = 0.001, 1000  # m a tile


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
