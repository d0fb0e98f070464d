"""The survivor that a person plays, by the same rules as the bots but for aim, which is the person's own."""

import math

from stealthlab.engine.geometry.outline import touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.horde.care import (
    ARM,
    begin_kit,
    begin_revive,
    is_tending,
    speed_of,
    take_loot,
    take_pills,
    tend,
    wants,
)
from stealthlab.engine.horde.entities import (
    Command,
    Entities,
    EventKind,
    Pose,
    Role,
    Setup,
    report,
    team_size,
    uniform,
)
from stealthlab.engine.horde.gunplay import fire, holder_in_reach, is_ready_to_fire, reload, shove
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.tolerances import GRAZE

SCATTER, HAMPERED_SCATTER = 0.05, 0.15  # radians either way that a shot strays; and while down or covered in vomit
WIDTH, TANK_WIDTH = 0.45, 0.9  # m either side of a body's centre within which a shot strikes it
REVIVE_REACH = 1.5 * ARM  # m
HALVINGS = 9  # in the search for the wall that a shot ends at


@outlined
def act_as_person(setup: Setup, entities: Entities, who: int) -> None:
    me, control = entities.bodies[who], entities.control[0]
    pace = length(float(control.move_x), float(control.move_y))
    if is_tending(me):
        if not pace and control.command != Command.SHOVE:
            tend(setup, entities, who)
            return
        me.pose = Pose.ACTIVE
    me.facing = control.aim
    if me.reeling <= entities.clock[0].now:
        share = speed_of(setup, entities, who) / pace if pace and me.pose != Pose.DOWN else 0.0
        me.wish_x, me.wish_y = control.move_x * share, control.move_y * share
    if me.pose == Pose.ACTIVE:
        for i in range(entities.clock[0].placed):
            if wants(setup, entities.gear[who], entities.loot[entities.placed[i]].item):
                take_loot(setup, entities, who, entities.placed[i])
        _obey(setup, entities, who)
    while control.firing and not is_tending(me) and is_ready_to_fire(entities, who):
        _shoot(setup, entities, who)


@inlined
def _obey(setup: Setup, entities: Entities, who: int) -> None:
    me, gear, params, now = entities.bodies[who], entities.gear[who], setup.params[0], entities.clock[0].now
    command = entities.control[0].command
    if command == Command.SHOVE and me.ready <= now:
        _report_line(entities, EventKind.SHOVE, who, me.facing, params.survivor_shove_reach)
        shove(setup, entities, who, holder_in_reach(setup, entities, who))
    elif command == Command.RELOAD and gear.reloaded <= now:
        reload(setup, entities, gear)
    elif command == Command.HEAL and me.health < params.survivor_health:
        if gear.pills and (gear.threat < math.inf or not gear.kit):
            take_pills(setup, entities, who)
        elif gear.kit:
            begin_kit(setup, entities, who)
    elif command == Command.REVIVE:
        for other in range(team_size(entities)):
            if entities.bodies[other].pose == Pose.DOWN and entities.gaps[who, other] <= REVIVE_REACH:
                begin_revive(setup, entities, who, other)


@inlined
def _shoot(setup: Setup, entities: Entities, who: int) -> None:
    """At the nearest infected on the line. Shots pass teammates by."""
    me = entities.bodies[who]
    scatter = HAMPERED_SCATTER if me.pose == Pose.DOWN or me.marked > entities.clock[0].now else SCATTER
    angle = me.facing + scatter * (2 * uniform(entities) - 1)
    cos, sin, struck, clear, far = math.cos(angle), math.sin(angle), -1, 0.0, setup.params[0].common_alert_sight
    for other in range(team_size(entities), len(entities.bodies)):
        body = entities.bodies[other]
        along, aside = (body.x - me.x) * cos + (body.y - me.y) * sin, (body.y - me.y) * cos - (body.x - me.x) * sin
        width = max(TANK_WIDTH if body.role == Role.TANK else WIDTH, setup.radius)
        if entities.gaps[who, other] < math.inf and 0 < along < far and abs(aside) <= width:
            struck, far = other, along
    for _ in range(HALVINGS):
        middle = (clear + far) / 2
        if touches(setup.opaque, me.x, me.y, me.x + middle * cos, me.y + middle * sin, GRAZE):
            far = middle
        else:
            clear = middle
    _report_line(entities, EventKind.SHOT, who, angle, clear)
    fire(setup, entities, who, struck)


@inlined
def _report_line(entities: Entities, what: int, who: int, angle: float, reach: float) -> None:
    """An event that ends at a place, and not at a body."""
    row = entities.clock[0].events
    report(entities, what, who, who, 0.0)
    if row < len(entities.events):
        entities.events[row].x += reach * math.cos(angle)
        entities.events[row].y += reach * math.sin(angle)
