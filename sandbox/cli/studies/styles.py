"""What `stealthlab analyze --style all` does."""

import sys
from collections.abc import Mapping
from pathlib import Path

from planner.proof.prove import prove_analysed
from planner.proof.summary import summarize_proof
from planner.results.analysis import Analysis
from planner.results.files import analysis_contents
from planner.results.folder import Contents, write_folders
from planner.results.saving import summary_json
from planner.results.summary import Summary, summarize
from planner.search.styles import STYLES
from planner.settings import Settings
from planner.studies.styles import analyze_styles, summarize_styles
from sandbox.cli import commands
from sandbox.cli.feedback import opened_level, remark
from sandbox.cli.report import print_title
from sandbox.cli.studies.running import check_out, crew_for, print_figures
from sandbox.cli.tables import console
from sandbox.sources import Source
from sandbox.wording.proof import verdict_line
from sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line

SUMMARY = "styles.json"


def all_styles(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    """The style in `settings` is ignored."""
    source = opened_level(target, "search again")
    if out:
        from sandbox.export.report.page import REPORT

        check_out(out, (SUMMARY, REPORT), source)
        for style in STYLES:
            commands.check_out(out / style, source)
    with crew_for([source], workers, None, "Searching in each style") as crew:
        analyses = analyze_styles(source.level_file.level, settings, crew)
    summary = _saved(out, source, analyses) if out else summarize_styles(analyses)
    if as_json:
        sys.stdout.write(summary_json(summary))
    else:
        _print(summary)
    if out:
        remark(f"report.html is in {out}, with a folder of results for each style.")


def _saved(out: Path, source: Source, analyses: Mapping[str, Analysis]) -> Summary:
    from planner.routes.routes import routes_of
    from sandbox.export.answers import answer_files
    from sandbox.export.report.page import REPORT
    from sandbox.export.studies.styles import styles_report

    with source.placing_refusals(), console(stderr=True).status("Proving, and drawing the pictures"):
        folders = []
        proof = prove_analysed(*analyses.values())
        for style, analysis in analyses.items():
            own = summarize(analysis)
            files = answer_files(own, proof, routes_of(analysis), source.folder)
            folders.append(analysis_contents(out / style, source.level_file, analysis, files, own))
        summary = summarize_styles(analyses, summarize_proof(proof))
        report = styles_report(analyses, summary, source.folder)
        write_folders([*folders, Contents(out, {REPORT: [report], SUMMARY: [summary_json(summary).encode()]}, {})])
    return summary


def _print(summary: Summary) -> None:
    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(styles_line(summary))
    if summary["proof"]:
        out.print(f"\n{verdict_line(summary['proof'])}", style="bold")
    print_figures(out, style_rows(summary))
    out.print("\n" + " ".join(style_findings(summary)))
    out.print(STYLES_NOTE, style="dim")
