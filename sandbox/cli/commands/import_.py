"""What `import` does: write the level that a map makes, and say what became of each part of the map."""

import os
from pathlib import Path

from stealthlab.assets import bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.maps import ImportedLevel, import_map
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.engine.importers.reading import counted
from stealthlab.sandbox.cli.tables import console, table
from stealthlab.sandbox.files import path_of, write_file
from stealthlab.sandbox.inputs import protect_map


def import_level(target: str, output: Path | None, options: ImportOptions, force: bool) -> None:
    if output:
        check_output(output, force)
    path = path_of(target)
    path = path if os.path.isfile(path) else bundled_levels().get(target, path)  # noqa: PTH113
    imported = import_map(path, options)
    if output:
        check_output(output, force)  # again, since importing takes a while
        protect_map(output, imported.files)
        write_file(output, imported.text.encode())
    _print_account(imported)
    errors = console(stderr=True)
    for warning in imported.warnings:
        errors.print(f"warning: {warning}", soft_wrap=True)
    errors.print(f"Wrote {output}." if output else "Nothing was written; -o LEVEL.toml does that.", soft_wrap=True)


def check_output(output: Path, force: bool) -> None:
    if output.suffix.lower() != ".toml":
        raise InputError(f"{output}: a level file's name must end in .toml")
    if os.path.lexists(output) and not force:
        raise InputError(f"{output}: already exists; --force replaces it")


def _print_account(imported: ImportedLevel) -> None:
    out, level = console(), imported.level
    enemies = counted(len(level.enemies), "enemy").replace("enemys", "enemies")
    contents = f"{counted(len(level.walls), 'wall')}, {enemies} and {counted(len(level.health_packs), 'pack')}"
    out.print(f"{level.name}: {level.size[0]:g} × {level.size[1]:g} m, with {contents}.", soft_wrap=True)
    out.print(" ".join(imported.notes), soft_wrap=True)
    for heading, rows in (("Taken as", imported.taken), ("Left", imported.left)):
        if rows:
            listing = table(heading, "Layer", "What")
            for row in rows:
                listing.add_row(*row)
            out.print()
            out.print(listing)
