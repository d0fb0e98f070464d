"""One step of the simulation, between two of pymunk's: settle the bodies, look, think, and push."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row
from stealthlab.engine.geometry.outline import depth_in, touches
from stealthlab.engine.geometry.sliding import pushed_out
from stealthlab.engine.horde.care import wear
from stealthlab.engine.horde.entities import STEP, TEAM_FIELD, Entities, Pose, Role, Setup, apart, team_size
from stealthlab.engine.horde.gunplay import pick_target
from stealthlab.engine.horde.infected import act_as_infected
from stealthlab.engine.horde.person import act_as_person
from stealthlab.engine.horde.physics import FX, FY, VX, VY, WINGS, X, Y
from stealthlab.engine.horde.survivors import act_as_bot, size_up
from stealthlab.engine.jit.kernels import inlined, kernel, outlined
from stealthlab.engine.nav.fields import spread, way_from
from stealthlab.engine.nav.mesh import area_at
from stealthlab.engine.tolerances import CONTACT, GRAZE

LOOK_EVERY, SPREAD_EVERY = 3, 15  # steps


@kernel
def step(setup: Setup, entities: Entities, motion: Array) -> None:
    clock, bodies = entities.clock[0], entities.bodies
    for who in range(len(bodies)):
        if bodies[who].role != Role.NOBODY and motion[who, Y] > WINGS / 2:
            _settle(setup, bodies[who], motion[who, X], motion[who, Y])
    if clock.step % SPREAD_EVERY == 0:
        for who in range(team_size(entities)):
            source = entities.sources[who]
            source.x, source.y = bodies[who].x, bodies[who].y
            source.area = bodies[who].area if bodies[who].role == Role.SURVIVOR else -1
        spread(setup.mesh, entities.fields, np.int64(TEAM_FIELD), entities.sources, setup.chase_range)
    for who in range(team_size(entities)):
        entities.gear[who].to_exit = _walk_to_exit(setup, bodies[who])
        if clock.step % LOOK_EVERY == 0:
            _look(setup, entities, who)
    for who in range(team_size(entities) if clock.step % LOOK_EVERY == 0 else 0):
        size_up(entities, who)
        if who != setup.person:
            pick_target(setup, entities, who)
    for who in range(len(bodies)):
        if bodies[who].role == Role.SURVIVOR:
            _act_as_survivor(setup, entities, who)
        elif bodies[who].role != Role.NOBODY:
            act_as_infected(setup, entities, who)
    for who in range(len(bodies)):
        body, row = bodies[who], motion[who]
        if body.role == Role.NOBODY or (body.pose == Pose.DOWN and body.held_by < 0):  # the fallen block no doorway
            row[X], row[Y], row[VX], row[VY], row[FX], row[FY] = WINGS * (1 + who / len(bodies)), WINGS, 0, 0, 0, 0
        else:
            row[X] = body.x
            row[Y] = body.y
            row[FX] = (body.wish_x - row[VX]) / STEP
            row[FY] = (body.wish_y - row[VY]) / STEP
    clock.step += 1
    clock.now = clock.step * STEP


@inlined
def _act_as_survivor(setup: Setup, entities: Entities, who: int) -> None:
    wear(setup, entities, who)
    if entities.bodies[who].role != Role.SURVIVOR or entities.bodies[who].held_by >= 0:  # its holder moves it
        return
    if who == setup.person:
        act_as_person(setup, entities, who)
    else:
        act_as_bot(setup, entities, who)


@inlined
def _walk_to_exit(setup: Setup, body: Row) -> float:
    if body.area == setup.exit[0].area:
        return apart(body, setup.exit[0])
    return way_from(setup.mesh, setup.to_exit, body.area, body.x, body.y)[0]


@outlined
def _settle(setup: Setup, body: Row, x: float, y: float) -> None:
    """Take pymunk's position, pushed clear of the walls. A body that it took through one stays where it was."""
    if x == body.x and y == body.y:
        return
    if touches(setup.floor, body.x, body.y, x, y, setup.radius - CONTACT):
        x, y = pushed_out(setup.floor, x, y, setup.radius)
        if touches(setup.floor, body.x, body.y, x, y, GRAZE) or depth_in(setup.floor, x, y) < setup.radius - CONTACT:
            return
    body.x, body.y = x, y
    body.area = area_at(setup.mesh, x, y, body.area)


@outlined
def _look(setup: Setup, entities: Entities, who: int) -> None:
    me = entities.bodies[who]
    for other in range(len(entities.bodies)):
        body = entities.bodies[other]
        gap = apart(me, body)
        near = me.role == Role.SURVIVOR and body.role != Role.NOBODY and gap <= setup.params[0].common_alert_sight
        entities.gaps[who, other] = (
            gap if near and not touches(setup.opaque, me.x, me.y, body.x, body.y, GRAZE) else math.inf
        )
