"""A level in the form that kernels read."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.outline import Outline, outline_of
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.combat import MOST_ROUNDS, kill_times
from stealthlab.engine.rules.facts import Facts, Numbering
from stealthlab.engine.rules.fixtures import Fixtures, fixtures_of
from stealthlab.engine.rules.patrol import Patrols, poses_at
from stealthlab.engine.rules.targets import targets_of
from stealthlab.engine.tolerances import GRAZE, INSTANT

ON_PATROL = 2**31 - 1  # the tick at which an enemy stops, if it has not
ENEMY = columns(
    health="f8",
    attack="f8",  # per second
    kill_time="f8",  # s that the player takes over it
    melee_time="f8",  # s, without the rounds for it
    rounds="i8",  # that killing it takes; 0 if the player has no end of them
    when="i4",  # a condition
    fact="i4",  # that holds once it has fallen
    raises="i4",  # a fact
    range="f8",  # m
    radius="f8",  # m
    reach="f8",  # m: the greater of the two
    half_fov="f8",  # radians
    cos_half_fov="f8",
    stride="f8",  # m: the furthest it moves in a tick
    alarm="?",  # it is never fought
    ends_play="?",  # by seeing the player
)


@by_reference
class World(NamedTuple):
    enemies: Array  # ENEMY
    poses: Array  # (enemies, ticks) POSE, from t = 0 to the horizon
    opaque: Outline
    cover: Outline
    tick: float  # s
    horizon: float  # s
    # A state's row as play begins: the tick at which each enemy stopped, then 1 for each pack that still lies there,
    # the player's rounds, and two ticks for each fact.
    opening: Array
    packs_from: int  # column
    ammo_at: int  # column
    facts: Facts
    fixtures: Fixtures
    varies: bool  # facts may change what is seen. Without it, every enemy is there, and no fixture is.


@dataclass(frozen=True, eq=False)
class Layout:
    """Enough to draw a level and its cones."""

    level: Level
    regions: Regions
    patrols: Patrols
    world: World

    @cached_property
    def targets(self) -> Array:
        return targets_of(self.level)


def tick_count(horizon: float, tick: float) -> int:
    return math.floor((horizon + INSTANT) / tick) + 1


def world_of(level: Level, regions: Regions, patrols: Patrols, horizon: float, like: World | None = None) -> World:
    """`like` is a world with the same regions and cell, whose outlines can serve again."""
    tick = level.grid.tick
    enemies = np.zeros(len(level.enemies), ENEMY)
    for column in ("health", "attack", "range", "radius", "alarm"):
        enemies[column] = [getattr(enemy, column) for enemy in level.enemies]
    numbering, player = Numbering(level), level.player
    enemies["ends_play"] = [not enemy.raises if enemy.alarm else not player.fights for enemy in level.enemies]
    enemies["alarm"] |= not player.fights
    enemies["kill_time"], enemies["melee_time"], enemies["rounds"] = kill_times(level)
    enemies["when"] = [numbering.condition(enemy.when) for enemy in level.enemies]
    enemies["fact"] = [*map(numbering.fact, level.enemy_names)]
    enemies["raises"] = [numbering.fact(enemy.raises) for enemy in level.enemies]
    enemies["reach"] = np.maximum(enemies["range"], enemies["radius"])
    enemies["half_fov"] = np.radians([enemy.fov / 2 for enemy in level.enemies])
    enemies["cos_half_fov"] = np.where(enemies["half_fov"] < math.pi, np.cos(enemies["half_fov"]), -math.inf)
    enemies["stride"] = patrols.schedules["top_speed"] * tick
    poses = poses_at(patrols, np.arange(tick_count(horizon, tick)) * tick)
    opaque = like.opaque if like else outline_of(regions.opaque, level.size, GRAZE)
    # Cover has a margin of a cell, so that it can speak for a whole one.
    cover = like.cover if like else outline_of(regions.cover, level.size, level.grid.cell)
    counts = len(enemies), len(level.health_packs), 1, 2 * len(numbering.names)
    opening = np.repeat(np.array([ON_PATROL, 1, min(player.ammo, MOST_ROUNDS), 0], np.int32), counts)
    facts = Facts(numbering.terms, sum(counts[:3]))
    fixtures = fixtures_of(level, numbering, facts)
    row = opening, len(enemies), sum(counts[:2])
    return World(enemies, poses, opaque, cover, tick, horizon, *row, facts, fixtures, len(numbering.terms) > 0)


def opening_with(world: World, living: Array) -> Array:
    """The opening row, with only some of the enemies."""
    row = world.opening.copy()
    row[: len(living)][~living] = 0
    return row
