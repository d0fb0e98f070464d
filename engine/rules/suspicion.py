"""Suspicion: what each enemy senses at a tick, its meter, and the bodies that it finds."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.facts import FOR_GOOD
from stealthlab.engine.rules.game import Game
from stealthlab.engine.rules.poses import is_on_detour, patrol_tick, pose_of
from stealthlab.engine.rules.sightings import NEVER, watched
from stealthlab.engine.rules.state import History, add_event, change, establish, fits_events, is_there
from stealthlab.engine.rules.vision import BUMPED, NEVER_AGAIN, UNSEEN, Presence, in_view, sight_of_player
from stealthlab.engine.rules.world import (
    BODIES,
    BODIES_A_COLUMN,
    FALLEN,
    METER,
    METER_FRACTION,
    SENSED,
    World,
    column_for,
)
from stealthlab.engine.tolerances import GRAZE, METER_SLACK, TINY

METER_UNIT = 2.0**30  # a meter is kept in two columns, to this many parts of this many parts
NOBODY = -1


class Look(NamedTuple):
    """What came of a tick. The first two are enemies, or NOBODY."""

    sensed_by: int
    seen_by: int  # who spots the player, or finds a body
    soonest: int  # the next tick at which anybody could do either


@inlined
def meter_of(world: World, row: Array, enemy: int, tick: int) -> float:
    """At a tick, if the enemy senses nothing more until then."""
    own = column_for(world, enemy)
    last = (row[own + METER] + row[own + METER_FRACTION] / METER_UNIT) / METER_UNIT
    return max(last - world.enemies[enemy].drain * max(tick - row[own + SENSED], 0), 0.0)


@inlined
def senses_now(world: World, row: Array, enemy: int, tick: int) -> bool:
    """For a row that has had the tick's look."""
    return row[column_for(world, enemy) + SENSED] == tick and meter_of(world, row, enemy, tick) > 0


@inlined
def fill_meter(world: World, history: History, state: Row, enemy: int, tick: int, gain: float) -> None:
    """In a row that is the state's own."""
    parts = min(meter_of(world, history.rows[state.row], enemy, tick - 1) + gain, 1.0) * METER_UNIT
    own = column_for(world, enemy)
    change(history, state, own + METER, int(parts))
    change(history, state, own + METER_FRACTION, int(parts % 1 * METER_UNIT))
    change(history, state, own + SENSED, tick)


@inlined
def spots(world: World, row: Array, enemy: int, tick: int, gain: float) -> bool:
    return gain > 0 and meter_of(world, row, enemy, tick - 1) + gain >= 1 - METER_SLACK


@outlined
def gain_of(world: World, events: Array, row: Array, enemy: int, tick: int, player: Presence) -> float:
    """What a tick adds to the meter of an enemy who has not stopped: 0 if it does not sense the player."""
    traits, pose = world.enemies[enemy], pose_of(world, events, row, enemy, tick)
    distance = length(player.x - pose.x, player.y - pose.y)
    if distance > traits.furthest:
        return 0.0
    sight = sight_of_player(world, row, enemy, tick, pose, pose_of(world, events, row, enemy, max(tick - 1, 0)), player)
    if sight == BUMPED:
        return 1.0
    if sight == UNSEEN and not (_is_heard(traits, distance, player) and is_there(world, row, enemy, tick)):
        return 0.0
    return world.tick / max(notice_at(traits, distance), world.tick)


@inlined
def notice_at(traits: Row, distance: float) -> float:
    """The seconds of sensing that fill an enemy's meter."""
    share = min(distance / (traits.range + GRAZE), 1.0)
    return float(traits.notice_near + (traits.notice_far - traits.notice_near) * share)


@inlined
def _is_heard(traits: Row, distance: float, player: Presence) -> bool:
    return player.running and distance <= traits.hearing and traits.hearing > 0


@outlined
def next_body(world: World, events: Array, row: Array, enemy: int, tick: int, first: int) -> tuple[int, int]:
    """Of the enemies from `first` on, one whose body it finds now, or NOBODY; and the ticks until it next could."""
    traits, pose, wait = world.enemies[enemy], pose_of(world, events, row, enemy, tick), NEVER_AGAIN
    for body in range(first, len(world.enemies)):
        fallen = row[column_for(world, body) + FALLEN]
        if fallen == FOR_GOOD or row[traits.found_at + body // BODIES_A_COLUMN] >> body % BODIES_A_COLUMN & 1:
            continue
        lies = pose_of(world, events, row, body, tick)
        dx, dy = lies.x - pose.x, lies.y - pose.y
        distance = length(dx, dy)
        in_cone = distance <= traits.range and dx * pose.cos + dy * pose.sin >= distance * traits.cos_half_fov
        if (
            (in_cone or distance == 0)
            and fallen <= tick
            and is_there(world, row, enemy, tick)
            and in_view(world, row, tick, pose, lies.x, lies.y, True, True)
        ):
            return body, 1
        wait = min(wait, _ticks_to_close(distance - traits.range, traits.top_stride))
    return NOBODY, wait


@inlined
def _ticks_to_close(gap: float, stride: float) -> int:
    return int(min(max(gap - GRAZE, 0.0) / (stride + TINY), NEVER_AGAIN)) + 1


@outlined
def sense(game: Game, history: History, row: Array, tick: int, player: Presence, stride: float) -> Look:
    """Fill the history's `senses` for a tick, and change nothing else but when each enemy next looks.

    The player goes on at `stride` metres a tick.
    """
    world, events, sensed_by, seen_by, soonest = game.world, history.events, NOBODY, NOBODY, NEVER_AGAIN
    for enemy in range(len(world.enemies)):
        traits, senses = world.enemies[enemy], history.senses[enemy]
        senses.gain, senses.body = 0.0, NOBODY
        if history.next_look[enemy] == tick:
            pose = pose_of(world, events, row, enemy, tick)
            distance = length(player.x - pose.x, player.y - pose.y)
            wait = _ticks_to_close(distance - traits.furthest, stride + traits.top_stride)
            if distance <= traits.furthest and (
                _is_heard(traits, distance, player)
                or traits.sneak_range > traits.range
                or is_on_detour(world, row, enemy, tick)
                or watched(game.sight, enemy, patrol_tick(world, row, enemy, tick), player.x, player.y) != NEVER
            ):
                senses.gain = gain_of(world, events, row, enemy, tick, player)
            if traits.found_at >= 0 and row[world.verbs.player_from + BODIES]:
                senses.body, until = next_body(world, events, row, enemy, tick, whole(0))
                wait = min(wait, until)
            history.next_look[enemy] += wait
            sensed_by = enemy if senses.gain > 0 else sensed_by
            if seen_by < 0 and (senses.body >= 0 or spots(world, row, enemy, tick, senses.gain)):
                seen_by = enemy
        soonest = min(soonest, history.next_look[enemy])
    return Look(sensed_by, seen_by, soonest)


@inlined
def find(world: World, history: History, state: Row, enemy: int, body: int, tick: int) -> None:
    """Change a state's own row for a body that is found."""
    traits = world.enemies[enemy]
    column = traits.found_at + body // BODIES_A_COLUMN
    change(history, state, column, history.rows[state.row, column] | 1 << body % BODIES_A_COLUMN)
    establish(world, history, state, traits.raises, tick + 1, FOR_GOOD)
    if traits.raises_once:
        change(history, state, enemy, tick)


@outlined
def take_in(world: World, history: History, state: Row, tick: int, player: Presence) -> None:
    """Enter what `sense` found in the latest state, whose row is its own. `senses` then says who spots the player."""
    row, time = history.rows[state.row], tick * world.tick
    for enemy in range(len(world.enemies)):
        senses, body = history.senses[enemy], whole(history.senses[enemy].body)
        senses.spots = spots(world, row, enemy, tick, senses.gain)
        if senses.gain > 0:
            if not senses.spots and meter_of(world, row, enemy, tick - 1) == 0 and fits_events(history, 1):
                glimpse = add_event(history, state, Event.GLIMPSE, enemy, time, 0.0)
                glimpse.x, glimpse.y = player.x, player.y
            fill_meter(world, history, state, enemy, tick, senses.gain)
        while body >= 0 and fits_events(history, 1):
            add_event(history, state, Event.FIND, enemy, time, np.float64(body))
            find(world, history, state, enemy, body, tick)
            body = next_body(world, history.events, row, enemy, tick, body + 1)[0]
