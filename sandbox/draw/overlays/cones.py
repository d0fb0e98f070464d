"""Vision cones, clipped by walls, and patrol routes."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.replay import Moment
from stealthlab.engine.rules.world import Layout
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import Canvas, packed
from stealthlab.sandbox.draw.cone_kernel import trace_cones
from stealthlab.sandbox.draw.theme import COLOURS, faded

RAY_SPACING = 3.0  # pixels between rays at a cone's far end
MOST_RAYS = 720
CONE_OPACITY, CONE_RIM = 0.46, 0.24
FILLS = [faded(colour, CONE_OPACITY) for colour in (COLOURS.enemy, COLOURS.alarm)]
# For an enemy and an alarm: of a cone that is all but a line, and of a wider one.
EDGES = packed(np.array([[faded(colour, 0.7), faded(colour, 0.38)] for colour in (COLOURS.enemy, COLOURS.alarm)]))


def cone_outlines(layout: Layout, standing: Array, enemies: Array, poses: Array, rays: Array) -> tuple[Array, Array]:
    """Corners (n, 2), and the row at which each cone's begin, then the total.

    Each has its eye, where each ray ends, and the eye again. An all-round cone has no eye in it. `standing` says
    which fixtures are there to cut them.
    """
    starts = np.append(0, np.cumsum(rays + 2))
    corners, (width, height) = np.empty((starts[-1], 2)), layout.level.size
    size = float(width), float(height)
    trace_cones(layout.world, size, standing, enemies, poses, starts, np.empty(len(corners)), corners)
    return corners, starts


def draw_cones(canvas: Canvas, layout: Layout, moment: Moment) -> None:
    world, poses = layout.world, moment.poses
    shown = np.flatnonzero(moment.watching & canvas.shows(poses["x"], poses["y"], world.enemies["range"]))
    if not len(shown):
        return
    params, poses = world.enemies[shown], poses[shown]
    arcs = 2 * params["half_fov"] * params["range"] * canvas.camera.scale
    rays = np.minimum(arcs / RAY_SPACING + 4, MOST_RAYS).astype(int)
    corners, starts = cone_outlines(layout, moment.mission.fixtures, shown, poses, rays)
    pixels, alarms = canvas.pixels(corners), params["alarm"].astype(int)
    eyes, fills = canvas.pixels(np.column_stack([poses["x"], poses["y"]])), [FILLS[alarm] for alarm in alarms]
    canvas.beams(pixels, starts, eyes, params["range"], fills, CONE_RIM)
    colours = np.repeat(EDGES[alarms, (arcs > 4 * RAY_SPACING).astype(int)], np.diff(starts))
    rows = np.delete(np.arange(len(pixels)), starts[1:] - 1)
    canvas.strokes(np.stack([pixels[rows], pixels[rows + 1]], axis=1), colours[rows])


def draw_routes(canvas: Canvas, layout: Layout) -> None:
    lines, dots = [], []
    for enemy in layout.level.enemies:
        if stops := [step.to for step in enemy.patrol if step.to]:
            legs = zip([enemy.at, *stops], stops + stops[:1] * enemy.loop, strict=False)
            lines += list({tuple(sorted(leg)) for leg in legs})  # there and back is one line
            dots += stops
    if dots:
        canvas.dashed_lines(lines, faded(COLOURS.enemy, 0.7), 1.3)
        canvas.stamp(sprites.dot(round(5 * canvas.point), COLOURS.enemy), dots)
