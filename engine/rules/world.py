"""A level in the form that kernels read."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.outline import Outline, outline_of
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.patrol import Patrols, poses_at
from stealthlab.engine.tolerances import GRAZE, INSTANT

ON_PATROL = 2**31 - 1  # the tick at which an enemy stops, if it has not
ENEMY = columns(
    health="f8",
    attack="f8",  # per second
    kill_time="f8",  # s that the player takes over it
    range="f8",  # m
    radius="f8",  # m
    reach="f8",  # m: the greater of the two
    half_fov="f8",  # radians
    cos_half_fov="f8",
    stride="f8",  # m: the furthest it moves in a tick
    alarm="?",
)


@by_reference
class World(NamedTuple):
    enemies: Array  # ENEMY
    poses: Array  # (enemies, ticks) POSE, from t = 0 to the horizon
    opaque: Outline
    cover: Outline
    tick: float  # s
    horizon: float  # s
    # A state's row as play begins: the tick at which each enemy stopped, then 1 for each pack that still lies there.
    opening: Array
    packs_from: int  # column


@dataclass(frozen=True, eq=False)
class Layout:
    """Enough to draw a level and its cones."""

    level: Level
    regions: Regions
    patrols: Patrols
    world: World


def tick_count(horizon: float, tick: float) -> int:
    return math.floor((horizon + INSTANT) / tick) + 1


def world_of(level: Level, regions: Regions, patrols: Patrols, horizon: float, like: World | None = None) -> World:
    """`like` is a world with the same regions and cell, whose outlines can serve again."""
    tick = level.grid.tick
    enemies = np.zeros(len(level.enemies), ENEMY)
    for column in ("health", "attack", "range", "radius", "alarm"):
        enemies[column] = [getattr(enemy, column) for enemy in level.enemies]
    enemies["kill_time"] = duels(level).seconds
    enemies["reach"] = np.maximum(enemies["range"], enemies["radius"])
    enemies["half_fov"] = np.radians([enemy.fov / 2 for enemy in level.enemies])
    enemies["cos_half_fov"] = np.where(enemies["half_fov"] < math.pi, np.cos(enemies["half_fov"]), -math.inf)
    enemies["stride"] = patrols.schedules["top_speed"] * tick
    poses = poses_at(patrols, np.arange(tick_count(horizon, tick)) * tick)
    opaque = like.opaque if like else outline_of(regions.opaque, level.size, GRAZE)
    # Cover has a margin of a cell, so that it can speak for a whole one.
    cover = like.cover if like else outline_of(regions.cover, level.size, level.grid.cell)
    opening = np.repeat(np.array([ON_PATROL, 1], np.int32), [len(enemies), len(level.health_packs)])
    return World(enemies, poses, opaque, cover, tick, horizon, opening, len(enemies))


def opening_with(world: World, living: Array) -> Array:
    """The opening row, with only some of the enemies."""
    row = world.opening.copy()
    row[: len(living)][~living] = 0
    return row
