"""Intensity and the phases, figure by figure."""

import numpy as np
import pytest

from stealthlab.engine.director.director import Director
from stealthlab.engine.director.messages import Down, Hit, Infected, InfectedReport, Kill, Snapshot
from stealthlab.engine.errors import InputError
from tests.games import Game, hall

HALL = hall()


def intensity(game):
    return game.director.intensity


def times(game):
    return {event["phase"]: event["t"] for event in game.events("phase")}


@pytest.mark.parametrize(("damage", "rise"), [(1, 0.05), (19.9, 0.05), (20, 0.125), (49.9, 0.125), (50, 0.25)])
def test_a_hit_adds_by_its_size(damage, rise):
    game = Game(HALL)
    game.tick(Hit(2, damage))
    assert [game.director.intensity_of(survivor) for survivor in range(4)] == [0, 0, rise, 0]


@pytest.mark.parametrize(
    ("kind", "rises"),
    [(kind, (0.25, 0.125) if kind in ("tank", "witch") else (0.05, 0.0125)) for kind in Infected],
)
def test_a_death_adds_by_its_distance(kind, rises):
    game = Game(HALL).go(103.7, 103.9, 112.6, 112.8)
    game.tick(Kill(kind, (100, 2)))
    assert [game.director.intensity_of(survivor) for survivor in range(4)] == [*rises, rises[1], 0]


def test_the_team_has_the_highest_of_the_living_and_never_over_1():
    game = Game(HALL)
    game.tick(Hit(0, 50), Hit(1, 50), Hit(1, 50))
    assert intensity(game) == 0.5
    game.tick(Down(3), Hit(3, 50))
    assert intensity(game) == 1


def test_a_death_raises_the_intensity_of_those_who_are_left():
    game = Game(HALL)
    game.tick(Hit(0, 50))
    game.team.pop()
    game.tick()
    assert [game.director.intensity_of(survivor) for survivor in range(4)] == [1, 1, 1, 0]


def test_killing_wanderers_brings_no_peak_and_killing_a_mob_does():
    wanderers, mob = (Game(HALL).wait(60, Kill(kind, (154, 3))) for kind in ("wanderer", "mob"))
    assert (intensity(wanderers), list(times(wanderers))) == (0.3, ["build_up"])
    assert times(mob)["peak"] == 15


def test_a_tank_cuts_a_rest_short_and_a_fight_is_not_called_rest():
    game = Game(HALL).reach("relax").wait(5)
    game.infected[99] = InfectedReport(99, Infected.TANK, (160, 2), True)
    assert game.wait(60).events("phase")[-1]["why"] == "fade: the Tank cut the rest short"
    game.infected.clear()
    game.reach("relax").infected[99] = InfectedReport(99, Infected.MOB, (160, 2), True)
    game.wait(10).infected.clear()
    assert game.reach("build_up").events("phase")[-1]["why"].endswith(", and fought for 10 s")


@pytest.mark.parametrize("news", [(), (Down(0),)], ids=["calm", "hard pressed"])
def test_timed_pacing_follows_its_clock_and_no_pacing_never_rests(news):
    timed = Game(hall(pacing="timed", phase_times=(10, 2, 3, 5))).wait(31, *news)
    assert [event["t"] for event in timed.events("phase")] == [0, 10, 12, 15, 20, 30]
    assert list(times(Game(hall(pacing="off")).wait(60, *news))) == ["build_up"]


@pytest.mark.parametrize(("after", "left"), [(5, 1), (8, 0.9), (20, 0.5), (35, 0), (50, 0)])
def test_it_holds_for_5_s_then_falls_in_30(after, left):
    often, once = Game(HALL), Game(HALL)
    often.tick(Down(0))
    once.tick(Down(0))
    once.tick(seconds=after)
    assert (intensity(often.wait(after)), intensity(once)) == pytest.approx((left, left))


@pytest.mark.parametrize(
    ("at", "alerted", "holds"),
    [((172.9, 2), True, True), ((173.1, 2), True, False), ((156, 2), False, False), ((154, 8), True, False)],
    ids=["near", "far", "idle", "behind a wall"],
)
def test_an_alerted_enemy_in_sight_within_19_m_stops_the_fall(at, alerted, holds):
    game = Game(HALL)
    game.infected[99] = InfectedReport(99, Infected.MOB, at, alerted)
    game.tick(Down(0))
    assert intensity(game.wait(20)) == pytest.approx(1 if holds else 0.5)


def test_build_up_needs_both_15_s_and_an_intensity_of_nine_tenths():
    assert times(Game(HALL).reach("peak"))["peak"] == 15
    game = Game(HALL).wait(30)
    game.tick(*[Hit(0, 20)] * 7)
    assert game.phase == "build_up"
    game.tick(Hit(0, 1))
    assert game.phase == "peak"


def test_the_peak_lasts_3_to_5_s_and_relax_30_to_45():
    began = [times(Game(HALL, seed).reach("relax").reach("build_up")) for seed in range(25)]
    peaks, fades, rests = np.diff([[t[phase] for phase in ("peak", "fade", "relax", "build_up")] for t in began]).T
    assert 3 <= peaks.min() <= 3.5 and 4.5 <= peaks.max() <= 5
    assert 30 <= rests.min() < 33 and 42 < rests.max() <= 45
    assert fades == pytest.approx(8.25, abs=0.25)  # 5 s, then a tenth of 30 s


@pytest.mark.parametrize(("kind", "phase"), [(Infected.TANK, "fade"), (Infected.WITCH, "relax")])
def test_fade_lasts_while_a_tank_is_about(kind, phase):
    game = Game(HALL).reach("fade")
    game.infected[99] = InfectedReport(99, kind, (154, 8), True)
    assert game.wait(25).phase == phase
    game.infected.clear()
    assert game.wait(0.5).phase == "relax"


def test_76_m_of_flow_ends_relax():
    game = Game(HALL, x=100).reach("relax")
    assert game.go(174).wait(1).phase == "relax"
    assert game.go(178).wait(1).phase == "build_up"


def test_a_holdout_has_waves_and_no_relax():
    game = Game(HALL)
    game.holding_out = True
    game.reach("fade").wait(120, killing=True)
    assert [event["phase"] for event in game.events("phase")] == ["build_up", "peak", "fade", "build_up"]
    waves = [mob["t"] for mob in game.events("mob", cause="holdout")]
    assert waves[0] == 0.5
    assert 15 <= np.diff(waves[2:]).min() <= np.diff(waves[2:]).max() <= 25.5


def test_timers_shrink_with_a_short_route():
    arena = hall("full_route", length=130)
    assert times(Game(arena, x=50).reach("peak"))["peak"] == pytest.approx(15 * arena.length / 250, abs=0.5)


def test_a_team_that_is_gone_gets_no_orders_and_one_off_the_mesh_is_refused():
    busy = hall("wanderers", "most_bosses", first_special=(0, 0), first_mob=0, mob_interval=(0, 0))
    assert Director(busy).update(Snapshot(1, [])) == []
    with pytest.raises(InputError, match=r"survivor 0 at \(-50, 2\), over 1 m off the navigation mesh"):
        Game(busy, x=-50).tick()
    assert Game(busy).tick() != []


def test_an_unknown_difficulty_is_refused():
    with pytest.raises(InputError, match="one of easy, normal, advanced, expert, not 'hard'"):
        Director(HALL, 0, "hard")
