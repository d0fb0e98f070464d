"""The symbols of things and deeds, each on a dark disc so that it reads over a heat map. Sizes are in pixels."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import pygame

from stealthlab.sandbox.draw.sprites import smooth
from stealthlab.sandbox.draw.theme import COLOURS, Colour

Symbol = Literal[
    "loot",
    "key",
    "switch",
    "door",
    "locked",
    "unlocked",
    "passage",
    "exit",
    "alert",
    "goal",
    "done",
    "query",
    "takedown",
    "stone",
    "noise",
    "found",
]
Corners = Sequence[tuple[float, float]]  # in a unit square
STROKE = 0.085  # of the side


def _box(left: float, top: float, right: float, bottom: float) -> Corners:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _arc(x: float, y: float, radius: float, begin: int, end: int) -> Corners:
    """A stroke between two angles, in degrees clockwise from +x."""
    angles = [math.radians(angle) for angle in range(begin, end + 1, 10)]
    sides = (radius + STROKE / 2, angles), (radius - STROKE / 2, angles[::-1])
    return [(x + r * math.cos(angle), y + r * math.sin(angle)) for r, side in sides for angle in side]


def _zed(left: float, top: float, side: float) -> Corners:
    """As for sleep."""
    half = (0, 0), (1, 0), (1, 0.24), (0.42, 0.76), (1, 0.76)
    return [(left + side * x, top + side * y) for x, y in (*half, *((1 - x, 1 - y) for x, y in half))]


SHAPES: dict[Symbol, Sequence[Corners]] = {
    "loot": [
        ((0.33, 0.24), (0.67, 0.24), (0.83, 0.41), (0.17, 0.41)),
        ((0.18, 0.46), (0.82, 0.46), (0.5, 0.84)),
    ],
    "key": [
        _arc(0.3, 0.5, 0.13, 0, 360),
        _box(0.43, 0.455, 0.87, 0.545),
        _box(0.62, 0.5, 0.7, 0.66),
        _box(0.77, 0.5, 0.85, 0.69),
    ],
    "switch": [_arc(0.5, 0.53, 0.24, -50, 230), _box(0.455, 0.18, 0.545, 0.52)],
    "door": [
        _box(0.3, 0.22, 0.7, 0.3),
        _box(0.3, 0.22, 0.38, 0.78),
        ((0.48, 0.36), (0.7, 0.22), (0.7, 0.78), (0.48, 0.86)),
    ],
    "locked": [_arc(0.5, 0.4, 0.15, 150, 390), _box(0.27, 0.46, 0.73, 0.78)],
    "unlocked": [_arc(0.5, 0.33, 0.15, 180, 360), _box(0.31, 0.33, 0.39, 0.5), _box(0.27, 0.48, 0.73, 0.78)],
    "passage": [
        _arc(0.5, 0.5, 0.45, 0, 360),
        ((0.26, 0.7), (0.26, 0.56), (0.4, 0.56), (0.4, 0.42), (0.54, 0.42), (0.54, 0.28), (0.7, 0.28), (0.7, 0.7)),
    ],
    "exit": [_arc(0.5, 0.5, 0.45, 0, 360), _arc(0.5, 0.5, 0.07, 0, 360)],
    "alert": [((0.42, 0.17), (0.58, 0.17), (0.55, 0.6), (0.45, 0.6)), _box(0.43, 0.68, 0.57, 0.82)],
    "goal": [_arc(0.5, 0.5, 0.3, 0, 360), _arc(0.5, 0.5, 0.07, 0, 360)],
    "done": [((0.2, 0.53), (0.3, 0.43), (0.43, 0.56), (0.71, 0.27), (0.81, 0.37), (0.43, 0.76))],
    "query": [
        _arc(0.5, 0.37, 0.15, 170, 420),
        _arc(0.5, 0.37, 0.12, 170, 420),
        ((0.56, 0.44), (0.62, 0.52), (0.56, 0.56), (0.56, 0.63), (0.44, 0.63), (0.44, 0.51)),
        _box(0.435, 0.69, 0.565, 0.82),
    ],
    "takedown": [_zed(0.2, 0.38, 0.36), _zed(0.56, 0.22, 0.23)],
    "stone": [((0.22, 0.55), (0.33, 0.32), (0.56, 0.25), (0.76, 0.4), (0.79, 0.6), (0.62, 0.75), (0.35, 0.73))],
    "noise": [_arc(0.28, 0.5, 0.04, 0, 360), _arc(0.28, 0.5, 0.25, -50, 50), _arc(0.28, 0.5, 0.45, -40, 40)],
    "found": [
        _box(0.44, 0.14, 0.56, 0.42),
        _box(0.44, 0.47, 0.56, 0.57),
        _arc(0.27, 0.68, 0.04, 0, 360),
        _box(0.39, 0.64, 0.8, 0.75),
    ],
}
INKS: dict[Symbol, Colour] = {
    "loot": COLOURS.loot,
    "key": COLOURS.key,
    "switch": COLOURS.switch,
    "door": COLOURS.door_edge,
    "locked": COLOURS.key,
    "unlocked": COLOURS.door_edge,
    "passage": COLOURS.passage,
    "exit": COLOURS.passage,
    "alert": COLOURS.fight,
    "goal": COLOURS.goal,
    "done": COLOURS.goal,
    "query": COLOURS.suspicion,
    "takedown": COLOURS.takedown,
    "stone": COLOURS.stone,
    "noise": COLOURS.noise,
    "found": COLOURS.fight,
}


@lru_cache(128)
def symbol(name: Symbol, size: int, colour: Colour | None = None, lit: bool = False) -> pygame.Surface:
    """One that is lit is dark, on a disc of its colour."""
    ink, ground = colour or INKS[name], COLOURS.backdrop
    ink, ground = (ground, ink) if lit else (ink, ground)

    def paint(surface: pygame.Surface, side: int) -> None:
        pygame.draw.circle(surface, ground, (side / 2,) * 2, side / 2)
        for corners in SHAPES[name]:
            pygame.draw.polygon(surface, ink, [(x * side, y * side) for x, y in corners])

    return smooth(size, ground, paint)
