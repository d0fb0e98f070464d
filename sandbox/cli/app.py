"""The `stealthlab` command: its arguments and its exit statuses. The work is imported only once it is asked for."""

import difflib
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, CycloptsError, Parameter, UnusedCliTokensError

from stealthlab.assets import DEFAULT_LEVEL
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.options import ImportOptions
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.cli.arguments import generating, proving, routing, studying
from stealthlab.sandbox.cli.arguments.shared import (
    DEFAULTS,
    STYLE_HELP,
    Samples,
    Searches,
    Seed,
    StyleName,
    Workers,
    naming_options,
)
from stealthlab.sandbox.cli.encoding import spell_out_on_standard_streams
from stealthlab.sandbox.cli.interrupt import INTERRUPTED, STOPPED, end_promptly_on_interrupt
from stealthlab.sandbox.cli.streams import OutputError, guarded_streams
from stealthlab.sandbox.cli.values import PATH, OptionalPath, OptionalWhole
from stealthlab.sandbox.export.request import HeatName, OverlayName, RenderRequest, Show

BAD_INPUT, PIPE_CLOSED = 2, 141
EVERY_STYLE = "all"

Selectors = Annotated[tuple[str, ...], Parameter(show_default=False)]

app = App(
    name="stealthlab",
    help="Playtest a stealth or combat level before any person does.",
    version=lambda: version("stealthlab"),
    default_parameter=Parameter(negative=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)


def _command_hint(word: str) -> str:
    """A misspelt command is taken for a level."""
    likely = difflib.get_close_matches(word.lower(), [name for name in app if name not in ("-h", "analyse")], 1, 0.7)
    return f"Did you mean `stealthlab {likely[0]}`?" if likely and not Path(word).suffix else ""


@app.default
def window(
    level: str = DEFAULT_LEVEL,
    /,
    *,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
) -> None:
    """Open the window.

    Args:
        level: What the window opens: a level file, a map, a bundled level's name, or a folder of saved results.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    from stealthlab.sandbox.cli import analysis as commands
    from stealthlab.sandbox.sources import NoSuchSourceError

    try:
        commands.show(level, settings, workers)
    except NoSuchSourceError:
        if hint := _command_hint(level):
            raise InputError(f"{level}: there is no such command, file or bundled level. {hint}") from None
        raise


@app.command(alias="analyse")
def analyze(
    level: str,
    /,
    *,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: Annotated[str, Parameter(help=f"{STYLE_HELP} Or {EVERY_STYLE}, for a row of each.")] = DEFAULTS.style,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Search a level and print how it plays.

    Args:
        level: A level file, a map, or a bundled level's name.
        out: A folder for the results and the heat maps.
        json: Print the summary as JSON, and nothing else.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, DEFAULTS.style if style == EVERY_STYLE else style)
    if style == EVERY_STYLE:
        from stealthlab.sandbox.cli.commands.analyze import all_styles

        all_styles(level, settings, workers, out, json)
    else:
        from stealthlab.sandbox.cli import analysis as commands

        commands.analyze(level, settings, workers, out, json)


@app.command
def direct(
    level: str,
    /,
    *,
    runs: OptionalWhole = None,
    seed: Seed = RunSettings.seed,
    difficulty: Literal["easy", "normal", "advanced", "expert"] | None = None,
    skill: float = RunSettings.skill,
    workers: OptionalWhole = None,
    cluster: str | None = None,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Play a level under the AI Director: live in the window, or many times over.

    Args:
        level: A level file, a map, or a bundled level's name, such as downtown or clinic.
        runs: How many runs to play and report on. Without it, the window opens.
        difficulty: By default, the level's own, or normal.
        skill: Of the survivor bots, from 0 to 1.
        workers: Processes to play in. By default, one for each core.
        cluster: The address of a Dask scheduler to play on instead.
        out: A folder for the event log, the summary and the pictures.
        json: Print the summary as JSON, and nothing else.
    """
    if runs is None and (out or json or cluster is not None):
        raise InputError(f"--{'out' if out else 'json' if json else 'cluster'} is for a batch, so give --runs too")
    with naming_options(workers):
        settings = RunSettings(1 if runs is None else runs, seed, difficulty, skill)
    from stealthlab.sandbox.cli.commands import direct as directing

    if runs is None:
        directing.watch(level, settings, workers)
    else:
        directing.run_batch(level, settings, workers, out, json, cluster)


@app.command
def render(
    level: str,
    /,
    *,
    output: Annotated[Path, PATH, Parameter(alias="-o")],
    show: Show = "playthrough",
    heat: Annotated[tuple[HeatName, ...], Parameter(show_default=False)] = (),
    overlay: Annotated[tuple[OverlayName, ...], Parameter(show_default=False)] = (),
    search: OptionalWhole = None,
    death: bool = False,
    time: float | None = None,
    step: OptionalWhole = None,
    around: float | None = None,
    colour: Annotated[Literal["plain", "time", "health"], Parameter(alias="--color")] = "plain",
    size: str | None = None,
    speed: float | None = None,
    searches: Searches = DEFAULTS.searches,
    samples: Samples = DEFAULTS.samples,
    seed: Seed = DEFAULTS.seed,
    workers: Workers = None,
    style: StyleName = DEFAULTS.style,
) -> None:
    """Write a picture or an animation, with no display.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        output: A .png for a picture; a .gif or .webp for an animation.
        show: What to draw.
        heat: A heat map to draw under it. May be repeated. player-deaths counts alarms too.
        overlay: What to draw of the enemies. May be repeated. By default cones, and with --show level routes too.
        search: The number of the search to show. By default, one with fights and packs.
        death: Show that search's way to a dead state, not to the goal.
        time: The second that a picture shows, or at which an animation ends.
        step: The same for a tree, in samples.
        around: Limit heat maps to so many seconds either side of the time shown.
        colour: What colours a tree's edges.
        size: WIDTH or WIDTHxHEIGHT, in pixels. By default 1280 for a picture and 880 for an animation.
        speed: Seconds of play, or samples of a tree, in each second of animation. By default it lasts about 12 s.
    """
    with naming_options(workers):
        settings = Settings(searches, samples, seed, style)
    request = RenderRequest(output, show, heat, overlay, search, death, time, step, around, colour, size, speed)
    from stealthlab.sandbox.cli import analysis as commands

    commands.render(level, settings, workers, request)


@app.command(name="import")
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
    selectors = walls, glass, cover, guards, cameras, patrols, packs, ignore
    options = ImportOptions(*selectors, start, goal, scale, level, scen, scenario)
    from stealthlab.sandbox.cli.commands import import_ as importing

    importing.import_level(map, output, options, force)


@app.command
def new(file: Annotated[Path, PATH], /) -> None:
    """Start a level, and open it in the editor.

    Args:
        file: The level file to make. It must not be there yet.
    """
    from stealthlab.sandbox.cli.commands.new import start_level

    start_level(file)


@app.command
def schema() -> None:
    """Print the level file's JSON Schema, for text editors to complete and check with."""
    from stealthlab.sandbox.cli.commands.new import print_schema

    print_schema()


@app.command
def levels() -> None:
    """List the bundled levels."""
    from stealthlab.sandbox.cli.tables import print_levels

    print_levels()


for command in (*proving.COMMANDS, *routing.COMMANDS, *studying.COMMANDS, *generating.COMMANDS):
    app.command(command)


def main(arguments: Sequence[str] | None = None) -> int:
    spell_out_on_standard_streams()
    with guarded_streams():
        if arguments is None:  # the process is ours
            end_promptly_on_interrupt()
        return _run(arguments)


def _run(arguments: Sequence[str] | None) -> int:
    try:
        status = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except UnusedCliTokensError as error:
        hint = "" if error.command_chain else _command_hint((arguments or sys.argv[1:])[0])
        hint = hint or "Quote a name that has spaces, and repeat an option for each of its values."
        print(f"Too many arguments: {' '.join(error.unused_tokens or ())}. {hint}", file=sys.stderr)
        return BAD_INPUT
    except (InputError, CycloptsError) as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        STOPPED.set()
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED
    except OutputError as error:
        if error.is_broken_pipe:  # as under `| head`, where the reader has all that it wants
            return PIPE_CLOSED
        print(error, file=sys.stderr)
        return BAD_INPUT
    return status or 0
