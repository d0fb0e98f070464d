"""`stealthlab direct`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from stealthlab.engine.errors import InputError
from stealthlab.planner.settings import STUDY_RUNS, RunSettings, Settings
from stealthlab.sandbox.cli.options import OptionalPath, OptionalWhole, Seed, naming_options
from stealthlab.sandbox.cli.tables import console, print_json

if TYPE_CHECKING:
    from stealthlab.planner.director_runs.batch import Runs
    from stealthlab.sandbox.sources import Source

FEW_RUNS = 20  # with no display, and to choose a run to freeze from


def direct(
    level: str,
    /,
    *,
    runs: OptionalWhole = None,
    seed: Seed = RunSettings.seed,
    difficulty: Literal["easy", "normal", "advanced", "expert"] | None = None,
    skill: float | None = None,
    set: tuple[str, ...] = (),
    baselines: bool = False,
    freeze: OptionalPath = None,
    freeze_run: OptionalWhole = None,
    force: bool = False,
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
        skill: Of the survivor bots, from 0 to 1. By default, 0.5.
        set: A key and its value, such as director.pacing=timed. May be repeated.
        baselines: Set adaptive pacing beside timed, none and a frozen population, for three skills of team.
        freeze: A level file to write, with a typical run's population as its script.
        freeze_run: The run to freeze instead, from 0.
        force: Let --freeze replace a file.
        workers: Processes to play in. By default, one for each core.
        cluster: The address of a Dask scheduler to play on instead.
        out: A folder for the event log, the summary and the pictures.
        json: Print the summary as JSON, and nothing else.
    """
    if baselines and (freeze or skill is not None):
        option = "freeze" if freeze else "skill"
        raise InputError(f"--baselines chooses its own skills and its own run to freeze, so leave out --{option}")
    if not freeze and (force or freeze_run is not None):
        raise InputError(f"--{'force' if force else 'freeze-run'} is for --freeze, so give that too")
    if runs is None and (baselines or freeze):
        runs = STUDY_RUNS if baselines else FEW_RUNS if freeze_run is None else max(freeze_run, 0) + 1
    if runs is None and (out or json or cluster is not None):
        raise InputError(f"--{'out' if out else 'json' if json else 'cluster'} is for a batch, so give --runs too")
    with naming_options(workers):
        settings = RunSettings(
            1 if runs is None else runs, seed, difficulty, RunSettings.skill if skill is None else skill
        )
    if freeze_run not in (None, *range(settings.runs)):
        raise InputError(f"--freeze-run must be from 0 to {settings.runs - 1:,}, not {freeze_run}")
    from stealthlab.sandbox.cli.feedback import NO_DISPLAY, opened, opened_level, remark
    from stealthlab.sandbox.cli.report import print_saved_runs
    from stealthlab.sandbox.files import check_level_output
    from stealthlab.sandbox.inputs import protect_inputs
    from stealthlab.sandbox.run_variants import with_values

    given = opened_level(level, "run it again") if runs or set else opened(level)
    with naming_options(None, "--set "):
        source = with_values(given, _values(set), settings)
    if baselines:
        from stealthlab.sandbox.cli.run_studies import report_baselines

        report_baselines(source, settings, workers, cluster, out, json)
    elif freeze:
        check_level_output(freeze, force)
        protect_inputs([freeze], source)
        _freeze(source, _report(source, settings, workers, out, json, cluster), freeze, freeze_run)
    elif runs:
        _report(source, settings, workers, out, json, cluster)
    else:
        from stealthlab.engine.level.draft import Draft
        from stealthlab.sandbox.window.app import has_display, run_window

        if has_display():  # where what was set is an edit, which is not saved yet
            edited = Draft(source.level_file.text) if set else None
            run_window(given, Settings(), workers, settings, lambda state: state.live.document.commit(edited))
        elif source.results and source.holds_runs:
            print_saved_runs(source.results)
        else:
            out = Path(f"{source.name}-runs")
            remark(f"{NO_DISPLAY}, so {FEW_RUNS} runs will be played, and their pictures will go in {out}.")
            _report(source, replace(settings, runs=FEW_RUNS), workers, out, False, None)


def _values(sets: Sequence[str]) -> dict[str, Any]:
    from stealthlab.planner.studies.sweep.axes import parse_sets

    values = parse_sets(sets)
    for path in (path for path, listed in values.items() if len(listed) != 1):
        raise InputError(f"{path}: takes one value, with a pair in brackets, such as [1,2]; `sweep` tries several")
    return {path: listed[0] for path, listed in values.items()}


def _freeze(source: "Source", runs: "Runs", path: Path, run: int | None) -> None:
    from stealthlab.planner.director_runs.freeze import typical_run
    from stealthlab.sandbox.cli.feedback import remark
    from stealthlab.sandbox.run_variants import write_frozen
    from stealthlab.sandbox.wording.runs import frozen_line

    run = typical_run([record.row for record in runs.records]) if run is None else run
    write_frozen(path, source, runs.records[run], str(runs.settings.difficulty))
    remark(frozen_line(path, run, runs.records[run].row))


def _report(
    source: "Source", settings: RunSettings, workers: int | None, out: Path | None, as_json: bool, cluster: str | None
) -> "Runs":
    from stealthlab.planner.director_runs.batch import direct
    from stealthlab.planner.director_runs.files import FILES, save_runs
    from stealthlab.planner.director_runs.summary import summarize_runs
    from stealthlab.planner.executors.cluster import executor_at
    from stealthlab.planner.results.saving import ResultKind
    from stealthlab.sandbox.cli.feedback import check_results_out, compile_if_cold, progress_bar, remark
    from stealthlab.sandbox.cli.report import print_runs_report
    from stealthlab.sandbox.cli.study import warn_of_idle_workers
    from stealthlab.sandbox.warmup import Kernels
    from stealthlab.sandbox.wording.runs import no_loot_line, no_place_line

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
        for line in filter(None, (no_place_line(summary), no_loot_line(summary))):
            remark(line)
    else:
        print_runs_report(summary)
    if out:
        remark(f"The event log and the pictures are in {out}.")
    return runs
