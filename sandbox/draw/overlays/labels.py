"""Words and numbers that mark a place in the level."""

from typing import Any

import pygame

from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.text import width_of, write
from stealthlab.sandbox.draw.theme import COLOURS, Colour, faded

BADGE, LONGEST_TAG = 20, 160  # points across
NAME = 10.5  # points of type


def draw_badge(canvas: Canvas, at: Any, label: str, colour: Colour) -> None:
    canvas.stamp(sprites.dot(round(BADGE * canvas.point), colour), at)
    canvas.label(label, at, 12, COLOURS.backdrop)


def draw_name(canvas: Canvas, at: Any, radius: float, text: str, colour: Colour, taken: list[pygame.Rect]) -> None:
    """A small label, which is left out if no side of its mark is free."""
    size, most, (x, y) = NAME * canvas.point, LONGEST_TAG * canvas.point, canvas.pixels(at).tolist()
    if not (view := canvas.surface.get_rect()).collidepoint(x, y):
        return
    plate = pygame.Rect(0, 0, min(width_of(text, size), most) + 0.7 * size, 1.4 * size)
    sides = [plate.move_to(midtop=(x, y + radius)), plate.move_to(midbottom=(x, y - radius))]
    sides += [plate.move_to(midleft=(x + radius, y)), plate.move_to(midright=(x - radius, y))]
    if free := next((side for side in sides if side.collidelist(taken) < 0 and view.contains(side)), None):
        taken.append(free)
        sprites.draw_plate(canvas.surface, free, faded(COLOURS.backdrop, 0.7), 3 * canvas.point)
        write(canvas.surface, text, free.center, size, colour, "center", most=most)


def draw_tag(
    canvas: Canvas,
    at: Any,
    radius: float,
    text: str,
    colour: Colour,
    taken: list[pygame.Rect],
    longest: float = LONGEST_TAG,
) -> None:
    """A label beside a mark, on the first side where it meets no other."""
    size, (x, y) = 12 * canvas.point, canvas.pixels(at).tolist()
    most = longest * canvas.point
    plate = pygame.Rect(0, 0, min(width_of(text, size, True), most) + size, 1.6 * size)
    gap = radius + 3 * canvas.point
    sides = [plate.move_to(midbottom=(x, y - gap)), plate.move_to(midtop=(x, y + gap))]
    sides += [plate.move_to(midleft=(x + gap, y)), plate.move_to(midright=(x - gap, y))]
    view = canvas.surface.get_rect()
    plate = next((side for side in sides if side.collidelist(taken) < 0 and view.contains(side)), sides[0])
    taken += [plate, pygame.Rect(x - radius, y - radius, 2 * radius, 2 * radius)]
    sprites.draw_plate(canvas.surface, plate, faded(COLOURS.backdrop, 0.85), 4 * canvas.point)
    write(canvas.surface, text, plate.center, size, colour, "center", True, most)
