"""Routes in words, the same in the terminal, the window and the report."""

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.wording import NOTHING, counted, figure, percent, some_of

ROUTE_HEADINGS = ("Route", "Share", "Time", "Risk", "Never seen", "Usually fights", "Typical search")
ROUTE_NUMBERS = (1, 2, 3, 4, 6)  # the columns that hold them
RISK_NOTE = (
    "Time and risk are medians. Risk is seconds at the edge of being seen: a second in a fight or touching a cone "
    "counts in full, a second 1 m from a cone counts half, and one 2 m away or out of its sight counts nothing."
)


def routes_line(summary: Summary) -> str:
    """`summary` is that of the routes, of which there must be some."""
    first, *rest = summary["routes"]
    if not rest:
        return "Every playthrough takes the same route."
    return f"The playthroughs fall into {len(rest) + 1} routes, and {percent(first['share'])} take route A."


def variety_line(summary: Summary) -> str:
    ways, routes = summary["ways"], len(summary["routes"])
    if ways < 2:
        return "None passes an obstacle on another side than the rest."
    merged = f"They gather {ways:,} different ways round the obstacles. " * (ways > routes)
    return f"{merged}The variety is {summary['variety']:,.1f}: as much choice as that many ways, taken equally."


def bypass_lines(summary: Summary) -> list[str]:
    return [
        f"Route {route['name']} bypasses every enemy at no cost in time: {percent(route['never_seen']['share'])} of "
        f"its {counted(route['count'], 'playthrough')} went unseen, and its quickest took {route['time']['min']:.1f} s."
        for route in summary["routes"]
        if route["free_bypass"]
    ]


def route_row(route: Summary) -> tuple[str, ...]:
    """Under ROUTE_HEADINGS."""
    return (
        route["name"] + " (bypass)" * route["free_bypass"],
        percent(route["share"]),
        figure(route["time"]["median"], "s"),
        f"{route['risk']['median']:,.1f} s",
        percent(route["never_seen"]["share"]),
        some_of([fight["enemy"] for fight in route["fights"] if fight["share"] >= 0.5]) or NOTHING,
        str(route["typical"]),
    )
