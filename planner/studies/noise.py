"""Whether a difference is more than the luck of the seeds.

`risk` is the chance that one test calls noise a change. Whoever makes many tests divides their risk among them.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.arrays import Array

LEAST_CHANGE = 1e-4  # in a figure's own unit; less may come from the rounding of saved results


class Change(NamedTuple):
    """Of a mean. A side with nothing to average is None, and then so is the rest."""

    before: float | None
    after: float | None
    amount: float | None = None
    noise: float | None = None  # the largest amount, either way, that luck would explain
    effect: float = 0.0  # the amount's size in standard deviations of the values

    @property
    def beyond_noise(self) -> bool:
        return self.amount is not None and self.noise is not None and abs(self.amount) > self.noise


def change_of_mean(before: Array, after: Array, risk: float) -> Change:
    """Values are in order of search, with NaN for none. The two sides may differ in length.

    Searches of one number are paired. With one seed, a search that an edit does not touch then adds no noise; with two
    seeds, pairing does no harm. Spreads are taken about zero change, so that a few rare values cannot look like much.
    """
    sides = np.full((2, max(len(before), len(after))), math.nan)
    sides[0, : len(before)], sides[1, : len(after)] = before, after
    present = ~np.isnan(sides)
    counts = present.sum(axis=1)
    old, new = (float(side[has].mean()) if has.any() else None for side, has in zip(sides, present, strict=True))
    if old is None or new is None:
        return Change(old, new)
    spread, paired = float(sides[present].var()), present.all(axis=0)
    # The first estimate is sure when one side is too small to have met the rare values; the second when it met one.
    gaps = np.square(np.diff(sides[:, paired], axis=0)).sum()
    pooled = (gaps + spread * (counts.sum() - 2 * paired.sum())) / counts.prod()
    pulls = np.where(present, sides - sides[present].mean(), 0) / counts[:, None]
    variance = max(pooled, np.square(np.diff(pulls, axis=0)).sum())
    noise = max(-NormalDist().inv_cdf(risk / 2) * math.sqrt(variance), LEAST_CHANGE)
    return Change(old, new, new - old, noise, abs(new - old) / math.sqrt(spread) if spread else 0.0)


def shares_differ(before: Array, of_before: int, after: Array, of_after: int, risk: float) -> Array:
    """For each pair of counts out of two totals, whether Fisher's exact test tells them apart.

    The risk is for all pairs together. It is divided among those in which anything was counted.
    """
    from scipy.stats import hypergeom  # slow to import

    both, differ = before + after, np.zeros(before.shape, bool)
    if (tried := (both > 0) & (before * of_after != after * of_before)).any():
        total, rose = of_before + of_after, (after * of_before > before * of_after)[tried]
        higher, of_higher = np.where(rose, after[tried], before[tried]), np.where(rose, of_after, of_before)
        differ[tried] = 2 * hypergeom.sf(higher - 1, total, both[tried], of_higher) < risk / np.count_nonzero(both)
    return differ
