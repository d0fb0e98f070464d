"""Whole runs, judged from outside: on the bundled maps, on generated levels, and with odd figures."""

import json
from collections import Counter

import pytest

from stealthlab.assets import bundled_levels
from stealthlab.engine.horde.entities import Pose
from stealthlab.engine.level.file import load_level
from stealthlab.engine.nav.arena import arena_of
from tests import audit, scenes
from tests.games import QUIET, UNARMED, Fight
from tests.scenes import rect, room

ZERO, HUGE = (0, 0), (10_000, 10_000)
ODD_FIGURES = {
    "no waits": dict.fromkeys(("mob_interval", "first_special", "next_special", "peak_time", "relax_time"), ZERO)
    | {"least_build_up": 0, "calm_delay": 0, "calm_time": 0.01, "wave_interval": ZERO, "holdout": 5},
    "no gaps": {"spawn_gap": 0, "mob_range": (0, 10_000), "boss_spacing": ZERO, "last_boss": 0, "boss_clearing": 0},
    "nobody": {"most_commons": 0, "most_bosses": 0, "population": 0, "mob_size": ZERO, "first_special": HUGE},
    "no active set": {"active_range": ZERO},
    "all active": {"active_range": HUGE, "full_route": 0, "tile": 2},
    "a horde": {"most_commons": 200, "wanderers": 100, "population": 100, "mob_size": HUGE, "common": {"interval": 0}},
    "many bosses": {"most_bosses": 200, "boss_spacing": (1, 1), "last_boss": 10_000},
    "all fast": {name: {"speed": 20} for name in ("survivor", "common", "hunter", "smoker", "boomer", "tank", "witch")},
    "all still": {name: {"speed": 0} for name in ("common", "hunter", "smoker", "boomer", "tank", "witch")},
    "a team of one": {"team": 1},
    "a team of eight": {"team": 8},
    "clingy bots": {"survivor": {"spacing": 0, "regroup": 2, "scavenge": 0, "fatal_down": 1}},
    "loose bots": {"survivor": {"spacing": 10_000, "regroup": 10_000, "scavenge": 10_000}, "loot_share": 1},
    "slow bots": {"survivor": {"speed": 0.5, "limp_speed": 20}, "full_route": 0},
}


def bundled(name):
    return arena_of(load_level(bundled_levels()[name]).level)


def assert_sound(watched, most_commons=30):
    assert watched.faults == Counter()
    assert watched.most_commons <= most_commons
    assert watched.outcome != "timeout"
    json.dumps(watched.log, allow_nan=False)


def test_the_long_map():
    arena = bundled("downtown")
    runs = [audit.watch(arena, 0, run) for run in range(3)]
    for watched in runs:
        assert_sound(watched)
    assert not any(together for watched in runs for _, together in audit.build_ups(watched.log))
    assert arena.length == pytest.approx(500, rel=0.1)
    assert max(watched.most_commons for watched in runs) == 30
    assert sum(watched.peaks >= 2 for watched in runs) >= 2
    assert len({spawn["kind"] for watched in runs for spawn in audit.events(watched.log, "spawn")}) == 7


def test_the_short_map_ends_in_a_holdout():
    arena = bundled("clinic")
    assert_sound(watched := audit.watch(arena, 0, 0, "easy"))
    [holdout], waves = audit.events(watched.log, "holdout"), audit.events(watched.log, "mob", cause="holdout")
    assert arena.length == pytest.approx(150, rel=0.1)
    assert (watched.outcome, watched.log[-1]["t"]) == ("safe_room", holdout["t"] + 45)
    assert audit.events(watched.log, "no_loot") == []
    assert waves and waves[0]["t"] >= holdout["t"]


@pytest.mark.parametrize("seed", range(16))
def test_generated_buildings(seed):
    assert_sound(watched := audit.watch(scenes.arena(scenes.building(seed)), seed, 0))
    assert len(audit.events(watched.log, "spawn")) > 10


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5, 6, 7, 8])
def test_small_cluttered_levels(seed):
    assert_sound(audit.watch(scenes.arena(scenes.random_level(seed) | {"director": {"holdout": 20}}), seed, 0))


@pytest.mark.parametrize("figures", ODD_FIGURES.values(), ids=ODD_FIGURES)
def test_odd_figures(figures):
    watched = audit.watch(scenes.arena(scenes.building(3) | {"director": figures}), 0, 0)
    assert_sound(watched, figures.get("most_commons", 30))


@pytest.mark.parametrize(
    "scene",
    [
        room((0.1, 0.1), (0.05, 0.05), (0.05, 0.05), player={"radius": 0}),
        room((0.6, 0.6), (0.3, 0.3), (0.3, 0.3)),
        room(start=(5, 3), goal=(5, 3)),
        room(goal=(10, 6)),
        room((30, 6), goal=(29, 3), walls=[rect(10, 0, 1, 2.7), rect(10, 3.3, 1, 2.7)]),
        room((30, 6), goal=(29, 1), walls=[rect(x, x % 2, 0.001, 5) for x in (6, 13, 20)], player={"radius": 0}),
        room((60, 40), (5, 5), (55, 5), walls=[rect(30, 0, 1, 30)], player={"radius": 4}),
    ],
    ids=["speck", "tight", "start at the goal", "goal in a corner", "door of a body's width", "films", "giants"],
)
def test_odd_levels(scene):
    assert_sound(watched := audit.watch(scenes.arena(scene), 0, 0, "easy"))
    assert watched.outcome == "safe_room"


def test_a_small_level_still_gets_wanderers_a_mob_and_a_boss():
    arena = scenes.arena(scenes.corridor(40))
    for run in range(3):
        kinds = {spawn["kind"] for spawn in audit.events(audit.watch(arena, 0, run).log, "spawn")}
        assert kinds >= {"wanderer", "mob"} and kinds & {"tank", "witch"}


def test_with_nowhere_unseen_the_run_finishes_and_says_so():
    watched = audit.watch(scenes.arena(room((80, 20), (2, 10), (78, 10), director={"holdout": 10})), 0, 0)
    assert (watched.outcome, audit.events(watched.log, "spawn")) == ("safe_room", [])
    assert {"mob", "boomer", "smoker", "hunter"} < {event["kind"] for event in audit.events(watched.log, "no_place")}


def test_it_is_a_wipe_when_nobody_is_left_to_help():
    fight = Fight.in_the_open(**UNARMED)
    fight.bodies["pose"][:3] = Pose.DOWN
    assert not fight.play(0.5).simulation.ending
    fight.spawn("hunter", 42)
    end = {"event": "end", "outcome": "wipe", "survivors": 4, "by": "hunter", "damage": {}, "skill": 0.5}
    assert fight.play(4).simulation.log[-1] | {"t": 0} == {"t": 0, **end}


def test_a_stalemate_times_out():
    fight = Fight(room((30, 6), goal=(29, 3), director=QUIET | UNARMED | {"common": {"speed": 0}}))
    fight.spawn("mob", 15, 3)
    assert fight.play(1000).simulation.ending == "timeout"


def test_the_audit_notices_what_it_looks_for(monkeypatch):
    monkeypatch.setattr(audit, "OVERLAP", -0.2)
    monkeypatch.setattr(audit.Walls, "in_sight", lambda *_: True)
    faults = audit.watch(scenes.arena(scenes.corridor(100)), 0, 0).faults
    assert faults.keys() == {"bodies in walls", "spawns in sight", "removals in sight"}
