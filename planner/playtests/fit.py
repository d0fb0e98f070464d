"""Finding the skill at which simulated players are most like real ones.

Each run is reduced to a few features, each feature to a histogram, and the skill is the one of greatest composite
likelihood: the product over the features, as if they were independent. They are not, which the interval allows for.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.level.model import Level
from stealthlab.engine.play.playthrough import Outcome, Playthrough, Playthroughs
from stealthlab.engine.rules.events import ACTIONS, Event, is_sighting
from stealthlab.planner.results.legs import in_actions

TRIED_SKILLS = np.linspace(0, 1, 11).round(1)
SKILLS = np.linspace(0, 1, 101).round(2)
INTERPOLATION_ERROR = 0.02  # of skill, from taking histograms to change in straight lines between the tried ones
FEATURES = ("outcome", "duration", "waiting", "distance", "waiting_place", "spotted_place")
AMOUNTS, FROM_EVENTS = [1, 2, 3], [0, 5]  # columns of those
QUANTILES = (0.02, 0.15, 0.3, 0.5, 0.7, 0.85, 0.98)  # at which amounts are cut into bins
EDGE_MARGIN = 0.026  # s or m: many runs tie at an edge, and a file's rounding must not part them
BLOCKS = 4  # along each side of the level, for places
BINS = BLOCKS**2 + 1
PRIOR = 0.5  # runs added to each bin, so that none is impossible
FINEST_STEP = 0.25  # s
STILL = 0.25  # of the slowest gait
RESAMPLES, DRAWS = 200, 2000
HALF_CHI_SQUARED_95 = 1.92
SIGNIFICANCE = 0.01  # over all the features


class Match(NamedTuple):
    """Of one feature, between real and simulated runs."""

    overlap: float  # of the two histograms, from 0 to 1
    by_chance: float  # the mean overlap of two groups of these sizes who play alike
    differs: bool  # beyond noise


def step_of(runs: Playthroughs) -> float:
    """The seconds between samples at which real and simulated runs are both measured: those between a usual row's."""
    gaps = [np.median(np.diff(run.points["time"])) for run in runs if len(run.points) > 1]
    return max(round(float(np.median(gaps)), 3), FINEST_STEP) if gaps else FINEST_STEP


def slowest_gait(level: Level) -> float:
    """In m/s: sneaking, if the level gives any reason to."""
    return (level.player.top_sneak_speed if level.rewards_sneaking else 0) or level.player.speed


def features_of(runs: Playthroughs, level: Level, step: float, recorded: Sequence[Event] = ACTIONS) -> Array:
    """(runs, FEATURES). Beside runs that do not record a kind of action, standing to do it must count as waiting."""
    cuts, busy = runs.starts["points"][1:-1], in_actions(runs, recorded)
    still = STILL * slowest_gait(level)
    parts = zip(runs, np.split(runs.in_passages, cuts), np.split(busy, cuts), strict=True)
    return np.array([_features(*part, level, step, still) for part in parts])


def _features(run: Playthrough, nowhere: Array, busy: Array, level: Level, step: float, still: float) -> Array:
    def gained(column: str, stretches: Array) -> Array:
        """Between each two samples, on these stretches alone."""
        total = np.append(0, (np.diff(run.points[column]) * stretches[:-1]).cumsum())
        return np.diff(np.interp(times, run.points["time"], total))

    def blocks(x: Array, y: Array) -> Array:
        column, row = ((at / side * BLOCKS).clip(0, BLOCKS - 1) for at, side in zip((x, y), level.size, strict=True))
        return np.asarray(1 + row.astype(int) * BLOCKS + column.astype(int))

    times = np.append(np.arange(0, run.duration, step), run.duration)
    x, y = (np.interp(times, run.points["time"], run.points[axis]) for axis in "xy")
    metres, seconds = (
        np.hypot(np.diff(x) - gained("x", nowhere), np.diff(y) - gained("y", nowhere)),
        np.diff(times) - gained("time", busy),
    )
    waits = np.bincount(blocks(x, y)[1:], seconds * (metres < still * seconds), BINS)
    seen = run.events[is_sighting(run.events)][:1]
    # Games differ in what they call an alarm, a death or quitting, so all failures are one outcome.
    outcome = 2 * (run.outcome == Outcome.GOAL) + len(seen)
    places = waits.argmax(), blocks(seen["x"], seen["y"]).sum()
    return np.array([outcome, run.duration, waits.sum(), metres.sum(), *places])


class Fitter:
    def __init__(self, real: Array, has_events: Array, tried: Sequence[Array], seed: int) -> None:
        """`real` and each of `tried`, one for each of TRIED_SKILLS, come from `features_of`."""
        self._random = np.random.default_rng(seed)
        self._edges = np.quantile(np.concatenate(tried)[:, AMOUNTS], QUANTILES, axis=0).T + EDGE_MARGIN
        self._real, self._tried = self._binned(real), np.array([*map(self._binned, tried)])
        self._real[np.flatnonzero(~has_events)[:, None], FROM_EVENTS] = False

    def _binned(self, features: Array) -> Array:
        """(runs, FEATURES, BINS) whether each run falls in each bin."""
        bins = features.copy()
        for column, edges in zip(AMOUNTS, self._edges, strict=True):
            bins[:, column] = edges.searchsorted(features[:, column])
        return np.asarray(bins[..., None] == np.arange(BINS))

    def best(self) -> tuple[float, tuple[float, float]]:
        """The skill, and its 95% interval.

        The interval spans a bootstrap of real and simulated runs, and the skills that the mean likelihood over the
        features cannot rule out. The bootstrap alone is too narrow for few runs, or where skill changes nothing.
        """
        likelihood = _log_likelihood(self._real, self._tried)
        real, tried = len(self._real), self._tried.shape[1]
        draw = self._random.integers
        again = [
            SKILLS[_log_likelihood(self._real[draw(real, size=real)], self._tried[:, draw(tried, size=tried)]).argmax()]
            for _ in range(RESAMPLES)
        ]
        likely = SKILLS[(likelihood.max() - likelihood) / self._real.any(axis=(0, 2)).sum() <= HALF_CHI_SQUARED_95]
        ends = [*np.quantile(again, (0.025, 0.975), method="nearest"), *likely]
        low, high = np.clip([min(ends) - INTERPOLATION_ERROR, max(ends) + INTERPOLATION_ERROR], 0, 1).round(2).tolist()
        return float(SKILLS[likelihood.argmax()]), (low, high)

    def matches(self, simulated: Array) -> dict[str, Match]:
        """For each feature that the real runs have. `simulated` comes from `features_of`."""
        found, counts = {}, (self._real.sum(axis=0), self._binned(simulated).sum(axis=0))
        for name, real, other in zip(FEATURES, *counts, strict=True):
            if real.any():
                pooled = (real + other) / (real + other).sum()
                alike = _overlap(*(self._random.multinomial(side.sum(), pooled, DRAWS) for side in (real, other)))
                overlap = float(_overlap(real, other))
                differs = (alike <= overlap + 1e-9).mean() < SIGNIFICANCE / len(FEATURES)
                found[name] = Match(overlap, float(alike.mean()), bool(differs))
        return found


def _shares(counts: Array) -> Array:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def _overlap(a: Array, b: Array) -> Array:
    return np.asarray(np.minimum(_shares(a), _shares(b)).sum(axis=-1))


def _log_likelihood(real: Array, tried: Array) -> Array:
    """At each of SKILLS."""
    weights = np.column_stack([np.interp(SKILLS, TRIED_SKILLS, only) for only in np.eye(len(TRIED_SKILLS))])
    chances = _shares(np.tensordot(weights, tried.sum(axis=1), 1) + PRIOR)
    return np.asarray((np.log(chances) * real.sum(axis=0)).sum(axis=(1, 2)))
