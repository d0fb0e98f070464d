"""Guns and shoves; and how a bot uses them: whom it aims at, how soon and how well it shoots, and when it shoves.

Skill runs from 0 to 1, and each pair of values here is for those two ends.
"""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.horde.entities import (
    PISTOL,
    STEP,
    Entities,
    EventKind,
    Pose,
    Role,
    Setup,
    apart,
    face,
    head_for,
    is_alerted,
    report,
    skilled,
    team_size,
    uniform,
)
from stealthlab.engine.horde.harm import free, wound_infected
from stealthlab.engine.jit.kernels import inlined, outlined

REACTION = (1.5, 0.18)  # s from picking a target to the first shot; it falls by equal factors with skill
AIM = (0.2, 0.86)  # the chance of a hit at point blank
TANK_AIM = (0.45, 0.75)  # the same at a Tank, which is hard to miss
SHOVE_RATE = (0.2, 3.5)  # a second, while there is something to shove
HALF_AIM_RANGE = 9.0  # m at which that chance has halved
TANK_AIM_RANGE = 20.0  # m: the same, for so large a target
HAMPERED_AIM = 0.4  # while down or covered in vomit, and at a Hunter in the air
FIRE_RANGE = 20.0  # m, at commons
IDLE_FIRE_RANGE = 11.0  # m, at wanderers that have noticed nothing
FOLLOW_UP, WARM = 0.6, 1.0  # the share of its reaction that a bot needs within so many seconds of its last shot
AT_HAND = 2.5  # m within which a common comes before a Tank
TAKEN = 1.6  # a common that a nearer teammate aims at counts as this much further
STICKINESS = 0.6  # the present target counts as this much nearer
SHOVE_ARC = 0.3  # the cosine of half its width
SHOVE_SPEED = 1.6  # m/s that the shoved reel back at


@inlined
def _urgency(setup: Setup, entities: Entities, who: int, other: int) -> float:
    """Less is more urgent. Infinite for one that is best left alone."""
    body, gap = entities.bodies[other], entities.gaps[who, other]
    if body.pose == Pose.HOLDING:
        return gap / 20
    if body.role == Role.WITCH:
        return gap / 10 if is_alerted(body) else math.inf
    if body.role == Role.BOOMER and gap < setup.kinds[body.kind].burst:
        return 3 * gap
    if body.role > Role.MOB:
        return gap / (1.5 if body.role == Role.TANK else 3)
    if body.pose == Pose.IDLE:
        return 3 * gap if gap < IDLE_FIRE_RANGE else math.inf
    if gap < AT_HAND:
        return gap / 2
    for mate in range(team_size(entities)):
        if mate != who and entities.bodies[mate].target == other and entities.gaps[mate, other] < gap:
            gap *= TAKEN
    return gap if entities.gaps[who, other] < FIRE_RANGE else math.inf


@outlined
def pick_target(setup: Setup, entities: Entities, who: int) -> None:
    me, gear, now = entities.bodies[who], entities.gear[who], entities.clock[0].now
    best, chosen = math.inf, -1
    for other in range(team_size(entities), len(entities.bodies)):
        if entities.gaps[who, other] < math.inf:
            urgency = _urgency(setup, entities, who, other) * (STICKINESS if other == me.target else 1.0)
            if urgency < best:
                best, chosen = urgency, other
    if chosen >= 0 and chosen != me.target:
        delay = REACTION[0] * (REACTION[1] / REACTION[0]) ** setup.skill * (0.6 + 0.8 * uniform(entities))
        if gear.trigger <= now + STEP or me.target < 0:  # a change of mind while taking aim does not start it over
            gear.trigger = max(gear.trigger, now + delay * (FOLLOW_UP if now - gear.fired < WARM else 1.0))
    me.target = chosen
    if chosen < 0 and gear.loaded < setup.guns[gear.gun].magazine / 2 and gear.reloaded <= now:
        reload(setup, entities, gear)


@outlined
def reload(setup: Setup, entities: Entities, gear: Row) -> None:
    if gear.loaded + gear.spare == 0:
        gear.gun = PISTOL
    gun = setup.guns[gear.gun]
    taken = gun.magazine - gear.loaded if gear.gun == PISTOL else min(gun.magazine - gear.loaded, gear.spare)
    if taken:
        gear.loaded += taken
        gear.spare = max(gear.spare - taken, 0)
        gear.reloaded = entities.clock[0].now + gun.reload


@outlined
def shoot(setup: Setup, entities: Entities, who: int) -> None:
    me, now = entities.bodies[who], entities.clock[0].now
    if me.target < 0 or entities.gaps[who, me.target] == math.inf:
        return
    target, gap = entities.bodies[me.target], entities.gaps[who, me.target]
    face(me, target)
    ends, half = (TANK_AIM, TANK_AIM_RANGE) if target.role == Role.TANK else (AIM, HALF_AIM_RANGE)
    aim = skilled(setup, ends) / (1 + (gap / half) ** 2)
    aim *= HAMPERED_AIM if me.pose == Pose.DOWN or me.marked > now or target.pose == Pose.LEAPING else 1.0
    if is_ready_to_fire(entities, who):
        report(entities, EventKind.SHOT, who, me.target, 0.0)
    while is_ready_to_fire(entities, who) and target.role != Role.NOBODY:
        fire(setup, entities, who, me.target if uniform(entities) < aim else -1)


@inlined
def is_ready_to_fire(entities: Entities, who: int) -> bool:
    return max(entities.gear[who].trigger, entities.gear[who].reloaded) <= entities.clock[0].now


@outlined
def fire(setup: Setup, entities: Entities, who: int, struck: int) -> None:
    """One shot, which strikes a body, or -1. One who is down has only a pistol."""
    gear, now, down = entities.gear[who], entities.clock[0].now, entities.bodies[who].pose == Pose.DOWN
    gun = setup.guns[PISTOL if down else gear.gun]
    gear.trigger, gear.fired = max(gear.trigger, now - STEP, gear.reloaded) + gun.interval, now
    if struck >= 0:
        wound_infected(setup, entities, who, struck, gun.damage)
    gear.loaded -= not down
    if gear.loaded <= 0:
        reload(setup, entities, gear)


@inlined
def _can_be_shoved(setup: Setup, entities: Entities, who: int, other: int) -> bool:
    body = entities.bodies[other]
    in_reach = entities.gaps[who, other] <= setup.params[0].survivor_shove_reach
    return in_reach and body.role < Role.TANK and body.reeling <= entities.clock[0].now and body.pose != Pose.LEAPING


@inlined
def holder_in_reach(setup: Setup, entities: Entities, who: int) -> int:
    """Whatever holds a teammate who is within a shove, or -1."""
    for other in range(team_size(entities)):
        if entities.bodies[other].held_by >= 0 and entities.gaps[who, other] <= setup.params[0].survivor_shove_reach:
            return int(entities.bodies[other].held_by)
    return -1


@outlined
def consider_shoving(setup: Setup, entities: Entities, who: int) -> None:
    """To cut a teammate loose, or else at the nearest, whichever side that is on."""
    me = entities.bodies[who]
    if me.ready > entities.clock[0].now or uniform(entities) > skilled(setup, SHOVE_RATE) * STEP:
        return
    at = holder_in_reach(setup, entities, who)
    nearest = math.inf if at < 0 else 0.0
    for other in range(team_size(entities), len(entities.bodies)):
        if entities.gaps[who, other] < nearest and _can_be_shoved(setup, entities, who, other):
            at, nearest = other, entities.gaps[who, other]
    if at >= 0:
        face(me, entities.bodies[at])
        report(entities, EventKind.SHOVE, who, at, 0.0)
        shove(setup, entities, who, at)


@outlined
def shove(setup: Setup, entities: Entities, who: int, at: int) -> None:
    """Knock back all in front, and the body `at` wherever it is."""
    me, now, params = entities.bodies[who], entities.clock[0].now, setup.params[0]
    me.ready = now + params.survivor_shove_interval
    for other in range(team_size(entities), len(entities.bodies)):
        body = entities.bodies[other]
        ahead = (body.x - me.x) * math.cos(me.facing) + (body.y - me.y) * math.sin(me.facing)
        if other == at or (_can_be_shoved(setup, entities, who, other) and ahead > SHOVE_ARC * apart(me, body)):
            if body.pose == Pose.HOLDING:
                free(setup, entities, who, other)
            body.pose, body.reeling = Pose.ACTIVE, now + params.survivor_stagger
            head_for(body, me.x, me.y, -SHOVE_SPEED)
