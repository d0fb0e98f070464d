"""What `stealthlab check` does."""

import sys
from collections.abc import Sequence

from rich.text import Text

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.director_parts import director_keys
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.check import Checked, check, summarize_checks
from stealthlab.sandbox.cli.feedback import opened_level, remark
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.study import options_for
from stealthlab.sandbox.cli.tables import console, table
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording.studies.checks import expected_cell, found_cell, tally_line

FAILED = 1


def check_targets(
    targets: Sequence[str], settings: Settings, workers: int | None, cluster: str | None, as_json: bool
) -> int:
    sources = _all_opened(targets)
    with options_for(sources, workers, cluster, "Checking") as options:
        checks = check([source.level_file.level for source in sources], settings, options)
    if as_json:
        sys.stdout.write(summary_json(summarize_checks(checks, settings, targets)))
        remark(tally_line(checks))
    else:
        _print(targets, checks)
    return 0 if all(checked.passed for checked in checks) else FAILED


def _all_opened(targets: Sequence[str]) -> list[Source]:
    """One run lists the mistakes of every level."""
    sources, mistakes = [], []
    for target in targets:
        try:
            sources.append(opened_level(target, "check it"))
        except InputError as error:
            mistakes.append(str(error))
    if mistakes:
        raise InputError("\n".join(mistakes))
    return sources


def _print(targets: Sequence[str], checks: Sequence[Checked]) -> None:
    out = console()
    for target, checked in zip(targets, checks, strict=True):
        print_title(out, target, director_keys(checked.level))
        if checked.expectations:
            rows = table("", "Key", "Expected", "Found", labels=2)
            for each in checked.expectations:
                mark = Text("ok", "green") if each.passed else Text("FAILED", "bold red")
                rows.add_row(mark, each.key, expected_cell(each), found_cell(checked, each))
            out.print(rows)
        else:
            out.print(" It is a sound level, and has no [expect] table to hold it to.", style="yellow")
        out.print()
    out.print(tally_line(checks), style="bold")
