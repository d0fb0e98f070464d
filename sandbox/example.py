"""What to show first, when a person has not chosen."""

import numpy as np

from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.analysis import Analysis

LOOK_AMONG = 64  # the first playthroughs, so that the choice is the same however many have come in
LEAST_PATROL = 30.0  # s of patrols to show when there is no playthrough


def example_of(runs: Playthroughs) -> Playthrough | None:
    """One with a fight and a pack if any has them, and of those the one that wanders least."""
    if not len(runs):
        return None
    runs = next(runs.pieces(LOOK_AMONG))
    walked = [np.hypot(*np.diff(run.places, axis=0).T).sum() for run in runs]
    interest = (~runs.unseen).astype(int) + (runs.totals(Event.PICKUP) > 0)
    return runs[np.lexsort((walked, -interest))[0]]


def crowd_duration(analysis: Analysis) -> float:
    runs, occupancy = analysis.batch.playthroughs, analysis.occupancy
    if len(runs):
        return float(runs.last_points["time"].max())
    return min(max(float(occupancy.patrols.schedules["lap"].max(initial=0)), LEAST_PATROL), occupancy.world.horizon)
