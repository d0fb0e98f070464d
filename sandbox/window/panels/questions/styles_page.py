"""The page that says what each style is, switches between them, and sets them side by side."""

from functools import partial

from pygame import FRect

from stealthlab.planner.search.styles import DESCRIPTIONS
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.window.panels.questions.parts import INSET, PROSE, draw_cells, draw_headings, draw_request
from stealthlab.sandbox.window.questions import StylesMode
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording.studies.rows import STYLES_NOTE, style_rows

HEADINGS = {"Found": 114, "Unseen": 168, "Kills": 208, "Lost": 248, "Time": 302}
COLUMNS = ("Paths found", "Never seen", "Kills", "Health lost", "Time")  # of the full table, under those


def draw_styles_page(ui: Ui, column: FRect, mode: StylesMode) -> None:
    state, table = ui.state, {}
    if mode.found:
        names, *rows = style_rows(mode.found)
        table = {row[0]: dict(zip(names, row, strict=True)) for row in rows}
        ui.zone(draw_headings(ui, column, "Style", HEADINGS), "headings", [", ".join(COLUMNS), STYLES_NOTE])
    else:
        draw_request(ui, column, mode)
    for style, about in DESCRIPTIONS.items():
        lines = ui.lines_of(about, column.width - 2 * INSET, SMALL)
        row = take(column, 29 + 1.4 * SMALL * len(lines), 2)
        if style == state.settings.style or ui.hovers(row):
            ui.face(row, style == state.settings.style)
        ui.text(style.capitalize(), (row.left + INSET, row.top + 14), PROSE, bold=True, most=66 if table else 200)
        if table:
            draw_cells(ui, row.left, row.top + 14, [table[style][name] for name in COLUMNS], HEADINGS)
        ui.paragraph(about, row.inflate(-2 * INSET, 0).move(0, 23), SMALL, COLOURS.muted)
        figures = [f"{name}: {value}" for name, value in table.get(style, {}).items()][1:]
        ui.zone(row, f"style-{style}", ["Search in this style", *figures], click=partial(state.search, style=style))
