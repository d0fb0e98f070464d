"""What `stealthlab direct` does."""

import sys
from dataclasses import replace
from pathlib import Path

from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.director_runs.files import FILES, load_runs, save_runs
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.executors.cluster import executor_at
from stealthlab.planner.results.saving import ResultKind, check_results_folder, summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.cli.feedback import (
    NO_DISPLAY,
    compile_if_cold,
    opened,
    opened_level,
    progress_bar,
    remark,
    warn_of_background,
)
from stealthlab.sandbox.cli.report import print_findings
from stealthlab.sandbox.cli.study import warn_of_idle_workers
from stealthlab.sandbox.cli.tables import console, table
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels
from stealthlab.sandbox.wording.runs import ambush_row, no_place_line, route_line, run_findings, runs_line

RUNS_WITH_NO_DISPLAY = 20


def watch(target: str, settings: RunSettings, workers: int | None) -> None:
    from stealthlab.sandbox.window.app import has_display, run_window

    source = opened(target)
    if has_display():
        run_window(source, Settings(), workers, settings)
    elif source.results and source.holds_runs:
        print_saved(source.results)
    else:
        out = Path(f"{source.name}-runs")
        remark(f"{NO_DISPLAY}, so {RUNS_WITH_NO_DISPLAY} runs will be played, and their pictures will go in {out}.")
        _report(source, replace(settings, runs=RUNS_WITH_NO_DISPLAY), workers, out, as_json=False)


def print_saved(folder: Path) -> None:
    remark(f"{NO_DISPLAY}. The pictures of these runs are in {folder}.")
    _print_report(load_runs(folder).summary)


def run_batch(
    target: str, settings: RunSettings, workers: int | None, out: Path | None, as_json: bool, cluster: str | None = None
) -> None:
    _report(opened_level(target, "run it again"), settings, workers, out, as_json, cluster)


def _report(
    source: Source,
    settings: RunSettings,
    workers: int | None,
    out: Path | None,
    as_json: bool,
    cluster: str | None = None,
) -> None:
    if out:
        from stealthlab.sandbox.export.run_pictures import RUN_PICTURES, run_pictures

        check_results_folder(out, source.level_file, (*FILES, *RUN_PICTURES), ResultKind.DIRECT)
        protect_inputs((out / name for name in (*FILES, *RUN_PICTURES)), source)
        warn_of_background(source)
    warn_of_idle_workers(workers, cluster)
    with executor_at(cluster) as executor:
        compile_if_cold(Kernels.DIRECTOR)
        with source.placing_refusals(), progress_bar() as bar:
            task = bar.add_task("Playing", total=settings.runs)
            runs = direct(
                source.level_file.level,
                settings,
                workers=workers,
                executor=executor,
                observer=lambda done: bar.update(task, completed=done),
            )
    summary = summarize_runs(runs)
    if out:
        with console(stderr=True).status("Drawing the pictures"):
            save_runs(out, source.level_file, runs, run_pictures(runs, summary, source.folder))
    if as_json:
        sys.stdout.write(summary_json(summary))
        if line := no_place_line(summary):
            remark(line)
    else:
        _print_report(summary)
    if out:
        remark(f"The event log and the pictures are in {out}.")


def _print_report(summary: Summary) -> None:
    out = console()
    out.print(summary["level"], style="bold")
    out.print(runs_line(summary))
    out.print(route_line(summary["route"], summary["scale"], summary["reach_scale"]), end="\n\n")
    print_findings(out, run_findings(summary))
    if summary["ambushes"]:
        out.print("\nThe most predictable ambushes", style="bold")
        rows = table("What", "Along the route", "Around", "In runs", numbers=[3])
        for ambush in summary["ambushes"]:
            rows.add_row(*ambush_row(ambush))
        out.print(rows)
    if line := no_place_line(summary):
        out.print(f"\n{line}", style="yellow", soft_wrap=True)
    out.print(f"\n{summary['simulated_seconds']:,.0f} s of play took {summary['seconds']:.1f} s.", style="dim")
