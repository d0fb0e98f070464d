"""Vision cones, clipped by walls, and patrol routes."""

import math

import numpy as np

from engine.arrays import Array, Row
from engine.geometry.outline import cast_rays
from engine.tolerances import EYE_GAP, GRAZE
from planner.grid.occupancy import Layout
from sandbox.draw import sprites
from sandbox.draw.canvas import Canvas
from sandbox.draw.moment import Moment
from sandbox.draw.theme import COLOURS, faded

RAY_SPACING = 3.0  # pixels between rays at a cone's far end
MOST_RAYS = 720
CONE_OPACITY, CONE_RIM = 0.46, 0.24


def cone_outline(layout: Layout, enemy: int, pose: Row, rays: int) -> Array:
    """(rays + 2, 2): the eye, where each ray ends, and the eye again. An all-round cone has no eye in it."""
    world, (width, height) = layout.world, layout.level.size
    half, reach = float(world.enemies["half_fov"][enemy]), float(world.enemies["range"][enemy])
    x, y, facing = float(pose["x"]), float(pose["y"]), float(pose["facing"])
    outline = np.empty((rays + 2, 2))
    angles = facing - half + np.arange(rays) * (2 * half / (rays - 1))
    cast_rays(world.opaque, x, y, angles, EYE_GAP, reach, outline[1:-1])
    if 0 <= min(x, y, width - x, height - y) < reach:  # nothing beyond the level's edge is worth seeing
        spans = outline[1:-1] - (x, y)
        room = np.where(spans > 0, (width - x, height - y), (x, y)) / np.maximum(np.abs(spans), GRAZE)
        outline[1:-1] = (x, y) + spans * np.minimum(room.min(axis=1, keepdims=True), 1)
    outline[0] = outline[-1] = (x, y) if half < math.pi else outline[1]
    return outline


def draw_cones(canvas: Canvas, layout: Layout, moment: Moment) -> None:
    world, poses = layout.world, moment.poses
    shown = moment.patrolling & canvas.shows(poses["x"], poses["y"], world.enemies["range"])
    for enemy in np.flatnonzero(shown).tolist():
        figures, pose = world.enemies[enemy], poses[enemy]
        arc = 2 * figures["half_fov"] * figures["range"] * canvas.camera.scale
        outline = cone_outline(layout, enemy, pose, min(int(arc / RAY_SPACING) + 4, MOST_RAYS))
        colour = COLOURS.alarm if figures["alarm"] else COLOURS.enemy
        canvas.beam(outline, (pose["x"], pose["y"]), figures["range"], faded(colour, CONE_OPACITY), CONE_RIM)
        canvas.path(outline, faded(colour, 0.38 if arc > 4 * RAY_SPACING else 0.7))


def draw_routes(canvas: Canvas, layout: Layout) -> None:
    for enemy in layout.level.enemies:
        stops = [step.to for step in enemy.patrol if step.to]
        if stops:
            legs = list(zip([enemy.at, *stops], stops + stops[:1] * enemy.loop, strict=False))
            for leg in {tuple(sorted(leg)) for leg in legs}:  # there and back is one line
                canvas.dashed(leg, faded(COLOURS.enemy, 0.7), 1.3)
            canvas.stamp(sprites.dot(round(5 * canvas.point), COLOURS.enemy), stops)
