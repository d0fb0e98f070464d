"""`stealthlab sweep`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stealthlab.engine.errors import InputError
from stealthlab.sandbox.cli.options import USUAL, Cluster, Json, OptionalPath, SearchOptions, SkipProof, naming_options
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_json, print_title

if TYPE_CHECKING:
    from stealthlab.planner.studies.sweep.run import Sweep

MOST_ROWS = 60


def sweep(
    level: str,
    /,
    *,
    set: tuple[str, ...],
    options: SearchOptions = USUAL,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Try every combination of some values, and write a CSV and a chart.

    Args:
        level: A level file, a map, or a bundled level's name.
        set: A key and its values, such as player.speed=3,4 or enemies.boss.health=50,99. May be repeated.
        out: The folder to write to; by default, LEVEL-sweep. Points that are finished there are not run again.
    """
    settings = options.settings()
    from stealthlab.planner.studies.sweep.journal import JOURNAL
    from stealthlab.planner.studies.sweep.run import plan_sweep, summarize_sweep, sweep
    from stealthlab.sandbox.cli.feedback import opened_level, remark
    from stealthlab.sandbox.cli.study import check_out, options_for, write_out
    from stealthlab.sandbox.export.studies.sweep import CHART, SWEEP_FILES, TABLE, sweep_files
    from stealthlab.sandbox.inputs import protect_inputs
    from stealthlab.sandbox.wording import counted

    source = opened_level(level, "sweep it")
    with naming_options(None, "--set "), working("Checking each point"):
        plan = plan_sweep(source.level_file.level, _values(set))
    out = out or Path(f"{source.name}-sweep")
    check_out(out, SWEEP_FILES, source)
    protect_inputs([out / JOURNAL], source)
    try:
        with options_for([source], options.workers, cluster, "Sweeping") as running:
            swept = sweep(plan, settings, running, folder=out, with_proof=not skip_proof)
    except KeyboardInterrupt:
        remark(f"Finished points are kept in {out}, and the same command goes on from them.")
        raise
    with working("Drawing the chart"):
        write_out(out, sweep_files(swept))
    if json:
        print_json(summarize_sweep(swept))
    else:
        _print(swept)
    if swept.resumed:
        remark(f"{swept.resumed:,} of {counted(len(swept.points), 'point')} came from an earlier run.")
    remark(f"The table is {out / TABLE}, and the chart is {out / CHART}.")


def _values(sets: Sequence[str]) -> dict[str, list[Any]]:
    from stealthlab.planner.studies.sweep.axes import parse_set

    values = {}
    for path, listed in map(parse_set, sets):
        if path in values:
            raise InputError(f"{path}: is given twice; put all its values in one --set, with commas")
        values[path] = listed
    return values


def _print(swept: "Sweep") -> None:
    from stealthlab.engine.level.director_parts import director_keys
    from stealthlab.sandbox.cli.study import print_part
    from stealthlab.sandbox.wording import counted
    from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, NOT_VALIDATED, SEARCHES_NOTE, SEARCHES_TITLE
    from stealthlab.sandbox.wording.studies.figures import study_line
    from stealthlab.sandbox.wording.studies.rows import difficulty_rows, search_rows, sweep_line

    out = console()
    print_title(out, swept.level.name, director_keys(swept.level))
    points = counted(len(swept.points), "point")
    out.print(f"{points}, each with {study_line(swept.settings)}, horizon {swept.grid.horizon:g} s")
    if headline := sweep_line(swept):
        out.print(f"\n{headline}", style="bold")
    for title, note, rows in (
        (ATTEMPTS_TITLE, NOT_VALIDATED * bool(swept.settings.attempts), difficulty_rows(swept)),
        (SEARCHES_TITLE, SEARCHES_NOTE, search_rows(swept)),
    ):
        if rows:
            print_part(out, title, note, rows[: MOST_ROWS + 1], labels=len(swept.axes))
        if len(rows) > MOST_ROWS + 1:
            out.print(f" and {len(swept.points) - MOST_ROWS:,} more", style="dim")
    out.print("\nThe CSV has each figure's interval, and more figures.", style="dim")
