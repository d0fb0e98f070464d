"""A proof: the reachable set, where it stops and who stops it, or the safest route and its tightest places."""

from dataclasses import dataclass, field

import numpy as np
import pygame

from engine.arrays import Array
from engine.tolerances import INSTANT
from planner.proof.answers import Front, Proof, Reason
from sandbox.draw import sprites
from sandbox.draw.camera import Pair
from sandbox.draw.canvas import Canvas
from sandbox.draw.legend import Legend
from sandbox.draw.overlays.actors import BODY
from sandbox.draw.overlays.labels import BADGE, draw_badge, draw_tag
from sandbox.draw.theme import COLOURS, Colour, faded

REACHED, EDGE = faded(COLOURS.player, 0.3), faded(COLOURS.trail, 0.75)
MOST_SQUARES = 500  # along a side of the picture; finer fronts are thinned, as a frame has no time for more


@dataclass(frozen=True)
class ProofAnswer:
    proof: Proof
    time: float | None = field(default=None, compare=False)  # of the front; None for all that it ever reaches
    with_front: bool = True
    with_places: bool = True
    chosen: int | None = None  # of the tightest places
    _frame: int | None = field(init=False, default=None)  # stands for the time, so that the floor is seldom redrawn

    def __post_init__(self) -> None:
        front = self.proof.front
        if (
            front
            and self.with_front
            and self.time is not None
            and not (self.proof.reason and self.time >= front.duration)
        ):
            object.__setattr__(self, "_frame", int((self.time + INSTANT) / front.interval))

    def draw_floor(self, canvas: Canvas) -> None:
        if not (self.with_front and (front := self.proof.front)):
            return
        if self._frame is None:
            _draw_front(canvas, front, front.ever(), faded(COLOURS.fight, 0.9) if self.proof.reason else EDGE)
        else:
            _draw_front(canvas, front, front.at(self._frame * front.interval), EDGE)

    def draw_marks(self, canvas: Canvas) -> None:
        proof, names = self.proof, self.proof.occupancy.level.enemy_names
        if proof.slack and self.time is None:
            route = np.column_stack([proof.slack.route.points[axis] for axis in ("x", "y")])
            canvas.path(route, faded(COLOURS.backdrop, 0.7), 5)
            canvas.path(route, COLOURS.goal, 2.2)
        radius = canvas.radius(BODY, 4) + 5 * canvas.point
        taken: list[pygame.Rect] = []
        for index, place in enumerate(proof.slack.places if proof.slack and self.with_places else ()):
            is_lit = self.chosen in (None, index)
            draw_badge(canvas, place.at, str(index + 1), COLOURS.warning if is_lit else COLOURS.muted)
            if index == self.chosen:
                canvas.halo(closer := self._place_of(place.enemy), radius, COLOURS.warning, 2.4)
                taken.append(pygame.Rect(0, 0, 2 * radius, 2 * radius).move_to(center=canvas.pixels(closer).tolist()))
            if is_lit:
                words = f"{place.window:.1f} s, {names[place.enemy]}"
                draw_tag(canvas, place.at, BADGE / 2 * canvas.point, words, COLOURS.warning, taken)
        if proof.reason == Reason.WATCHED:
            for enemy in proof.blockers:
                at = self._place_of(enemy)
                canvas.halo(at, radius, COLOURS.fight, 2.4)
                draw_tag(canvas, at, radius, names[enemy], COLOURS.dead, taken)

    def _place_of(self, enemy: int) -> Pair:
        world = self.proof.occupancy.world
        pose = world.poses[enemy, min(round((self.time or 0) / world.tick), world.poses.shape[1] - 1)]
        return float(pose["x"]), float(pose["y"])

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
