"""Routes in `compare` and `check`."""

import pytest

from stealthlab.planner.settings import Settings
from stealthlab.planner.studies.check import check
from stealthlab.planner.studies.compare import compare, summarize_comparison
from stealthlab.sandbox.wording.studies import comparison as words
from stealthlab.sandbox.wording.studies.checks import found_cell
from tests import scenes
from tests.planner.routes.plans import fork

SETTINGS = Settings(200, attempts=20)
NORTH, SOUTH = (f"Through the doorways at (6, {y}) and (14, 5)." for y in (2, 8))


def fates(*variants, settings=SETTINGS):
    comparison = compare([scenes.level_file(scene).level for scene in variants], settings, with_proof=False)
    rows = summarize_comparison(comparison)["levels"][1]["routes"]
    return {row["description"]: row["change"] for row in rows}, words.side_findings(comparison, comparison.sides[1])[1]


def test_a_doorway_that_is_walled_up_loses_its_route_and_one_that_is_cut_gains_it():
    lost, line = fates(fork(), fork(1.25))
    assert lost == {NORTH: "changed", SOUTH: "lost"} and "It loses 1 route." in line
    assert fates(fork(1.25), fork())[0] == {NORTH: "changed", SOUTH: "gained"}


def test_another_seed_or_a_doorway_on_every_route_changes_none():
    same = {NORTH: "same", SOUTH: "same"}
    assert fates(fork(), fork(), settings=[SETTINGS, Settings(200, seed=1, attempts=20)])[0] == same
    porch = fork()["walls"] + [scenes.rect(17, 0, 0.4, 4), scenes.rect(17, 6, 0.4, 4)]
    assert fates(fork(), fork() | {"walls": porch})[0] == same


def test_a_guard_in_a_doorway_changes_its_route():
    guarded = fork() | {"enemies": [scenes.sentry((6.2, 8), range=1.5, health=5)]}
    assert fates(fork(), guarded)[0][SOUTH] == "changed"


@pytest.mark.parametrize(
    ("scene", "routes"), [(fork(), 2), (fork(1.25), 1), (scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), 0)]
)
def test_least_routes_counts_doorways_and_not_pillars(scene, routes):
    (checked,) = check(
        [scenes.level_file(scene | {"expect": {"least_routes": 2}}).level], Settings(60, 2000, attempts=5)
    )
    (expectation,) = checked.expectations
    assert (expectation.found, checked.passed) == (routes, routes == 2)
    assert found_cell(checked, expectation).startswith(f"{routes} route")
