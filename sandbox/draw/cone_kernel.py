"""The outlines of many vision cones in one call, since a frame has no time for a call each."""

import math

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import cast_rays
from stealthlab.engine.jit.kernels import kernel
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import EYE_GAP, GRAZE


@kernel
def trace_cones(
    world: World, size: tuple[float, float], enemies: Array, poses: Array, starts: Array, angles: Array, corners: Array
) -> None:
    """Fill each cone's rows of corners (n, 2), from its start to the next. `angles` (n,) is scratch."""
    for cone in range(len(enemies)):
        params, pose, first, last = world.enemies[enemies[cone]], poses[cone], starts[cone], starts[cone + 1] - 1
        for row in range(first + 1, last):
            angles[row] = pose.facing + params.half_fov * (2 * (row - first - 1) / (last - first - 2) - 1)
        rays = slice(first + 1, last)
        cast_rays(world.opaque, pose.x, pose.y, angles[rays], EYE_GAP, params.range, corners[rays])
        if 0 <= pose.x <= size[0] and 0 <= pose.y <= size[1]:  # nothing beyond the level's edge is worth seeing
            for row in range(first + 1, last):
                dx, dy = corners[row, 0] - pose.x, corners[row, 1] - pose.y
                across = (size[0] - pose.x if dx > 0 else pose.x) / max(abs(dx), GRAZE)
                down = (size[1] - pose.y if dy > 0 else pose.y) / max(abs(dy), GRAZE)
                share = min(across, down, 1.0)
                corners[row, 0], corners[row, 1] = pose.x + dx * share, pose.y + dy * share
        has_eye = params.half_fov < math.pi
        corners[first, 0] = corners[last, 0] = pose.x if has_eye else corners[first + 1, 0]
        corners[first, 1] = corners[last, 1] = pose.y if has_eye else corners[first + 1, 1]
