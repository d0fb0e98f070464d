"""What any survivor can do besides fighting, be it a bot or a person: walk, heal, revive and take loot."""

from stealthlab.engine.arrays import Row
from stealthlab.engine.geometry.outline import touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.horde.entities import (
    PISTOL,
    RIFLE,
    SMG,
    STEP,
    Entities,
    EventKind,
    Item,
    Pose,
    Role,
    Setup,
    report,
)
from stealthlab.engine.horde.harm import kill_survivor
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.tolerances import GRAZE

ARM = 1.3  # m within which a survivor reaches a teammate or an item
HIT_PACE = 0.4  # of its speed, just after a hit
LOW_AMMO = 0.6  # of a full load


@inlined
def wear(setup: Setup, entities: Entities, who: int) -> None:
    """Temporary health drains, and the fallen bleed."""
    me, params = entities.bodies[who], setup.params[0]
    me.temporary = max(me.temporary - params.survivor_drain * STEP, 0.0)
    if me.pose == Pose.DOWN:
        me.health -= params.survivor_bleed * STEP
        if me.health <= 0:
            kill_survivor(setup, entities, who, who)


@inlined
def limps(setup: Setup, body: Row) -> bool:
    return body.health + body.temporary < setup.params[0].survivor_limp_health


@inlined
def speed_of(setup: Setup, entities: Entities, who: int) -> float:
    params = setup.params[0]
    speed = params.survivor_limp_speed if limps(setup, entities.bodies[who]) else params.survivor_speed
    return speed * (HIT_PACE if entities.gear[who].slowed > entities.clock[0].now else 1.0)


@inlined
def is_tending(body: Row) -> bool:
    return body.pose == Pose.REVIVING or body.pose == Pose.HEALING


@inlined
def take_pills(setup: Setup, entities: Entities, who: int) -> None:
    me, params = entities.bodies[who], setup.params[0]
    entities.gear[who].pills = False
    me.temporary = min(me.temporary + params.survivor_pills_health, params.survivor_health - me.health)
    report(entities, EventKind.HEALED, who, who, float(Item.PILLS.value))


@inlined
def begin_kit(setup: Setup, entities: Entities, who: int) -> None:
    me = entities.bodies[who]
    me.pose, me.until = Pose.HEALING, entities.clock[0].now + setup.params[0].survivor_kit_time


@inlined
def begin_revive(setup: Setup, entities: Entities, who: int, patient: int) -> None:
    me, entities.gear[who].patient = entities.bodies[who], patient
    me.pose, me.until = Pose.REVIVING, entities.clock[0].now + setup.params[0].survivor_revive_time


@outlined
def tend(setup: Setup, entities: Entities, who: int) -> None:
    """Go on with a revive or a kit."""
    me, gear, params = entities.bodies[who], entities.gear[who], setup.params[0]
    patient = entities.bodies[gear.patient]
    me.wish_x = me.wish_y = 0.0
    if me.pose == Pose.REVIVING and (
        patient.role != Role.SURVIVOR or patient.pose != Pose.DOWN or patient.held_by >= 0
    ):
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
def wants(setup: Setup, gear: Row, item: int) -> bool:
    if item == Item.KIT or item == Item.PILLS:
        return not (gear.kit if item == Item.KIT else gear.pills)
    if item == Item.WEAPON:
        return gear.gun != RIFLE
    return item == Item.AMMO and (gear.gun == PISTOL or gear.spare < LOW_AMMO * setup.guns[gear.gun].ammo)


@inlined
def serves_all(item: int) -> bool:
    return item == Item.WEAPON or item == Item.AMMO


@outlined
def take_loot(setup: Setup, entities: Entities, who: int, spot: int) -> bool:
    """False if it is out of reach."""
    me, gear, loot = entities.bodies[who], entities.gear[who], entities.loot[spot]
    if length(loot.x - me.x, loot.y - me.y) > ARM or touches(setup.floor, me.x, me.y, loot.x, loot.y, GRAZE):
        return False
    report(entities, EventKind.PICKUP, who, who, float(spot))
    if serves_all(loot.item):
        gear.gun = RIFLE if loot.item == Item.WEAPON else max(gear.gun, SMG)
        gear.loaded, gear.spare = setup.guns[gear.gun].magazine, setup.guns[gear.gun].ammo
    else:
        gear.kit, gear.pills = gear.kit or loot.item == Item.KIT, gear.pills or loot.item == Item.PILLS
        loot.item = Item.NONE
    return True
