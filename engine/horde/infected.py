"""How each of the infected behaves."""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.horde.entities import (
    STEP,
    TEAM_FIELD,
    Entities,
    EventKind,
    Pose,
    Role,
    Setup,
    apart,
    face,
    head_for,
    is_standing,
    report,
    skilled,
    team_size,
    uniform,
)
from stealthlab.engine.horde.harm import kill_survivor, vomit_on, wound_survivor
from stealthlab.engine.horde.steering import is_clear_walk, retreat, walk_to
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.random_numbers import random_pair

ARM, TANK_ARM = 0.6, 1.3  # m of reach beyond touching
SWING = 0.35  # s from coming into reach to the first blow
SWAY, SWAY_RATE, SWAY_RANGE = 0.4, 1.8, 3.0  # radians, radians a second, and m beyond which commons weave
GOLDEN_ANGLE = 2.4  # radians
AMBLE = 0.4  # m/s
NOTICE_RATE = 1.2  # a second, for a wanderer with a survivor in sight
WIND_UP = 0.45  # s before a pounce, a lash, a vomit or a throw
LEAP_SPEED, LEAP_TIME, LEAP_WAIT = 17.0, 0.9, 1.5  # m/s, s and s
TONGUE_AIM = 0.75  # the chance of a hit
ROCK_AIM = (0.5, 0.05)  # the same, against bots of skill 0 and 1, who dodge
HOLD_INTERVAL = 1.0  # s between a holder's blows
KNOCK_SPEED, KNOCK_TIME = 7.0, 0.6  # m/s and s, after a Tank's punch
MAULING = 30.0  # damage of a Witch's blow to one who is down
MAUL_INTERVAL = 0.5  # s
UNSEEN, FALLEN = 10.0, 12.0  # m that each adds to a survivor's distance, when choosing whom to go for
MARKED = -1000.0


@outlined
def act_as_infected(setup: Setup, entities: Entities, who: int) -> None:
    me, now = entities.bodies[who], entities.clock[0].now
    if me.reeling > now:
        return
    if me.pose == Pose.IDLE:
        _idle(setup, entities, who)
    elif me.pose == Pose.HOLDING:
        _hold(setup, entities, who)
    elif me.pose == Pose.LEAPING:
        _leap(setup, entities, who)
    elif me.pose == Pose.LEAVING:
        _leave(setup, entities, who)
    elif me.pose == Pose.WINDING_UP:
        if now >= me.until:
            me.pose = Pose.ACTIVE
            _unleash(setup, entities, who)
    else:
        me.wish_x = me.wish_y = 0.0
        if me.role != Role.WITCH:
            me.target = _prey(entities, who)
        if me.target < 0 or entities.bodies[me.target].role != Role.SURVIVOR:
            me.pose = Pose.LEAVING if me.role == Role.WITCH else Pose.ACTIVE
        elif _can_unleash(setup, entities, who):
            me.pose, me.until = Pose.WINDING_UP, now + WIND_UP
            face(me, entities.bodies[me.target])
        else:
            _close_in(setup, entities, who)


@inlined
def _idle(setup: Setup, entities: Entities, who: int) -> None:
    me, kind, now = entities.bodies[who], setup.kinds[entities.bodies[who].kind], entities.clock[0].now
    if me.role == Role.WITCH:
        me.wish_x = me.wish_y = 0.0
    elif now >= me.until:
        turn, rest = random_pair(entities.clock)
        me.facing, me.until = math.tau * turn, now + 2 + 4 * uniform(entities)
        me.wish_x, me.wish_y = AMBLE * round(rest) * math.cos(me.facing), AMBLE * round(rest) * math.sin(me.facing)
    for survivor in range(team_size(entities)):
        gap = entities.gaps[survivor, who]
        if me.role == Role.WITCH:
            roused = gap <= kind.crowding
        else:
            roused = gap < math.inf and entities.bodies[survivor].marked > now
            roused = roused or (
                gap <= setup.params[0].common_idle_sight
                and uniform(entities) < NOTICE_RATE * STEP / team_size(entities)
            )
        if roused:
            me.pose, me.target = Pose.ACTIVE, survivor


@inlined
def _prey(entities: Entities, who: int) -> int:
    me, best, chosen = entities.bodies[who], math.inf, -1
    for survivor in range(team_size(entities)):
        body = entities.bodies[survivor]
        cost = apart(me, body) + UNSEEN * (entities.gaps[survivor, who] == math.inf)
        if me.role <= Role.MOB:
            cost += MARKED * (body.marked > entities.clock[0].now)
        else:
            cost += FALLEN * (not is_standing(body))
        if body.role == Role.SURVIVOR and cost < best:
            best, chosen = cost, survivor
    return chosen


@inlined
def _can_unleash(setup: Setup, entities: Entities, who: int) -> bool:
    me, kind = entities.bodies[who], setup.kinds[entities.bodies[who].kind]
    prey, gap = entities.bodies[me.target], entities.gaps[me.target, who]
    if me.recharged > entities.clock[0].now or gap == math.inf:
        return False
    if me.role == Role.HUNTER:
        return gap <= kind.reach and is_standing(prey) and is_clear_walk(setup, me, prey.x, prey.y)
    if me.role == Role.SMOKER:
        return gap <= kind.reach and is_standing(prey)
    if me.role == Role.BOOMER:
        return gap <= kind.reach
    return me.role == Role.TANK and gap > kind.rock_gap


@inlined
def _unleash(setup: Setup, entities: Entities, who: int) -> None:
    me, kind, now = entities.bodies[who], setup.kinds[entities.bodies[who].kind], entities.clock[0].now
    prey, gap = entities.bodies[me.target], entities.gaps[me.target, who]
    if me.role == Role.HUNTER:
        me.pose, me.until, me.recharged = Pose.LEAPING, now + LEAP_TIME, now + LEAP_TIME + LEAP_WAIT
    elif me.role == Role.SMOKER:
        me.recharged = now + kind.miss_wait
        if gap <= kind.reach and is_standing(prey) and uniform(entities) < TONGUE_AIM:
            _seize(entities, who)
    elif me.role == Role.BOOMER:
        me.recharged = now + kind.interval
        vomit_on(setup, entities, who, kind.reach)
    else:
        me.recharged = now + kind.rock_interval
        report(entities, EventKind.ROCK, who, me.target, 0.0)
        if gap < math.inf and uniform(entities) < skilled(setup, ROCK_AIM):
            wound_survivor(setup, entities, who, me.target, kind.damage)


@inlined
def _seize(entities: Entities, who: int) -> None:
    me, prey = entities.bodies[who], entities.bodies[entities.bodies[who].target]
    me.pose, me.ready = Pose.HOLDING, entities.clock[0].now + HOLD_INTERVAL / 2
    prey.held_by, prey.pose, prey.wish_x, prey.wish_y = who, Pose.ACTIVE, 0.0, 0.0
    report(entities, EventKind.SEIZED, who, me.target, 0.0)


@inlined
def _leap(setup: Setup, entities: Entities, who: int) -> None:
    me, prey = entities.bodies[who], entities.bodies[entities.bodies[who].target]
    head_for(me, prey.x, prey.y, LEAP_SPEED)
    if is_standing(prey) and entities.gaps[me.target, who] < math.inf and apart(me, prey) <= 2 * setup.radius + ARM:
        _seize(entities, who)
    elif entities.clock[0].now >= me.until or not is_standing(prey):
        me.pose = Pose.ACTIVE


@inlined
def _hold(setup: Setup, entities: Entities, who: int) -> None:
    """Until a teammate frees the victim, or the victim dies."""
    me = entities.bodies[who]
    prey, kind = entities.bodies[me.target], setup.kinds[me.kind]
    me.wish_x = me.wish_y = prey.wish_x = prey.wish_y = 0.0
    if apart(me, prey) > 2 * setup.radius + ARM:
        if me.role == Role.SMOKER:
            head_for(prey, me.x, me.y, kind.drag)
        else:
            head_for(me, prey.x, prey.y, kind.speed)
    if entities.clock[0].now >= me.ready:
        me.ready += HOLD_INTERVAL
        wound_survivor(setup, entities, who, me.target, kind.damage * HOLD_INTERVAL)


@inlined
def _leave(setup: Setup, entities: Entities, who: int) -> None:
    """She harms nobody else, and the Director removes her once she is out of sight."""
    me, nearest = entities.bodies[who], _prey(entities, who)
    if nearest >= 0:
        retreat(setup, me, entities.bodies[nearest], setup.kinds[me.kind].speed)


@inlined
def _sway(me: Row, now: float) -> None:
    """Each to its own beat, or a mob would run in single file."""
    angle = SWAY * math.sin(SWAY_RATE * now + GOLDEN_ANGLE * me.id)
    cos, sin = math.cos(angle), math.sin(angle)
    me.wish_x, me.wish_y = me.wish_x * cos - me.wish_y * sin, me.wish_x * sin + me.wish_y * cos


@inlined
def _close_in(setup: Setup, entities: Entities, who: int) -> None:
    me, kind, now = entities.bodies[who], setup.kinds[entities.bodies[who].kind], entities.clock[0].now
    prey, in_sight = entities.bodies[me.target], entities.gaps[me.target, who] < math.inf
    if me.role == Role.SMOKER and me.recharged > now:
        return  # it hangs back until its tongue is ready
    if not in_sight or apart(me, prey) > 2 * setup.radius + (TANK_ARM if me.role == Role.TANK else ARM):
        walk_to(setup, me, prey.x, prey.y, entities.fields.marks[TEAM_FIELD], kind.speed)
        if me.role <= Role.MOB and apart(me, prey) > SWAY_RANGE:
            _sway(me, now)
        me.ready = max(me.ready, now + (0.0 if me.role >= Role.TANK else SWING))
        return
    face(me, prey)
    head_for(me, prey.x, prey.y, kind.speed * (apart(me, prey) > 2 * setup.radius + ARM / 2))
    if now < me.ready:
        return
    if me.role == Role.TANK:
        me.ready, prey.reeling = now + kind.interval, now + KNOCK_TIME
        head_for(prey, me.x, me.y, -KNOCK_SPEED * is_standing(prey))
        wound_survivor(setup, entities, who, me.target, kind.damage)
    elif me.role == Role.WITCH:
        me.ready = now + MAUL_INTERVAL
        wound_survivor(
            setup, entities, who, me.target, MAULING if prey.pose == Pose.DOWN else prey.health + prey.temporary + 1
        )
        if setup.witch_kills and prey.role == Role.SURVIVOR:
            kill_survivor(setup, entities, who, me.target)
    else:
        me.ready = now + kind.interval
        wound_survivor(setup, entities, who, me.target, kind.damage)
