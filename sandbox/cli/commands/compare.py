"""What `stealthlab compare` does."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from rich.text import Text

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.model import Level
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import load_results
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.compare import (
    Comparison,
    compare,
    own_settings,
    require_comparable,
    summarize_comparison,
)
from stealthlab.sandbox.cli.feedback import opened, remark, warn_of_background
from stealthlab.sandbox.cli.study import check_out, options_for, print_figures, write_out
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording.studies import comparison as words


def compare_targets(
    targets: Sequence[str],
    options: Mapping[str, Any],
    other_seed: int | None,
    workers: int | None,
    cluster: str | None,
    with_proof: bool,
    out: Path | None,
    as_json: bool,
) -> None:
    """`options` holds the settings that were asked for, by name."""
    if len(targets) == 1 and other_seed is None:
        raise InputError("Give a second level or results; or --other-seed 1, to compare this one with itself")
    targets = [*targets] * (2 if len(targets) == 1 else 1)
    require_comparable(len(targets))
    by_target = {target: _opened(target) for target in dict.fromkeys(targets)}
    sources = [by_target[target] for target in targets]
    if out:
        from stealthlab.sandbox.export.studies.comparison import comparison_files, comparison_names

        check_out(out, comparison_names(len(sources)), *sources)
        for source in by_target.values():
            warn_of_background(source)
    with options_for(sources, workers, cluster, "Searching") as run_options:
        variants = list(map(_variant, sources))
        settings = _settings(variants, options, other_seed)
        comparison = compare(
            variants, settings, run_options, names=_names(targets, sources, settings), with_proof=with_proof
        )
    if out:
        with console(stderr=True).status("Drawing the maps"):
            write_out(out, comparison_files(comparison, [source.folder for source in sources]))
    if as_json:
        sys.stdout.write(summary_json(summarize_comparison(comparison)))
        for note in words.notes(comparison):
            remark(note)
    else:
        _print(comparison)
    if out:
        remark(f"The maps and report.html are in {out}.")


def _opened(target: str) -> Source:
    if (source := opened(target)).holds_runs:
        raise InputError(f"{target}: holds runs of the Director; `compare` takes levels, or the results of `analyze`")
    return source


def _variant(source: Source) -> Level | Analysis:
    if not source.results:
        return source.level_file.level
    with source.placing_refusals():
        analysis = load_results(source.results)[1]
    if analysis.by_hand:
        raise InputError(f"{source.results}: holds one attempt by hand, which is too little to compare")
    return analysis


def _settings(variants: Sequence[Level | Analysis], options: Mapping[str, Any], seed: int | None) -> list[Settings]:
    first, *rest = (replace(settings, **options) for settings in own_settings(variants))
    return [first, *(settings if seed is None else replace(settings, seed=seed) for settings in rest)]


def _names(targets: Sequence[str], sources: Sequence[Source], settings: Sequence[Settings]) -> list[str]:
    """The shortest that tell them apart."""
    short = [source.name for source in sources]
    seeded = [f"{name}, seed {each.seed}" for name, each in zip(short, settings, strict=True)]
    return next((list(names) for names in (short, targets, seeded) if len(set(names)) == len(names)), short)


def _print(comparison: Comparison) -> None:
    out, sides = console(), comparison.sides
    for side in sides:
        out.print(words.label_of(comparison, side), style="bold")
    out.print(words.setting_line(comparison))
    for note in words.notes(comparison):
        out.print(note, style="yellow")
    out.print()
    for side in sides[1:]:
        headline, detail = words.side_findings(comparison, side)
        out.print(Text.assemble((headline, "bold"), " ", detail))
    print_figures(out, words.table_rows(comparison, words.LETTERS[: len(sides)]))
    out.print(f"\n{words.TABLE_NOTE}", style="dim")
