"""The simulation's memory: every body, the survivors' gear, and what has just happened."""

import math
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.director.blackboard import DIFFICULTIES
from stealthlab.engine.director.messages import COMMONS
from stealthlab.engine.director.roster import roster_of
from stealthlab.engine.geometry.outline import Outline
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.level.actors import ABILITIES
from stealthlab.engine.level.director import DirectorParameters
from stealthlab.engine.nav.arena import Arena
from stealthlab.engine.nav.fields import SOURCE, Fields, new_fields
from stealthlab.engine.nav.mesh import Mesh
from stealthlab.engine.random_numbers import random_pair

STEP = 1 / 30  # s: no runner covers a body's width in one
TEAM_FIELD = 0  # leads to the nearest survivor; after it, each survivor has a field for its own destination
PERSON = 0  # the survivor that a person plays, if one does
MOST_EVENTS = 4096  # between two readings


class Role(IntEnum):
    """How a body behaves. A kind that a level adds has the role of the built-in one with its ability."""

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
    LEAVING = 8


class EventKind(IntEnum):
    """An event: `who` did it to `whom`, which are bodies unless said."""

    HIT = 0
    DOWN = 1
    DEATH = 2
    KILL = 3
    VOMIT = 4
    SHOT = 5
    SHOVE = 6
    ROCK = 7
    SEIZED = 8
    FREED = 9
    REVIVED = 10
    HEALED = 11  # `amount` is the item
    PICKUP = 12  # `amount` is the spot
    HANDOVER = 13  # of a kit


class Item(IntEnum):
    NONE = 0
    KIT = 1
    PILLS = 2
    WEAPON = 3
    AMMO = 4


class Command(IntEnum):
    """What a person asks of their survivor, once."""

    NONE = 0
    SHOVE = 1
    HEAL = 2
    REVIVE = 3
    RELOAD = 4
    STOP = 5  # ends the run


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
    kind="i8",  # a row of `Setup.kinds`; -1 for a survivor
    target="i8",  # a body, or -1
    held_by="i8",  # a body, or -1
)  # fmt: skip
GEAR = columns(
    gun="i8", loaded="i8", spare="i8", downs="i8", kit="?", pills="?",
    trigger="f8",  # s at which it can next fire
    reloaded="f8",  # s
    slowed="f8",  # s until which a hit slows it
    fired="f8",  # s at which it last did
    patient="i8",  # whom it is reviving
    threat="f8",  # m to the nearest alerted infected in its sight
    tank="i8",  # the nearest that it hears or that anyone sees, or -1
    to_exit="f8",  # m
    field_area="i8",  # where its own field was last spread from
    anchor_x="f8", anchor_y="f8", stuck="f8",  # where it last made headway, and for how long it has made none
)  # fmt: skip
GUN = columns(damage="f8", interval="f8", reload="f8", magazine="i8", ammo="i8")
LOOT = columns(x="f8", y="f8", area="i8", item="i8")  # where one stands to take it
FIGURES = (
    "health", "speed", "damage", "reach", "interval", "burst", "marked_time", "drag", "miss_wait", "hit_wait",
    "rock_interval", "rock_gap", "crowding",
)  # fmt: skip
KIND = columns(role="i8", **dict.fromkeys(FIGURES, "f8"))
EVENT = columns(
    time="f8", amount="f8",
    x="f8", y="f8", from_x="f8", from_y="f8",  # the places of `whom` and `who`, whose bodies may soon be another's
    what="i2", who="i2", whom="i2",
    kind="i2",  # of whichever is infected, or -1
)  # fmt: skip
CONTROL = columns(move_x="f4", move_y="f4", aim="f4", firing="?", command="i1")  # a person's, in one step
CLOCK = columns(stream="u8", step="i8", now="f8", events="i8", placed="i8")


class Setup(NamedTuple):
    """What does not change in a run."""

    mesh: Mesh
    floor: Outline
    opaque: Outline
    from_start: Array  # (nodes,) MARK
    to_exit: Array  # (nodes,) MARK
    exit: Array  # (1,) SOURCE
    params: Array  # (1,): those of survivors and commons at this difficulty, as `survivor_health`
    kinds: Array  # KIND, in the order of `kind_names`
    guns: Array  # GUN
    radius: float  # m
    skill: float  # from 0 to 1
    witch_kills: bool
    chase_range: float  # m
    person: int  # the survivor that a person plays, or -1


class Entities(NamedTuple):
    bodies: Array  # BODY, the survivors' first
    gear: Array  # (team,) GEAR
    gaps: Array  # (team, bodies) m from each survivor to each body in its sight; infinite for the rest
    loot: Array  # LOOT, one for each spot
    placed: Array  # the spots that have been given an item
    events: Array  # EVENT
    fields: Fields
    sources: Array  # (team,) SOURCE, scratch
    clock: Array  # (1,) CLOCK
    damage: Array  # (kinds,) health that each has taken from survivors who were not down
    control: Array  # (1,) CONTROL


def kind_names(director: DirectorParameters) -> list[str]:
    return [*map(str, COMMONS), *map(str, roster_of(director))]


def setup_of(arena: Arena, difficulty: str, skill: float, by_hand: bool) -> Setup:
    director, column = arena.level.director, DIFFICULTIES.index(difficulty)

    def chosen(value: Any) -> Any:
        return value[column] if isinstance(value, tuple) else value

    params = {
        f"{name}_{key}": chosen(value) for name in ("survivor", "common") for key, value in getattr(director, name)
    }
    kinds = [(role, dict(director.common)) for role in (Role.WANDERER, Role.MOB)]
    kinds += [(Role[ABILITIES[kind.ability][0].upper()], kind.figures) for kind in roster_of(director).values()]
    guns = (director.pistol, director.smg, director.rifle)
    return Setup(
        arena.mesh,
        arena.floor,
        arena.opaque,
        arena.from_start,
        arena.to_exit,
        arena.exit,
        np.array([tuple(params.values())], columns(**dict.fromkeys(params, "f8"))),
        np.array([(role, *(chosen(figures.get(key, 0)) for key in FIGURES)) for role, figures in kinds], KIND),
        np.array([(gun.damage, gun.interval, gun.reload, gun.magazine, getattr(gun, "ammo", 0)) for gun in guns], GUN),
        arena.radius,
        float(skill),
        difficulty == "expert",
        max(director.active_range[1] * arena.scale, director.survivor.scavenge),
        PERSON if by_hand else -1,
    )


def entities_of(arena: Arena, stream: int, bosses: int) -> Entities:
    """The team at the start, each with an SMG and a kit; and a spare body for all that could live at once."""
    director, size = arena.level.director, arena.level.director.team
    specials = sum(not kind.is_boss for kind in roster_of(director).values())
    bodies = np.zeros(size + director.most_commons + specials + bosses, BODY)
    bodies["target"] = bodies["held_by"] = bodies["kind"] = -1
    team, gear = bodies[:size], np.zeros(size, GEAR)
    team["x"], team["y"], team["area"] = arena.start[0].tolist()
    team["role"] = Role.SURVIVOR
    team["pose"] = Pose.ACTIVE
    team["health"] = director.survivor.health
    team["id"] = range(size)
    gear["gun"], gear["loaded"], gear["spare"], gear["kit"] = SMG, director.smg.magazine, director.smg.ammo, True
    gear["field_area"], gear["tank"], gear["threat"], gear["fired"] = -1, -1, math.inf, -math.inf
    clock = np.zeros(1, CLOCK)
    clock["stream"] = stream
    return Entities(
        bodies,
        gear,
        np.full((size, len(bodies)), math.inf),
        np.array([(*spot, Item.NONE) for spot in arena.loot.tolist()], LOOT),
        np.zeros(len(arena.loot), np.int64),
        np.zeros(MOST_EVENTS, EVENT),
        new_fields(arena.mesh, size + 1),
        np.zeros(size, SOURCE),
        clock,
        np.zeros(len(kind_names(director))),
        np.zeros(1, CONTROL),
    )


@inlined
def team_size(entities: Entities) -> int:
    return len(entities.gear)


@inlined
def skilled(setup: Setup, ends: tuple[float, float]) -> float:
    """A figure for the bots, from those for the skills 0 and 1."""
    return ends[0] + setup.skill * (ends[1] - ends[0])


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
def is_alerted(body: Row) -> bool:
    """An infected that is after the team."""
    return body.pose != Pose.IDLE and body.pose != Pose.LEAVING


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
        entry.from_x, entry.from_y = entities.bodies[who].x, entities.bodies[who].y
        entry.what, entry.who, entry.whom, entry.amount = what, who, whom, amount
        entry.kind = max(entities.bodies[who].kind, entities.bodies[whom].kind)
        clock.events += 1
