"""Showing that a step of unknown length is under way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress

from stealthlab.sandbox.cli.tables import console

MEASURING_SLACK = "It can be done unseen; measuring the slack"


@contextmanager
def working(doing: str) -> Iterator[Callable[[str], None]]:
    """On a terminal, a spinner with the time so far. It gives a call that names the next stage."""
    out = console(stderr=True)
    columns = progress.SpinnerColumn(), "{task.description}", progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=out, transient=True, disable=not out.is_terminal) as line:
        task = line.add_task(doing)
        yield lambda stage: line.update(task, description=stage, refresh=True)
