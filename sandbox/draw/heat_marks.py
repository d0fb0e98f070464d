"""The shape that stands for each heat map while several are on, since colour alone cannot tell eight apart."""

import cmath
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.results.heat import AttemptHeat, Heat
from stealthlab.sandbox.draw.sprites import smooth, surface_of
from stealthlab.sandbox.draw.theme import COLOURS, Colour, ramp

HeatKind = Heat | AttemptHeat | RunHeat
Strokes = tuple[tuple[complex, ...], ...]  # the joints of each line, in a square from -1 to 1
MOVEMENTS = (Heat.MOVEMENT, AttemptHeat.MOVEMENT, RunHeat.MOVEMENT)
RIM = 0.13  # the dark edge that sets a mark off from what is under it, as a share of half its side


class Mark(NamedTuple):
    strokes: Strokes
    colour: Colour
    sizes: tuple[float, float] = (10, 19)  # points across, for the least count and for the most
    is_solid: bool = False


def _polygon(corners: int, degrees: float, radius: float = 0.7) -> Strokes:
    return (tuple(cmath.rect(radius, math.radians(degrees + 360 * n / corners)) for n in range(corners + 1)),)


def _star(lines: int, degrees: float, radius: float = 0.7) -> Strokes:
    ends = (cmath.rect(radius, math.radians(degrees + 180 * n / lines)) for n in range(lines))
    return tuple((end, -end) for end in ends)


_CROSS = Mark(_star(2, 45, 0.8), COLOURS.heat_death, (8, 17))
_TRIANGLE = Mark(_polygon(3, -90), COLOURS.heat_combat)
_SQUARE = Mark(_polygon(4, 45, 0.8), COLOURS.heat_enemy)
_UPRIGHT = Mark(_star(1, 90), COLOURS.heat_movement, (4, 14))
# No two that can be in one picture have the same shape.
MARKS: dict[HeatKind, Mark] = {
    Heat.PLAYER_DEATHS: _CROSS,
    Heat.COMBAT: _TRIANGLE,
    Heat.ENEMY_DEATHS: _SQUARE,
    Heat.TIME_SPENT: Mark(_polygon(24, 0, 0.5), COLOURS.heat_time, (2, 11), is_solid=True),
    Heat.EXPOSURE: Mark(_star(1, 0), COLOURS.heat_exposure, (4, 17)),
    Heat.TAKEDOWNS: Mark(_polygon(4, 0), COLOURS.takedown, (11, 20)),
    Heat.NOISE: Mark(_polygon(24, 0), COLOURS.noise),
    AttemptHeat.MOVEMENT: _UPRIGHT,
    AttemptHeat.ENDED: Mark(_star(3, 90), COLOURS.heat_death),
    AttemptHeat.SPOTTED: Mark(_polygon(3, 90), COLOURS.heat_combat),
    AttemptHeat.WAITING: Mark(_polygon(4, 45, 0.6), COLOURS.heat_time, (3, 12), is_solid=True),
    AttemptHeat.TAKEDOWNS: Mark(_polygon(4, 0), COLOURS.takedown, is_solid=True),
    AttemptHeat.NOISE: Mark((*_polygon(24, 0), *_polygon(12, 0, 0.13)), COLOURS.noise, (11, 20)),
    RunHeat.DAMAGE: _TRIANGLE,
    RunHeat.DOWNS: _CROSS,
    RunHeat.SPAWNS: _SQUARE,
}


@lru_cache(512)
def mark_sprite(kind: HeatKind, size: int) -> pygame.Surface:
    mark = MARKS[kind]

    def paint(surface: pygame.Surface, side: int) -> None:
        for colour, radius in ((COLOURS.backdrop, 0.14 + RIM), (mark.colour, 0.14)):
            for joints in mark.strokes:
                line = (np.interp(np.linspace(0, len(joints) - 1, 97), range(len(joints)), joints) + 1 + 1j) * side / 2
                places = np.stack([line.real, line.imag], 1).tolist()
                for place in places:
                    pygame.draw.circle(surface, colour, place, max(radius * side / 2, 1))
                if mark.is_solid:
                    pygame.draw.polygon(surface, colour, places)

    return smooth(size, COLOURS.backdrop, paint)


def mark_for(kind: HeatKind, share: float, point: float) -> pygame.Surface:
    """For a count that lies this far along the scale."""
    least, most = MARKS[kind].sizes
    return mark_sprite(kind, max(round((least + (most - least) * share) * point), 1))


@lru_cache(32)
def sample_of(kind: HeatKind, size: int) -> pygame.Surface:
    """For its button: its mark, or four of the coloured cells of movement."""
    if kind in MOVEMENTS:
        return pygame.transform.scale(surface_of(ramp(kind)[[[60, 140], [140, 220]]]), (size - 1, size - 1))
    return mark_sprite(kind, round(1.2 * size))
