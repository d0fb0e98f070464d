"""How fights end, for a player who stands at (1, 3)."""

import math

import numpy as np
import pytest

from stealthlab.engine.play.extract import playthrough_to
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.game import start_of
from stealthlab.engine.rules.state import latest, new_history
from stealthlab.engine.rules.step import begin
from stealthlab.engine.rules.world import opening_with
from tests import scenes
from tests.scenes import sentry


def play(*enemies, dead=(), horizon=120, **player):
    """The ending, its time, the health left, and (enemy, start, end, killed) for each enemy in it."""
    occupancy = scenes.occupancy(scenes.room(player=player, enemies=enemies, grid={"horizon": horizon}))
    world, history = occupancy.world, new_history(occupancy.world, 8)
    start = start_of(occupancy.level, world)._replace(row=opening_with(world, ~np.isin(range(len(enemies)), dead)))
    fate = begin(occupancy.game, history, start, 0)
    run = playthrough_to(world, history, latest(history))
    fights = run.fights[["subject", "start", "end", "done"]].tolist()
    queue = [(enemy, round(start, 9), round(end, 9), won) for enemy, start, end, won in fights]
    return fate, round(run.duration, 9), round(run.points["health"][-1], 9), queue


def near(**keys):
    return sentry((3, 3), **keys)


def looks_round_at(time, **keys):
    return {"at": (3, 3), "turn_speed": math.inf, "patrol": [{"wait": time}, {"face": 180}], **keys}


def test_a_boss_with_99_health_leaves_the_player_1():
    assert play(near(health=99, attack=10)) == (Fate.WON, 9.9, 1, [(0, 0, 9.9, True)])


@pytest.mark.parametrize("health", [100, 100 - 5e-7])
def test_a_tie_goes_to_the_enemy(health):
    ending, time, left, [(_, _, end, killed)] = play(near(health=health, attack=10))
    assert (ending, left, killed) == (Fate.DIED, 0, False)
    assert time == end == pytest.approx(10)


def test_just_short_of_a_tie_the_player_wins():
    assert play(near(health=100 - 1e-5, attack=10))[0] == Fate.WON


def test_the_player_dies_at_the_instant_that_health_runs_out():
    assert play(near(attack=64)) == (Fate.DIED, 1.5625, 0, [(0, 0, 1.5625, False)])


def test_those_who_join_on_one_tick_queue_in_file_order_and_all_deal_damage():
    queue = [(0, 0, 3, True), (1, 0, 4, True)]
    assert play(sentry((5, 3)), near(health=10)) == (Fate.WON, 4, 100 - 5 * 3 - 5 * 4, queue)


def test_an_enemy_joins_during_time_that_an_earlier_joiner_added():
    queue = [(2, 0, 3, True), (1, 2, 6, True), (0, 5, 9, True)]
    assert play(looks_round_at(5), looks_round_at(1.95), near()) == (Fate.WON, 9, 100 - 5 * (3 + 4 + 4), queue)


def test_an_enemy_that_walks_up_joins_on_the_tick_that_it_comes_in_range():
    walker = {"at": (9, 3), "facing": 180, "speed": 2, "range": 3.1, "patrol": [{"to": (2, 3)}]}
    assert play(near(), walker)[3] == [(0, 0, 3, True), (1, 2.5, 6, True)]


def test_an_enemy_that_looks_after_the_last_kill_does_not_join():
    assert play(near(health=29.5), looks_round_at(3))[3] == [(0, 0, 2.95, True)]


def test_an_alarm_cuts_a_fight_short():
    assert play(near(), looks_round_at(2, alarm=True)) == (Fate.DETECTED, 2, 90, [(0, 0, 2, False)])


def test_a_dead_enemy_sees_nothing():
    assert play(near(), dead=[0]) == (Fate.ADDED, 0, 100, [])


@pytest.mark.parametrize(("horizon", "ending"), [(3.04, Fate.PAST_HORIZON), (3.05, Fate.WON)])
def test_a_fight_must_end_by_the_horizon(horizon, ending):
    assert play(near(health=30.5), horizon=horizon)[0] == ending


def test_infinite_health_wins_any_fight():
    assert play(near(attack=1e9), health=math.inf)[:3] == (Fate.WON, 3, math.inf)


def test_with_no_attack_a_fight_is_lost_or_never_ends():
    assert play(near(), attack=0) == (Fate.DIED, 20, 0, [(0, 0, 20, False)])
    assert play(near(attack=0), attack=0)[0] == Fate.PAST_HORIZON
