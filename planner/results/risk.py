"""Risk: how many seconds a playthrough spends at the edge of being seen.

Each tick counts by the gap between the player and the nearest cone: in full with no gap or in a fight, by half at
1 m, and not at all from 2 m. The circle in which an enemy notices from any side is part of its cone. Only living
enemies with a clear line to the player count, and in cover only their circles do. Doors, cover and enemies are as
the playthrough's own facts have them at that tick, and a player in a passage is nowhere.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.play.playthrough import ROUNDING, Playthroughs, as_filed
from stealthlab.engine.rules.actions import use
from stealthlab.engine.rules.encounter import spot, win
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import History, is_there, new_history
from stealthlab.engine.rules.targets import Verb
from stealthlab.engine.rules.vision import NEVER_AGAIN, in_view
from stealthlab.engine.rules.world import Layout, World

SAFE_GAP = 2.0  # m
RISK_DECIMALS = 3

_WATCHER = columns(
    cos="f8",  # of half the cone's angle
    sin="f8",
    ticks_per_metre="f8",  # that enemy and player need to close a gap
    due="i8",  # the first tick at which it may be near the player
    falls="i8",  # the first tick at which it no longer patrols
)


def risks_of(layout: Layout, runs: Playthroughs) -> Array:
    """Seconds, for each playthrough."""
    world, risks = layout.world, np.empty(len(runs))
    watchers = np.zeros(len(world.enemies), _WATCHER)
    watchers["cos"], watchers["sin"] = np.cos(world.enemies["half_fov"]), np.sin(world.enemies["half_fov"])
    watchers["ticks_per_metre"] = 1 / (world.enemies["stride"] + layout.level.player.speed * world.tick + ROUNDING)
    tables = runs.points, runs.starts["points"], runs.events, runs.starts["events"]
    history, usables = new_history(world, 1), layout.targets[layout.targets["verb"] == Verb.USE]
    history.states["row"] = 0
    _fill_risks(world, usables, history, *tables, watchers, np.zeros(world.poses.shape[1]), risks)
    return risks.round(RISK_DECIMALS)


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
        total = 0.0
        for tick in range(first):
            total, danger[tick] = total + danger[tick], 0.0
        risks[run] = total * world.tick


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
