"""Who sees the player at a tick, in exact geometry."""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row, whole
from stealthlab.engine.geometry.outline import Outline, depth_in, touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.intrinsics import lesser
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.rules.fixtures import COVER, OPAQUE, is_in_the_way
from stealthlab.engine.rules.state import is_there, pose_of
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import EYE_GAP, GRAZE, TINY

QUARTER_TURN = math.pi / 2
NEVER_AGAIN = 2**40  # ticks: past any horizon, and safe to add to


@inlined
def in_view(world: World, row: Array, tick: int, pose: Row, x: float, y: float, cover_hides: bool) -> bool:
    """Whether the line from an enemy to (x, y) is clear, and the point is in no cover that counts."""
    if cover_hides and len(world.cover.segments) and depth_in(world.cover, x, y) >= -GRAZE:
        return False
    if world.varies and _is_hidden_by_fixture(world, row, whole(tick), pose, x, y, cover_hides):
        return False
    return is_clear(world.opaque, pose.x, pose.y, x, y)


@outlined
def _is_hidden_by_fixture(
    world: World, row: Array, tick: int, pose: Row, x: float, y: float, cover_hides: bool
) -> bool:
    if cover_hides and is_in_the_way(world.fixtures, row, tick, COVER, x, y, x, y, GRAZE):
        return True
    gap = EYE_GAP / max(length(x - pose.x, y - pose.y), EYE_GAP)
    eye_x, eye_y = pose.x + (x - pose.x) * gap, pose.y + (y - pose.y) * gap
    return gap < 1 and is_in_the_way(world.fixtures, row, tick, OPAQUE, eye_x, eye_y, x, y, GRAZE)


@outlined
def is_clear(opaque: Outline, eye_x: float, eye_y: float, x: float, y: float) -> bool:
    distance = length(x - eye_x, y - eye_y)
    if distance <= EYE_GAP:
        return True
    gap = EYE_GAP / distance
    return not touches(opaque, eye_x + (x - eye_x) * gap, eye_y + (y - eye_y) * gap, x, y, GRAZE)


@inlined
def _passed_over(before: Row, now: Row, dx0: float, dy0: float, dx1: float, dy1: float) -> bool:
    """Whether the centre line passed over a player who went from (dx0, dy0) to (dx1, dy1), relative to the enemy."""
    if math.isnan(now.turn):
        return False
    across0, across1 = before.cos * dy0 - before.sin * dx0, now.cos * dy1 - now.sin * dx1
    steady = dx0 * dx1 + dy0 * dy1
    if across0 * across1 > 0 and steady > 0 and abs(now.turn) < QUARTER_TURN:
        return False  # on one side at both ticks, and less than half a turn between
    bearing = math.atan2(across0, before.cos * dx0 + before.sin * dy0)
    moved = math.atan2(dx0 * dy1 - dy0 * dx1, steady) - now.turn
    return math.floor(bearing / math.tau) != math.floor((bearing + moved) / math.tau)


@inlined
def sees(world: World, row: Array, enemy: int, tick: int, x: float, y: float, last_x: float, last_y: float) -> bool:
    """Whether the enemy sees a player at (x, y), who was at (last_x, last_y) one tick earlier."""
    traits, pose = world.enemies[enemy], pose_of(world, row, enemy, tick)
    dx, dy = x - pose.x, y - pose.y
    distance = length(dx, dy)
    if distance > traits.reach:
        return False
    beyond_radius = distance > traits.radius
    if beyond_radius and dx * pose.cos + dy * pose.sin < distance * traits.cos_half_fov:
        before = pose_of(world, row, enemy, max(tick - 1, 0))
        dx0, dy0 = last_x - before.x, last_y - before.y
        if not _passed_over(before, pose, dx0, dy0, dx, dy) or length(dx0, dy0) > traits.range:
            return False
        if not (
            is_there(world, row, enemy, tick - 1)
            and in_view(world, row, tick - 1, before, last_x, last_y, beyond_radius)
        ):
            return False
    return is_there(world, row, enemy, tick) and in_view(world, row, tick, pose, x, y, beyond_radius)


@inlined
def ticks_out_of_reach(world: World, row: Array, enemy: int, tick: int, x: float, y: float, stride: float) -> int:
    """For how many ticks, this one first, the enemy is too far to see a player who moves `stride` metres a tick."""
    traits, pose = world.enemies[np.uint64(enemy)], pose_of(world, row, enemy, tick)
    gap = length(x - pose.x, y - pose.y) - traits.reach - GRAZE
    return int(lesser(gap * (1 / (stride + traits.stride + TINY)), NEVER_AGAIN)) + 1 if gap > 0 else 0
