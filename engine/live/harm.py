"""Wounds, going down, dying, and being held."""

import math

from engine.compiled import inlined, outlined
from engine.live.cast import TEAM, Cast, Pose, Role, Stage, What, report

HIT_SLOWS = 0.4  # s
POUNCE_WAIT = 2.0  # s after a Hunter is knocked off


@outlined
def wound_survivor(stage: Stage, cast: Cast, who: int, victim: int, damage: float) -> None:
    body = cast.bodies[victim]
    if body.role != Role.SURVIVOR or damage <= 0:
        return
    report(cast, What.HIT, who, victim, min(damage, body.health + body.temporary))
    cast.gear[victim].slowed = cast.clock[0].now + HIT_SLOWS
    absorbed = min(damage, body.temporary)
    body.temporary -= absorbed
    body.health -= damage - absorbed
    if body.pose == Pose.REVIVING:
        body.pose = Pose.ACTIVE
    if body.health > 0:
        return
    cast.gear[victim].downs += body.pose != Pose.DOWN
    if body.pose != Pose.DOWN:
        report(cast, What.DOWN, who, victim, 0.0)
        if cast.gear[victim].downs < stage.figures[0].survivor_fatal_down:
            body.pose, body.health = Pose.DOWN, stage.figures[0].survivor_down_health
            return
    kill_survivor(stage, cast, who, victim)


@outlined
def kill_survivor(stage: Stage, cast: Cast, who: int, victim: int) -> None:
    report(cast, What.DEATH, who, victim, 0.0)
    if cast.bodies[victim].held_by >= 0:
        let_go(stage, cast, cast.bodies[victim].held_by)
    cast.bodies[victim].role, cast.bodies[victim].health = Role.NOBODY, 0.0


@inlined
def let_go(stage: Stage, cast: Cast, holder: int) -> None:
    body = cast.bodies[holder]
    cast.bodies[body.target].held_by = -1
    body.pose = Pose.ACTIVE
    body.recharged = cast.clock[0].now + (stage.figures[0].smoker_hit_wait if body.role == Role.SMOKER else POUNCE_WAIT)


@inlined
def free(stage: Stage, cast: Cast, who: int, holder: int) -> None:
    report(cast, What.FREED, who, cast.bodies[holder].target, 0.0)
    let_go(stage, cast, holder)


@inlined
def vomit_on(stage: Stage, cast: Cast, boomer: int, reach: float) -> None:
    """Every survivor in sight and in reach. One who is still marked calls no second mob."""
    now = cast.clock[0].now
    for victim in range(TEAM):
        if cast.bodies[victim].role == Role.SURVIVOR and cast.gaps[victim, boomer] <= reach:
            if cast.bodies[victim].marked <= now:
                report(cast, What.VOMIT, boomer, victim, 0.0)
            cast.bodies[victim].marked = now + stage.figures[0].boomer_marked_time


@inlined
def wound_infected(stage: Stage, cast: Cast, who: int, victim: int, damage: float) -> None:
    body = cast.bodies[victim]
    body.health -= damage
    if body.pose == Pose.IDLE:
        body.pose, body.target = Pose.ACTIVE, who
    if body.health > 0:
        return
    report(cast, What.KILL, who, victim, float(body.role))
    if body.pose == Pose.HOLDING:
        free(stage, cast, who, victim)
    if body.role == Role.BOOMER:
        vomit_on(stage, cast, victim, stage.figures[0].boomer_burst)
    body.role = Role.NOBODY
    for survivor in range(TEAM):
        cast.gaps[survivor, victim] = math.inf
