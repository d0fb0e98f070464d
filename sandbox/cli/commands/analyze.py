"""What `stealthlab analyze --style all` does."""

import sys
from collections.abc import Mapping
from pathlib import Path

from stealthlab.planner.proof.prove import prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import analysis_contents
from stealthlab.planner.results.folder import Contents, write_folders
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.search.styles import STYLES
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.styles import analyze_styles, summarize_styles
from stealthlab.sandbox.cli import analysis as commands
from stealthlab.sandbox.cli.feedback import opened_level, remark
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.study import check_out, options_for, print_figures
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.wording.proof import verdict_line
from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_findings, style_rows, styles_line

SUMMARY = "styles.json"


def all_styles(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    """The style in `settings` is ignored."""
    source = opened_level(target, "search again")
    if out:
        from stealthlab.sandbox.export.report.page import REPORT

        check_out(out, (SUMMARY, REPORT), source)
        for style in STYLES:
            commands.check_out(out / style, source)
    with options_for([source], workers, None, "Searching in each style") as options:
        analyses = analyze_styles(source.level_file.level, settings, options)
    summary = _saved(out, source, analyses) if out else summarize_styles(analyses)
    if as_json:
        sys.stdout.write(summary_json(summary))
    else:
        _print(summary)
    if out:
        remark(f"report.html is in {out}, with a folder of results for each style.")


def _saved(out: Path, source: Source, analyses: Mapping[str, Analysis]) -> Summary:
    from stealthlab.planner.routes.routes import routes_of
    from stealthlab.sandbox.export.answers import answer_files
    from stealthlab.sandbox.export.report.page import REPORT
    from stealthlab.sandbox.export.studies.styles import styles_report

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
