"""`stealthlab compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter
from rich.text import Text

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.cli.options import (
    ATTEMPTS_HELP,
    SKILL_HELP,
    Cluster,
    Json,
    OptionalPath,
    OptionalWhole,
    RunDifficulty,
    Runs,
    SkipProof,
    StyleName,
    Workers,
    naming_options,
)
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_json

if TYPE_CHECKING:
    from stealthlab.engine.level.model import Level
    from stealthlab.planner.results.analysis import Analysis
    from stealthlab.planner.studies.compare import Comparison
    from stealthlab.sandbox.sources import Source


def compare(
    level: str,
    /,
    *others: str,
    other_seed: OptionalWhole = None,
    attempts: Annotated[OptionalWhole, Parameter(help=ATTEMPTS_HELP)] = None,
    skill: Annotated[float | None, Parameter(help=SKILL_HELP)] = None,
    searches: OptionalWhole = None,
    samples: OptionalWhole = None,
    seed: OptionalWhole = None,
    workers: Workers = None,
    style: StyleName | None = None,
    runs: Runs = None,
    difficulty: RunDifficulty = None,
    cluster: Cluster = None,
    skip_proof: SkipProof = False,
    out: OptionalPath = None,
    json: Json = False,
) -> None:
    """Compare levels or saved results, and say which is harder, and which differences are only noise.

    Settings that are not given are those of saved results, if there are any, or else the usual ones. Levels for the
    Director, and its saved runs, are compared by its runs.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        others: What to compare with it.
        other_seed: A seed for all but the first. A level given alone is compared with itself under this seed.
        searches: How many searches to run.
        samples: The most samples that one search draws.
        seed: One seed always gives the same results.
        out: A folder for the heat maps, the maps of the difference, and report.html.
    """
    from stealthlab.planner.studies.compare import compare, require_comparable, summarize_comparison
    from stealthlab.planner.studies.unplayed import is_for_the_director
    from stealthlab.sandbox.cli.feedback import opened, remark, warn_of_background
    from stealthlab.sandbox.cli.study import check_out, options_for, write_out
    from stealthlab.sandbox.wording.studies import comparison as words

    given = {
        "attempts": attempts,
        "skill": skill,
        "searches": searches,
        "samples": samples,
        "seed": seed,
        "style": style,
    }
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    with naming_options(workers):
        Settings(**options)
        RunSettings(1 if runs is None else runs)
    with naming_options(None, "--other-"):
        Settings(seed=other_seed or 0)
    if not others and other_seed is None:
        raise InputError("Give a second level or results; or --other-seed 1, to compare this one with itself")
    targets = [level, *(others or [level])]
    require_comparable(len(targets))
    by_target = {target: opened(target) for target in dict.fromkeys(targets)}
    sources = [by_target[target] for target in targets]
    levels = [source.level_file.level for source in sources]
    is_stealth = any(source.results for source in sources) or not is_for_the_director(levels)
    if runs or difficulty or any(source.holds_runs for source in sources) or not is_stealth:
        from stealthlab.sandbox.cli.run_studies import refuse_stealth_options, report_comparison

        unused = {name: name in options for name in ("attempts", "searches", "samples", "style")}
        refuse_stealth_options(**unused, skip_proof=skip_proof)
        asked = options | {name: value for name, value in (("runs", runs), ("difficulty", difficulty)) if value}
        names = _names(targets, sources, [Settings()] * len(targets))
        report_comparison(sources, names, asked, other_seed, workers, cluster, out, json)
        return
    if out:
        from stealthlab.sandbox.export.studies.comparison import comparison_files, comparison_names

        check_out(out, comparison_names(len(sources)), *sources)
        for source in by_target.values():
            warn_of_background(source)
    with options_for(sources, workers, cluster, "Comparing") as run_options:
        variants = list(map(_variant, sources))
        settings = _settings(variants, options, other_seed)
        comparison = compare(
            variants, settings, run_options, names=_names(targets, sources, settings), with_proof=not skip_proof
        )
    if out:
        with working("Drawing the maps"):
            write_out(out, comparison_files(comparison, [source.folder for source in sources]))
    if json:
        print_json(summarize_comparison(comparison))
        for note in words.notes(comparison):
            remark(note)
    else:
        _print(comparison)
    if out:
        remark(f"The maps and report.html are in {out}.")


def _variant(source: "Source") -> "Level | Analysis":
    from stealthlab.planner.results.files import load_results

    if not source.results:
        return source.level_file.level
    with source.placing_refusals():
        analysis = load_results(source.results)[1]
    if analysis.by_hand:
        raise InputError(f"{source.results}: holds one attempt by hand, which is too little to compare")
    return analysis


def _settings(variants: "Sequence[Level | Analysis]", options: Mapping[str, Any], seed: int | None) -> list[Settings]:
    from stealthlab.planner.studies.compare import own_settings

    first, *rest = (replace(settings, **options) for settings in own_settings(variants))
    return [first, *(settings if seed is None else replace(settings, seed=seed) for settings in rest)]


def _names(targets: Sequence[str], sources: "Sequence[Source]", settings: Sequence[Settings]) -> list[str]:
    """The shortest that tell them apart."""
    short = [source.name for source in sources]
    seeded = [f"{name}, seed {each.seed}" for name, each in zip(short, settings, strict=True)]
    return next((list(names) for names in (short, targets, seeded) if len(set(names)) == len(names)), short)


def _print(comparison: "Comparison") -> None:
    from stealthlab.sandbox.cli.study import print_part
    from stealthlab.sandbox.wording.studies import comparison as words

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
    for title, note, rows in words.tables(comparison, words.LETTERS[: len(sides)]):
        print_part(out, title, note, rows)
    out.print(f"\n{words.TABLE_NOTE}", style="dim")
