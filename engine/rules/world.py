"""A level in the form that kernels read."""

import math
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, Whole, columns
from stealthlab.engine.geometry.outline import Outline, outline_of
from stealthlab.engine.geometry.shapes import Regions
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.combat import MOST_ROUNDS, kill_times
from stealthlab.engine.rules.facts import FOR_GOOD, Facts, Numbering, ticks_in
from stealthlab.engine.rules.fixtures import Fixtures, fixtures_of
from stealthlab.engine.rules.patrol import Patrols, poses_at
from stealthlab.engine.rules.targets import targets_of
from stealthlab.engine.tolerances import GRAZE, INSTANT, SNEAK_SLACK, THROW_TIME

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
    raises_once="?",  # and then looks no more
    takedown="?",
    reacts="i1",
    found_at="i4",  # the first column of the bodies that it has found; -1 if it finds none
    sneak_range="f8",  # m
    hearing="f8",  # m
    furthest="f8",  # m, at which it can sense the player in any way
    notice_near="f8",  # s
    notice_far="f8",
    drain="f8",  # of its meter, in a tick
    curious="f8",
    linger="f8",  # s
    hurry="f8",  # m/s
    turn_speed="f8",  # degrees a second
    top_stride="f8",  # m: the furthest it moves in a tick, on a detour or not
)
# The columns that a level with verbs adds to a state's row. First the player's: the stones that it has and has thrown,
# and how many have fallen.
STONES, THROWN, BODIES = range(PLAYER_COLUMNS := 3)
# Then each enemy's: its meter, as at the tick at which it last sensed the player; the ticks by which it is late; those
# at which it left for its last detour and is back, and that detour's keyframes; and the tick from which its body lies.
METER, METER_FRACTION, SENSED, LATE, LEFT, BACK, FIRST_KEY, LAST_KEY, FALLEN = range(ENEMY_COLUMNS := 9)
# Then a bit for each body that each finder has found.
BODIES_A_COLUMN = 31


class Reaction(IntEnum):
    NEVER = 0
    TURN = 1
    WALK = 2


class Verbs(NamedTuple):
    """The player's figures for the verbs of stealth."""

    sneak_stride: float  # m: any further in a tick is running
    takedown_ticks: int
    throw_ticks: int
    throw_range: float  # m
    stone_noise: float  # m
    fight_noise: float  # m
    width: float  # m, of the level
    height: float
    player_from: int  # column


class Waypoints(NamedTuple):
    """What detours are found on. The planner builds it."""

    points: Array  # (n, 2)
    links: Array  # the points that each can walk straight to, point after point
    starts: Array  # (n + 1,) into links
    reach: float  # m: the longest link


NO_WAYPOINTS = Waypoints(np.empty((0, 2)), np.empty(0, np.int32), np.zeros(1, np.int64), 0.0)


@by_reference
class World(NamedTuple):
    enemies: Array  # ENEMY
    poses: Array  # (enemies, ticks) POSE, from t = 0 to the horizon
    opaque: Outline
    cover: Outline
    tick: float  # s
    horizon: float  # s
    # A state's row as play begins: the tick at which each enemy stopped, then 1 for each pack that still lies there,
    # the player's rounds, the columns of any verbs, and two ticks for each fact.
    opening: Array
    packs_from: int  # column
    ammo_at: int  # column
    facts: Facts
    fixtures: Fixtures
    has_mechanics: bool  # it is a mission, or has verbs
    varies: bool  # facts may change what is seen. Without it, every enemy is there, and no fixture is.
    has_verbs: bool  # without them, to be sensed is to be spotted, and nobody leaves a patrol
    verbs: Verbs
    low: Outline  # of the low walls
    waypoints: Waypoints


class PlainWorld(World):
    """Of a walk from A to B. Its kernels are compiled apart, without the mechanics, in a fraction of the time."""

    always_false = "has_mechanics", "varies", "has_verbs"


@inlined
def column_for(world: World, enemy: Whole) -> Whole:
    """The first of an enemy's own, on a level with verbs."""
    return world.verbs.player_from + PLAYER_COLUMNS + ENEMY_COLUMNS * enemy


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
    low = like.low if like else outline_of(regions.low, level.size, GRAZE)
    counts, has_verbs = (len(enemies), len(level.health_packs), 1), level.has_verbs
    opening = np.repeat(np.array([ON_PATROL, 1, min(player.ammo, MOST_ROUNDS)], np.int32), counts)
    verbs = _verbs_of(level, len(opening))
    _add_senses(level, enemies, verbs.player_from + PLAYER_COLUMNS + ENEMY_COLUMNS * len(enemies))
    opening = np.append(opening, _columns_of_verbs(level)) if has_verbs else opening
    facts = Facts(numbering.terms, len(opening))
    return (World if level.has_mechanics else PlainWorld)(
        enemies,
        poses,
        opaque,
        cover,
        tick,
        horizon,
        opening=np.append(opening, np.zeros(2 * len(numbering.names), np.int32)),
        packs_from=len(enemies),
        ammo_at=sum(counts[:2]),
        facts=facts,
        fixtures=fixtures_of(level, numbering, facts),
        has_mechanics=level.has_mechanics,
        varies=len(numbering.terms) > 0,
        has_verbs=has_verbs,
        verbs=verbs,
        low=low,
        waypoints=NO_WAYPOINTS,
    )


def _verbs_of(level: Level, first_column: int) -> Verbs:
    player, tick = level.player, level.grid.tick
    ticks = ticks_in(player.takedown or 0, tick), ticks_in(THROW_TIME, tick)
    noises = player.throw_range, player.stone_noise, player.fight_noise
    return Verbs(player.top_sneak_speed * tick + SNEAK_SLACK, *ticks, *noises, *level.size, first_column)


def _add_senses(level: Level, enemies: Array, found_from: int) -> None:
    """Fill in what the verbs need to know of each enemy."""
    tick, each = level.grid.tick, level.enemies
    for column in ("hearing", "linger", "turn_speed"):
        enemies[column] = [getattr(enemy, column) for enemy in each]
    enemies["sneak_range"] = [enemy.sneaking_range for enemy in each]
    enemies["furthest"] = np.max([enemies[column] for column in ("reach", "sneak_range", "hearing")], axis=0)
    enemies["notice_near"], enemies["notice_far"] = np.reshape([enemy.notice for enemy in each], (-1, 2)).T
    enemies["drain"] = [tick / max(enemy.forget, tick) for enemy in each]
    enemies["curious"] = [math.inf if enemy.curious is None else enemy.curious for enemy in each]
    enemies["raises_once"] = [bool(enemy.alarm and enemy.raises) for enemy in each]
    enemies["takedown"] = [enemy.takedown and not enemy.alarm and level.player.takedown is not None for enemy in each]
    enemies["reacts"] = [Reaction.NEVER if enemy.alarm else Reaction[enemy.reacts.upper()] for enemy in each]
    enemies["hurry"] = [enemy.hurry or enemy.speed for enemy in each]
    enemies["top_stride"] = np.maximum(
        enemies["stride"], enemies["hurry"] * tick * (enemies["reacts"] == Reaction.WALK)
    )
    finds = np.array([enemy.finds_bodies for enemy in each], bool)
    enemies["found_at"] = np.where(finds, found_from + (finds.cumsum() - 1) * -(-len(each) // BODIES_A_COLUMN), -1)


def _columns_of_verbs(level: Level) -> Array:
    """As play begins."""
    player, own = np.zeros(PLAYER_COLUMNS, np.int32), np.zeros((len(level.enemies), ENEMY_COLUMNS), np.int32)
    player[STONES], own[:, FALLEN] = min(level.player.stones, MOST_ROUNDS), FOR_GOOD
    found = sum(enemy.finds_bodies for enemy in level.enemies) * -(-len(own) // BODIES_A_COLUMN)
    return np.concatenate([player, own.ravel(), np.zeros(found, np.int32)])


def opening_with(world: World, living: Array) -> Array:
    """The opening row, with only some of the enemies."""
    row = world.opening.copy()
    row[: len(living)][~living] = 0
    return row
