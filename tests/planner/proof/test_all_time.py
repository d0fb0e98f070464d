"""With no horizon in the file, "impossible" holds for all time, and the chosen horizon holds the way that is found."""

import math
from collections import Counter

import pytest

from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.check import check
from stealthlab.planner.studies.compare import compare
from stealthlab.planner.studies.guards import rank_guards
from tests import scenes
from tests.proofs import contradictions
from tests.scenes import rect, room, sentry
from tests.variants import level


def gate(shut, open_for, x=8, **keys):
    steps = [{"wait": shut}, {"face": 270}, {"wait": open_for}, {"face": 90}]
    return {"at": (x, 0), "facing": 90, "alarm": True, "turn_speed": math.inf, "patrol": steps, **keys}


def hall(*enemies, **tables):
    return room((16, 2), (1, 1), (15, 1), enemies=enemies, **tables)


def detour(*enemies, grid=(), **tables):
    """A camera shuts the near door, and the other is 70 m away."""
    door = {"name": "door", "at": (5, 0), "facing": 90, "alarm": True}
    walls, tables["grid"] = [rect(4.5, 2, 1, 70)], {"tick": 0.3, **dict(grid)}
    return room((10, 74), (1, 1), (9, 1), {"speed": 1}, walls=walls, enemies=[door, *enemies], **tables)


def walker(y, far=(11.3137, 0.1), **keys):
    """Fills a lane of 2 m, on a lap that is never in step with the ticks."""
    return {"at": (5, y), "radius": 1.2, "patrol": [{"to": (far[0], y + far[1])}, {"to": (5, y)}], **keys}


def proven(scene):
    proof, wrong = contradictions(scene)
    assert wrong == []
    return proof


@pytest.mark.parametrize("make", [scenes.patient_level, scenes.endless_level])
def test_nothing_contradicts_the_proofs_of_random_levels(make):
    verdicts = Counter(proven(make(seed)).stealth for seed in range(12))
    assert verdicts["possible"] and verdicts["impossible"] and verdicts["undecided"] <= 2


def test_a_long_detour_is_a_way():
    walk = math.hypot(3.5, 71) * 2 + 1 - 0.5
    assert proven(detour()).witness.duration == pytest.approx(walk, rel=0.02)


def test_a_blind_guard_changes_no_verdict():
    blind = {"at": (2, 30), "range": 0, "radius": 0, "patrol": [{"wait": 200}, {"face": 90}]}
    assert prove(level(detour(blind)), with_slack=False).stealth == "possible"


def test_two_patrols_that_line_up_late_leave_a_way():
    opens = next(t for t in range(1000) if t % 23 >= 21 and t % 25 >= 23)
    assert opens > 200
    assert opens < proven(hall(gate(21, 2), gate(23, 2))).witness.duration < opens + 3


@pytest.mark.parametrize("style", ["ghost", "explorer", "rusher"])
def test_the_searches_get_the_horizon_that_holds_the_way(style):
    scene = hall(gate(21, 2), gate(23, 2))
    analysis = scenes.run(scene, style, 4, 25_000)
    assert analysis.occupancy.world.horizon == prove(level(scene), with_slack=False).occupancy.world.horizon
    assert style == "explorer" or len(analysis.batch.playthroughs) == 4
    assert scenes.faults(scene, analysis) == []


@pytest.mark.parametrize(
    ("scene", "blockers"),
    [
        (hall(gate(9, 1, offset=5), gate(18, 2)), (0, 1)),
        (hall(sentry((8, 1), range=2, patrol=[{"face": 77.7}, {"wait": math.pi}, {"face": 0}])), (0,)),
        (hall(walker(1)), (0,)),
        (room((16, 5), (1, 1), (15, 1), walls=[rect(3, 2, 10, 1)], enemies=[walker(1), walker(4, speed=0.77)]), (0, 1)),
        (hall(gate(5, 0, fov=0, patrol=[]), walker(1, radius=0, range=0)), (0,)),
    ],
    ids=["gates in step", "always watched", "a lap out of step", "unrelated laps in two lanes", "tripwire"],
)
def test_what_never_opens_is_impossible(scene, blockers):
    proof = proven(scene)
    assert (proof.stealth, proof.reason, proof.blockers) == ("impossible", "watched", blockers)


def test_gates_that_drift_into_line_after_the_limit_are_undecided():
    scene = hall(gate(9, 1, offset=5), gate(9.001, 1))
    summary = summarize_proof(prove(level(scene)))
    assert (summary["stealth"], summary["doubt"]["cause"]) == ("undecided", "late")
    assert summary["doubt"]["closed_until"] == pytest.approx(1800, abs=1)
    assert summary["doubt"]["enemies"] == ["e1", "e2"] and 6 < summary["doubt"]["at"][0] < 8.5


def test_a_gap_that_only_some_laps_show_to_the_ticks_is_not_ruled_out():
    """The beam is away for less than a tick, and the first tick to fall in that time comes after an hour."""
    beam = gate(6.92, 0.06, fov=0, radius=0)
    beam["patrol"] = [*beam["patrol"], {"wait": 0.01997}]
    assert prove(level(hall(beam)), with_slack=False).stealth != "impossible"


def test_a_horizon_in_the_file_is_a_time_limit():
    assert proven(detour(grid={"horizon": 100})).stealth == "impossible"
    limited, free = compare([level(detour(grid={"horizon": 100})), level(detour())], Settings(2, 50, attempts=0)).sides
    assert (limited.proof["stealth"], limited.searched.summary["grid"]["horizon"]) == ("impossible", 100)
    assert free.proof["stealth"] == "possible" and free.searched.summary["grid"]["horizon"] > free.proof["fastest"]


def test_check_and_guards_see_the_long_way():
    (checked,) = check([level(detour(expect={"stealth": "impossible"}))])
    assert not checked.passed
    doors = [{"name": "far", "at": (5, 74), "facing": 270, "alarm": True}]
    ranking = rank_guards(level(detour(*doors)), Settings(2, 50, attempts=0))
    assert ranking.stealth == "impossible" and [one.stealth for one in ranking.removals] == ["possible"] * 2
    assert ranking.grid.horizon > 150


def test_a_narrow_detour_is_found_though_the_near_door_is_all_but_open():
    near = sentry((5, 0), range=0.725)
    walls = [rect(4.75, 1, 0.5, 200), rect(4.75, 201.604, 0.5, 9)]
    proof = prove(level(room((10, 204), (1, 0.5), (9, 0.5), walls=walls, enemies=[near])), with_slack=False)
    assert proof.stealth == "possible" and proof.witness.duration > 110
