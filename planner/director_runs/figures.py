"""The figures by which batches of runs are compared, and the little that they need of each run."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.fields import Amount, Count, Positive, Table
from stealthlab.planner.director_runs.variety import MOST_RUNS, Ambush, variety_by_run
from stealthlab.planner.results.summary import Summary, proportion, spread_of


class RunRow(Table):
    """One run, as a line of runs.jsonl holds it."""

    outcome: Literal["safe_room", "wipe", "timeout"]
    by: str | None  # the kind that wiped the team out
    seconds: Positive
    furthest: Amount  # m of flow
    damage: Annotated[float, Field(ge=0, allow_inf_nan=False)]  # health lost by survivors who were not down
    downs: Count
    infected: Count  # spawned
    peaks: Count
    rest: Amount  # s in lulls
    strain: Amount  # s at the intensity of a peak
    ambushes: tuple[Ambush, ...]


class RunFigure(StrEnum):
    """Each but the last is a mean over runs."""

    WIPES = "wipes"
    TIMEOUTS = "timeouts"
    RUN_TIME = "run_time"  # of those that reach the safe room
    DAMAGE = "damage_per_minute"
    DOWNS = "downs"
    INFECTED = "infected_per_minute"
    PEAKS = "peaks_per_minute"
    REST = "rest"
    STRAIN = "strain"
    VARIETY = "variety"


SHARES_OF_RUNS = (RunFigure.WIPES, RunFigure.TIMEOUTS)
SHARES_OF_TIME = (RunFigure.REST, RunFigure.STRAIN)


def figures_of(rows: Sequence[RunRow], for_variety: int = MOST_RUNS) -> dict[RunFigure, Array]:
    """A value for each run, or NaN. Variety grows with the runs that it looks at, so sides must agree on how many."""

    def column(key: str) -> Array:
        return np.array([getattr(row, key) for row in rows])

    outcomes, seconds = column("outcome"), column("seconds")
    return {
        RunFigure.WIPES: (outcomes == "wipe") * 1.0,
        RunFigure.TIMEOUTS: (outcomes == "timeout") * 1.0,
        RunFigure.RUN_TIME: np.where(outcomes == "safe_room", seconds, math.nan),
        RunFigure.DAMAGE: 60 * column("damage") / seconds,
        RunFigure.DOWNS: column("downs") * 1.0,
        RunFigure.INFECTED: 60 * column("infected") / seconds,
        RunFigure.PEAKS: 60 * column("peaks") / seconds,
        RunFigure.REST: column("rest") / seconds,
        RunFigure.STRAIN: column("strain") / seconds,
        RunFigure.VARIETY: variety_by_run([row.ambushes for row in rows[:for_variety]]),
    }


def estimates_of(figures: Mapping[RunFigure, Array]) -> dict[str, Summary]:
    """Each figure's `value` and its 95% `interval`."""
    estimates = {}
    for figure, values in figures.items():
        if figure in SHARES_OF_RUNS:
            share = proportion(int(values.sum()), len(values))
            value, interval = share["share"], share["interval"]
        else:
            spread, most = spread_of(values[~np.isnan(values)]), 1.0 if figure in SHARES_OF_TIME else math.inf
            value, interval = spread["mean"], spread["interval"] and np.clip(spread["interval"], 0, most).tolist()
        estimates[figure.value] = {"value": value, "interval": interval}
    return estimates
