"""Verdicts, against levels whose answer is known, and against searches and finer lattices."""

import math
from collections import Counter

import numpy as np
import pytest

from stealthlab.planner.proof.prove import prove, prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.reachability.lattice import COARSE, inner_lattice
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.styles import STYLES
from tests import scenes
from tests.proofs import contradictions
from tests.scenes import rect, room, sentry


def verdict(scene):
    proof, wrong = contradictions(scene)
    assert wrong == []
    summary = summarize_proof(proof)
    return summary["stealth"], summary["reason"], summary["blockers"]


POSSIBLE = ("possible", None, [])
SHORT = {"horizon": 12}


@pytest.mark.parametrize("first", [0, 20, 40])
def test_nothing_contradicts_the_proofs_of_random_levels(first):
    verdicts = Counter()
    for seed in range(first, first + 20):
        proof, wrong = contradictions(scenes.random_level(seed), searches=2)
        assert wrong == [], f"level {seed}"
        verdicts[proof.stealth] += 1
    assert verdicts["possible"] and verdicts["impossible"] and verdicts["undecided"] <= 1


def test_a_wall_is_told_from_a_horizon():
    assert verdict(room(walls=[rect(5, 0, 0.01, 6)])) == ("impossible", "walled_off", [])
    assert verdict(room(grid={"horizon": 2})) == ("impossible", "horizon", [])
    around = room(walls=[rect(5, 0, 0.2, 5)], start=(1, 1), goal=(9, 1), enemies=[sentry((9, 5), range=0.5)])
    assert verdict(around | {"grid": {"horizon": 2.6}}) == ("impossible", "horizon", [])
    assert verdict(around | {"grid": {"horizon": 3.6}}) == POSSIBLE


@pytest.mark.parametrize(("gap", "expected"), [(0.03, POSSIBLE), (-0.15, ("impossible", "watched", ["e1"]))])
def test_a_sliver_beside_a_sentrys_range_is_a_way_through(gap, expected):
    assert verdict(room(grid=SHORT, enemies=[sentry((5, 3), range=2.7 - gap)])) == expected


def test_a_doorway_that_only_just_fits_is_a_way_through():
    assert verdict(room(walls=[rect(5, 0, 0.3, 1.23), rect(5, 1.83, 0.3, 5)])) == POSSIBLE


@pytest.mark.parametrize("fov", [0, 3, 40])
@pytest.mark.parametrize("facing", [90, 77])
def test_a_tripwire_from_wall_to_wall_closes_the_way_however_thin(fov, facing):
    wire = {"at": (5, 0), "facing": facing, "fov": fov, "range": 7, "radius": 0, "alarm": True}
    assert verdict(room(grid=SHORT, enemies=[wire])) == ("impossible", "watched", ["e1"])
    assert verdict(room(grid=SHORT, enemies=[wire | {"range": 5}])) == POSSIBLE
    assert verdict(room(grid=SHORT, enemies=[wire], zones=[rect(3, 2, 4, 1, kind="cover")])) == POSSIBLE


def test_a_goal_that_is_watched_can_be_entered_between_two_looks():
    watcher = sentry((9, 3), range=0.7, radius=0)
    assert verdict(room(grid=SHORT, enemies=[watcher])) == POSSIBLE
    assert verdict(room(grid=SHORT, enemies=[watcher | {"range": 1.1}])) == ("impossible", "watched", ["e1"])


def test_a_start_in_sight_is_blamed_on_whoever_sees_it():
    enemies = [sentry((8, 1), range=1), sentry((2, 3), range=1, patrol=[{"to": (2, 6)}], loop=False)]
    assert verdict(room(grid=SHORT, enemies=enemies)) == ("impossible", "watched", ["e2"])
    assert prove(scenes.level_file(room(enemies=enemies)).level).starts_in_sight


def test_the_blockers_close_the_way_with_none_to_spare():
    fence = [sentry((5, y), range=1.4) for y in (1, 3, 5)]
    idle = [sentry((x, 0.5), range=1) for x in (2.5, 8)]
    scene = room(grid=SHORT, enemies=[idle[0], fence[0], fence[1], idle[1], fence[2]])
    assert verdict(scene) == ("impossible", "watched", ["e2", "e3", "e5"])
    for spared in fence:
        assert verdict(room(grid=SHORT, enemies=[post for post in fence if post != spared])) == POSSIBLE


def test_the_front_spreads_at_the_players_speed_and_stops_at_the_blocker():
    front = prove(scenes.level_file(room(grid=SHORT, enemies=[sentry((8, 3), range=3.5)])).level).front

    def furthest_x(squares):
        return front.corner[0] + (np.flatnonzero(squares.any(axis=0)).max() + 0.5) * front.cell

    assert furthest_x(front.at(0.5)) == pytest.approx(1 + 0.5 * 3.5, abs=front.cell)
    assert furthest_x(front.ever()) == pytest.approx(8 - math.sqrt(3.5**2 - 2.7**2), abs=3 * front.cell)


def test_the_witness_waits_for_a_guard_to_leave_and_no_longer():
    guard = sentry(
        (5, 3), range=3.2, speed=1000, loop=False, patrol=[{"wait": 8}, {"to": (5, 60)}], turn_speed=math.inf
    )
    witness = prove(scenes.level_file(room(enemies=[guard])).level).witness
    rest = (math.hypot(4 + math.sqrt(3.2**2 - 2.7**2), 2.7) - 0.5) / 3.5  # from where the sentry's range meets the edge
    assert 8 + (9 - 5 - 0.5) / 3.5 < witness.duration < 8 + rest + 0.3


def test_the_default_horizon_leaves_time_to_wait_for_several_gates_in_turn():
    blinking = [{"wait": 57}, {"face": 270}, {"wait": 3}, {"face": 90}]
    gate = {"facing": 90, "range": 7, "alarm": True, "turn_speed": math.inf, "patrol": blinking}
    gates = [gate | {"at": (x, 0), "offset": offset} for x, offset in ((10, 0), (20, 5), (30, 10), (40, 15))]
    proof = prove(scenes.level_file(room((50, 3), (1, 1), (49, 1), enemies=gates)).level, with_slack=False)
    assert proof.stealth == "possible" and proof.witness.duration > 220


def test_a_start_in_the_goal_takes_no_time():
    assert prove(scenes.level_file(room(goal=(1.2, 3))).level).witness.duration == 0


def test_a_stopped_proof_never_says_impossible():
    (stop := Stop()).set()
    assert prove(scenes.level_file(room(enemies=[sentry((8, 3), range=9)])).level, stop=stop).stealth == "undecided"


@pytest.mark.parametrize(
    "scene",
    [
        room((9000, 9000), (1, 1), (20, 1), grid={"cell": 10, "horizon": 30}, enemies=[sentry((10, 1), range=2)]),
        room(player={"speed": 0.01}, grid={"tick": 0.5}),
        room(player={"speed": 5000}, enemies=[sentry((5, 3), range=2)]),
        room(grid={"tick": 5, "horizon": 3}),
    ],
    ids=["vast", "slow", "fast", "one tick"],
)
def test_levels_at_the_limits_get_no_wrong_verdict(scene):
    assert verdict(scene)[0] != "impossible"


@pytest.mark.parametrize("see_through", [False, True])
def test_a_goal_is_not_reached_through_a_wall(see_through):
    scene = room(goal=(5.15, 3), walls=[rect(5, 0, 0.1, 6, see_through=see_through)])
    assert verdict(scene) == ("impossible", "walled_off", [])
    assert not len(scenes.run(scene).batch.playthroughs)


@pytest.mark.parametrize("style", STYLES)
def test_a_goal_behind_a_wall_is_reached_round_it(style):
    scene = room(goal=(5.15, 1), walls=[rect(5, 0, 0.1, 5)], enemies=[sentry((9, 5), range=0.5)])
    analysis = scenes.run(scene, style)
    assert len(analysis.batch.playthroughs) == 20 and scenes.faults(scene, analysis) == []
    assert verdict(scene) == POSSIBLE


def test_a_guard_on_the_way_round_to_a_goal_closes_it():
    scene = room(goal=(5.15, 1), walls=[rect(5, 0, 0.1, 5)], enemies=[sentry((5.05, 5.5), range=1)])
    assert verdict(scene) == ("impossible", "watched", ["e1"])


def test_the_witness_is_no_slower_than_an_unseen_playthrough_of_the_same_results():
    analysis = scenes.run(scenes.outpost(), "rusher", 300)
    (fastest,) = analysis.batch.playthroughs.fastest_unseen()
    proof = prove_analysed(analysis)
    assert proof.witness.duration <= min(fastest.duration, proof.slack.route.duration) + 1e-9


def test_a_doubt_is_placed_at_the_gap_and_blames_the_lattice_only_when_that_is_coarse():
    walls = [rect(6, 0, 0.5, 1), rect(6, 2, 0.5, 2), rect(6, 5, 0.5, 1000)]
    enemies = [sentry((6.25, 1.5), range=1), sentry((6.25, 4), range=0.725, name="narrow")]
    small = summarize_proof(prove(scenes.level_file(room(grid=SHORT, walls=walls, enemies=enemies)).level))["doubt"]
    assert (small["cause"], small["enemies"]) == ("narrow", ["narrow"]) and math.dist(small["at"], (6.25, 4.7)) < 0.6
    vast = room((300, 300), grid=SHORT, walls=walls, enemies=enemies)
    assert prove(scenes.level_file(vast).level).doubt.cause == "coarse"


def test_the_verdict_is_told_once_before_the_slack_and_no_lattice_is_built_twice(monkeypatch):
    built, told = [], []

    def build(occupancy, fineness):
        built.append(fineness)
        return inner_lattice(occupancy, fineness)

    for module in ("proof.prover", "search.reachable_sets"):
        monkeypatch.setattr(f"stealthlab.planner.{module}.inner_lattice", build)
    proof = prove(scenes.level_file(scenes.outpost()).level, on_verdict=told.append)
    assert [(early.stealth, early.slack) for early in told] == [("possible", None)]
    assert proof.slack and proof.witness.duration <= told[0].witness.duration
    assert COARSE in built and len(built) == len(set(built))
