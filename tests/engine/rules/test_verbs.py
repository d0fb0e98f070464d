"""Takedowns, bodies, stones, other noise and detours, against figures worked out by hand and against the oracle."""

import math

import pytest
import shapely

from stealthlab.engine.play.replay import moment_of
from stealthlab.engine.rules.targets import Verb
from tests import oracle
from tests.oracle import ways
from tests.scenes import rect, room
from tests.script import Script

PLAYER = {"takedown": 1, "stones": 2, "throw_range": 20, "stone_noise": 6}


def field(start, *enemies, player=None, **tables):
    return Script(room((20, 12), start, (19, 11), PLAYER | (player or {}), enemies=list(enemies), **tables))


def blind(at, **keys):
    return {"at": at, "range": 0, **keys}


def listed(script, key):
    return script.record("gave_up").get(key, [])


def walked(detour):
    return shapely.LineString([point[1:3] for point in detour["points"]]).length


@pytest.mark.parametrize(
    ("x", "guard", "wall", "falls"),
    [
        (4.11, {}, None, True),
        (4.09, {}, None, False),
        (4.2, {"takedown": False}, None, False),
        (4.2, {"alarm": True}, None, False),
        (4.2, {"facing": 180, "notice": 30}, None, False),  # it senses the player
        (4.2, {}, {}, False),
        (4.2, {}, {"see_through": True}, False),
        (4.2, {}, {"low": True}, True),
    ],
)
def test_who_can_be_taken_down(x, guard, wall, falls):
    script = field((x, 5), {"at": (5, 5)} | guard, walls=[] if wall is None else [rect(4.55, 4, 0.1, 2, **wall)])
    script.take_down()
    assert listed(script, "actions") == [{"do": "takedown", "what": "e1", "start": 0, "end": 1}] * falls


def test_a_takedown_stops_its_victim_at_once_and_no_fight_undoes_it():
    turner = {"at": (4.3, 8), "health": 3, "turn_speed": math.inf, "patrol": [{"wait": 0.3}, {"face": 270}]}
    script = field((4.3, 5), {"at": (5, 5), "patrol": [{"to": (15, 5)}], "loop": False}, turner)
    script.take_down()
    assert [(fight["start"], fight["end"]) for fight in listed(script, "fights")] == [(0.3, 0.6)]
    assert script.run.duration == pytest.approx(1) and script.pose(0)[:2] == (5, 5)
    assert script.run.alone().kills.tolist() == [1]


@pytest.mark.parametrize(
    ("finder", "tables", "times"),
    [
        ({}, {}, [0.1]),
        ({"finds_bodies": False}, {}, []),
        ({"range": 3.9}, {}, []),
        ({"sneak_range": 1}, {}, [0.1]),
        ({"facing": 0, "turn_speed": 90, "patrol": [{"face": 270}, {"face": 0}]}, {}, [1]),
        ({}, {"walls": [rect(4.9, 7, 0.2, 0.2, low=True)]}, []),
        ({}, {"walls": [rect(4.9, 7, 0.2, 0.2, see_through=True)]}, [0.1]),
        ({}, {"zones": [rect(4.8, 4.8, 0.4, 0.4, kind="cover")]}, []),
    ],
)
def test_a_body_is_found_once_at_the_first_tick_at_which_it_is_in_view(finder, tables, times):
    keys = {"at": (5, 9), "facing": 270, "fov": 10, "finds_bodies": True, "reacts": "never"} | finder
    script = field((4.3, 5), {"at": (5, 5)}, keys, **tables)
    script.take_down(), script.go(4.3, 1), script.wait(6)
    assert listed(script, "alerts") == [{"enemy": "e2", "time": t, "body": "e1"} for t in times]
    assert script.run.is_unseen == (not times) and not script.run.is_clean


def test_a_found_body_raises_its_fact_from_the_next_tick_and_draws_its_finder():
    finder = {"at": (5, 9), "facing": 270, "fov": 2, "finds_bodies": True, "raises": "alert"}
    script = field((4.3, 5), {"at": (5, 5)}, finder, walls=[rect(15, 0, 1, 1, when=["alert"])])
    script.take_down()
    assert [[*moment_of(script.occupancy, time, script.run).mission.facts] for time in (0.1, 0.2)] == [[], ["alert"]]
    assert [(one["cause"], one["to"], one["points"][0][0]) for one in listed(script, "detours")] == [
        ("body", [5, 5], 0.1)
    ]


@pytest.mark.parametrize(
    ("aim", "wall", "is_thrown"),
    [
        ((8.9, 5), None, True),
        ((9.1, 5), None, False),
        ((5, 0.2), None, False),  # the disc would not fit
        ((7, 5), {}, False),
        ((7, 5), {"low": True}, True),
        ((7, 5), {"see_through": True}, True),
        ((4.1, 5), {"low": True}, False),
    ],
)
def test_where_a_stone_can_be_thrown(aim, wall, is_thrown):
    walls = [] if wall is None else [rect(4, 4, 0.2, 2, **wall)]
    script = field((1, 5), blind((19, 1)), player={"throw_range": 8}, walls=walls)
    script.throw(*aim)
    noises = [(noise["time"], *noise["at"], noise["radius"]) for noise in listed(script, "noises")]
    assert noises == [pytest.approx((0.5, *aim, 6), abs=1e-3)] * is_thrown


def test_stones_run_out_and_an_item_gives_more():
    script = field((1, 5), blind((19, 1)), items=[{"name": "pile", "at": (1, 5.4), "stones": 1}])
    for act in (3 * [lambda: script.throw(3, 5)] + [lambda: script.do(Verb.USE)]) * 2:
        act()
    assert [action["do"] for action in listed(script, "actions")] == ["throw", "throw", "use", "throw"]


def test_a_fight_undoes_a_throw_and_the_stone_is_kept():
    script = field((1, 5), {"at": (1, 8), "facing": 270, "notice": 0.3})
    script.throw(5, 5)
    assert not listed(script, "actions") and not listed(script, "noises")
    assert moment_of(script.occupancy, script.run.duration, script.run).mission.stones == 2


def test_of_those_who_hear_only_the_nearest_who_would_walk_does():
    hearers = [
        blind((10, 8), reacts="never"),
        blind((10, 4), alarm=True),
        blind((12, 6), reacts="turn"),
        blind((15, 6)),
        blind((6, 6)),
        blind((10, 10.5)),
        blind((16.1, 6)),  # out of earshot
    ]
    script = field((1, 1), *hearers)
    script.throw(10, 6)
    lengths = {detour["enemy"]: walked(detour) for detour in listed(script, "detours")}
    assert lengths == pytest.approx({"e3": 0, "e4": 0, "e5": 6, "e6": 0}, abs=0.01)


def test_the_first_in_the_file_walks_in_a_tie_and_one_on_a_detour_does_not_hear():
    radio = {"name": "radio", "at": (1, 1.4), "time": 0.3, "lasts": 0.1, "noise": {"at": (10, 6), "radius": 4}}
    script = field((1, 1), blind((14, 6)), blind((6, 6), linger=0), items=[radio])
    script.do(Verb.USE), script.wait(1), script.do(Verb.USE)
    detours = [(one["enemy"], one["points"][0][0], walked(one) > 0) for one in listed(script, "detours")]
    assert detours == [("e1", 0.3, True), ("e2", 0.3, False), ("e2", 1.6, True)]


def test_one_who_has_no_way_there_turns_and_nobody_goes_instead():
    script = field((1, 1), blind((12, 6)), blind((5, 6)), walls=[rect(11.2, 0, 0.2, 12)])
    script.throw(9, 6)
    assert [walked(detour) for detour in listed(script, "detours")] == [0, 0]


@pytest.mark.parametrize(("radius", "causes"), [(0, []), (4.9, []), (5, ["noise"])])
def test_a_fight_is_heard_as_it_begins(radius, causes):
    script = field((5, 5), {"at": (3, 5)}, blind((10, 5), reacts="turn"), player={"fight_noise": radius})
    assert [detour["cause"] for detour in listed(script, "detours")] == causes
    assert [(noise["time"], noise["at"]) for noise in listed(script, "noises")] == [(0, [5, 5])] * bool(radius)


def test_a_guard_grows_curious_at_its_share_and_prefers_that_to_a_noise():
    script = field((5, 5), {"at": (2, 5), "notice": 2, "curious": 0.3, "reacts": "turn"})
    script.throw(5, 7)
    assert [(one["cause"], one["to"], one["points"][0][0]) for one in listed(script, "detours")] == [
        ("player", [5, 5], 0.5)
    ]


def test_a_detour_takes_its_turns_its_walks_and_its_wait():
    script = field((1, 1), blind((10, 2), hurry=2, turn_speed=90, linger=2.5))
    script.throw(10, 7)
    ((start, *_), *_, (end, *_)) = listed(script, "detours")[0]["points"]
    seconds = 1 + 4 / 2 + 2.5 + 2 + 4 / 2 + 1
    assert start == 0.5 and seconds <= end - start <= seconds + 0.1 + 1e-6


@pytest.mark.parametrize("keys", [{}, {"reacts": "turn"}, {"turn_speed": math.inf, "offset": 2.34}, {"hurry": 0.7}])
def test_after_each_detour_a_guard_is_where_its_patrol_was_that_many_ticks_earlier(keys):
    beat = [{"to": (14, 3)}, {"wait": 0.77}, {"to": (12, 7)}, {"face": 33}, {"to": (9, 3)}]
    script, late = field((1, 1), blind((9, 3), patrol=beat, **keys), player={"stone_noise": 9}), 0
    patrol = oracle.Oracle(script.scene, script.world.horizon).poses[0]
    for count in (1, 2):
        script.wait(1.3), script.throw(10, 8)
        (start, *_), *_, (end, *_) = listed(script, "detours")[count - 1]["points"]
        late += round((end - start) * 10)
        for seconds in (end - start, 0.1, 3.7):
            script.wait(seconds)
            tick, pose = int(script.state["tick"]) - late, script.pose(0)
            due = script.world.poses[0, tick]
            assert (
                pose[:2] == (due["x"], due["y"]) and math.remainder(pose.facing - due["facing"], math.tau) ** 2 < 1e-24
            )
            assert pose[:2] == pytest.approx(patrol[0][tick])


@pytest.mark.parametrize(
    "walls",
    [
        [rect(9, 0, 0.2, 10)],
        [rect(7, 0, 0.3, 9), rect(10, 3, 0.3, 9), rect(13, 0, 0.3, 9)],
        [rect(9, 0, 0.2, 8), rect(9, 8.62, 0.2, 3.38)],  # the disc just fits
        [rect(9, 1.5, 0.2, 4), rect(9, 6.05, 0.2, 5.95)],  # it does not, and goes round
        [{"polygon": [(8, 1), (12, 6), (8, 11), (7.9, 11), (11, 6), (7.9, 1)]}],
        [rect(9, 0, 0.2, 10, low=True, when=["not lever"])],
    ],
)
def test_a_way_round_walls_is_little_longer_than_the_shortest(walls):
    items = [{"name": "radio", "at": (1, 1.4), "noise": {"at": (4, 5), "radius": 20}}, {"name": "lever", "at": (1, 9)}]
    script = field((1, 1), blind((16, 5)), walls=walls, items=items)
    script.do(Verb.USE)
    (detour,) = listed(script, "detours")
    stop = min((point[1:3] for point in detour["points"]), key=lambda place: math.dist(place, (4, 5)))
    shortest = ways.shortest(oracle.Oracle(script.scene, 1), oracle.region(walls), (16, 5), stop)
    assert math.dist(stop, (4, 5)) <= 1 and shortest - 0.01 <= walked(detour) / 2 <= 1.1 * shortest + 0.5


def test_a_shut_door_stops_no_guard():
    script = field((1, 1), blind((13, 6)), doors=[{"name": "door", "rect": (11, 0, 0.2, 12)}])
    script.throw(8, 6)
    assert walked(listed(script, "detours")[0]) == pytest.approx(8, abs=0.01)
