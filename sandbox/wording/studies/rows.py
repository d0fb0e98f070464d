"""Tables with a row for each variant: the points of a sweep, and the styles."""

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.measures import AttemptFigure, Figure
from stealthlab.planner.studies.sweep.axes import written
from stealthlab.planner.studies.sweep.run import Sweep
from stealthlab.sandbox.wording import NOTHING, counted, figure
from stealthlab.sandbox.wording.attempts import SEARCHES_NOTE
from stealthlab.sandbox.wording.studies.figures import (
    DIFFICULTY_WORDS,
    FIGURE_WORDS,
    MAIN_FIGURES,
    slack_cell,
    stealth_cell,
    value_of,
)

Rows = list[list[str]]  # the first holds the headings
STYLES_NOTE = f"Kills and packs are means; health lost, time and risk are medians. {SEARCHES_NOTE}"
AGAINST_FIRST = "Against the first"


def difficulty_rows(swept: Sweep) -> Rows:
    """Each point's proof and attempts. Empty if it has neither."""
    proofs = [point["proof"] for point in swept.points if point["proof"]]
    proven = bool(proofs) + any(proof["slack"] is not None for proof in proofs)  # how many of its columns to show
    names = list(AttemptFigure) if swept.settings.attempts else []
    labels = [*["Stealth", "Slack"][:proven], *(FIGURE_WORDS[name].label for name in names)]
    rows = [[*(axis.path for axis in swept.axes), *labels, *[AGAINST_FIRST] * bool(names)]]
    for point in swept.points:
        cells = [stealth_cell(point["proof"]), slack_cell(point["proof"])][:proven]
        cells += (value_of(name, point["attempts"][name]["value"]) for name in names)
        against = "within noise" if point["difficulty"] == Difficulty.SAME else str(point["difficulty"] or NOTHING)
        rows.append([*map(written, point["values"].values()), *cells, *[against] * bool(names)])
    return rows if labels else []


def search_rows(swept: Sweep) -> Rows:
    rows = [[*(axis.path for axis in swept.axes), *(FIGURE_WORDS[name].label for name in MAIN_FIGURES)]]
    for point in swept.points:
        figures = (value_of(name, point["figures"][name]["value"]) for name in MAIN_FIGURES)
        rows.append([*map(written, point["values"].values()), *figures])
    return rows


def sweep_line(swept: Sweep) -> str:
    return verdicts_line([point["difficulty"] for point in swept.points[1:]])


def verdicts_line(found: list[Difficulty | None]) -> str:
    """How many points are harder or easier than the first. Empty if nothing says."""
    counts = [
        f"{counted(count, 'point is', 'points are')} {DIFFICULTY_WORDS[kind]}"
        for kind in Difficulty
        if (count := found.count(kind))
    ]
    return f"Against the first, {'; '.join(counts)}." * bool(counts)


def styles_line(summary: Summary) -> str:
    searches = counted(summary["searches"], "search", "searches")
    return f"{searches} in each style, seed {summary['seed']}, horizon {summary['grid']['horizon']:g} s"


def style_rows(summary: Summary) -> Rows:
    means = (Figure.SUCCESS, Figure.NEVER_SEEN, Figure.KILLS, Figure.PACKS_USED)
    medians = (Figure.HEALTH_LOST, Figure.COMPLETION_TIME, Figure.RISK)
    rows = [["Style", *(FIGURE_WORDS[name].label for name in (*means, *medians))]]
    for style, one in summary["styles"].items():
        cells = [value_of(name, one["figures"][name]["value"]) for name in means]
        rows.append([style, *cells, *(value_of(name, one[name]["median"]) for name in medians)])
    return rows


def style_findings(summary: Summary) -> list[str]:
    times = {style: one["completion_time"]["median"] for style, one in summary["styles"].items() if one["successes"]}
    if not times:
        return ["No search of any style reached the goal."]
    least, failed = min(times.values()), [style for style in summary["styles"] if style not in times]
    *others, last = (style for style, time in times.items() if time == least)
    who = f"styles are {', '.join(others)} and {last}" if others else f"style is {last}"
    lines = [f"The quickest {who}, with a median of {figure(least, 's')}."]
    return lines + [f"No search reached the goal as {' or '.join(failed)}."] * bool(failed)
