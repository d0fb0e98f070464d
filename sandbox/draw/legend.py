"""Legends, in real counts."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

WIDTH, HEIGHT, GAP = 294, 54, 8  # points; three fit across the smallest window
NEVER_SEEN_WIDTH = 74


class Legend(NamedTuple):
    title: str
    unit: str
    colours: Array  # (n, 4)
    marks: Sequence[tuple[float, str]]  # how far along, and what stands there; none if there is nothing to show
    never_seen: Colour | None = None  # the colour of such cells, on a map that has them
    opacity: float = 1.0
    sprite: Callable[[float, float], pygame.Surface] | None = None  # in place of colours; of a share and the point


def _per_row(width: float, point: float) -> int:
    return max(int((width / point - GAP) // (WIDTH + GAP)), 1)


def legends_height(count: int, width: float, point: float) -> float:
    return (-(-count // _per_row(width, point)) * (HEIGHT + GAP) + GAP) * point


def draw_legends(surface: pygame.Surface, legends: Sequence[Legend], point: float) -> None:
    """In centred rows along the bottom."""
    per_row, top = _per_row(surface.width, point), surface.height - legends_height(len(legends), surface.width, point)
    for index, legend in enumerate(legends):
        row, column = divmod(index, per_row)
        in_row = min(per_row, len(legends) - row * per_row)
        left = surface.width / 2 + ((column - in_row / 2) * (WIDTH + GAP) + GAP / 2) * point
        _draw(
            surface,
            legend,
            pygame.Rect(left, top + (row * (HEIGHT + GAP) + GAP) * point, WIDTH * point, HEIGHT * point),
            point,
        )


def _draw(surface: pygame.Surface, legend: Legend, card: pygame.Rect, point: float) -> None:
    sprites.draw_plate(surface, card, faded(COLOURS.panel, 0.92), 6 * point)
    inner, small = card.inflate(-20 * point, 0), 11 * point
    title = write(surface, legend.title, (inner.left, card.top + 13 * point), 12 * point, bold=True)
    room = inner.right - title.right - 8 * point
    write(surface, legend.unit, (inner.right, title.centery), small, COLOURS.muted, "midright", most=room)
    bar, baseline = pygame.Rect(inner.left, card.top + 25 * point, inner.width, 8 * point), card.top + 43 * point
    if not legend.marks:
        write(surface, "Nothing to count", (inner.left, bar.bottom + 2 * point), 12 * point, COLOURS.muted)
        return
    if legend.sprite:
        for (share, label), left in zip(legend.marks, np.linspace(0, 0.8, len(legend.marks)), strict=True):
            sprite, at = legend.sprite(share, point), (bar.left + left * bar.width + 8 * point, card.top + 37 * point)
            surface.blit(sprite, sprite.get_rect(center=at))
            write(surface, label, (at[0] + 12 * point, at[1]), small, COLOURS.muted)
        return
    if legend.never_seen:
        sprites.draw_plate(surface, bar.move_to(width=(NEVER_SEEN_WIDTH - 10) * point), legend.never_seen, 0)
        write(surface, "never seen", (bar.left, baseline), small, COLOURS.muted)
        bar = pygame.Rect(
            bar.left + NEVER_SEEN_WIDTH * point, bar.top, bar.width - NEVER_SEEN_WIDTH * point, bar.height
        )
    surface.fill(COLOURS.floor, bar)
    colours = sprites.surface_of(legend.colours[None] * (1, 1, 1, legend.opacity))
    surface.blit(pygame.transform.smoothscale(colours, bar.size), bar)
    for share, label in legend.marks:
        x = bar.left + share * (bar.width - 1)
        surface.fill(COLOURS.muted, (x, bar.bottom, 1, 3 * point))
        anchor = "midleft" if share < 0.02 else "midright" if share == 1 else "center"
        write(surface, label, (x, baseline), small, COLOURS.muted, anchor)
