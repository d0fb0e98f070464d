"""`stealthlab direct`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import RunSettings, Settings
from stealthlab.sandbox.cli.options import OptionalPath, OptionalWhole, Seed, naming_options
from stealthlab.sandbox.cli.tables import console, print_json

if TYPE_CHECKING:
    from stealthlab.sandbox.sources import Source

RUNS_WITH_NO_DISPLAY = 20


def direct(
    level: str,
    /,
    *,
    runs: OptionalWhole = None,
    seed: Seed = RunSettings.seed,
    difficulty: Literal["easy", "normal", "advanced", "expert"] | None = None,
    skill: float = RunSettings.skill,
    workers: OptionalWhole = None,
    cluster: str | None = None,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Play a level under the AI Director: live in the window, or many times over.

    Args:
        level: A level file, a map, or a bundled level's name, such as downtown or clinic.
        runs: How many runs to play and report on. Without it, the window opens.
        difficulty: By default, the level's own, or normal.
        skill: Of the survivor bots, from 0 to 1.
        workers: Processes to play in. By default, one for each core.
        cluster: The address of a Dask scheduler to play on instead.
        out: A folder for the event log, the summary and the pictures.
        json: Print the summary as JSON, and nothing else.
    """
    if runs is None and (out or json or cluster is not None):
        raise InputError(f"--{'out' if out else 'json' if json else 'cluster'} is for a batch, so give --runs too")
    with naming_options(workers):
        settings = RunSettings(1 if runs is None else runs, seed, difficulty, skill)
    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, opened, opened_level, remark
    from stealthlab.sandbox.cli.report import print_saved_runs

    if runs is not None:
        _report(opened_level(level, "run it again"), settings, workers, out, json, cluster)
        return
    from stealthlab.sandbox.window.app import has_display, run_window

    source = opened(level)
    if has_display():
        run_window(source, Settings(), workers, settings)
    elif source.results and source.holds_runs:
        print_saved_runs(source.results)
    else:
        out = Path(f"{source.name}-runs")
        remark(f"{NO_DISPLAY}, so {RUNS_WITH_NO_DISPLAY} runs will be played, and their pictures will go in {out}.")
        _report(source, replace(settings, runs=RUNS_WITH_NO_DISPLAY), workers, out, False, None)


def _report(
    source: "Source", settings: RunSettings, workers: int | None, out: Path | None, as_json: bool, cluster: str | None
) -> None:
    from stealthlab.planner.director_runs.batch import direct
    from stealthlab.planner.director_runs.files import FILES, save_runs
    from stealthlab.planner.director_runs.summary import summarize_runs
    from stealthlab.planner.executors.cluster import executor_at
    from stealthlab.planner.results.saving import ResultKind
    from stealthlab.sandbox.cli.feedback import check_results_out, compile_if_cold, progress_bar, remark
    from stealthlab.sandbox.cli.report import print_runs_report
    from stealthlab.sandbox.cli.study import warn_of_idle_workers
    from stealthlab.sandbox.warmup import Kernels
    from stealthlab.sandbox.wording.runs import no_place_line

    if out:
        from stealthlab.sandbox.export.runs import RUN_PICTURES, run_pictures

        check_results_out(out, source, (*FILES, *RUN_PICTURES), ResultKind.DIRECT)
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
            save_runs(out, source.level_file, runs, run_pictures(runs, summary, source), summary)
    if as_json:
        print_json(summary)
        if line := no_place_line(summary):
            remark(line)
    else:
        print_runs_report(summary)
    if out:
        remark(f"The event log and the pictures are in {out}.")
