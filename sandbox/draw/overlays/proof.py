"""A proof: the reachable set, where it stops and who stops it, or the safest route and its tightest places."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pygame

from engine.arrays import Array
from planner.proof.answers import Front, Proof, Reason
from sandbox.draw import sprites
from sandbox.draw.canvas import Canvas
from sandbox.draw.legend import Legend
from sandbox.draw.overlays.actors import BODY
from sandbox.draw.text import width_of, write
from sandbox.draw.theme import COLOURS, Colour, faded

REACHED, EDGE = faded(COLOURS.player, 0.3), faded(COLOURS.trail, 0.75)
MOST_SQUARES = 500  # along a side of the picture; finer fronts are thinned, as a frame has no time for more


@dataclass(frozen=True)
class ProofAnswer:
    proof: Proof
    time: float | None = None  # of the front; None for all that it ever reaches

    def draw_floor(self, canvas: Canvas) -> None:
        if not (front := self.proof.front):
            return
        squares = front.ever() if self.time is None else front.at(self.time)
        stopped = self.proof.reason and (self.time is None or self.time >= front.duration)
        _draw_front(canvas, front, squares, faded(COLOURS.fight, 0.9) if stopped else EDGE)

    def draw_marks(self, canvas: Canvas) -> None:
        proof, names = self.proof, self.proof.occupancy.level.enemy_names
        if proof.slack and self.time is None:
            route = np.column_stack([proof.slack.route.points[axis] for axis in ("x", "y")])
            canvas.path(route, faded(COLOURS.backdrop, 0.7), 5)
            canvas.path(route, COLOURS.goal, 2.2)
        taken: list[pygame.Rect] = []
        for number, place in enumerate(proof.slack.places if proof.slack else (), 1):
            canvas.stamp(sprites.dot(round(20 * canvas.point), COLOURS.warning), place.at)
            write(
                canvas.surface,
                str(number),
                canvas.pixels(place.at),
                12 * canvas.point,
                COLOURS.backdrop,
                "center",
                True,
            )
            _tag(
                canvas,
                place.at,
                10 * canvas.point,
                f"{place.window:.1f} s, {names[place.enemy]}",
                COLOURS.warning,
                taken,
            )
        if proof.reason == Reason.WATCHED:
            world, radius = proof.occupancy.world, canvas.radius(BODY, 4) + 5 * canvas.point
            tick = min(round((self.time or 0) / world.tick), world.poses.shape[1] - 1)
            for enemy in proof.blockers:
                at = float(world.poses["x"][enemy, tick]), float(world.poses["y"][enemy, tick])
                canvas.halo(at, radius, COLOURS.fight, 2.4)
                _tag(canvas, at, radius, names[enemy], COLOURS.dead, taken)

    def legends(self) -> list[Legend]:
        return []


def _draw_front(canvas: Canvas, front: Front, squares: Array, edge: Colour) -> None:
    camera, step = canvas.camera, max(round(max(squares.shape) / MOST_SQUARES), 1)
    step = max(min(step, int(1 / (front.cell * camera.scale) + 0.99)), 1)  # but not once they show
    low = np.maximum(np.subtract(camera.floor_at((0, 0)), front.corner) // front.cell - step, 0).astype(int)
    high = np.maximum(np.subtract(camera.floor_at(camera.size), front.corner) // front.cell + 2 * step, 0).astype(int)
    squares = squares[low[1] : high[1] : step, low[0] : high[0] : step]
    if not squares.any():
        return
    around = np.pad(squares, 1)
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    shades = np.array([(*edge[:3], 0), edge, REACHED], np.uint8)[squares.view(np.uint8) + (squares & inner)]
    origin = front.corner + low * front.cell
    corner, far = (
        np.floor(camera.project(*at)) for at in (origin, origin + np.multiply(squares.shape[::-1], step * front.cell))
    )
    size = np.minimum(far - corner, 4 * max(camera.size))  # a few squares fill the view by then
    canvas.surface.blit(pygame.transform.smoothscale(sprites.surface_of(shades), size.tolist()), corner.tolist())


def _tag(canvas: Canvas, at: Any, radius: float, text: str, colour: Colour, taken: list[pygame.Rect]) -> None:
    """A label beside a mark, on the first side where it meets no other."""
    size, (x, y) = 12 * canvas.point, canvas.pixels(at).tolist()
    plate = pygame.Rect(0, 0, min(width_of(text, size, True), 160 * canvas.point) + size, 1.6 * size)
    gap = radius + 3 * canvas.point
    sides = [plate.move_to(midbottom=(x, y - gap)), plate.move_to(midtop=(x, y + gap))]
    sides += [plate.move_to(midleft=(x + gap, y)), plate.move_to(midright=(x - gap, y))]
    view = canvas.surface.get_rect()
    plate = next((side for side in sides if side.collidelist(taken) < 0 and view.contains(side)), sides[0])
    taken += [plate, pygame.Rect(x - radius, y - radius, 2 * radius, 2 * radius)]
    sprites.draw_plate(canvas.surface, plate, faded(COLOURS.backdrop, 0.85), 4 * canvas.point)
    write(canvas.surface, text, plate.center, size, colour, "center", True, plate.width - size)
