"""A small chart of lines with intervals, and the key to their colours."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.text import width_of, write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded, ramp

LEFT, RIGHT, TOP, BOTTOM, INSET = 56, 16, 42, 46, 22  # points
ROW_SPACING, LABEL_GAP, DODGE, KEY_ROW = 36, 10, 4, 22  # points
ABREAST = 3  # charts
LINE_COLOURS = [
    getattr(COLOURS, name)
    for name in ("accent", "alarm", "goal", "hunter", "enemy", "fight", "white", "smoker", "fallen")
]


def round_marks(end: float, least: float) -> Array:
    """From 0 as far as `end`, a round number apart that is at least `least`."""
    step = next(step for digit in (1, 2, 5, 10) if (step := digit * 10 ** math.floor(math.log10(least))) >= least)
    return np.arange(0, end + step / 1000, step)


class Across(NamedTuple):
    """The horizontal axis."""

    title: str
    places: Array  # from 0 to 1, rising
    labels: Sequence[str]


class Chart(NamedTuple):
    title: str
    values: Array  # (lines, places, 3): each value, and the ends of its interval; NaN for none
    label: Callable[[float], str]
    least_top: float = 0.0  # so that the interval of next to nothing does not fill the chart
    step: float | None = None  # between rows; by default a round number
    if_empty: str = "No search reached the goal"
    colours: Sequence[Colour] = ()  # of the lines; by default `line_colours`


def line_colours(count: int) -> list[Colour]:
    if count <= len(LINE_COLOURS):
        return LINE_COLOURS[:count]
    return [tuple(colour) for colour in ramp("time")[np.linspace(0, 255, count).astype(int)].tolist()]


def draw_chart(surface: pygame.Surface, card: pygame.FRect, across: Across, chart: Chart, point: float) -> None:
    sprites.draw_plate(surface, pygame.Rect(card), COLOURS.panel, 8 * point)
    write(surface, chart.title, (card.left + 14 * point, card.top + 19 * point), 14 * point, bold=True)
    if np.isnan(chart.values).all():
        write(surface, chart.if_empty, card.center, 12 * point, COLOURS.muted, "center")
        return
    plot = pygame.FRect(card.left + LEFT * point, card.top + TOP * point, 0, 0)
    plot.size = card.width - (LEFT + RIGHT) * point, card.height - (TOP + BOTTOM) * point
    xs = plot.left + INSET * point + across.places * (plot.width - 2 * INSET * point)
    top = _draw_rows(surface, plot, chart, point)
    _draw_across(surface, plot, across, xs, point)
    canvas = Canvas(surface, Camera(surface.size, (0, 0), 1, (0, 0)), point)  # a metre to a pixel
    count = len(chart.values)
    for index, (line, colour) in enumerate(zip(chart.values, chart.colours or line_colours(count), strict=True)):
        # Side by side, so that lines which agree do not hide each other.
        x = xs + (index - (count - 1) / 2) * min(DODGE, INSET / count) * point
        middle, low, high = (np.column_stack([x, plot.bottom - y / top * plot.height]) for y in line.T)
        for ends, shade, width in (((low, high), faded(colour, 0.6), 1.5), ((middle[:-1], middle[1:]), colour, 2)):
            strokes = np.stack(ends, axis=1)
            canvas.strokes(strokes[~np.isnan(strokes).any(axis=(1, 2))], shade, width)
        for dot in middle[~np.isnan(middle[:, 1])]:
            pygame.draw.aacircle(surface, colour, dot.tolist(), 3.5 * point)


def draw_charts(
    surface: pygame.Surface, area: pygame.FRect, across: Across, charts: Sequence[Chart], gap: float, point: float
) -> None:
    """In rows that fill `area`."""
    width, height = (area.width + gap) / ABREAST, (area.height + gap) / math.ceil(len(charts) / ABREAST)
    for index, chart in enumerate(charts):
        row, column = divmod(index, ABREAST)
        card = pygame.FRect(area.left + column * width, area.top + row * height, width - gap, height - gap)
        draw_chart(surface, card, across, chart, point)


def _draw_rows(surface: pygame.Surface, plot: pygame.FRect, chart: Chart, point: float) -> float:
    """Gives the value at the top."""
    most = float(np.nanmax(chart.values, initial=chart.least_top)) or 1.0
    step = chart.step or float(round_marks(most, most * ROW_SPACING * point / plot.height)[1])
    rows = math.ceil(round(most / step, 6))
    for row in range(rows + 1):
        y = plot.bottom - row / rows * plot.height
        surface.fill(COLOURS.rule, (plot.left, y, plot.width, 1))
        write(surface, chart.label(row * step), (plot.left - 7 * point, y), 11 * point, COLOURS.muted, "midright")
    return rows * step


def _draw_across(surface: pygame.Surface, plot: pygame.FRect, across: Across, xs: Array, point: float) -> None:
    free, small = -math.inf, 11 * point
    for x, label in zip(xs, across.labels, strict=True):
        if x - width_of(label, small) / 2 >= free:
            surface.fill(COLOURS.faint, (x, plot.bottom, 1, 4 * point))
            at = x, plot.bottom + 14 * point
            free = write(surface, label, at, small, COLOURS.muted, "center", most=76 * point).right + LABEL_GAP * point
    write(surface, across.title, (plot.centerx, plot.bottom + 32 * point), small, COLOURS.muted, "center", most=plot.w)


def key_places(labels: Sequence[str], width: float, point: float) -> list[tuple[float, float]]:
    """Where each entry of a key begins, in rows no wider than `width`."""
    places, x, y = [], 0.0, KEY_ROW * point / 2
    for label in labels:
        room = width_of(label, 12 * point) + 36 * point
        if x and x + room > width:
            x, y = 0, y + KEY_ROW * point
        places.append((x, y))
        x += room
    return places


def draw_key(surface: pygame.Surface, area: pygame.FRect, entries: Sequence[tuple[str, Colour]], point: float) -> None:
    places = key_places([label for label, _ in entries], area.width, point)
    for (label, colour), (x, y) in zip(entries, places, strict=True):
        pygame.draw.aacircle(surface, colour, (area.left + x + 5 * point, area.top + y), 4.5 * point)
        write(surface, label, (area.left + x + 16 * point, area.top + y), 12 * point, most=area.width - 16 * point)
