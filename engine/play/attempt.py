"""A person's own attempt at a level: steered by hand on pymunk, through the same step as the searches."""

import math
from dataclasses import replace

import numpy as np
import pymunk
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Row, enlarged
from stealthlab.engine.geometry.outline import boundary_segments
from stealthlab.engine.geometry.sliding import slide
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.game import Game, start_of
from stealthlab.engine.rules.state import History, Kind, Start, new_history
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.targets import NO_ACTION, Place
from stealthlab.engine.tolerances import CONTACT, GRAZE, INSTANT

LONGEST_STEP = 1 / 60  # s; a step is a whole fraction of a tick
SKIN = 0.002  # m that pymunk's disc is larger by, so that it feels a wall that the true one just touches
SLOP = 0.005  # m of overlap that pymunk allows; more than SKIN, so that it never pushes the disc away
ENDINGS = {
    Kind.GOAL: Outcome.GOAL,
    Kind.DEAD: Outcome.DEATH,
    Kind.DETECTED: Outcome.DETECTED,
    Kind.SHUT_IN: Outcome.GAVE_UP,
}


@kernel
def _begin(game: Game, history: History, start: Start) -> Fate:
    return begin(game, history, start, 0)


class Attempt:
    def __init__(self, level: Level, game: Game, floor: BaseGeometry) -> None:
        self.level, self._game, self._tick = level, game, game.world.tick
        self._steps_a_tick = math.ceil(self._tick / LONGEST_STEP - GRAZE)
        self._step_time, self._radius = self._tick / self._steps_a_tick, max(level.player.radius, 4 * CONTACT)
        self._history = new_history(game.world, 1024 + 2 * len(game.targets))
        self.out_of_time = _begin(game, self._history, start_of(level, game.world)) == Fate.PAST_HORIZON

        self._space, self._body = pymunk.Space(), pymunk.Body(1, math.inf)
        self._space.collision_slop = SLOP
        walls = (
            pymunk.Segment(self._space.static_body, end[:2], end[2:], 0) for end in boundary_segments(floor).tolist()
        )
        self._space.add(*walls, self._body, pymunk.Circle(self._body, self._radius + SKIN))
        if not self.is_over:
            play_step(game, self._history, self.place, float(self._state["tick"]), NO_ACTION)

    @property
    def _state(self) -> Row:
        return self._history.states[self._history.used["states"][0] - 1]

    @property
    def place(self) -> Place:
        return float(self._state["x"]), float(self._state["y"])

    @property
    def health(self) -> float:
        return float(self._state["health"])

    @property
    def time(self) -> float:
        """After a sighting, this is already the end of the fight."""
        return float(self._state["tick"]) * self._tick

    @property
    def outcome(self) -> Outcome | None:
        return ENDINGS.get(self._state["kind"])

    @property
    def is_over(self) -> bool:
        return self.outcome is not None or self.out_of_time

    def as_start(self) -> Start | None:
        """For a search to go on from, if it stands on a tick."""
        tick, row = float(self._state["tick"]), self._history.rows[self._state["row"]]
        return Start(*self.place, int(tick), self.health, row.copy()) if tick.is_integer() else None

    def playthrough(self) -> Playthrough:
        """So far, less the points that only carry on a move. Until it is over, its outcome is no more than a hope."""
        run = playthrough_to(self._game.world, self._history, self._history.used["states"][0] - 1)
        times, places, health = run.points["time"], run.places, run.points["health"]
        with np.errstate(invalid="ignore"):
            turns = ~(np.abs(np.diff(np.diff(places, axis=0) / np.diff(times)[:, None], axis=0)) < GRAZE).all(axis=1)
        kept = np.ones(len(times), bool)
        kept[1:-1] = turns | (health[:-2] != health[2:]) | (health[:-2] != health[1:-1])
        for edge in ("start", "end"):
            kept[times.searchsorted(run.events[edge] - INSTANT)] = True
        return replace(run, points=run.points[kept])

    def step(self, dx: float, dy: float) -> None:
        """Go on for one step at full speed in a direction, or stand for (0, 0)."""
        if self.is_over:
            return
        if 2 * self._history.used["states"][0] > len(self._history.states):
            self._history = enlarged(self._history, new_history(self._game.world, 2 * len(self._history.states)))
        tick = (math.floor((self.time + INSTANT) / self._step_time) + 1) / self._steps_a_tick
        place = self._moved(dx, dy, tick * self._tick - self.time) if dx or dy else self.place
        fate = play_step(self._game, self._history, place, tick, NO_ACTION)
        self.out_of_time = fate == Fate.PAST_HORIZON
        if fate != Fate.ADDED or not (dx or dy):
            self._body.velocity = 0, 0

    def _moved(self, dx: float, dy: float, seconds: float) -> Place:
        body, speed = self._body, self.level.player.speed
        body.position = self.place
        # A force, since pymunk would follow a velocity that was set outright before the walls had their say.
        body.force = (pymunk.Vec2d(dx, dy).normalized() * speed - body.velocity) / self._step_time
        self._space.step(self._step_time)
        return slide(self._game.floor.outline, self._radius, *self.place, *body.position, speed * seconds)
