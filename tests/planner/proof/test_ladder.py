"""The proof of a level with verbs: its two rungs, the bounds behind `impossible`, the fewest, and the slack."""

import json
import math
import tomllib

import pytest

import stealthlab
from stealthlab.planner.proof.horizon import horizon_needed, prover_of
from stealthlab.planner.proof.missions.disturbances import CLEAN
from stealthlab.planner.proof.prove import prove, prove_analysed
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.proof.verbs.scripts import Replayer, script_of
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.search.batch import Stop
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.check import check
from stealthlab.planner.studies.guards import rank_guards
from stealthlab.sandbox.wording import why_no_path
from stealthlab.sandbox.wording.proof import ladder_lines, order_rows, slack_line
from stealthlab.sandbox.wording.studies.checks import expected_cell, found_cell
from stealthlab.sandbox.wording.studies.guards import verdict_lines
from tests import missions, oracle, scenes, stealth_levels
from tests.benchmarks.ladders import audit
from tests.scenes import changed, rect, room
from tests.stealth_levels import TWINS

# Each reference level's verdict for a clean player, and the edit that makes stealth impossible.
REFERENCE_TWINS = {
    "glimpse": ("impossible", {"enemies.0.notice": [0.1, 0.3]}),
    "crouch": ("possible", {"enemies.0.sneak_range": 7}),
    "takedown": ("impossible", {"enemies.0.takedown": False}),
    "stone": ("impossible", {"player.stones": 0}),
    "body": ("impossible", {"enemies.1.facing": 90, "enemies.1.patrol": []}),
    "curious": ("impossible", {"enemies.0.curious": 1}),
}


def level_of(scene):
    return scenes.level_file(scene).level


def proof_of(scene, with_slack=False):
    return prove(level_of(scene), with_slack=with_slack)


def rungs_of(scene):
    return (proof := proof_of(scene)).stealth, proof.clean


def prover_for(scene):
    return prover_of(scenes.occupancy(scene), Stop())


def is_closed(scene, lattices=2):
    return prover_for(scene).is_closed_by(lattices)


def record_of(proof, run):
    return next(run.alone().as_records(proof.occupancy.level))


def hall(*enemies, length=16, **player):
    """Too narrow to get round anybody."""
    return room((length, 1.2), (1, 0.6), (length - 1, 0.6), player, enemies=list(enemies))


def lamp(x, **keys):
    """It senses 4 m of a hall, and nobody bumps into it."""
    return {"at": (x, 0.6), "fov": 360, "range": 2, "radius": 0, "alarm": True} | keys


@pytest.mark.parametrize("name", TWINS)
def test_each_verb_opens_a_way_that_its_twin_lacks(name):
    scene, twin, is_clean = TWINS[name]
    proof = proof_of(scene)
    assert (proof.stealth, proof.clean) == ("possible", "possible" if is_clean else "impossible")
    judge = oracle.Oracle(scene, proof.occupancy.world.horizon)
    for record in (record_of(proof, run) for run in (proof.witness, proof.fewest[0].run)):
        assert judge.faults(record) == [] and judge.is_unseen(record)
    assert judge.is_clean(record) == is_clean
    assert rungs_of(twin) == ("impossible", "impossible")


@pytest.mark.parametrize("name", REFERENCE_TWINS)
def test_the_reference_levels_and_their_twins(reference, name):
    scene, (clean, edit) = tomllib.loads((reference / f"missions/{name}.toml").read_text()), REFERENCE_TWINS[name]
    assert rungs_of(scene) == ("possible", clean)
    assert rungs_of(changed(scene, edit)) == ("impossible", "impossible")


@pytest.mark.parametrize("seed", [10, 18, 21])
def test_no_play_contradicts_the_proof_of_a_random_level(seed):
    counted, runs, wrong = audit(seed)
    assert wrong == [] and runs > 6 and "either undecided" not in counted


def test_without_verbs_the_rungs_are_one():
    for scene, verdict in ((room(), "possible"), (hall(lamp(8)), "impossible")):
        summary = summarize_proof(proof_of(scene, with_slack=True))
        assert summary["stealth"] == summary["clean"] == verdict and ladder_lines(summary) == []
        assert summary["clean_rung"].items() <= summary.items()
        assert summary["takedowns"] == summary["stones"] == (0 if verdict == "possible" else None)


def test_the_bound_on_a_meter_follows_its_arithmetic():
    """4 m at 3.5 m/s is 11 looks."""
    assert rungs_of(hall(lamp(8, notice=1.25))) == ("possible", "impossible")
    assert rungs_of(hall(lamp(8, notice=0.8))) == ("impossible", "impossible")


@pytest.mark.parametrize(("forget", "closed"), [(8, False), (math.inf, True)])
def test_a_meter_drains_between_two_crossings(forget, closed):
    """Each crossing fills over half of it."""
    scene = hall(lamp(8, notice=1.4, forget=forget)) | {"items": [{"name": "loot", "at": (15, 0.6)}]}
    assert is_closed(scene | {"goal": {"at": (1, 0.6), "needs": ["loot"]}}) == closed


@pytest.mark.parametrize("timer", [{}, {"lasts": 30}])
@pytest.mark.parametrize(("time", "stealth"), [(0.5, "possible"), (2.5, "impossible")])
def test_a_meter_fills_while_the_player_stands_at_a_use(time, stealth, timer):
    scene = hall(lamp(8, notice=3)) | {"items": [{"name": "safe", "at": (8, 0.6), "time": time} | timer]}
    assert proof_of(scene | {"goal": {"at": (15, 0.6), "needs": ["safe"]}}).stealth == stealth


def test_a_player_who_must_sneak_is_too_slow_for_a_time_limit():
    """12 m are within hearing: 3.4 s at a run, and 6.9 s at a sneak."""
    scene = hall(lamp(8, range=0, hearing=6))
    assert rungs_of(scene | {"grid": {"horizon": 9}}) == ("possible", "possible")
    assert rungs_of(scene | {"grid": {"horizon": 5}}) == ("impossible", "impossible")


@pytest.mark.parametrize(("keys", "closed"), [({}, False), ({"reacts": "turn"}, True), ({"speed": 0}, True)])
def test_a_guard_who_cannot_walk_still_fills_the_hall(keys, closed):
    assert is_closed(hall({"at": (8, 0.6), "facing": 180, "radius": 0.7} | keys, stones=1)) == closed


def test_a_guard_who_turns_to_a_stone_no_longer_closes_the_way():
    scene = changed(stealth_levels.counter(low=False), {"enemies.0.reacts": "turn", "player.stones": 1})
    assert rungs_of(scene) == ("possible", "impossible")


def test_a_guard_beyond_any_stone_or_grip_still_counts():
    guard = {"at": (14, 0.6), "facing": 180, "range": 10}
    assert is_closed(hall(guard, stones=3, takedown=1, throw_range=4, stone_noise=4))
    assert not is_closed(hall(guard, stones=3, takedown=1, throw_range=7, stone_noise=4))


@pytest.mark.parametrize(("x", "closed"), [(2, False), (15, True)])
def test_stones_count_only_if_they_can_be_fetched(x, closed):
    scene = hall({"at": (8, 0.6), "facing": 180}) | {"items": [{"name": "rubble", "at": (x, 0.6), "stones": 1}]}
    assert is_closed(scene) == closed


def test_a_guard_in_a_timed_door_is_not_hidden_by_it():
    scene = hall({"at": (8.1, 0.6), "radius": 0.7, "notice": 1})
    assert is_closed(scene | {"doors": [{"name": "door", "rect": (8, 0, 0.2, 1.2), "lasts": 5}]})


def test_loot_on_a_desk_is_in_reach():
    scene = room(walls=[rect(4, 2, 2, 2, low=True)], items=[{"name": "papers", "at": (4.1, 3)}])
    assert rungs_of(scene | {"goal": {"at": (9, 3), "needs": ["papers"]}}) == ("possible", "possible")


def test_a_mission_that_needs_a_noise_cannot_be_done_clean():
    bell = {"name": "bell", "at": (4, 3), "noise": {"at": (4, 3), "radius": 2}}
    proof = proof_of(room(items=[bell]) | {"goal": {"at": (9, 3), "needs": ["bell"]}})
    assert (proof.stealth, proof.clean, proof.clean_rung.reason) == ("possible", "impossible", "needs_trace")


def test_a_start_in_a_cone_is_unseen_but_not_clean():
    assert rungs_of(hall(lamp(2, notice=2))) == ("possible", "impossible")


def test_a_takedown_can_be_a_dead_end():
    scene = missions.corridor(enemies=[{"name": "guide", "at": (4, 2), "range": 1}])
    scene["player"] |= {"takedown": 1, "fights": False}
    proof = proof_of(scene | {"goal": scene["goal"] | {"needs": ["not guide"]}})
    assert [[step[:2] for step in end.steps] for end in proof.dead_ends.found] == [[("take_down", "guide")]]


def test_each_way_that_saves_a_takedown_or_a_stone_is_given():
    proof = proof_of(changed(stealth_levels.turned_back(), {"player.stones": 2, "player.stone_noise": 6}))
    assert [way[:2] for way in proof.fewest] == [(0, 1), (1, 0)] and proof.needed == ()


def test_the_camp_needs_a_lure_and_then_two_takedowns():
    summary = stealthlab.prove("camp").summary()
    assert (summary["stealth"], summary["clean"], summary["takedowns"], summary["stones"]) == (
        "possible",
        "impossible",
        2,
        1,
    )
    deeds = [what for _, _, what, _ in order_rows(summary) if what.startswith(("Throw", "Take"))]
    assert deeds == ["Throw a stone, which draws sergeant", "Take down sergeant", "Take down jailer"]
    assert "2 takedowns and 1 stone" in ladder_lines(summary)[1]
    assert summary["tight_places"][0]["window"] == pytest.approx(2 * summary["slack"], abs=0.3)


def blinking(notice):
    """A lamp that reaches the hall for 3 s in every 6, by turning at once."""
    rounds = [{"wait": 3}, {"face": 90}, {"wait": 3}, {"face": 270}]
    keys = {"at": (8, 0), "facing": 270, "fov": 179, "patrol": rounds, "turn_speed": math.inf, "notice": notice}
    return hall(lamp(8) | keys)


def test_the_slack_is_for_staying_unseen_and_grows_with_notice():
    """A clean player has 3 s less the 1 s of crossing. Half a second of notice adds about that at each end."""
    summary = summarize_proof(proof_of(blinking(0.5), with_slack=True))
    assert summary["slack_rung"] == "stealth" and 0.9 <= summary["clean_rung"]["slack"] <= 1.1
    assert 1.3 <= summary["slack"] <= 1.5 and summary["tight_places"][0]["enemy"] == "e1"
    assert "for staying unseen" in slack_line(summary) and "For staying clean: at least ±" in slack_line(summary)


def test_the_safest_route_is_unseen_all_through_its_slack():
    proof = proof_of(scene := stealth_levels.witness(), with_slack=True)
    judge, script = oracle.Oracle(scene, proof.occupancy.world.horizon), script_of(proof.occupancy, proof.slack.route)
    assert proof.slack.seconds > 2
    for shift in (-1, 1):
        shifted = script.copy()
        shifted["wait"][0] += shift * round(proof.slack.seconds / proof.occupancy.world.tick)
        record = record_of(proof, Replayer(proof.occupancy).played(shifted))
        assert judge.faults(record) == [] and judge.is_unseen(record) and shifted["wait"][0] > -1e-6


def test_a_lure_limits_the_slack_though_nobody_patrols():
    brief, long = (proof_of(changed(stealth_levels.lure(), {"enemies.0.linger": each}), True) for each in (1, 7))
    assert not (brief.slack.unwatched or long.slack.unwatched)
    assert long.slack.seconds - brief.slack.seconds == pytest.approx(3, abs=0.7)
    assert [(leg.until, leg.unwatched) for leg in long.slack.legs] == [("stone 1", True), ("goal", False)]


def test_a_player_who_is_late_follows_a_walking_victim():
    walker = {"at": (3, 0.6), "patrol": [{"to": (30, 0.6)}], "loop": False, "name": "walker"}
    scene = hall(walker, length=32, takedown=1) | {"goal": {"at": (1, 0.6), "needs": ["walker"]}}
    assert proof_of(scene, with_slack=True).slack.seconds >= 2


def test_a_known_way_is_clean_only_if_it_plays_clean(tmp_path):
    (path := tmp_path / "level.toml").write_text(scenes.toml_of(stealth_levels.searchlight()))
    analysis = stealthlab.analyze(path, searches=4, attempts=0, style="ghost")
    proof = prove_analysed(analysis, with_slack=False)
    assert proof.clean == "impossible" and proof.witness.duration <= analysis.playthroughs.durations.min()
    stealthlab.prove(path).save(tmp_path / "proof")
    assert json.loads((tmp_path / "proof/fewest.jsonl").read_text())["outcome"] == "goal"
    assert (tmp_path / "proof/clean.jsonl").read_text() == ""


@pytest.mark.parametrize(
    ("scene", "style", "verdict"),
    [
        (stealth_levels.lure(), "phantom", "always_seen"),
        (stealth_levels.lure(), "ghost", "solved"),
        (stealth_levels.turned_back(False), "assassin", "always_seen"),
    ],
)
def test_a_style_is_not_searched_where_its_own_rung_is_impossible(scene, style, verdict):
    summary = summarize(scenes.run(scene, style, searches=4))
    assert summary["verdict"] == verdict
    assert ("clean" in (why_no_path(summary) or "")) == (style == "phantom")


def test_the_horizon_holds_a_slow_sneak():
    scene = hall(lamp(8, range=0, hearing=7), sneak_speed=0.08)
    assert horizon_needed(prover_for(scene)) >= 14 / 0.08
    assert horizon_needed(prover := prover_for(stealth_levels.lure())) == prover.occupancy.world.horizon
    assert prover.by(CLEAN).is_closed_by(1)


def test_expectations_ask_for_each_rung():
    expect = {"stealth": "possible", "clean": "possible", "most_takedowns": 0, "most_stones": 0}
    (checked,) = check([level_of(stealth_levels.lure() | {"expect": expect})])
    assert [(expected_cell(each), found_cell(checked, each), each.passed) for each in checked.expectations] == [
        ("possible", "possible", True),
        ("possible", "impossible: watched by guard", False),
        ("at most 0", "0, the fewest found", True),
        ("at most 0", "1, the fewest found", False),
    ]


@pytest.mark.parametrize(("takedowns", "stones", "passed"), [(1, 0, True), (0, 1, True), (0, 0, False)])
def test_one_way_must_keep_to_both_limits(takedowns, stones, passed):
    scene = changed(stealth_levels.turned_back(), {"player.stones": 2, "player.stone_noise": 6})
    (checked,) = check([level_of(scene | {"expect": {"most_takedowns": takedowns, "most_stones": stones}})])
    assert checked.passed == passed


def test_a_guard_without_whom_it_can_be_done_clean_changes_the_verdict():
    ranking = rank_guards(level_of(stealth_levels.lure()), Settings(4, 1000, attempts=0))
    assert (ranking.removals[0].effect, ranking.removals[0].rungs) == ("verdict", ("clean",))
    assert verdict_lines(ranking)[-2:] == ["It cannot be done clean.", "A clean way is possible without guard."]
