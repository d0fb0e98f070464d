"""The space-time view: the level as a floor, time upward, and each cone's history as a slanted prism."""

import math
from dataclasses import replace

import numpy as np
import pygame
from PIL import Image

from stealthlab.engine.arrays import Array
from stealthlab.engine.play.departures import detours_in, lateness, poses_over, stops_in
from stealthlab.engine.play.replay import mission_at
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import Layout
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Camera
from stealthlab.sandbox.draw.canvas import Canvas, packed
from stealthlab.sandbox.draw.line_chart import round_marks
from stealthlab.sandbox.draw.overlays.cones import cone_outlines
from stealthlab.sandbox.draw.overlays.labels import draw_name
from stealthlab.sandbox.draw.symbols import symbol
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, faded

TEXTURE = 1100  # pixels along the longer side of the floor's picture
MOST_SLICES, LEAST_SLICES = 220, 12  # of one prism
SLICE_BUDGET, DRAFT_BUDGET = 1800, 400  # of all prisms together
RAYS = 7  # of one slice
MOST_TIME_MARKS = 6
ALONE = 2.2  # times as opaque
MARK = 17  # points across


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


def prisms_of(occupancy: Layout, top: float, draft: bool, events: Array, alone: int | None) -> tuple[Array, Array]:
    """Lines (n, 2, 3) and their packed colours: each cone at many times, and the edges that join those.

    The enemies do as a playthrough's `events` have them do. One may be shown `alone`.
    """
    world, shown = occupancy.world, range(len(occupancy.world.enemies)) if alone is None else [alone]
    slices = min(max((DRAFT_BUDGET if draft else SLICE_BUDGET) // max(len(shown), 1), LEAST_SLICES), MOST_SLICES)
    clock, standing = np.linspace(0, top, slices), mission_at(occupancy, world.opening, 0).fixtures
    every_time = np.minimum(clock, stops_in(occupancy, events)[:, None])
    every_pose, every_away = poses_over(occupancy, events, every_time)
    late, on_time = lateness(events, every_time), poses_at(occupancy.patrols, clock)
    lines, colours = [np.empty((0, 2, 3))], [np.empty(0, np.uint32)]

    def add(begins: Array, ends: Array, inks: Array, opacity: float) -> None:
        """`inks` (n, 4) has one for each time."""
        lines.append(np.stack([begins.reshape(-1, 3), ends.reshape(-1, 3)], axis=1))
        each = packed(np.rint(inks[: len(begins)] * (1, 1, 1, min(opacity * (1 if alone is None else ALONE), 1))))
        colours.append(np.repeat(each, math.prod(begins.shape[1:-1])))

    for enemy in shown:
        count = every_time[enemy].argmax() + 1  # until it stops
        times, poses, away = (table[enemy, :count] for table in (every_time, every_pose, every_away))
        rays = RAYS + int(world.enemies["half_fov"][enemy] * 4)
        corners, _ = cone_outlines(occupancy, standing, np.full(count, enemy), poses.copy(), np.full(count, rays))
        outlines = corners.reshape(count, rays + 2, 2)
        outlines = np.dstack([outlines, np.broadcast_to(times[:, None], outlines.shape[:2])])
        is_alarm = occupancy.level.enemies[enemy].alarm if world.has_verbs else world.enemies["alarm"][enemy]
        inks = np.where(away[:, None], COLOURS.suspicion, COLOURS.alarm if is_alarm else COLOURS.enemy)
        add(outlines[:, :-1], outlines[:, 1:], inks, 0.085)
        add(outlines[:-1, [1, -2]], outlines[1:, [1, -2]], inks, 0.16)
        add(outlines[:-1, 0], outlines[1:, 0], inks, 0.6)
        due = np.column_stack([on_time["x"][enemy], on_time["y"][enemy], clock])[:count][late[enemy, :count] > 0]
        add(due[:-1:2], due[1::2], np.tile(COLOURS.muted, (count, 1)), 0.8)  # dashes, where it would have been
    return np.concatenate(lines), np.concatenate(colours)


def draw_departures(canvas: Canvas, layout: Layout, events: Array, alone: int | None) -> None:
    """Each detour's way with how late it leaves its enemy, and each noise, at their own times."""
    taken: list[pygame.Rect] = []
    stops, top = stops_in(layout, events), canvas.camera.tilt.top if canvas.camera.tilt else 0
    for start, x, y, radius in events[events["kind"] == Event.NOISE][["start", "x", "y", "amount"]].tolist():
        for arc in canvas.arcs((x, y), radius):
            replace(canvas, time=start).path(arc, faded(COLOURS.noise, 0.55))
        canvas.stamp(symbol("noise", round(MARK * canvas.point)), (x, y, start))
    late = np.zeros(len(stops))
    for detour, keys in detours_in(events):
        if alone not in (None, enemy := detour["subject"]):
            continue
        late[enemy] += detour["end"] - detour["start"]
        times = np.unique(np.minimum(keys["end"], min(stops[enemy], top)))
        way = np.column_stack([*(np.interp(times, keys["end"], keys[axis]) for axis in "xy"), times])
        canvas.path(way, faded(COLOURS.backdrop, 0.7), 5)
        canvas.path(way, COLOURS.suspicion, 2.4)
        if detour["end"] <= min(stops[enemy], top):
            words = f"{layout.level.enemy_names[enemy]} is {late[enemy]:.1f} s late"
            canvas.stamp(sprites.dot(round(7 * canvas.point), COLOURS.suspicion), way[-1])
            draw_name(canvas, way[-1], 7 * canvas.point, words, COLOURS.suspicion, taken)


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
