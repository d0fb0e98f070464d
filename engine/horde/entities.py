"""The simulation's memory: every body, the survivors' gear, and what has just happened."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.director.blackboard import DIFFICULTIES
from stealthlab.engine.geometry.outline import Outline
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.level.fields import Table
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.fields import SOURCE, Fields, new_fields
from stealthlab.engine.nav.mesh import Mesh
from stealthlab.engine.random_numbers import random_pair

STEP = 1 / 30  # s: no runner covers a body's width in one
TEAM = 4  # the first bodies are the survivors'
TEAM_FIELD = TEAM  # each survivor has a field for its own destination, and this one leads to the nearest of them
SPECIAL_SLOTS = 3
MOST_EVENTS = 4096  # between two readings


class Role(IntEnum):
    NOBODY = 0
    SURVIVOR = 1
    WANDERER = 2
    MOB = 3
    BOOMER = 4
    SMOKER = 5
    HUNTER = 6
    TANK = 7
    WITCH = 8


class Pose(IntEnum):
    IDLE = 0  # of an infected: not alerted
    ACTIVE = 1
    WINDING_UP = 2
    LEAPING = 3
    HOLDING = 4
    DOWN = 5
    REVIVING = 6
    HEALING = 7


class EventKind(IntEnum):
    """An event: `who` did it to `whom`, which are bodies unless said."""

    HIT = 0
    DOWN = 1
    DEATH = 2
    KILL = 3  # `amount` is the role of the dead
    VOMIT = 4
    SHOT = 5
    SHOVE = 6
    ROCK = 7
    SEIZED = 8
    FREED = 9
    REVIVED = 10
    HEALED = 11
    PICKUP = 12  # `amount` is the spot


class Item(IntEnum):
    NONE = 0
    KIT = 1
    PILLS = 2
    WEAPON = 3
    AMMO = 4


PISTOL, SMG, RIFLE = range(3)

BODY = columns(
    x="f8", y="f8",
    wish_x="f8", wish_y="f8",  # m/s that it tries to move at
    facing="f8",
    health="f8",  # for a survivor who is down, what is left to bleed
    temporary="f8",  # health
    until="f8",  # s at which the present pose ends
    ready="f8",  # s at which it can next strike or shove
    recharged="f8",  # s at which it can next pounce, lash, vomit or throw
    reeling="f8",  # s until which it is staggered, or thrown back
    marked="f8",  # s until which commons go for it
    id="i8", area="i8", role="i8", pose="i8",
    target="i8",  # a body, or -1
    held_by="i8",  # a body, or -1
)  # fmt: skip
GEAR = columns(
    gun="i8", loaded="i8", spare="i8", downs="i8", kit="?", pills="?",
    trigger="f8",  # s at which it can next fire
    reloaded="f8",  # s
    slowed="f8",  # s until which a hit slows it
    patient="i8",  # whom it is reviving
    to_exit="f8",  # m
    field_area="i8",  # where its own field was last spread from
    anchor_x="f8", anchor_y="f8", stuck="f8",  # where it last made headway, and for how long it has made none
)  # fmt: skip
GUN = columns(damage="f8", interval="f8", reload="f8", magazine="i8", ammo="i8")
LOOT = columns(x="f8", y="f8", area="i8", item="i8")  # where one stands to take it
EVENT = columns(time="f8", x="f8", y="f8", amount="f8", what="i4", who="i2", whom="i2")  # at the place of `whom`
CLOCK = columns(stream="u8", step="i8", now="f8", events="i8", placed="i8")


class Setup(NamedTuple):
    """What does not change in a run."""

    mesh: Mesh
    floor: Outline
    opaque: Outline
    to_exit: Array  # (nodes,) MARK
    exit: Array  # (1,) SOURCE
    params: Array  # (1,): each sub-table's parameters at this difficulty, as `tank_health`
    guns: Array  # GUN
    radius: float  # m
    skill: float  # from 0 to 1
    witch_kills: bool
    chase_range: float  # m


class Entities(NamedTuple):
    bodies: Array  # BODY
    gear: Array  # (TEAM,) GEAR
    gaps: Array  # (TEAM, bodies) m from each survivor to each body in its sight; infinite for the rest
    loot: Array  # LOOT, one for each spot
    placed: Array  # the spots that have been given an item
    events: Array  # EVENT
    fields: Fields
    sources: Array  # (TEAM,) SOURCE, scratch
    clock: Array  # (1,) CLOCK


def setup_of(arena: Arena, difficulty: str, skill: float) -> Setup:
    director, column = arena.level.director, DIFFICULTIES.index(difficulty)
    params = {
        f"{name}_{key}": value[column] if isinstance(value, tuple) else value
        for name, table in director
        if isinstance(table, Table)
        for key, value in table
    }
    guns = (director.pistol, director.smg, director.rifle)
    return Setup(
        arena.mesh,
        arena.floor,
        arena.opaque,
        arena.to_exit,
        arena.exit,
        np.array([tuple(params.values())], columns(**dict.fromkeys(params, "f8"))),
        np.array([(gun.damage, gun.interval, gun.reload, gun.magazine, getattr(gun, "ammo", 0)) for gun in guns], GUN),
        arena.radius,
        float(skill),
        difficulty == "expert",
        max(director.active_range[1] * arena.scale, director.survivor.scavenge),
    )


def entities_of(arena: Arena, stream: int) -> Entities:
    """The team at the start, each with an SMG and a kit."""
    director = arena.level.director
    bodies = np.zeros(TEAM + director.most_commons + SPECIAL_SLOTS + director.most_bosses, BODY)
    bodies["target"] = bodies["held_by"] = -1
    team, gear = bodies[:TEAM], np.zeros(TEAM, GEAR)
    team["x"], team["y"], team["area"] = arena.start[0].tolist()
    team["role"] = Role.SURVIVOR
    team["pose"] = Pose.ACTIVE
    team["health"] = director.survivor.health
    team["id"] = range(TEAM)
    gear["gun"], gear["loaded"], gear["spare"], gear["kit"] = SMG, director.smg.magazine, director.smg.ammo, True
    gear["field_area"] = -1
    clock = np.zeros(1, CLOCK)
    clock["stream"] = stream
    return Entities(
        bodies,
        gear,
        np.full((TEAM, len(bodies)), math.inf),
        np.array([(*spot, Item.NONE) for spot in arena.loot.tolist()], LOOT),
        np.zeros(len(arena.loot), np.int64),
        np.zeros(MOST_EVENTS, EVENT),
        new_fields(arena.mesh, TEAM + 1),
        np.zeros(TEAM, SOURCE),
        clock,
    )


@inlined
def uniform(entities: Entities) -> float:
    return random_pair(entities.clock)[0]


@inlined
def apart(a: Row, b: Row) -> float:
    return length(a.x - b.x, a.y - b.y)


@inlined
def is_standing(body: Row) -> bool:
    """A survivor who is neither down nor held."""
    return body.role == Role.SURVIVOR and body.pose != Pose.DOWN and body.held_by < 0


@inlined
def face(body: Row, other: Row) -> None:
    body.facing = math.atan2(other.y - body.y, other.x - body.x)


@inlined
def head_for(body: Row, x: float, y: float, speed: float) -> None:
    """At a negative speed, away from it."""
    gap = length(x - body.x, y - body.y)
    share = min(speed / gap, 1 / STEP) if gap > 0 else 0.0
    body.wish_x, body.wish_y = (x - body.x) * share, (y - body.y) * share


@inlined
def report(entities: Entities, what: int, who: int, whom: int, amount: float) -> None:
    clock = entities.clock[0]
    if clock.events < len(entities.events):
        entry = entities.events[clock.events]
        entry.time, entry.x, entry.y = clock.now, entities.bodies[whom].x, entities.bodies[whom].y
        entry.what, entry.who, entry.whom, entry.amount = what, who, whom, amount
        clock.events += 1
