"""Where an enemy is in play: on its patrol, which each detour makes late; on a detour; or where it stopped.

A detour's keyframes are events, so `events` is the table that the row's columns point into.
"""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.patrol import poses_at
from stealthlab.engine.rules.world import BACK, FIRST_KEY, LAST_KEY, LATE, LEFT, Layout, World, column_for
from stealthlab.engine.tolerances import INSTANT


class Pose(NamedTuple):
    """As a row of POSE has it."""

    x: float
    y: float
    facing: float
    cos: float
    sin: float
    turn: float


@inlined
def patrol_tick(world: World, row: Array, enemy: int, tick: int) -> int:
    """How far through its patrol an enemy is. The patrol's clock stands during a detour, and once it has stopped."""
    tick = min(tick, row[np.uint64(enemy)])
    if not world.has_verbs:
        return tick
    own = column_for(world, enemy)
    return max(tick - row[own + LATE] + min(max(row[own + BACK] - tick, 0), row[own + BACK] - row[own + LEFT]), 0)


@inlined
def patrol_pose(world: World, row: Array, enemy: int, tick: int) -> Row:
    """For one on a detour, that is where it left its patrol."""
    return world.poses[np.uint64(enemy), np.uint64(patrol_tick(world, row, enemy, tick))]


@inlined
def is_on_detour(world: World, row: Array, enemy: int, tick: int) -> bool:
    """Or stopped on one."""
    own = column_for(world, enemy)
    return world.has_verbs and row[own + LEFT] < min(tick, row[np.uint64(enemy)]) <= row[own + BACK]


@inlined
def pose_of(world: World, events: Array, row: Array, enemy: int, tick: int) -> Pose:
    if world.has_verbs and is_on_detour(world, row, enemy, tick):
        own, time = column_for(world, enemy), min(tick, row[np.uint64(enemy)]) * world.tick
        return _on_detour(events, whole(row[own + FIRST_KEY]), whole(row[own + LAST_KEY]), time, world.tick)
    pose = patrol_pose(world, row, enemy, tick)
    return Pose(pose.x, pose.y, pose.facing, pose.cos, pose.sin, pose.turn)


@inlined
def _along(events: Array, key: int, last: int, time: float) -> tuple[int, bool, float, float, float]:
    """From a keyframe on: the last that is due, whether a turn was made at once on the way, and the pose in degrees."""
    snapped = False
    while key < last and events[key + 1].end <= time + INSTANT:
        key += 1
        snapped |= events[key].done
    a, b = events[key], events[min(key + 1, last)]
    share = max(time - a.end, 0.0) / (b.end - a.end) if b.end > a.end else 0.0
    return key, snapped, a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.amount + share * (b.amount - a.amount)


@outlined
def _on_detour(events: Array, first: int, last: int, time: float, tick: float) -> Pose:
    has_just_left = time - events[first].end < 1.5 * tick  # it looks before it turns, even if it turns at once
    key, _, _, _, before = _along(events, first, last, -1.0 if has_just_left else time - tick)
    _, snapped, x, y, degrees = _along(events, key, last, time)
    facing = math.radians(degrees)
    return Pose(
        x, y, facing, math.cos(facing), math.sin(facing), math.nan if snapped else math.radians(degrees - before)
    )


def poses_between_ticks(layout: Layout, events: Array, row: Array, time: float) -> Array:
    """(enemies,) POSE: `pose_of` at any time, for drawing."""
    world = layout.world
    times = np.minimum(time, row[: len(world.enemies)] * world.tick)
    if not world.has_verbs:
        return poses_at(layout.patrols, times[:, None])[:, 0]
    own = column_for(world, np.arange(len(times)))
    left, back, late = (row[own + column] * world.tick for column in (LEFT, BACK, LATE))
    poses = poses_at(layout.patrols, np.maximum(times - late + np.clip(back - times, 0, back - left), 0)[:, None])[:, 0]
    for enemy in np.flatnonzero((left + INSTANT < times) & (times < back)):
        keys = events[row[own[enemy] + FIRST_KEY] : row[own[enemy] + LAST_KEY] + 1]
        x, y, degrees = (np.interp(times[enemy], keys["end"], keys[column]) for column in ("x", "y", "amount"))
        facing = math.radians(degrees)
        poses[enemy] = x, y, facing, math.cos(facing), math.sin(facing), math.nan
    return poses
