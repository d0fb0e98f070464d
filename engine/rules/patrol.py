"""Patrols. A pose is a function of time alone, so nothing drifts however many laps have passed.

A patrol becomes keyframes. The first two laps may each begin somewhere or face some way that later laps do not, so
they are kept as a lead-in. The third lap is the cycle that repeats.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.level.model import Enemy, Step
from stealthlab.engine.tolerances import HALF_TURN_SLACK, INSTANT

KEYFRAME = columns(time="f8", x="f8", y="f8", facing="f8", snaps="f8")
SCHEDULE = columns(
    first="i8",  # keyframe
    cycle="i8",  # the keyframe at which the repeating lap begins; `last` if nothing repeats
    last="i8",
    offset="f8",  # s
    lap="f8",  # s that the longest lap takes
    top_speed="f8",  # m/s
)
POSE = columns(
    x="f8",
    y="f8",
    facing="f8",  # radians, not wrapped
    cos="f8",
    sin="f8",
    turn="f8",  # radians since the tick before; NaN if there was none, or if the enemy turned at once
)
LEAD_IN_LAPS = 2


class Patrols(NamedTuple):
    keyframes: Array  # KEYFRAME
    schedules: Array  # SCHEDULE, one for each enemy


class _Keyframe(NamedTuple):
    time: float
    x: float
    y: float
    facing: float  # degrees, not wrapped
    snaps: int  # turns made at once so far


def patrols_of(enemies: Sequence[Enemy]) -> Patrols:
    keyframes: list[_Keyframe] = []
    schedules = []
    for enemy in enemies:
        first, longest_lap = len(keyframes), 0.0
        keyframes.append(_Keyframe(0.0, *enemy.at, enemy.facing % 360, 0))
        for _ in range(LEAD_IN_LAPS + 1 if enemy.loop else 1):
            lap_began = len(keyframes) - 1
            for step in enemy.patrol:
                keyframes += _follow(keyframes[-1], step, enemy)
            lap = keyframes[-1].time - keyframes[lap_began].time
            longest_lap = max(longest_lap, lap)
        last = len(keyframes) - 1
        top_speed = max((step.speed or enemy.speed for step in enemy.patrol if step.to), default=0.0)
        cycle = lap_began if enemy.loop and lap > 0 else last
        schedules.append((first, cycle, last, enemy.offset, longest_lap, top_speed))
    return Patrols(np.array(keyframes, KEYFRAME), np.array(schedules, SCHEDULE))


def _follow(now: _Keyframe, step: Step, enemy: Enemy) -> Iterator[_Keyframe]:
    if step.wait is not None:
        yield now._replace(time=now.time + step.wait)
    elif step.face is not None:
        yield _turned(now, step.face, step.turn_speed or enemy.turn_speed)
    elif step.to is not None and step.to != (now.x, now.y):
        dx, dy = step.to[0] - now.x, step.to[1] - now.y
        yield (now := _turned(now, math.degrees(math.atan2(dy, dx)), step.turn_speed or enemy.turn_speed))
        yield now._replace(time=now.time + math.hypot(dx, dy) / (step.speed or enemy.speed), x=step.to[0], y=step.to[1])


@inlined
def shortest_turn(facing: float, heading: float) -> float:
    """In degrees."""
    turn = (heading - facing) % 360
    return turn - 360 if turn > 180 + HALF_TURN_SLACK else turn


def _turned(now: _Keyframe, heading: float, turn_speed: float) -> _Keyframe:
    turn = float(shortest_turn(now.facing, heading))
    time = now.time + abs(turn) / turn_speed
    snapped = time == now.time and abs(turn) > HALF_TURN_SLACK
    return now._replace(time=time, facing=now.facing + turn, snaps=now.snaps + snapped)


@inlined
def _pose_at(patrols: Patrols, enemy: int, time: float) -> tuple[float, float, float, float]:
    """Position, facing in radians, and the count of turns made at once."""
    schedule, keys = patrols.schedules[enemy], patrols.keyframes
    cycle, last = keys[schedule.cycle], keys[schedule.last]
    time += schedule.offset
    laps = 0.0
    if schedule.cycle < schedule.last and time > cycle.time:
        laps = np.floor((time + INSTANT - cycle.time) / (last.time - cycle.time))
        time -= laps * (last.time - cycle.time)
    low, high = schedule.first, schedule.last
    while low < high:  # the last keyframe that is due
        middle = (low + high + 1) // 2
        if keys[middle].time <= time + INSTANT:
            low = middle
        else:
            high = middle - 1
    before, after = keys[low], keys[min(low + 1, schedule.last)]
    share = max(time - before.time, 0.0) / (after.time - before.time) if after.time > before.time else 0.0
    facing = before.facing + share * (after.facing - before.facing) + laps * (last.facing - cycle.facing)
    x, y = before.x + share * (after.x - before.x), before.y + share * (after.y - before.y)
    return x, y, math.radians(facing), before.snaps + laps * (last.snaps - cycle.snaps)


@kernel
def _fill_poses(patrols: Patrols, times: Array, poses: Array) -> None:
    for enemy in range(poses.shape[0]):
        facing_before = snaps_before = math.nan
        for i in range(poses.shape[1]):
            pose = poses[enemy, i]
            pose.x, pose.y, pose.facing, snaps = _pose_at(patrols, enemy, times[enemy, i])
            pose.cos, pose.sin = math.cos(pose.facing), math.sin(pose.facing)
            pose.turn = pose.facing - facing_before if snaps == snaps_before else math.nan
            facing_before, snaps_before = pose.facing, snaps


def poses_at(patrols: Patrols, times: Array) -> Array:
    """(enemies, n) POSE at n times, given as (n,) for all or as (enemies, n) for each its own."""
    poses = np.empty((len(patrols.schedules), times.shape[-1]), POSE)
    _fill_poses(patrols, np.array(np.broadcast_to(times, poses.shape), float, order="C"), poses)
    return poses
