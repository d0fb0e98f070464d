"""What the studies' commands share: where their trials run, their folders, and their tables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console

from stealthlab.planner.executors.cluster import executor_at
from stealthlab.planner.results.folder import check_folder, write_folder
from stealthlab.planner.results.saving import check_kind
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.sandbox.cli.feedback import compile_if_cold, progress_bar, remark
from stealthlab.sandbox.cli.tables import table
from stealthlab.sandbox.inputs import protect_inputs
from stealthlab.sandbox.sources import Source
from stealthlab.sandbox.warmup import Kernels, kernels_for


@contextmanager
def options_for(
    sources: Sequence[Source], workers: int | None, cluster: str | None, doing: str, is_directed: bool = False
) -> Iterator[RunOptions]:
    """With a progress bar. A refusal of one of the levels gets its file and line."""
    warn_of_idle_workers(workers, cluster)
    with executor_at(cluster) as executor, progress_bar() as bar, sources[0].placing_refusals(*sources[1:]):
        if is_directed:
            compile_if_cold(Kernels.DIRECTOR, bar)
        task = bar.add_task(doing, total=None)
        yield RunOptions(
            workers,
            executor,
            lambda done, total: bar.update(task, completed=done, total=total),
            prepare=lambda level: compile_if_cold(kernels_for(level), bar),
        )


def warn_of_idle_workers(workers: int | None, cluster: str | None) -> None:
    if workers and cluster:
        remark("warning: --workers does nothing with --cluster, which uses every worker that the cluster has")


def print_part(out: Console, title: str, note: str, rows: Sequence[Sequence[str]], labels: int = 1) -> None:
    """A table of figures under a heading. Its first row holds the columns' own."""
    out.print(f"\n{title}", style="bold")
    if note:
        out.print(note, style="dim")
    out.print(table(rows[0], rows[1:], range(labels, len(rows[0])), labels))


def check_out(folder: Path, names: Collection[str], *sources: Source) -> None:
    check_kind(folder, None)
    protect_inputs((folder / name for name in names), *sources)
    check_folder(folder, names, {})


def write_out(folder: Path, files: Mapping[str, bytes]) -> None:
    write_folder(folder, {name: [content] for name, content in files.items()}, {})
