"""`stealthlab render`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from stealthlab.sandbox.cli.options import PATH, USUAL, OptionalWhole, SearchOptions
from stealthlab.sandbox.export.request import HeatName, Of, OverlayName, RenderRequest, Show


def render(
    level: str,
    /,
    *,
    output: Annotated[Path, PATH, Parameter(alias="-o")],
    show: Show = "playthrough",
    of: Of | None = None,
    heat: Annotated[tuple[HeatName, ...], Parameter(show_default=False)] = (),
    overlay: Annotated[tuple[OverlayName, ...], Parameter(show_default=False)] = (),
    search: OptionalWhole = None,
    attempt: OptionalWhole = None,
    death: bool = False,
    time: float | None = None,
    step: OptionalWhole = None,
    around: float | None = None,
    leg: str | None = None,
    enemy: str | None = None,
    colour: Annotated[Literal["plain", "time", "health", "progress"], Parameter(alias="--color")] = "plain",
    size: str | None = None,
    speed: float | None = None,
    options: SearchOptions = USUAL,
) -> None:
    """Write a picture or an animation, with no display.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        output: A .png for a picture; a .gif or .webp for an animation.
        show: What to draw.
        of: Whose play to draw. By default the searches', or with --attempt or one of their heat maps the attempts'.
        heat: A heat map to draw under it. May be repeated. player-deaths counts alarms too.
        overlay: What to draw of the enemies. May be repeated. By default cones, and with --show level routes too.
        search: The number of the search to show. By default, one with fights and packs.
        attempt: The number of the attempt to show, with what its player believes.
        death: Show that search's way to a dead state, not to the goal; or an attempt that was stopped.
        time: The second that a picture shows, or at which an animation ends.
        step: The same for a tree, in samples.
        around: Limit heat maps to so many seconds either side of the time shown.
        leg: Limit heat maps to the leg of a mission that ends with this item, door or passage, or with `goal`.
        enemy: The name of the one enemy whose cone space-time shows.
        colour: What colours a tree's edges.
        size: WIDTH or WIDTHxHEIGHT, in pixels. By default 1280 for a picture and 880 for an animation.
        speed: Seconds of play, or samples of a tree, in each second of animation. By default it lasts about 12 s.
    """
    settings = options.settings()
    request = RenderRequest(
        output, show, heat, overlay, search, death, time, step, around, colour, size, speed, of, attempt, leg, enemy
    )
    from stealthlab.sandbox.cli.analysis import analysed_in_part
    from stealthlab.sandbox.cli.feedback import opened_searches, progress_bar, remark, warn_of_background
    from stealthlab.sandbox.export.render import check_names, render
    from stealthlab.sandbox.inputs import protect_inputs

    source = opened_searches(level, "render")
    protect_inputs([output], source)
    check_names(request, source.level_file.level)
    for warning in request.warnings:
        remark(f"warning: {warning}")
    warn_of_background(source)
    analysis = analysed_in_part(
        source, settings, options.workers, searches=request.needs_searches, attempts=request.needs_attempts
    )
    with progress_bar() as bar:
        task = bar.add_task("Drawing", total=None)

        def track(frames: Sequence[float]) -> Iterator[float]:
            yield from bar.track(frames, task_id=task)
            bar.reset(task, total=len(frames) + 1, completed=len(frames), description="Compressing")

        render(analysis, request, source.folder, track)
    remark(f"Wrote {output}.")
