"""Meters, sneaking, low walls and hearing, against figures worked out by hand and against the oracle."""

import math

import pytest

from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.targets import Verb
from tests.scenes import rect, room, sentry
from tests.script import Script


def watched(start, enemy, player=None, **tables):
    """The guard stands at (2, 5) and looks along +x."""
    guard = {"at": (2, 5), "range": 8} | enemy
    return Script(room((20, 10), start, (19, 9), player, enemies=[guard, *tables.pop("enemies", ())], **tables))


def meter(script, enemy=0):
    return meters_of(script.occupancy, script.run).values[:, enemy]


def spotted_at(script):
    return [fight["start"] for fight in script.record("gave_up")["fights"]]


@pytest.mark.parametrize("tick", [0.1, 0.07, 0.25])
@pytest.mark.parametrize(
    ("notice", "distance", "seconds"),
    [(1, 4, 1), (0.3, 7, 0.3), ((0.5, 2.5), 2, 1), ((0.5, 2.5), 8, 2.5), ((3, 1), 6, 1.5), (0.01, 4, 0.01)],
)
def test_the_time_to_be_spotted_is_that_which_fills_the_meter(notice, distance, seconds, tick):
    script = watched((2 + distance, 5), {"notice": notice}, grid={"tick": tick})
    script.wait(4)
    looks = math.ceil(round(seconds / tick, 9))  # the first is at 0 s
    assert spotted_at(script) == [pytest.approx((looks - 1) * tick)]


@pytest.mark.parametrize(("forget", "left"), [(8, 0.25), (4, 0), (0, 0), (math.inf, 0.5)])
def test_a_meter_drains_out_of_sight_and_fills_from_what_is_left(forget, left):
    script = watched((9.9, 5), {"notice": 2, "forget": forget})
    script.wait(0.9), script.go(10.2, 5), script.wait(1.9)
    assert meter(script)[[9, 29]] == pytest.approx([0.5, left], abs=1e-6)
    script.go(9.9, 5), script.wait(3)
    assert spotted_at(script) == [pytest.approx(2.9 + 2 * (1 - left))]
    assert [glimpse["time"] for glimpse in script.record("gave_up")["glimpses"]] == [0] + [3] * (not left)


def test_bumping_into_a_guard_fills_its_meter_at_once():
    script = watched((1, 5), {"notice": 60})
    script.go(1.65, 5)
    assert spotted_at(script) == [0.2]


@pytest.mark.parametrize(("stride", "is_seen"), [(0.15, False), (0.15009, False), (0.15011, True)])
def test_a_player_runs_from_a_tenth_of_a_millimetre_over_the_sneaking_stride(stride, is_seen):
    script = watched((7, 5), {"sneak_range": 3}, {"sneak_speed": 1.5})
    script.step((7.0, 5 + 5 * stride), 5)
    assert spotted_at(script) == [0.1] * is_seen


def test_a_sneaking_player_is_seen_within_the_shorter_range():
    script = watched((7.05, 5), {"sneak_range": 3})
    script.step((3.05, 5.0), 40)
    assert spotted_at(script) == [2.1]


@pytest.mark.parametrize(
    ("wall", "speed", "is_seen"),
    [({"low": True}, 1, False), ({"low": True}, 3.5, True), ({"low": True, "see_through": True}, 1, True)],
)
def test_a_low_wall_hides_only_a_sneaking_player(wall, speed, is_seen):
    script = watched((7, 4), {}, walls=[rect(5, 2, 0.4, 6, **wall)])
    script.go(7, 6, speed)
    assert bool(spotted_at(script)) == is_seen


def test_a_low_wall_stops_feet_and_not_hands():
    desk, loot = rect(15, 4, 0.2, 2, low=True), {"name": "loot", "at": (15.21, 5)}
    script = watched((14.7, 5), {}, walls=[desk], items=[loot])
    script.go(16, 5), script.do(Verb.USE)
    assert script.place == (14.7, 5) and [action["what"] for action in script.record("gave_up")["actions"]] == ["loot"]


@pytest.mark.parametrize(("x", "speed", "is_heard"), [(4.9, 3.5, True), (5.1, 3.5, False), (4, 1.7, False)])
def test_hearing_passes_through_walls_and_needs_running_feet(x, speed, is_heard):
    script = watched((x, 2), {"hearing": 3}, walls=[rect(3, 0, 0.2, 10)])
    script.go(x, 8, speed)
    assert bool(spotted_at(script)) == is_heard


def test_a_player_in_a_fight_is_running_from_its_second_tick():
    listener = {"at": (6, 7), "facing": 90, "hearing": 3}
    assert spotted_at(watched((6, 5), {}, enemies=[listener])) == [0, 0.1]


def test_a_meter_drains_while_the_player_is_in_a_passage():
    vent = {"name": "vent", "ends": [(6, 5), (8, 5)], "time": 1}
    script = watched((6, 5), {"notice": 1, "forget": 5}, passages=[vent])
    script.wait(0.4), script.do(Verb.PASS), script.wait(2)
    assert meter(script)[[4, 13, 14]] == pytest.approx([0.5, 0.32, 0.42])
    assert spotted_at(script) == [2]


def test_an_alarm_ends_play_only_once_its_meter_is_full():
    script = Script(room(enemies=[sentry((3, 3), alarm=True, notice=0.6)]))
    assert script.wait(0.4) == Fate.ADDED and script.wait(1) == Fate.DETECTED
    assert script.record()["points"][-1][0] == 0.5
