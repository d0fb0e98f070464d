"""`stealthlab sweep`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from stealthlab.planner.settings import STUDY_RUNS, RunSettings
from stealthlab.sandbox.cli.options import (
    USUAL,
    Cluster,
    Json,
    OptionalPath,
    RunDifficulty,
    Runs,
    SearchOptions,
    SkipProof,
    naming_options,
)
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
    runs: Runs = None,
    difficulty: RunDifficulty = None,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Try every combination of some values, and write a CSV and a chart.

    Args:
        level: A level file, a map, or a bundled level's name.
        set: A key and its values, such as player.speed=3,4 or director.team=2,4. May be repeated.
        out: The folder to write to; by default, LEVEL-sweep. Points that are finished there are not run again.
    """
    settings = options.settings()
    with naming_options(None):
        run_settings = RunSettings(STUDY_RUNS if runs is None else runs, options.seed, difficulty, options.skill)
    from stealthlab.engine.level.director_parts import is_directors_level
    from stealthlab.planner.studies.sweep.axes import parse_sets
    from stealthlab.planner.studies.sweep.journal import JOURNAL
    from stealthlab.planner.studies.sweep.run import plan_sweep, summarize_sweep, sweep
    from stealthlab.sandbox.cli.feedback import opened_level, remark
    from stealthlab.sandbox.cli.study import check_out, options_for, write_out
    from stealthlab.sandbox.export.studies.sweep import CHART, SWEEP_FILES, TABLE, sweep_files
    from stealthlab.sandbox.inputs import protect_inputs
    from stealthlab.sandbox.wording import counted

    source = opened_level(level, "sweep it")
    with naming_options(None, "--set "):
        values = parse_sets(set)
    out = out or Path(f"{source.name}-sweep")
    check_out(out, SWEEP_FILES, source)
    protect_inputs([out / JOURNAL], source)
    sets_director = any(path.startswith(("director", "loot_spots")) for path in values)
    try:
        if runs or difficulty or sets_director or is_directors_level(source.level_file.level):
            from stealthlab.sandbox.cli.run_studies import refuse_stealth_options, report_sweep

            unused = ("attempts", "searches", "samples", "style")
            refuse_stealth_options(
                **{n: getattr(options, n) != getattr(USUAL, n) for n in unused}, skip_proof=skip_proof
            )
            resumed = report_sweep(source, values, run_settings, options.workers, cluster, out, json)
        else:
            with naming_options(None, "--set "), working("Checking each point"):
                plan = plan_sweep(source.level_file.level, values)
            with options_for([source], options.workers, cluster, "Sweeping") as running:
                swept = sweep(plan, settings, running, folder=out, with_proof=not skip_proof)
            with working("Drawing the chart"):
                write_out(out, sweep_files(swept))
            print_json(summarize_sweep(swept)) if json else _print(swept)
            resumed = swept.resumed
    except KeyboardInterrupt:
        remark(f"Finished points are kept in {out}, and the same command goes on from them.")
        raise
    if resumed:
        remark(f"{resumed:,} of {counted(math.prod(map(len, values.values())), 'point')} came from an earlier run.")
    remark(f"The table is {out / TABLE}, and the chart is {out / CHART}.")


def _print(swept: "Sweep") -> None:
    from stealthlab.engine.level.director_parts import director_keys
    from stealthlab.sandbox.cli.study import print_part
    from stealthlab.sandbox.wording import counted
    from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, NOT_VALIDATED, SEARCHES_NOTE, SEARCHES_TITLE
    from stealthlab.sandbox.wording.studies.figures import study_line
    from stealthlab.sandbox.wording.studies.rows import difficulty_rows, search_rows, sweep_line, verb_part, verb_rows
    from stealthlab.sandbox.wording.verb_figures import CLEAN_NOTE, VERBS_TITLE

    out = console()
    print_title(out, swept.level.name, director_keys(swept.level))
    points = counted(len(swept.points), "point")
    out.print(f"{points}, each with {study_line(swept.settings)}, horizon {swept.grid.horizon:g} s")
    if headline := sweep_line(swept):
        out.print(f"\n{headline}", style="bold")
    for title, note, rows in (
        (ATTEMPTS_TITLE, NOT_VALIDATED * bool(swept.settings.attempts), difficulty_rows(swept)),
        (VERBS_TITLE, f"{verb_part(swept)[2]} {CLEAN_NOTE}", verb_rows(swept)),
        (SEARCHES_TITLE, SEARCHES_NOTE, search_rows(swept)),
    ):
        if rows:
            print_part(out, title, note, rows[: MOST_ROWS + 1], labels=len(swept.axes))
        if len(rows) > MOST_ROWS + 1:
            out.print(f" and {len(swept.points) - MOST_ROWS:,} more", style="dim")
    out.print("\nThe CSV has each figure's interval, and more figures.", style="dim")
