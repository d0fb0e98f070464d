"""`stealthlab generate`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

from stealthlab.engine.errors import InputError
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.sandbox.cli.options import PATH, WHOLE, OptionalWhole, naming_options
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.files import check_level_output, write_file

USUAL_SIZE = "x".join(map(str, Recipe.size))


def generate(
    file: Annotated[Path, PATH] = Path("generated.toml"),
    /,
    *,
    size: str = USUAL_SIZE,
    enemies: OptionalWhole = None,
    keys: Annotated[int, WHOLE] = Recipe.keys,
    seed: Annotated[int, WHOLE] = Recipe.seed,
    force: bool = False,
) -> None:
    """Make a level of rooms, corridors and patrols, at any size.

    Args:
        file: The level file to write.
        size: WIDTHxHEIGHT in metres, or one number for a square.
        enemies: How many guards and cameras. By default, one for each 150 m².
        keys: How many keys must be fetched in turn, each to unlock a room. The last room has the goal.
        seed: One seed always gives the same level.
        force: Replace the file if it exists.
    """
    with naming_options(None):
        if not (sides := re.fullmatch(r"(\d{1,20})(?:\s*[x×]\s*(\d{1,20}))?", size.strip().lower())):
            raise InputError(f"size must be WIDTHxHEIGHT in whole metres, such as {USUAL_SIZE}, not {size!r}")
        recipe = Recipe((int(sides[1]), int(sides[2] or sides[1])), enemies, seed, keys)
    check_level_output(file, force)
    from stealthlab.engine.generator.generate import generate
    from stealthlab.engine.importers.reading import counted

    with naming_options(None), working("Making the level"):
        made = generate(recipe)
    check_level_output(file, force)  # again, since a vast level takes a while
    write_file(file, made.text.encode())

    level, out = made.level, console()
    cameras = sum(enemy.alarm for enemy in level.enemies)
    who = f"{counted(len(level.enemies) - cameras, 'guard')}, {counted(cameras, 'camera')}"
    who += f", {counted(keys, 'key')}, {counted(len(level.doors), 'door')}" * bool(keys)
    contents = f"{who} and {counted(len(level.health_packs), 'pack')}"
    out.print(f"{level.name}: {level.size[0]:g} × {level.size[1]:g} m, with {contents}.", soft_wrap=True)
    out.print(f"Wrote {file}; `stealthlab {shlex.quote(str(file))}` opens it.", soft_wrap=True)
