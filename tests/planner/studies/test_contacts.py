"""What `guards` leaves out must change nothing."""

import pytest

from stealthlab.planner.settings import Settings
from stealthlab.planner.studies import guards
from stealthlab.planner.studies.contacts import attempts_touched
from stealthlab.planner.studies.guards import rank_guards, summarize_ranking
from tests import missions, scenes, stealth_levels
from tests.variants import blinker, fork, level, north, prisoner, south


def short_sighted(scene):
    return scene | {"player": scene["player"] | {"view": 2.0, "view_through_walls": False}}


def two_ways():
    """Each player meets the guard of the way that it takes, and some go for the pack on that side."""
    enemies = [north(health=25), south(health=25), prisoner(), scenes.sentry((1, 7.5), name="deaf", range=0.4)]
    return short_sighted(fork(*enemies, health_packs=[{"at": (11, 1)}, {"at": (11, 7)}, {"at": (12.2, 9.2)}]))


def ranking_and_replays(scene, settings, monkeypatch):
    """And it checks the ranking against that from playing everything again."""
    touched = []

    def spy(*arguments):
        touched.append(attempts_touched(*arguments))
        return touched[-1]

    monkeypatch.setattr(guards, "attempts_touched", spy)
    quick = summarize_ranking(rank_guards(level(scene), settings, with_proof=False))
    monkeypatch.setattr(guards, "attempts_touched", lambda *_: None)
    assert quick == summarize_ranking(rank_guards(level(scene), settings, with_proof=False))
    return [settings.attempts if numbers is None else len(numbers) for numbers in touched]


def test_only_the_attempts_that_met_a_guard_or_a_pack_are_played_again(monkeypatch):
    upper, lower, sealed, _, *packs = ranking_and_replays(two_ways(), Settings(attempts=40, skill=0.2), monkeypatch)
    assert 0 < min(upper, lower) < 40 and 0 < max(packs) < 40 and sealed == packs[-1] == 0


def test_a_player_who_knows_the_patrols_has_met_every_guard(monkeypatch):
    assert ranking_and_replays(two_ways(), Settings(attempts=6, skill=1), monkeypatch)[:4] == [6] * 4


def test_a_mission_keeps_its_steps_but_for_the_takedown_of_the_guard_who_is_gone(monkeypatch):
    scene = two_ways() | {"items": [{"name": "coin", "at": (2, 4)}]}
    scene["player"] |= {"takedown": 1.0}
    upper, lower, sealed, *_ = ranking_and_replays(scene, Settings(attempts=12, skill=0.2), monkeypatch)
    assert 0 < min(upper, lower) < 12 and sealed == 0


@pytest.mark.parametrize(
    "scene_of", [scenes.random_level, missions.guarded_mission, stealth_levels.random_stealth_level]
)
def test_random_levels_rank_as_if_everything_were_played_again(scene_of, monkeypatch):
    counts = [
        count
        for seed in (4, 6, 7, 9)
        for count in ranking_and_replays(short_sighted(scene_of(seed)), Settings(attempts=8, seed=seed), monkeypatch)
    ]
    assert min(counts) < max(counts) == 8


def test_one_proof_clears_a_group_of_guards_who_add_no_slack(monkeypatch):
    idlers = [scenes.sentry((6 + 0.4 * at, 5.7), name=f"idler {at}", range=0.2, radius=0.1) for at in range(8)]
    scene, settings = scenes.room(enemies=[*idlers, blinker()], grid={"horizon": 20}), Settings(attempts=2)
    grouped = rank_guards(level(scene), settings).removals
    monkeypatch.setattr(guards, "LEAST_GROUP", 10)
    singly = rank_guards(level(scene), settings).removals
    assert [(one.name, one.effect, one.slack_gain) for one in grouped] == [
        (one.name, one.effect, one.slack_gain) for one in singly
    ]
    assert grouped[0].slack_gain and [sum(bool(one.proof) for one in each) for each in (grouped, singly)] == [3, 9]
