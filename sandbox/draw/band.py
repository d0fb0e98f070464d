"""The chart of intensity along the route, as a band over many runs."""

from collections.abc import Sequence

import numpy as np
import pygame

from stealthlab.planner.results.summary import Summary
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, new_surface
from stealthlab.sandbox.draw.line_chart import round_marks
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

BANDS = (("p10", "p90", 0.2), ("p25", "p75", 0.3))  # quantiles, and the opacity between them
LEFT, RIGHT, TOP, BOTTOM = 30, 14, 8, 22  # points
LABEL_SPACING = 70  # points, at the least


def intensity_chart(
    band: Sequence[Summary], route: float, size: tuple[int, int], point: float, paper: Colour
) -> pygame.Surface:
    surface = new_surface(size)
    surface.fill(paper)
    plot = pygame.FRect(LEFT * point, TOP * point, size[0] - (LEFT + RIGHT) * point, size[1] - (TOP + BOTTOM) * point)
    scale, small = plot.width / max(route, 1), 11 * point

    def line(quantile: str) -> np.ndarray:
        return np.array([(plot.left + row["flow"] * scale, plot.bottom - row[quantile] * plot.height) for row in band])

    for level in (0, 0.5, 1):
        y = plot.bottom - level * plot.height
        surface.fill(COLOURS.rule, (plot.left, y, plot.width, 1))
        write(surface, f"{level:g}", (plot.left - 6 * point, y), small, COLOURS.muted, "midright")
    for flow in round_marks(route, LABEL_SPACING * point / scale):
        x = plot.left + flow * scale
        surface.fill(COLOURS.rule, (x, plot.top, 1, plot.height))
        write(
            surface,
            f"{flow:g} m",
            (min(x, size[0] - 20 * point), plot.bottom + 12 * point),
            small,
            COLOURS.muted,
            "center",
        )
    if len(band) > 1:
        canvas = Canvas(surface, Camera(size, (0, 0), 1, (0, 0)), point)  # a metre to a pixel
        for low, high, opacity in BANDS:
            layer = pygame.Surface(size, pygame.SRCALPHA)
            pygame.draw.polygon(
                layer, faded(COLOURS.accent, opacity), [*line(low).tolist(), *line(high)[::-1].tolist()]
            )
            surface.blit(layer)
            for quantile in (low, high):  # smooths the polygon's edge
                canvas.path(line(quantile), faded(COLOURS.accent, opacity))
        canvas.path(line("median"), COLOURS.white, 2)
    return surface
