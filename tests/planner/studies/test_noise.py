"""Noise is not called a change, and a change is not called noise."""

from itertools import combinations

import numpy as np
import pytest
from scipy import sparse, stats

from stealthlab.planner.results.heat import Heat, HeatMaps
from stealthlab.planner.studies.difference import difference
from stealthlab.planner.studies.measures import Figure, measure
from stealthlab.planner.studies.noise import Sample, change_of_mean, noise_between
from tests import scenes, variants

DRAWS = {
    "normal": lambda random, count: random.normal(50, 3, count),
    "long tail": lambda random, count: random.lognormal(0, 2, count),
    "rare": lambda random, count: (random.random(count) < 0.01) * 1.0,
    "often missing": lambda random, count: np.where(random.random(count) < 0.7, np.nan, random.random(count)),
}


@pytest.mark.parametrize("sizes", [(300, 300), (600, 30), (4, 600)])
@pytest.mark.parametrize("kind", DRAWS)
def test_false_alarms_keep_to_the_risk(kind, sizes):
    random = np.random.default_rng(0)
    changes = [change_of_mean(*(DRAWS[kind](random, size) for size in sizes), risk=0.02) for _ in range(400)]
    assert sum(change.beyond_noise for change in changes) <= stats.binom.isf(0.001, 400, 0.02)


def test_the_noise_of_independent_values_is_the_textbook_figure():
    random = np.random.default_rng(1)
    change = change_of_mean(random.normal(0, 2, 20_000), random.normal(0, 2, 5_000), risk=0.05)
    assert change.noise == pytest.approx(1.96 * 2 * np.sqrt(1 / 20_000 + 1 / 5_000), rel=0.03)


def test_shared_seeds_show_a_change_that_separate_seeds_would_drown():
    before = np.random.default_rng(2).normal(0, 100, 1000)
    after = before + (np.arange(1000) < 50)
    assert change_of_mean(before, after, 0.001).beyond_noise
    assert not change_of_mean(before, after[::-1], 0.001).beyond_noise


def test_rounding_and_nothing_are_no_change():
    assert not change_of_mean(np.full(5000, 99.0), np.full(5000, 99.000001), 0.05).beyond_noise
    assert change_of_mean(np.full(5, np.nan), np.ones(5), 0.05)[:3] == (None, 1, None)


def test_columns_of_a_sparse_map_are_judged_as_figures_are():
    random = np.random.default_rng(3)
    sides = [Sample((random.random((size, 4)) < 0.2) * 1.0, random.random(size) < 0.8) for size in (90, 60)]
    noise = noise_between(*(Sample(sparse.csr_array(values), present) for values, present in sides), risk=0.01)
    for column in range(4):
        figures = (np.where(present, values[:, column], np.nan) for values, present in sides)
        assert noise[column] == pytest.approx(change_of_mean(*figures, 0.01).noise)


def test_a_level_shows_no_difference_from_itself_under_any_other_seed():
    measures = [measure(scenes.run(scenes.outpost(), searches=300, seed=seed)) for seed in range(8)]
    for before, after in combinations(measures, 2):
        found = difference(before, after)
        assert found.within_noise and not found.identical and found.paths_changed == 1
        assert len(found.maps) == 2 and all(
            change.amounts.any() and not change.real.any() for change in found.maps.values()
        )


@pytest.mark.parametrize("seed", [0, 1])
def test_a_closed_way_shows_on_the_map_and_a_new_fight_in_the_figures(seed):
    def measured(*enemies, seed=seed):
        return measure(scenes.run(variants.fork(*enemies), searches=300, seed=seed))

    before = measured(seed=0)
    movement = difference(before, measured(variants.north(alarm=True))).maps[Heat.MOVEMENT]
    across = movement.real[:, int(7 / movement.side)]
    assert (
        across[: int(3 / movement.side)].max() <= 0 > across.min()
        and across[int(5 / movement.side) :].min() >= 0 < across.max()
    )
    fought = difference(before, measured(variants.north()))
    assert fought.changes[Figure.KILLS].amount > 0 > fought.changes[Figure.NEVER_SEEN].amount
    assert fought.maps[Heat.COMBAT].real.max() > 0 and Figure.PACKS_USED not in fought.changes


def test_squares_count_what_the_heat_maps_count():
    analysis = scenes.run(scenes.outpost() | {"grid": {"cell": 0.5}}, searches=600)  # so that a square is a cell
    measures, maps = measure(analysis), HeatMaps(analysis)
    crossed, fought = (measures.maps[kind].sum(axis=0).reshape(16, 32) for kind in (Heat.MOVEMENT, Heat.COMBAT))
    assert (crossed <= maps.counts(Heat.MOVEMENT)).all() and crossed.sum() > 0.9 * maps.counts(Heat.MOVEMENT).sum()
    assert ((fought > 0) == (maps.counts(Heat.COMBAT) > 0)).all() and fought.any()
