"""The bots: travelling, fighting, and looking after each other."""

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist

from stealthlab.engine.director.messages import PlaceLoot
from stealthlab.engine.horde.entities import PISTOL, RIFLE, SMG, EventKind, Pose, Role
from tests import audit, scenes
from tests.games import QUIET, UNARMED, Fight
from tests.scenes import rect, room


def in_a_field(walls=(), spots=(), **figures):
    return Fight(room((100, 30), (2, 15), (98, 15), walls=walls, loot_spots=spots, director=QUIET | figures))


def fell(fight, who):
    fight.bodies["pose"][who], fight.bodies["health"][who], fight.gear["downs"][who] = Pose.DOWN, 300, 1


@pytest.mark.parametrize("seed", range(3))
def test_they_follow_the_route_and_keep_together(seed):
    fight = Fight(scenes.building(seed) | {"director": QUIET, "loot_spots": []})
    arena, spreads = fight.simulation.arena, []
    while not fight.play(0.5).simulation.ending:
        spreads.append(pdist([fight.at(who) for who in range(4)]).max())
        assert np.ptp(fight.gear["to_exit"]) < 15
    assert fight.simulation.ending == "safe_room"
    assert (arena.length - 5) / 5.3 * 0.9 < fight.simulation.time < arena.length / 5.3 * 1.5 + 2
    assert 3 < np.median(spreads) < 15


@pytest.mark.parametrize(("health", "speed"), [(40, 5.3), (39, 3.8)])
def test_the_hurt_limp(health, speed):
    fight = in_a_field()
    fight.bodies["role"][1:4], fight.bodies["health"][0], fight.gear["kit"] = Role.NOBODY, health, False
    assert fight.speed_of(0, 2) == pytest.approx(speed, rel=0.02)


def test_they_do_not_stand_on_one_point():
    fight = Fight.in_the_open().play(3)
    assert pdist([fight.at(who) for who in range(4)]).min() > 0.6


def test_they_go_back_for_one_who_is_left_behind():
    fight = in_a_field()
    for who in (1, 2, 3):
        fight.put(who, 40, 13 + who)
    assert fight.play(1).at(1)[0] < 37


def test_they_shoot_better_with_skill():
    def seconds_to_kill(skill, run):
        fight = Fight.in_the_open(skill=skill, run=run, alone=True, common={"speed": 0})
        fight.spawn("mob", 52)
        return fight.play_until(EventKind.KILL)["time"]

    poor, fair, good = (np.mean([seconds_to_kill(skill, run) for run in range(10)]) for skill in (0, 0.5, 1))
    assert poor > fair > good > 0.1


@pytest.mark.parametrize(
    ("gun", "damage", "interval", "magazine"), [(PISTOL, 36, 0.175, 15), (SMG, 20, 0.0625, 50), (RIFLE, 33, 0.0875, 50)]
)
def test_each_gun_has_its_damage_rate_and_magazine(gun, damage, interval, magazine):
    fight = Fight.in_the_open(alone=True, tank={"speed": 0, "damage": 0})
    tank, fight.gear["gun"], fight.gear["loaded"] = fight.spawn("tank", 50), gun, magazine
    shots = (
        fight.play(1, lambda: len(fight.seen(EventKind.SHOT)))
        .play(magazine * interval + 1)
        .seen(EventKind.SHOT)["time"]
    )
    assert len(shots) == magazine
    assert np.ptp(shots) == pytest.approx((magazine - 1) * interval, abs=0.04)
    assert (4000 - fight.bodies["health"][tank]) / damage in range(magazine // 4, magazine)


def test_one_who_runs_out_of_ammo_draws_a_pistol():
    fight = Fight.in_the_open(alone=True, tank={"speed": 0, "damage": 0}, smg={"magazine": 5, "ammo": 5})
    fight.spawn("tank", 50)
    assert len(fight.play(10).seen(EventKind.SHOT)) > 10
    assert fight.gear["gun"][0] == PISTOL


def test_a_shove_staggers_commons_but_not_a_tank():
    fight = Fight.in_the_open(skill=1, alone=True, **UNARMED | {"survivor": {}})
    common = fight.spawn("mob", 46)
    shove = fight.play_until(EventKind.SHOVE)
    assert shove["x"] - fight.at(0)[0] <= 1.9
    assert fight.bodies["reeling"][common] == pytest.approx(shove["time"] + 1.25)
    assert fight.play(1).at(common)[0] > shove["x"] + 0.5
    for x, y in ((37, 40), (40, 37), (40, 43), (43, 43)):
        fight.spawn("mob", x, y)
    tank = fight.spawn("tank", 43)
    assert np.diff(fight.play(8).seen(EventKind.SHOVE)["time"]).min() >= 0.7 - 1e-9
    assert not len(fight.seen(EventKind.SHOVE, whom=tank))


@pytest.mark.parametrize("kind", ["hunter", "smoker"])
@pytest.mark.parametrize("means", [{"survivor": {}}, {"smg": {}}], ids=["shove", "gun"])
def test_a_teammate_frees_the_held(kind, means):
    fight = Fight.in_the_open(**UNARMED | means, smoker={"miss_wait": 0})
    fight.gear["reloaded"] = 1000
    fight.spawn(kind, 50)
    victim = fight.play_until(EventKind.SEIZED)["whom"]
    fight.gear["reloaded"] = fight.gear["trigger"] = 0
    freed = fight.play_until(EventKind.FREED, 10)
    assert freed["who"] != freed["whom"] == victim
    assert fight.bodies["held_by"][victim] == -1


def test_the_fallen_bleed_and_a_revive_takes_5_s():
    fight = Fight.in_the_open()
    fight.put(2, 55, 40)
    fell(fight, 2)
    fight.play(10, lambda: Pose.REVIVING in fight.bodies["pose"])
    began = fight.simulation.time
    assert fight.bodies["health"][2] == pytest.approx(300 - 3 * began)
    assert fight.play_until(EventKind.REVIVED)["time"] == pytest.approx(began + 5, abs=0.05)
    assert fight.bodies["temporary"][2] == pytest.approx(30, abs=0.02)


@pytest.mark.parametrize(("regroup", "x"), [(2, 30), (15, 90)])
def test_they_reach_the_fallen_however_far(regroup, x):
    fight = in_a_field([rect(20, 0, 1, 25)], survivor={"regroup": regroup})
    fight.put(3, x, 3)
    fell(fight, 3)
    assert fight.play_until(EventKind.REVIVED)["whom"] == 3


def test_a_kit_takes_5_s_and_restores_four_fifths():
    fight = Fight.in_the_open()
    fight.bodies["health"][1], fight.gear["downs"][1] = 20, 2
    assert fight.play_until(EventKind.HEALED)["time"] == pytest.approx(5, abs=0.05)
    assert (fight.bodies["health"][1], fight.gear["downs"][1]) == (84, 0)
    assert fight.gear["kit"].tolist() == [True, False, True, True]


def test_pills_give_50_that_drain():
    fight = Fight.in_the_open()
    fight.bodies["health"][1], fight.gear["kit"], fight.gear["pills"] = 20, False, True
    assert fight.play(10).bodies["temporary"][1] == pytest.approx(50 - 2.7, abs=0.02)
    assert fight.gear["pills"].tolist() == [True, False, True, True]


@pytest.mark.parametrize(("y", "taken"), [(28, 1), (58, 0)])
def test_they_scavenge_within_19_m(y, taken):
    fight = Fight(room((100, 60), (2, 15), (98, 15), loot_spots=[{"at": (50, y)}], director=QUIET))
    fight.simulation.place_loot(PlaceLoot(0, "pills"))
    assert fight.play(60).gear["pills"].sum() == taken
    assert fight.simulation.ending == "safe_room"


@pytest.mark.parametrize("at", [(40.5, 0), (41.3, 0.05), (43, 30), (31, 7.5), (30, 5), (0, 0)])
def test_a_weapon_against_a_wall_serves_everyone(at):
    fight = in_a_field([rect(30, 5, 1, 5)], [{"at": at}], tile=4)
    fight.simulation.place_loot(PlaceLoot(0, "weapon"))
    assert fight.play(60).simulation.ending == "safe_room"
    assert set(fight.gear["gun"]) == {RIFLE}


def test_loot_that_is_sealed_off_holds_nobody_up():
    box = shapely.box(40, 20, 42, 22)
    walls = [
        {"polygon": box.buffer(0.05, join_style="mitre").exterior.coords[:-1], "holes": [box.exterior.coords[:-1]]}
    ]
    fight = in_a_field(walls, [{"at": (41, 20.2), "items": ["weapon"]}], loot_share=1)
    assert fight.play(60).simulation.ending == "safe_room"
    assert audit.events(fight.simulation.log, "loot") == []


def test_they_keep_away_from_a_tank():
    fight = Fight.in_the_open(**UNARMED, tank={"speed": 0, "damage": 0})
    fight.spawn("tank", 43)
    assert min(np.hypot(*(fight.play(1).at(who) - (43, 40))) for who in range(4)) > 6.5


def test_a_team_that_is_split_by_a_loop_joins_up_and_goes_on():
    fight = Fight(scenes.room((60, 40), (2, 20), (58, 20), walls=[rect(10, 4, 40, 32)], director=QUIET))
    for who in range(4):
        fight.put(who, 25 + who, 2 if who % 2 else 38)
    assert fight.play(45).simulation.ending == "safe_room"


def test_they_shove_a_common_at_their_back():
    fight = Fight.in_the_open(skill=1, alone=True, tank={"speed": 0, "damage": 0}, smg={"damage": 0})
    fight.spawn("tank", 50)
    common = fight.spawn("mob", 37)
    assert fight.play_until(EventKind.SHOVE, 5)["whom"] == common == fight.bodies["target"][0]


def test_a_kit_goes_to_whoever_needs_it():
    fight = Fight.in_the_open()
    fight.bodies["health"][1], fight.gear["kit"][1] = 20, False
    assert [(e["event"], e["survivor"]) for e in fight.play(6).simulation.log if "survivor" in e] == [
        ("handover", 1),
        ("heal", 1),
    ]


@pytest.mark.parametrize("kind", ["low", "see_through"])
def test_a_low_wall_stops_feet_and_not_sight_as_glass_does(kind):
    fight = in_a_field([rect(6, 0, 1, 25, **{kind: True})], common={"speed": 0})
    fight.spawn("mob", 10, 15)
    assert fight.play_until(EventKind.KILL)["from_x"] < 6 and fight.simulation.arena.length > 98
