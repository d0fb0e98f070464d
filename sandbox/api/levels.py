"""Loading and generating levels."""

from os import PathLike, fspath
from pathlib import Path

from stealthlab.engine.generator import generate as generator
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.importers.maps import ImportedLevel
from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.nav.arena import Arena, arena_of
from stealthlab.sandbox.sources import Source, open_source

AnyPath = str | PathLike[str]
AnyLevel = LevelFile | AnyPath


def load_level(level: AnyPath) -> LevelFile:
    """Read and check a level file, a map of Tiled, LDtk or Moving AI, or a bundled level by its name."""
    return source_of(level).level_file


def generate(*, size: tuple[int, int] = Recipe.size, enemies: int | None = None, seed: int = 0) -> LevelFile:
    """Make up a level. `size` is in metres, and by default it has as many enemies as suit that."""
    return generator.generate(Recipe(size, enemies, seed))


def load_arena(level: AnyLevel) -> Arena:
    """The level with its navigation mesh and escape route, as a `Director` takes it."""
    with (source := source_of(level)).placing_refusals():
        return arena_of(source.level_file.level)


def source_of(level: AnyLevel) -> Source:
    if not isinstance(level, LevelFile):
        return open_source(fspath(level))
    path, imported = Path(level.source), isinstance(level, ImportedLevel)
    return Source(level, path.stem, files=getattr(level, "files", (path,)), imported=imported)
