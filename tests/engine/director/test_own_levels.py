"""What a level can add to the Director, and what a game can ask of it."""

import pickle

import numpy as np
import pytest

from stealthlab.engine.director.director import Director
from stealthlab.engine.director.messages import PlaceLoot, Snapshot, SurvivorReport, Vomit
from stealthlab.engine.errors import InputError
from tests import scenes
from tests.games import NEVER, Game, hall
from tests.scenes import rect

BUSY = hall("wanderers", "first_special", "most_bosses", "mob_interval", "first_mob")
LEAPER = {"name": "Leaper", "ability": "pounce", "first": (4, 4), "again": (7, 7)}
ALARM = {"zones": [rect(160, 0, 1, 4, kind="alarm")]}


def strolled(director, seconds, start=0):
    team = ([SurvivorReport(0, (2 + 2 * second, 2))] for second in seconds)
    return [director.update(Snapshot(start + second, one)) for second, one in zip(seconds, team, strict=True)]


def test_a_clock_may_start_at_any_time():
    assert strolled(Director(BUSY), range(90), start=1000) == strolled(Director(BUSY), range(90))


def test_a_pickled_director_goes_on_as_it_would_have():
    strolled(director := Director(BUSY), range(40))
    loaded = pickle.loads(pickle.dumps(director))
    orders = strolled(director, range(40, 110))
    assert any(orders) and strolled(loaded, range(40, 110)) == orders and loaded.log == director.log


def test_a_clock_that_goes_back_is_refused():
    strolled(director := Director(BUSY), [5])
    with pytest.raises(InputError, match="earlier than the last"):
        strolled(director, [4])


@pytest.mark.parametrize(("health", "badly"), [(100, False), (30, True)])
def test_a_team_of_one_is_doing_badly_only_when_it_is_hurt(health, badly):
    director = Director(hall(loot_share=1, kit_weight=1, tables={"loot_spots": [{"at": (154, 8), "items": ["kit"]}]}))
    assert director.update(Snapshot(0, [SurvivorReport(0, (154, 2), health)])) == [PlaceLoot(0, "kit")]
    assert ("doing badly" in director.log[-1]["why"]) == badly


def test_a_spot_that_cannot_be_filled_is_logged():
    game = Game(hall(loot_share=1, tables={"loot_spots": [{"at": (160, 2)}]})).wait(2)
    assert [(event["spot"], event["cause"]) for event in game.events("no_loot")] == [(0, "in_sight")]


def test_the_timers_of_specials_stand_still_during_a_rest():
    game = Game(hall(hunter={"first": (30, 30)}, smoker={"first": (40, 40)})).reach("relax").reach("build_up").wait(30)
    phases = [event["t"] for event in game.events("phase")]
    rest = phases[-1] - phases[2]
    assert [spawn["t"] for spawn in game.events("spawn")] == pytest.approx([30 + rest, 40 + rest], abs=0.51)


def test_a_special_of_the_levels_own_has_its_own_timers():
    game = Game(hall(infected=[LEAPER], first_special=(0, 0), **{k: {"appears": False} for k in ("hunter", "smoker")}))
    spawns = game.wait(20, killing=True).events("spawn")
    assert [spawn["t"] for spawn in spawns if spawn["kind"] == "Leaper"] == [4, 11.5, 19]
    assert {spawn["kind"] for spawn in spawns} == {"Leaper", "boomer"}


def test_a_boss_of_the_levels_own_takes_its_place_in_the_deck():
    arena = hall("most_bosses", tank={"cards": 0}, infected=[{"name": "Brute", "ability": "punch", "role": "boss"}])
    assert {card for seed in range(20) for card in Game(arena, seed).events("deck")[0]["cards"]} == {
        "Brute",
        "witch",
        "nothing",
    }


@pytest.mark.parametrize(
    ("figures", "message"),
    [
        ({"infected": [LEAPER | {"name": "Tank"}]}, "the name 'Tank' is taken"),
        ({"infected": [LEAPER | {"burst": 3}]}, "a special with the ability pounce has no burst"),
        ({"script": [{"kind": "Leaper", "at": (5, 3)}]}, "entry 0 has the kind 'Leaper'"),
        ({"team": 9}, "director.team"),
    ],
)
def test_mistakes_in_them_are_named(figures, message):
    with pytest.raises(InputError, match=message):
        scenes.level_file(scenes.room(director=figures))


@pytest.mark.parametrize("figures", [{}, {"script": []}], ids=["directed", "scripted"])
def test_an_alarm_calls_one_mob_however_quickly_it_is_crossed(figures):
    game = Game(hall(tables=ALARM, **figures)).wait(1).go(166).wait(1).go(154).wait(5, killing=True)
    assert [(mob["cause"], mob["size"]) for mob in game.events("mob")] == [("alarm", 30)]


def test_an_alarm_ends_a_rest():
    assert Game(hall(tables=ALARM)).reach("relax").go(166).wait(1).events("mob")[0]["cause"] == "alarm"


def test_a_script_brings_its_cues_and_nothing_else():
    script = [
        {"kind": "hunter", "at": (134, 8), "flow": 100, "wait": 3},
        {"kind": "mob", "at": (174, 8), "flow": 160, "size": 4},
        {"kind": "wanderer", "at": (160, 2)},  # in sight
        {"kind": "smoker", "at": (4, 8), "wait": 5},  # left behind
    ]
    game = Game(hall("wanderers", "most_bosses", script=script, first_special=NEVER)).wait(8, Vomit(0)).go(166).wait(1)
    spawns = game.events("spawn")
    assert [(spawn["t"], spawn["kind"]) for spawn in spawns] == [(3.5, "hunter"), (5.5, "smoker"), *[(8.5, "mob")] * 4]
    assert spawns[0]["at"] == [134, 8] and np.hypot(spawns[1]["at"][0] - 154, 6) < 45
