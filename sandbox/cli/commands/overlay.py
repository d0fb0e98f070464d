"""`stealthlab overlay`."""

from pathlib import Path
from typing import Annotated, get_args

from cyclopts import Parameter

from stealthlab.sandbox.cli.options import PATH, USUAL, SearchOptions
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.export.request import AttemptHeatName, HeatName


def overlay(
    map: str,
    /,
    *,
    output: Annotated[Path, PATH, Parameter(alias="-o")],
    heat: Annotated[tuple[HeatName, ...], Parameter(show_default=False)] = ("movement",),
    no_routes: bool = False,
    options: SearchOptions = USUAL,
) -> None:
    """Write heat maps and routes in a map's or a scene's own coordinates, to be laid over it in its editor.

    Args:
        map: A map or a 3D scene.
        output: A .png for a map, a .glb for a scene, or a .json for either.
        heat: A heat map to write. May be repeated. By default, movement.
        no_routes: Leave out the routes.
    """
    settings = options.settings()
    from stealthlab.engine.importers.coordinates import MapCoordinates
    from stealthlab.sandbox.cli.analysis import analysed_in_part
    from stealthlab.sandbox.cli.feedback import opened_level, remark
    from stealthlab.sandbox.export.overlay import check_overlay, overlay_of
    from stealthlab.sandbox.files import write_file
    from stealthlab.sandbox.inputs import protect_inputs

    source = opened_level(map, "search again")
    coordinates = check_overlay(output, source)
    protect_inputs([output], source)
    needs_attempts = not no_routes or any(name in get_args(AttemptHeatName) for name in heat)
    analysis = analysed_in_part(source, settings, options.workers, searches=True, attempts=needs_attempts)
    with source.placing_refusals(), working("Drawing the overlay"):
        write_file(output, overlay_of(analysis, coordinates, output.suffix, [*dict.fromkeys(heat)], not no_routes))
    if not len(analysis.batch.playthroughs):
        remark("warning: no search reached the goal, so there are no routes; `stealthlab analyze` says why")
    if isinstance(coordinates, MapCoordinates) and output.suffix.lower() == ".png":
        remark("Wrote {}. Its top left corner goes at ({:.10g}, {:.10g}) px.".format(output, *coordinates.origin))
    else:
        remark(f"Wrote {output}.")
