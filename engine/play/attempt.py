"""A person's own attempt at a level: steered by hand on pymunk, through the same step as the searches."""

import math
from dataclasses import replace

import numpy as np
import pymunk
import shapely
from shapely.geometry.base import BaseGeometry

from stealthlab.engine.arrays import Array, Row, enlarged
from stealthlab.engine.geometry.outline import boundary_segments, outline_of
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.geometry.sliding import slide
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.level.model import Level, Zone, polygon_of
from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.play.playthrough import Outcome, Playthrough
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.events import EVENT, Event
from stealthlab.engine.rules.facts import NO_CONDITION, holds
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.engine.rules.game import Game, aim_at, can_do, start_of
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import History, Kind, Start, new_history
from stealthlab.engine.rules.step import begin, play_step
from stealthlab.engine.rules.suspicion import senses_now
from stealthlab.engine.rules.targets import FIRST_TAKEDOWN, NO_ACTION, Place
from stealthlab.engine.rules.verbs import aim_of, can_take_down, can_throw, stones_of, takedown_of, throw_at
from stealthlab.engine.rules.world import FIRST_KEY, LAST_KEY, column_for
from stealthlab.engine.tolerances import CONTACT, GRAZE, INSTANT

LONGEST_STEP = 1 / 60  # s; a step is a whole fraction of a tick
SKIN = 0.002  # m that pymunk's disc is larger by, so that it feels a wall that the true one just touches
SLOP = 0.005  # m of overlap that pymunk allows; more than SKIN, so that it never pushes the disc away
THROW_STEPS = 200  # of a throw's length, that are tried in turn as it falls ever shorter
ENDINGS = {
    Kind.GOAL: Outcome.GOAL,
    Kind.DEAD: Outcome.DEATH,
    Kind.DETECTED: Outcome.DETECTED,
    Kind.SHUT_IN: Outcome.GAVE_UP,
}


@kernel
def _begin(game: Game, history: History, start: Start) -> Fate:
    return begin(game, history, start, 0)


@kernel
def _nearest_action(game: Game, row: Array, x: float, y: float, tick: int) -> int:
    """Of the things and passages that can be acted on from a place, or NO_ACTION."""
    nearest, least = NO_ACTION, math.inf
    for action in range(game.packs_end, len(game.targets)):
        to_x, to_y = aim_at(game, game.targets[action], x, y)
        gap = length(to_x - x, to_y - y)
        if gap < least and can_do(game, row, action, x, y, tick):
            nearest, least = action, gap
    return nearest


@kernel
def _nearest_takedown(game: Game, events: Array, row: Array, x: float, y: float, now: float) -> int:
    """That could begin at the next tick, of an enemy who did not sense the player at the last; or NO_ACTION."""
    world, nearest, least = game.world, NO_ACTION, math.inf
    tick = min(math.ceil(now), world.poses.shape[1] - 1)
    for enemy in range(len(world.enemies)):
        if can_take_down(game, events, row, enemy, tick, (x, y)) and not senses_now(world, row, enemy, int(now)):
            pose = pose_of(world, events, row, enemy, tick)
            if length(pose.x - x, pose.y - y) < least:
                nearest, least = takedown_of(enemy), length(pose.x - x, pose.y - y)
    return nearest


@kernel
def _longest_throw(game: Game, row: Array, x: float, y: float, to_x: float, to_y: float, tick: int) -> int:
    """Towards a place, and no further than it; or NO_ACTION."""
    most = min(game.world.verbs.throw_range / max(length(to_x - x, to_y - y), GRAZE), 1.0)
    for step in range(THROW_STEPS, -1, -1):
        share = most * step / THROW_STEPS
        throw = throw_at(game.world, x + share * (to_x - x), y + share * (to_y - y))
        if can_throw(game, row, tick, (x, y), aim_of(game.world, throw)):
            return throw
    return NO_ACTION


class Attempt:
    def __init__(self, level: Level, game: Game, floor: BaseGeometry) -> None:
        self.level, self._game, self._tick = level, game, game.world.tick
        self._steps_a_tick = math.ceil(self._tick / LONGEST_STEP - GRAZE)
        self._step_time, self._radius = self._tick / self._steps_a_tick, max(level.player.radius, 4 * CONTACT)
        self._history = new_history(game.world, 1024 + 2 * len(game.targets))
        self.out_of_time = _begin(game, self._history, start_of(level, game.world)) == Fate.PAST_HORIZON

        unlocked = game.targets.copy()
        unlocked["needs"] = NO_CONDITION
        self._unlocked = game._replace(targets=unlocked)
        self._solids = [
            (polygon_of(thing), when)
            for (thing, _), when in zip(changing_things(level), game.world.fixtures.table["when"].tolist(), strict=True)
            if not isinstance(thing, Zone)
        ]
        self._floor, self._outline = floor, game.floor.outline
        self._standing: list[shapely.Polygon] = []
        self._walls: list[pymunk.Segment] = []
        self._space, self._body = pymunk.Space(), pymunk.Body(1, math.inf)
        self._space.collision_slop = SLOP
        self._put_up_walls(floor)
        self._space.add(self._body, pymunk.Circle(self._body, self._radius + SKIN))
        if not self.is_over:
            play_step(game, self._history, self.place, float(self._state["tick"]), NO_ACTION)

    @property
    def _state(self) -> Row:
        return self._history.states[self._history.used["states"][0] - 1]

    @property
    def _row(self) -> Array:
        return np.asarray(self._history.rows[self._state["row"]])

    @property
    def _next_tick(self) -> int:
        """Or the present one, if it stands on one."""
        return math.ceil(self._state["tick"])

    @property
    def place(self) -> Place:
        return float(self._state["x"]), float(self._state["y"])

    @property
    def health(self) -> float:
        return float(self._state["health"])

    @property
    def stones(self) -> int:
        return int(stones_of(self._game.world, self._row))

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
        tick = float(self._state["tick"])
        if not tick.is_integer():
            return None
        world, row, events = self._game.world, self._row.copy(), [np.empty(0, EVENT)]
        for own in column_for(world, np.arange(len(world.enemies) * world.has_verbs)):
            if row[own + LAST_KEY]:  # its last detour
                events.append(self._history.events[row[own + FIRST_KEY] - 1 : row[own + LAST_KEY] + 1])
                row[[own + FIRST_KEY, own + LAST_KEY]] += sum(map(len, events)) - 1 - row[own + LAST_KEY]
        return Start(*self.place, int(tick), self.health, row, np.concatenate(events, dtype=EVENT))

    def playthrough(self) -> Playthrough:
        """So far, less the points that only carry on a move. Until it is over, its outcome is no more than a hope."""
        run = playthrough_to(self._game.world, self._history, self._history.used["states"][0] - 1)
        times, places, health = run.points["time"], run.places, run.points["health"]
        with np.errstate(invalid="ignore"):
            turns = ~(np.abs(np.diff(np.diff(places, axis=0) / np.diff(times)[:, None], axis=0)) < GRAZE).all(axis=1)
        kept = np.ones(len(times), bool)
        kept[1:-1] = turns | (health[:-2] != health[2:]) | (health[:-2] != health[1:-1])
        for edge in ("start", "end"):
            kept[times[:-1].searchsorted(run.events[edge][run.events["kind"] < Event.DETOUR] - INSTANT)] = True
        return replace(run, points=run.points[kept])

    def in_reach(self) -> int:
        """The nearest action that can be done, or else the nearest whose needs are not met, or else NO_ACTION."""
        for game in (self._game, self._unlocked):
            if (action := _nearest_action(game, self._row, *self.place, self._next_tick)) != NO_ACTION:
                break
        return action

    def use(self) -> None:
        """Stand to the next tick, and then act on what is in reach, if its needs are met."""
        self._act(_nearest_action(self._game, self._row, *self.place, self._next_tick))

    @property
    def _takedown(self) -> int:
        return _nearest_takedown(self._game, self._history.events, self._row, *self.place, float(self._state["tick"]))

    def victim(self) -> int | None:
        """The nearest enemy that can be taken down."""
        return None if (takedown := self._takedown) == NO_ACTION else takedown - FIRST_TAKEDOWN

    def take_down(self) -> None:
        """Stand to the next tick, and then take the `victim` down, unless it has sensed the player by then."""
        self._act(self._takedown)

    def _throw(self, aim: Place) -> int:
        return _longest_throw(self._game, self._row, *self.place, float(aim[0]), float(aim[1]), self._next_tick)

    def landing(self, aim: Place) -> Place | None:
        """Where a stone would fall: short of its aim, if that is out of range or behind a wall. None with no stone."""
        return None if (throw := self._throw(aim)) == NO_ACTION else aim_of(self._game.world, throw)

    def throw(self, aim: Place) -> None:
        """Stand to the next tick, and then throw a stone to its `landing`."""
        self._act(self._throw(aim))

    def _act(self, action: int) -> None:
        if action != NO_ACTION and not self.is_over:
            self._play(self.place, float(self._next_tick), action)
            self._body.velocity = 0, 0

    def step(self, dx: float, dy: float, sneaks: bool = False) -> None:
        """Go on for one step in a direction, at full speed or as fast as is still sneaking; or stand for (0, 0)."""
        if self.is_over:
            return
        tick = (math.floor((self.time + INSTANT) / self._step_time) + 1) / self._steps_a_tick
        speed = self.level.player.top_sneak_speed if sneaks else self.level.player.speed
        place = self._moved(dx, dy, speed, tick * self._tick - self.time) if dx or dy else self.place
        if self._play(place, tick, NO_ACTION) != Fate.ADDED or not (dx or dy):
            self._body.velocity = 0, 0

    def _play(self, place: Place, tick: float, action: int) -> Fate:
        used = self._history.used.copy()
        while (
            2 * used["states"][0] > len(self._history.states)
            or (fate := play_step(self._game, self._history, place, tick, action)) == Fate.NO_ROOM
        ):
            self._history = enlarged(self._history, new_history(self._game.world, 2 * len(self._history.states)))
            self._history.used[:] = used
        self.out_of_time = fate == Fate.PAST_HORIZON
        return fate

    def _put_up_walls(self, floor: BaseGeometry) -> None:
        self._space.remove(*self._walls)
        ends = boundary_segments(floor).tolist()
        self._walls = [pymunk.Segment(self._space.static_body, end[:2], end[2:], 0) for end in ends]
        self._space.add(*self._walls)

    def _follow_fixtures(self) -> None:
        """Those that stand at this tick are walls like any other until the next."""
        facts, row, tick = self._game.world.facts, self._row, int(self._state["tick"])
        standing = [polygon for polygon, when in self._solids if holds(facts, row, when, tick)]
        if [*map(id, standing)] != [*map(id, self._standing)]:
            self._standing, floor = standing, self._floor - shapely.union_all(standing)
            self._outline = outline_of(floor, self.level.size, self._game.floor.radius)
            self._put_up_walls(floor)

    def _moved(self, dx: float, dy: float, speed: float, seconds: float) -> Place:
        self._follow_fixtures()
        body = self._body
        body.position = self.place
        # A force, since pymunk would follow a velocity that was set outright before the walls had their say.
        body.force = (pymunk.Vec2d(dx, dy).normalized() * speed - body.velocity) / self._step_time
        self._space.step(self._step_time)
        return slide(self._outline, self._radius, *self.place, *body.position, speed * seconds)
