"""An analysis in the terminal: first what describes the level, then what describes the search."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.cli.tables import console, table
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
from stealthlab.sandbox.wording.unplayed import unplayed_line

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


def print_title(out: Console, title: str, unplayed: Sequence[str]) -> None:
    """The heading of searches or a proof. `unplayed` is the level's `director_keys`."""
    out.print(title, style="bold", soft_wrap=True)
    if unplayed:
        out.print(unplayed_line(unplayed), style="yellow", soft_wrap=True)


def print_findings(out: Console, findings: Iterable[Finding]) -> None:
    rows = table("", "", "", numbers=[1])
    for label, value, detail in findings:
        rows.add_row(label, Text(value, "bold"), Text(detail, "dim"))
    out.print(rows)


def _print_enemies(out: Console, enemies: list[Summary]) -> None:
    guards = [enemy for enemy in enemies if not enemy["alarm"]]
    if not guards:
        out.print("\nIts only enemies are alarms, which are never fought." if enemies else "\nIt has no enemies.")
        return
    if len(guards) > MOST_ENEMY_ROWS:
        guards.sort(key=lambda guard: -guard["fights_tried"])
    rows = table(*ENEMY_HEADINGS, numbers=(1, 2, 3))
    for guard in guards[:MOST_ENEMY_ROWS]:
        rows.add_row(*enemy_row(guard))
    out.print()
    out.print(rows)
    if len(guards) > MOST_ENEMY_ROWS:
        out.print(f" and {len(guards) - MOST_ENEMY_ROWS} who were fought less; --json lists all", style="dim")
