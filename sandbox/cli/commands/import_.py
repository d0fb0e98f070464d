"""`stealthlab import`."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from stealthlab.assets import FOLDER, bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.sandbox.cli.options import PATH, OptionalPath, OptionalWhole
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_rows
from stealthlab.sandbox.files import check_level_output, path_of, write_file

if TYPE_CHECKING:
    from stealthlab.engine.importers.maps import ImportedLevel
    from stealthlab.engine.importers.survey import MapSurvey

Selectors = Annotated[tuple[str, ...], Parameter(show_default=False)]
End = Annotated[str | None, Parameter(allow_leading_hyphen=True)]  # as in -4,0


def import_(
    map: str,
    /,
    *,
    output: Annotated[Path | None, PATH, Parameter(alias="-o")] = None,
    save_recipe: bool = False,
    force: bool = False,
    walls: Selectors = (),
    glass: Selectors = (),
    cover: Selectors = (),
    guards: Selectors = (),
    cameras: Selectors = (),
    patrols: Selectors = (),
    packs: Selectors = (),
    low_walls: Selectors = (),
    floor: Selectors = (),
    doors: Selectors = (),
    keys: Selectors = (),
    switches: Selectors = (),
    loot: Selectors = (),
    passages: Selectors = (),
    loot_spots: Selectors = (),
    high_ground: Selectors = (),
    safe_rooms: Selectors = (),
    no_spawn: Selectors = (),
    ignore: Selectors = (),
    start: End = None,
    goal: End = None,
    scale: float | None = None,
    step: float | None = None,
    slope: float | None = None,
    headroom: float | None = None,
    up: Literal["y", "z"] | None = None,
    level: str | None = None,
    scen: OptionalPath = None,
    scenario: OptionalWhole = None,
) -> None:
    """Make a level file from a map of Tiled, LDtk or Moving AI, or from a 3D scene.

    Walls, guards and the rest are found by their usual names. To give others, use a selector: the NAME of a layer,
    class, object or value; LAYER:NAME; PROPERTY=VALUE; usual; or none. Options that take one may be repeated. A recipe
    beside the map holds them all for every command, and the options win over it.

    Args:
        map: A .tmx, .tmj, .json, .ldtk, .map, .scen, .glb, .gltf or .obj file.
        output: The level file to write. Without it, only the report is printed.
        save_recipe: Write a first recipe beside the map, from these options and what is found.
        force: Replace either file if it exists.
        walls: What the walls are.
        glass: What stops feet but not sight.
        cover: What hides the player.
        guards: What the guards are.
        cameras: What raises the alarm.
        patrols: The lines that guards standing by them walk.
        packs: What the health packs are.
        low_walls: What is waist high.
        floor: What can be walked on. All else is then wall.
        doors: What the doors are.
        keys: What the keys are.
        switches: What the switches are.
        loot: What else can be picked up.
        passages: What the vents, stairs and teleporters are.
        loot_spots: Where the Director may leave supplies.
        high_ground: The Director's high ground.
        safe_rooms: The Director's safe rooms.
        no_spawn: Where the Director puts nothing.
        ignore: What to leave out, whatever it is called.
        start: X,Y in metres, or a selector. In a scene, its own X,Z or X,Y,Z.
        goal: As for the start.
        scale: Metres to a tile, or to a scene's unit. By default, 1.
        step: In a scene, the highest step in metres. By default, 0.4.
        slope: In a scene, the steepest slope in degrees. By default, 45.
        headroom: In a scene, the least height to walk under in metres. By default, 1.8.
        up: A scene's upward axis. By default, y.
        level: The level of an LDtk project, as LEVEL or WORLD/LEVEL. By default, the first.
        scen: The scenarios of a Moving AI map. By default, those beside it.
        scenario: Which of them, from 1. By default, the longest.
    """
    stated = {key: value for key, value in locals().items() if key not in ("map", "output", "save_recipe", "force")}
    from stealthlab.engine.importers.maps import level_from, survey_map
    from stealthlab.engine.importers.recipe import options_from
    from stealthlab.sandbox.inputs import protect_map

    scene = {key: value for key in ("step", "slope", "headroom", "up") if (value := stated.pop(key)) is not None}
    options = options_from(**stated | {"scen": scen and str(scen), "scene": scene})
    if output:
        check_level_output(output, force)
    path = path_of(map)
    path = path if os.path.isfile(path) else bundled_levels().get(map, path)  # noqa: PTH113
    errors = console(stderr=True)
    if save_recipe:
        with working("Working out a recipe"):
            recipe = _save_recipe(survey_map(path, options, with_recipe=False), force)
        errors.print(f"Wrote {recipe}.", soft_wrap=True)
    with working("Reading the map") as stage:
        survey = survey_map(path, options)
        stage("Making the level")
        imported = level_from(survey)
    if output:
        check_level_output(output, force)  # again, since importing takes a while
        protect_map(output, imported.files)
        write_file(output, imported.text.encode())
    _print_account(imported)
    for warning in imported.warnings:
        errors.print(f"warning: {warning}", soft_wrap=True)
    errors.print(f"Wrote {output}." if output else "No level was written; -o LEVEL.toml does that.", soft_wrap=True)


def _save_recipe(survey: "MapSurvey", force: bool) -> Path:
    """Even for a map that makes no level yet, since the recipe is where to mend that."""
    from stealthlab.engine.importers.maps import level_from
    from stealthlab.engine.importers.recipe_text import first_recipe

    path, imported = survey.recipe.path, None
    if survey.path.is_relative_to(FOLDER):
        raise InputError(f"{survey.path}: is bundled; copy it to a folder of your own, and its recipe will go there")
    if os.path.lexists(path) and not force:
        raise InputError(f"{path}: already exists; edit it, or --force replaces it")
    if unmatched := survey.mistyped():
        raise InputError("\n".join([*(f"{survey.where}: {fault}" for fault in unmatched), survey.contents()]))
    with suppress(InputError):
        imported = level_from(survey.with_guesses())
    write_file(path, first_recipe(survey, imported).encode())
    return path


def _print_account(imported: "ImportedLevel") -> None:
    from stealthlab.engine.importers.reading import counted

    out, level = console(), imported.level
    amounts = [counted(len(level.walls), "wall"), counted(len(level.enemies), "enemy", "enemies")]
    others = {"door": level.doors, "item": level.items, "passage": level.passages}
    amounts += [counted(len(things), noun) for noun, things in others.items() if things]
    contents = f"{', '.join(amounts)} and {counted(len(level.health_packs), 'pack')}"
    out.print(f"{level.name}: {level.size[0]:g} × {level.size[1]:g} m, with {contents}.", soft_wrap=True)
    out.print(" ".join(imported.notes), soft_wrap=True)
    for heading, rows in (("Taken as", imported.taken), ("Left", imported.left)):
        if rows:
            print_rows(out, [(heading, "Layer", "What"), *rows], ())
