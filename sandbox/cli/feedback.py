"""Opening a command's input, and what it says as it works: on standard error, which leaves the output to results."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from rich import progress

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.saving import LEVEL, ResultKind, check_results_folder
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source, open_source
from stealthlab.sandbox.warmup import COMPILING, NOT_CACHED, Kernels, compile_kernels, is_cached, is_compiled

NO_DISPLAY = "There is no display to open a window on"


def opened(target: str, results_wanted: bool = True, any_map: bool = False) -> Source:
    with working("Reading the level"):
        source = open_source(target, results_wanted, any_map)
    for warning in source.level_file.warnings:
        remark(f"warning: {warning}")
    return source


def opened_level(target: str, purpose: str) -> Source:
    """For the commands that make results, and so cannot start from them."""
    source = opened(target, results_wanted=False)
    if source.results:
        raise InputError(f"{target}: holds results, not a level; to {purpose}, give {source.results / LEVEL}")
    return source


def opened_searches(target: str, command: str) -> Source:
    """For the commands that take a level, or saved searches of one."""
    if (source := opened(target)).holds_runs:
        raise InputError(
            f"{target}: holds runs of the Director; `{command}` takes a level, or the results of `analyze`"
        )
    return source


def check_results_out(out: Path, source: Source, names: Sequence[str], kind: ResultKind) -> None:
    """Before any work, that a folder of results with these files can be written."""
    check_results_folder(out, source.level_file, names, kind)
    protect_inputs((out / name for name in names), source)
    warn_of_background(source)


def warn_of_background(source: Source) -> None:
    """Before pictures are drawn, since they leave out a background that cannot be read."""
    from stealthlab.sandbox.draw.overlays.background import read_picture

    if background := source.level_file.level.background:
        try:
            read_picture(source.folder / background.image)
        except InputError as error:
            remark(f"warning: {error}")


def compile_if_cold(kernels: Kernels, bar: progress.Progress | None = None) -> None:
    if not is_compiled(kernels):
        remark(COMPILING, bar)
        with nullcontext() if bar else working("Compiling"):
            compile_kernels(kernels)
        if not is_cached(kernels):
            remark(f"warning: {NOT_CACHED}", bar)


def progress_bar() -> progress.Progress:
    out = console(stderr=True)
    counts = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    columns = progress.SpinnerColumn(), "{task.description}", *counts  # the spinner turns while the count stands still
    return progress.Progress(*columns, console=out, transient=True, disable=not out.is_terminal)


def remark(text: str, above: progress.Progress | None = None) -> None:
    (above.console if above else console(stderr=True)).print(text, soft_wrap=True)
