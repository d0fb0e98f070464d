"""What the commands that search do."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from engine.errors import InputError
from planner import run
from planner.results.analysis import Analysis
from planner.results.files import FILES, load_results, save_results
from planner.results.saving import check_results_folder, summary_json
from planner.results.summary import summarize
from planner.settings import Settings
from sandbox.cli.feedback import (
    NO_DISPLAY,
    compile_if_cold,
    opened,
    opened_level,
    progress_bar,
    remark,
    warn_of_background,
)
from sandbox.cli.report import print_report
from sandbox.cli.tables import console
from sandbox.export.request import RenderRequest
from sandbox.sources import Source
from sandbox.warmup import Kernels, load_search_kernels


def show(target: str, settings: Settings, workers: int | None) -> None:
    from sandbox.window.app import has_display, run_window

    source = opened(target)
    if has_display():
        run_window(source, settings, workers)
    elif source.results and source.holds_runs:
        from sandbox.cli.directing import print_saved

        print_saved(source.results)
    elif source.results:
        remark(f"{NO_DISPLAY}. The pictures of these results are in {source.results}.")
        print_report(summarize(_analysed(source, settings, workers)))
    else:
        out = Path(f"{source.name}-results")
        remark(f"{NO_DISPLAY}, so the pictures will go in {out}.")
        _report(source, settings, workers, out, as_json=False)


def analyze(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    _report(opened_level(target, "search again"), settings, workers, out, as_json)


def render(target: str, settings: Settings, workers: int | None, request: RenderRequest) -> None:
    from sandbox.export import render

    if (source := opened(target)).holds_runs:
        raise InputError(f"{target}: holds runs of the Director, whose pictures are in it; `render` draws searches")
    if background := source.level_file.level.background:
        with suppress(OSError, ValueError):
            if request.output.samefile(source.folder / background.image):
                raise InputError(f"{request.output}: is the level's background, which this would replace")
    for warning in request.warnings:
        remark(f"warning: {warning}")
    warn_of_background(source)
    analysis = _analysed(source, settings, workers)
    for name, value in asdict(settings).items():
        if value not in (getattr(Settings(), name), saved := getattr(analysis.settings, name)):
            remark(f"warning: --{name} does nothing to saved results, and these were made with {saved}")
    with progress_bar() as bar:
        render.render(analysis, request, source.folder, lambda frames: bar.track(frames, description="Drawing"))
    remark(f"Wrote {request.output}.")


def _report(source: Source, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    if out:
        from sandbox.export.picture import HEAT_FILES, heat_pictures

        check_results_folder(out, source.level_file, (*FILES, *HEAT_FILES), of_runs=False)
        warn_of_background(source)
    analysis = _analysed(source, settings, workers)
    summary = summarize(analysis)
    if out:
        with console(stderr=True).status("Drawing the heat maps"):
            save_results(out, source.level_file, analysis, heat_pictures(analysis, summary, source.folder))
    if as_json:
        sys.stdout.write(summary_json(summary))
    else:
        print_report(summary)
    if out:
        remark(f"The results and heat maps are in {out}.")


def _analysed(source: Source, settings: Settings, workers: int | None) -> Analysis:
    compile_if_cold(Kernels.SEARCH)
    load_search_kernels()
    with source.placing_refusals(), progress_bar() as bar:
        if source.results:
            return load_results(source.results)[1]
        task = bar.add_task("Building the grid", total=settings.searches)

        def observe(done: int, so_far: Callable[[], Analysis]) -> None:
            if not done and so_far().occupancy.walks.walled_off:
                remark("The goal is walled off, so every search will use all its samples. Ctrl-C stops.", bar)
            bar.update(task, completed=done, description="Searching")

        return run.analyze(source.level_file.level, settings, workers=workers, observer=observe)
