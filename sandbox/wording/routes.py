"""Routes in words, the same in the terminal, the window and the report."""

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.routes.landmarks import Kind
from stealthlab.sandbox.wording import NOTHING, counted, figure, percent, some_of

ROUTE_HEADINGS = (
    *("Route", "Searches", "Time", "Risk", "Never seen", "Slack"),
    *("Attempts", "Attempts finish", "Attempts unseen", "Usually fights", "Typical search"),
)
ROUTE_NUMBERS = (1, 2, 3, 4, 5, 6, 7, 8, 10)  # the columns that hold them
RISK_NOTE = (
    "Time and risk are medians. Risk is seconds at the edge of being seen: a second in a fight or touching a cone "
    "counts in full, a second 1 m from a cone counts half, and one 2 m away or out of its sight counts nothing."
)
SLOW_RISK_NOTE = "The cone of an enemy who needs more than another second to be sure counts for less."
SLACK_NOTE = (
    "A route's slack is how early or late the best unseen playthrough that was found on it can be run. There may be "
    "more, and a route that shows none may still be possible unseen."
)
ATTEMPTS_NOTE = "An attempt that ends before the routes part is shared among them, as those that got further chose."
LEAST_ATTEMPTS = 10  # on a route, for a share of them to be shown
MOST_NAMED = 6  # chokepoints


def figures_note(summary: Summary) -> str:
    """For the table of routes."""
    has_verbs = any(route["verbs"] for route in summary["routes"])
    return " ".join([RISK_NOTE, *[SLOW_RISK_NOTE] * has_verbs, SLACK_NOTE, ATTEMPTS_NOTE])


def routes_line(summary: Summary) -> str:
    """`summary` is that of the routes, of which there must be some."""
    if (count := summary["route_count"]) == 1:
        return f"{'Nearly every' if summary['others']['count'] else 'Every'} playthrough takes the same route."
    return f"The playthroughs fall into {count:,} routes, and {percent(summary['routes'][0]['share'])} take route A."


def others_line(summary: Summary) -> str:
    """Of what the listed routes leave out. Empty if that is nothing."""
    others, lines = summary["others"], []
    if others["count"]:
        lines.append(f"Rarer routes, which are not listed, make up {percent(others['share'])} of the searches.")
    if others["attempts"]:
        lines.append(f"Of the attempts, {percent(others['attempts'])} finished or ended off the listed routes.")
    return " ".join(lines)


def chokepoints_line(summary: Summary) -> str:
    if not (points := summary["chokepoints"]):
        return "There is no chokepoint: no doorway or passage is on every route."
    names = [f"the doorway at {point['name']}" if point["kind"] == Kind.DOORWAY else point["name"] for point in points]
    *first, last = names[:MOST_NAMED] + [f"{len(names) - MOST_NAMED:,} more"] * (len(names) > MOST_NAMED)
    listed = f"{', '.join(first)} and {last}" if first else last
    crossed = f"Every route that was found crosses {counted(len(names), 'chokepoint')}: {listed}."
    return f"{crossed} There may be a way round that no search took."


def bypass_lines(summary: Summary) -> list[str]:
    return [
        f"A path along route {route['name']} bypasses every enemy at no cost in time: "
        f"{percent(route['never_seen']['share'])} of the route's {counted(route['count'], 'playthrough')} went unseen."
        for route in summary["routes"]
        if route["free_bypass"]
    ]


def route_description(route: Summary) -> str:
    loot = [f"{item['item']} ({percent(item['share'])})" for item in route["optional"]]
    lines = [route["description"], *[f"Some also take {some_of(loot)}."] * bool(loot)]
    if verbs := route["verbs"]:
        victims = [f"{one['enemy']} ({percent(one['share'])})" for one in verbs["takedowns"]]
        lines += [f"They take down {some_of(victims)}."] * bool(victims)
        lines += [f"{percent(verbs['stones']['share'])} throw a stone."] * bool(verbs["stones"]["count"])
        lines.append(f"{percent(verbs['clean']['share'])} are clean." if verbs["clean"]["count"] else "None is clean.")
    return " ".join(lines)


def route_cells(route: Summary) -> dict[str, str]:
    """By the ROUTE_HEADINGS."""
    played = route["attempts"] or {"count": 0, "share": None}
    ends = [percent(played[key]) if played["count"] >= LEAST_ATTEMPTS else NOTHING for key in ("finished", "unseen")]
    slack = route["least_slack"]
    cells = (
        route["name"] + " (bypass)" * route["free_bypass"],
        percent(route["share"]),
        figure(route["time"]["median"], "s"),
        f"{route['risk']['median']:,.1f} s",
        percent(route["never_seen"]["share"]),
        NOTHING if slack is None else f"≥ {int(slack * 10) / 10:,.1f} s",
        percent(played["share"]),
        *ends,
        some_of([fight["enemy"] for fight in route["fights"] if fight["share"] >= 0.5]) or NOTHING,
        str(route["typical"]),
    )
    return dict(zip(ROUTE_HEADINGS, cells, strict=True))
