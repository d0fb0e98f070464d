"""How often each step of a mission is taken, and where failures stop."""

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.results.legs import Legs, leg_names

SQUARE = 2.0  # m: failures this near each other are at one place


def step_counts(level: Level, runs: Playthroughs) -> Array:
    """(2, legs) how many playthroughs take each step, and how many of those that finish."""
    counts = np.zeros((2, len(leg_names(level))), int)
    for piece in runs.pieces():
        done = Legs(level, piece).done
        counts += done.sum(axis=0), done[done[:, -1]].sum(axis=0)
    return counts


def commonest_place(points: Array) -> list[float] | None:
    if not len(points):
        return None
    squares = points["x"] // SQUARE + 1j * (points["y"] // SQUARE)
    values, counts = np.unique(squares, return_counts=True)
    return [round(float(np.median(points[axis][squares == values[counts.argmax()]])), 1) for axis in "xy"]
