"""The buttons' icons, by the name of their action, as polygons in a unit square."""

from functools import lru_cache

import pygame

from stealthlab.sandbox.draw.sprites import smooth
from stealthlab.sandbox.draw.theme import Colour

Icon = list[list[tuple[float, float]]]


def _bar(left: float, right: float, top: float = 0.15, bottom: float = 0.85) -> list[tuple[float, float]]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _mirrored(icon: Icon) -> Icon:
    return [[(1 - x, y) for x, y in polygon] for polygon in icon]


def _transposed(icon: Icon) -> Icon:
    return [[(y, x) for x, y in polygon] for polygon in icon]


_CHEVRON = [[(0.3, 0.2), (0.42, 0.1), (0.8, 0.5), (0.42, 0.9), (0.3, 0.8), (0.58, 0.5)]]
_END = [[(0.15, 0.15), (0.68, 0.5), (0.15, 0.85)], _bar(0.7, 0.84)]
_MINUS = [_bar(0.14, 0.86, 0.44, 0.56)]

ICONS: dict[str, Icon] = {
    "play": [[(0.22, 0.08), (0.92, 0.5), (0.22, 0.92)]],
    "pause": [_bar(0.18, 0.41, 0.1, 0.9), _bar(0.59, 0.82, 0.1, 0.9)],
    "forward": _CHEVRON,
    "back": _mirrored(_CHEVRON),
    "next": _transposed(_CHEVRON),
    "previous": _transposed(_mirrored(_CHEVRON)),
    "end": _END,
    "start": _mirrored(_END),
    "slower": _MINUS,
    "faster": _MINUS + _transposed(_MINUS),
    "lanes": [_bar(0.05, 0.95, 0.16, 0.28), _bar(0.05, 0.55, 0.44, 0.56), _bar(0.35, 0.95, 0.72, 0.84)],
}


@lru_cache(64)
def icon(name: str, size: int, colour: Colour) -> pygame.Surface:
    def paint(surface: pygame.Surface, side: int) -> None:
        for polygon in ICONS[name]:
            pygame.draw.polygon(surface, colour, [(x * side, y * side) for x, y in polygon])

    return smooth(size, colour, paint)
