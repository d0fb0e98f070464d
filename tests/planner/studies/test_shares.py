"""A few trials on many workers are played in shares, with the results of one machine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from stealthlab.engine.level import limits
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.check import check, summarize_checks
from stealthlab.planner.studies.compare import compare, summarize_comparison
from stealthlab.planner.studies.guards import rank_guards, summarize_ranking
from stealthlab.planner.studies.shares import Share
from stealthlab.planner.studies.sweep.run import plan_sweep, sweep
from stealthlab.planner.studies.trials import RunOptions
from tests import missions, scenes
from tests.variants import fork, level, north, south

SETTINGS = Settings(searches=37, samples=2000, attempts=11)


class Pool(ThreadPoolExecutor):
    jobs = 0

    def submit(self, *arguments):
        self.jobs += 1
        return super().submit(*arguments)


def on_six_workers(study):
    """How many jobs it took, having checked that it finds what it does here."""
    told = []
    with Pool(6) as pool:
        assert study(RunOptions(executor=pool, progress=lambda *step: told.append(step))) == study(RunOptions())
    assert told == sorted(told) and told[-1][0] == told[-1][1]
    return pool.jobs


@pytest.mark.parametrize(
    "pair", [(fork(north(), south(health=500)), fork(north())), (missions.heist(), missions.heist(False))]
)
def test_a_comparison_of_two_levels_occupies_every_worker(pair):
    levels = [*map(level, pair)]
    assert on_six_workers(lambda options: summarize_comparison(compare(levels, SETTINGS, options))) >= 2 * 2 * 6


def test_shares_keep_the_horizon_that_a_level_is_found_to_need():
    expect = {"expect": {"stealth": "possible", "never_seen": (0, 1), "finished": (0, 1)}}
    levels = [level(scenes.patient_level(0) | expect), level(fork(north(), expect={"stealth": "possible"}))]
    assert on_six_workers(lambda options: summarize_checks(check(levels, SETTINGS, options), SETTINGS, "ab")) > 6


def test_the_attempts_that_guards_plays_again_are_shared_too():
    scene = level(fork(north(), south(), player={"view": 3}))
    assert on_six_workers(lambda options: summarize_ranking(rank_guards(scene, SETTINGS, options))) > 12


def test_trials_stay_whole_if_their_shares_would_not_fit_in_memory_together(monkeypatch):
    plan, settings = plan_sweep(level(fork()), {"player.speed": [2, 3, 4]}), Settings(1000, 100, attempts=0)
    monkeypatch.setattr(limits, "MOST_MEMORY", 4_000_000)
    assert on_six_workers(lambda options: sweep(plan, settings, options, with_proof=False).points) == 2 * 3


def test_shares_hold_each_number_once_and_none_is_empty():
    shares = Share(range(3), [2, 5, 6, 9, 11]).cut(4)
    assert [number for share in shares for number in share.searches] == [0, 1, 2]
    assert [[*share.attempts] for share in shares if not share.searches] == [[2], [5], [6], [9, 11]]
