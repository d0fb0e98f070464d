"""For a person who plays a survivor: shade over all that the team cannot see, and the way to go."""

import math

import numpy as np
import pygame
import shapely

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import cast_rays
from stealthlab.engine.horde.entities import Role
from stealthlab.planner.director_runs.recording import RunMoment
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.theme import COLOURS, faded

ANGLES = np.linspace(0, math.tau, 720, endpoint=False)
LIGHT, SHADE = 0.13, 0.55  # opacities over what is in sight, and over the rest


def _eyes(moment: RunMoment) -> list[tuple[float, float]]:
    return [(x, y) for x, y in moment.team[moment.team["role"] == Role.SURVIVOR][["x", "y"]].tolist()]


def loot_in_sight(moment: RunMoment) -> Array:
    """For each spot, whether it holds an item that some survivor sees."""
    arena, seen = moment.arena, np.zeros(len(moment.arena.loot), bool)
    for spot in np.flatnonzero(moment.director_state.loot):
        at = arena.loot[spot].tolist()[:2]
        lines = [[at, eye] for eye in _eyes(moment) if math.dist(at, eye) <= arena.level.director.common.alert_sight]
        seen[spot] = bool(lines) and not shapely.intersects(arena.regions.opaque, shapely.linestrings(lines)).all()
    return seen


def draw_fog(canvas: Canvas, moment: RunMoment) -> None:
    arena, ends = moment.arena, np.empty((len(ANGLES), 2))
    layer = pygame.Surface(canvas.surface.size, pygame.SRCALPHA)
    layer.fill(faded(COLOURS.backdrop, SHADE))
    for x, y in _eyes(moment):
        cast_rays(arena.opaque, x, y, ANGLES, 0.0, float(arena.level.director.common.alert_sight), ends)
        pygame.draw.polygon(layer, faded(COLOURS.visible, LIGHT), canvas.pixels(ends).tolist())
    canvas.surface.blit(layer)
    route = arena.route[:, :2]
    near = np.flatnonzero(canvas.shows(route[:, 0], route[:, 1], 2 * arena.mesh.tile))
    if len(near):
        canvas.path(route[max(near[0] - 1, 0) : near[-1] + 2], faded(COLOURS.goal, 0.3), 1.5)
