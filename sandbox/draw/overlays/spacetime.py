"""The space-time view: the level as a floor, time upward, and each cone's history as a slanted prism."""

import math
from dataclasses import replace

import numpy as np
import pygame
from PIL import Image

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.replay import mission_at
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import Layout
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, packed
from stealthlab.sandbox.draw.line_chart import round_marks
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, faded

TEXTURE = 1100  # pixels along the longer side of the floor's picture
MOST_SLICES, LEAST_SLICES = 220, 12  # of one prism
SLICE_BUDGET, DRAFT_BUDGET = 1800, 400  # of all prisms together
RAYS = 7  # of one slice
MOST_TIME_MARKS = 6


def texture_camera(level: tuple[float, float]) -> Camera:
    width, height = (math.ceil(side * TEXTURE / max(level)) + 2 for side in level)
    return Camera.fitted((width, height), level, (1, 1, 1, 1), None)


def draw_floor(canvas: Canvas, texture: pygame.Surface, draft: bool) -> None:
    """Lay the picture from `texture_camera` flat."""
    above, tilted = (
        np.column_stack([c.matrix[[0, 1, 3]], (0, 0, 1)]) for c in (texture_camera(canvas.camera.level), canvas.camera)
    )
    to_texture = (np.linalg.inv(tilted) @ above)[:, :2].T.ravel().tolist()
    # Both surfaces hold blue first. Pillow need not know, as long as the fill colour does too.
    image = Image.frombuffer("RGBX", texture.size, texture.get_buffer(), "raw", "RGBX", 0, 1)
    resampling = Image.Resampling.NEAREST if draft else Image.Resampling.BILINEAR
    flat = image.transform(
        canvas.surface.size, Image.Transform.AFFINE, to_texture, resampling, fillcolor=COLOURS.backdrop[2::-1]
    )
    canvas.surface.get_buffer().write(flat.tobytes())


def prisms_of(occupancy: Layout, top: float, draft: bool) -> tuple[Array, Array]:
    """Lines (n, 2, 3) and their packed colours: each cone at many times, and the edges that join those."""
    world = occupancy.world
    slices = min(
        max((DRAFT_BUDGET if draft else SLICE_BUDGET) // max(len(world.enemies), 1), LEAST_SLICES), MOST_SLICES
    )
    times, standing = np.linspace(0, top, slices), mission_at(occupancy, world.opening, 0).fixtures
    lines, colours = [np.empty((0, 2, 3))], [np.empty(0, np.uint32)]
    for enemy, poses in enumerate(poses_at(occupancy.patrols, times)):
        rays = RAYS + int(world.enemies["half_fov"][enemy] * 4)
        enemies = np.full(len(poses), enemy)
        corners, _ = cone_outlines(occupancy, standing, enemies, poses.copy(), np.full(len(poses), rays))
        outlines = corners.reshape(len(poses), rays + 2, 2)
        outlines = np.dstack([outlines, np.broadcast_to(times[:, None], outlines.shape[:2])])
        colour = COLOURS.alarm if world.enemies["alarm"][enemy] else COLOURS.enemy
        for begins, ends, opacity in (
            (outlines[:, :-1], outlines[:, 1:], 0.085),
            (outlines[:-1, [1, -2]], outlines[1:, [1, -2]], 0.16),
            (outlines[:-1, 0], outlines[1:, 0], 0.6),
        ):
            lines.append(np.stack([begins.reshape(-1, 3), ends.reshape(-1, 3)], axis=1))
            colours.append(np.full(len(lines[-1]), packed(faded(colour, opacity))))
    return np.concatenate(lines), np.concatenate(colours)


def _corners(canvas: Canvas) -> Array:
    return np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]) * canvas.camera.level


def draw_prisms(canvas: Canvas, prisms: tuple[Array, Array], top: float) -> None:
    """With the time axis, up whichever corner lies leftmost."""
    corners = _corners(canvas)
    replace(canvas, time=top).path(corners, COLOURS.rule)
    for x, y in corners[:-1]:
        canvas.path([(x, y, 0), (x, y, top)], COLOURS.rule)
    canvas.strokes(canvas.pixels(prisms[0]), prisms[1])
    x, y = corners[canvas.pixels(corners)[:, 0].argmin()]
    canvas.path([(x, y, 0), (x, y, top)], COLOURS.muted, 1.2)
    for time in round_marks(top, top / MOST_TIME_MARKS):
        pixel = canvas.pixels((x, y, time))
        canvas.strokes(np.array([pixel, pixel - (5 * canvas.point, 0)]), COLOURS.muted)
        write(
            canvas.surface, f"{time:g} s", pixel - (9 * canvas.point, 0), 12 * canvas.point, COLOURS.muted, "midright"
        )


def draw_present(canvas: Canvas) -> None:
    """The plane of the time that is shown."""
    canvas.dashed(_corners(canvas), faded(COLOURS.accent, 0.6))
