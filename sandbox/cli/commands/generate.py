"""What `generate` does."""

import shlex
from pathlib import Path

from stealthlab.engine.generator.generate import generate
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.engine.importers.reading import counted
from stealthlab.sandbox.cli.commands.import_ import check_output
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.files import write_file


def write_level(path: Path, recipe: Recipe, force: bool) -> None:
    check_output(path, force)
    made = generate(recipe)
    check_output(path, force)  # again, since a vast level takes a while
    write_file(path, made.text.encode())

    level, out = made.level, console()
    cameras = sum(enemy.alarm for enemy in level.enemies)
    enemies = f"{counted(len(level.enemies) - cameras, 'guard')}, {counted(cameras, 'camera')}"
    contents = f"{enemies} and {counted(len(level.health_packs), 'pack')}"
    out.print(f"{level.name}: {level.size[0]:g} × {level.size[1]:g} m, with {contents}.", soft_wrap=True)
    out.print(f"Wrote {path}; `stealthlab {shlex.quote(str(path))}` opens it.", soft_wrap=True)
