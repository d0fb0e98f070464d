"""What to show first, when a person has not chosen."""

import numpy as np

from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.results.analysis import Analysis

LOOK_AMONG = 64  # the first playthroughs, so that the choice is the same however many have come in
AFTER_NOISE = 0.7  # s, by when its rings have spread and those who hear it have turned
LEAST_PATROL = 30.0  # s of patrols to show when there is no playthrough


def example_of(runs: Playthroughs) -> Playthrough | None:
    """One with a fight, a pack, a takedown and a detour if any has them, and of those the one that wanders least."""
    if not len(runs):
        return None
    runs = next(runs.pieces(LOOK_AMONG))
    walked = [np.hypot(*np.diff(run.places, axis=0).T).sum() for run in runs]
    interest = ~runs.unseen + sum(runs.totals(kind) > 0 for kind in (Event.PICKUP, Event.TAKEDOWN, Event.DETOUR))
    return runs[np.lexsort((walked, -interest))[0]]


def highlights_of(layout: Layout, run: Playthrough) -> list[float]:
    """The times that best show a noise, a meter and a takedown, of those that it has."""
    noises, takedowns = (run.events["end"][run.events["kind"] == kind][:1] for kind in (Event.NOISE, Event.TAKEDOWN))
    highest = meters_of(layout, run).values.max(axis=1, initial=0)
    peaks = [highest.argmax() * layout.world.tick] * bool(highest.any())
    return [float(min(time, run.duration)) for time in (*noises + AFTER_NOISE, *peaks, *takedowns)]


def crowd_duration(analysis: Analysis) -> float:
    runs, occupancy = analysis.batch.playthroughs, analysis.occupancy
    if len(runs):
        return float(runs.last_points["time"].max())
    return min(max(float(occupancy.patrols.schedules["lap"].max(initial=0)), LEAST_PATROL), occupancy.world.horizon)
