"""Which route an attempt was on, when it may have ended before the routes parted."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.planner.routes.steps import Steps

GOAL, ENDED = -1, -2  # as last steps


def attempt_weights(routes: Sequence[Steps], attempts: Sequence[Steps], finished: Array, found: list[Steps]) -> Array:
    """(routes, attempts) how much of each attempt counts for each route. `found` are the steps of the searches.

    One that ended early is shared out as those that got further chose, at each fork; or if none did, as the searches
    chose. To leave it out would make a route look the safer the later that it parts from the rest.
    """
    longest = max(map(len, chain(routes, attempts, found))) + 1
    played = _table([(*steps, GOAL) if won else steps for steps, won in zip(attempts, finished, strict=True)], longest)
    searched, weights = _table([(*steps, GOAL) for steps in found], longest), []
    for route in routes:
        wanted = np.array([*route, GOAL])
        (followed, went_on), (by_searches, searches) = (_forks(table, wanted) for table in (played, searched))
        chances = np.where(went_on > 0, followed / np.maximum(went_on, 1), by_searches / np.maximum(searches, 1))
        to_the_end = np.append(chances[::-1].cumprod()[::-1], 1)
        taken = (played != ENDED).sum(axis=1)
        weights.append(np.where(_shared(played, wanted) == taken, to_the_end[np.minimum(taken, len(wanted))], 0))
    return np.reshape(weights, (len(routes), len(attempts)))


def _table(rows: Sequence[Steps], width: int) -> Array:
    table = np.full((len(rows), width), ENDED, np.int32)
    for row, steps in zip(table, rows, strict=True):
        row[: len(steps)] = steps
    return table


def _shared(table: Array, wanted: Array) -> Array:
    """For each row, how many of the wanted steps it begins with."""
    return np.asarray(np.logical_and.accumulate(table[:, : len(wanted)] == wanted, axis=1).sum(axis=1))


def _forks(table: Array, wanted: Array) -> tuple[Array, Array]:
    """For each wanted step, how many rows take it, and how many that took those before it take any step."""
    shared, depth = _shared(table, wanted)[:, None], np.arange(len(wanted))
    return (shared > depth).sum(axis=0), ((shared >= depth) & (table[:, : len(wanted)] != ENDED)).sum(axis=0)
