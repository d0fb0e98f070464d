"""Legends, in real counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.nav.arena import Arena
from stealthlab.planner.results.heat import ALL_TIME, Heat
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.overlays.areas import FLOW_OPACITY
from stealthlab.sandbox.draw.overlays.cells import NEVER_SEEN, HeatLayer, heat_colours
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, faded, ramp
from stealthlab.sandbox.draw.tree_view import Colouring, TreeView, top_time
from stealthlab.sandbox.wording import figure, percent
from stealthlab.sandbox.wording.heat import HEAT_WORDS

WIDTH, HEIGHT, GAP = 296, 54, 8  # points
NEVER_SEEN_WIDTH = 74
EXPOSURE_MARKS = (0.1, 0.25, 0.5, 1)


class Legend(NamedTuple):
    title: str
    unit: str
    colours: Array  # (n, 4)
    marks: Sequence[tuple[float, str]]  # how far along, and what stands there; none if there is nothing to show
    never_seen: bool = False
    opacity: float = 1.0


def heat_legend(layer: HeatLayer) -> Legend:
    title, unit, _ = HEAT_WORDS[layer.kind]
    if layer.during != ALL_TIME:
        title += f", {max(layer.during[0], 0):.0f}–{layer.during[1]:.0f} s"
    if layer.kind == Heat.EXPOSURE:
        marks = [(layer.share_of(share), percent(share)) for share in EXPOSURE_MARKS]
        return Legend(title, unit, heat_colours(layer.kind), [(0, ">0"), *marks], True)
    whole = layer.kind != Heat.TIME_SPENT
    counts = [float(f"{layer.count_at(share):.1g}") for share in (0.3, 0.6)]
    counts = sorted({1.0, *(round(count) for count in counts if count >= 1.5)} if whole else {0.0, *counts})
    shares = [layer.share_of(count) for count in counts]
    marks = [(share, figure(count)) for share, count in zip(shares, counts, strict=True) if share < 0.82]
    marks.append((1, figure(layer.top) + "+" * bool(layer.counts.max() > layer.top)))
    return Legend(title, unit, heat_colours(layer.kind), marks if layer.counts.any() else [])


def tree_legend(view: TreeView) -> list[Legend]:
    if view.colouring == Colouring.PLAIN:
        return []
    top, unit = (
        (top_time(view.trace), "seconds") if view.colouring == Colouring.TIME else (view.trace.problem.full_health, "")
    )
    marks = [(share, figure(share * top)) for share in (0, 0.5, 1)] if np.isfinite(top) else [(1, figure(top))]
    return [Legend(f"Edges by {view.colouring}", unit, ramp(view.colouring), marks)]


def flow_legend(arena: Arena) -> Legend:
    marks = [(share, figure(round(share * arena.flow.max()))) for share in (0, 0.5, 1)]
    return Legend("Flow distance", "metres from the start", ramp("flow"), marks, opacity=FLOW_OPACITY)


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
    if legend.never_seen:
        sprites.draw_plate(surface, bar.move_to(width=(NEVER_SEEN_WIDTH - 10) * point), NEVER_SEEN, 0)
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
