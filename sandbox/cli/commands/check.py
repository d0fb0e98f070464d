"""`stealthlab check`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import STUDY_RUNS, RunSettings
from stealthlab.sandbox.cli.options import USUAL, Cluster, Json, Runs, SearchOptions, naming_options
from stealthlab.sandbox.cli.tables import console, print_json, print_title, table

if TYPE_CHECKING:
    from stealthlab.planner.studies.check import Checked
    from stealthlab.sandbox.sources import Source

FAILED = 1
MARKS = {True: Text("ok", "green"), False: Text("FAILED", "bold red")}


def check(
    level: str,
    /,
    *others: str,
    options: SearchOptions = USUAL,
    runs: Runs = None,
    cluster: Cluster = None,
    json: Json = False,
) -> int:
    """Hold levels to their `[expect]` tables, and exit with 1 if any fails.

    Args:
        level: A level file, a map, or a bundled level's name.
        others: More of them.
    """
    settings, targets = options.settings(), (level, *others)
    with naming_options(None):
        runs = RunSettings(STUDY_RUNS if runs is None else runs).runs
    from stealthlab.planner.studies.check import FROM_RUNS, check, summarize_checks
    from stealthlab.sandbox.cli.feedback import remark
    from stealthlab.sandbox.cli.study import options_for
    from stealthlab.sandbox.wording.studies.checks import tally_line

    sources = _all_opened(targets)
    keys = {key for source in sources for key in source.level_file.level.expect.stated}
    with options_for(sources, options.workers, cluster, "Checking", is_directed=bool(keys & FROM_RUNS)) as running:
        checks = check([source.level_file.level for source in sources], settings, running, runs)
    if json:
        print_json(summarize_checks(checks, settings, targets))
        remark(tally_line(checks))
    else:
        _print(targets, checks)
    return 0 if all(checked.passed for checked in checks) else FAILED


def _all_opened(targets: Sequence[str]) -> "list[Source]":
    """One run lists the mistakes of every level."""
    from stealthlab.sandbox.cli.feedback import opened_level

    sources, mistakes = [], []
    for target in targets:
        try:
            sources.append(opened_level(target, "check it"))
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return sources


def _print(targets: Sequence[str], checks: "Sequence[Checked]") -> None:
    from stealthlab.engine.level.director_parts import director_keys
    from stealthlab.sandbox.wording.studies.checks import expected_cell, found_cell, tally_line

    out = console()
    for target, checked in zip(targets, checks, strict=True):
        print_title(out, target, [] if checked.runs else director_keys(checked.level))
        if checked.expectations:
            rows = [
                (MARKS[each.passed], each.key, expected_cell(each), found_cell(checked, each))
                for each in checked.expectations
            ]
            out.print(table(("", "Key", "Expected", "Found"), rows, labels=2))
        else:
            out.print(" It is a sound level, and has no [expect] table to hold it to.", style="yellow")
        out.print()
    out.print(tally_line(checks), style="bold")
