"""The arguments of `generate`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from stealthlab.engine.errors import InputError
from stealthlab.engine.generator.recipe import Recipe
from stealthlab.sandbox.cli.arguments.shared import naming_options
from stealthlab.sandbox.cli.values import PATH, WHOLE, OptionalWhole

USUAL_SIZE = "x".join(map(str, Recipe.size))


def generate(
    file: Annotated[Path, PATH] = Path("generated.toml"),
    /,
    *,
    size: str = USUAL_SIZE,
    enemies: OptionalWhole = None,
    seed: Annotated[int, WHOLE] = Recipe.seed,
    force: bool = False,
) -> None:
    """Make a level of rooms, corridors and patrols, at any size.

    Args:
        file: The level file to write.
        size: WIDTHxHEIGHT in metres, or one number for a square.
        enemies: How many guards and cameras. By default, one for each 150 m².
        seed: One seed always gives the same level.
        force: Replace the file if it exists.
    """
    with naming_options(None):
        if not (sides := re.fullmatch(r"(\d{1,20})(?:\s*[x×]\s*(\d{1,20}))?", size.strip().lower())):
            raise InputError(f"size must be WIDTHxHEIGHT in whole metres, such as {USUAL_SIZE}, not {size!r}")
        recipe = Recipe((int(sides[1]), int(sides[2] or sides[1])), enemies, seed)
    from stealthlab.sandbox.cli.commands.generate import write_level

    write_level(file, recipe, force)


COMMANDS: tuple[Callable[..., object], ...] = (generate,)
