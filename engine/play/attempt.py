"""A person's own attempt at a level: steered by hand on pymunk, under the same vision and combat as the searches."""

import math

import numpy as np
import pymunk
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import Outline, boundary_segments
from stealthlab.engine.geometry.sliding import is_within_reach, slide
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import PICKUP, POINT, Outcome, Playthrough
from stealthlab.engine.rules.combat import BOUT, Ending, fight
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT, GRAZE, INSTANT, PACK_REACH

LONGEST_STEP = 1 / 60  # s; a step is a whole fraction of a tick
SKIN = 0.002  # m that pymunk's disc is larger by, so that it feels a wall that the true one just touches
SLOP = 0.005  # m of overlap that pymunk allows; more than SKIN, so that it never pushes the disc away


@kernel
def _look(
    world: World, living: Array, tick: int, place: tuple, last_place: tuple, health: float, bouts: Array, scratch: Array
) -> tuple[Ending, float, float, int]:
    return fight(world, living, tick, place, last_place, health, bouts, scratch)


class Attempt:
    def __init__(self, level: Level, world: World, floor: BaseGeometry, outline: Outline) -> None:
        self.level, self.world, self._outline = level, world, outline
        self._steps_a_tick = math.ceil(world.tick / LONGEST_STEP - GRAZE)
        self._step_time, self._radius = world.tick / self._steps_a_tick, max(level.player.radius, 4 * CONTACT)
        self.place = self._place_last_tick = level.player.start
        self.health = level.player.health
        self.living, self.packs_left = np.ones(len(level.enemies), bool), np.ones(len(level.health_packs), bool)
        self.outcome: Outcome | None = None
        self.out_of_time = False
        self._steps = 0
        self._points = [(0.0, *self.place, self.health)]
        self._bouts: list[tuple[float, float, int, bool]] = []
        self._pickups: list[tuple[float, int]] = []

        self._space, self._body = pymunk.Space(), pymunk.Body(1, math.inf)
        self._space.collision_slop = SLOP
        walls = (
            pymunk.Segment(self._space.static_body, end[:2], end[2:], 0) for end in boundary_segments(floor).tolist()
        )
        self._space.add(*walls, self._body, pymunk.Circle(self._body, self._radius + SKIN))
        self._arrive()

    @property
    def time(self) -> float:
        """After a sighting, this is already the end of the fight."""
        return self._points[-1][0]

    @property
    def is_over(self) -> bool:
        return self.outcome is not None or self.out_of_time

    @property
    def tick(self) -> int | None:
        """The tick that it stands on, if it does."""
        tick, rest = divmod(self._steps, self._steps_a_tick)
        return tick if not rest and self.time <= self._steps * self._step_time + INSTANT else None

    def playthrough(self) -> Playthrough:
        """So far. Until it is over, its outcome is no more than a hope."""
        parts = np.array(self._points, POINT), np.array(self._bouts, BOUT), np.array(self._pickups, PICKUP)
        return Playthrough(0, self.outcome or Outcome.GOAL, *parts)

    def step(self, dx: float, dy: float) -> None:
        """Go on for one step at full speed in a direction, or stand for (0, 0)."""
        time = (self._steps + 1) * self._step_time
        self.out_of_time |= self.outcome is None and time > self.world.horizon + INSTANT
        if self.is_over:
            return
        if dx or dy:
            self._move(dx, dy, time - self.time)
        else:
            self._body.velocity = 0, 0
        self._steps += 1
        self._note(time)
        self._arrive()

    def _move(self, dx: float, dy: float, seconds: float) -> None:
        body, speed = self._body, self.level.player.speed
        body.position = self.place
        # A force, since pymunk would follow a velocity that was set outright before the walls had their say.
        body.force = (pymunk.Vec2d(dx, dy).normalized() * speed - body.velocity) / self._step_time
        self._space.step(self._step_time)
        self.place = slide(self._outline, self._radius, *self.place, *body.position, speed * seconds)

    def _note(self, time: float) -> None:
        """A point that only carries on the last move takes its place."""
        point = (time, *self.place, self.health)
        if len(self._points) > 1 and self._points[-2][3] == self._points[-1][3] == self.health:
            (t0, x0, y0, _), (t1, x1, y1, _) = self._points[-2:]
            share = (time - t0) / (t1 - t0) if t1 > t0 else math.inf
            carried_on = math.dist((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), self.place) < GRAZE
            if carried_on and not (self._bouts and self._bouts[-1][1] >= t1 - INSTANT):
                self._points.pop()
        self._points.append(point)

    def _arrive(self) -> None:
        """Be looked at if it is a tick, then finish or take a pack."""
        if self.tick is not None:
            self._be_looked_at(self.tick)
        if self.is_over:
            return
        if is_within_reach(self._outline, *self.place, *self.level.goal.at, self.level.goal.radius):
            self.outcome = Outcome.GOAL
        player = self.level.player
        for index in np.flatnonzero(self.packs_left).tolist() if self.health < player.health else ():
            pack = self.level.health_packs[index]
            near = is_within_reach(self._outline, *self.place, *pack.at, player.radius + PACK_REACH)
            if near and self.health < player.health:
                self.health, self.packs_left[index] = min(self.health + (pack.heal or math.inf), player.health), False
                self._pickups.append((self.time, index))
                self._points.append((self.time, *self.place, self.health))

    def _be_looked_at(self, tick: int) -> None:
        bouts, scratch = np.empty(len(self.living), BOUT), np.empty(len(self.living), np.int64)
        last_place, self._place_last_tick = self._place_last_tick, self.place
        ending, end, health, joined = _look(
            self.world, self.living, tick, self.place, last_place, self.health, bouts, scratch
        )
        if ending == Ending.UNSEEN:
            return
        if ending == Ending.PAST_HORIZON:
            self.out_of_time = True
            return
        bouts, began = bouts[:joined], self.time
        attacks = self.world.enemies["attack"][bouts["enemy"]]
        for time in np.unique([bouts["start"], bouts["end"]]).tolist():
            if began + INSTANT < time < end - INSTANT:
                damage = attacks @ np.maximum(np.minimum(time, bouts["end"]) - bouts["start"], 0)
                self._points.append((time, *self.place, self.health - damage))
        self.health, self.living[bouts["enemy"]] = health, ~bouts["killed"]
        self._points.append((max(end, began), *self.place, health))
        self._bouts += bouts.tolist()
        self._steps, self._body.velocity = math.floor((end + INSTANT) / self._step_time), (0, 0)
        self.outcome = {Ending.DIED: Outcome.DEATH, Ending.DETECTED: Outcome.DETECTED}.get(ending)
