"""Drawing samples: a place on the floor, and a tick at which to be there."""

import numpy as np

from engine.arrays import Array, columns
from engine.chance import random_pair
from engine.compiled import inlined
from planner.grid.floor import fits
from planner.search.problem import Problem

SAMPLER = columns(
    stream="u8",  # splitmix64's state
    pace="f8",  # under 1 is brisk, over 1 patient
    spots="i8",  # how many rows of the problem's table lie under the bound so far
)
LEAST_WALK = 5.0  # s that the bound takes the shortest walk to be, so that tiny levels leave time to wait
HURRY_AFTER = 4_000  # samples, after which the bound grows ever faster so that long waits come within the budget
WALK_ERROR = 0.15  # the share by which a walk over waypoints may be longer than the true one
MOST_REDRAWS = 16


def seeds_of(seed: int, searches: int) -> Array:
    """A start for each search's stream, hashed so that no two streams overlap. More searches only add to the end."""
    return np.random.SeedSequence(seed).generate_state(searches, np.uint64)


@inlined
def start_sampling(problem: Problem, sampler: Array, seed: int) -> None:
    sampler[0].stream = seed
    sampler[0].pace = problem.style.pace_spread ** (2 * random_pair(sampler)[0] - 1)
    sampler[0].spots = 1 if problem.style.bounded else len(problem.spots)


@inlined
def slack_after(problem: Problem, pace: float, drawn: int) -> float:
    """Seconds by which the bound on the finishing time exceeds the shortest walk."""
    style, walk = problem.style, max(problem.shortest, LEAST_WALK)
    growth = style.growth * drawn / len(problem.spots) * (1 + (drawn / HURRY_AFTER) ** 2)
    time_left = problem.world.horizon - problem.start.tick * problem.world.tick
    most = max(time_left - (1 - WALK_ERROR) * problem.shortest, WALK_ERROR * walk)
    return min(walk * pace * (style.first_slack + growth), most)


@inlined
def draw_sample(problem: Problem, sampler: Array, drawn: int, to_beat: float) -> tuple[float, float, int]:
    """The next sample of a search that has drawn so many, and has use only for ways that end before a time."""
    state, spots, last_tick = sampler[0], problem.spots, problem.world.poses.shape[1] - 1
    slack = 0.0
    if problem.style.bounded:
        to_beat -= problem.start.tick * problem.world.tick + (1 - WALK_ERROR) * problem.shortest
        slack = min(slack_after(problem, state.pace, drawn), max(to_beat, 0.0))
        while spots[state.spots - 1].detour > slack:
            state.spots -= 1
    while state.spots < len(spots) and spots[state.spots].detour <= slack:
        state.spots += 1
    for _ in range(MOST_REDRAWS):
        which, when = random_pair(sampler)
        across, down = random_pair(sampler)
        spot = spots[int(which * state.spots)]
        x = min(max(spot.x + (across - 0.5) * spot.scatter, 0.0), problem.size[0])
        y = min(max(spot.y + (down - 0.5) * spot.scatter, 0.0), problem.size[1])
        if fits(problem.floor, x, y):
            break
    if problem.style.bounded:
        ticks = (spot.earliest + when * (slack - spot.detour)) / problem.world.tick
    else:
        ticks = when * (last_tick - problem.start.tick)
    return x, y, min(problem.start.tick + int(ticks) + 1, last_tick)
