"""What `stealthlab sweep` does."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.sweep.axes import parse_set
from stealthlab.planner.studies.sweep.journal import JOURNAL
from stealthlab.planner.studies.sweep.run import Sweep, plan_sweep, summarize_sweep, sweep
from stealthlab.sandbox.cli.feedback import opened_level, remark
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.study import check_out, options_for, print_figures, write_out
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.export.studies.sweep import CHART, SWEEP_FILES, TABLE, sweep_files
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.wording import counted, settings_line
from stealthlab.sandbox.wording.studies.rows import sweep_rows

MOST_ROWS = 60


def sweep_target(
    target: str,
    sets: Sequence[str],
    settings: Settings,
    workers: int | None,
    cluster: str | None,
    with_proof: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    source = opened_level(target, "sweep it")
    try:
        plan = plan_sweep(source.level_file.level, _values(sets))
    except InputError as error:
        raise InputError(f"--set {error}") from None
    out = out or Path(f"{source.name}-sweep")
    check_out(out, SWEEP_FILES, source)
    protect_inputs([out / JOURNAL], source)
    try:
        with options_for([source], workers, cluster, "Sweeping") as options:
            swept = sweep(plan, settings, options, folder=out, with_proof=with_proof)
    except KeyboardInterrupt:
        remark(f"Finished points are kept in {out}, and the same command goes on from them.")
        raise
    write_out(out, sweep_files(swept))
    if as_json:
        sys.stdout.write(summary_json(summarize_sweep(swept)))
    else:
        _print(swept)
    if swept.resumed:
        remark(f"{swept.resumed:,} of {counted(len(swept.points), 'point')} came from an earlier run.")
    remark(f"The table is {out / TABLE}, and the chart is {out / CHART}.")


def _values(sets: Sequence[str]) -> dict[str, list[Any]]:
    values = {}
    for path, listed in map(parse_set, sets):
        if path in values:
            raise InputError(f"{path}: is given twice; put all its values in one --set, with commas")
        values[path] = listed
    return values


def _print(swept: Sweep) -> None:
    out, rows = console(), sweep_rows(swept)
    print_title(out, swept.level.name, director_keys(swept.level))
    points = counted(len(swept.points), "point")
    out.print(f"{points}, each with {settings_line(asdict(swept.settings))}, horizon {swept.grid.horizon:g} s")
    print_figures(out, rows[: MOST_ROWS + 1], labels=len(swept.axes))
    if len(swept.points) > MOST_ROWS:
        out.print(f" and {len(swept.points) - MOST_ROWS:,} more", style="dim")
    out.print("\nFigures are means. The CSV has their intervals, and more.", style="dim")
