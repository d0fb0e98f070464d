"""Who sees the player at a tick, in exact geometry."""

import math
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Row, truth, whole
from stealthlab.engine.geometry.outline import Outline, depth_in, touches
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.intrinsics import lesser
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.level.limits import MOST_COORDINATE
from stealthlab.engine.rules.fixtures import COVER, OPAQUE, SHELTER, is_in_the_way
from stealthlab.engine.rules.poses import patrol_pose
from stealthlab.engine.rules.state import is_there
from stealthlab.engine.rules.targets import Place
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import EYE_GAP, GRAZE, TINY

QUARTER_TURN = math.pi / 2
NEVER_AGAIN = 2**40  # ticks: past any horizon, and safe to add to
NOWHERE = (9.0 * MOST_COORDINATE, 0.0)  # where a player in a passage is: out of every enemy's range
UNSEEN, SEEN, BUMPED = range(3)


class Presence(NamedTuple):
    """The player at a tick, and at the one before."""

    x: float
    y: float
    last_x: float
    last_y: float
    running: bool
    ran: bool


@inlined
def is_running(world: World, stride: float) -> bool:
    """For a player who has come so many metres in a tick, outside a fight."""
    return stride > world.verbs.sneak_stride


@inlined
def in_view(
    world: World, row: Array, tick: int, pose: Row, x: float, y: float, cover_hides: bool, is_low: bool
) -> bool:
    """Whether the line from an enemy to (x, y) is clear, and the point is in no cover that counts.

    Low walls hide what `is_low`: a sneaking player, or a body.
    """
    if cover_hides and len(world.cover.segments) and depth_in(world.cover, x, y) >= -GRAZE:
        return False
    hides = truth(cover_hides), truth(is_low)
    if world.varies and _is_hidden_by_fixture(world, row, whole(tick), (pose.x, pose.y), (x, y), hides):
        return False
    if world.has_verbs and is_low and len(world.low.segments) and not is_clear(world.low, pose.x, pose.y, x, y):
        return False
    return is_clear(world.opaque, pose.x, pose.y, x, y)


@outlined
def _is_hidden_by_fixture(
    world: World, row: Array, tick: int, eye: Place, place: Place, hides: tuple[bool, bool]
) -> bool:
    (x, y), (cover_hides, is_low) = place, hides
    if cover_hides and is_in_the_way(world.fixtures, row, tick, COVER, x, y, x, y, GRAZE):
        return True
    gap = EYE_GAP / max(length(x - eye[0], y - eye[1]), EYE_GAP)
    eye_x, eye_y = eye[0] + (x - eye[0]) * gap, eye[1] + (y - eye[1]) * gap
    return gap < 1 and is_in_the_way(
        world.fixtures, row, tick, SHELTER if is_low else OPAQUE, eye_x, eye_y, x, y, GRAZE
    )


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
def sight_of_player(world: World, row: Array, enemy: int, tick: int, pose: Row, before: Row, player: Presence) -> int:
    """UNSEEN, SEEN or BUMPED, for an enemy with these poses at a tick and the one before."""
    traits, (x, y, last_x, last_y, running, ran) = world.enemies[enemy], player
    dx, dy = x - pose.x, y - pose.y
    distance = length(dx, dy)
    if distance > (traits.reach if running else max(traits.sneak_range, traits.radius)):
        return UNSEEN
    beyond_radius = distance > traits.radius
    if beyond_radius and dx * pose.cos + dy * pose.sin < distance * traits.cos_half_fov:
        dx0, dy0, last_range = last_x - before.x, last_y - before.y, traits.range if ran else traits.sneak_range
        if not _passed_over(before, pose, dx0, dy0, dx, dy) or length(dx0, dy0) > last_range:
            return UNSEEN
        was_there = is_there(world, row, enemy, tick - 1)
        if not (was_there and in_view(world, row, tick - 1, before, last_x, last_y, beyond_radius, not ran)):
            return UNSEEN
    if not (is_there(world, row, enemy, tick) and in_view(world, row, tick, pose, x, y, beyond_radius, not running)):
        return UNSEEN
    return SEEN if beyond_radius else BUMPED


@inlined
def sees(world: World, row: Array, enemy: int, tick: int, x: float, y: float, last_x: float, last_y: float) -> bool:
    """Whether an enemy on patrol sees an upright player at (x, y), who was at (last_x, last_y) one tick earlier."""
    pose, before = patrol_pose(world, row, enemy, tick), patrol_pose(world, row, enemy, max(tick - 1, 0))
    player = Presence(np.float64(x), np.float64(y), np.float64(last_x), np.float64(last_y), True, True)
    return sight_of_player(world, row, enemy, tick, pose, before, player) != UNSEEN


@inlined
def ticks_out_of_reach(world: World, row: Array, enemy: int, tick: int, x: float, y: float, stride: float) -> int:
    """For how many ticks, this one first, the enemy is too far to see a player who moves `stride` metres a tick."""
    traits, pose = world.enemies[np.uint64(enemy)], patrol_pose(world, row, enemy, tick)
    gap = length(x - pose.x, y - pose.y) - traits.reach - GRAZE
    return int(lesser(gap * (1 / (stride + traits.stride + TINY)), NEVER_AGAIN)) + 1 if gap > 0 else 0
