"""Everything about a level that is worked out once, before any search."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stealthlab.engine.geometry.floor import Floor, floor_of
from stealthlab.engine.geometry.outline import boundary_segments, least_bucket
from stealthlab.engine.geometry.shapes import Regions, regions_of, same_regions
from stealthlab.engine.level import limits
from stealthlab.engine.level.mistakes import LevelError, Mistake
from stealthlab.engine.level.model import Level
from stealthlab.engine.rules.combat import duels
from stealthlab.engine.rules.game import Game, game_of
from stealthlab.engine.rules.patrol import POSE, Patrols, patrols_of
from stealthlab.engine.rules.sightings import Sight
from stealthlab.engine.rules.world import Layout, World, tick_count, world_of
from stealthlab.planner.grid.floor_plan import FloorPlan, floor_plan_of, with_walk
from stealthlab.planner.grid.itineraries import shortest_mission
from stealthlab.planner.grid.sight import sight_of, tiles_by_enemy
from stealthlab.planner.grid.walks import Walks, usual_spacing, walks_of, waypoints_for_enemies
from stealthlab.planner.memory import require_memory

LEAST_HORIZON = 120  # s
WALKS_IN_HORIZON = 4  # room for detours, and for a search that wanders
LAPS_IN_HORIZON = 2  # one to wait for the opening, one to spare
MOST_LAPS_IN_HORIZON = 8  # of the slowest patrol, however many must be waited for in turn
HORIZON_STEP = 10  # s
LISTING_BYTES = 150  # of one side of a wall in one bucket, in all the indexes of walls


@dataclass(frozen=True, eq=False)
class Occupancy(Layout):
    floor: Floor
    sight: Sight
    walks: Walks
    mission_plan: FloorPlan | None = None  # of a level with errands, whose horizon depends on it

    @cached_property
    def floor_plan(self) -> FloorPlan:
        return self.mission_plan or floor_plan_of(self, self.floor, self.walks)

    @cached_property
    def game(self) -> Game:
        return game_of(self, self.floor, self.sight)


def _world_like(earlier: Layout | None, level: Level, regions: Regions) -> World | None:
    return (
        earlier.world if earlier and earlier.regions is regions and earlier.level.grid.cell == level.grid.cell else None
    )


def layout_of(level: Level, regions: Regions, earlier: Layout | None = None) -> Layout:
    """Quick, since its world has only the first tick."""
    patrols = patrols_of(level.enemies)
    return Layout(level, regions, patrols, world_of(level, regions, patrols, 0.0, _world_like(earlier, level, regions)))


def _walk_of(level: Level) -> object:
    actions = len(level.health_packs), level.usables, level.passages  # the walks know a passage by its row in these
    mission = level.is_mission and (actions, level.player.speed, level.grid.tick)
    return level.grid.cell, usual_spacing(level), level.player.start, level.player.radius, level.goal, mission


def _watch_of(level: Level, world: World) -> object:
    return level.grid.cell, world.tick, world.horizon, level.player.speed


def _require_memory_for_walls(level: Level, regions: Regions) -> None:
    """Each side is listed in every bucket that is within the player's radius and half a bucket of it."""
    ends = boundary_segments(regions.floor)
    bucket = least_bucket(ends, level.size)
    width = 2 * (level.player.radius + bucket)
    areas = (np.hypot(*(ends[:, 2:] - ends[:, :2]).T) + width) * width
    listed = areas.clip(max=math.prod(level.size)).sum() / bucket**2
    require_memory(listed * LISTING_BYTES, "an index of them", ("walls",), "use fewer, or a player of smaller radius")


def occupancy_of(
    level: Level, executor: Executor, horizon: float | None = None, earlier: Occupancy | None = None
) -> Occupancy:
    """`executor` must share memory with its caller, as a thread pool does. `horizon` overrides the level's.

    Whatever an edit has not touched is taken from `earlier`.
    """
    regions = earlier.regions if earlier and same_regions(earlier.level, level) else regions_of(level)
    if earlier and regions is earlier.regions and _walk_of(earlier.level) == _walk_of(level):
        floor, walks = earlier.floor, earlier.walks
    else:
        _require_memory_for_walls(level, regions)
        walks = walks_of(level, regions, floor := floor_of(level, regions))
    patrols, plan = patrols_of(level.enemies), None
    if level.has_mechanics:
        lap = min(float(patrols.schedules["lap"].max(initial=0)), LEAST_HORIZON)
        first_lap = Layout(
            level, regions, patrols, world_of(level, regions, patrols, lap, _world_like(earlier, level, regions))
        )
        plan = floor_plan_of(first_lap, floor, walks)
        walks = replace(walks, shortest=shortest_mission(first_lap.world, plan))
        plan = with_walk(plan, first_lap, walks.shortest or 0.0)
    horizon = float(horizon or level.grid.horizon or chosen_horizon(level, patrols, walks))  # an int would compile anew
    ticks = tick_count(horizon, level.grid.tick)
    what = f"{len(level.enemies):,} enemies over {ticks:,} ticks"
    require_memory(len(level.enemies) * ticks * (POSE.itemsize + 4), what, ("grid", "horizon"), "set a shorter horizon")
    world = world_of(level, regions, patrols, horizon, _world_like(earlier, level, regions))
    world, known = world._replace(waypoints=waypoints_for_enemies(walks)) if level.has_verbs else world, None
    if earlier and regions is earlier.regions and _watch_of(earlier.level, earlier.world) == _watch_of(level, world):
        known = tiles_by_enemy(earlier.level, earlier.sight)
    return Occupancy(
        level, regions, patrols, world, floor, sight_of(level, regions, world, executor, known), walks, plan
    )


def chosen_horizon(level: Level, patrols: Patrols, walks: Walks) -> float:
    """Long enough for the walk, every fight that can be won, and a wait for each patrol on the way."""
    player = level.player
    walk = (walks.spots["from_start"].max() if walks.shortest is None else walks.shortest) / player.speed
    fights = (duel := duels(level)).seconds[duel.winnable].sum()
    lap = patrols.schedules["lap"].max(initial=0)
    needed = WALKS_IN_HORIZON * walk + fights + LAPS_IN_HORIZON * lap
    if not needed / level.grid.tick <= limits.MOST_TICKS:
        parts = f"the walk takes {walk:,.0f} s, the fights {fights:,.0f} s and the slowest patrol {lap:,.0f} s"
        cause = f"is needed, since {parts}: a horizon to fit those would pass the limit of {limits.MOST_TICKS:,} ticks"
        raise LevelError(Mistake(("grid", "horizon"), cause))
    laps = 2 * patrols.schedules["lap"].sum() if level.is_mission else _laps_on_the_way(level, patrols, walks)
    in_turn = min(laps, MOST_LAPS_IN_HORIZON * lap)  # a mission may pass each enemy, and on the way back too
    needed = min(needed + max(in_turn - LAPS_IN_HORIZON * lap, 0), limits.MOST_TICKS * level.grid.tick)
    return float(max(LEAST_HORIZON, math.ceil(needed / HORIZON_STEP) * HORIZON_STEP))


def _laps_on_the_way(level: Level, patrols: Patrols, walks: Walks) -> float:
    """Seconds: a lap of each enemy whose beat comes within its reach of the shortest walk."""
    way, toward = [0], walks.waypoints["toward_goal"]
    while toward[way[-1]] >= 0:
        way.append(toward[way[-1]])
    on_the_way, seconds = walks.waypoints[way], 0.0
    for enemy, schedule in zip(level.enemies, patrols.schedules, strict=True):
        keys, near = patrols.keyframes[schedule["first"] : schedule["last"] + 1], np.ones(len(way), bool)
        for axis in ("x", "y"):
            places = on_the_way[axis]
            near &= np.abs(places - places.clip(keys[axis].min(), keys[axis].max())) <= max(enemy.range, enemy.radius)
        seconds += schedule["lap"] * near.any()
    return seconds
