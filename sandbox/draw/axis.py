"""Where to put the marks on an axis."""

import math

import numpy as np

from stealthlab.engine.arrays import Array


def round_marks(end: float, least: float) -> Array:
    """From 0 as far as `end`, a round number apart that is at least `least`."""
    step = next(step for digit in (1, 2, 5, 10) if (step := digit * 10 ** math.floor(math.log10(least))) >= least)
    return np.arange(0, end + step / 1000, step)
