"""The files of a sweep: a table with a row for each point, and a chart of its main figures."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.measures import SHARES, AnyFigure, AttemptFigure, Figure, VerbFigure
from stealthlab.planner.studies.sweep.axes import Axis, point_name, written
from stealthlab.planner.studies.sweep.run import Sweep, summarize_sweep
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.line_chart import (
    ABREAST,
    KEY_ROW,
    Across,
    Chart,
    draw_charts,
    draw_key,
    key_places,
    line_colours,
)
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.export.picture import HEADING, MARGIN, WIDTH, headed, png_of
from stealthlab.sandbox.wording import figure, stealth_title
from stealthlab.sandbox.wording.attempts import ATTEMPTS_TITLE, SEARCHES_NOTE, SEARCHES_TITLE
from stealthlab.sandbox.wording.studies.figures import FIGURE_WORDS, MAIN_FIGURES, have_ladders, study_line, value_of
from stealthlab.sandbox.wording.studies.rows import verb_part
from stealthlab.sandbox.wording.verb_figures import VERBS_TITLE

TABLE, CHART, SUMMARY = SWEEP_FILES = "sweep.csv", "sweep.png", "sweep.json"
CARD_HEIGHT, GAP, SUBHEADING = 240, 12, 50  # pixels
MOST_IN_KEY = 24
PART_NOTES = {
    ATTEMPTS_TITLE: "The proof comes first. Any other figure is a share of all the simulated players' attempts.",
    SEARCHES_TITLE: SEARCHES_NOTE,
}
VERDICTS = (Stealth.IMPOSSIBLE, Stealth.UNDECIDED, Stealth.POSSIBLE)  # from the bottom of their chart
VERB_PREFIXES = {"attempts": "attempts_", "figures": "ways_"}  # since both have these figures, and so has the proof
FORMULA_MARKS = ("=", "+", "-", "@")


def sweep_files(swept: Sweep) -> dict[str, bytes]:
    return {TABLE: sweep_csv(swept), CHART: sweep_chart(swept), SUMMARY: summary_json(summarize_sweep(swept)).encode()}


def sweep_csv(swept: Sweep) -> bytes:
    rows = [{"level": swept.level.name, **dict(_cells(point))} for point in swept.points]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in (rows[0], *map(dict.values, rows)))
    return text.getvalue().encode()


def _cells(point: Summary) -> Iterator[tuple[str, Any]]:
    for path, value in point["values"].items():
        yield path, value if type(value) in (int, float) else written(value)
    for key, value in (point["proof"] or {}).items():
        yield key, ", ".join(value) if key == "blockers" else written(value) if type(value) is bool else value
    if point["attempts"]:
        yield "difficulty", point["difficulty"]
    for part, prefix in VERB_PREFIXES.items():
        for key, estimate in (point[part] or {}).items():
            yield (name := prefix * (key in list(VerbFigure)) + key), estimate["value"]
            yield from zip((f"{name}_low", f"{name}_high"), estimate["interval"] or (None, None), strict=True)
    yield from ((f"median_{name}", value) for name, value in point["medians"].items())


def as_text(cell: Any) -> Any:
    """A spreadsheet takes a name such as =1+1 for a formula, unless an apostrophe leads it."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_MARKS) else cell


def lines_of(
    axes: Sequence[Axis], points: Sequence[Mapping[str, Any]]
) -> tuple[Across, Array, list[tuple[str, Colour]]]:
    """The axis with the most values runs across, and there is a line of points for each combination of the others.

    The last is the key to the lines.
    """
    shape = [len(axis.values) for axis in axes]
    along = int(np.argmax(shape))
    across, order = across_of(axes[along])
    lines = np.moveaxis(np.arange(len(points)).reshape(shape), along, -1).reshape(-1, shape[along])[:, order]
    others = [{path: value for path, value in points[line[0]].items() if path != across.title} for line in lines]
    entries = list(zip(map(point_name, others), line_colours(len(lines)), strict=True)) if others[0] else []
    return across, lines, entries[:: math.ceil(len(lines) / MOST_IN_KEY)]


def sweep_chart(swept: Sweep) -> bytes:
    across, lines, entries = lines_of(swept.axes, [point["values"] for point in swept.points])
    key = pygame.FRect(MARGIN, HEADING, WIDTH - 2 * MARGIN, 0)
    top = HEADING + max((y + KEY_ROW for _, y in key_places([name for name, _ in entries], key.w, 1)), default=4)

    parts, notes = charts_of(swept), PART_NOTES | {VERBS_TITLE: verb_part(swept)[2]}
    heights = [math.ceil(len(charts) / ABREAST) * (CARD_HEIGHT + GAP) for charts in parts.values()]
    surface = new_surface((WIDTH, round(top + sum(heights) + SUBHEADING * len(parts) - GAP + MARGIN)))
    surface.fill(COLOURS.backdrop)
    draw_key(surface, key, entries, 1)
    for (title, charts), height in zip(parts.items(), heights, strict=True):
        write(surface, title, (MARGIN, top + 14), 15, bold=True)
        write(surface, notes[title], (MARGIN, top + 34), 13, COLOURS.muted)
        area = key.move_to(top=top + SUBHEADING, height=height - GAP)
        draw_charts(surface, area, across, [chart._replace(values=chart.values[lines]) for chart in charts], GAP, 1)
        top += SUBHEADING + height
    caption = f"Means with 95% intervals. At each point, {study_line(swept.settings)}."
    caption += f" The key names {len(entries)} of {len(lines):,} lines." * (0 < len(entries) < len(lines))
    return png_of(headed(surface, stealth_title(swept.level.name, swept.level), caption, 1))


def across_of(axis: Axis) -> tuple[Across, Array]:
    """To scale if the values are numbers, and otherwise evenly; and the order of the values along it."""
    to_scale = all(type(value) in (int, float) and math.isfinite(value) for value in axis.values)
    places = np.array(axis.values if to_scale else range(len(axis.values)), float)
    order, span = np.argsort(places), np.ptp(places)
    shares = (places[order] - places.min()) / span if span else np.full(len(places), 0.5)
    return Across(axis.path, shares, [written(axis.values[index]) for index in order]), order


def charts_of(swept: Sweep) -> dict[str, list[Chart]]:
    """By heading, each with a row of values for each point."""
    attempts = _figure_charts(swept, "attempts", list(AttemptFigure)) if swept.settings.attempts else []
    last = Figure.PACKS_USED if swept.level.health_packs else Figure.DEAD_STATES
    parts = {
        ATTEMPTS_TITLE: [*_proof_charts(swept), *attempts],
        VERBS_TITLE: _figure_charts(swept, *verb_part(swept)[:2]),
        SEARCHES_TITLE: _figure_charts(swept, "figures", (*MAIN_FIGURES, last)),
    }
    return {title: charts for title, charts in parts.items() if charts}


def _proof_charts(swept: Sweep) -> Iterator[Chart]:
    """None unless stealth is ever possible."""
    proofs = [point["proof"] or {} for point in swept.points]

    def exact(values: Iterable[float | None]) -> Array:
        return np.array([(value, None, None) for value in values], float)

    def answer(row: float) -> str:
        return ("no", "unsure", "yes")[round(row)]

    if any(proof.get("stealth") == Stealth.POSSIBLE for proof in proofs):
        seconds, verdicts = partial(figure, unit="s"), exact(VERDICTS.index(proof["stealth"]) for proof in proofs)
        yield Chart("Stealth is possible", verdicts, answer, step=1)
        if have_ladders(proofs):
            yield Chart(
                "A clean way is possible", exact(VERDICTS.index(proof["clean"]) for proof in proofs), answer, step=1
            )
        slacks = exact(None if proof["unwatched"] else proof["slack"] for proof in proofs)
        is_bound = any(proof["slack_exhaustive"] is False for proof in proofs)
        yield Chart(
            "Slack, at the least" if is_bound else "Slack, where limited",
            slacks,
            seconds,
            if_empty="Unlimited wherever stealth is possible",
        )
        yield Chart("Fastest unseen found", exact(proof["fastest"] for proof in proofs), seconds)


def _figure_charts(swept: Sweep, key: str, names: Sequence[AnyFigure]) -> list[Chart]:
    charts = []
    for name in names:
        estimates = [point[key][name] for point in swept.points]
        values = np.array([(each["value"], *(each["interval"] or (None, None))) for each in estimates], float)
        charts.append(Chart(FIGURE_WORDS[name].label, values, partial(value_of, name), 1 if name in SHARES else 0.1))
    return charts
