"""Tables with a row for each variant: the points of a sweep, and the styles."""

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.measures import Figure
from stealthlab.planner.studies.sweep.axes import written
from stealthlab.planner.studies.sweep.run import Sweep
from stealthlab.sandbox.wording import counted, figure
from stealthlab.sandbox.wording.studies.figures import FIGURE_WORDS, MAIN_FIGURES, slack_cell, stealth_cell, value_of

Rows = list[list[str]]  # the first holds the headings
STYLES_NOTE = "Kills and packs are means; health lost, time and risk are medians."


def sweep_rows(swept: Sweep) -> Rows:
    proofs = [point["proof"] for point in swept.points if point["proof"]]
    proven = bool(proofs) + any(proof["slack"] is not None for proof in proofs)  # how many of its columns to show
    labels = [FIGURE_WORDS[name].label for name in MAIN_FIGURES]
    rows = [[*(axis.path for axis in swept.axes), *["Stealth", "Slack"][:proven], *labels]]
    for point in swept.points:
        proof = [stealth_cell(point["proof"]), slack_cell(point["proof"])][:proven]
        figures = (value_of(name, point["figures"][name]["value"]) for name in MAIN_FIGURES)
        rows.append([*map(written, point["values"].values()), *proof, *figures])
    return rows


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
