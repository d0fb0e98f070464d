"""Everything about a level that is worked out once, before any search."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

from engine.geometry.shapes import Regions, regions_of
from engine.level import limits
from engine.level.mistakes import LevelError, Mistake
from engine.level.model import Level
from engine.rules.patrol import POSE, Patrols, patrols_of
from engine.rules.world import World, tick_count, world_of
from planner.grid.floor import Floor, floor_of
from planner.grid.sight import Sight, sight_of
from planner.grid.walks import Walks, walks_of
from planner.memory import require_memory

LEAST_HORIZON = 120  # s
WALKS_IN_HORIZON = 4  # room for detours, and for a search that wanders
LAPS_IN_HORIZON = 2  # one to wait for the opening, one to spare
HORIZON_STEP = 10  # s


@dataclass(frozen=True)
class Occupancy:
    level: Level
    regions: Regions
    patrols: Patrols
    world: World
    floor: Floor
    sight: Sight
    walks: Walks


def occupancy_of(level: Level, executor: Executor, horizon: float | None = None) -> Occupancy:
    """`executor` must share memory with its caller, as a thread pool does. `horizon` overrides the level's."""
    regions, patrols = regions_of(level), patrols_of(level.enemies)
    floor = floor_of(level, regions)
    walks = walks_of(level, regions, floor)
    horizon = horizon or level.grid.horizon or _chosen_horizon(level, patrols, walks)
    ticks = tick_count(horizon, level.grid.tick)
    what = f"{len(level.enemies):,} enemies over {ticks:,} ticks"
    require_memory(len(level.enemies) * ticks * (POSE.itemsize + 4), what, ("grid", "horizon"), "set a shorter horizon")
    world = world_of(level, regions, patrols, horizon)
    return Occupancy(level, regions, patrols, world, floor, sight_of(level, regions, world, executor), walks)


def _chosen_horizon(level: Level, patrols: Patrols, walks: Walks) -> float:
    """Long enough for the walk, every fight that can be won, and the slowest patrol."""
    player = level.player
    walk = (walks.spots["from_start"].max() if walks.shortest is None else walks.shortest) / player.speed
    fights = sum(
        enemy.health / player.attack
        for enemy in level.enemies
        if not enemy.alarm and player.attack and enemy.health / player.attack * enemy.attack < player.health
    )
    lap = patrols.schedules["lap"].max(initial=0)
    needed = WALKS_IN_HORIZON * walk + fights + LAPS_IN_HORIZON * lap
    if not needed / level.grid.tick <= limits.MOST_TICKS:
        parts = f"the walk takes {walk:,.0f} s, the fights {fights:,.0f} s and the slowest patrol {lap:,.0f} s"
        cause = f"is needed, since {parts}: a horizon to fit those would pass the limit of {limits.MOST_TICKS:,} ticks"
        raise LevelError(Mistake(("grid", "horizon"), cause))
    return float(max(LEAST_HORIZON, math.ceil(needed / HORIZON_STEP) * HORIZON_STEP))
