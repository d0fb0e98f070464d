"""The page that sets up a sweep of one figure, and the charts that take the level's place when it is done."""

import math

import pygame
from pygame import FRect

from stealthlab.planner.studies.sweep.run import Sweep
from stealthlab.sandbox.draw.canvas import new_surface
from stealthlab.sandbox.draw.line_chart import draw_chart
from stealthlab.sandbox.draw.theme import COLOURS
from stealthlab.sandbox.export.studies.sweep import across_of, charts_of
from stealthlab.sandbox.window.panels.questions.parts import (
    INSET,
    PROSE,
    choices,
    draw_cells,
    draw_headings,
    draw_request,
    footnote,
    say,
)
from stealthlab.sandbox.window.panels.table import scrolled
from stealthlab.sandbox.window.questions import SweepMode
from stealthlab.sandbox.window.widgets import SMALL, Ui, take
from stealthlab.sandbox.wording import figure
from stealthlab.sandbox.wording.studies.rows import sweep_rows

LABEL = 52  # points wide
HEADINGS = {"Stealth": 132, "Unseen": 192, "Lost": 236, "Time": 292}
COLUMNS = ("Stealth", "Never seen", "Health lost", "Time")  # of the full table, under those
CHARTS_ABREAST, CHART_GAP = 3, 8  # then points
PATH_TIP = ["The key to vary", "Such as player.speed, enemies.boss.health, or enemies.*.range for every enemy"]
VALUES_TIP = ["The values to try", "With commas between them"]


def draw_sweep_page(ui: Ui, column: FRect, mode: SweepMode) -> None:
    for label, words, done, tip in (
        ("Figure", mode.path, lambda path: mode.set(path, mode.values), PATH_TIP),
        ("Values", mode.values, lambda values: mode.set(mode.path, values), VALUES_TIP),
    ):
        row = take(column, 26, 5)
        ui.text(label, row.midleft, SMALL, COLOURS.muted)
        ui.field(f"sweep-{label.lower()}", row.move_to(width=row.width - LABEL, right=row.right), words, done, tip)
    if swept := mode.found:
        _draw_table(ui, column, mode, swept)
        return
    draw_request(ui, column, mode)
    say(ui, column, mode.mistake, COLOURS.warning)
    if ui.state.level.enemies:
        footnote(
            ui,
            column,
            "Click an enemy in the level for its own figures." if mode.enemy is None else "Esc lets go of this enemy.",
        )
    draw_headings(ui, column, "Often swept", {"Now": 292})
    offers = mode.offers
    for index, row in choices(ui, column, mode):
        ui.text(offers[index][0], (row.left + INSET, row.centery), PROSE, most=236)
        ui.text(figure(offers[index][1]), (row.left + 292, row.centery), PROSE, COLOURS.muted, "midright")


def _draw_table(ui: Ui, column: FRect, mode: SweepMode, swept: Sweep) -> None:
    names, *rows = sweep_rows(swept)
    draw_headings(ui, column, "Value", HEADINGS)
    for index, row in scrolled(ui, column, len(rows), mode.rows_top, lambda top: setattr(mode, "rows_top", top)):
        cells = dict(zip(names, rows[index], strict=True))
        ui.text(rows[index][0], (row.left + INSET, row.centery), PROSE, bold=True, most=58)
        draw_cells(ui, row.left, row.centery, [cells[name] for name in COLUMNS], HEADINGS)
        ui.zone(row, f"point-{index}", [f"{name}: {value}" for name, value in cells.items()])


def draw_sweep_charts(ui: Ui, area: FRect, swept: Sweep) -> None:
    rect, gap = ui.pixels(area), CHART_GAP * ui.point
    surface, (across, order), charts = new_surface(rect.size), across_of(swept.axes[0]), list(charts_of(swept))
    surface.fill(COLOURS.backdrop)
    width, height = (rect.width - gap) / CHARTS_ABREAST, (rect.height - gap) / math.ceil(len(charts) / CHARTS_ABREAST)
    for index, chart in enumerate(charts):
        row, column = divmod(index, CHARTS_ABREAST)
        card = pygame.FRect(gap + column * width, gap + row * height, width - gap, height - gap)
        draw_chart(surface, card, across, chart._replace(values=chart.values[order[None]]), ui.point)
    ui.screen.blit(surface, rect)
    ui.zone(area, "charts")
