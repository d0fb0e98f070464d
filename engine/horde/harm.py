"""Wounds, going down, dying, and being held."""

import math

from stealthlab.engine.horde.entities import Entities, EventKind, Pose, Role, Setup, report, team_size
from stealthlab.engine.jit.kernels import inlined, outlined

HIT_SLOWS = 0.4  # s
POUNCE_WAIT = 2.0  # s after a Hunter is knocked off


@outlined
def wound_survivor(setup: Setup, entities: Entities, who: int, victim: int, damage: float) -> None:
    body = entities.bodies[victim]
    if body.role != Role.SURVIVOR or damage <= 0:
        return
    report(entities, EventKind.HIT, who, victim, min(damage, body.health + body.temporary))
    if body.pose != Pose.DOWN:
        entities.damage[entities.bodies[who].kind] += min(damage, body.health + body.temporary)
    entities.gear[victim].slowed = entities.clock[0].now + HIT_SLOWS
    absorbed = min(damage, body.temporary)
    body.temporary -= absorbed
    body.health -= damage - absorbed
    if body.pose == Pose.REVIVING:
        body.pose = Pose.ACTIVE
    if body.health > 0:
        return
    entities.gear[victim].downs += body.pose != Pose.DOWN
    if body.pose != Pose.DOWN:
        report(entities, EventKind.DOWN, who, victim, 0.0)
        if entities.gear[victim].downs < setup.params[0].survivor_fatal_down:
            body.pose, body.health = Pose.DOWN, setup.params[0].survivor_down_health
            return
    kill_survivor(setup, entities, who, victim)


@outlined
def kill_survivor(setup: Setup, entities: Entities, who: int, victim: int) -> None:
    report(entities, EventKind.DEATH, who, victim, 0.0)
    if entities.bodies[victim].held_by >= 0:
        let_go(setup, entities, entities.bodies[victim].held_by)
    entities.bodies[victim].role, entities.bodies[victim].health = Role.NOBODY, 0.0


@inlined
def let_go(setup: Setup, entities: Entities, holder: int) -> None:
    body = entities.bodies[holder]
    entities.bodies[body.target].held_by = -1
    body.pose = Pose.ACTIVE
    body.recharged = entities.clock[0].now + (
        setup.kinds[body.kind].hit_wait if body.role == Role.SMOKER else POUNCE_WAIT
    )


@inlined
def free(setup: Setup, entities: Entities, who: int, holder: int) -> None:
    report(entities, EventKind.FREED, who, entities.bodies[holder].target, 0.0)
    let_go(setup, entities, holder)


@inlined
def vomit_on(setup: Setup, entities: Entities, boomer: int, reach: float) -> None:
    """Every survivor in sight and in reach. One who is still marked calls no second mob."""
    now = entities.clock[0].now
    for victim in range(team_size(entities)):
        if entities.bodies[victim].role == Role.SURVIVOR and entities.gaps[victim, boomer] <= reach:
            if entities.bodies[victim].marked <= now:
                report(entities, EventKind.VOMIT, boomer, victim, 0.0)
            entities.bodies[victim].marked = now + setup.kinds[entities.bodies[boomer].kind].marked_time


@inlined
def wound_infected(setup: Setup, entities: Entities, who: int, victim: int, damage: float) -> None:
    body = entities.bodies[victim]
    body.health -= damage
    if body.pose == Pose.IDLE:
        body.pose, body.target = Pose.ACTIVE, who
    if body.health > 0:
        return
    report(entities, EventKind.KILL, who, victim, 0.0)
    if body.pose == Pose.HOLDING:
        free(setup, entities, who, victim)
    if body.role == Role.BOOMER:
        vomit_on(setup, entities, victim, setup.kinds[body.kind].burst)
    body.role = Role.NOBODY
    for survivor in range(team_size(entities)):
        entities.gaps[survivor, victim] = math.inf
