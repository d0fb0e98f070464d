"""`stealthlab import`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from stealthlab.assets import bundled_levels
from stealthlab.sandbox.cli.options import PATH, OptionalPath, OptionalWhole
from stealthlab.sandbox.cli.tables import console, print_rows
from stealthlab.sandbox.files import check_level_output, path_of, write_file

if TYPE_CHECKING:
    from stealthlab.engine.importers.maps import ImportedLevel

Selectors = Annotated[tuple[str, ...], Parameter(show_default=False)]


def import_(
    map: str,
    /,
    *,
    output: Annotated[Path | None, PATH, Parameter(alias="-o")] = None,
    force: bool = False,
    walls: Selectors = (),
    glass: Selectors = (),
    cover: Selectors = (),
    guards: Selectors = (),
    cameras: Selectors = (),
    patrols: Selectors = (),
    packs: Selectors = (),
    ignore: Selectors = (),
    start: str | None = None,
    goal: str | None = None,
    scale: float | None = None,
    level: str | None = None,
    scen: OptionalPath = None,
    scenario: OptionalWhole = None,
) -> None:
    """Make a level file from a map of Tiled, LDtk or Moving AI.

    Walls, guards and the rest are found by their usual names. To give others, use a selector: the NAME of a layer,
    class, object or value; LAYER:NAME; PROPERTY=VALUE; or none. Options that take one may be repeated.

    Args:
        map: A .tmx, .tmj, .json, .ldtk, .map or .scen file.
        output: The level file to write. Without it, only the report is printed.
        force: Replace that file if it exists.
        walls: What the walls are.
        glass: What stops feet but not sight.
        cover: What hides the player.
        guards: What the guards are.
        cameras: What raises the alarm.
        patrols: The lines that guards standing by them walk.
        packs: What the health packs are.
        ignore: What to leave out, whatever it is called.
        start: X,Y in metres, or a selector.
        goal: X,Y in metres, or a selector.
        scale: Metres to a tile. By default, 1.
        level: The level of an LDtk project, as LEVEL or WORLD/LEVEL. By default, the first.
        scen: The scenarios of a Moving AI map. By default, those beside it.
        scenario: Which of them, from 1. By default, the longest.
    """
    from stealthlab.engine.importers.maps import import_map
    from stealthlab.engine.importers.options import ImportOptions
    from stealthlab.sandbox.inputs import protect_map

    options = ImportOptions(
        walls=walls,
        glass=glass,
        cover=cover,
        guards=guards,
        cameras=cameras,
        patrols=patrols,
        packs=packs,
        ignore=ignore,
        start=start,
        goal=goal,
        scale=scale,
        level=level,
        scen=scen and str(scen),
        scenario=scenario,
    )
    if output:
        check_level_output(output, force)
    path = path_of(map)
    path = path if os.path.isfile(path) else bundled_levels().get(map, path)  # noqa: PTH113
    imported = import_map(path, options)
    if output:
        check_level_output(output, force)  # again, since importing takes a while
        protect_map(output, imported.files)
        write_file(output, imported.text.encode())
    _print_account(imported)
    errors = console(stderr=True)
    for warning in imported.warnings:
        errors.print(f"warning: {warning}", soft_wrap=True)
    errors.print(f"Wrote {output}." if output else "Nothing was written; -o LEVEL.toml does that.", soft_wrap=True)


def _print_account(imported: "ImportedLevel") -> None:
    from stealthlab.engine.importers.reading import counted

    out, level = console(), imported.level
    enemies = counted(len(level.enemies), "enemy").replace("enemys", "enemies")
    contents = f"{counted(len(level.walls), 'wall')}, {enemies} and {counted(len(level.health_packs), 'pack')}"
    out.print(f"{level.name}: {level.size[0]:g} × {level.size[1]:g} m, with {contents}.", soft_wrap=True)
    out.print(" ".join(imported.notes), soft_wrap=True)
    for heading, rows in (("Taken as", imported.taken), ("Left", imported.left)):
        if rows:
            print_rows(out, [(heading, "Layer", "What"), *rows], ())
