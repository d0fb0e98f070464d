"""What the editor draws over a level: the selection, its handles, links, a tool's guide, and mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.overlays.actors import BODY
from stealthlab.sandbox.draw.text import width_of, write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

NOTE_SIZE, NOTE_WIDTH = 11.5, 540  # points
ARROW_GAP, ARROW_HEAD = 12, 9  # points: short of what it points at, and long


class Note(NamedTuple):
    rings: Sequence[Array]  # around what it is about; a ring of one place is a marker
    words: str
    is_error: bool


class Arrow(NamedTuple):
    curve: Array  # from a fact to what waits on it
    is_negated: bool
    words: str  # with none, it is faint


@dataclass(frozen=True, eq=False)
class Sketch:
    selected: Sequence[Array]  # rings
    handles: Sequence[tuple[Pair, bool, str]]  # whether each adds something, and any label
    spokes: Sequence[tuple[Pair, Pair]]  # from an enemy to its handles
    steps: Sequence[tuple[Pair, str]]  # of the selected patrol, in words at each stop
    guide: Sequence[Pair]
    notes: Sequence[Note]
    arrows: Sequence[Arrow]
    circles: Sequence[tuple[Pair, float]]  # whose radii the handles set


def _outline(canvas: Canvas, ring: Array, colour: Colour) -> None:
    if len(ring) == 1:
        canvas.halo(ring[0], canvas.radius(BODY, 6) + 5 * canvas.point, colour, 2)
    elif len(ring):
        canvas.path(np.vstack([ring, ring[:1]]), colour, 2)


def _label(canvas: Canvas, at: Pair | Array, words: str, colour: Colour, rise: float) -> None:
    size, point = NOTE_SIZE * canvas.point, canvas.point
    card = pygame.Rect(0, 0, min(width_of(words, size), NOTE_WIDTH * point) + 12 * point, 19 * point)
    card.midbottom = (canvas.pixels(at) - (0, rise * point)).tolist()
    if card.inflate(card.size).colliderect(canvas.surface.get_rect()):
        card.clamp_ip(canvas.surface.get_rect())
        sprites.draw_plate(canvas.surface, card, COLOURS.tooltip, 4 * point)
        write(canvas.surface, words, card.center, size, colour, "center", most=NOTE_WIDTH * point)


def _draw_arrow(canvas: Canvas, arrow: Arrow) -> None:
    colour, pixels = COLOURS.link_negated if arrow.is_negated else COLOURS.link, canvas.pixels(arrow.curve)
    along = np.append(0, np.hypot(*np.diff(pixels, axis=0).T).cumsum())
    gap, head = ARROW_GAP * canvas.point, ARROW_HEAD * canvas.point
    if along[-1] > 2 * gap + head:
        stops = np.append(np.linspace(gap, along[-1] - gap - head, len(pixels)), along[-1] - gap)
        line = np.stack([np.interp(stops, along, pixels[:, axis]) for axis in (0, 1)], axis=1)
        opacity, width = (1, 1.8) if arrow.words else (0.5, 1.2)
        canvas.strokes(np.stack([line[:-2], line[1:-1]], axis=1), faded(colour, opacity), width)
        aside = (line[-1] - line[-2])[::-1] * (0.45, -0.45)
        canvas.polygon(np.array([line[-1], line[-2] + aside, line[-2] - aside]), colour)


def draw_sketch(canvas: Canvas, sketch: Sketch) -> None:
    for arrow in sketch.arrows:
        _draw_arrow(canvas, arrow)
    for curve, is_negated, words in sketch.arrows:
        if words:
            _label(canvas, curve[len(curve) // 2], words, COLOURS.link_negated if is_negated else COLOURS.link, -9.5)
    for ring in sketch.selected:
        _outline(canvas, ring, COLOURS.accent)
    for spoke in sketch.spokes:
        canvas.dashed(spoke, faded(COLOURS.accent, 0.7))
    for at, words in sketch.steps:
        _label(canvas, at, words, COLOURS.enemy, -32)
    for centre, radius in sketch.circles:
        for arc in canvas.arcs(centre, radius):
            canvas.dashed(arc, faded(COLOURS.noise, 0.8), 1.2)
    for at, _, words in sketch.handles:
        if words:
            _label(canvas, at, words, COLOURS.text, 9)
    for at, is_new, _ in sketch.handles:
        canvas.stamp(sprites.dot(round((8 if is_new else 12) * canvas.point), COLOURS.backdrop), at)
        canvas.stamp(
            sprites.dot(round((5 if is_new else 9) * canvas.point), COLOURS.accent if is_new else COLOURS.white), at
        )
    if sketch.guide:
        canvas.dashed(sketch.guide, COLOURS.white, 1.3)
        canvas.stamp(sprites.dot(round(6 * canvas.point), COLOURS.white), sketch.guide)
    for rings, words, is_error in sketch.notes:
        for ring in rings:
            _outline(canvas, ring, COLOURS.fight if is_error else COLOURS.warning)
        if len(rings[0]):
            top = rings[0][:, 0].mean(), rings[0][:, 1].min()
            _label(canvas, top, words, COLOURS.dead if is_error else COLOURS.warning, 20)
