"""The Director's side of `compare`, `sweep` and `direct --baselines`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import RunSettings
from stealthlab.planner.studies.director.baselines import baselines, summarize_baselines
from stealthlab.planner.studies.director.compare import compare_runs, summarize_run_comparison
from stealthlab.planner.studies.director.sweep import plan_run_sweep, summarize_run_sweep, sweep_runs
from stealthlab.sandbox.cli.feedback import remark
from stealthlab.sandbox.cli.options import naming_options
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.study import check_out, options_for, print_part, write_out
from stealthlab.sandbox.cli.tables import console, print_figures, print_json
from stealthlab.sandbox.export.studies import runs as export
from stealthlab.sandbox.run_variants import variant_of, with_settings
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording import counted
from stealthlab.sandbox.wording.runs import MISSION_IGNORED
from stealthlab.sandbox.wording.studies import runs as words
from stealthlab.sandbox.wording.studies.comparison import LETTERS
from stealthlab.sandbox.wording.studies.rows import verdicts_line

MOST_ROWS = 60


def refuse_stealth_options(**given: object) -> None:
    """Each is true if it was given."""
    for name in filter(given.get, given):
        option = name.replace("_", "-")
        raise InputError(f"--{option} is for stealth, and this plays the Director; --runs says how many times")


def report_comparison(
    sources: Sequence[Source],
    names: Sequence[str],
    asked: Mapping[str, Any],
    other_seed: int | None,
    workers: int | None,
    cluster: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    given = [variant_of(source, name) for source, name in zip(sources, names, strict=True)]
    variants = with_settings(given, asked, other_seed)
    if out:
        check_out(out, export.COMPARISON_FILES, *sources)
    for before, variant in zip(given, variants, strict=True):
        if before.rows and not variant.rows:
            remark(f"{variant.name} is played again, since it was saved with other settings than those asked for.")
    with options_for(sources, workers, cluster, "Playing", is_directed=True) as options:
        comparison = compare_runs(variants, options)
    sides, printer = comparison.sides, console(stderr=as_json)
    if out:
        with working("Drawing the charts"):
            write_out(out, export.run_comparison_files(comparison))
    if as_json:
        print_json(summarize_run_comparison(comparison))
    else:
        for letter, side in zip(LETTERS, sides, strict=False):
            printer.print(f"{letter}: {side.variant.name}", style="bold")
        printer.print(f"Under the Director: {words.shared_line(sides)}")
    _print_notes(printer, words.comparison_notes(sides))
    if not as_json:
        later = zip(LETTERS[1:], sides[1:], strict=False)
        _print_findings(printer, [words.finding(sides[0], side, letter) for letter, side in later])
        print_figures(printer, words.comparison_rows(sides, LETTERS[: len(sides)]))
        printer.print(f"\n{words.NOISE_NOTE} {words.BOTS_NOTE}", style="dim")
    if out:
        remark(f"The chart and report.html are in {out}.")


def report_sweep(
    source: Source,
    values: Mapping[str, Sequence[Any]],
    settings: RunSettings,
    workers: int | None,
    cluster: str | None,
    out: Path,
    as_json: bool,
) -> int:
    """Gives how many points an earlier sweep had finished."""
    with naming_options(None, "--set "):
        plan = plan_run_sweep(source.level_file.level, values, settings)
    with options_for([source], workers, cluster, "Playing", is_directed=True) as options:
        swept = sweep_runs(plan, settings, options, folder=out)
    with working("Drawing the charts"):
        write_out(out, export.run_sweep_files(swept))
    if as_json:
        print_json(summarize_run_sweep(swept))
        return swept.resumed
    printer, rows = console(), words.sweep_rows(swept)
    printer.print(plan.level.name, style="bold")
    printer.print(
        f"Under the Director: {counted(len(swept.sides), 'point')}, each with {words.shared_line(swept.sides)}"
    )
    _print_notes(printer, [MISSION_IGNORED] * plan.level.is_mission + words.variety_note(swept.sides))
    if headline := verdicts_line([side.verdict for side in swept.sides[1:]]):
        printer.print(f"\n{headline}", style="bold")
    print_figures(printer, rows[: MOST_ROWS + 1], len(plan.axes))
    if len(swept.sides) > MOST_ROWS:
        printer.print(f" and {len(swept.sides) - MOST_ROWS:,} more", style="dim")
    more = "The CSV has each figure's interval, and more figures."
    printer.print(f"\n{words.STAR_NOTE} from the first. {more} {words.BOTS_NOTE}", style="dim")
    return swept.resumed


def report_baselines(
    source: Source, settings: RunSettings, workers: int | None, cluster: str | None, out: Path | None, as_json: bool
) -> None:
    if out:
        check_out(out, export.BASELINE_FILES, source)
    with options_for([source], workers, cluster, "Playing", is_directed=True) as options:
        found = baselines(source.level_file.level, settings, options)
    if out:
        with working("Drawing the charts"):
            write_out(out, export.baseline_files(found))
    printer = console(stderr=as_json)
    if as_json:
        print_json(summarize_baselines(found))
    else:
        printer.print(found.level.name, style="bold")
        printer.print(words.baselines_line(found))
        _print_findings(printer, words.baseline_findings(found))
        for part in words.baseline_parts(found):
            print_part(printer, *part)
        printer.print(f"\n{words.STAR_NOTE} from adaptive pacing. {words.NOISE_NOTE} {words.BOTS_NOTE}", style="dim")
    _print_notes(printer, words.baseline_notes(found))
    if out:
        remark(f"The chart, the table and report.html are in {out}.")


def _print_notes(printer: Console, notes: Sequence[str]) -> None:
    for note in notes:
        printer.print(note, style="yellow", soft_wrap=True)


def _print_findings(printer: Console, findings: Sequence[tuple[str, str]]) -> None:
    printer.print()
    for headline, detail in findings:
        printer.print(Text.assemble((headline, "bold"), " ", detail))
