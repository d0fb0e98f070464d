"""Finishing a level from the middle of a playthrough."""

from dataclasses import replace

import numpy as np

from stealthlab.engine.play.playthrough import Playthrough
from stealthlab.engine.rules.events import Event
from stealthlab.engine.rules.state import Start
from stealthlab.planner.grid.occupancy import Occupancy
from stealthlab.planner.grid.walks import walks_of
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.search.job import run_job
from stealthlab.planner.search.problem import problem_of
from stealthlab.planner.search.sampling import seeds_of
from stealthlab.planner.settings import Settings
from stealthlab.planner.styles import DEFAULT_STYLE, STYLES

SEARCHES = 32


def finish_from(occupancy: Occupancy, state: Start, settings: Settings) -> Playthrough | None:
    """Of a few searches, the way that ends with the fewest fights, and then the soonest. None proves nothing."""
    level = occupancy.level
    state = state._replace(x=float(state.x), y=float(state.y), health=float(state.health))  # or it compiles anew
    from_here = occupancy  # with errands, the guide finds its own way from any state
    if not level.has_mechanics:
        moved = level.model_copy(update={"player": level.player.model_copy(update={"start": (state.x, state.y)})})
        from_here = replace(occupancy, walks=walks_of(moved, occupancy.regions, occupancy.floor))
    problem = problem_of(from_here, STYLES[DEFAULT_STYLE])._replace(start=state)
    found = run_job(problem, 0, seeds_of(settings.seed, SEARCHES), settings.samples, Stop().flag).playthroughs
    return found[np.lexsort((found.last_points["time"], found.totals(Event.FIGHT)))[0]] if len(found) else None
