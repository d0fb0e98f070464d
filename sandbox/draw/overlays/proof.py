"""A proof: the reachable set and who stops it, the safest route and its tightest places, or the order of play."""

from dataclasses import dataclass, field

import numpy as np
import pygame

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import depths_in
from stealthlab.engine.tolerances import INSTANT
from stealthlab.planner.proof.answers import Cause, Deed, Front, Proof, Reason
from stealthlab.sandbox.draw import sprites
from stealthlab.sandbox.draw.camera import Pair
from stealthlab.sandbox.draw.canvas import Canvas
from stealthlab.sandbox.draw.legend import Legend
from stealthlab.sandbox.draw.overlays.actors import BODY, draw_way
from stealthlab.sandbox.draw.overlays.labels import BADGE, draw_badge, draw_tag
from stealthlab.sandbox.draw.theme import COLOURS, faded

REACHED, EDGE = faded(COLOURS.player, 0.3), faded(COLOURS.trail, 0.75)
SHADES = np.array([(*EDGE[:3], 0), EDGE, REACHED, faded(COLOURS.fight, 0.95)], np.uint8)
ON_EDGE, STOPPED = 1, 3  # rows of those
MOVE_TAGS = {Deed.TAKE_DOWN: "takedown", Deed.THROW: "stone", Deed.BE_GLIMPSED: "glimpse"}
MOST_SQUARES = 500  # along a side of the picture; finer fronts are thinned, as a frame has no time for more


@dataclass(frozen=True)
class ProofAnswer:
    proof: Proof
    time: float | None = field(default=None, compare=False)  # of the front; None for all that it ever reaches
    with_front: bool = True
    with_places: bool = True
    chosen: int | None = None  # of the tightest places, or of the moves
    with_moves: bool = False  # the way with the fewest takedowns and stones, in place of the safest
    _frame: int | None = field(init=False, default=None)  # stands for the time, so that the floor is seldom redrawn

    def __post_init__(self) -> None:
        front = self.proof.front
        if (
            front
            and self.with_front
            and self.time is not None
            and not (self.proof.closed_rung and self.time >= front.duration)
        ):
            object.__setattr__(self, "_frame", int((self.time + INSTANT) / front.interval))

    def draw_floor(self, canvas: Canvas) -> None:
        if not (self.with_front and (front := self.proof.front)):
            return
        squares = front.ever() if self._frame is None else front.at(self._frame * front.interval)
        _draw_front(canvas, front, squares, self.proof.closed_rung if self._frame is None else None)

    def draw_marks(self, canvas: Canvas) -> None:
        proof, names = self.proof, self.proof.occupancy.level.enemy_names
        if self.time is None and (way := proof.fewest[0].run if self.with_moves else proof.slack and proof.slack.route):
            draw_way(canvas, way, COLOURS.goal)
        radius = canvas.radius(BODY, 4) + 5 * canvas.point
        taken: list[pygame.Rect] = []
        if self.with_moves:
            self._draw_moves(canvas, taken)
        for index, place in enumerate(proof.slack.places if proof.slack and self.with_places else ()):
            is_lit = self.chosen in (None, index)
            draw_badge(canvas, place.at, str(index + 1), COLOURS.warning if is_lit else COLOURS.muted)
            if index == self.chosen:
                canvas.halo(closer := self._place_of(place.enemy), radius, COLOURS.warning, 2.4)
                taken.append(pygame.Rect(0, 0, 2 * radius, 2 * radius).move_to(center=canvas.pixels(closer).tolist()))
            if is_lit:
                words = f"{place.window:.1f} s, {names[place.enemy]}"
                draw_tag(canvas, place.at, BADGE / 2 * canvas.point, words, COLOURS.warning, taken)
        if proof.doubt and proof.doubt.at:
            canvas.halo(proof.doubt.at, BADGE * canvas.point, COLOURS.warning, 2.4)
            draw_badge(canvas, proof.doubt.at, "?", COLOURS.warning)
            words = "may open later" if proof.doubt.cause == Cause.LATE else "the doubt is here"
            draw_tag(canvas, proof.doubt.at, BADGE * canvas.point, words, COLOURS.warning, taken)
        if (closed := proof.closed_rung) and closed.reason == Reason.WATCHED and self.with_front:
            for enemy in closed.blockers:
                at = self._place_of(enemy)
                canvas.halo(at, radius, COLOURS.fight, 2.4)
                draw_tag(
                    canvas, at, radius, names[enemy] if closed is proof else "no clean way past", COLOURS.dead, taken
                )

    def _draw_moves(self, canvas: Canvas, taken: list[pygame.Rect]) -> None:
        moves, side = self.proof.fewest[0].moves, BADGE * canvas.point
        marks = [*(move.at for move in moves), *map(self._place_of, range(len(self.proof.occupancy.level.enemies)))]
        taken += [pygame.Rect(0, 0, side, side).move_to(center=canvas.pixels(at).tolist()) for at in marks]
        for index, move in enumerate(moves):
            is_lit = self.chosen in (None, index)
            draw_badge(canvas, move.at, str(index + 1), COLOURS.goal if is_lit else COLOURS.muted)
            # A replay shows each move itself. An item, a door and a passage have their own names.
            if (self.time is None or index == self.chosen) and move.do in MOVE_TAGS:
                draw_tag(canvas, move.at, side / 2, MOVE_TAGS[move.do], COLOURS.goal, taken)

    def _place_of(self, enemy: int) -> Pair:
        world = self.proof.occupancy.world
        pose = world.poses[enemy, min(round((self.time or 0) / world.tick), world.poses.shape[1] - 1)]
        return float(pose["x"]), float(pose["y"])

    def legends(self) -> list[Legend]:
        return []


def _grown(squares: Array) -> Array:
    """By a square to each side."""
    around = np.pad(squares, 1)
    return np.asarray(squares | around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:])


def _draw_front(canvas: Canvas, front: Front, squares: Array, stopped: Proof | None) -> None:
    """With the proof that it is `stopped`, the edge is red where anything but a wall holds it back."""
    camera, step = canvas.camera, max(round(max(squares.shape) / MOST_SQUARES), 1)
    step = max(min(step, int(1 / (front.cell * camera.scale) + 0.99)), 1)  # but not once they show
    low = np.maximum(np.subtract(camera.floor_at((0, 0)), front.corner) // front.cell - step, 0).astype(int)
    high = np.maximum(np.subtract(camera.floor_at(camera.size), front.corner) // front.cell + 2 * step, 0).astype(int)
    squares = squares[low[1] : high[1] : step, low[0] : high[0] : step]
    if not squares.any():
        return
    origin = front.corner + low * front.cell
    kinds = squares.view(np.uint8) + (squares & ~_grown(~squares))
    if stopped and stopped.reason == Reason.WALLED_OFF:
        kinds[kinds == ON_EDGE] = STOPPED
    elif stopped:
        floor, beyond = stopped.occupancy.floor, _grown(squares) & ~squares
        places = origin + (np.argwhere(beyond)[:, ::-1] * step + 0.5) * front.cell
        beyond[beyond] = depths_in(floor.outline, places.clip(0, stopped.occupancy.level.size)) >= floor.radius
        kinds[_grown(beyond) & (squares | beyond)] = STOPPED
    corner, far = (
        np.floor(camera.project(*at)) for at in (origin, origin + np.multiply(squares.shape[::-1], step * front.cell))
    )
    size = np.minimum(far - corner, 4 * max(camera.size))  # a few squares fill the view by then
    canvas.surface.blit(pygame.transform.smoothscale(sprites.surface_of(SHADES[kinds]), size.tolist()), corner.tolist())
