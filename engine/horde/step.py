"""One step of the simulation, between two of pymunk's: settle the bodies, look, think, and push."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.outline import depth_in, touches
from stealthlab.engine.geometry.sliding import pushed_out
from stealthlab.engine.horde.entities import STEP, TEAM, TEAM_FIELD, Entities, Role, Stage, apart
from stealthlab.engine.horde.gunplay import pick_target
from stealthlab.engine.horde.infected import act_as_infected
from stealthlab.engine.horde.physics import FX, FY, VX, VY, WINGS, X, Y
from stealthlab.engine.horde.survivors import act_as_survivor
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.nav.fields import spread, way_from
from stealthlab.engine.nav.mesh import area_at
from stealthlab.engine.tolerances import CONTACT, GRAZE

LOOK_EVERY, SPREAD_EVERY = 3, 15  # steps


@kernel
def step(stage: Stage, entities: Entities, motion: Array) -> None:
    clock, bodies = entities.clock[0], entities.bodies
    for who in range(len(bodies)):
        if bodies[who].role != Role.NOBODY:
            _settle(stage, bodies[who], motion[who, X], motion[who, Y])
    if clock.step % SPREAD_EVERY == 0:
        for who in range(TEAM):
            source = entities.sources[who]
            source.x, source.y = bodies[who].x, bodies[who].y
            source.area = bodies[who].area if bodies[who].role == Role.SURVIVOR else -1
        spread(stage.mesh, entities.fields, np.int64(TEAM_FIELD), entities.sources, stage.chase_range)
    for who in range(TEAM):
        entities.gear[who].to_exit = _walk_to_exit(stage, bodies[who])
        if clock.step % LOOK_EVERY == 0:
            _look(stage, entities, who)
            pick_target(stage, entities, who)
    for who in range(len(bodies)):
        if bodies[who].role == Role.SURVIVOR:
            act_as_survivor(stage, entities, who)
        elif bodies[who].role != Role.NOBODY:
            act_as_infected(stage, entities, who)
    for who in range(len(bodies)):
        body, row = bodies[who], motion[who]
        if body.role == Role.NOBODY:
            row[X], row[Y], row[VX], row[VY], row[FX], row[FY] = WINGS * (1 + who / len(bodies)), WINGS, 0, 0, 0, 0
        else:
            row[X], row[Y], row[FX], row[FY] = (
                body.x,
                body.y,
                (body.wish_x - row[VX]) / STEP,
                (body.wish_y - row[VY]) / STEP,
            )
    clock.step += 1
    clock.now = clock.step * STEP


@inlined
def _walk_to_exit(stage: Stage, body: Row) -> float:
    if body.area == stage.exit[0].area:
        return apart(body, stage.exit[0])
    return way_from(stage.mesh, stage.to_exit, body.area, body.x, body.y)[0]


@outlined
def _settle(stage: Stage, body: Row, x: float, y: float) -> None:
    """Take pymunk's position, pushed clear of the walls. A body that it took through one stays where it was."""
    if x == body.x and y == body.y:
        return
    if touches(stage.floor, body.x, body.y, x, y, stage.radius - CONTACT):
        x, y = pushed_out(stage.floor, x, y, stage.radius)
        if touches(stage.floor, body.x, body.y, x, y, GRAZE) or depth_in(stage.floor, x, y) < stage.radius - CONTACT:
            return
    body.x, body.y = x, y
    body.area = area_at(stage.mesh, x, y, body.area)


@outlined
def _look(stage: Stage, entities: Entities, who: int) -> None:
    me = entities.bodies[who]
    for other in range(len(entities.bodies)):
        body = entities.bodies[other]
        gap = apart(me, body)
        near = me.role == Role.SURVIVOR and body.role != Role.NOBODY and gap <= stage.figures[0].common_alert_sight
        entities.gaps[who, other] = (
            gap if near and not touches(stage.opaque, me.x, me.y, body.x, body.y, GRAZE) else math.inf
        )
