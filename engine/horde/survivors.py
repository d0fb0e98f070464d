"""The survivor bots. Each step, one does the first of these that applies: get away from a Tank, free a teammate,
revive one, heal, keep a Tank in its sights, close ranks and fight, scavenge, or travel with the team. It shoots
whenever its hands are free.

Skill runs from 0 to 1, and each pair of values in brackets is for those two ends.
"""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.horde.care import (
    ARM,
    begin_kit,
    begin_revive,
    is_tending,
    limps,
    serves_all,
    speed_of,
    take_loot,
    take_pills,
    tend,
    wants,
)
from stealthlab.engine.horde.entities import (
    STEP,
    TEAM_FIELD,
    Entities,
    EventKind,
    Pose,
    Role,
    Setup,
    apart,
    is_alerted,
    is_standing,
    report,
    skilled,
    team_size,
    uniform,
)
from stealthlab.engine.horde.gunplay import consider_shoving, shoot
from stealthlab.engine.horde.steering import navigate_to, retreat, walk_to
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.nav.fields import way_from

TANK_ROOM = 7.0  # m that a bot tries to keep from a Tank
TANK_RANGE = 12.0  # m within which it follows one that is after a teammate
RETREAT_PACE = (0.8, 1.0)  # of its speed, while it backs away firing
WITCH_ROOM = 1.8  # times the distance that wakes her
STAND_RANGE = 9.0  # m: a bot holds its ground against anything alerted this near
BUSY_RANGE = 3.5  # m: with anything alerted this near, it starts no revive and no kit
PRESSED_RANGE = 1.5  # m: with anything alerted this near, it breaks off a kit
SPARE_HITS, MOST_TO_HEAL = 3, 0.6  # it heals when so many hits would down it, if it has no more than this share
ELBOW_ROOM, ELBOW_SPEED = 0.9, 1.5  # m, and m/s at which bots that overlap part
AIMING_PACE, DAWDLING_PACE = 0.45, 0.6  # shares of its speed
HEADWAY = 0.5  # m
STUCK_AFTER, SIDESTEP = 2.0, 0.6  # s with no headway, and of walking any other way after that


@outlined
def size_up(entities: Entities, who: int) -> None:
    """Note the nearest threat, and the nearest Tank. The team calls out any that one of them sees."""
    me, gear, nearest = entities.bodies[who], entities.gear[who], math.inf
    gear.threat, gear.tank = math.inf, -1
    for other in range(team_size(entities), len(entities.bodies)):
        body = entities.bodies[other]
        if body.role != Role.NOBODY and is_alerted(body):
            gear.threat = min(gear.threat, entities.gaps[who, other])
        gap = apart(me, body) if body.role == Role.TANK else math.inf
        if gap < nearest and (gap < TANK_ROOM or _is_seen(entities, other)):
            gear.tank, nearest = other, gap


@inlined
def _is_seen(entities: Entities, other: int) -> bool:
    for who in range(team_size(entities)):  # noqa: SIM110 - kernels have no generators
        if entities.gaps[who, other] < math.inf:
            return True
    return False


@outlined
def act_as_bot(setup: Setup, entities: Entities, who: int) -> None:
    me, gear = entities.bodies[who], entities.gear[who]
    if is_tending(me):
        pressed = me.pose == Pose.HEALING and gear.threat < PRESSED_RANGE
        if not (pressed or _gap_to_tank(setup, entities, who, me) < TANK_ROOM):
            tend(setup, entities, who)
            return
        me.pose = Pose.ACTIVE
    if me.reeling <= entities.clock[0].now and gear.stuck < STUCK_AFTER:
        me.wish_x = me.wish_y = 0.0
        if me.pose != Pose.DOWN:
            _decide(setup, entities, who)
            _keep_clear(setup, entities, who)
    _watch_headway(setup, entities, who)
    if me.pose == Pose.ACTIVE:
        consider_shoving(setup, entities, who)
    shoot(setup, entities, who)


@outlined
def _gap_to_tank(setup: Setup, entities: Entities, who: int, place: Row) -> float:
    """No more than the walk between a body and the Tank that a bot knows of. Infinite if there is none."""
    tank = entities.bodies[entities.gear[who].tank]
    if entities.gear[who].tank < 0 or tank.role != Role.TANK:
        return math.inf
    mine = way_from(setup.mesh, setup.to_exit, place.area, place.x, place.y)[0]
    return max(apart(place, tank), abs(mine - way_from(setup.mesh, setup.to_exit, tank.area, tank.x, tank.y)[0]))


@inlined
def _needs_healing(setup: Setup, entities: Entities, who: int) -> bool:
    """The harder the infected hit, the sooner."""
    body, params = entities.bodies[who], setup.params[0]
    low = min(SPARE_HITS * params.common_damage, MOST_TO_HEAL * params.survivor_health)
    is_last_life = entities.gear[who].downs + 1 >= params.survivor_fatal_down > 1
    return limps(setup, body) or body.health + body.temporary <= low or is_last_life


@inlined
def _decide(setup: Setup, entities: Entities, who: int) -> None:
    me, gear, speed = entities.bodies[who], entities.gear[who], speed_of(setup, entities, who)
    tank, to_tank = entities.bodies[gear.tank], _gap_to_tank(setup, entities, who, me)
    hurt, needy = _needs_healing(setup, entities, who), _neediest(setup, entities, who)
    if hurt and gear.pills and (gear.threat < math.inf or not gear.kit):
        take_pills(setup, entities, who)
    if gear.kit and not hurt:
        _hand_over_kit(setup, entities, who)
    if to_tank < TANK_ROOM:
        retreat(setup, me, tank, speed * skilled(setup, RETREAT_PACE))
    elif needy >= 0:
        _help(setup, entities, who, needy, speed)
    elif hurt and gear.kit and to_tank > 2 * TANK_RANGE and _has_time_to_heal(entities, who):
        begin_kit(setup, entities, who)
    elif to_tank < math.inf and _is_seen(entities, gear.tank):
        if tank.target != who and entities.gaps[who, gear.tank] > TANK_RANGE:
            navigate_to(setup, entities, who, tank.x, tank.y, tank.area, speed)
    elif gear.threat <= STAND_RANGE:
        _close_ranks(setup, entities, who, speed)
    else:
        speed *= AIMING_PACE if me.target >= 0 else 1.0
        if not _scavenge(setup, entities, who, speed):
            _travel(setup, entities, who, speed)


@inlined
def _has_time_to_heal(entities: Entities, who: int) -> bool:
    """With enemies about, only while a teammate stands guard."""
    guarded = False
    for other in range(team_size(entities)):
        mate = entities.bodies[other]
        guarded |= (
            other != who and is_standing(mate) and not is_tending(mate) and entities.gaps[who, other] < STAND_RANGE
        )
    return entities.gear[who].threat > (BUSY_RANGE if guarded else 2 * STAND_RANGE)


@inlined
def _hand_over_kit(setup: Setup, entities: Entities, who: int) -> None:
    for other in range(team_size(entities)):
        near = is_standing(entities.bodies[other]) and entities.gaps[who, other] <= 2 * ARM
        if near and entities.gear[who].kit and not entities.gear[other].kit and _needs_healing(setup, entities, other):
            entities.gear[who].kit, entities.gear[other].kit = False, True
            report(entities, EventKind.HANDOVER, who, other, 0.0)


@inlined
def _neediest(setup: Setup, entities: Entities, who: int) -> int:
    """The nearest who is held, or else the nearest who is down and not at a Tank's feet; or -1."""
    needy, best = -1, math.inf
    for other in range(team_size(entities)):
        mate = entities.bodies[other]
        if mate.role == Role.SURVIVOR and not is_standing(mate):
            cost = (
                -1 / (1 + apart(entities.bodies[who], mate)) if mate.held_by >= 0 else apart(entities.bodies[who], mate)
            )
            if cost < best and (mate.held_by >= 0 or _gap_to_tank(setup, entities, who, mate) > TANK_RANGE):
                needy, best = other, cost
    return needy


@inlined
def _is_nearest_helper(setup: Setup, entities: Entities, who: int, needy: int) -> bool:
    """Bots do not count on a person, unless the person is at it already."""
    place = entities.bodies[needy]
    for other in range(team_size(entities)):
        mate = entities.bodies[other]
        if is_standing(mate) and other != who:
            if mate.pose == Pose.REVIVING and entities.gear[other].patient == needy:
                return False
            theirs, mine = apart(mate, place), apart(entities.bodies[who], place)
            if other != setup.person and not is_tending(mate) and (theirs < mine or (theirs == mine and other < who)):
                return False
    return True


@inlined
def _help(setup: Setup, entities: Entities, who: int, needy: int, speed: float) -> None:
    mate, mine = entities.bodies[needy], _is_nearest_helper(setup, entities, who, needy)
    if entities.gaps[who, needy] > (ARM if mine else setup.params[0].survivor_spacing / 2):
        navigate_to(setup, entities, who, mate.x, mate.y, mate.area, speed)
    elif mine and mate.held_by < 0 and entities.gear[who].threat > BUSY_RANGE:
        begin_revive(setup, entities, who, needy)


@inlined
def _close_ranks(setup: Setup, entities: Entities, who: int, speed: float) -> None:
    """On the first who is standing, so that nobody fights alone."""
    for other in range(who):
        mate = entities.bodies[other]
        if is_standing(mate):
            if entities.gaps[who, other] > max(setup.params[0].survivor_spacing / 2, ARM):
                navigate_to(setup, entities, who, mate.x, mate.y, mate.area, speed)
            return


@outlined
def _scavenge(setup: Setup, entities: Entities, who: int, speed: float) -> bool:
    """Go for the first item near the team that this bot is the first bot to want."""
    for i in range(entities.clock[0].placed):
        loot = entities.loot[entities.placed[i]]
        wanted = wants(setup, entities.gear[who], loot.item)
        for other in range(setup.person + 1, 0 if serves_all(loot.item) else who):
            wanted &= not (is_standing(entities.bodies[other]) and wants(setup, entities.gear[other], loot.item))
        marks = entities.fields.marks[TEAM_FIELD]
        if not wanted or way_from(setup.mesh, marks, loot.area, loot.x, loot.y)[0] > setup.params[0].survivor_scavenge:
            continue
        if not take_loot(setup, entities, who, entities.placed[i]):
            return navigate_to(setup, entities, who, loot.x, loot.y, loot.area, speed)
    return False


@inlined
def _separation(entities: Entities, a: int, b: int) -> float:
    """No more than the walk between two survivors."""
    return max(apart(entities.bodies[a], entities.bodies[b]), abs(entities.gear[a].to_exit - entities.gear[b].to_exit))


@inlined
def _travel(setup: Setup, entities: Entities, who: int, speed: float) -> None:
    """The first alive follows the route, and waits for any who straggle, fight or heal. The rest follow it in a file.

    The roles are fixed, since bots that each made for whoever was last would chase each other round a loop.
    """
    me, params, goal = entities.bodies[who], setup.params[0], setup.exit[0]
    leader, rank, widest, busy = who, 0, 0.0, False
    for other in range(team_size(entities) - 1, -1, -1):
        if entities.bodies[other].role == Role.SURVIVOR:
            leader, rank = min(leader, other), rank + (other < who)
            widest = max(widest, _separation(entities, who, other))
            busy |= entities.gear[other].threat <= STAND_RANGE or is_tending(entities.bodies[other])
    spacing = min(params.survivor_spacing, params.survivor_regroup / 3)
    if entities.gear[leader].to_exit <= spacing + ARM:
        if entities.gear[who].to_exit > ARM:
            walk_to(setup, me, goal.x, goal.y, setup.to_exit, speed)
    elif who != leader:
        guide, room = entities.bodies[leader], max(spacing * (rank + 1) / (team_size(entities) - 1), ARM)
        if max(entities.gaps[who, leader], _separation(entities, who, leader)) > room:
            navigate_to(setup, entities, who, guide.x, guide.y, guide.area, speed)
    elif not busy and widest < max(params.survivor_regroup - ARM, 2 * ARM):
        pace = DAWDLING_PACE if widest > 2 * max(spacing, ARM) else 1.0
        walk_to(setup, me, goal.x, goal.y, setup.to_exit, speed * pace)


@inlined
def _keep_clear(setup: Setup, entities: Entities, who: int) -> None:
    """Edge away from teammates, and give a sitting Witch a wide berth."""
    me, pace = entities.bodies[who], length(entities.bodies[who].wish_x, entities.bodies[who].wish_y)
    for other in range(len(entities.bodies)):
        body, gap = entities.bodies[other], entities.gaps[who, other]
        sitting = body.role == Role.WITCH and body.pose == Pose.IDLE
        room = (
            WITCH_ROOM * setup.kinds[body.kind].crowding
            if sitting
            else ELBOW_ROOM
            if other < team_size(entities)
            else 0.0
        )
        if other != who and gap < room and me.pose == Pose.ACTIVE:
            # The team starts on one point, and from there each has a way of its own.
            away = (
                math.atan2(me.y - body.y, me.x - body.x)
                if apart(me, body) > 0
                else math.tau * who / team_size(entities)
            )
            push = (1 - gap / room) * (2 * pace if sitting else ELBOW_SPEED)
            me.wish_x, me.wish_y = me.wish_x + push * math.cos(away), me.wish_y + push * math.sin(away)
    faster = length(me.wish_x, me.wish_y) / max(pace, 1.0)
    if faster > 1:
        me.wish_x, me.wish_y = me.wish_x / faster, me.wish_y / faster


@inlined
def _watch_headway(setup: Setup, entities: Entities, who: int) -> None:
    """A bot that is getting nowhere steps in a random direction for a moment."""
    me, gear = entities.bodies[who], entities.gear[who]
    moved = length(me.x - gear.anchor_x, me.y - gear.anchor_y) > HEADWAY
    trying = me.pose == Pose.ACTIVE and length(me.wish_x, me.wish_y) > HEADWAY
    if (moved and gear.stuck < STUCK_AFTER) or not trying or gear.stuck > STUCK_AFTER + SIDESTEP:
        gear.anchor_x, gear.anchor_y, gear.stuck = me.x, me.y, 0.0
    elif gear.stuck < STUCK_AFTER <= gear.stuck + STEP:
        angle, speed = math.tau * uniform(entities), setup.params[0].survivor_limp_speed
        me.wish_x, me.wish_y = speed * math.cos(angle), speed * math.sin(angle)
    gear.stuck += STEP
