"""Results on missions, against playthroughs that are written out by hand."""

from dataclasses import replace

import numpy as np
import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.play.playthrough import Playthroughs
from stealthlab.planner.players.attempts import Attempts
from stealthlab.planner.players.player import NOTE
from stealthlab.planner.results.files import load_results, save_results
from stealthlab.planner.results.heat import AttemptHeat, AttemptMaps, Heat, HeatMaps
from stealthlab.planner.results.legs import leg_names, legs_in
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.measures import CoarseGrid
from tests import missions, scenes


def runs_of(level, *records):
    return Playthroughs.from_records(records, level)


def record(points, *actions, outcome="goal", **keys):
    return {
        "search": 0,
        "outcome": outcome,
        "points": [[*point, 100] for point in points],
        "fights": [],
        "pickups": [],
        "actions": [dict(zip(("do", "what", "start", "end"), action, strict=True)) for action in actions],
    } | keys


HEIST = scenes.level_file(missions.heist()).level
WAY = [(0, 4, 3), (4, 15, 3), (5, 15, 3), (6, 13, 1), (8, 13, 1), (11, 2, 1), (12, 4, 2)]
LOOT, DUCT = ("use", "loot", 4, 5), ("pass", "duct", 8, 11)
WHOLE = record(WAY, LOOT, DUCT)
STOPS_LATE, STOPS_EARLY = record(WAY[:4], LOOT, outcome="gave_up"), record(WAY[:2], outcome="gave_up")


def test_legs_are_in_their_usual_order():
    assert legs_in(HEIST, runs_of(HEIST, STOPS_LATE, WHOLE)) == ["loot", "duct", "goal"]
    assert legs_in(HEIST, runs_of(HEIST, STOPS_EARLY)) == ["goal"]


def test_a_thing_may_be_called_goal():
    level = scenes.level_file(missions.corridor(items=[{"name": "goal", "at": (2, 2)}])).level
    assert leg_names(level) == ["goal", "the goal"]


def test_a_failure_counts_in_the_leg_that_others_took_next():
    maps = AttemptMaps(HEIST, runs_of(HEIST, WHOLE, STOPS_LATE, STOPS_EARLY, STOPS_EARLY))
    assert [maps.counts(AttemptHeat.ENDED, leg=leg).sum() for leg in ("loot", "duct", "goal")] == [2, 1, 0]
    assert [maps.counts(AttemptHeat.MOVEMENT, leg=leg)[12, 32] for leg in ("loot", "duct", "goal")] == [4, 0, 0]
    with pytest.raises(InputError, match="loot, duct, goal"):
        maps.counts(AttemptHeat.MOVEMENT, leg="lot")


def test_a_passage_is_nowhere_and_a_use_is_not_waiting():
    runs = runs_of(HEIST, WHOLE)
    maps, squares = AttemptMaps(HEIST, runs), CoarseGrid.of(HEIST)
    assert not maps.counts(AttemptHeat.MOVEMENT)[:8, 20:48].any()
    assert not squares.crossed(runs).toarray().reshape(squares.shape)[:4, 10:24].any()
    assert maps.counts(AttemptHeat.WAITING).sum() == maps.counts(AttemptHeat.WAITING)[4, 52] == 2


def test_the_legs_share_out_all_the_time_outside_passages():
    analysis = scenes.run(missions.heist(), searches=6)
    maps, runs = HeatMaps(analysis), analysis.batch.playthroughs
    assert len(runs) == 6 and analysis.legs == ["loot", "duct", "goal"]
    assert maps.counts(Heat.TIME_SPENT).sum() == pytest.approx(runs.durations.sum() - 6 * 3)
    assert np.allclose(
        sum(maps.counts(Heat.TIME_SPENT, leg=leg) for leg in analysis.legs), maps.counts(Heat.TIME_SPENT)
    )


def test_the_summary_says_how_far_failures_got():
    searched = scenes.run(missions.heist() | {"items": [*missions.heist()["items"], {"name": "coin", "at": (1, 3)}]})
    runs = runs_of(searched.level, WHOLE, STOPS_LATE, STOPS_EARLY, STOPS_EARLY)
    notes = np.array([(-1, 0, 0, False, False)] * 4, NOTE)
    mission = summarize(replace(searched, attempts=Attempts(0.5, runs, notes)))["mission"]
    steps = {
        step["name"]: (
            step["optional"],
            step["attempts"]["share"],
            step["then_failed"]["share"],
            step["then_failed"]["at"],
        )
        for step in mission["steps"]
    }
    assert (mission["failed_first"]["share"], mission["failed_first"]["at"]) == (0.5, [15, 3])
    assert steps == {
        "loot": (False, 0.5, 0.25, [13, 1]),
        "coin": (True, 0, 0, None),
        "duct": (False, 0.25, 0, None),
        "goal": (False, 0.25, 0, None),
    }


GUARD = {"name": "guard", "at": (8, 2), "range": 4, "fov": 90}  # its cone ends at (12, 2)
SWITCH = {"name": "switch", "at": (13, 2), "lasts": 2}
TWICE = ("use", "switch", 1, 1.1), ("use", "switch", 5, 5.1)


@pytest.mark.parametrize(
    ("tables", "risk"),
    [
        ({"items": [SWITCH], "enemies": [GUARD]}, 5),
        ({"items": [SWITCH], "enemies": [GUARD | {"when": ["not switch"]}]}, 3),
        ({"items": [SWITCH], "enemies": [GUARD | {"when": ["switch"]}]}, 2),
        ({"doors": [scenes.rect(12.5, 0, 0.1, 4, name="switch", lasts=2)], "enemies": [GUARD]}, 2),
    ],
)
def test_risk_follows_the_facts(tables, risk):
    """Of standing 1 m from the cone for 10 s, in 4 of which the fact holds."""
    occupancy = scenes.occupancy(missions.corridor(**tables))
    runs = runs_of(occupancy.level, *[record([(t, 13, 2) for t in (0, 1, 1.1, 5, 5.1, 9.9)], *TWICE)] * 2)
    assert risks_of(occupancy, runs) == pytest.approx([risk, risk])


def test_a_passage_has_no_risk_until_its_end():
    vent = {"name": "vent", "ends": [(1, 2), (13, 2)], "time": 1}
    occupancy = scenes.occupancy(missions.corridor(passages=[vent], enemies=[GUARD]))
    runs = runs_of(occupancy.level, record([(0, 1, 2), (1, 13, 2), (1.9, 13, 2)], ("pass", "vent", 0, 1)))
    assert risks_of(occupancy, runs) == pytest.approx([0.5])


def test_exposure_is_of_the_level_as_it_stands():
    door = scenes.rect(10, 0, 0.2, 4, name="hatch")
    analysis = scenes.run(missions.corridor(doors=[door], enemies=[GUARD | {"health": 1}]), searches=3)
    maps = HeatMaps(analysis)
    assert (maps.counts(Heat.EXPOSURE)[8, [36, 44]] == (1, 0)).all()
    assert (maps.counts(Heat.EXPOSURE, leg="goal")[8, [36, 44]] == (1, 1)).all()


def alerted():
    camera = scenes.sentry((10, 2), name="=camera", range=2.5, alarm=True, raises="alert")
    scene = missions.heist()
    return scene | {"enemies": [camera, {"name": "guard", "at": (1, 3.5), "range": 1, "when": ["alert"]}]}


def test_alerts_count_as_being_seen_and_results_reopen_whole(tmp_path):
    level_file = scenes.level_file(alerted())
    analysis = analyze(level_file.level, Settings(searches=6, attempts=6), with_curve=False)
    summary, (alerts,) = summarize(analysis), summarize(analysis)["mission"]["alerts"]
    assert (summary["successes"], summary["never_seen"]["count"], alerts["searches"]["count"]) == (6, 0, 6)
    assert HeatMaps(analysis).counts(Heat.COMBAT, leg="loot").sum() == 6
    assert alerts["attempts"]["count"] == summary["attempts"]["enemies"][0]["spots_first"]["count"] > 0

    save_results(tmp_path, level_file, analysis)
    _, opened = load_results(tmp_path)
    assert summarize(opened) == summary
    for leg in (None, *analysis.legs):
        for kind in Heat:
            assert np.allclose(*(HeatMaps(one).counts(kind, leg=leg) for one in (analysis, opened)))
        for kind in AttemptHeat:
            maps = (AttemptMaps(one.level, one.attempts.playthroughs) for one in (analysis, opened))
            assert np.allclose(*(each.counts(kind, leg=leg) for each in maps))
