"""An analysis, or a batch of the Director's runs, in the terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from stealthlab.planner.director_runs.files import load_runs
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.cli.feedback import NO_DISPLAY, remark
from stealthlab.sandbox.cli.tables import console, print_rows, print_title, table
from stealthlab.sandbox.wording import (
    ENEMY_HEADINGS,
    Finding,
    budget_finding,
    counted,
    enemy_row,
    level_findings,
    risk_finding,
    search_findings,
    settings_line,
    why_no_path,
)
from stealthlab.sandbox.wording.runs import (
    AMBUSH_HEADINGS,
    ambush_row,
    no_place_line,
    route_line,
    run_findings,
    runs_line,
)

MOST_ENEMY_ROWS = 20


def print_report(summary: Summary, lead: Sequence[str] = ()) -> None:
    """`lead` is lines that go before all findings."""
    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(f"{settings_line(summary)}, horizon {summary['grid']['horizon']:g} s")
    if lead:
        out.print("\n".join(["", *lead]), style="bold", soft_wrap=True)
    if reason := why_no_path(summary):
        out.print(f"\n{reason}", style="yellow", soft_wrap=True)
    else:
        out.print(f"\nThe level, over {counted(summary['successes'], 'playthrough')}", style="bold")
        print_findings(out, [*level_findings(summary), risk_finding(summary)])
    _print_enemies(out, summary["enemies"])
    out.print("\nThe search (these describe the planner more than the level)", style="bold")
    print_findings(out, [*search_findings(summary), budget_finding(summary)])
    out.print("\nThe grid took {grid:.2f} s and the searches {search:.2f} s.".format(**summary["seconds"]), style="dim")


def print_findings(out: Console, findings: Iterable[Finding]) -> None:
    rows = [(label, Text(value, "bold"), Text(detail, "dim")) for label, value, detail in findings]
    out.print(table(("", "", ""), rows, [1]))


def _print_enemies(out: Console, enemies: list[Summary]) -> None:
    guards = [enemy for enemy in enemies if not enemy["alarm"]]
    if not guards:
        out.print("\nIts only enemies are alarms, which are never fought." if enemies else "\nIt has no enemies.")
        return
    if len(guards) > MOST_ENEMY_ROWS:
        guards.sort(key=lambda guard: -guard["fights_tried"])
    print_rows(out, [ENEMY_HEADINGS, *map(enemy_row, guards[:MOST_ENEMY_ROWS])], (1, 2, 3))
    if len(guards) > MOST_ENEMY_ROWS:
        out.print(f" and {len(guards) - MOST_ENEMY_ROWS} who were fought less; --json lists all", style="dim")


def print_saved_runs(folder: Path) -> None:
    remark(f"{NO_DISPLAY}. The pictures of these runs are in {folder}.")
    print_runs_report(load_runs(folder).summary)


def print_runs_report(summary: Summary) -> None:
    out = console()
    out.print(summary["level"], style="bold")
    out.print(runs_line(summary))
    out.print(route_line(summary["route"], summary["scale"], summary["reach_scale"]), end="\n\n")
    print_findings(out, run_findings(summary))
    if summary["ambushes"]:
        out.print("\nThe most predictable ambushes", style="bold")
        out.print(table(AMBUSH_HEADINGS, map(ambush_row, summary["ambushes"]), [3]))
    if line := no_place_line(summary):
        out.print(f"\n{line}", style="yellow", soft_wrap=True)
    out.print(f"\n{summary['simulated_seconds']:,.0f} s of play took {summary['seconds']:.1f} s.", style="dim")
