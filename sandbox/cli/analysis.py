"""What the commands that analyse one level share: running the analysis, saving it, and printing it."""

import math
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from stealthlab.planner import run
from stealthlab.planner.proof.answers import Proof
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
from stealthlab.sandbox.cli.progress import MEASURING_SLACK, working
from stealthlab.sandbox.cli.report import print_report
from stealthlab.sandbox.cli.tables import print_json
from stealthlab.sandbox.kernel_calls import load_search_kernels
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import kernels_for


def analyze_and_report(
    source: Source, settings: Settings, workers: int | None, out: Path | None, as_json: bool
) -> None:
    if out:
        check_analysis_out(out, source)
    analysis = analysed(source, settings, workers)
    with working("Working out the figures"):
        summary = summarize(analysis)
    if out or not as_json:
        proof = proved(source, analysis, with_slack=bool(out))
    if out:
        save_all(out, source, analysis, summary, proof)
    if as_json:
        print_json(summary)
    else:
        print_report(summary, summarize_proof(proof))
    if out:
        remark(f"The results, the heat maps and report.html are in {out}.")


def check_analysis_out(out: Path, source: Source) -> None:
    from stealthlab.sandbox.export.answers import ANSWER_FILES

    check_results_out(out, source, (*FILES, *ANSWER_FILES), ResultKind.ANALYZE)


def proved(source: Source, *analyses: Analysis, with_slack: bool) -> Proof:
    """The slack takes about ten times as long as the verdict."""
    with source.placing_refusals(), working("Proving whether it can be done unseen") as stage:
        return prove_analysed(*analyses, with_slack=with_slack, on_verdict=lambda _: stage(MEASURING_SLACK))


def save_all(
    out: Path, source: Source, analysis: Analysis, summary: Summary, proof: Proof, routes: Routes | None = None
) -> None:
    """Write the results with their pictures and their report. `routes` are the analysis's, if found already."""
    from stealthlab.sandbox.export.answers import answer_files

    with source.placing_refusals(), working("Drawing the pictures"):
        files = answer_files(summary, proof, routes or routes_of(analysis), source, out)
        save_results(out, source.level_file, analysis, files, summary)


def analysed(source: Source, settings: Settings, workers: int | None, with_curve: bool = True) -> Analysis:
    compile_if_cold(kernels_for(source.level_file.level))
    with source.placing_refusals(), working("Loading"):
        load_search_kernels(source.level_file.level.has_mechanics)
        if source.results:
            return load_results(source.results)[1]
    with source.placing_refusals(), progress_bar() as bar:
        task = bar.add_task("Building the grid", total=settings.searches)
        on_curve = with_curve * len(run.CURVE_SKILLS) * math.ceil(settings.attempts / len(run.CURVE_SKILLS))

        def observe(done: int, so_far: Callable[[], Analysis]) -> None:
            if not done and so_far().occupancy.walks.walled_off:
                remark("The goal is walled off, so no search can succeed. Ctrl-C stops.", bar)
            if (played := done - settings.searches) < 0 or not settings.attempts:
                bar.update(task, completed=done, description="Searching")
                return
            if played == settings.attempts:
                played += sum(point.attempts for point in so_far().curve)
            bar.update(task, completed=played, total=settings.attempts + on_curve, description="Playing")

        return run.analyze(source.level_file.level, settings, workers=workers, observer=observe, with_curve=with_curve)


def analysed_in_part(
    source: Source, settings: Settings, workers: int | None, *, searches: bool, attempts: bool, curve: bool = False
) -> Analysis:
    """Runs only the parts that are asked for, and warns of each setting that changes nothing."""
    unused: dict[str, Any] = {} if searches else {"searches": 1, "samples": 1, "style": Settings.style}
    unused |= {} if attempts else {"attempts": 0, "skill": Settings.skill}
    analysis = analysed(source, replace(settings, **unused), workers, curve)
    for name, value in asdict(settings).items():
        if value not in (getattr(Settings(), name), used := getattr(analysis.settings, name)):
            why = f"here, since no {'attempts' if searches else 'searches'} are shown"
            why = f"to saved results, and these were made with {used}" if source.results else why
            remark(f"warning: --{name} does nothing {why}")
    return analysis
