from concurrent.futures import CancelledError
from dataclasses import replace

import pytest

from stealthlab.planner.proof.prove import prove
from stealthlab.planner.studies import trials
from stealthlab.planner.studies.guards import rank_guards, summarize_ranking
from stealthlab.planner.studies.slack import slack_gain
from stealthlab.planner.studies.trials import RunOptions
from tests import scenes, variants
from tests.variants import FEW, PLAYED, blinker, fork, level, north, prisoner, south


def test_a_guard_or_pack_sealed_in_a_room_changes_nothing():
    pacing = prisoner() | {"patrol": [{"wait": 100}, {"face": 90}]}  # the horizon is longer for it
    ranking = rank_guards(level(fork(pacing, north(), health_packs=[{"at": (12.2, 9.2)}])), FEW)
    summary = summarize_ranking(ranking)
    assert summary["changes_nothing"] == ["prisoner", "pack 0"] and summary["grid"]["horizon"] > 200
    assert [removal.name for removal in ranking.removals] == ["north", "prisoner", "pack 0"]
    assert summary["ranking"][0]["difference"]["figures"]["never_seen"]["after"] == 1


def test_every_verdict_is_what_a_proof_of_that_removal_gives():
    """The twins close the south way, so that neither matters alone. Only blockers get proofs of their own."""
    enemies = [prisoner(), south(), south(name="twin"), north()]
    ranking = rank_guards(level(fork(*enemies)), FEW)
    assert ranking.stealth == "impossible" and (ranking.removals[0].name, ranking.removals[0].effect) == (
        "north",
        "verdict",
    )
    for removal in ranking.removals:
        rest = [enemy for enemy in enemies if enemy["name"] != removal.name]
        assert removal.stealth == prove(level(fork(*rest)), with_slack=False).stealth


def test_a_removal_is_the_level_written_without_it():
    scene = scenes.outpost()
    (removal,) = (one for one in rank_guards(level(scene), FEW, with_proof=False).removals if one.name == "turner")
    del scene["enemies"][1]
    runs = scenes.run(scene, searches=FEW.searches, samples=FEW.samples).batch.playthroughs
    assert removal.difference.figures["completion_time"].after == pytest.approx(runs.last_points["time"].mean())


def test_one_ranking_by_the_attempts_serves_every_style_and_needs_no_searches(monkeypatch):
    monkeypatch.delattr(trials, "analyze")
    scene = scenes.room(enemies=[scenes.sentry((9, 5.5), name="aside", range=0.3), blinker(0.6)])
    first, second = (
        summarize_ranking(rank_guards(level(scene), replace(PLAYED, style=style))) for style in ("explorer", "ghost")
    )
    best = first["ranking"][0]
    assert first["ranking"] == second["ranking"] and first["searches"] == 0 and best["name"] == "blinker"
    assert "unseen" in best["attempts_difference"]["beyond_noise"] and best["slack_gain"] == "inf"


def test_a_slack_is_measured_only_where_it_could_grow():
    packs = [{"at": (2, 5)}]
    limited = rank_guards(level(scenes.room(enemies=[blinker()], health_packs=packs)), replace(PLAYED, attempts=2))
    assert [(one.effect, one.slack_gain, bool(one.proof)) for one in limited.removals] == [
        ("change", float("inf"), True),
        ("nothing", 0, False),
    ]
    assert [one.proof for one in rank_guards(level(fork(north())), PLAYED).removals] == [None]


def test_a_lower_bound_on_the_slack_is_never_taken_as_exact():
    def proof(slack, exact):
        return {"slack": slack, "slack_exhaustive": exact, "unwatched": False, "grid": {"tick": 0.1}}

    assert slack_gain(proof(1, True), proof(3, False)) == 2
    assert slack_gain(proof(1, False), proof(3, True)) == slack_gain(proof(1, True), proof(1.1, True)) == 0


def test_progress_rises_to_the_end_and_a_stop_is_no_result():
    told = []
    rank_guards(level(fork(north(), south())), FEW, RunOptions(progress=lambda *step: told.append(step)))
    assert told == sorted(told) and told[-1] == (3, 3)
    options = RunOptions(progress=lambda done, _: options.stop.set() if done > 1 else None)
    with pytest.raises(CancelledError):
        rank_guards(level(fork(north(), south())), variants.FEW, options)
