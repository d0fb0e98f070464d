"""The Director's tools, and what it keeps on them: the mesh, flow, the active set, visibility, counts and slots."""

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.director.bosses import NOTHING
from stealthlab.engine.level.model import polygon_of
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.mesh import corners_of
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.horde import RunView, Tool, look_of
from stealthlab.sandbox.draw.text import write
from stealthlab.sandbox.draw.theme import COLOURS, faded, ramp
from stealthlab.sandbox.wording import figure

FLOW_OPACITY, ACTIVE_OPACITY, VISIBLE_OPACITY = 0.5, 0.17, 0.2
TINTS = frozenset([Tool.FLOW, Tool.ACTIVE, Tool.VISIBLE])
LEAST_LABELLED = 7  # points a metre, under which there is no room for words on the floor
ZONES = {
    "high": ("high ground", COLOURS.high),
    "safe_room": ("safe room", COLOURS.goal),
    "no_spawn": ("no spawn", COLOURS.faint),
    "alarm": ("alarm", COLOURS.alarm),
}


class AreaShapes:
    """The mesh in the form that is quickest to draw."""

    def __init__(self, arena: Arena) -> None:
        self.arena, areas = arena, arena.mesh.areas
        rings = [corners_of(arena.mesh, area) for area in range(len(areas))]
        self.corners, self.owners = np.vstack(rings), np.repeat(np.arange(len(areas)), areas["corners"])
        self.sides = np.stack([self.corners, np.vstack([np.roll(ring, -1, axis=0) for ring in rings])], axis=1)
        self.centres = np.column_stack([areas["x"], areas["y"]])
        self.most_flow = max(float(arena.flow.max()), 1.0)

    def in_view(self, canvas: Canvas) -> Array:
        return canvas.shows(self.centres[:, 0], self.centres[:, 1], self.arena.mesh.tile)


def draw_tints(canvas: Canvas, shapes: AreaShapes, view: RunView) -> None:
    """Straight onto the floor: each area gets one colour, mixed from all the overlays that apply to it."""
    director_state, count = view.moment.director_state, len(shapes.centres)
    colours, tinted = np.tile(np.array(COLOURS.floor[:3], float), (count, 1)), np.zeros(count, bool)
    # Blue under yellow would make the grey of the walls.
    active = (
        np.setdiff1d(director_state.active, director_state.visible)
        if Tool.VISIBLE in view.tools
        else director_state.active
    )
    for tool, areas, colour, opacity in (
        (
            Tool.FLOW,
            slice(None),
            ramp("flow")[(shapes.arena.flow / shapes.most_flow * 255).astype(int), :3],
            FLOW_OPACITY,
        ),
        (Tool.ACTIVE, active, COLOURS.active[:3], ACTIVE_OPACITY),
        (Tool.VISIBLE, director_state.visible, COLOURS.visible[:3], VISIBLE_OPACITY),
    ):
        if tool in view.tools:
            colours[areas] += (colour - colours[areas]) * opacity
            tinted[areas] = True
    tinted &= shapes.in_view(canvas)
    pixels = np.floor(canvas.pixels(shapes.corners[tinted[shapes.owners]])).tolist()
    first = 0
    for colour, last in zip(
        colours[tinted].astype(int).tolist(), shapes.arena.mesh.areas["corners"][tinted].cumsum().tolist(), strict=True
    ):
        pygame.draw.polygon(canvas.surface, colour, pixels[first:last])
        first = last


def draw_zones(canvas: Canvas, arena: Arena, is_played: bool) -> None:
    """A person who plays sees only those that a game would show."""
    for zone in arena.level.zones:
        if zone.kind in (("safe_room", "alarm") if is_played else ZONES):
            (label, colour), outline = ZONES[zone.kind], np.array(polygon_of(zone).exterior.coords)
            if canvas.shows(outline[:1, 0], outline[:1, 1], np.ptp(outline, axis=0).max())[0]:
                canvas.dashed(outline, faded(colour, 0.7), 1.2)
                if canvas.camera.scale >= LEAST_LABELLED * canvas.point:
                    corner = canvas.pixels(outline[outline.sum(axis=1).argmin()]) + 4 * canvas.point
                    write(canvas.surface, label, corner, 10 * canvas.point, colour, "topleft")


def draw_tools(canvas: Canvas, shapes: AreaShapes, view: RunView) -> None:
    arena, tools, shown, point = shapes.arena, view.tools, shapes.in_view(canvas), canvas.point
    roomy = canvas.camera.scale >= LEAST_LABELLED * point
    if Tool.MESH in tools:
        canvas.strokes(canvas.pixels(shapes.sides[shown[shapes.owners]]), faded(COLOURS.edge, 0.2), 0.8)
        links = arena.neighbours[shown[arena.neighbours[:, 0]]]
        canvas.strokes(canvas.pixels(shapes.centres[links]), faded(COLOURS.accent, 0.4), 0.8)
        if roomy:
            canvas.stamp(sprites.dot(round(3 * point), COLOURS.accent), shapes.centres[shown])
    if Tool.FLOW in tools:
        canvas.path(arena.route[:, :2], faded(COLOURS.backdrop, 0.6), 4)
        canvas.path(arena.route[:, :2], COLOURS.white, 1.8)
    if Tool.WANDERERS in tools:
        counts = view.moment.director_state.wanderers
        holding = np.flatnonzero(shown & (counts > 0))
        canvas.stamp(
            sprites.dot(round((14 if roomy else 4) * point), faded(COLOURS.enemy, 0.22 if roomy else 0.8)),
            shapes.centres[holding],
        )
        for area in holding if roomy else ():
            canvas.label(str(counts[area]), shapes.centres[area], 10, COLOURS.enemy)
    if Tool.BOSSES in tools:
        for slot in view.moment.slots:
            colour = COLOURS.muted if slot.card == NOTHING else look_of(arena.level, slot.card).colour
            clearing = arena.level.director.boss_clearing * arena.route_scale
            canvas.ring(slot.at, clearing, faded(colour, 0.6), 1.2)
            canvas.stamp(sprites.cross(round(9 * point), colour), slot.at)
            canvas.label(f"slot: {slot.card}", slot.at, 11, colour, 15)


def flow_legend(arena: Arena) -> Legend:
    marks = [(share, figure(round(share * arena.flow.max()))) for share in (0, 0.5, 1)]
    return Legend("Flow distance", "metres from the start", ramp("flow"), marks, opacity=FLOW_OPACITY)
