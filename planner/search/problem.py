"""A search problem as data: the start state, the goal, a table to sample from, and the style."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.outline import depths_in
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.world import World
from stealthlab.engine.tolerances import PACK_REACH
from stealthlab.planner.grid.cells import grid_shape
from stealthlab.engine.geometry.floor import Floor
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.sight import Sight
from stealthlab.planner.grid.walks import GOAL_RIM, SpotKind
from stealthlab.planner.search.guide.reachable_sets import ReachableSets, reachable_sets_of
from stealthlab.planner.search.guide.subgoals import Subgoals, subgoals_of
from stealthlab.planner.search.styles import Style

# The goal, then the packs: what a node tries to link to.
TARGET = columns(
    x="f8",
    y="f8",
    stop_short="f8",  # m from it at which the link ends
    heal="f8",
)
GOAL = 0
NECK_WEIGHT = 4  # since a way through needs three of its points, in the right order
SAMPLE_SPOT = columns(
    x="f8",
    y="f8",
    scatter="f4",  # m: the side of the square that samples fall in
    earliest="f4",  # s to walk here from the start
    detour="f4",  # s that passing here adds to the shortest walk; the table is in this order
    waypoint="i4",
)


class State(NamedTuple):
    x: float
    y: float
    tick: int
    health: float
    living: Array  # (enemies,) bool
    packs_left: Array  # (packs,) bool


@by_reference
class Problem(NamedTuple):
    world: World
    floor: Floor
    sight: Sight
    start: State
    targets: Array  # TARGET
    spots: Array  # SAMPLE_SPOT
    waypoints: Array  # WAYPOINT; empty if they hold no way to the goal
    subgoals: Subgoals
    lifelines: ReachableSets
    style: Style
    size: tuple[float, float]  # m
    shape: tuple[int, int]  # cells
    goal_radius: float  # m
    speed: float  # m/s
    full_health: float
    shortest: float  # s of the shortest walk


def problem_of(occupancy: Occupancy, style: Style) -> Problem:
    level, player = occupancy.level, occupancy.level.player
    living, packs_left = np.ones(len(level.enemies), bool), np.ones(len(level.health_packs), bool)
    spots, shortest = _sample_spots(occupancy, style)
    return Problem(
        occupancy.world,
        occupancy.floor,
        occupancy.sight,
        State(*player.start, 0, player.health, living, packs_left),
        _targets(occupancy),
        spots,
        occupancy.walks.waypoints[: 0 if occupancy.walks.shortest is None else None],
        subgoals_of(occupancy, style),
        reachable_sets_of(occupancy, style),
        style,
        level.size,
        grid_shape(level),
        level.goal.radius,
        player.speed,
        player.health,
        shortest,
    )


def _targets(occupancy: Occupancy) -> Array:
    level, floor = occupancy.level, occupancy.floor
    places = np.array([pack.at for pack in level.health_packs]).reshape(-1, 2)
    # A pack too near a wall to stand on is taken at arm's length.
    stops = np.where(depths_in(floor.outline, places) > floor.radius, 0, (level.player.radius + PACK_REACH) * GOAL_RIM)
    packs = [(*pack.at, stop, pack.heal or np.inf) for pack, stop in zip(level.health_packs, stops, strict=True)]
    return np.array([(*level.goal.at, level.goal.radius * GOAL_RIM, 0), *packs], TARGET)


def _sample_spots(occupancy: Occupancy, style: Style) -> tuple[Array, float]:
    walks, speed = occupancy.walks, occupancy.level.player.speed
    spots = walks.spots
    if not style.tuning.bounded:  # uniform over the floor; the start stays so that the table is never empty
        spots = spots[(spots["kind"] != SpotKind.LANDMARK) | (spots["from_start"] == 0)]
        spots = np.repeat(spots, np.where(spots["kind"] == SpotKind.NECK, NECK_WEIGHT, 1))
    through = (spots["from_start"] + spots["to_goal"]) / speed
    table = np.empty(len(spots), SAMPLE_SPOT)
    table["x"], table["y"], table["waypoint"] = spots["x"], spots["y"], spots["waypoint"]
    table["scatter"] = np.where(spots["kind"] == SpotKind.OPEN, walks.spacing, 0)
    table["earliest"], table["detour"] = spots["from_start"] / speed, through - through.min()
    return table[np.argsort(table["detour"], kind="stable")], float(through.min())
