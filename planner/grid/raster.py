"""Which cells a view may see, and which it must.

A cell is taken as a disc around its centre, and the eye as a disc around the view's. "May" holds if any pair of
points from the two could see each other, and "must" only if every pair does, so both err towards the exact test.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.floor import CIRCUMRADIUS
from stealthlab.engine.geometry.outline import depth_in
from stealthlab.engine.geometry.sectors import edges_of, is_beside
from stealthlab.engine.geometry.segments import comes_within, length, side
from stealthlab.engine.jit.intrinsics import trailing_zeros
from stealthlab.engine.jit.kernels import inlined, kernel
from stealthlab.engine.rules.sightings import ALWAYS, MAYBE, NEVER, TILE, TILE_BITS
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import CONTACT, EYE_GAP, GRAZE, TINY

TILE_FLAGS = columns(may="u8", must="u8")  # bit `row × TILE + column` for each cell


@inlined
def _wedge(half_angle: float) -> tuple[float, float]:
    return (math.cos(half_angle), math.sin(half_angle)) if half_angle < math.pi else (math.nan, math.nan)


@inlined
def _outside(wedge: tuple[float, float], along: float, across: float, distance: float) -> float:
    """How far a point is outside an endless wedge: negative within."""
    cos, sin = wedge
    from_edge = across * cos - along * sin
    outside = from_edge if along * cos + across * sin >= 0 else distance if from_edge >= 0 else -distance
    return -math.inf if math.isnan(cos) else outside


@inlined
def _past(wall: Row, view: Row, x: float, y: float, radius: float) -> int:
    """Whether the eye sees past one side of a wall to a disc."""
    wall_length = length(wall.bx - wall.ax, wall.by - wall.ay)  # the two distances are times this
    disc = side(wall.ax, wall.ay, wall.bx, wall.by, x, y)
    eye = side(wall.ax, wall.ay, wall.bx, wall.by, view.x, view.y) * math.copysign(1.0, disc)
    is_off_line = abs(disc) > radius * wall_length
    if is_off_line & (eye >= (view.drift - GRAZE) * wall_length):  # also for a camera on this very wall
        return ALWAYS
    width = max(radius, view.drift + CONTACT)
    if is_off_line & (eye < -(view.drift + EYE_GAP) * wall_length):
        side_a, side_b = side(view.x, view.y, x, y, wall.ax, wall.ay), side(view.x, view.y, x, y, wall.bx, wall.by)
        if side_a * side_b < 0 and min(abs(side_a), abs(side_b)) > width * length(x - view.x, y - view.y):
            return NEVER
    return MAYBE if comes_within(wall, view.x, view.y, x, y, width) else ALWAYS


@inlined
def sift_walls(walls: Array, view: Row, x: float, y: float, radius: float, doubtful: Array) -> int:
    """Copy the walls that may hide some of a disc into `doubtful`. Returns how many, or -1 if one hides it all."""
    count = 0
    for i in range(len(walls)):
        verdict = _past(walls[i], view, x, y, radius)
        if verdict == NEVER:
            return -1
        if verdict == MAYBE:
            doubtful[count] = walls[i]
            count += 1
    return -1 if count > 1 and _fence_between(doubtful[:count], view, x, y, radius) else count


@inlined
def _fence_between(walls: Array, view: Row, x: float, y: float, radius: float) -> bool:
    """Whether a run of joined sides, as around a corner, crosses the whole strip between the eye and a disc."""
    distance, width = length(x - view.x, y - view.y) + TINY, max(radius, view.drift + CONTACT)
    dx, dy = (x - view.x) / distance, (y - view.y) / distance
    came_from = 0.0  # the side of the strip at which the run began; 0 if it did not begin at one
    for i in range(len(walls)):
        ax, ay, bx, by = walls[i].ax - view.x, walls[i].ay - view.y, walls[i].bx - view.x, walls[i].by - view.y
        across_a = dx * ay - dy * ax
        across_b = dx * by - dy * bx
        along_a = dx * ax + dy * ay
        along_b = dx * bx + dy * by
        if abs(across_a) > width:
            came_from = across_a
        elif i == 0 or walls[i].ax != walls[i - 1].bx or walls[i].ay != walls[i - 1].by:
            came_from = 0.0
        for across, along in ((across_a, along_a), (across_b, along_b)):
            beyond = across - min(max(across, -width), width)
            where = along - beyond * (along_b - along_a) / (across_b - across_a) if beyond else along
            if not view.drift + EYE_GAP < where < distance - radius:
                came_from = 0.0
        if abs(across_b) > width and came_from * across_b < 0:
            return True
    return False


@inlined
def gather_walls(walls: Array, view: Row, reach: float, near: Array) -> int:
    count = 0
    for i in range(len(walls)):
        wall = walls[i]
        if min(wall.ax, wall.bx) - reach <= view.x <= max(wall.ax, wall.bx) + reach and (
            min(wall.ay, wall.by) - reach <= view.y <= max(wall.ay, wall.by) + reach
        ):
            near[count] = wall
            count += 1
    return count


@inlined
def _walls_ahead(walls: Array, enemy: Row, view: Row, radius: float) -> int:
    """Move to the front those that could hide a disc of which a view sees some, and count them."""
    edges, count = edges_of(view.facing, max(enemy.half_fov + view.spread, view.swing)), 0
    room = enemy.radius + view.slip + 2 * (radius + view.drift + CONTACT)
    for wall in walls:
        if not is_beside(edges, wall.ax - view.x, wall.ay - view.y, wall.bx - view.x, wall.by - view.y, room):
            walls[count] = wall
            count += 1
    return count


@inlined
def _in_sight(enemy: Row, view: Row, angles: tuple, x: float, y: float, radius: float) -> tuple[int, int]:
    """With walls and cover aside, whether a disc is in the cone or under its centre line, and whether it is close."""
    (cos, sin), widest, narrowest, swung = angles
    dx, dy, blur = x - view.x, y - view.y, radius + view.drift
    distance, along, across = length(dx, dy), dx * cos + dy * sin, abs(dx * sin - dy * cos)
    close = int(distance + blur < enemy.radius) + int(distance - blur <= enemy.radius)
    in_cone = _outside(widest, along, across, distance) <= blur
    in_swing = _outside(swung, along, across, distance) <= blur + view.slip
    may = (distance - blur <= enemy.range) & (in_cone | in_swing)
    must = may & (distance + blur < enemy.range) & (_outside(narrowest, along, across, distance) < -blur)
    return int(may) + int(must), close


@inlined
def _cells_in_sight(enemy: Row, view: Row, angles: tuple, left: float, top: float, cell: float) -> tuple:
    """`_in_sight` for a tile, without a branch: its cells that may be in the cone, must be, may be close, must be."""
    may = must = may_close = must_close = np.uint64(0)
    for bit in range(np.uint64(TILE * TILE)):
        x, y = left + ((bit & np.uint64(TILE - 1)) + 0.5) * cell, top + ((bit >> np.uint64(TILE_BITS)) + 0.5) * cell
        cone, close = _in_sight(enemy, view, angles, x, y, CIRCUMRADIUS * cell)
        may, must = may | np.uint64(cone > NEVER) << bit, must | np.uint64(cone > MAYBE) << bit
        may_close |= np.uint64(close > NEVER) << bit
        must_close |= np.uint64(close > MAYBE) << bit
    return may, must, may_close, must_close


@inlined
def _unhidden(
    world: World, walls: Array, view: Row, in_sight: tuple, corner: tuple[float, float], cell: float, scratch: Array
) -> tuple[np.uint64, np.uint64]:
    """A tile's flags, from `_cells_in_sight`, once cover and some walls have had their say."""
    may, must, may_close, must_close = in_sight
    radius, has_cover = CIRCUMRADIUS * cell, len(world.cover.segments) > 0
    cells = may | may_close if len(walls) or has_cover else np.uint64(0)
    while cells:
        bit = np.int64(trailing_zeros(cells))
        others = ~(np.uint64(1) << np.uint64(bit))
        x, y, cells = corner[0] + (bit % TILE + 0.5) * cell, corner[1] + (bit // TILE + 0.5) * cell, cells & others
        if has_cover:
            depth = depth_in(world.cover, x, y)
            may, must = may & others if depth > radius else may, must if depth < -radius else must & others
        hiding = sift_walls(walls, view, x, y, radius, scratch)
        if hiding:
            must, must_close = must & others, must_close & others
        if hiding < 0:
            may, may_close = may & others, may_close & others
    return may | may_close, must | must_close


@kernel
def rasterise(
    world: World, walls: Array, views: Array, blocks: Array, cell: float, tiles: Array, scratch: Array
) -> None:
    """Fill the blocks of tiles of some views. `walls` is every opaque SEGMENT once; `scratch` is (4, walls) SEGMENT."""
    radius = CIRCUMRADIUS * cell
    anchor, covered, around = 0, -1.0, 0  # the walls within so many metres of an earlier view serve those near it
    for index in range(len(views)):
        view, block = views[index], blocks[index]
        enemy = world.enemies[view.enemy]
        narrowest = max(enemy.half_fov - view.spread, 0.0) if enemy.half_fov < math.pi else math.pi
        heading = (math.cos(view.facing), math.sin(view.facing))
        angles = heading, _wedge(enemy.half_fov + view.spread), _wedge(narrowest), _wedge(view.swing)
        reach = enemy.reach + view.drift + CONTACT
        if max(abs(view.x - views[anchor].x), abs(view.y - views[anchor].y)) + reach + CONTACT > covered:
            anchor, covered = index, 2 * reach
            around = gather_walls(walls, view, covered, scratch[3])
        near = scratch[0, : gather_walls(scratch[3, :around], view, reach, scratch[0])]
        near = near[: _walls_ahead(near, enemy, view, TILE * radius)]
        for tile in range(block.width * block.height):
            left, top = (block.left + tile % block.width) * TILE * cell, (block.top + tile // block.width) * TILE * cell
            x, y = left + TILE * cell / 2, top + TILE * cell / 2
            cone, close = _in_sight(enemy, view, angles, x, y, TILE * radius)
            doubtful = -1 if max(cone, close) == NEVER else sift_walls(near, view, x, y, TILE * radius, scratch[1])
            flags = tiles[block.first + tile]
            flags.may = flags.must = 0
            if doubtful >= 0:
                in_sight = _cells_in_sight(enemy, view, angles, left, top, cell)
                flags.may, flags.must = _unhidden(
                    world, scratch[1, :doubtful], view, in_sight, (left, top), cell, scratch[2]
                )
