"""Small pictures that are worked out once and blitted many times. Sizes are in pixels."""

import cmath
import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.sandbox.draw.theme import COLOURS, Colour

LIGHT = np.array([-0.45, -0.55, 0.70])  # from the upper left
SUPERSAMPLE = 4
# A figure that lies face down with its head along +x, in a square from -1 to 1: each stroke's joints, and its radius.
FIGURE = (
    ((0.2, -0.2), 0.21),
    ((0.62, 0.63), 0.19),
    ((0.24 - 0.16j, 0.34 - 0.47j, 0.66 - 0.5j), 0.075),
    ((0.24 + 0.16j, 0.08 + 0.44j, -0.22 + 0.5j), 0.075),
    ((-0.25 - 0.1j, -0.5 - 0.3j, -0.82 - 0.24j), 0.09),
    ((-0.25 + 0.1j, -0.84 + 0.17j), 0.09),
)


def surface_of(rgba: Array) -> pygame.Surface:
    """From (rows, columns, 4), in the byte order that blits fastest."""
    bgra = np.ascontiguousarray(rgba[..., [2, 1, 0, 3]], np.uint8)
    return pygame.image.frombuffer(bgra.data, (rgba.shape[1], rgba.shape[0]), "BGRA")


def _offsets(radius: int) -> tuple[Array, Array]:
    steps = np.arange(-radius, radius, dtype=np.float32) + 0.5
    return steps[None, :], steps[:, None]


@lru_cache(64)
def sphere(radius: int, colour: Colour) -> pygame.Surface:
    x, y = (offset / radius for offset in _offsets(radius + 1))
    distance = np.hypot(x, y)
    lit = np.clip(x * LIGHT[0] + y * LIGHT[1] + np.sqrt(np.clip(1 - distance**2, 0, 1)) * LIGHT[2], 0, 1)[..., None]
    rgb = np.array(colour[:3]) * (0.42 + 0.62 * lit) + 170 * lit**24
    return surface_of(np.dstack([np.clip(rgb, 0, 255), np.clip((1 - distance) * radius + 0.5, 0, 1) * colour[3]]))


@lru_cache(24)
def glow(radius: int, colour: Colour, rim: float = 0.0) -> pygame.Surface:
    """A square that fades from the colour at its centre to `rim` of its opacity at the radius."""
    small = min(radius, 96)
    nearness = np.clip(1 - np.hypot(*_offsets(small)) / small, 0, 1)
    rgba = np.empty((2 * small, 2 * small, 4))
    rgba[..., :3], rgba[..., 3] = colour[:3], colour[3] * (rim + (1 - rim) * nearness**1.5)
    return pygame.transform.smoothscale(surface_of(rgba), (2 * radius, 2 * radius))


def smooth(size: int, colour: Colour, paint: Callable[[pygame.Surface, int], object]) -> pygame.Surface:
    """A square painted large and shrunk, for smooth edges. `paint` is given the large surface and its side."""
    large = pygame.Surface((size * SUPERSAMPLE,) * 2, pygame.SRCALPHA)
    large.fill((*colour[:3], 0))  # so that edges fade to the colour, not to black
    paint(large, size * SUPERSAMPLE)
    return pygame.transform.smoothscale(large, (size, size))


@lru_cache(16)
def health_pack(size: int) -> pygame.Surface:
    def paint(surface: pygame.Surface, side: int) -> None:
        pygame.draw.rect(surface, COLOURS.pack, (0, 0, side, side), border_radius=side // 5)
        for width, height in ((0.62, 0.2), (0.2, 0.62)):
            surface.fill(COLOURS.white, (side * (1 - width) / 2, side * (1 - height) / 2, side * width, side * height))

    return smooth(size, COLOURS.pack, paint)


@lru_cache(32)
def cross(size: int, colour: Colour) -> pygame.Surface:
    def paint(surface: pygame.Surface, side: int) -> None:
        near, far = side * 0.17, side * 0.83
        for top, bottom in ((near, far), (far, near)):
            pygame.draw.line(surface, colour, (near, top), (far, bottom), max(side // 4, 1))

    return smooth(size, colour, paint)


@lru_cache(16)
def diamond(size: int, colour: Colour) -> pygame.Surface:
    def paint(surface: pygame.Surface, side: int) -> None:
        pygame.draw.polygon(surface, colour, [(side / 2, 0), (side, side / 2), (side / 2, side), (0, side / 2)])

    return smooth(size, colour, paint)


@lru_cache(32)
def body(size: int, degrees: int) -> pygame.Surface:
    def paint(surface: pygame.Surface, side: int) -> None:
        turn = cmath.rect(side / 2 * 0.96, math.radians(degrees))
        for colour, margin in ((COLOURS.backdrop, 0.05), (COLOURS.body, 0)):
            for joints, radius in FIGURE:
                for share in np.linspace(0, len(joints) - 1, 24):
                    at = complex(np.interp(share, range(len(joints)), joints)) * turn
                    centre = side / 2 + at.real, side / 2 + at.imag
                    pygame.draw.circle(surface, colour, centre, (radius + margin) * side / 2)

    return smooth(size, COLOURS.backdrop, paint)


@lru_cache(64)
def dot(size: int, colour: Colour) -> pygame.Surface:
    return smooth(size, colour, lambda surface, side: pygame.draw.circle(surface, colour, (side / 2,) * 2, side / 2))


@lru_cache(256)
def plate(size: tuple[int, int], colour: Colour, radius: int) -> pygame.Surface:
    """A rectangle with smooth, round corners."""
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(colour)
    radius = min(radius, size[0] // 2, size[1] // 2)
    for left in (0, 1) if radius else ():
        for top in (0, 1):
            corner = (left * (size[0] - radius), top * (size[1] - radius), radius, radius)
            surface.fill((0, 0, 0, 0), corner)
            surface.blit(dot(2 * radius, colour), corner, (left * radius, top * radius, radius, radius))
    return surface


def draw_plate(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, radius: float) -> None:
    if rect.width > 0 and rect.height > 0:
        surface.blit(plate(rect.size, colour, round(radius)), rect)
