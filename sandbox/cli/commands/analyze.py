"""`stealthlab analyze`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.options import STYLE_HELP, OptionalPath, SearchOptions
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_figures, print_json, print_title, print_verdict

if TYPE_CHECKING:
    from stealthlab.planner.results.summary import Summary

EVERY_STYLE = "all"


@Parameter(name="*")
@dataclass(frozen=True)
class AnalyzeOptions(SearchOptions):
    style: Annotated[str, Parameter(help=f"{STYLE_HELP} Or {EVERY_STYLE}, for a row of each.")] = Settings.style


USUAL_ANALYSIS = AnalyzeOptions()


def analyze(
    level: str,
    /,
    *,
    options: AnalyzeOptions = USUAL_ANALYSIS,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Print whether a level can be done unseen, how hard it is, and what ways exist.

    Args:
        level: A level file, a map, or a bundled level's name.
        out: A folder for the results and the heat maps.
        json: Print the summary as JSON, and nothing else.
    """
    from stealthlab.sandbox.cli.analysis import analyze_and_report
    from stealthlab.sandbox.cli.feedback import opened_level

    if options.style == EVERY_STYLE:
        all_styles(level, replace(options, style=Settings.style).settings(), options.workers, out, json)
    else:
        settings = options.settings()
        analyze_and_report(opened_level(level, "search again"), settings, options.workers, out, json)


def all_styles(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    """The style in `settings` is ignored."""
    from stealthlab.planner.proof.summary import summarize_proof
    from stealthlab.planner.studies.styles import analyze_styles, summarize_styles
    from stealthlab.planner.styles import STYLES
    from stealthlab.sandbox.cli.analysis import check_analysis_out, proved
    from stealthlab.sandbox.cli.feedback import opened_level, remark
    from stealthlab.sandbox.cli.study import check_out, options_for

    source = opened_level(target, "search again")
    if out:
        from stealthlab.sandbox.export.report.page import REPORT
        from stealthlab.sandbox.export.studies.styles import SUMMARY, save_styles

        check_out(out, (SUMMARY, REPORT), source)
        for style in STYLES:
            check_analysis_out(out / style, source)
    with options_for([source], workers, None, "Searching in each style") as options:
        analyses = analyze_styles(source.level_file.level, settings, options)
    if out:
        with working("Proving, and drawing the pictures"):
            summary = save_styles(out, source, analyses)
    else:
        proof = None if as_json else summarize_proof(proved(source, *analyses.values(), with_slack=False))
        summary = summarize_styles(analyses, proof)
    if as_json:
        print_json(summary)
    else:
        _print(summary)
    if out:
        remark(f"report.html is in {out}, with a folder of results for each style.")


def _print(summary: "Summary") -> None:
    from stealthlab.sandbox.cli.report import print_attempts
    from stealthlab.sandbox.wording.attempts import SEARCHES_TITLE
    from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line

    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    print_verdict(out, summary["proof"])
    if played := summary["attempts"]:
        print_attempts(out, played)
    out.print(f"\n{SEARCHES_TITLE}: {styles_line(summary)}", style="bold")
    print_figures(out, style_rows(summary))
    out.print("\n" + " ".join(style_findings(summary)))
    out.print(STYLES_NOTE, style="dim")
