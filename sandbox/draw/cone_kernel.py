"""The outlines of many vision cones in one call, since a frame has no time for a call each."""

import math

from stealthlab.engine.arrays import Array
from stealthlab.engine.geometry.outline import cast_rays
from stealthlab.engine.geometry.segments import length
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.fixtures import OPAQUE, SHELTER, may_meet
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import EYE_GAP, GRAZE


@inlined
def _cut(sides: Array, x: float, y: float, ends: Array) -> None:
    """Shorten the rays from (x, y) to `ends` (n, 2) to where they meet any of the sides."""
    for ray in range(len(ends)):
        for edge in sides:
            dx, dy = ends[ray, 0] - x, ends[ray, 1] - y
            ax, ay, bx, by = edge.ax - x, edge.ay - y, edge.bx - x, edge.by - y
            side_a, side_b = dx * ay - dy * ax, dx * by - dy * bx
            if side_a * side_b <= 0 and side_a != side_b:
                share = (ax * by - ay * bx) / (side_b - side_a)
                if share < 1 and share * length(dx, dy) >= EYE_GAP:
                    ends[ray, 0], ends[ray, 1] = x + dx * share, y + dy * share


@kernel
def trace_cones(
    world: World,
    size: tuple[float, float],
    standing: Array,
    of_sneaking: bool,
    enemies: Array,
    poses: Array,
    starts: Array,
    angles: Array,
    corners: Array,
) -> None:
    """Fill each cone's rows of corners (n, 2), from its start to the next.

    `standing` says which fixtures are there. The cones `of_sneaking` are where a sneaking player is seen. `angles`
    (n,) is scratch.
    """
    for cone in range(len(enemies)):
        params, pose, first, last = world.enemies[enemies[cone]], poses[cone], starts[cone], starts[cone + 1] - 1
        for row in range(first + 1, last):
            angles[row] = pose.facing + params.half_fov * (2 * (row - first - 1) / (last - first - 2) - 1)
        rays, reach = slice(first + 1, last), params.sneak_range if of_sneaking else params.range
        cast_rays(world.opaque, pose.x, pose.y, angles[rays], EYE_GAP, reach, corners[rays])
        for row in range(first + 1, last if of_sneaking and len(world.low.segments) else 0):
            clear = length(corners[row, 0] - pose.x, corners[row, 1] - pose.y)
            cast_rays(world.low, pose.x, pose.y, angles[row : row + 1], EYE_GAP, clear, corners[row : row + 1])
        for index in range(len(standing)):
            fixture = world.fixtures.table[index]
            is_opaque = standing[index] and fixture.does & (SHELTER if of_sneaking else OPAQUE)
            if is_opaque and may_meet(fixture, pose.x, pose.y, pose.x, pose.y, reach):
                _cut(world.fixtures.sides[fixture.first : fixture.end], pose.x, pose.y, corners[rays])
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
