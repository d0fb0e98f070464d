"""The survivor bots. Each step, one does the first of these that applies: flee a Tank, free a teammate, revive one,
heal, stand and fight, scavenge, or travel with the team. It shoots whenever its hands are free.
"""

import math

from stealthlab.engine.arrays import Row
from stealthlab.engine.geometry.outline import touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.horde.entities import (
    PISTOL,
    RIFLE,
    SMG,
    STEP,
    TEAM,
    TEAM_FIELD,
    Entities,
    EventKind,
    Item,
    Pose,
    Role,
    Setup,
    apart,
    is_standing,
    report,
    uniform,
)
from stealthlab.engine.horde.gunplay import shoot, shove
from stealthlab.engine.horde.harm import kill_survivor
from stealthlab.engine.horde.steering import flee, navigate_to, walk_to
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.nav.fields import way_from
from stealthlab.engine.tolerances import GRAZE

TANK_ROOM = 7.0  # m that a bot tries to keep from a Tank
WITCH_ROOM = 1.8  # times the distance that wakes her
STAND_RANGE = 9.0  # m: a bot holds its ground against anything alerted this near
BUSY_RANGE = 3.5  # m: with anything alerted this near, it starts no revive
ARM = 1.3  # m within which a bot reaches a teammate or an item
ELBOW_ROOM, ELBOW_SPEED = 0.9, 1.5  # m, and m/s at which bots that overlap part
AIMING_PACE, DAWDLING_PACE, HIT_PACE = 0.45, 0.6, 0.4  # shares of its speed
LOW_AMMO = 0.6  # of a full load
HEADWAY = 0.5  # m
STUCK_AFTER, SIDESTEP = 2.0, 0.6  # s with no headway, and of walking any other way after that


@outlined
def act_as_survivor(setup: Setup, entities: Entities, who: int) -> None:
    me, params, now = entities.bodies[who], setup.params[0], entities.clock[0].now
    me.temporary = max(me.temporary - params.survivor_drain * STEP, 0.0)
    if me.pose == Pose.DOWN:
        me.health -= params.survivor_bleed * STEP
        if me.health <= 0:
            kill_survivor(setup, entities, who, who)
            return
    if me.held_by >= 0:  # its holder moves it
        return
    if me.pose == Pose.REVIVING or me.pose == Pose.HEALING:
        me.wish_x = me.wish_y = 0.0
        _tend(setup, entities, who)
        return
    if me.reeling <= now and entities.gear[who].stuck < STUCK_AFTER:
        me.wish_x = me.wish_y = 0.0
        if me.pose != Pose.DOWN:
            _decide(setup, entities, who)
            _keep_clear(setup, entities, who)
    _watch_headway(setup, entities, who)
    if me.pose == Pose.ACTIVE:
        shove(setup, entities, who)
    shoot(setup, entities, who)


@inlined
def _nearest_threats(entities: Entities, who: int) -> tuple[float, int]:
    """How far the nearest alerted infected in sight is, and the nearest Tank, or -1."""
    nearest, tank = math.inf, -1
    for other in range(TEAM, len(entities.bodies)):
        gap = entities.gaps[who, other]
        if gap < math.inf and entities.bodies[other].pose != Pose.IDLE:
            nearest = min(nearest, gap)
            if entities.bodies[other].role == Role.TANK and (tank < 0 or gap < entities.gaps[who, tank]):
                tank = other
    return nearest, tank


@inlined
def _is_nearest_helper(entities: Entities, who: int, place: Row) -> bool:
    for other in range(TEAM):
        if is_standing(entities.bodies[other]) and other != who:
            theirs, mine = apart(entities.bodies[other], place), apart(entities.bodies[who], place)
            if entities.bodies[other].pose != Pose.HEALING and (theirs < mine or (theirs == mine and other < who)):
                return False
    return True


@inlined
def _decide(setup: Setup, entities: Entities, who: int) -> None:
    me, gear, params, now = entities.bodies[who], entities.gear[who], setup.params[0], entities.clock[0].now
    hurt = me.health + me.temporary < params.survivor_limp_health
    speed = (params.survivor_limp_speed if hurt else params.survivor_speed) * (HIT_PACE if gear.slowed > now else 1.0)
    threat, tank = _nearest_threats(entities, who)
    if hurt and gear.pills and (threat < math.inf or not gear.kit):
        gear.pills = False
        me.temporary = min(me.temporary + params.survivor_pills_health, params.survivor_health - me.health)
        report(entities, EventKind.HEALED, who, who, float(Item.PILLS.value))
    if tank >= 0 and entities.gaps[who, tank] < TANK_ROOM:
        flee(setup, me, entities.bodies[tank], speed)
        return
    needy = -1  # the held come before the fallen
    for other in range(TEAM):
        if entities.bodies[other].role == Role.SURVIVOR and not is_standing(entities.bodies[other]):
            needy = other if needy < 0 or entities.bodies[other].held_by >= 0 else needy
    if needy >= 0:
        _help(setup, entities, who, needy, speed, threat)
    elif gear.kit and threat == math.inf and (hurt or gear.downs + 1 >= params.survivor_fatal_down > 1):
        me.pose, me.until = Pose.HEALING, now + params.survivor_kit_time
    elif threat > STAND_RANGE and tank < 0:
        speed *= AIMING_PACE if me.target >= 0 else 1.0
        if not _scavenge(setup, entities, who, speed):
            _travel(setup, entities, who, speed)


@inlined
def _help(setup: Setup, entities: Entities, who: int, needy: int, speed: float, threat: float) -> None:
    me, mate, params = entities.bodies[who], entities.bodies[needy], setup.params[0]
    mine = _is_nearest_helper(entities, who, mate)
    if entities.gaps[who, needy] > (ARM if mine else params.survivor_spacing):
        navigate_to(setup, entities, who, mate.x, mate.y, mate.area, speed)
    elif mine and mate.held_by < 0 and threat > BUSY_RANGE:
        me.pose = Pose.REVIVING
        me.until = entities.clock[0].now + params.survivor_revive_time
        entities.gear[who].patient = needy


@inlined
def _tend(setup: Setup, entities: Entities, who: int) -> None:
    """Go on with a revive or a kit, unless a Tank comes."""
    me, gear, params = entities.bodies[who], entities.gear[who], setup.params[0]
    patient, tank = entities.bodies[gear.patient], _nearest_threats(entities, who)[1]
    lost = me.pose == Pose.REVIVING and (
        patient.role != Role.SURVIVOR or patient.pose != Pose.DOWN or patient.held_by >= 0
    )
    if lost or (tank >= 0 and entities.gaps[who, tank] < TANK_ROOM):
        me.pose = Pose.ACTIVE
    elif entities.clock[0].now >= me.until:
        if me.pose == Pose.REVIVING:
            patient.pose, patient.health, patient.temporary = Pose.ACTIVE, 1.0, params.survivor_revive_health
            report(entities, EventKind.REVIVED, who, gear.patient, 0.0)
        else:
            me.health += params.survivor_kit_share * (params.survivor_health - me.health)
            me.temporary, gear.kit, gear.downs = 0.0, False, 0
            report(entities, EventKind.HEALED, who, who, float(Item.KIT.value))
        me.pose = Pose.ACTIVE


@inlined
def _wants(setup: Setup, gear: Row, item: int) -> bool:
    if item == Item.KIT or item == Item.PILLS:
        return not (gear.kit if item == Item.KIT else gear.pills)
    if item == Item.WEAPON:
        return gear.gun != RIFLE
    return item == Item.AMMO and (gear.gun == PISTOL or gear.spare < LOW_AMMO * setup.guns[gear.gun].ammo)


@outlined
def _scavenge(setup: Setup, entities: Entities, who: int, speed: float) -> bool:
    """Go for the first item near the team that this bot is the first to want. Weapons and ammo serve everyone."""
    me, gear = entities.bodies[who], entities.gear[who]
    for i in range(entities.clock[0].placed):
        loot = entities.loot[entities.placed[i]]
        shared = loot.item == Item.WEAPON or loot.item == Item.AMMO
        wanted = _wants(setup, gear, loot.item)
        for other in range(0 if shared else who):
            wanted &= not (is_standing(entities.bodies[other]) and _wants(setup, entities.gear[other], loot.item))
        marks = entities.fields.marks[TEAM_FIELD]
        if not wanted or way_from(setup.mesh, marks, loot.area, loot.x, loot.y)[0] > setup.params[0].survivor_scavenge:
            continue
        away = length(loot.x - me.x, loot.y - me.y)
        if away > ARM or touches(setup.floor, me.x, me.y, loot.x, loot.y, GRAZE):
            return navigate_to(setup, entities, who, loot.x, loot.y, loot.area, speed)
        report(entities, EventKind.PICKUP, who, who, float(entities.placed[i]))
        if shared:
            gear.gun = RIFLE if loot.item == Item.WEAPON else max(gear.gun, SMG)
            gear.loaded, gear.spare = setup.guns[gear.gun].magazine, setup.guns[gear.gun].ammo
        else:
            gear.kit, gear.pills = gear.kit or loot.item == Item.KIT, gear.pills or loot.item == Item.PILLS
            loot.item = Item.NONE
    return False


@inlined
def _separation(entities: Entities, a: int, b: int) -> float:
    """No more than the walk between two survivors."""
    return max(apart(entities.bodies[a], entities.bodies[b]), abs(entities.gear[a].to_exit - entities.gear[b].to_exit))


@inlined
def _travel(setup: Setup, entities: Entities, who: int, speed: float) -> None:
    """The first alive follows the route and waits for stragglers; the rest follow it in a loose file.

    The roles are fixed, since bots that each made for whoever was last would chase each other round a loop.
    """
    me, params, goal = entities.bodies[who], setup.params[0], setup.exit[0]
    leader, rank, widest = who, 0, 0.0
    for other in range(TEAM - 1, -1, -1):
        if entities.bodies[other].role == Role.SURVIVOR:
            leader, rank = min(leader, other), rank + (other < who)
            widest = max(widest, _separation(entities, who, other))
    spacing = min(params.survivor_spacing, params.survivor_regroup / 3)
    if entities.gear[leader].to_exit <= spacing + ARM:
        if entities.gear[who].to_exit > ARM:
            walk_to(setup, me, goal.x, goal.y, setup.to_exit, speed)
    elif who != leader:
        guide, room = entities.bodies[leader], max(spacing * (rank + 1) / (TEAM - 1), ARM)
        if max(entities.gaps[who, leader], _separation(entities, who, leader)) > room:
            navigate_to(setup, entities, who, guide.x, guide.y, guide.area, speed)
    elif widest < max(params.survivor_regroup - ARM, 2 * ARM):
        pace = DAWDLING_PACE if widest > 2 * max(spacing, ARM) else 1.0
        walk_to(setup, me, goal.x, goal.y, setup.to_exit, speed * pace)


@inlined
def _keep_clear(setup: Setup, entities: Entities, who: int) -> None:
    """Edge away from teammates, and give a sitting Witch a wide berth."""
    me, pace = entities.bodies[who], length(entities.bodies[who].wish_x, entities.bodies[who].wish_y)
    for other in range(len(entities.bodies)):
        body, gap = entities.bodies[other], entities.gaps[who, other]
        sitting = body.role == Role.WITCH and body.pose == Pose.IDLE
        room = WITCH_ROOM * setup.params[0].witch_crowding if sitting else ELBOW_ROOM if other < TEAM else 0.0
        if other != who and gap < room and me.pose == Pose.ACTIVE:
            # The team starts on one point, and from there each has a way of its own.
            away = math.atan2(me.y - body.y, me.x - body.x) if apart(me, body) > 0 else math.tau * who / TEAM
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
