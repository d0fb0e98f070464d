"""What the commands that search one level share: running the searches, saving them, and printing them."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from stealthlab.planner import run
from stealthlab.planner.proof.prove import prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.analysis import Analysis
from stealthlab.planner.results.files import FILES, load_results, save_results
from stealthlab.planner.results.saving import ResultKind
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.routes.routes import Routes, routes_of
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.feedback import (
    check_results_out,
    compile_if_cold,
    progress_bar,
    remark,
)
from stealthlab.sandbox.cli.report import print_report
from stealthlab.sandbox.cli.tables import console, print_json
from stealthlab.sandbox.kernel_calls import load_search_kernels
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.wording.proof import slack_line, verdict_line


def analyze_and_report(
    source: Source, settings: Settings, workers: int | None, out: Path | None, as_json: bool
) -> None:
    if out:
        check_analysis_out(out, source)
    analysis = analysed(source, settings, workers)
    summary = summarize(analysis)
    verdict = save_all(out, source, analysis, summary) if out else []
    if as_json:
        print_json(summary)
    else:
        print_report(summary, verdict)
    if out:
        remark(f"The results, the heat maps and report.html are in {out}.")


def check_analysis_out(out: Path, source: Source) -> None:
    from stealthlab.sandbox.export.answers import ANSWER_FILES

    check_results_out(out, source, (*FILES, *ANSWER_FILES), ResultKind.ANALYZE)


def save_all(
    out: Path, source: Source, analysis: Analysis, summary: Summary, routes: Routes | None = None
) -> list[str]:
    """Write the results with their pictures and their report. Returns the proof's verdict and slack, in words.

    `routes` are the analysis's, if they have been found already.
    """
    from stealthlab.sandbox.export.answers import answer_files

    with source.placing_refusals(), console(stderr=True).status("Proving whether it can be done unseen") as status:
        proof = prove_analysed(analysis)
        status.update("Drawing the pictures")
        files = answer_files(summary, proof, routes or routes_of(analysis), source.folder)
        save_results(out, source.level_file, analysis, files, summary)
    proved = summarize_proof(proof)
    return [line for line in (verdict_line(proved), slack_line(proved)) if line]


def analysed(source: Source, settings: Settings, workers: int | None) -> Analysis:
    compile_if_cold(Kernels.SEARCH)
    load_search_kernels()
    with source.placing_refusals(), progress_bar() as bar:
        if source.results:
            return load_results(source.results)[1]
        task = bar.add_task("Building the grid", total=settings.searches)

        def observe(done: int, so_far: Callable[[], Analysis]) -> None:
            if not done and so_far().occupancy.walks.walled_off:
                remark("The goal is walled off, so no search can succeed. Ctrl-C stops.", bar)
            bar.update(task, completed=done, description="Searching")

        return run.analyze(source.level_file.level, settings, workers=workers, observer=observe)


def warn_of_idle_settings(settings: Settings, analysis: Analysis) -> None:
    for name, value in asdict(settings).items():
        if value not in (getattr(Settings(), name), saved := getattr(analysis.settings, name)):
            remark(f"warning: --{name} does nothing to saved results, and these were made with {saved}")
