"""What ways exist in each style?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame import FRect

from stealthlab.planner.results.summary import Summary
from stealthlab.planner.studies.styles import analyze_styles, summarize_styles
from stealthlab.planner.studies.trials import RunOptions
from stealthlab.planner.styles import DEFAULT_STYLE, DESCRIPTIONS, STYLES
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.jobs.analysis import Results
from stealthlab.sandbox.window.questions.page import draw_cells, draw_request
from stealthlab.sandbox.window.questions.question import StudyMode
from stealthlab.sandbox.window.ui.table import INSET, draw_headings
from stealthlab.sandbox.window.ui.widgets import PROSE, SMALL, Ui, take
from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_rows

HEADINGS = {"Found": 114, "Unseen": 168, "Kills": 208, "Lost": 248, "Time": 302}
COLUMNS = ("Paths found", "Never seen", "Kills", "Health lost", "Time")  # of the full table, under those


class StylesMode(StudyMode[Summary]):
    title, asks, shares_heat = "Styles", "What ways exist in each style?", True

    @property
    def inputs(self) -> object:
        return self.live.level, replace(self.live.settings, style=DEFAULT_STYLE)

    def work(self, results: Results) -> Callable[[RunOptions], Summary]:
        level, settings = self.live.level, replace(self.live.settings, attempts=0)  # its table is of the searches
        return lambda options: summarize_styles(analyze_styles(level, settings, options))

    def choose(self, steps: int) -> None:
        styles = list(STYLES)
        self.host.search(style=styles[(styles.index(self.live.settings.style) + steps) % len(styles)])

    def caption(self) -> str:
        return f"The heat maps are the {self.live.settings.style} style's. V and C play its playthroughs."

    def draw_page(self, ui: Ui, column: FRect) -> None:
        table = {}
        if self.found:
            names, *rows = style_rows(self.found)
            table = {row[0]: dict(zip(names, row, strict=True)) for row in rows}
            ui.zone(draw_headings(ui, column, "Style", HEADINGS), "headings", [", ".join(COLUMNS), STYLES_NOTE])
        else:
            draw_request(ui, column, self)
        for style, about in DESCRIPTIONS.items():
            lines = ui.lines_of(about, column.width - 2 * INSET, SMALL)
            row = take(column, 29 + 1.4 * SMALL * len(lines), 2)
            if style == self.live.settings.style or ui.hovers(row):
                ui.face(row, style == self.live.settings.style)
            ui.text(style.capitalize(), (row.left + INSET, row.top + 14), PROSE, bold=True, most=66 if table else 200)
            if table:
                draw_cells(ui, row.left, row.top + 14, [table[style][name] for name in COLUMNS], HEADINGS)
            ui.paragraph(about, row.inflate(-2 * INSET, 0).move(0, 23), SMALL, COLOURS.muted)
            figures = [f"{name}: {value}" for name, value in table.get(style, {}).items()][1:]
            ui.zone(
                row, f"style-{style}", ["Search in this style", *figures], click=partial(self.host.search, style=style)
            )
