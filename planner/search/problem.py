"""A search problem as data: the start state, the goal, a table to sample from, and the style."""

from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array, columns
from stealthlab.engine.geometry.floor import Floor
from stealthlab.engine.geometry.outline import depths_in
from stealthlab.engine.jit.references import by_reference
from stealthlab.engine.rules.game import Game, start_of
from stealthlab.engine.rules.state import Start
from stealthlab.engine.rules.targets import FINISH
from stealthlab.engine.rules.world import World
from stealthlab.planner.grid.floor_plan import FloorPlan, floor_plan_of
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import GOAL_RIM, NO_WALKS, SpotKind
from stealthlab.planner.reachability.lattice import Lattices
from stealthlab.planner.search.reachable_sets import ReachableSets, reachable_sets_of
from stealthlab.planner.search.subgoals import Subgoals, subgoals_of
from stealthlab.planner.styles import Style, Tuning, Wants

MISSION_RUN = 3  # of the guide's samples for each uniform one, at the least
NECK_WEIGHT = 4  # since a way through needs three of its points, in the right order
SAMPLE_SPOT = columns(
    x="f8",
    y="f8",
    scatter="f4",  # m: the side of the square that samples fall in
    earliest="f4",  # s to walk here from the start
    detour="f4",  # s that passing here adds to the shortest walk; the table is in this order
    waypoint="i4",
)


@by_reference
class Problem(NamedTuple):
    game: Game
    world: World  # the game's
    floor: Floor  # the game's
    start: Start
    stop_short: Array  # m from each of the game's targets at which a link to it ends
    spots: Array  # SAMPLE_SPOT
    waypoints: Array  # WAYPOINT; empty if they hold no way to the goal
    floor_plan: FloorPlan  # empty on a level with no mechanics
    sneaks: bool  # that can help
    subgoals: Subgoals
    reachable: ReachableSets
    wants: Wants
    tuning: Tuning
    size: tuple[float, float]  # m
    shortest: float  # s of the shortest walk


def problem_of(occupancy: Occupancy, style: Style, lattices: Lattices | None = None) -> Problem:
    """`lattices` gives the inner ones that a prover keeps, which only saves time."""
    if (level := occupancy.level).has_mechanics:  # uniform samples know nothing of what to do, or in what order
        style = style.tuned(guide_after=0, guide_run=max(style.tuning.guide_run, MISSION_RUN), guide_leads=True)
    game, (spots, shortest) = occupancy.game, _sample_spots(occupancy, style)
    # A pack too near a wall to stand on is taken at arm's length.
    stand_on = (
        depths_in(game.floor.outline, np.column_stack([game.targets["x"], game.targets["y"]])) > game.floor.radius
    )
    stand_on[FINISH] = False
    return Problem(
        game,
        game.world,
        game.floor,
        start_of(occupancy.level, game.world),
        np.where(stand_on, 0, game.targets["reach"] * GOAL_RIM),
        spots,
        occupancy.walks.waypoints[: 0 if occupancy.walks.shortest is None else None],
        occupancy.mission_plan or floor_plan_of(occupancy, occupancy.floor, NO_WALKS),
        level.rewards_sneaking and level.player.top_sneak_speed > 0,
        subgoals_of(occupancy, style),
        reachable_sets_of(occupancy, style, lattices),
        *style,
        occupancy.level.size,
        shortest,
    )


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
    shortest = float(through.min())
    if occupancy.level.is_mission:  # any place may be on the way, until the end
        shortest = (walks.shortest or 0.0) / speed
        table["detour"] = np.minimum(table["earliest"] - shortest, 0)
    return table[np.argsort(table["detour"], kind="stable")], shortest
