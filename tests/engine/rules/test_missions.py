"""The rules of missions, one step at a time, against figures worked out by hand and against the oracle."""

import math

import pytest

from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.encounter import Fate
from stealthlab.engine.rules.targets import Verb
from tests import missions
from tests.scenes import rect, sentry
from tests.script import Script


def with_tables(scene, **tables):
    return scene | {key: [*scene.get(key, ()), *more] for key, more in tables.items()}


def unlocked():
    script = Script(missions.key_and_door())
    script.go(1.4, 1), script.do(Verb.USE), script.go(8.6, 2), script.do(Verb.USE, 1), script.go(15, 2)
    return script


def test_a_door_stops_the_player_until_it_is_used_with_its_key():
    script = Script(missions.key_and_door())
    script.go(8.6, 2), script.do(Verb.USE, 1), script.go(15, 2)
    assert script.place == (8.6, 2) and "actions" not in script.record("gave_up")
    assert unlocked().record()["actions"] == [
        {"do": "use", "what": "card", "start": 0.8, "end": 0.9},
        {"do": "use", "what": "hatch", "start": 3.0, "end": 3.5},
    ]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda actions: actions[1:], "action not allowed"),
        (lambda actions: actions[:1], "wall"),
        (lambda actions: [actions[0], actions[1] | {"end": 3.2}], "action time"),
        (lambda actions: [actions[0] | {"start": 0.0, "end": 0.1}, actions[1]], "action out of reach"),
    ],
)
def test_the_oracle_finds_a_spoilt_action(spoil, fault):
    script = unlocked()
    record = script.record()
    assert fault in {found.split(":")[0] for found in script.faults(record | {"actions": spoil(record["actions"])})}


def test_a_thing_is_not_reached_through_a_door_but_is_on_a_walls_face():
    script = Script(
        with_tables(missions.key_and_door((9.1, 2)), items=[{"name": "plate", "at": (6, 1)}], walls=[rect(5, 0, 2, 1)])
    )
    script.go(6, 1.5), script.do(Verb.USE, 1), script.go(8.65, 2), script.do(Verb.USE, 0)
    assert [action["what"] for action in script.record("gave_up")["actions"]] == ["plate"]


@pytest.mark.parametrize(("dawdle", "outcome"), [(0.9, "goal"), (1.6, "detected")])
def test_a_camera_is_off_for_just_as_long_as_the_fact_lasts(dawdle, outcome):
    script = Script(missions.looped_camera())
    script.go(6, 2), script.do(Verb.USE), script.wait(dawdle), script.go(19, 2)
    record = script.record()
    assert record["outcome"] == outcome and (outcome == "goal" or record["points"][-1][0] == 0.6 + 0.5 + 4)
    assert moment_of(script.occupancy, 2.0, script.run).mission.facts == {"console": pytest.approx(5.1)}
    assert [moment_of(script.occupancy, t, script.run).mission.enemies[0] for t in (1.0, 1.1, 5.0)] == [
        True,
        False,
        False,
    ]


def test_a_timed_thing_can_be_used_again_only_once_it_has_lapsed():
    script = Script(missions.looped_camera(lasts=1))
    script.go(6, 2), script.do(Verb.USE), script.wait(0.9), script.do(Verb.USE), script.wait(0.1), script.do(Verb.USE)
    assert [action["start"] for action in script.record("gave_up")["actions"]] == [0.6, 2.1]


def test_a_wall_that_closes_on_the_player_ends_the_playthrough_on_that_tick():
    script = Script(with_tables(missions.looped_camera(lasts=1), walls=[rect(7, 0, 0.3, 4, when=["not console"])]))
    script.go(6, 2), script.do(Verb.USE), script.go(7, 2)
    assert script.wait(3) == Fate.SHUT_IN
    assert (script.record()["outcome"], script.run.duration) == ("gave_up", pytest.approx(2.1))


def test_a_player_in_a_passage_is_nowhere_and_one_way_is_one_way():
    script = Script(with_tables(missions.heist(), enemies=[sentry((9.5, 0.2), range=1, alarm=True)]))
    script.go(15, 3), script.do(Verb.USE), script.go(13, 1.3), script.do(Verb.PASS)
    assert script.place == (2, 1)
    script.do(Verb.PASS), script.go(4, 2)
    record = script.record()
    assert record["outcome"] == "goal" and [action["do"] for action in record["actions"]] == ["use", "pass"]
    runs = script.run.alone()
    assert runs.in_passages.sum() == 1
    for read, played in zip(Playthroughs.from_records([record], script.level).events, runs.events, strict=True):
        assert read.tolist() == pytest.approx(played.tolist())


def test_the_goal_counts_only_with_what_it_needs():
    script = Script(missions.heist())
    script.wait(1)
    assert "goal: ends without what it needs" in script.faults(next(script.run.alone().as_records(script.level)))


def turning(**keys):
    """It turns to face the key at 1 s, and looks away again at 1.2 s."""
    looks = [{"wait": 1}, {"face": 270}, {"wait": 0.2}, {"face": 90}]
    return {
        "name": "watcher",
        "at": (4, 3.5),
        "facing": 90,
        "turn_speed": math.inf,
        "patrol": looks,
        "loop": False,
    } | keys


@pytest.mark.parametrize(
    ("time", "keys", "is_done"), [(1.1, {}, False), (1, {}, True), (2, {"alarm": True, "raises": "alert"}, True)]
)
def test_only_a_fight_that_begins_before_its_end_undoes_an_action(time, keys, is_done):
    script = Script(missions.corridor(items=[{"name": "safe", "at": (4, 2), "time": time}], enemies=[turning(**keys)]))
    script.do(Verb.USE)
    record = script.record("gave_up")
    assert ("actions" in record) == is_done and not script.run.is_unseen
    assert record.get("alerts", []) == [{"enemy": "watcher", "time": 1.0}] * bool(keys)


def test_what_a_guard_raises_holds_from_the_next_tick_and_its_own_name_once_it_has_fallen():
    helper = sentry((5, 1), name="helper", when=["alert"], health=5)
    mourner = sentry((3, 1), name="mourner", when=["watcher"], health=5)
    script = Script(missions.corridor(enemies=[turning(raises="alert", health=12.5), helper, mourner]))
    script.wait(2)
    fights = [(fight["enemy"], fight["start"], fight["end"]) for fight in script.record("gave_up")["fights"]]
    assert fights == [("watcher", 1.0, 2.25), ("helper", 1.1, 2.75), ("mourner", 2.3, 3.25)]


@pytest.mark.parametrize(("rounds", "seconds", "left"), [(5, 7, 0), (6, 7, 1), (4, 100 / 9, 6)])
def test_an_enemy_takes_all_its_rounds_or_none(rounds, seconds, left):
    script = Script(missions.gunfight(rounds))
    script.go(1, 3), script.do(Verb.USE), script.go(9, 2)
    (fight,) = script.record("gave_up" if seconds == 7 else None)["fights"]
    assert fight["end"] - fight["start"] == pytest.approx(seconds, abs=1e-5)
    moment = moment_of(script.occupancy, fight["start"] + 2, script.run)
    assert (moment.mission.ammo, moment.health[0]) == (left, pytest.approx(50 if seconds == 7 else 60))


def test_without_fights_a_guard_ends_the_playthrough():
    scene = missions.corridor(enemies=[turning()])
    script = Script(scene | {"player": scene["player"] | {"fights": False}})
    assert script.wait(2) == Fate.DETECTED and script.record()["detected_by"] == "watcher"


def test_cover_and_doors_hide_the_player_only_while_they_are_there():
    items = [{"name": "lamp", "at": (4, 2), "lasts": 2}]
    for hiding in (
        {"zones": [rect(3, 1, 2, 1.5, kind="cover", when=["lamp"])]},
        {"walls": [rect(3, 2.7, 2, 0.2, when=["lamp"])]},
    ):
        stare = turning(patrol=[{"wait": 1}, {"face": 270}], alarm=True)
        script = Script(missions.corridor(items=items, enemies=[stare], **hiding))
        script.do(Verb.USE), script.wait(5)
        assert script.record()["points"][-1][0] == 2.1
