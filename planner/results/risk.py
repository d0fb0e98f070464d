"""Risk: how many seconds a playthrough spends at the edge of being seen.

Each tick counts by the gap between the player and the nearest cone: in full with no gap or in a fight, by half at
1 m, and not at all from 2 m. The circle in which an enemy notices from any side is part of its cone. Only living
enemies with a clear line to the player count, and in cover only their circles do. Doors, cover and enemies are as
the playthrough's own facts have them at that tick, and a player in a passage is nowhere.

On a level with verbs, a cone is as long as it is for the player's gait, and hearing is one more circle. Both count by
the level that the enemy's meter would reach with a second more of sensing.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.play.meters import CURSOR, replay_tick, scratch_for
from stealthlab.engine.play.playthrough import ROUNDING, Playthroughs, as_filed
from stealthlab.engine.rules.actions import use
from stealthlab.engine.rules.encounter import spot, win
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.poses import pose_of
from stealthlab.engine.rules.state import History, is_there, is_watching
from stealthlab.engine.rules.suspicion import fill_meter, gain_of, meter_of, notice_at
from stealthlab.engine.rules.vision import NEVER_AGAIN, NOWHERE, Presence, in_view
from stealthlab.engine.rules.world import Layout, World

SAFE_GAP = 2.0  # m
LOOK_AHEAD = 1.0  # s
RISK_DECIMALS = 3

_WATCHER = columns(
    cos="f8",  # of half the cone's angle
    sin="f8",
    ticks_per_metre="f8",  # that enemy and player need to close a gap
    due="i8",  # the first tick at which it may be near the player
    falls="i8",  # the first tick at which it no longer patrols
)


class Dangers(NamedTuple):
    """For each playthrough."""

    risks: Array  # s
    highest_meters: Array  # from 0 to 1, on a level with verbs


def risks_of(layout: Layout, runs: Playthroughs) -> Array:
    return dangers_of(layout, runs).risks


def dangers_of(layout: Layout, runs: Playthroughs) -> Dangers:
    world, found = layout.world, Dangers(*np.zeros((2, len(runs))))
    strides = world.enemies["top_stride" if world.has_verbs else "stride"]
    watchers = np.zeros(len(world.enemies), _WATCHER)
    watchers["cos"], watchers["sin"] = np.cos(world.enemies["half_fov"]), np.sin(world.enemies["half_fov"])
    watchers["ticks_per_metre"] = 1 / (strides + layout.level.player.speed * world.tick + ROUNDING)
    tables = world, *scratch_for(layout), runs.points, runs.starts["points"], runs.events, runs.starts["events"]
    if world.has_verbs:
        _fill_dangers(*tables, watchers, np.zeros(world.poses.shape[1]), np.empty(1, CURSOR), *found)
    else:
        _fill_risks(*tables, watchers, np.zeros(world.poses.shape[1]), found.risks)
    return Dangers(*(values.round(RISK_DECIMALS) for values in found))


@kernel
def _fill_risks(
    world: World,
    usables: Array,
    history: History,
    points: Array,
    point_at: Array,
    events: Array,
    event_at: Array,
    watchers: Array,
    danger: Array,
    risks: Array,
) -> None:
    """`danger` is scratch, with a zero for each tick, and so is the history's one state."""
    state, row = history.states[0], history.rows[0]
    for run in range(len(risks)):
        for enemy in range(len(watchers)):
            watchers[enemy].due, watchers[enemy].falls = 0, NEVER_AGAIN
        for column in range(len(row)):
            row[column] = world.opening[column]
        own, passed = events[event_at[run] : event_at[run + 1]], 0
        for event in own:  # these facts never lapse, and a row knows the tick from which each holds
            if event.kind == Event.FIGHT:
                joins = watchers[event.subject].falls = _tick_from(world, event.start)
                for tick in range(joins, min(_tick_from(world, event.end), len(danger))):
                    danger[tick] = 1.0
                spot(world, history, state, event.subject, joins)
                if event.done:
                    win(world, history, state, event)
            elif event.kind == Event.ALERT:
                tick = watchers[event.subject].falls = min(_tick_from(world, event.start), len(danger) - 1)
                danger[tick] = 1.0
                spot(world, history, state, event.subject, tick)
        first, b = 0, as_filed(points[point_at[run]])
        for i in range(point_at[run], point_at[run + 1]):
            a, b = b, as_filed(points[i])
            end = min(int((b.time + ROUNDING) / world.tick) + 1, len(danger))
            while passed < len(own) and own[passed].start <= a.time + ROUNDING:
                event, passed = own[passed], passed + 1
                if event.kind == Event.USE:
                    use(world, history, state, usables[event.subject], _tick_from(world, event.end))
                elif event.kind == Event.PASS:
                    out = _tick_from(world, event.end)
                    for enemy in range(len(watchers)):
                        watchers[enemy].due = out
            _mark_move(world, row, a, b, first, end, watchers, danger)
            first = max(first, end)
        risks[run] = _drain(danger, first) * world.tick


@kernel
def _fill_dangers(
    world: World,
    usables: Array,
    history: History,
    points: Array,
    point_at: Array,
    events: Array,
    event_at: Array,
    watchers: Array,
    danger: Array,
    cursors: Array,
    risks: Array,
    highest_meters: Array,
) -> None:
    """As `_fill_risks`, for a level with verbs. It goes tick by tick, since each look depends on those before."""
    for run in range(len(risks)):
        own, first, b = events[event_at[run] : event_at[run + 1]], 0, as_filed(points[point_at[run]])
        for i in range(point_at[run], point_at[run + 1]):
            a, b = b, as_filed(points[i])
            end = min(int((b.time + ROUNDING) / world.tick) + 1, len(danger))
            for tick in range(first, end):
                share = min((tick * world.tick - a.time) / max(b.time - a.time, ROUNDING), 1.0)
                place = a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)
                player = replay_tick(world, usables, history, own, cursors[0], tick, place)
                for enemy in range(len(watchers) * (player.x != NOWHERE[0])):
                    watcher = watchers[enemy]
                    is_due = tick >= watcher.due or tick == cursors[0].arrives
                    if is_due and is_watching(history.rows[0], enemy):
                        threat, meter = _threat(world, history, own, watcher, enemy, tick, player)
                        danger[tick], highest_meters[run] = max(danger[tick], threat), max(highest_meters[run], meter)
            first = max(first, end)
        for event in own:
            if event.kind == Event.FIGHT or event.kind == Event.ALERT or event.kind == Event.FIND:
                begins = _tick_from(world, event.start)
                for tick in range(begins, min(max(_tick_from(world, event.end), begins + 1), first)):
                    danger[tick] = 1.0
        risks[run] = _drain(danger, first) * world.tick


@inlined
def _threat(
    world: World, history: History, events: Array, watcher: Row, enemy: int, tick: int, player: Presence
) -> tuple[float, float]:
    """Have an enemy look. Returns the danger from it, and its meter if it senses the player."""
    row, traits, x, y, is_low = history.rows[0], world.enemies[enemy], player.x, player.y, not player.running
    pose = pose_of(world, events, row, enemy, tick)
    distance = length(x - pose.x, y - pose.y)
    spare = distance - traits.furthest - SAFE_GAP
    watcher.due = tick + int(max(spare, 0.0) * watcher.ticks_per_metre) + 1
    if spare >= 0 or not is_there(world, row, enemy, tick):
        return 0.0, 0.0
    gain = gain_of(world, events, row, enemy, tick, player)
    if gain > 0:
        fill_meter(world, history, history.states[0], enemy, tick, gain)
    meter = meter_of(world, row, enemy, tick)
    weight = min(meter + LOOK_AHEAD / max(notice_at(traits, distance), LOOK_AHEAD), 1.0)
    threat = weight if gain > 0 else 0.0
    if player.running and traits.hearing > 0:
        threat = max(threat, weight * (1 - max(distance - traits.hearing, 0.0) / SAFE_GAP))
    gap = _gap_to_cone(watcher, pose, traits.sneak_range if is_low else traits.range, x - pose.x, y - pose.y, distance)
    by_cone, by_circle = weight * (1 - gap / SAFE_GAP), 1 - max(distance - traits.radius, 0.0) / SAFE_GAP
    if by_cone > max(threat, by_circle) and in_view(world, row, tick, pose, x, y, True, is_low):
        threat = by_cone
    elif by_circle > threat and in_view(world, row, tick, pose, x, y, False, is_low):
        threat = by_circle
    return threat, meter if gain > 0 else 0.0


@inlined
def _drain(danger: Array, ticks: int) -> float:
    """The sum of so many ticks, which are left at zero."""
    total = 0.0
    for tick in range(ticks):
        total, danger[tick] = total + danger[tick], 0.0
    return total


@inlined
def _tick_from(world: World, time: float) -> int:
    return max(math.ceil((time - ROUNDING) / world.tick), 0)


@inlined
def _mark_move(world: World, row: Array, a: Row, b: Row, first: int, end: int, watchers: Array, danger: Array) -> None:
    """Raise the danger of each tick of a straight move."""
    while first < end and danger[first] == 1:  # a fight
        first += 1
    pace = 1 / (b.time - a.time) if b.time > a.time else 0.0
    vx, vy = (b.x - a.x) * pace, (b.y - a.y) * pace
    for enemy in range(len(watchers)):
        watcher, traits = watchers[enemy], world.enemies[enemy]
        tick, last = max(first, watcher.due), min(end, watcher.falls)
        while tick < last:
            pose, since = world.poses[enemy, tick], tick * world.tick - a.time
            x, y = a.x + vx * since, a.y + vy * since
            distance = length(x - pose.x, y - pose.y)
            if distance >= traits.reach + SAFE_GAP:
                tick += int((distance - traits.reach - SAFE_GAP) * watcher.ticks_per_metre) + 1
                continue
            if not is_there(world, row, enemy, tick):
                tick += 1
                continue
            by_circle = 1 - max(distance - traits.radius, 0.0) / SAFE_GAP
            by_cone = 1 - _gap_to_cone(watcher, pose, traits.range, x - pose.x, y - pose.y, distance) / SAFE_GAP
            if by_cone > max(danger[tick], by_circle) and in_view(world, row, tick, pose, x, y, True, False):
                danger[tick] = by_cone
            elif by_circle > danger[tick] and in_view(world, row, tick, pose, x, y, False, False):
                danger[tick] = by_circle
            tick += 1
        watcher.due = tick


@inlined
def _gap_to_cone(watcher: Row, pose: Row, sight: float, dx: float, dy: float, distance: float) -> float:
    along, across = dx * pose.cos + dy * pose.sin, abs(dx * pose.sin - dy * pose.cos)
    if along >= distance * watcher.cos:
        return max(distance - sight, 0.0)
    on_edge = min(max(along * watcher.cos + across * watcher.sin, 0.0), sight)
    return length(along - on_edge * watcher.cos, across - on_edge * watcher.sin)
