"""Intercepts: places at which an enemy can be met."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.poses import patrol_pose
from stealthlab.engine.rules.vision import sees
from stealthlab.engine.rules.world import World

MOST_INTERCEPTS = 6  # for each enemy
TICKS_TRIED = 48
LEAST_APART = 2.0  # m, between one enemy's intercepts


def intercepts_of(world: World, enemy: int, x: Array, y: Array, most: int = MOST_INTERCEPTS) -> Array:
    """Which of some points they are, whatever the facts."""
    found = np.empty(most, np.int64)
    return found[: _find_intercepts(world._replace(varies=False), enemy, _ticks_to_try(world), x, y, found)]


def places_beside(world: World, enemy: int, points: Array) -> Array:
    """Which of some points (n, 2) are the nearest to an enemy, now and then."""
    poses = world.poses[enemy, _ticks_to_try(world)][["x", "y"]].tolist()
    return np.unique([np.hypot(*(points - pose).T).argmin() for pose in set(poses)])


def _ticks_to_try(world: World) -> Array:
    """By the golden ratio, so that no patrol's lap keeps step with them."""
    return (np.arange(1, TICKS_TRIED + 1) * (5**0.5 - 1) / 2 % 1 * world.poses.shape[1]).astype(np.int64)


@kernel
def _find_intercepts(world: World, enemy: int, ticks: Array, x: Array, y: Array, found: Array) -> int:
    """At each tick, the nearest point that the enemy sees, until `found` is full. Returns how many there are."""
    count = 0
    for tick in ticks:
        pose, best, least = patrol_pose(world, world.opening, enemy, tick), -1, np.inf
        for point in range(len(x) if count < len(found) else 0):
            distance = length(x[point] - pose.x, y[point] - pose.y)
            if distance < least and sees(world, world.opening, enemy, tick, x[point], y[point], x[point], y[point]):
                best, least = point, distance
        for other in found[:count]:
            if best >= 0 and length(x[other] - x[best], y[other] - y[best]) < LEAST_APART:
                best = -1
        if best >= 0:
            found[count] = best
            count += 1
    return count
