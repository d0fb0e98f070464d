"""`stealthlab routes`."""

import shlex
from typing import TYPE_CHECKING

from stealthlab.planner.settings import Settings
from stealthlab.sandbox.cli.options import USUAL, OptionalPath, SearchOptions
from stealthlab.sandbox.cli.progress import working
from stealthlab.sandbox.cli.tables import console, print_json, print_title, table

if TYPE_CHECKING:
    from stealthlab.planner.results.summary import Summary


def routes(
    level: str,
    /,
    *,
    options: SearchOptions = USUAL,
    out: OptionalPath = None,
    json: bool = False,
) -> None:
    """Group a level's playthroughs into routes, each with its shares, time and slack, and find the chokepoints.

    Args:
        level: A level file, a map, a bundled level's name, or a folder of saved results.
        out: A folder for routes.json and routes.png, with the results that they come from and the report.
        json: Print the routes as JSON, and nothing else.
    """
    settings = options.settings()
    from stealthlab.planner.results.summary import summarize
    from stealthlab.planner.routes.routes import routes_of, summarize_routes
    from stealthlab.sandbox.cli.analysis import analysed_in_part, check_analysis_out, proved, save_all
    from stealthlab.sandbox.cli.feedback import opened_searches, remark

    source = opened_searches(level, "routes")
    if out:
        check_analysis_out(out, source)
    analysis = analysed_in_part(source, settings, options.workers, searches=True, attempts=True, curve=bool(out))
    with source.placing_refusals(), working("Finding the routes"):
        routes = summarize_routes(found := routes_of(analysis))
        summary = summarize(analysis)
    if out:
        save_all(out, source, analysis, summary, proved(source, analysis, with_slack=True), found)
    if json:
        print_json(routes)
    else:
        saved = out or source.results
        _print_routes(summary, routes, [str(saved)] if saved else [level, *_options(settings)])
    if out:
        remark(f"The routes, the results and report.html are in {out}.")


def _options(settings: Settings) -> list[str]:
    given = {name: getattr(settings, name) for name in ("searches", "samples", "seed", "style")}
    return [
        word for name, value in given.items() if value != getattr(Settings, name) for word in (f"--{name}", str(value))
    ]


def _print_routes(summary: "Summary", routes: "Summary", source: list[str]) -> None:
    """`source` is the arguments that give these playthroughs again."""
    from stealthlab.sandbox.wording import settings_line, why_no_path
    from stealthlab.sandbox.wording.routes import (
        ROUTE_HEADINGS,
        ROUTE_NUMBERS,
        bypass_lines,
        chokepoints_line,
        figures_note,
        others_line,
        route_cells,
        route_description,
        routes_line,
    )

    out = console()
    print_title(out, summary["level"], summary["unplayed"])
    out.print(settings_line(summary), end="\n\n")
    if not routes["routes"]:
        out.print(f"There are no routes. {why_no_path(summary) or ''}", style="yellow", soft_wrap=True)
        return
    out.print(routes_line(routes), style="bold")
    out.print(chokepoints_line(routes))
    for line in bypass_lines(routes):
        out.print(line, style="yellow")
    out.print("", table(("", ""), [(route["name"], route_description(route)) for route in routes["routes"]]))
    out.print("", table(ROUTE_HEADINGS, [[*route_cells(route).values()] for route in routes["routes"]], ROUTE_NUMBERS))
    if line := others_line(routes):
        out.print(line)
    out.print(f"\n{figures_note(routes)}", style="dim")
    replay = ["stealthlab", "render", *source, "--search", str(routes["routes"][0]["typical"]), "-o", "route.gif"]
    out.print(f"To replay route A: {shlex.join(replay)}", style="dim", soft_wrap=True)
