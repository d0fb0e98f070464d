"""An analysis, or a batch of the Director's runs, in the terminal."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from stealthlab.planner.director_runs.files import load_runs
from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.cli.feedback import NO_DISPLAY, remark
from stealthlab.sandbox.cli.tables import console, print_figures, print_title, print_verdict, table
from stealthlab.sandbox.wording import (
    ENEMY_HEADINGS,
    Finding,
    budget_finding,
    counted,
    enemy_row,
    level_findings,
    risk_finding,
    search_findings,
    why_no_path,
)
from stealthlab.sandbox.wording.attempts import (
    ATTEMPTS_TITLE,
    CATCH_HEADINGS,
    CURVE_HEADINGS,
    MISTAKE_HEADINGS,
    NOT_VALIDATED,
    SEARCHES_NOTE,
    SEARCHES_TITLE,
    attempt_findings,
    attempts_line,
    catch_row,
    catchers,
    curve_line,
    curve_rows,
    horizon_line,
    mistake_rows,
)
from stealthlab.sandbox.wording.mission import (
    ALERT_HEADINGS,
    MISSION_TITLE,
    STEP_HEADINGS,
    STEP_NOTE,
    alert_rows,
    failure_line,
    step_rows,
)
from stealthlab.sandbox.wording.runs import (
    AMBUSH_HEADINGS,
    CAUSE_HEADINGS,
    MISSION_IGNORED,
    ambush_row,
    cause_rows,
    no_loot_line,
    no_place_line,
    route_line,
    run_findings,
    runs_line,
    supplies_line,
)
from stealthlab.sandbox.wording.verb_figures import VERBS_NOTE, VERBS_TITLE, enemy_tables, verb_rows

MOST_ENEMY_ROWS = 20
BAR = 20  # characters that stand for all attempts
BAR_KEY = "█ unseen ░ seen"


def print_report(summary: Summary, proof: Summary) -> None:
    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(f"Seed {summary['seed']}, horizon {summary['grid']['horizon']:g} s")
    print_verdict(out, proof)
    if summary["attempts"]:
        print_attempts(out, summary["attempts"])
    if summary["mission"]:
        _print_mission(out, summary["mission"])
    if summary["verbs"]:
        _print_verbs(out, summary["verbs"])
    _print_searches(out, summary)
    took = "The grid took {grid:.2f} s, the searches {search:.2f} s".format(**summary["seconds"])
    out.print(f"\n{took} and the proof {proof['seconds']:.2f} s.", style="dim")


def print_attempts(out: Console, played: Summary) -> None:
    out.print(f"\n{ATTEMPTS_TITLE}: {attempts_line(played)}", style="bold")
    print_findings(out, attempt_findings(played))
    if line := horizon_line(played):
        out.print(line, style="yellow")
    if played["curve"]:
        out.print(f"\n{curve_line(played)}")
        curve = [(*row, _bar(point)) for row, point in zip(curve_rows(played), played["curve"], strict=True)]
        out.print(table((*CURVE_HEADINGS, BAR_KEY), curve, range(1, len(CURVE_HEADINGS))))
    if enemies := catchers(played):
        _print_some(out, CATCH_HEADINGS, [*map(catch_row, enemies)], "who spot fewer")
    if rows := mistake_rows(played):
        print_figures(out, [MISTAKE_HEADINGS, *rows])
    out.print(f"\n{NOT_VALIDATED}", style="dim")


def _print_mission(out: Console, mission: Summary) -> None:
    out.print(f"\n{MISSION_TITLE}", style="bold")
    if line := failure_line(mission):
        out.print(line, soft_wrap=True)
    print_figures(out, [STEP_HEADINGS, *step_rows(mission)])
    if rows := alert_rows(mission):
        print_figures(out, [ALERT_HEADINGS, *rows])
    out.print(f"\n{STEP_NOTE}", style="dim")


def _print_verbs(out: Console, verbs: Summary) -> None:
    if rows := verb_rows(verbs):
        out.print(f"\n{VERBS_TITLE}", style="bold")
        print_figures(out, rows)
        for headings, *enemies in enemy_tables(verbs):
            _print_some(out, headings, enemies, "with smaller shares")
        out.print(f"\n{VERBS_NOTE}", style="dim")


def _bar(point: Summary) -> str:
    unseen, finished = (round(BAR * point[key]["share"]) for key in ("unseen", "finished"))
    return ("█" * unseen).ljust(finished, "░").ljust(BAR, "·")


def _print_searches(out: Console, summary: Summary) -> None:
    searches = counted(summary["searches"], "search", "searches")
    out.print(f"\n{SEARCHES_TITLE}: {searches}, style {summary['style']}", style="bold")
    out.print(SEARCHES_NOTE, style="dim")
    if reason := why_no_path(summary):
        out.print(f"\n{reason}", style="yellow", soft_wrap=True)
    else:
        out.print(f"\nOver the {counted(summary['successes'], 'way')} found")
        print_findings(out, [*level_findings(summary), risk_finding(summary)])
    _print_enemies(out, summary["enemies"])
    out.print("\nThe search itself")
    print_findings(out, [*search_findings(summary), budget_finding(summary)])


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
    _print_some(out, ENEMY_HEADINGS, [*map(enemy_row, guards)], "who were fought less")


def _print_some(out: Console, headings: Sequence[str], rows: Sequence[Sequence[str]], others: str) -> None:
    print_figures(out, [headings, *rows[:MOST_ENEMY_ROWS]])
    if len(rows) > MOST_ENEMY_ROWS:
        out.print(f" and {len(rows) - MOST_ENEMY_ROWS} more {others}; --json lists all", style="dim")


def print_saved_runs(folder: Path) -> None:
    remark(f"{NO_DISPLAY}. The pictures of these runs are in {folder}.")
    print_runs_report(load_runs(folder).summary)


def print_runs_report(summary: Summary) -> None:
    out = console()
    out.print(summary["level"], style="bold")
    if summary.get("mission_ignored"):
        out.print(MISSION_IGNORED, style="yellow", soft_wrap=True)
    out.print(runs_line(summary))
    out.print(route_line(summary["route"], summary["scale"], summary["reach_scale"]), end="\n\n")
    print_findings(out, run_findings(summary))
    if rows := cause_rows(summary):
        print_figures(out, [CAUSE_HEADINGS, *rows])
    if supplies := supplies_line(summary):
        out.print(f"\n{supplies}")
    if summary["ambushes"]:
        out.print("\nThe most predictable ambushes", style="bold")
        out.print(table(AMBUSH_HEADINGS, map(ambush_row, summary["ambushes"]), [3]))
    for line in filter(None, (no_place_line(summary), no_loot_line(summary))):
        out.print(f"\n{line}", style="yellow", soft_wrap=True)
    out.print(f"\n{summary['simulated_seconds']:,.0f} s of play took {summary['seconds']:.1f} s.", style="dim")
