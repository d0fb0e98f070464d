"""Results of a level with verbs: risk, the summary, legs, and the files."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.play.meters import meters_of
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.engine.rules.events import Event
from stealthlab.planner.results.analysis import played_by_hand
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.results.legs import Legs, in_actions
from stealthlab.planner.results.risk import dangers_of, risks_of
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.routes.routes import routes_of, summarize_routes
from stealthlab.sandbox.wording import playthrough_line
from stealthlab.sandbox.wording.routes import route_description
from stealthlab.sandbox.wording.verb_figures import enemy_tables, verb_rows
from tests import scenes, stealth_levels
from tests.benchmarks.verbs import played
from tests.scenes import rect, room
from tests.script import Script

GUARD = {"at": (2, 5), "range": 4, "fov": 90}  # its cone ends at (6, 5)


def standing(place, guard, **tables):
    return Script(room((12, 10), place, (11, 9), {"takedown": 1, "stones": 1}, enemies=[GUARD | guard], **tables))


def risk(script):
    return risks_of(script.occupancy, script.run.alone())[0]


@pytest.mark.parametrize(
    ("x", "guard", "tables", "seconds"),
    [
        (7, {}, {}, 5),
        (7, {"sneak_range": 3.5}, {}, 2.5),
        (7, {"hearing": 9}, {}, 5),
        (7, {}, {"walls": [rect(6.5, 4, 0.1, 2, low=True)]}, 0),
        (7, {"notice": 1}, {}, 5),
        (7, {"notice": 4}, {}, 5 / 4),
        (5, {"notice": 20}, {}, 10 * (1 / 20 + 5.05 / 20)),  # the meter's mean is that after 5.05 s
    ],
)
def test_the_risk_of_standing_for_100_ticks(x, guard, tables, seconds):
    script = standing((x, 5), guard, **tables)
    script.wait(9.9)
    assert risk(script) == pytest.approx(seconds, abs=1e-3)


def test_running_near_the_edge_of_earshot_is_a_risk_through_any_wall():
    script = standing((7, 5), {"hearing": 4}, walls=[rect(3, 0, 0.2, 10)])
    for y in (5.2, 5) * 5:
        script.go(7, y)
    assert risk(script) == pytest.approx(0.5, abs=0.005)


def test_a_guard_who_is_taken_down_is_no_risk():
    script = standing((1.2, 5), {})
    script.take_down(), script.wait(5)
    assert risk(script) == pytest.approx(0.1 * (1 - 0.4 / 2))


def test_a_guard_who_has_turned_to_a_stone_is_no_risk_until_it_turns_back():
    script = standing((7, 5), {"reacts": "turn", "turn_speed": math.inf, "linger": 4})
    script.throw(0.5, 5), script.wait(9.4)
    assert risk(script) == pytest.approx(0.5 * (10 - 3.9), abs=1e-3)


def test_a_guard_who_is_late_is_a_risk_that_much_later():
    rounds = {"patrol": [{"wait": 2}, {"face": 0}], "loop": False, "facing": 180, "turn_speed": math.inf}
    script = standing((7, 5), rounds | {"reacts": "turn", "linger": 3})
    script.throw(0.5, 5), script.wait(9.4)
    assert risk(script) == pytest.approx(0.5 * (10 - 2 - 3), abs=1e-3)


def test_verbs_that_nobody_uses_change_no_risk():
    plain = scenes.run(scenes.outpost(), searches=10)
    armed = scenes.occupancy(scenes.outpost() | {"player": {"start": (1, 4), "takedown": 1}})
    assert plain.risks.sum() > 5 and risks_of(armed, plain.batch.playthroughs) == pytest.approx(plain.risks, abs=0.002)


@pytest.mark.parametrize("seed", range(6))
def test_the_highest_meter_is_the_replays(seed):
    script = played(seed)
    highest = dangers_of(script.occupancy, Playthroughs.joined([script.run.alone()] * 2)).highest_meters
    assert highest == pytest.approx([meters_of(script.occupancy, script.run).values.max()] * 2, abs=1e-3)


@pytest.fixture(scope="module")
def eventful():
    """It is glimpsed, takes the clerk down, has the body found, throws a stone, and finishes."""
    enemies = [
        {"name": "clerk", "at": (5, 5)},
        {"name": "porter", "at": (5, 9), "facing": 270, "fov": 2, "finds_bodies": True, "reacts": "turn"},
        {"name": "lookout", "at": (1, 1), "facing": 90, "fov": 2, "notice": 2, "takedown": False},
    ]
    script = Script(room((12, 10), (1, 5), (4.3, 1), {"takedown": 1, "stones": 1}, enemies=enemies))
    script.wait(0.4), script.go(4.3, 5), script.take_down(), script.wait(3), script.throw(2, 2), script.go(4.3, 1)
    return script


def test_the_summary_counts_each_verb_and_a_found_body_is_not_unseen(eventful):
    summary = summarize(played_by_hand(eventful.occupancy, eventful.run))
    assert summary["never_seen"]["share"] == 0 and summary["kills"] == {"0": 1}
    assert verb_rows(summary["verbs"])[1:] == [
        ["Finish clean", "0%"],
        ["Take somebody down", "100%"],
        ["Throw a stone", "100%"],
        ["Are glimpsed", "100%"],
        ["Have a body found", "100%"],
        ["Median highest meter, if unseen", "–"],
    ]
    assert enemy_tables(summary["verbs"]) == [
        [
            ["In the ways found", "Glimpses", "Investigates", "Is taken down", "Finds a body"],
            ["clerk", "0%", "0%", "100%", "0%"],
            ["porter", "0%", "100%", "0%", "100%"],
            ["lookout", "100%", "100%", "0%", "0%"],
        ]
    ]
    assert playthrough_line(eventful.run).endswith(
        "with 1 body found, 1 glimpse, 1 takedown, 1 stone, 0 kills and 0 packs."
    )


def test_the_summary_gives_the_near_misses_and_leaves_out_what_the_level_lacks():
    script = standing((5, 5), {"notice": 2, "takedown": False})
    script.wait(0.7), script.step((6.05, 5), 3), script.go(11, 9)
    verbs = summarize(played_by_hand(script.occupancy, script.run))["verbs"]["searches"]
    assert verbs["highest_meter"]["max"] == 0.5 and verbs["takedowns"] is verbs["bodies_found"] is None
    assert playthrough_line(script.run).endswith("never seen, with 1 glimpse.")
    assert summarize(scenes.run(room(), searches=1))["verbs"] is None


def test_a_takedown_ends_a_leg_and_is_no_waiting(eventful):
    runs = eventful.run.alone()
    legs = Legs(eventful.level, runs)
    assert legs.names == ["takedown of clerk", "takedown of porter", "goal"]
    assert legs.at(np.zeros(2, int), np.array([2.3, 2.5])).tolist() == [0, 2]
    assert np.diff(runs.points["time"])[in_actions(runs)[:-1]].sum() == pytest.approx(1.5)


def test_a_mission_lists_only_the_takedowns_that_were_made():
    scene = stealth_levels.witness()
    scene["enemies"].append({"name": "bystander", "at": (1, 0.5), "facing": 270})
    steps = summarize(scenes.run(scene, "ghost", searches=3))["mission"]["steps"]
    assert [(step["name"], step["kind"]) for step in steps] == [("takedown of guard", "takedown"), ("goal", "goal")]


def test_a_route_says_whom_it_takes_down_and_that_is_no_bypass():
    corridor = room((40, 1.2), (19.2, 0.6), (39, 0.6), {"takedown": 0}, enemies=[{"at": (20, 0.6)}])
    analysis = scenes.run(corridor, "ghost", searches=6)
    (route,) = summarize_routes(routes_of(analysis))["routes"]
    assert route["risk"]["min"] <= 0.25 and not route["free_bypass"]
    assert route_description(route).endswith("They take down e1 (100%). None is clean.")


@pytest.fixture
def saved(eventful, tmp_path):
    save_results(tmp_path, scenes.level_file(eventful.scene), played_by_hand(eventful.occupancy, eventful.run))
    return tmp_path


def test_results_with_every_verb_save_and_load_whole(eventful, saved):
    _, opened = load_results(saved)
    before, after = (
        np.sort(run.events, order=["kind", "subject", "end", "amount"])
        for run in (eventful.run, opened.batch.playthroughs[0])
    )
    assert {Event.GLIMPSE, Event.TAKEDOWN, Event.FIND, Event.THROW, Event.NOISE, Event.DETOUR} <= {*before["kind"]}
    assert np.allclose(before.tolist(), after.tolist(), atol=1e-6)
    assert json.loads(json.dumps(summarize(opened))) == json.loads((saved / "summary.json").read_bytes())


def test_searches_with_detours_give_the_same_summary_when_reopened(tmp_path):
    scene = stealth_levels.bait()
    analysis = replace(scenes.run(scene, searches=8), grid_seconds=0.0, search_seconds=0.0)
    save_results(tmp_path, scenes.level_file(scene), analysis)
    opened = load_results(tmp_path)[1]
    assert scenes.records(opened) == scenes.records(analysis) and opened.risks.tolist() == analysis.risks.tolist()
    assert summarize(opened)["verbs"] == summarize(analysis)["verbs"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda detour: [detour | {"points": []}],
        lambda detour: [detour | {"points": detour["points"][::-1]}],
        lambda detour: [detour | {"points": [*detour["points"], [1e300, 0, 0, 0]]}],
        lambda detour: [detour, detour],
    ],
)
def test_a_spoilt_detour_is_refused(saved, spoil):
    record = json.loads((path := saved / "playthroughs.jsonl").read_bytes())
    path.write_text(json.dumps(record | {"detours": spoil(record["detours"][0])}))
    with pytest.raises(InputError, match=r"playthroughs\.jsonl: .*line 1 is not a playthrough"):
        load_results(saved)
