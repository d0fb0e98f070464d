"""Tables for the terminal. A level's own words are printed as they are, never read as markup."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from stealthlab.sandbox.cli.layout import FittedTable

VERDICT_COLOURS = {"possible": "green", "impossible": "red", "undecided": "yellow"}


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Text]], numbers: Iterable[int] = (), labels: int = 1
) -> FittedTable:
    return FittedTable(headings, list(rows), tuple(numbers), labels)


def print_title(out: Console, title: str, unplayed: Sequence[str]) -> None:
    """The heading of searches or a proof. `unplayed` is the level's `director_keys`."""
    from stealthlab.sandbox.wording import unplayed_line

    out.print(title, style="bold", soft_wrap=True)
    if unplayed:
        out.print(unplayed_line(unplayed), style="yellow", soft_wrap=True)


def print_verdict(out: Console, proof: dict[str, Any]) -> None:
    from stealthlab.sandbox.wording.proof import (
        dead_end_lines,
        dead_ends_line,
        ladder_lines,
        slack_line,
        verdict_detail,
        verdict_title,
    )

    out.print(f"\n{verdict_title(proof)}.", style=f"bold {VERDICT_COLOURS[proof['stealth']]}")
    for line in filter(None, (verdict_detail(proof), slack_line(proof))):
        out.print(line, soft_wrap=True)
    if proof["stealth"] == "possible" and proof["slack"] is None:
        out.print("`stealthlab prove` measures how tight its timing is.", style="dim")
    if lines := ladder_lines(proof):
        out.print("\n".join(["", *lines]), soft_wrap=True)
    if line := dead_ends_line(proof):
        out.print(f"\n{line}", style="bold yellow" if proof["dead_ends"] else "", soft_wrap=True)
    for line in dead_end_lines(proof):
        out.print(f"  {line}", soft_wrap=True)


def print_rows(out: Console, rows: Sequence[Sequence[str]], numbers: Iterable[int], labels: int = 1) -> None:
    """The first row holds the headings."""
    out.print()
    out.print(table(rows[0], rows[1:], numbers, labels))


def print_figures(out: Console, rows: Sequence[Sequence[str]], labels: int = 1) -> None:
    print_rows(out, rows, range(labels, len(rows[0])), labels)


def print_json(summary: dict[str, Any]) -> None:
    from stealthlab.planner.results.saving import summary_json

    sys.stdout.write(summary_json(summary))
