"""A playthrough's rows and meters, worked out again from its record."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns, whole
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import kernel, outlined
from stealthlab.engine.play.playthrough import ROUNDING, Playthrough
from stealthlab.engine.rules.actions import use
from stealthlab.engine.rules.detours import leave_patrol
from stealthlab.engine.rules.encounter import spot, win
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import History, is_watching, new_history
from stealthlab.engine.rules.suspicion import fill_meter, find, gain_of, meter_of
from stealthlab.engine.rules.targets import Place, Verb
from stealthlab.engine.rules.verbs import fall, throw
from stealthlab.engine.rules.vision import NOWHERE, Presence, is_running
from stealthlab.engine.rules.world import FALLEN, Layout, World, column_for

# How far a replay has come: the events entered; the ticks at which the last passage and the last fight end; the player.
CURSOR = columns(entered="i8", arrives="i8", fights_until="i8", x="f8", y="f8", running="?")


class Meters(NamedTuple):
    """For each tick from the start."""

    values: Array  # (ticks, enemies) from 0 to 1; 0 for one who has stopped
    running: Array  # (ticks,) whether the player is


def scratch_for(layout: Layout) -> tuple[Array, History]:
    """What `enter_event` needs: the targets that are used, and a history of one state with the opening row."""
    history = new_history(layout.world, 1)
    history.rows[0], history.states["row"] = layout.world.opening, 0
    return layout.targets[layout.targets["verb"] == Verb.USE], history


@outlined
def enter_event(world: World, usables: Array, history: History, events: Array, index: int, due: float) -> float:
    """Change the history's one row for an event that has begun, as it stands at a time.

    Returns the seconds that an enemy who joins a fight takes to kill.
    """
    state, row, event = history.states[0], history.rows[0], events[index]
    first, subject, seconds = round(event.start / world.tick), whole(event.subject), 0.0
    if event.kind == Event.PICKUP:
        row[world.packs_from + subject] = 0
    elif event.kind == Event.USE and event.end <= due:
        use(world, history, state, usables[subject], round(event.end / world.tick))
    elif event.kind == Event.FIGHT or event.kind == Event.ALERT:
        row[subject], seconds = first, spot(world, history, state, subject, first)  # it stops
        if event.kind == Event.FIGHT and event.done and event.end <= due:
            win(world, history, state, event)
    elif not world.has_verbs:
        return seconds
    elif event.kind == Event.TAKEDOWN:
        fall(world, history, state, subject, first, first + 1)
    elif event.kind == Event.THROW and event.end <= due:
        throw(world, history, state)
    elif event.kind == Event.FIND and world.enemies[subject].found_at >= 0:
        find(world, history, state, subject, int(event.amount), first)
    elif event.kind == Event.DETOUR:
        last = index + 1
        while last + 1 < len(events) and events[last + 1].kind == Event.KEYFRAME:
            last += 1
        leave_patrol(world, history, state, events, index, last)
    return seconds


def played(layout: Layout, events: Array, time: float) -> tuple[Array, Array]:
    """The state's row at a time of a playthrough, and the seconds that each enemy who has joined takes to kill."""
    begun, (usables, history) = events[events["start"] <= time + ROUNDING], scratch_for(layout)
    _enter_events(layout.world, usables, history, begun, time + ROUNDING, seconds := np.zeros(len(begun)))
    return history.rows[0], seconds[begun["kind"] == Event.FIGHT]


@kernel
def _enter_events(world: World, usables: Array, history: History, events: Array, due: float, seconds: Array) -> None:
    for index in range(len(events)):
        seconds[index] = enter_event(world, usables, history, events, index, due)


def meters_of(layout: Layout, run: Playthrough, until: float = math.inf) -> Meters:
    world = layout.world
    ticks = min(int((min(run.duration, until) + ROUNDING) / world.tick) + 1, world.poses.shape[1])
    meters = Meters(np.zeros((ticks, len(world.enemies)), np.float32), np.ones(ticks, bool))
    if world.has_verbs:
        times = np.arange(ticks) * world.tick
        places = np.column_stack([np.interp(times, run.points["time"], run.points[axis]) for axis in ("x", "y")])
        _fill_meters(
            world, *scratch_for(layout), np.ascontiguousarray(run.events), places, np.empty(1, CURSOR), *meters
        )
    return meters


@outlined
def replay_tick(
    world: World, usables: Array, history: History, events: Array, cursor: Row, tick: int, place: Place
) -> Presence:
    """Bring the history's one row to a tick's look, on a level with verbs. Ticks come in order, and 0 starts afresh."""
    row = history.rows[0]
    if tick == 0:
        cursor.entered, cursor.arrives, cursor.fights_until, cursor.running = 0, 0, 0, False
        cursor.x, cursor.y = place
        for column in range(len(row)):
            row[column] = world.opening[column]
    while cursor.entered < len(events) and round(events[cursor.entered].start / world.tick) < tick:
        event = events[cursor.entered]
        enter_event(world, usables, history, events, cursor.entered, math.inf)
        if event.kind == Event.PASS:
            cursor.arrives = round(event.end / world.tick)
            cursor.x, cursor.y = NOWHERE
        elif event.kind == Event.FIGHT:
            cursor.fights_until = row[column_for(world, whole(event.subject)) + FALLEN]
        cursor.entered += 1
    x, y = NOWHERE if tick < cursor.arrives else place
    runs = tick > cursor.arrives and is_running(world, length(x - cursor.x, y - cursor.y))
    player = Presence(x, y, cursor.x, cursor.y, runs or tick < cursor.fights_until, cursor.running)
    cursor.x, cursor.y, cursor.running = x, y, player.running
    return player


@kernel
def _fill_meters(
    world: World,
    usables: Array,
    history: History,
    events: Array,
    places: Array,
    cursors: Array,
    values: Array,
    running: Array,
) -> None:
    state: Row = history.states[0]
    row = history.rows[0]
    for tick in range(len(places)):
        player = replay_tick(world, usables, history, events, cursors[0], tick, (places[tick, 0], places[tick, 1]))
        running[tick] = player.running
        for enemy in range(len(world.enemies)):
            if is_watching(row, enemy):
                gain = gain_of(world, events, row, enemy, tick, player)
                if gain > 0:
                    fill_meter(world, history, state, enemy, tick, gain)
                values[tick, enemy] = meter_of(world, row, enemy, tick)
