"""What `stealthlab routes` does."""

import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from stealthlab.engine.errors import InputError
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.results.summary import Summary, summarize
from stealthlab.planner.routes.routes import routes_of, summarize_routes
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.analysis import analysed, check_out, save_all, warn_of_idle_settings
from stealthlab.sandbox.cli.feedback import opened, remark
from stealthlab.sandbox.cli.report import print_title
from stealthlab.sandbox.cli.tables import console, table
from stealthlab.sandbox.wording import settings_line, why_no_path
from stealthlab.sandbox.wording.routes import (
    RISK_NOTE,
    ROUTE_HEADINGS,
    ROUTE_NUMBERS,
    bypass_lines,
    route_row,
    routes_line,
    variety_line,
)


def list_routes(target: str, settings: Settings, workers: int | None, out: Path | None, as_json: bool) -> None:
    if (source := opened(target)).holds_runs:
        raise InputError(f"{target}: holds runs of the Director; `routes` groups the playthroughs of searches")
    if out:
        check_out(out, source)
    analysis = analysed(source, settings, workers)
    warn_of_idle_settings(settings, analysis)
    with source.placing_refusals():
        found = routes_of(analysis)
    summary, routes = summarize(analysis), summarize_routes(found)
    if out:
        save_all(out, source, analysis, summary, found)
    if as_json:
        sys.stdout.write(summary_json(routes))
    else:
        saved = out or source.results
        _print_routes(summary, routes, [str(saved)] if saved else [target, *_options(settings)])
    if out:
        remark(f"The routes, the results and report.html are in {out}.")


def _options(settings: Settings) -> list[str]:
    usual = asdict(Settings())
    return [
        word for name, value in asdict(settings).items() if value != usual[name] for word in (f"--{name}", str(value))
    ]


def _print_routes(summary: Summary, routes: Summary, source: list[str]) -> None:
    """`source` is the arguments that give these playthroughs again."""
    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(settings_line(summary), end="\n\n")
    if not routes["routes"]:
        out.print(f"There are no routes. {why_no_path(summary) or ''}", style="yellow", soft_wrap=True)
        return
    out.print(routes_line(routes), style="bold")
    out.print(variety_line(routes))
    for line in bypass_lines(routes):
        out.print(line, style="yellow")
    rows = table(*ROUTE_HEADINGS, numbers=ROUTE_NUMBERS)
    for route in routes["routes"]:
        rows.add_row(*route_row(route))
    out.print("", rows, "")
    out.print(RISK_NOTE, style="dim")
    replay = ["stealthlab", "render", *source, "--search", str(routes["routes"][0]["typical"]), "-o", "route.gif"]
    out.print(f"To replay route A: {shlex.join(replay)}", style="dim", soft_wrap=True)
