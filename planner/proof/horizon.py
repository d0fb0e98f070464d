"""The horizon of a level that gives none. It holds the unseen way, however late that is."""

import math
from concurrent.futures import ThreadPoolExecutor

from stealthlab.planner.grid.occupancy import HORIZON_STEP, Occupancy, occupancy_of
from stealthlab.planner.proof.missions.disturbances import CLEAN
from stealthlab.planner.proof.missions.prover import MissionProver
from stealthlab.planner.proof.prover import LONGEST_WAIT, Prover
from stealthlab.planner.proof.unwatched import unwatched_course
from stealthlab.planner.proof.verbs.prover import VerbProver
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.styles import STYLES

ROOM = 1.5  # times the unseen way's seconds, since a search is seldom as quick as a flood
OUTER_SPEED = 1.42  # of the coarsest outer flood, against the player's
SEARCHES, SAMPLES = 2, 600  # are enough on most levels, and far quicker than a flood
SEARCHER = STYLES["ghost"].tuned(unseen_within=0.0, halvings=0)


def prover_of(occupancy: Occupancy, stop: Stop) -> Prover:
    if occupancy.world.has_verbs:
        return VerbProver(occupancy, stop)
    return (MissionProver if occupancy.level.is_mission else Prover)(occupancy, stop)


def horizon_needed(prover: Prover) -> float:
    """Seconds, and no less than the prover's own horizon."""
    occupancy, horizon = prover.occupancy, prover.occupancy.world.horizon
    if occupancy.level.grid.horizon or occupancy.walks.walled_off or not prover.outer_steps:
        return horizon
    if isinstance(prover, VerbProver):
        return _with_room(horizon, _arrival_with_verbs(prover))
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
    return _with_room(horizon, arrival or 0)


def _with_room(horizon: float, arrival: float) -> float:
    return max(horizon, float(math.ceil(ROOM * arrival / HORIZON_STEP) * HORIZON_STEP))


def _arrival_with_verbs(prover: VerbProver) -> float:
    """Seconds that a way may take which the searches have not found. A clean one comes first, as it is never sooner."""
    level, walk = prover.occupancy.level, prover.occupancy.walks.shortest or 0.0
    sneaks = level.rewards_sneaking and level.player.top_sneak_speed > 0
    sneaking = min(walk / level.player.top_sneak_speed, LONGEST_WAIT / ROOM) if sneaks else 0.0  # a flood's is quicker
    for rung in (prover.by(CLEAN), prover):
        if rung.quickly_found(rung.everyone):
            break
        bound = rung.outer_flood(rung.outer_steps[0], rung.everyone)
        if not (bound.is_closed or bound.gave_up):
            return max(OUTER_SPEED * bound.closed_until, sneaking)
    return 0.0


def with_horizon_needed(occupancy: Occupancy, stop: Stop) -> Prover:
    """A prover of this grid, or of one like it with a longer horizon."""
    prover = prover_of(occupancy, stop)
    if (horizon := horizon_needed(prover)) == occupancy.world.horizon:
        return prover
    with ThreadPoolExecutor() as executor:
        return prover_of(occupancy_of(occupancy.level, executor, horizon, occupancy), stop)
