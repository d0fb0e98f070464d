"""`stealthlab analyze`."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.options import STYLE_HELP, OptionalPath, SearchOptions
from stealthlab.sandbox.cli.tables import console, print_figures, print_json, print_title

if TYPE_CHECKING:
    from stealthlab.planner.results.analysis import Analysis
    from stealthlab.planner.results.summary import Summary
    from stealthlab.sandbox.sources import Source

SUMMARY = "styles.json"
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
    """Search a level and print how it plays.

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
    from stealthlab.planner.search.styles import STYLES
    from stealthlab.planner.studies.styles import analyze_styles, summarize_styles
    from stealthlab.sandbox.cli.analysis import check_analysis_out
    from stealthlab.sandbox.cli.feedback import opened_level, remark
    from stealthlab.sandbox.cli.study import check_out, options_for

    source = opened_level(target, "search again")
    if out:
        from stealthlab.sandbox.export.report.page import REPORT

        check_out(out, (SUMMARY, REPORT), source)
        for style in STYLES:
            check_analysis_out(out / style, source)
    with options_for([source], workers, None, "Searching in each style") as options:
        analyses = analyze_styles(source.level_file.level, settings, options)
    summary = _saved(out, source, analyses) if out else summarize_styles(analyses)
    if as_json:
        print_json(summary)
    else:
        _print(summary)
    if out:
        remark(f"report.html is in {out}, with a folder of results for each style.")


def _saved(out: Path, source: "Source", analyses: "Mapping[str, Analysis]") -> "Summary":
    from stealthlab.planner.proof.prove import prove_analysed
    from stealthlab.planner.proof.summary import summarize_proof
    from stealthlab.planner.results.files import analysis_contents
    from stealthlab.planner.results.folder import Contents, write_folders
    from stealthlab.planner.results.saving import summary_json
    from stealthlab.planner.routes.routes import routes_of
    from stealthlab.planner.studies.styles import summarize_styles
    from stealthlab.sandbox.export.answers import answer_files
    from stealthlab.sandbox.export.report.page import REPORT
    from stealthlab.sandbox.export.studies.styles import styles_report

    with source.placing_refusals(), console(stderr=True).status("Proving, and drawing the pictures"):
        proof = prove_analysed(*analyses.values())
        folders, summary = [], summarize_styles(analyses, summarize_proof(proof))
        for style, analysis in analyses.items():
            own = {key: value for key, value in summary["styles"][style].items() if key != "figures"}
            files = answer_files(own, proof, routes_of(analysis), source.folder)
            folders.append(analysis_contents(out / style, source.level_file, analysis, files, own))
        report = styles_report(analyses, summary, source.folder)
        write_folders([*folders, Contents(out, {REPORT: [report], SUMMARY: [summary_json(summary).encode()]}, {})])
    return summary


def _print(summary: "Summary") -> None:
    from stealthlab.sandbox.wording.proof import verdict_line
    from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line

    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(styles_line(summary))
    if summary["proof"]:
        out.print(f"\n{verdict_line(summary['proof'])}", style="bold")
    print_figures(out, style_rows(summary))
    out.print("\n" + " ".join(style_findings(summary)))
    out.print(STYLES_NOTE, style="dim")
