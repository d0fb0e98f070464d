"""Views: the ticks at which an enemy stands in much the same place and faces much the same way, taken as one.

The grid is stored by view, so a guard's thousandth lap costs no more cells than its first. A view knows how far its
ticks differ, and the cells allow for that.
"""

import math

import numpy as np

from stealthlab.engine.arrays import Array, columns, stacked
from stealthlab.engine.rules.sightings import TILE
from stealthlab.engine.rules.world import World
from stealthlab.planner.memory import require_memory

MOST_STEPS_IN_RANGE = 24  # far-sighted enemies get coarser views, since each of theirs holds many cells
VIEW_BYTES = 500  # of a view and its block, while those are worked out

VIEW = columns(
    enemy="i8",
    x="f8",
    y="f8",
    drift="f8",  # m: the furthest the eye is from (x, y)
    facing="f8",  # radians
    spread="f8",  # radians: the furthest the enemy faces from that
    swing="f8",  # radians either side of `facing` that the centre line may have crossed since the tick before
    slip="f8",  # m: the most that enemy and player together moved since the tick before
)
# The block of tiles that holds all a view could see.
BLOCK = columns(first="i8", left="i4", top="i4", width="i4", height="i4")


def views_of(world: World, cell: float, player_speed: float) -> tuple[Array, Array]:
    """The VIEW table, and (enemies, ticks) which view each enemy has at each tick."""
    view_at = np.empty(world.poses.shape, np.int32)
    groups, total = [], 0
    for enemy, poses in enumerate(world.poses):
        views, view_at[enemy] = _group(poses, cell, world.enemies["range"][enemy])
        views["enemy"], views["slip"] = enemy, player_speed * world.tick + world.enemies["stride"][enemy]
        view_at[enemy] += total
        total += len(views)
        require_memory(total * VIEW_BYTES, "the places that they look from", ("enemies",), "set a shorter horizon")
        groups.append(views)
    return stacked(groups, VIEW), view_at


def _group(poses: Array, cell: float, sight: float) -> tuple[Array, Array]:
    step = max(cell, sight / MOST_STEPS_IN_RANGE)  # m that the eye, or the cone's far end, may move within a view
    x, y, facing, turn = poses["x"], poses["y"], poses["facing"] % math.tau, np.nan_to_num(poses["turn"])
    bins = [(value - value.min()).astype(np.int64) for value in (x / step, y / step, facing * max(sight / step, 1))]
    keys = np.ravel_multi_index(bins, [int(values.max()) + 1 for values in bins])
    _, view_at = np.unique(keys, return_inverse=True)
    views = np.zeros(view_at.max() + 1, VIEW)

    def highest(values: Array) -> Array:
        result = np.full(len(views), -np.inf)
        np.maximum.at(result, view_at, values)
        return result

    for column, values in (("x", x), ("y", y), ("facing", facing)):
        views[column] = (highest(values) - highest(-values)) / 2
    aside = facing - views["facing"][view_at]
    views["drift"] = highest(np.hypot(x - views["x"][view_at], y - views["y"][view_at]))
    views["spread"] = highest(np.abs(aside))
    views["swing"] = np.maximum(views["spread"], highest(np.abs(aside - turn)))
    return views, view_at


def blocks_of(views: Array, world: World, cell: float, shape: tuple[int, int]) -> Array:
    """BLOCK for each view: the tiles under the bounding box of its cone, within a grid of `shape` cells."""
    enemies = world.enemies[views["enemy"]]
    half_angle = np.maximum(enemies["half_fov"] + views["spread"], views["swing"])
    blocks = np.zeros(len(views), BLOCK)

    def extent(direction: float) -> Array:
        beyond_cone = np.abs((direction - views["facing"] + math.pi) % math.tau - math.pi) - half_angle
        cone = enemies["range"] * np.cos(np.clip(beyond_cone, 0, math.pi / 2)) + views["slip"]
        return np.maximum(np.minimum(cone, enemies["range"]), enemies["radius"]) + views["drift"] + cell / 2

    for axis, begin, span, direction, cells in (
        ("x", "left", "width", 0.0, shape[1]),
        ("y", "top", "height", math.pi / 2, shape[0]),
    ):
        tiles = cells // TILE + 1
        blocks[begin] = np.clip((views[axis] - extent(direction + math.pi)) // (TILE * cell), 0, tiles)
        blocks[span] = np.clip((views[axis] + extent(direction)) // (TILE * cell) + 1, 0, tiles) - blocks[begin]
    sizes = blocks["width"].astype(np.int64) * blocks["height"]
    blocks["first"] = np.cumsum(sizes) - sizes
    return blocks
