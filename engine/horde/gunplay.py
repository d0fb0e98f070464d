"""How a bot fights: whom it aims at, how soon and how well it shoots, and when it shoves.

Skill runs from 0 to 1, and each pair of values here is for those two ends.
"""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.horde.entities import (
    PISTOL,
    STEP,
    TEAM,
    Entities,
    EventKind,
    Pose,
    Role,
    Setup,
    apart,
    face,
    head_for,
    report,
    uniform,
)
from stealthlab.engine.horde.harm import free, wound_infected
from stealthlab.engine.jit.kernels import inlined, outlined

REACTION = (1.0, 0.18)  # s from picking a target to the first shot
AIM = (0.2, 0.86)  # the chance of a hit at point blank
SHOVE_RATE = (0.2, 3.5)  # a second, while there is something to shove
HALF_AIM_RANGE = 9.0  # m at which that chance has halved
TANK_AIM_RANGE = 20.0  # m: the same, for so large a target
HAMPERED_AIM = 0.4  # while down or covered in vomit, and at a Hunter in the air
FIRE_RANGE = 20.0  # m, at commons
IDLE_FIRE_RANGE = 11.0  # m, at wanderers that have noticed nothing
STICKINESS = 0.6  # the present target counts as this much nearer
SHOVE_ARC = 0.3  # the cosine of half its width
SHOVE_SPEED = 1.6  # m/s that the shoved reel back at


@inlined
def skilled(setup: Setup, ends: tuple[float, float]) -> float:
    return ends[0] + setup.skill * (ends[1] - ends[0])


@inlined
def _urgency(setup: Setup, body: Row, gap: float) -> float:
    """Less is more urgent. Infinite for one that is best left alone."""
    if body.pose == Pose.HOLDING:
        return gap / 20
    if body.role == Role.WITCH:
        return math.inf if body.pose == Pose.IDLE else gap / 10
    if body.role == Role.BOOMER and gap < setup.params[0].boomer_burst:
        return 3 * gap
    if body.role > Role.MOB:
        return gap / 3
    if body.pose == Pose.IDLE:
        return 3 * gap if gap < IDLE_FIRE_RANGE else math.inf
    return gap if gap < FIRE_RANGE else math.inf


@outlined
def pick_target(setup: Setup, entities: Entities, who: int) -> None:
    me, gear = entities.bodies[who], entities.gear[who]
    best, chosen = math.inf, -1
    for other in range(TEAM, len(entities.bodies)):
        if entities.gaps[who, other] < math.inf:
            urgency = _urgency(setup, entities.bodies[other], entities.gaps[who, other]) * (
                STICKINESS if other == me.target else 1.0
            )
            if urgency < best:
                best, chosen = urgency, other
    if chosen >= 0 and chosen != me.target:
        gear.trigger = max(
            gear.trigger, entities.clock[0].now + skilled(setup, REACTION) * (0.6 + 0.8 * uniform(entities))
        )
    me.target = chosen
    if chosen < 0 and gear.loaded < setup.guns[gear.gun].magazine / 2 and gear.reloaded <= entities.clock[0].now:
        _reload(setup, entities, gear)


@inlined
def _reload(setup: Setup, entities: Entities, gear: Row) -> None:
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
    me, gear, now = entities.bodies[who], entities.gear[who], entities.clock[0].now
    if me.target < 0 or entities.gaps[who, me.target] == math.inf:
        return
    target, gap, down = entities.bodies[me.target], entities.gaps[who, me.target], me.pose == Pose.DOWN
    face(me, target)
    gun = setup.guns[PISTOL if down else gear.gun]
    gear.trigger = max(gear.trigger, now - STEP, gear.reloaded)
    aim = skilled(setup, AIM) / (1 + (gap / (TANK_AIM_RANGE if target.role == Role.TANK else HALF_AIM_RANGE)) ** 2)
    aim *= HAMPERED_AIM if down or me.marked > now or target.pose == Pose.LEAPING else 1.0
    if gear.trigger <= now:
        report(entities, EventKind.SHOT, who, me.target, 0.0)
    while gear.trigger <= now and gear.reloaded <= now and target.role != Role.NOBODY:
        gear.trigger += gun.interval
        if uniform(entities) < aim:
            wound_infected(setup, entities, who, me.target, gun.damage)
        gear.loaded -= not down
        if gear.loaded <= 0:
            _reload(setup, entities, gear)


@inlined
def _can_be_shoved(setup: Setup, entities: Entities, who: int, other: int) -> bool:
    body = entities.bodies[other]
    in_reach = entities.gaps[who, other] <= setup.params[0].survivor_shove_reach
    return in_reach and body.role < Role.TANK and body.reeling <= entities.clock[0].now and body.pose != Pose.LEAPING


@outlined
def shove(setup: Setup, entities: Entities, who: int) -> None:
    """Knock back all in front, or cut a teammate loose."""
    me, now, params = entities.bodies[who], entities.clock[0].now, setup.params[0]
    if me.ready > now or uniform(entities) > skilled(setup, SHOVE_RATE) * STEP:
        return
    at = -1
    for other in range(TEAM):
        if entities.bodies[other].held_by >= 0 and entities.gaps[who, other] <= params.survivor_shove_reach:
            at = entities.bodies[other].held_by
    for other in range(TEAM, len(entities.bodies)):
        if at < 0 and _can_be_shoved(setup, entities, who, other):
            at = other
    if at < 0:
        return
    face(me, entities.bodies[at])
    me.ready = now + params.survivor_shove_interval
    report(entities, EventKind.SHOVE, who, at, 0.0)
    for other in range(TEAM, len(entities.bodies)):
        body = entities.bodies[other]
        ahead = (body.x - me.x) * math.cos(me.facing) + (body.y - me.y) * math.sin(me.facing)
        if other == at or (_can_be_shoved(setup, entities, who, other) and ahead > SHOVE_ARC * apart(me, body)):
            if body.pose == Pose.HOLDING:
                free(setup, entities, who, other)
            body.pose, body.reeling = Pose.ACTIVE, now + params.survivor_stagger
            head_for(body, me.x, me.y, -SHOVE_SPEED)
