"""The files of studies under the Director: charts of their figures, a table, and a page."""

import csv
import io
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pygame

from stealthlab.planner.results.saving import summary_json
from stealthlab.planner.studies.director.baselines import PACINGS, TEAMS, Baselines, summarize_baselines
from stealthlab.planner.studies.director.compare import RunComparison, summarize_run_comparison
from stealthlab.planner.studies.director.sides import Side
from stealthlab.planner.studies.director.sweep import RunSweep, summarize_run_sweep
from stealthlab.planner.studies.measures import SHARES
from stealthlab.planner.studies.sweep.axes import written
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.line_chart import KEY_ROW, Across, Chart, draw_charts, draw_key, key_places, line_colours
from stealthlab.sandbox.draw.theme import COLOURS, Colour
from stealthlab.sandbox.export.picture import HEADING, MARGIN, WIDTH, headed, image_of, png_of
from stealthlab.sandbox.export.report.page import REPORT, Picture, Section, Statement, Table, Tone, page
from stealthlab.sandbox.export.studies.comparison import COMPARISON
from stealthlab.sandbox.export.studies.sweep import CARD_HEIGHT, CHART, GAP, SUMMARY, TABLE, as_text, lines_of
from stealthlab.sandbox.wording.studies import runs as words
from stealthlab.sandbox.wording.studies.comparison import LETTERS, Part
from stealthlab.sandbox.wording.studies.figures import FIGURE_WORDS, value_of

COMPARISON_FILES = COMPARISON, "comparison.png", REPORT
BASELINE_FILES = "baselines.json", "baselines.png", "baselines.csv", REPORT
CAPTION = "Means with 95% intervals."
LEAST_SHARE = 0.1  # at the top of a chart


class Plot(NamedTuple):
    """A chart for each main figure, all with the same lines."""

    across: Across
    lines: Sequence[Sequence[Side]]
    key: Sequence[tuple[str, Colour]] = ()

    def draw(self, surface: pygame.Surface, area: pygame.FRect, point: float) -> None:
        charts = []
        for name in words.MAIN_FIGURES:
            estimates = [[side.estimates[name] for side in line] for line in self.lines]
            values = [[(one["value"], *(one["interval"] or (None, None))) for one in line] for line in estimates]
            label, top = partial(value_of, name), LEAST_SHARE if name in SHARES else 1.0
            empty = "No team reached the safe room"
            charts.append(Chart(FIGURE_WORDS[name].label, np.array(values, float), label, top, if_empty=empty))
        places = key_places([name for name, _ in self.key], area.width, point)
        room = max((y + KEY_ROW * point for _, y in places), default=0)
        draw_key(surface, area, self.key, point)
        below = area.move_to(top=area.top + room, height=area.height - room)
        draw_charts(surface, below, self.across, charts, GAP * point, point)


def _evenly(title: str, labels: Sequence[str]) -> Across:
    return Across(title, np.linspace(0, 1, len(labels)), labels)


def comparison_plot(comparison: RunComparison, labels: Sequence[str]) -> Plot:
    return Plot(_evenly("", labels), [comparison.sides])


def sweep_plot(swept: RunSweep) -> Plot:
    across, lines, key = lines_of(swept.plan.axes, [values for values, _ in swept.plan.points])
    return Plot(across, [[swept.sides[index] for index in line] for line in lines], key)


def baselines_plot(found: Baselines) -> Plot:
    lines = [[found.sides[pacing, team] for team in TEAMS] for pacing in PACINGS]
    return Plot(_evenly("team", list(TEAMS)), lines, list(zip(PACINGS, line_colours(len(lines)), strict=True)))


def _drawn(plot: Plot, title: str, caption: str) -> tuple[bytes, Picture]:
    """As a file with its heading, and for a page."""
    height = 2 * CARD_HEIGHT + GAP + KEY_ROW * (1 + len(plot.key) // 4)
    surface = new_surface((WIDTH, HEADING + height + MARGIN))
    surface.fill(COLOURS.backdrop)
    plot.draw(surface, pygame.FRect(MARGIN, HEADING, WIDTH - 2 * MARGIN, height), 1)
    bare = image_of(surface).crop((0, HEADING - MARGIN, *surface.size))
    return png_of(headed(surface, title, f"{CAPTION} {caption}.", 1)), Picture(bare, CAPTION)


def _csv(keys: Sequence[Mapping[str, Any]], sides: Sequence[Side]) -> bytes:
    def cells(side: Side) -> Iterator[tuple[str, Any]]:
        yield "difficulty", side.verdict
        for name, estimate in side.estimates.items():
            yield name, estimate["value"]
            yield from zip((f"{name}_low", f"{name}_high"), estimate["interval"] or (None, None), strict=True)

    rows, text = [{**own, **dict(cells(side))} for own, side in zip(keys, sides, strict=True)], io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(as_text, row) for row in (rows[0], *map(dict.values, rows)))
    return text.getvalue().encode()


def _page(
    title: str, line: str, findings: Sequence[tuple[str, str]], notes: Sequence[str], chart: Picture, parts: list[Part]
) -> bytes:
    statements = [Statement(*finding) for finding in findings]
    statements += [Statement("Bear in mind", " ".join(notes), Tone.WARNING)] * bool(notes)
    tables = [Section(name, [note, Table(top, rows, range(1, len(top)))]) for name, note, (top, *rows) in parts]
    sections = [Section("Charts", [chart]), *tables, Section("Noise", [words.NOISE_NOTE, words.BOTS_NOTE])]
    return page(title, line, statements, sections)


def run_comparison_files(comparison: RunComparison) -> dict[str, bytes]:
    sides, line = comparison.sides, words.shared_line(comparison.sides)
    labels = [f"{letter}: {side.variant.name}" for letter, side in zip(LETTERS, sides, strict=False)]
    title = f"{labels[0]} against " + (labels[1] if len(sides) == 2 else f"{len(sides) - 1} others")
    picture, chart = _drawn(comparison_plot(comparison, LETTERS[: len(sides)]), title, line)
    findings = [words.finding(sides[0], side, letter) for letter, side in zip(LETTERS[1:], sides[1:], strict=False)]
    parts = [Part("Figures", "", words.comparison_rows(sides, labels))]
    report = _page(title, line, findings, words.comparison_notes(sides), chart, parts)
    summary = summary_json(summarize_run_comparison(comparison)).encode()
    return dict(zip(COMPARISON_FILES, (summary, picture, report), strict=True))


def run_sweep_files(swept: RunSweep) -> dict[str, bytes]:
    name = swept.plan.level.name
    keys = [
        {"level": name, **{path: one if type(one) in (int, float) else written(one) for path, one in values.items()}}
        for values, _ in swept.plan.points
    ]
    chart, _ = _drawn(sweep_plot(swept), name, f"At each point, {words.shared_line(swept.sides)}")
    return {TABLE: _csv(keys, swept.sides), CHART: chart, SUMMARY: summary_json(summarize_run_sweep(swept)).encode()}


def baseline_files(found: Baselines) -> dict[str, bytes]:
    name, line = found.level.name, words.baselines_line(found)
    picture, chart = _drawn(baselines_plot(found), name, line)
    parts = [part._replace(note=f"{words.STAR_NOTE} from adaptive pacing.") for part in words.baseline_parts(found)]
    report = _page(name, line, words.baseline_findings(found), words.baseline_notes(found), chart, parts)
    table = _csv(
        [{"level": name, "pacing": pacing, "team": team} for pacing, team in found.sides], [*found.sides.values()]
    )
    summary = summary_json(summarize_baselines(found)).encode()
    return dict(zip(BASELINE_FILES, (summary, picture, table, report), strict=True))
