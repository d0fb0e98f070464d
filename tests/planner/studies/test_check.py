from dataclasses import replace
from pathlib import Path

import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.level.draft import Put
from stealthlab.engine.level.expect import Expect
from stealthlab.engine.level.file import load_level
from stealthlab.planner.proof.answers import Stealth
from stealthlab.planner.results.summary import summarize
from stealthlab.planner.run import analyze
from stealthlab.planner.settings import Settings
from stealthlab.planner.studies import trials
from stealthlab.planner.studies.check import (
    FROM_ATTEMPTS,
    FROM_PROOF,
    FROM_RUNS,
    FROM_SEARCHES,
    MOST_KEYS,
    NO_IDLE_GUARDS,
    check,
)
from stealthlab.sandbox.editor.document import Document
from stealthlab.sandbox.sources import open_source
from tests import scenes
from tests.variants import PLAYED, blinker, fork, level, north, prisoner, south


def failures(scene, **expect):
    (checked,) = check([level(scene | {"expect": expect})], Settings(30, 500, attempts=60))
    assert len(checked.expectations) == len(expect)
    return {each.key for each in checked.expectations if not each.passed}


def test_every_key_of_the_table_is_checked():
    assert (
        FROM_PROOF.keys()
        | FROM_SEARCHES.keys()
        | FROM_ATTEMPTS
        | FROM_RUNS
        | {*MOST_KEYS, NO_IDLE_GUARDS, "least_routes", "skill"}
        == Expect.model_fields.keys()
    )


def test_expectations_hold_or_fail_by_the_figures():
    """Either way has one fight of 1 s at 5 a second, and the walk is about 12 m at 3.5 m/s."""
    shut, unguarded = fork(north(), south()), fork()
    fights = {"stealth": "impossible", "median_health_lost": (5, 5), "mean_kills": (1, 2), "never_seen": (0, 0)}
    walks = {"stealth": "possible", "least_slack": 1000, "fastest_unseen": (3.2, 4)}
    both = {"success_ratio": (0.9, 1), "median_completion_time": (3, float("inf")), "mean_packs_used": (0, 0)}
    assert failures(shut, **fights, **both) == failures(unguarded, **walks, **both) == set()
    assert failures(unguarded, **fights) == fights.keys() and failures(shut, **walks) == walks.keys()


def test_a_least_slack_is_held_to_the_gap_between_looks():
    scene = scenes.room(enemies=[blinker()])  # away for 4 s, so that the slack is under 2
    assert not failures(scene, least_slack=1, slack=(1, 2))
    assert failures(scene, least_slack=2.5, slack=(0, 1)) == {"least_slack", "slack"}


def test_a_slack_that_is_unlimited_or_only_a_bound_meets_no_upper_end(monkeypatch):
    assert failures(fork(), slack=(0, 1000)) and not failures(fork(), slack=(1000, float("inf")))
    summarize_proof, scene = trials.summarize_proof, scenes.room(enemies=[blinker()])
    monkeypatch.setattr(trials, "summarize_proof", lambda proof: summarize_proof(proof) | {"slack_exhaustive": False})
    assert failures(scene, slack=(1, 2)) and not failures(scene, slack=(1, float("inf")), least_slack=1)


def test_ranges_hold_the_attempts_that_analyze_gives_at_the_stated_skill(monkeypatch):
    scene = scenes.room(enemies=[blinker(1)], expect={"skill": 0.1, "finished": (0, 1), "unseen": (1, 1)})
    alone = summarize(analyze(level(scene), replace(PLAYED, skill=0.1), with_curve=False))["attempts"]
    monkeypatch.delattr(trials, "analyze")
    monkeypatch.delattr(trials, "prove")
    (checked,) = check([level(scene)], PLAYED)
    assert [(each.found, each.passed) for each in checked.expectations] == [
        (alone["finished"]["share"], True),
        (alone["unseen"]["share"], False),
    ]
    (unplayed,) = check([level(scene)], replace(PLAYED, attempts=0))
    assert [each.passed for each in unplayed.expectations] == [False, False]


def test_a_table_that_asks_nothing_of_the_attempts_plays_none():
    (checked,) = check([level(fork(expect={"stealth": "possible", "mean_kills": (0, 0)}))], PLAYED)
    assert checked.passed and checked.attempts is None and checked.proof["slack"] is None


def test_an_idle_guard_fails_and_is_named():
    expect = {"no_idle_guards": True}
    levels = [
        level(fork(*enemies, expect=expect)) for enemies in ([north(), south(), prisoner()], [north(), south()], [])
    ]
    assert [(one.passed, one.idle_guards) for one in check(levels, PLAYED)] == [
        (False, ["prisoner"]),
        (True, []),
        (True, []),
    ]


def test_a_guard_who_only_limits_the_slack_is_not_idle():
    scene = scenes.room(enemies=[blinker()], expect={"no_idle_guards": True})
    assert check([level(scene)], replace(PLAYED, attempts=2))[0].passed  # too few to show any change


def test_what_cannot_be_measured_or_proven_fails(monkeypatch):
    assert failures(scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), median_health_lost=(0, 100))
    prove = trials.prove
    monkeypatch.setattr(
        trials, "prove", lambda *given, **keys: replace(prove(*given, **keys), stealth=Stealth.UNDECIDED)
    )
    assert failures(fork(), stealth="possible") and failures(fork(), stealth="impossible")


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ({"stealth": "undecided"}, "expect.stealth: must be 'possible'"),
        ({"least_slak": 1}, "did you mean 'least_slack'"),
        ({"never_seen": (20, 80)}, "at most 1"),
        ({"mean_kills": (2, 1)}, "smaller number first"),
        ({"mean_kills": 2}, "[least, most]"),
        ({"mean_kills": (0, float("nan"))}, "expect.mean_kills[1]"),
    ],
)
def test_a_bad_table_is_a_mistake_in_the_level(expect, words):
    with pytest.raises(InputError) as raised:
        level(fork(expect=expect))
    assert words in str(raised.value)


def test_the_editor_keeps_the_table(tmp_path):
    table = '\n[expect]  # for CI\nstealth = "possible"\nmean_kills = [0, inf]\n'
    Path(path := tmp_path / "level.toml").write_text(scenes.toml_of(fork()) + table)
    document = Document(open_source(str(path)))
    document.commit(document.draft.changed([Put(("player", "speed"), 2)]))
    document.save()
    assert path.read_text().endswith(table) and load_level(path).level.player.speed == 2
