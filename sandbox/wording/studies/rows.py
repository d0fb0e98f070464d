"""Tables with a row for each variant: the points of a sweep, and the styles."""

from collections.abc import Sequence

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.difficulty import Difficulty
from stealthlab.planner.studies.measures import AnyFigure, AttemptFigure, Figure, VerbFigure
from stealthlab.planner.studies.sweep.axes import written
from stealthlab.planner.studies.sweep.run import Sweep
from stealthlab.sandbox.wording import NOTHING, counted, figure
from stealthlab.sandbox.wording.attempts import SEARCHES_NOTE
from stealthlab.sandbox.wording.studies.figures import (
    DIFFICULTY_WORDS,
    FIGURE_WORDS,
    LADDER_HEADINGS,
    MAIN_FIGURES,
    have_ladders,
    ladder_cells,
    slack_cell,
    stealth_cell,
    value_of,
    verbs_shown,
)

Rows = list[list[str]]  # the first holds the headings
STYLES_NOTE = f"Counts are means; health lost, time and risk are medians. {SEARCHES_NOTE}"
AGAINST_FIRST = "Against the first"


def difficulty_rows(swept: Sweep) -> Rows:
    """Each point's proof and attempts. Empty if it has neither."""
    proofs = [point["proof"] for point in swept.points if point["proof"]]
    proven = bool(proofs) + any(proof["slack"] is not None for proof in proofs)  # how many of its columns to show
    names = list(AttemptFigure) if swept.settings.attempts else []
    labels = [
        *["Stealth", "Slack"][:proven],
        *LADDER_HEADINGS * have_ladders(proofs),
        *(FIGURE_WORDS[name].label for name in names),
    ]
    rows = [[*(axis.path for axis in swept.axes), *labels, *[AGAINST_FIRST] * bool(names)]]
    for point in swept.points:
        cells = [stealth_cell(point["proof"]), slack_cell(point["proof"])][:proven]
        cells += ladder_cells(point["proof"]) * have_ladders(proofs)
        cells += (value_of(name, point["attempts"][name]["value"]) for name in names)
        against = "within noise" if point["difficulty"] == Difficulty.SAME else str(point["difficulty"] or NOTHING)
        rows.append([*map(written, point["values"].values()), *cells, *[against] * bool(names)])
    return rows if labels else []


def search_rows(swept: Sweep) -> Rows:
    return _figure_rows(swept, "figures", MAIN_FIGURES)


def verb_part(swept: Sweep) -> tuple[str, list[VerbFigure], str]:
    """The part of each point whose verbs are shown, those figures, and a note on them."""
    part, whose = ("attempts", "all attempts") if swept.settings.attempts else ("figures", "the ways found")
    return (
        part,
        verbs_shown([point[part] for point in swept.points]),
        f"The share and the means are over {whose}.",
    )


def verb_rows(swept: Sweep) -> Rows:
    """Empty if no point has verbs."""
    part, names, _ = verb_part(swept)
    return _figure_rows(swept, part, names) if names else []


def _figure_rows(swept: Sweep, part: str, names: Sequence[AnyFigure]) -> Rows:
    rows = [[*(axis.path for axis in swept.axes), *(FIGURE_WORDS[name].label for name in names)]]
    for point in swept.points:
        figures = (value_of(name, point[part][name]["value"]) for name in names)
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
    verbs = verbs_shown([one["figures"] for one in summary["styles"].values()])
    means: tuple[AnyFigure, ...] = (Figure.SUCCESS, Figure.NEVER_SEEN, *verbs, Figure.KILLS, Figure.PACKS_USED)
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
