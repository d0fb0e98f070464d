"""Drawing samples: a place on the floor, and a tick at which to be there."""

import numpy as np

from stealthlab.engine.arrays import Array, Row, columns
from stealthlab.engine.geometry.floor import fits
from stealthlab.engine.jit.intrinsics import greater, lesser
from stealthlab.engine.jit.kernels import inlined
from stealthlab.engine.random_numbers import random_pair
from stealthlab.planner.search.problem import Problem

MOST_REDRAWS = 16
SAMPLER = columns(
    stream="u8",  # splitmix64's state
    seed="u8",
    pace="f8",  # under 1 is brisk, over 1 patient
    spots="i8",  # how many rows of the problem's table lie under the bound so far
    ready="i8",  # uniform samples that were drawn ahead, into the last three columns
    taken="i8",  # of those
    x=("f8", MOST_REDRAWS),
    y=("f8", MOST_REDRAWS),
    when=("f8", MOST_REDRAWS),
)
LEAST_WALK = 5.0  # s that the bound takes the shortest walk to be, so that tiny levels leave time to wait
HURRY_AFTER = 4_000  # samples, after which the bound grows ever faster so that long waits come within the budget
WALK_ERROR = 0.15  # the share by which a walk over waypoints may be longer than the true one


def seeds_of(seed: int, searches: int) -> Array:
    """A start for each search's stream, hashed so that no two streams overlap. More searches only add to the end."""
    return np.random.SeedSequence(seed).generate_state(searches, np.uint64)


@inlined
def start_sampling(problem: Problem, sampler: Array, seed: int) -> None:
    sampler[0].stream, sampler[0].seed, sampler[0].ready, sampler[0].taken = seed, seed, 0, 0
    sampler[0].pace = problem.tuning.pace_spread ** (2 * random_pair(sampler)[0] - 1)
    sampler[0].spots = 1 if problem.tuning.bounded else len(problem.spots)


@inlined
def slack_after(problem: Problem, pace: float, drawn: int) -> float:
    """Seconds by which the bound on the finishing time exceeds the shortest walk."""
    tuning, walk = problem.tuning, max(problem.shortest, LEAST_WALK)
    growth = tuning.growth * drawn / len(problem.spots) * (1 + (drawn / HURRY_AFTER) ** 2)
    time_left = problem.world.horizon - problem.start.tick * problem.world.tick
    most = max(time_left - (1 - WALK_ERROR) * problem.shortest, WALK_ERROR * walk)
    return min(walk * pace * (tuning.first_slack + growth), most)


@inlined
def _draw_place(problem: Problem, sampler: Array) -> tuple[np.uint64, float, float, float, bool]:
    """A spot's row, a point of its square, a share of the time, and whether the player fits there."""
    which, when = random_pair(sampler)
    across, down = random_pair(sampler)
    row = np.uint64(which * sampler[0].spots)
    spot: Row = problem.spots[row]
    x = lesser(greater(spot.x + (across - 0.5) * spot.scatter, 0.0), problem.size[0])
    y = lesser(greater(spot.y + (down - 0.5) * spot.scatter, 0.0), problem.size[1])
    return row, x, y, when, fits(problem.floor, x, y)


@inlined
def _draw_uniform(problem: Problem, sampler: Array) -> tuple[float, float, float]:
    """These depend on nothing that the search finds, so several are drawn at once, which a processor can overlap."""
    state = sampler[0]
    if state.taken == state.ready:
        ready = 0
        for _ in range(MOST_REDRAWS):
            _, x, y, when, standing = _draw_place(problem, sampler)
            slot = np.uint64(ready)
            state.x[slot], state.y[slot], state.when[slot] = x, y, when
            ready += standing
        state.taken, state.ready = 0, max(ready, 1)
    slot = np.uint64(state.taken)
    state.taken += 1
    return state.x[slot], state.y[slot], state.when[slot] * (problem.world.poses.shape[1] - 1 - problem.start.tick)


@inlined
def _draw_bounded(problem: Problem, sampler: Array, drawn: int, to_beat: float) -> tuple[float, float, float]:
    state, spots = sampler[0], problem.spots
    to_beat -= problem.start.tick * problem.world.tick + (1 - WALK_ERROR) * problem.shortest
    slack = min(slack_after(problem, state.pace, drawn), max(to_beat, 0.0))
    under = state.spots
    if spots[under - 1].detour > slack or (under < len(spots) and spots[under].detour <= slack):
        state.spots = spots_under(spots, slack, under)
    for _ in range(MOST_REDRAWS):
        row, x, y, when, standing = _draw_place(problem, sampler)
        if standing:
            break
    spot: Row = spots[row]
    return x, y, (spot.earliest + when * (slack - spot.detour)) / problem.world.tick


@inlined
def spots_under(spots: Array, slack: float, about: int) -> int:
    """How many have no longer a detour. The first has none."""
    low, step = about - 1 if spots[about - 1].detour <= slack else 0, 1
    while low + step < len(spots) and spots[low + step].detour <= slack:
        low, step = low + step, 2 * step
    while step > 1:
        step //= 2
        low += step * (spots[min(low + step, len(spots) - 1)].detour <= slack)
    return min(low + 1, len(spots))


@inlined
def draw_sample(problem: Problem, sampler: Array, drawn: int, to_beat: float) -> tuple[float, float, int]:
    """The next sample of a search that has drawn so many, and has use only for ways that end before a time."""
    if problem.tuning.bounded:
        x, y, ticks = _draw_bounded(problem, sampler, drawn, to_beat)
    else:
        x, y, ticks = _draw_uniform(problem, sampler)
    return x, y, min(problem.start.tick + int(ticks) + 1, problem.world.poses.shape[1] - 1)
