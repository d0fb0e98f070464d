"""The oracle passes playthroughs of suspicion, takedowns and noise worked out on paper, and no doctored copy."""

import json
import math
import tomllib

import pytest

from tests import oracle, scenes, stealth_levels
from tests.oracle import ways
from tests.scenes import rect, room


def case(level, points, outcome="gave_up", **lists):
    points = [[*point, 100] for point in points]
    return {"level": level, "record": {"outcome": outcome, "points": points, "fights": [], "pickups": [], **lists}}


def field(enemies, **player):
    return room((16, 8), (1, 3), (15, 3), player, enemies=enemies)


# At 2 m/s the player is within 2.1 m from t = 1.5, and fills a meter of 0.5 s on the fifth tick.
METER = case(
    field([{"at": [6, 3], "facing": 180, "range": 2.1, "notice": 0.5, "alarm": True}]),
    [[0, 1, 3], [1.9, 4.8, 3]],
    "detected",
    glimpses=[{"enemy": "e1", "time": 1.5}],
)
SNEAK = case(field([{"at": [6, 0], "facing": 90, "sneak_range": 2, "hearing": 4}]), [[0, 1, 3], [8, 15, 3]], "goal")
# The witness turns at once to where the body lies, at t = 4, and only stares.
WITNESS = {"at": [6, 1], "facing": 270, "fov": 10, "turn_speed": math.inf, "patrol": [{"wait": 4}, {"face": 90}]}
BODY = case(
    field([{"at": [6, 3]}, WITNESS | {"finds_bodies": True, "reacts": "turn", "raises": "alert"}], takedown=1),
    [[0, 1, 3], [2, 5.2, 3], [3, 5.2, 3], [5, 1, 3]],
    actions=[{"do": "takedown", "what": "e1", "start": 2, "end": 3}],
    alerts=[{"enemy": "e2", "time": 4, "body": "e1"}],
    detours=[{"enemy": "e2", "cause": "body", "to": [6, 3], "points": [[4, 6, 1, 90], [7, 6, 1, 90]]}],
)
# Both hear the stone. The nearer walks 2.4 m to it, and is back at 9.5 s. Its patrol turns it to the player 9 s late.
WALK = [[0.5, 9, 3, 0], [1, 9, 3, 90], [3, 9, 5.4, 90], [6, 9, 5.4, 90], [7, 9, 5.4, -90], [9, 9, 3, -90]]
TURN = [[0.5, 13, 6, 90], [1, 13, 6, 180], [4, 13, 6, 180], [4.5, 13, 6, 90]]
LATE = {"at": [9, 3], "range": 9, "fov": 10, "patrol": [{"wait": 2}, {"face": 180, "turn_speed": math.inf}]}
STONE = case(
    field([LATE, {"at": [13, 6], "facing": 90}], stones=1, throw_range=9, fights=False),
    [[0, 1, 3], [11, 1, 3]],
    "detected",
    actions=[{"do": "throw", "at": [9, 6], "start": 0, "end": 0.5}],
    noises=[{"time": 0.5, "at": [9, 6], "radius": 5}],
    detours=[
        {"enemy": "e1", "cause": "noise", "to": [9, 6], "points": [*WALK, [9.5, 9, 3, 0]]},
        {"enemy": "e2", "cause": "noise", "to": [9, 6], "points": TURN},
    ],
)
STARE = [[0.5, 9, 3, 0], [1, 9, 3, 90], [4, 9, 3, 90], [4.5, 9, 3, 0]]
STAYS = {"record.detours.0.points": STARE, "record.points.1.0": 6}
# Three sides of a rectangle, 6 m in all, to the same stop and back.
ROUND = [[0.5, 9, 3, 0], [2, 10.8, 3, 0], [2.5, 10.8, 3, 90], [4.5, 10.8, 5.4, 90], [5, 10.8, 5.4, 180]]
ROUND += [[6.5, 9, 5.4, 180], [7, 9, 5.4, 90], [10, 9, 5.4, 90], [10.5, 9, 5.4, 0], [12, 10.8, 5.4, 0]]
ROUND += [[12.5, 10.8, 5.4, -90], [14.5, 10.8, 3, -90], [15, 10.8, 3, -180], [16.5, 9, 3, -180], [17.5, 9, 3, 0]]
GOES_ROUND = {"record.detours.0.points": ROUND, "record.outcome": "gave_up"}
# On the second tick of the same approach the meter is at 0.4.
CURIOUS = case(
    field([{"at": [6, 3], "facing": 180, "range": 2.1, "notice": 0.5, "curious": 0.4, "reacts": "turn"}]),
    [[0, 1, 3], [1.6, 4.2, 3], [1.8, 3.7, 3], [6, 3.7, 3]],
    glimpses=[{"enemy": "e1", "time": 1.5}],
    detours=[{"enemy": "e1", "cause": "player", "to": [4.2, 3], "points": [[1.6, 6, 3, 180], [4.6, 6, 3, 180]]}],
)


def glass(*figures):
    return {"level.walls": [rect(*figures, see_through=True)]}


def kinds(base, changes, **options):
    doctored = scenes.changed(base, changes)
    return {
        fault.split(":")[0] for fault in oracle.Oracle(doctored["level"], 120).faults(doctored["record"], **options)
    }


LAWFUL = [
    *((base, {}) for base in (METER, SNEAK, BODY, STONE, CURIOUS)),
    (SNEAK, {"level.enemies.0.sneak_range": 5, "level.walls": [rect(2, 2, 8, 0.2, low=True)]}),
    (BODY, {"level.walls": [rect(5.55, 2, 0.1, 2, low=True)]}),
    (BODY, {"level.walls": [rect(5, 2, 2, 0.1, low=True)], "record.alerts": [], "record.detours": []}),
    (STONE, {"level.walls": [rect(4, 4, 0.2, 2, low=True)]}),
    (STONE, {"level.doors": [rect(8, 4, 2, 0.2, name="door")]}),
    (STONE, STAYS | glass(0, 4, 16, 0.2)),
    (STONE, STAYS | {"level.enemies.0.reacts": "turn", "level.enemies.1.reacts": "turn"}),
    (STONE, GOES_ROUND | glass(0, 3.4, 10.4, 1.6)),
    (STONE, {"level.enemies.1.reacts": "never", "record.detours": STONE["record"]["detours"][:1]}),
]
UNLAWFUL = [
    ("missed sighting", METER, {"level.enemies.0.notice": 0.4}),
    ("missed sighting", METER, {"level.enemies.0.notice": [0, 0.5]}),
    ("missed sighting", METER, {"level.enemies.0.radius": 1.5}),
    ("false sighting", METER, {"level.enemies.0.notice": 0.51}),
    ("false sighting", METER, {"level.enemies.0.notice": [0.6, 0.5]}),
    ("missed glimpse", METER, {"record.glimpses": []}),
    ("false glimpse", METER, {"record.glimpses.0.time": 1.6}),
    ("missed sighting", SNEAK, {"record.points.1.0": 7.99}),
    ("missed sighting", SNEAK, {"record.points.1.0": 7.99, "level.walls": [rect(2, 2, 8, 0.2)]}),
    ("missed sighting", SNEAK, {"level.enemies.0.sneak_range": 3.1}),
    ("missed sighting", SNEAK, {"level.player.sneak_speed": 1.7}),
    (
        "missed sighting",
        SNEAK,
        {"record.points.1.0": 7, "level.enemies.0.hearing": 0, "level.walls": [rect(2, 2, 8, 0.2, low=True)]},
    ),
    ("action not allowed", BODY, {"level.enemies.0.takedown": False}),
    ("action not allowed", BODY, {"level.enemies.0.alarm": True}),
    ("action not allowed", BODY, {"level.enemies.0.when": ["alert"]}),
    ("action not allowed", BODY, {"level.enemies.0.hearing": 0.9, "level.enemies.0.notice": 5}),
    ("action out of reach", BODY, {"level.enemies.0.radius": 0.29}),
    ("action out of reach", BODY, glass(5.55, 2, 0.1, 2)),
    ("action out of reach", BODY, {"record.points.2.0": 2.9}),
    ("action time", BODY, {"level.player.takedown": 1.01}),
    ("missed find", BODY, {"record.alerts": [], "record.detours": []}),
    ("missed find", BODY, {"record.alerts.0.time": 4.1}),
    ("false find", BODY, {"level.enemies.1.range": 1.9}),
    ("false find", BODY, {"level.enemies.1.finds_bodies": False}),
    ("false find", BODY, {"level.walls": [rect(5, 2, 2, 0.1, low=True)]}),
    ("false find", BODY, {"level.zones": [rect(5.8, 2.8, 1, 1, kind="cover")]}),
    ("false find", BODY, {"record.alerts": BODY["record"]["alerts"] * 2}),
    ("missed detour", BODY, {"record.detours": []}),
    ("walker", BODY, {"level.enemies.1.reacts": "walk"}),
    ("wall", BODY, {"level.walls": [rect(1.5, 2, 0.2, 2, when=["alert"])]}),
    ("action not allowed", STONE, {"level.player.stones": 0}),
    ("action out of reach", STONE, {"level.player.throw_range": 8.5}),
    ("action out of reach", STONE, {"level.walls": [rect(4, 4, 0.2, 2)]}),
    ("action out of reach", STONE, glass(8, 6.29, 2, 0.1)),
    ("action time", STONE, {"record.actions.0.start": 0.1}),
    ("missed noise", STONE, {"record.noises": []}),
    ("false noise", STONE, {"record.noises.0.radius": 6}),
    ("false sighting", STONE, {"record.points.1.0": 10.9}),
    ("missed sighting", STONE, {"record.points.1.0": 11.1}),
    ("missed detour", STONE, {"record.detours": STONE["record"]["detours"][:1]}),
    ("false detour", STONE, {"level.player.stone_noise": 3.9}),
    ("false detour", STONE, {"level.enemies.1.reacts": "never"}),
    ("false detour", STONE, {"level.enemies.1.alarm": True}),
    ("false detour", STONE, {"record.detours.1.cause": "player"}),
    ("false detour", STONE, {"record.detours": STONE["record"]["detours"] * 2}),
    ("walker", STONE, STAYS),
    ("walker", STONE, STAYS | glass(0, 4, 15.3, 0.2)),
    ("walker", STONE, {"level.enemies.0.reacts": "turn"}),
    ("walker", STONE, {"level.enemies.1.at": [11, 6], "record.detours.1.points": [[t, 11, *r] for t, _, *r in TURN]}),
    ("detour form", STONE, {"level.enemies.0.hurry": 1.3}),
    ("detour form", STONE, {"level.enemies.0.turn_speed": 170}),
    ("detour form", STONE, {"level.enemies.0.linger": 2.95}),
    ("detour form", STONE, {"level.enemies.1.facing": 80}),
    ("detour time", STONE, {"record.detours.1.points": [*TURN, [4.6, 13, 6, 90]]}),
    ("detour wall", STONE, glass(9.29, 4, 1, 0.2)),
    ("detour stop", STONE, {"record.actions.0.at": [9, 6.5], "record.detours.0.to": [9, 6.5]}),
    ("detour length", STONE, GOES_ROUND),
    ("detour length", STONE, GOES_ROUND | glass(0, 4, 10, 0.2)),
    ("missed detour", CURIOUS, {"level.enemies.0.curious": 0.2}),
    ("false detour", CURIOUS, {"level.enemies.0.curious": 0.41}),
    ("false detour", CURIOUS, {"record.detours.0.to": [4, 3]}),
]


@pytest.mark.parametrize(("base", "changes"), LAWFUL)
def test_passes_what_keeps_the_rules(base, changes):
    assert kinds(base, changes) == set()


@pytest.mark.parametrize(("kind", "base", "changes"), UNLAWFUL)
def test_rejects_what_breaks_them(kind, base, changes):
    assert kind in kinds(base, changes)


def test_only_a_playthrough_that_nobody_senses_or_hears_is_clean():
    judged = [(oracle.Oracle(base["level"], 120), base["record"]) for base in (SNEAK, CURIOUS, BODY, METER)]
    assert [judge.is_clean(record) for judge, record in judged] == [True, False, False, False]
    assert [judge.is_unseen(record) for judge, record in judged] == [True, True, False, False]


def test_the_shortest_way_round_a_wall_is_two_tangents_two_arcs_and_its_end():
    judge = oracle.Oracle(room(walls=[rect(4, 0, 2, 4)]), 1)
    tangent, arc = math.sqrt(8 - 0.3**2), 0.3 * (math.pi / 4 + math.asin(0.3 / math.sqrt(8)))
    assert ways.shortest(judge, judge.walls, (2, 2), (8, 2)) == pytest.approx(2 * (tangent + arc) + 2, abs=2e-3)


@pytest.mark.parametrize(
    ("name", "is_clean", "twin", "kind"),
    [
        ("glimpse", False, {"enemies.0.notice": [0.1, 0.3]}, "missed sighting"),
        ("crouch", True, {"enemies.0.sneak_range": 7}, "missed sighting"),
        ("crouch", True, {"player.sneak_speed": 1.4}, "missed sighting"),
        ("takedown", False, {"enemies.0.takedown": False}, "action not allowed"),
        ("stone", False, {"player.stones": 0}, "action not allowed"),
        ("body", False, {"enemies.1.facing": 90, "enemies.1.patrol": []}, "missed find"),
        ("curious", False, {"enemies.0.curious": None}, "false detour"),
    ],
)
def test_passes_the_reference_playthroughs_but_not_on_their_twins(name, is_clean, twin, kind, reference):
    path = reference / "missions" / f"{name}.toml"
    level, record = tomllib.loads(path.read_text("utf-8")), json.loads(path.with_suffix(".jsonl").read_text("utf-8"))
    assert oracle.Oracle(level, 120).faults(record, bare=True) == []
    assert oracle.Oracle(level, 120).is_clean(record) == is_clean
    assert kind in kinds({"level": scenes.changed(level, twin), "record": record}, {}, bare=True)


def test_the_levels_of_stealth_are_valid_and_the_random_ones_use_every_key():
    drawn = [stealth_levels.random_stealth_level(seed) for seed in range(60)]
    twins = [scene for pair in stealth_levels.TWINS.values() for scene in pair[:2]]
    assert not any(scenes.level_file(scene).warnings for scene in twins[::2])
    assert all("has no effect" in line for scene in drawn + twins for line in scenes.level_file(scene).warnings)
    assert {key for scene in drawn for key in scene["player"]} >= set(oracle.PLAYER) - {
        "speed",
        "radius",
        "health",
        "attack",
    }
    used = {key for scene in drawn for enemy in scene["enemies"] for key in enemy}
    assert used >= set(oracle.ENEMY) - {"health", "speed", "offset", "loop"}
