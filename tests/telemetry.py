"""Telemetry as a game would write it, made from simulated attempts."""

import numpy as np

from stealthlab.engine.play.playthrough import Outcome
from stealthlab.engine.rules.events import is_sighting

ENDINGS = {Outcome.GOAL: "finished", Outcome.DEATH: "died"}  # a game may know of no others


def telemetry_of(runs, rate=4, with_events=True):
    lines = ["run,t,x,y" + ",event" * with_events]
    for run in runs:
        moments = [(time, "") for time in np.arange(0, run.duration, 1 / rate)]
        moments += [(time, "spotted") for time in run.events["start"][is_sighting(run.events)]]
        for time, event in [*moments, (run.duration, ENDINGS.get(run.outcome, ""))]:
            x, y, _ = run.at(time)
            lines.append(f"{run.search},{time:.3f},{x:.3f},{y:.3f}" + f",{event}" * with_events)
    return "\n".join(lines) + "\n"
