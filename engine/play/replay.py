"""How things stand at one time of one playthrough."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import shapely

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.level.facts import facts_of, is_met
from stealthlab.engine.level.model import Level, Zone, polygon_of
from stealthlab.engine.play.meters import meters_of, played
from stealthlab.engine.play.playthrough import ROUNDING, Outcome, Playthrough
from stealthlab.engine.rules.combat import shares_left
from stealthlab.engine.rules.events import EVENT, Event
from stealthlab.engine.rules.facts import FOR_GOOD, NO_CONDITION, column_of, fact_holds, holds
from stealthlab.engine.rules.fixtures import changing_things
from stealthlab.engine.rules.poses import poses_between_ticks
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.verbs import stones_of
from stealthlab.engine.rules.world import ON_PATROL, Layout
from stealthlab.engine.tolerances import CONTACT


@dataclass(frozen=True, eq=False)
class MissionState:
    row: Array  # as the step of play holds it
    tick: int
    facts: dict[str, float]  # those that hold, each with the time at which it lapses, which may be infinite
    fixtures: Array  # (fixtures,) whether each of `changing_things` is there
    enemies: Array  # (enemies,) whether each is there. One that has fought or fallen stays.
    ammo: float
    stones: float


def mission_at(layout: Layout, row: Array, tick: int) -> MissionState:
    world, facts = layout.world, {}
    for fact, name in enumerate(facts_of(layout.level) if len(row) > world.facts.first_column else ()):
        if fact_holds(world.facts, row, fact, tick):
            lapses = int(row[column_of(world.facts, fact) + 1])
            facts[name] = lapses * world.tick if lapses < FOR_GOOD else math.inf
    fixtures, enemies = (
        np.array([when == NO_CONDITION or holds(world.facts, row, when, tick) for when in table["when"].tolist()], bool)
        for table in (world.fixtures.table, world.enemies)
    )
    enemies |= (row[: len(enemies)] != ON_PATROL) & ~world.enemies["raises_once"]
    return MissionState(
        row,
        tick,
        facts,
        fixtures,
        enemies,
        int(row[world.ammo_at]) if layout.level.player.ammo < math.inf else math.inf,
        int(stones_of(world, row)) if layout.level.player.stones < math.inf else math.inf,
    )


def is_shut_in(level: Level, place: Place, facts: Collection[str]) -> bool:
    """Whether a door or a wall has closed on a player there."""
    walls = (thing for thing, when in changing_things(level) if not isinstance(thing, Zone) and is_met(when, facts))
    return any(polygon_of(wall).distance(shapely.Point(place)) < level.player.radius - CONTACT for wall in walls)


@dataclass(frozen=True, eq=False)
class Moment:
    time: float
    poses: Array  # (enemies,) POSE; one that has joined a fight is where it stopped, and faces the player
    health: Array  # (enemies,) 0 for the fallen
    patrolling: Array  # (enemies,) bool
    fighting: Array  # the enemies in the fight, the current target first
    packs_left: Array  # (packs,) bool
    player: tuple[float, float, float] | None  # x, y and health
    failure: Outcome | None  # once the playthrough has ended badly
    mission: MissionState
    action: Row | None = None  # the EVENT of the action that is under way
    meters: Array | None = None  # (enemies,) from 0 to 1, on a level with verbs; 0 for one who has stopped
    is_sneaking: bool = False  # likewise

    @property
    def watching(self) -> Array:
        """(enemies,) whether each is there, and still on patrol."""
        return np.asarray(self.patrolling & self.mission.enemies)

    @property
    def progress(self) -> float:
        """The share of the action that is done."""
        if self.action is None:
            return 0.0
        return max(float((self.time - self.action["start"]) / (self.action["end"] - self.action["start"])), 0.0)

    @property
    def is_in_passage(self) -> bool:
        return self.action is not None and self.action["kind"] == Event.PASS


def moment_of(layout: Layout, time: float, playthrough: Playthrough | None) -> Moment:
    world, due = layout.world, time + ROUNDING
    row, seconds = played(layout, events := playthrough.events if playthrough else np.empty(0, EVENT), time)
    poses, health = poses_between_ticks(layout, events, row, time), world.enemies["health"].copy()
    patrolling, packs_left = row[: len(health)] == ON_PATROL, row[world.packs_from : world.ammo_at] != 0
    mission = mission_at(layout, row, int(due / world.tick))
    if playthrough is None:
        return Moment(time, poses, health, patrolling, np.empty(0, int), packs_left, None, None, mission)

    fights = playthrough.fights[playthrough.fights["start"] <= due]
    joined = fights["subject"]
    poses["facing"][joined] = np.arctan2(fights["y"] - poses["y"][joined], fights["x"] - poses["x"][joined])
    left = np.maximum(health[joined] * shares_left(fights, seconds, time), ROUNDING)
    health[joined] = np.where(fights["done"] & (fights["end"] <= due), 0, left)
    failure = playthrough.outcome if playthrough.outcome != Outcome.GOAL and playthrough.duration <= due else None
    actions, fighting = playthrough.actions, joined[fights["end"] > due]
    action = next(iter(actions[(actions["start"] <= due) & (due < actions["end"])]), None)
    health[actions["subject"][(actions["kind"] == Event.TAKEDOWN) & (actions["start"] <= due)]] = 0
    moment = Moment(
        time, poses, health, patrolling, fighting, packs_left, playthrough.at(due), failure, mission, action
    )
    if not world.has_verbs:
        return moment
    meters = meters_of(layout, playthrough, time)
    return replace(moment, meters=meters.values[-1], is_sneaking=not meters.running[-1])
