"""Which real runs are clean. A game does not say when a player is sensed, so the level's own rules judge that."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.world import Layout
from stealthlab.planner.playtests.reading import RealRuns
from stealthlab.planner.results.risk import dangers_of
from stealthlab.planner.results.verbs import finish_clean

SNEAK_LEEWAY = 1.1  # times the sneaking speed, since a game's rows are rounded and its frames uneven


def clean_runs(layout: Layout, real: RealRuns) -> Array:
    """Until a player is sensed or makes a noise, every enemy is on its patrol, so no detour needs to be known."""
    level, world, runs = layout.level, layout.world, real.playthroughs
    lenient = world._replace(verbs=world.verbs._replace(sneak_stride=SNEAK_LEEWAY * world.verbs.sneak_stride))
    is_sensed = dangers_of(Layout(level, layout.regions, layout.patrols, lenient), runs).highest_meters > 0
    (uses, owners), is_noisy = runs.of(Event.USE), runs.totals(Event.THROW) > 0
    is_noisy[owners[np.isin(uses["subject"], [index for index, item in enumerate(level.items) if item.noise])]] = True
    is_spoilt = is_sensed | is_noisy | (runs.durations > world.horizon)
    return np.asarray(finish_clean(runs) & ~(is_spoilt & real.is_telemetry))
