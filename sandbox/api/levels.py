"""What all calls share: the levels that they take, and the base of the results that they give."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Self

from stealthlab.engine.generator import generate as generator
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.importers.maps import ImportedLevel
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.nav.arena import Arena, arena_of
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source, open_source

AnyPath = str | PathLike[str]
AnyLevel = LevelFile | AnyPath


def load_level(level: AnyPath) -> LevelFile:
    """Read and check a level file, a map of Tiled, LDtk or Moving AI, a 3D scene, or a bundled level by its name."""
    return source_of(level).level_file


def generate(
    *, size: tuple[int, int] = Recipe.size, enemies: int | None = None, seed: int = 0, keys: int = 0
) -> LevelFile:
    """Make up a level. `size` is in metres, and by default it has as many enemies as suit that."""
    return generator.generate(Recipe(size, enemies, seed, keys))


def load_arena(level: AnyLevel) -> Arena:
    """The level with its navigation mesh and escape route, as a `Director` takes it."""
    with (source := source_of(level)).placing_refusals():
        return arena_of(source.level_file.level)


def source_of(level: AnyLevel) -> Source:
    if not isinstance(level, LevelFile):
        source = open_source(fspath(level))
        for warning in source.level_file.warnings if source.imported else ():
            warnings.warn(warning, stacklevel=3)
        return source
    path, imported = Path(level.source), isinstance(level, ImportedLevel)
    return Source(level, path.stem, files=getattr(level, "files", (path,)), imported=imported)


@dataclass(frozen=True, eq=False)
class Result(ABC):
    """Each kind extends the planner's own, so it has that one's fields too."""

    sources: tuple[Source, ...] = field(kw_only=True, repr=False)  # the levels that it was made from

    @abstractmethod
    def summary(self) -> Summary:
        """What the command prints with `--json`."""

    @abstractmethod
    def save(self, folder: AnyPath) -> None:
        """Write what the command writes with `--out`: all of it, or nothing."""

    @classmethod
    def _of(cls, found: Any, *sources: Source) -> Self:
        return cls(**{each.name: getattr(found, each.name) for each in fields(found)}, sources=sources)

    def _protect_inputs(self, folder: AnyPath, names: Iterable[str]) -> None:
        protect_inputs((Path(folder, name) for name in names), *self.sources)
