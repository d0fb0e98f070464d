"""What each command does. Results go to standard output; progress and remarks go to standard error."""

import sys
from collections.abc import Callable
from pathlib import Path

from rich import progress

from engine.errors import InputError
from planner import run
from planner.results.analysis import Analysis
from planner.results.files import FILES, load_results, save_results
from planner.results.saving import LEVEL, check_results_folder, summary_json
from planner.results.summary import summarize
from planner.settings import Settings
from sandbox.cli.report import print_report
from sandbox.cli.tables import console
from sandbox.export.request import RenderRequest
from sandbox.sources import Source, open_source
from sandbox.warmup import COMPILING, compile_kernels, is_compiled, load_search_kernels


def show(target: str, settings: Settings, workers: int | None) -> None:
    from sandbox.window.app import has_display, run_window

    source = _opened(target)
    if has_display():
        run_window(source, settings, workers)
    elif source.results:
        _remark(f"There is no display to open a window on. The pictures of these results are in {source.results}.")
        print_report(summarize(_analysed(source, settings, workers)))
    else:
        out = Path(f"{source.name}-results")
        _remark(f"There is no display to open a window on, so the pictures will go in {out}.")
        _report(source, settings, workers, out, as_json=False)


def analyze(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    source = _opened(target, results_wanted=False)
    if source.results:
        raise InputError(f"{target}: holds results, not a level; to search again, give {source.results / LEVEL}")
    _report(source, settings, workers, out, as_json)


def render(target: str, settings: Settings, workers: int | None, request: RenderRequest) -> None:
    from sandbox.export import render

    analysis = _analysed(_opened(target), settings, workers)
    with _progress_bar() as bar:
        render.render(analysis, request, lambda frames: bar.track(frames, description="Drawing"))
    _remark(f"Wrote {request.output}.")


def _report(source: Source, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    if out:
        from sandbox.export.picture import HEAT_PICTURES, heat_pictures

        check_results_folder(out, source.level_file, (*FILES, *HEAT_PICTURES), of_runs=False)
    analysis = _analysed(source, settings, workers)
    summary = summarize(analysis)
    if out:
        with console(stderr=True).status("Drawing the heat maps"):
            save_results(out, source.level_file, analysis, heat_pictures(analysis, summary))
    if as_json:
        sys.stdout.write(summary_json(summary))
    else:
        print_report(summary)
    if out:
        _remark(f"The results and heat maps are in {out}.")


def _opened(target: str, results_wanted: bool = True) -> Source:
    source = open_source(target, results_wanted)
    for warning in source.level_file.warnings:
        _remark(f"warning: {warning}")
    return source


def _analysed(source: Source, settings: Settings, workers: int | None) -> Analysis:
    if not is_compiled():
        _remark(COMPILING)
        with console(stderr=True).status("Compiling"):
            compile_kernels()
    load_search_kernels()
    with source.placing_refusals(), _progress_bar() as bar:
        if source.results:
            return load_results(source.results)[1]
        task = bar.add_task("Building the grid", total=settings.searches)

        def observe(done: int, so_far: Callable[[], Analysis]) -> None:
            if not done and so_far().occupancy.walks.walled_off:
                _remark("The goal is walled off, so every search will use all its samples. Ctrl-C stops.", bar)
            bar.update(task, completed=done, description="Searching")

        return run.analyze(source.level_file.level, settings, workers=workers, observer=observe)


def _progress_bar() -> progress.Progress:
    out = console(stderr=True)
    columns = "{task.description}", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    return progress.Progress(*columns, console=out, transient=True, disable=not out.is_terminal)


def _remark(text: str, above: progress.Progress | None = None) -> None:
    (above.console if above else console(stderr=True)).print(text, soft_wrap=True)
