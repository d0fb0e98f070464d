"""Each of the infected behaves as itself."""

import numpy as np
import pytest

from stealthlab.engine.horde.entities import EventKind, Pose, Role
from tests import audit
from tests.games import UNARMED, Fight

DIFFICULTIES = ("easy", "normal", "advanced", "expert")
ROOTED = UNARMED | {"survivor": {"shove_reach": 0, "speed": 0.5, "limp_speed": 0.5, "health": 1000}}
TICK = 0.05  # s: a step, and rounding


def gap(fight, a, b):
    return np.hypot(*(fight.at(a) - fight.at(b)))


@pytest.mark.parametrize(
    ("kind", "health", "speed"),
    [("mob", 50, 6.35), ("hunter", 250, 7.6), ("smoker", 250, 5.3), ("boomer", 50, 4.4), ("tank", 4000, 5.3)],
)
def test_each_has_its_health_and_runs_at_its_speed(kind, health, speed):
    fight = Fight.in_the_open(**UNARMED)
    body = fight.spawn(kind, 79)
    fight.bodies["recharged"][body] = 9 * (kind == "tank")
    assert fight.speed_of(body) == pytest.approx(speed, rel=0.03)
    assert fight.bodies["health"][body] == health
    assert fight.at(body)[0] < 77


@pytest.mark.parametrize(
    ("kind", "damages", "interval"),
    [
        ("mob", (1, 2, 5, 20), 1),
        ("hunter", (10, 10, 20, 30), 1),
        ("smoker", (10, 10, 20, 30), 1),
        ("tank", (24, 24, 33, 100), 1.5),
    ],
)
def test_blows_go_by_the_difficulty(kind, damages, interval):
    for difficulty, damage in zip(DIFFICULTIES, damages, strict=True):
        fight = Fight.in_the_open(difficulty, **ROOTED, smoker={"miss_wait": 0})
        fight.spawn(kind, 42)
        hits = fight.play(8).seen(EventKind.HIT)
        assert set(hits["amount"]) == {damage}
        assert np.diff(hits["time"]).min() == pytest.approx(interval, abs=TICK)


@pytest.mark.parametrize(("away", "pose"), [(11, Pose.ACTIVE), (14.5, Pose.IDLE)])
def test_a_wanderer_notices_within_its_sight(away, pose):
    fight = Fight.in_the_open(**UNARMED)
    fight.gear["reloaded"] = 1000  # a shot would rouse it
    body = fight.spawn("wanderer", 40 + away)
    fight.bodies["until"][body] = 1000  # so that it does not amble
    assert fight.play(8).bodies["pose"][body] == pose


def test_the_hunter_pounces_from_its_reach_and_pins_until_its_victim_dies():
    fight = Fight.in_the_open(**UNARMED)
    hunter = fight.spawn("hunter", 65)
    fight.play(5, lambda: fight.bodies["pose"][hunter] == Pose.LEAPING)
    assert 11 < gap(fight, hunter, fight.bodies["target"][hunter]) <= 12.7
    victim = fight.play_until(EventKind.SEIZED)["whom"]
    pinned_at = fight.at(victim)
    assert fight.play(5).bodies["held_by"][victim] == hunter
    assert np.hypot(*(fight.at(victim) - pinned_at)) < 1
    assert fight.seen(EventKind.SHOT, who=victim)["time"].max() <= fight.seen(EventKind.SEIZED)["time"][0]
    assert fight.play_until(EventKind.DEATH)["whom"] == victim
    assert fight.bodies["pose"][hunter] != Pose.HOLDING


def test_the_smoker_drags_from_its_reach():
    fight = Fight.in_the_open(**UNARMED, smoker={"miss_wait": 0})
    smoker = fight.spawn("smoker", 70)
    victim = fight.play_until(EventKind.SEIZED)["whom"]
    assert 17.5 < gap(fight, smoker, victim) <= 19
    assert fight.speed_of(victim) == pytest.approx(4.4, rel=0.03)
    assert gap(fight.play(5), smoker, victim) < 1.5


def test_the_smoker_waits_15_s_after_a_miss_and_20_after_a_hit():
    waits = set()
    for run in range(10):
        fight = Fight.in_the_open(run=run, **UNARMED | {"survivor": {}})
        smoker = fight.spawn("smoker", 50)
        if len(fight.play(0.5).seen(EventKind.SEIZED)):
            fight.play_until(EventKind.FREED)
        waits.add(round(fight.bodies["recharged"][smoker] - fight.simulation.time))
    assert waits == {15, 20}


def test_the_boomer_vomits_from_its_reach_every_30_s_and_commons_go_for_the_marked():
    fight = Fight.in_the_open(**ROOTED, common={"damage": 0})
    boomer = fight.spawn("boomer", 55)
    vomit = fight.play_until(EventKind.VOMIT)
    assert 6.5 < gap(fight, boomer, vomit["whom"]) <= 7.6
    assert fight.bodies["marked"][vomit["whom"]] == pytest.approx(vomit["time"] + 20)
    fight.bodies["marked"][:4] = 0, 0, vomit["time"] + 20, 0
    commons = [fight.spawn(kind, *at) for kind in ("mob", "wanderer") for at in ((20, 40), (40, 20), (40, 60))]
    assert set(fight.play(1).bodies["target"][commons]) == {2}
    assert fight.play_until(EventKind.VOMIT)["time"] - vomit["time"] == pytest.approx(30.5, abs=0.1)  # with its wind-up


@pytest.mark.parametrize(("away", "marked"), [(4.9, 1), (5.3, 0)])
def test_the_boomer_bursts_when_killed(away, marked):
    fight = Fight.in_the_open(alone=True, boomer={"speed": 0, "reach": 0})
    fight.spawn("boomer", 40 + away)
    fight.play_until(EventKind.KILL)
    assert len(fight.seen(EventKind.VOMIT)) == marked


@pytest.mark.parametrize(("away", "rocks"), [(15, 4), (4, 0)])
def test_the_tank_throws_every_5_s_from_beyond_its_gap(away, rocks):
    fight = Fight.in_the_open(alone=True, **ROOTED, tank={"speed": 0})
    fight.spawn("tank", 40 + away)
    thrown = fight.play(18 if rocks else 3).seen(EventKind.ROCK)["time"]
    assert len(thrown) == rocks
    assert np.diff(thrown) == pytest.approx([5.5] * len(thrown[1:]), abs=0.1)  # with its wind-up


def test_the_tank_s_health_goes_by_the_difficulty():
    fights = [Fight.in_the_open(difficulty) for difficulty in DIFFICULTIES]
    assert [fight.bodies["health"][fight.spawn("tank", 70)] for fight in fights] == [3000, 4000, 8000, 8000]


def test_the_witch_sits_still_and_is_left_alone():
    fight = Fight.in_the_open(alone=True)
    witch = fight.spawn("witch", 42.7)
    assert fight.play(10).bodies[["pose", "health", "x"]][witch].tolist() == (Pose.IDLE, 1000, 42.7)


@pytest.mark.parametrize(("difficulty", "role"), [("advanced", Role.SURVIVOR), ("expert", Role.NOBODY)])
def test_a_crowded_witch_downs_in_one_blow_and_kills_on_expert(difficulty, role):
    fight = Fight.in_the_open(difficulty, **UNARMED)
    fight.spawn("witch", 42.3)
    victim = fight.play_until(EventKind.DOWN)["whom"]
    assert len(fight.seen(EventKind.HIT)) == 1
    assert fight.bodies["role"][victim] == role


def test_a_third_down_is_death():
    fight = Fight.in_the_open(**UNARMED, common={"damage": 500})
    fight.gear["kit"] = False
    for _ in range(3):
        fight.put(0, 50, 40)
        common = fight.spawn("mob", 50.8)
        assert fight.play_until(EventKind.DOWN)["whom"] == 0
        fight.bodies["role"][common] = Role.NOBODY
        fight.play(10)
    story = [event["event"] for event in fight.simulation.log if "survivor" in event]
    assert story == ["down", "revived", "down", "revived", "down", "death"]
    assert len(audit.events(fight.simulation.log, "down", survivor=0)) == 3


def test_a_witch_leaves_once_her_victim_is_dead():
    fight = Fight.in_the_open("expert", **UNARMED)
    witch = fight.spawn("witch", 42.3)
    fight.play_until(EventKind.DEATH)
    assert gap(fight.play(4), witch, 1) > 15 and fight.bodies["pose"][witch] == Pose.LEAVING
    assert [event["by"] for event in audit.events(fight.play(6).simulation.log, "death")] == ["witch"]


def test_a_kind_of_the_levels_own_has_its_figures_and_is_named_as_the_cause():
    own = {"name": "Brute", "ability": "punch", "role": "boss", "health": 70, "damage": 60, "speed": 9}
    fight = Fight.in_the_open(team=1, infected=[own], **UNARMED)
    assert fight.bodies["health"][fight.spawn("Brute", 44)] == 70
    log = fight.play(20).simulation.log
    assert fight.seen(EventKind.HIT)["amount"][0] == 60 and audit.events(log, "down")[0]["by"] == "Brute"
    assert (log[-1]["by"], log[-1]["damage"]) == ("Brute", {"Brute": 100})


def test_a_line_starts_where_its_boomer_was_though_another_has_taken_its_body():
    fight = Fight.in_the_open(alone=True, boomer={"speed": 0, "reach": 0})
    boomer = fight.spawn("boomer", 44)
    fight.play_until(EventKind.KILL)
    assert fight.spawn("mob", 10, 10) == boomer
    assert fight.seen(EventKind.VOMIT)[["from_x", "from_y"]].tolist() == [(44, 40)]
