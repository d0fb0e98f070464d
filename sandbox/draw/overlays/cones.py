"""Vision cones, clipped by walls, with their zones and meters; the reach of hearing; and patrol routes."""

import math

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
FAR_OPACITY, METER_OPACITY = 0.06, 0.5
ARC_SPACING, MOST_ARCS = 6, 120  # points between those of a far zone; of one cone
LEAST_ZONE = 1e-3  # m
INKS = COLOURS.enemy, COLOURS.alarm
FILLS = [faded(colour, CONE_OPACITY) for colour in INKS]
ARCS = packed(np.array([faded(colour, 0.24) for colour in INKS]))
# For an enemy and an alarm: of a cone that is all but a line, and of a wider one.
EDGES = packed(np.array([[faded(colour, 0.7), faded(colour, 0.38)] for colour in INKS]))


def cone_outlines(
    layout: Layout, standing: Array, enemies: Array, poses: Array, rays: Array, of_sneaking: bool = False
) -> tuple[Array, Array]:
    """Corners (n, 2), and the row at which each cone's begin, then the total.

    Each has its eye, where each ray ends, and the eye again. An all-round cone has no eye in it. `standing` says
    which fixtures are there to cut them. The cones `of_sneaking` are the near zones, in which even that is seen.
    """
    starts = np.append(0, np.cumsum(rays + 2))
    corners, (width, height) = np.empty((starts[-1], 2)), layout.level.size
    size = float(width), float(height)
    trace_cones(layout.world, size, standing, of_sneaking, enemies, poses, starts, np.empty(len(corners)), corners)
    return corners, starts


def draw_cones(canvas: Canvas, layout: Layout, moment: Moment) -> None:
    world, poses, standing = layout.world, moment.poses, moment.mission.fixtures
    shown = np.flatnonzero(moment.watching & canvas.shows(poses["x"], poses["y"], world.enemies["furthest"]))
    if not len(shown):
        return
    params, poses = world.enemies[shown], poses[shown]
    reaches = np.maximum(params["range"], params["sneak_range"])
    arcs = 2 * params["half_fov"] * reaches * canvas.camera.scale
    rays = np.minimum(arcs / RAY_SPACING + 4, MOST_RAYS).astype(int)
    far, starts = cone_outlines(layout, standing, shown, poses, rays)
    eyes, alarms, near = np.column_stack([poses["x"], poses["y"]]), params["alarm"].astype(int), far
    if world.has_verbs:  # where the player cannot fight, a guard is an alarm only in its effect
        alarms = np.array([layout.level.enemies[enemy].alarm for enemy in shown], int)
        near = cone_outlines(layout, standing, shown, poses, rays, of_sneaking=True)[0]
        _draw_far_zones(canvas, eyes, near, far, starts, alarms)
    pixels = canvas.pixels(near)
    canvas.beams(pixels, starts, canvas.pixels(eyes), reaches, [FILLS[alarm] for alarm in alarms], CONE_RIM)
    colours = np.repeat(EDGES[alarms, (arcs > 4 * RAY_SPACING).astype(int)], np.diff(starts))
    rows = np.delete(np.arange(len(pixels)), starts[1:] - 1)
    canvas.strokes(np.stack([pixels[rows], pixels[rows + 1]], axis=1), colours[rows])
    if not world.has_verbs:
        return
    for cone in np.flatnonzero(params["hearing"]):
        _draw_hearing(canvas, eyes[cone], params["hearing"][cone], moment)
    meters = np.zeros(0) if moment.meters is None else moment.meters[shown]
    for cone in np.flatnonzero(meters):
        _draw_meter(canvas, eyes[cone], far[starts[cone] : starts[cone + 1]], meters[cone] * params["range"][cone])


def _draw_far_zones(canvas: Canvas, eyes: Array, near: Array, far: Array, starts: Array, alarms: Array) -> None:
    """Arcs across the part of each cone in which a sneaking player is not seen."""
    owners = np.repeat(np.arange(len(eyes)), np.diff(starts))
    inner, outer = (np.hypot(*(corners - eyes[owners]).T) for corners in (near, far))
    hides = outer > inner + LEAST_ZONE
    for cone in np.unique(owners[hides]):
        outline, colour = far[starts[cone] : starts[cone + 1]], INKS[alarms[cone]]
        canvas.wash([outline], faded(colour, FAR_OPACITY))
        canvas.path(outline, faded(colour, 0.3))
    hides[starts[1:] - 1] = False
    rows = np.flatnonzero(hides[:-1] & (outer[1:] > 0))
    spacing = max(ARC_SPACING * canvas.point / canvas.camera.scale, outer.max() / MOST_ARCS)
    radii = np.arange(spacing, outer.max(), spacing)[:, None]
    begins, ends = np.maximum(inner[rows], inner[rows + 1]), np.minimum(outer[rows], outer[rows + 1])
    arcs, kept = np.nonzero((begins < radii) & (radii < ends))
    pairs = rows[kept, None] + (0, 1)
    origins = eyes[owners[pairs]]
    lines = origins + (far[pairs] - origins) * (radii[arcs] / outer[pairs])[..., None]
    canvas.strokes(canvas.pixels(lines), ARCS[alarms[owners[rows[kept]]]], 1.2)


def _draw_hearing(canvas: Canvas, ear: Array, radius: float, moment: Moment) -> None:
    """It lights up while the player runs inside it."""
    player = None if moment.is_sneaking or moment.is_in_passage else moment.player
    if hears := player and math.dist(player[:2], ear) <= radius:
        canvas.disc(ear, radius, faded(COLOURS.suspicion, 0.14))
    for arc in canvas.arcs(ear, radius):
        canvas.dotted(canvas.pixels(arc), COLOURS.suspicion if hears else faded(COLOURS.noise, 0.55), 2.6)


def _draw_meter(canvas: Canvas, eye: Array, outline: Array, reach: float) -> None:
    """The cone fills from the eye, as far as `reach` metres."""
    lengths = np.hypot(*(outline - eye).T)
    filled = eye + (outline - eye) * np.minimum(reach / np.maximum(lengths, LEAST_ZONE), 1)[:, None]
    canvas.wash([filled], faded(COLOURS.suspicion, METER_OPACITY))
    canvas.path(filled, faded(COLOURS.suspicion, 0.7))
    pixels, front = canvas.pixels(filled), np.flatnonzero((lengths[:-1] >= reach) & (lengths[1:] >= reach))
    canvas.strokes(np.stack([pixels[front], pixels[front + 1]], axis=1), COLOURS.warning, 2.2)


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
