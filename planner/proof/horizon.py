"""The horizon of a level that gives none. It holds the unseen way, however late that is."""

import math
from concurrent.futures import ThreadPoolExecutor

from stealthlab.planner.grid.occupancy import HORIZON_STEP, Occupancy, occupancy_of
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.prover import Prover
from stealthlab.planner.proof.unwatched import unwatched_course
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.styles import STYLES

ROOM = 1.5  # times the unseen way's seconds, since a search is seldom as quick as a flood
OUTER_SPEED = 1.42  # of the coarsest outer flood, against the player's
SEARCHES, SAMPLES = 2, 600  # are enough on most levels, and far quicker than a flood
SEARCHER = STYLES["ghost"].tuned(unseen_within=0.0, halvings=0)


def prover_of(occupancy: Occupancy, stop: Stop) -> Prover:
    return (MissionProver if occupancy.level.is_mission else Prover)(occupancy, stop)


def horizon_needed(prover: Prover) -> float:
    """Seconds, and no less than the prover's own horizon."""
    occupancy, horizon = prover.occupancy, prover.occupancy.world.horizon
    if occupancy.level.grid.horizon or occupancy.walks.walled_off or not prover.outer_steps:
        return horizon
    samples = SAMPLES + int(SAMPLES * (occupancy.walks.shortest or 0) / 100)  # and as many again for each 100 m
    if isinstance(prover, MissionProver):  # whose chosen horizon has room for every patrol already
        if prover.quickly_found(prover.everyone):
            return horizon
    elif any(ROOM * course.duration <= horizon for course in prover.searched(SEARCHER, SEARCHES, samples=samples)):
        return horizon
    bound = prover.outer_flood(prover.outer_steps[0], prover.everyone)
    if bound.is_closed or bound.gave_up:
        return horizon
    if occupancy.level.is_mission:
        arrival: float | None = OUTER_SPEED * bound.closed_until
    elif (arrival := prover.inner_arrival()) is None:  # any way is too narrow for it, but finer floods may find one
        unwatched = unwatched_course(occupancy)
        arrival = unwatched.duration if unwatched else OUTER_SPEED * bound.closed_until
    return max(horizon, float(math.ceil(ROOM * (arrival or 0) / HORIZON_STEP) * HORIZON_STEP))


def with_horizon_needed(occupancy: Occupancy, stop: Stop) -> Prover:
    """A prover of this grid, or of one like it with a longer horizon."""
    prover = prover_of(occupancy, stop)
    if (horizon := horizon_needed(prover)) == occupancy.world.horizon:
        return prover
    with ThreadPoolExecutor() as executor:
        return prover_of(occupancy_of(occupancy.level, executor, horizon, occupancy), stop)
