"""The proof of a mission: its verdict, locks, dead ends and slack."""

import pytest

from stealthlab.planner.proof.horizon import prover_of
from stealthlab.planner.proof.missions import finishing
from stealthlab.planner.proof.missions.ways import delayed
from stealthlab.planner.proof.prove import prove
from stealthlab.planner.proof.slack import slack_along
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.studies.check import check
from stealthlab.sandbox.wording.proof import dead_end_lines, dead_ends_line, leg_rows, verdict_detail
from stealthlab.sandbox.wording.studies.checks import found_cell
from tests import missions, scenes
from tests.missions import corridor
from tests.proofs import mission_contradictions
from tests.scenes import rect, room


def proof_of(scene, **options):
    return prove(scenes.level_file(scene).level, **options)


def summary_of(scene, **options):
    return summarize_proof(proof_of(scene, **options))


def traps_in(summary):
    return [[f"{step['do']} {step['what']}" for step in end["steps"]] for end in summary["dead_ends"]]


def timed_gate(lasts, **tables):
    """The lever's reach ends 6 m before the far side of the gate, which is 1.7 s."""
    lever = {"name": "lever", "at": (3, 2), "lasts": lasts}
    return corridor(items=[lever], walls=[rect(9, 0, 0.25, 4, when=["not lever"])], **tables)


def chute():
    scene = missions.key_and_door() | {"walls": [rect(6, 0, 0.3, 4)]}
    return scene | {"passages": [{"name": "chute", "ends": [(5, 1), (7, 1)], "one_way": True}]}


def tripwire(**keys):
    return {"name": "beam", "at": (9, 0), "facing": 90, "fov": 0, "range": 5, "radius": 0, "alarm": True} | keys


@pytest.mark.parametrize(
    ("scene", "actions"), [(missions.key_and_door(), 2), (missions.heist(), 2), (missions.looped_camera(), 1)]
)
def test_a_witness_does_what_the_mission_needs(scene, actions):
    proof = proof_of(scene)
    assert proof.stealth == "possible" and proof.witness.is_unseen and len(proof.witness.actions) == actions
    assert len(proof.slack.legs) == actions + 1 and proof.dead_ends == ((), True)


@pytest.mark.parametrize(
    ("scene", "reason", "names"),
    [
        (missions.key_and_door(key_at=(12, 1)), "locked", ["card", "hatch"]),
        (missions.heist(vent=False), "locked", []),
        (timed_gate(1.5), "locked", []),
        (missions.looped_camera(lasts=1.2), "watched", ["camera"]),
        (missions.gunfight(), "watched", ["heavy"]),
    ],
)
def test_why_it_is_impossible(scene, reason, names):
    summary = summary_of(scene)
    assert (summary["stealth"], summary["reason"]) == ("impossible", reason)
    assert summary["out_of_reach"] + summary["blockers"] == names
    assert all(name in verdict_detail(summary) for name in names)


def test_a_timer_is_too_short_for_the_way_round_a_wall():
    walls = [rect(5, 0, 0.2, 8), rect(5.2, 3, 4.8, 0.2, when=["not lever"])]
    scene = room((10, 10), (1, 1), (8, 1), walls=walls, items=[{"name": "lever", "at": (4.5, 2), "lasts": 2}])
    assert summary_of(scene)["reason"] == "locked"


def test_a_door_that_needs_a_kill_is_not_locked():
    door = {"name": "hatch", "needs": ["warden"]} | rect(9, 0, 0.3, 4)
    summary = summary_of(corridor(doors=[door], enemies=[{"name": "warden", "at": (7, 1), "range": 1}]))
    assert (summary["reason"], summary["out_of_reach"]) == ("needs_sighting", ["hatch", "warden"])


def test_a_timer_lets_nobody_hop_a_beam():
    scene = corridor(items=[{"name": "lever", "at": (6, 2), "lasts": 3}], enemies=[tripwire()])
    scene["walls"] = [rect(12, 0, 0.3, 4, when=["not lever"])]
    assert summary_of(scene)["blockers"] == ["beam"]


def test_a_use_must_be_unseen_for_all_of_its_time():
    watcher = {
        "at": (12, 2),
        "range": 4,
        "fov": 120,
        "turn_speed": 97,
        "patrol": [{"face": 120}, {"face": 240}, {"face": 0}],
    }
    goal = {"at": (4, 2), "needs": ["safe"]}
    quick, slow = (
        corridor(items=[{"name": "safe", "at": (10, 2), "time": time}], enemies=[watcher]) | {"goal": goal}
        for time in (0.5, 4)
    )
    assert [proof_of(scene, with_slack=False).stealth for scene in (quick, slow)] == ["possible", "impossible"]


@pytest.mark.parametrize(
    "scene", [missions.key_and_door(), missions.heist(), missions.looped_camera(), timed_gate(2.4)]
)
def test_the_floods_alone_find_the_way_and_do_not_rule_it_out(scene):
    prover = prover_of(scenes.occupancy(scene), Stop())
    run, _ = prover.flooded(prover.inner_steps[0], prover.everyone)
    assert all(
        prover.outer_flood(step, prover.everyone).closed_until <= run.duration for step in prover.outer_steps[:2]
    )


def test_dropping_down_without_the_key_is_a_dead_end():
    summary = summary_of(chute())
    assert summary["stealth"] == "possible" and summary["dead_ends_exhaustive"]
    assert dead_end_lines(summary) == ["Go through chute. Out of reach: card, hatch."]


def test_a_timed_gate_can_shut_the_player_in():
    scene = timed_gate(9) | {"goal": {"at": (4, 2), "needs": ["loot"]}}
    scene["items"].append({"name": "loot", "at": (13, 2)})
    summary = summary_of(scene)
    assert summary["stealth"] == "possible" and traps_in(summary) == [["use lever", "outlast lever"]]


def test_an_alert_can_be_a_dead_end():
    scene = corridor(walls=[rect(12, 0, 0.3, 4, when=["alert"])], enemies=[tripwire(raises="alert", range=2, fov=60)])
    assert traps_in(summary_of(scene)) == [["be_seen beam"]]


@pytest.mark.parametrize("is_needed", [False, True])
def test_many_keys_and_much_loot_are_few_states(is_needed):
    keys = [{"name": f"key {i}", "at": (4 * i + 6, 1)} for i in range(8)]
    doors = [{"name": f"door {i}", "needs": [f"key {i}"]} | rect(4 * i + 8, 0, 0.3, 4) for i in range(8)]
    loot = [{"name": f"coin {i}", "at": (4 * (i % 8) + 5.5 + i // 8 * 0.5, 3)} for i in range(20)]
    passages = [{"name": "chute", "ends": [(38, 2), (42, 2)], "one_way": True}]
    scene = corridor(44, items=keys + loot, doors=doors, passages=passages, walls=[rect(40, 0, 0.3, 4)])
    scene["goal"]["needs"] = [item["name"] for item in loot] * is_needed
    summary = summary_of(scene, with_slack=False)
    assert summary["stealth"] == "possible" and summary["dead_ends_exhaustive"]
    assert [(len(steps), steps[-1]) for steps in traps_in(summary)] == [(17, "pass chute")] * is_needed


def test_past_the_limit_on_states_it_is_not_sure(monkeypatch):
    monkeypatch.setattr(finishing.Budget.__init__, "__defaults__", (1,))
    summary = summary_of(chute(), with_slack=False)
    assert not summary["dead_ends_exhaustive"] and "not sure" in dead_ends_line(summary)
    assert all(cause in dead_ends_line(summary) for cause in ("timer", "enemy", "body", "states"))


def test_the_slack_of_each_leg():
    """The beam is on for 2 s in every 6, so a leg across it has nearly ±2 s."""
    blinks = [{"wait": 2}, {"face": 270}, {"wait": 4}, {"face": 90}]
    scene = missions.key_and_door()
    scene["enemies"] = [tripwire(at=(12, 0), fov=10, turn_speed=float("inf"), patrol=blinks)]
    proof = proof_of(scene)
    summary, (*free, across) = summarize_proof(proof), proof.slack.legs
    assert all(leg.unwatched for leg in free) and 1.6 <= proof.slack.seconds <= across.seconds <= 2
    assert not summary["slack_exhaustive"] and leg_rows(summary)[-1][2].startswith("at least ±")
    assert slack_along(proof.occupancy, proof.slack.route) == pytest.approx(proof.slack.seconds)
    for ticks in (-round(10 * proof.slack.seconds), round(10 * proof.slack.seconds)):
        moved = delayed(proof.occupancy, proof.slack.route, ticks)
        assert moved.duration == pytest.approx(proof.slack.route.duration + ticks / 10)


def test_check_fails_on_a_dead_end_or_a_lock():
    some = missions.key_and_door(), chute(), missions.heist(vent=False)
    checks = check([scenes.level_file(scene | {"expect": {"no_dead_end": True}}).level for scene in some])
    assert [checked.passed for checked in checks] == [True, False, False]
    assert "Go through chute" in found_cell(checks[1], checks[1].expectations[0])


@pytest.mark.parametrize("seed", range(16))
def test_nothing_contradicts_the_proof_of_a_random_mission(seed):
    assert mission_contradictions(missions.guarded_mission(seed))[1] == []


def manhunt(one_way=True, **target):
    """The goal lies beyond a wall, and counts only once the target has fallen."""
    drop = {"name": "drop", "ends": [(2, 1), (12, 1)], "one_way": one_way}
    enemy = {"name": "target", "at": (7, 5), "range": 2, "health": 10} | target
    scene = room((20, 6), (1, 3), walls=[rect(10, 0, 0.5, 6)], passages=[drop], enemies=[enemy])
    return scene | {"goal": {"at": (18, 3), "needs": ["target"]}}


def test_an_enemy_that_the_goal_needs_must_be_in_reach_and_beatable():
    assert traps_in(summary_of(manhunt())) == [["pass drop"]]
    sealed = manhunt(at=(17, 3)) | {"passages": [], "goal": {"at": (8, 1), "needs": ["target"]}}
    assert proof_of(sealed).reason == "locked"
    assert proof_of(manhunt(one_way=False, health=9000, attack=200)).dead_ends == ((), False)


def test_what_can_still_be_fetched_in_time_makes_no_dead_end():
    items = [
        {"name": "terminal", "at": (2, 1), "lasts": 30, "needs": ["not jewel"]},
        {"name": "jewel", "at": (4, 1), "needs": ["terminal"]},
        {"name": "papers", "at": (5, 1)},
    ]
    scene = room((20, 6), (1, 3), items=items, walls=[rect(10, 0, 0.5, 6, when=["not terminal"])])
    traps = traps_in(summary_of(scene | {"goal": {"at": (18, 3), "needs": ["jewel", "papers"]}}))
    assert traps and all(steps[-1] == "outlast terminal" for steps in traps)
