"""Whether a difference is more than the luck of the seeds.

Searches or attempts of one number are paired. With one seed, one that an edit does not touch adds no noise; with two
seeds, pairing does no harm. Spreads are taken about no change, as in a score test, so that a few rare values cannot
look like much. `risk` is the chance that one test calls noise a change: whoever makes many divides theirs among them.
"""

from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array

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


class Sample(NamedTuple):
    values: Any  # (searches, columns), dense or sparse
    present: Array  # (searches,) bool: the rows that count, of which there must be some


def change_of_mean(before: Array, after: Array, risk: float) -> Change:
    """Values are in order of search, with NaN for none. The two sides may differ in length."""
    old, new = (None if np.isnan(side).all() else float(np.nanmean(side)) for side in (before, after))
    if old is None or new is None:
        return Change(old, new)
    samples = (Sample(np.nan_to_num(side - old)[:, None], ~np.isnan(side)) for side in (before, after))
    noise, spread = float(noise_between(*samples, risk=risk)[0]), float(np.nanstd(np.append(before, after)))
    return Change(old, new, new - old, noise, abs(new - old) / spread if spread > LEAST_CHANGE else 0.0)


def mean_of(sample: Sample) -> Array:
    return np.asarray((sample.present * 1.0) @ sample.values / sample.present.sum())


def noise_between(before: Sample, after: Sample, *, risk: float) -> Array:
    """For each column, the largest difference of its two means that luck would explain."""
    searches = max(len(before.present), len(after.present))
    common = min(len(before.present), len(after.present))
    has_old, has_new = (np.pad(side.present, (0, searches - len(side.present))) * 1.0 for side in (before, after))
    old, new, of_old, of_new, paired = before.values, after.values, has_old.sum(), has_new.sum(), has_old * has_new

    def total(weights: Array, values: Any) -> Array:
        return np.asarray(weights[: values.shape[0]] @ values)

    old_squared, new_squared, crossed = old * old, new * new, total(paired, old[:common] * new[:common])
    old_squares, new_squares = total(has_old, old_squared), total(has_new, new_squared)
    mean = (total(has_old, old) + total(has_new, new)) / (of_old + of_new)
    spread = (old_squares + new_squares) / (of_old + of_new) - mean**2

    # From the gaps within pairs and the spread of all values: sure when a small side has missed the rare ones.
    gaps = total(paired, old_squared) + total(paired, new_squared) - 2 * crossed
    pooled = (gaps + spread * (of_old + of_new - 2 * paired.sum())) / (of_old * of_new)
    # From how far each search pulls the difference: sure when a small side has met one.
    lean = has_new / of_new - has_old / of_old
    pulls = old_squares / of_old**2 + new_squares / of_new**2 - 2 * crossed / (of_old * of_new)
    pulls += mean**2 * (lean @ lean) - 2 * mean * (
        total(lean * has_new, new) / of_new - total(lean * has_old, old) / of_old
    )

    error = np.sqrt(np.maximum(np.maximum(pooled, pulls), 0))
    return np.maximum(-NormalDist().inv_cdf(risk / 2) * error, LEAST_CHANGE)
