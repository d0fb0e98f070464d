"""The skill that made some telemetry is found again, and the fit says when it is poor or unsure."""

from dataclasses import replace

import pytest

import stealthlab
from stealthlab.planner.players.attempts import Players
from tests import scenes
from tests.telemetry import telemetry_of


def fit_of(folder, scene, skill, count, change=lambda run: run, **options):
    runs = Players(scenes.occupancy(scene)).play(count, skill, seed=77).playthroughs
    (path := folder / "log.csv").write_text(telemetry_of(map(change, runs), **options))
    return stealthlab.playtests(scenes.level_file(scene), path, attempts=200).summary()["fit"]


def differing(fit):
    return [name for name, match in fit["features"].items() if match["differs"]]


@pytest.mark.parametrize("skill", [0.2, 0.5, 0.8])
def test_the_skill_is_recovered_from_four_rows_a_second(tmp_path, skill):
    fit = fit_of(tmp_path, scenes.outpost(), skill, 200)
    assert fit["skill"] == pytest.approx(skill, abs=0.15)
    assert fit["interval"][0] <= skill <= fit["interval"][1] and differing(fit) == []


def test_without_events_the_fit_uses_the_movement_alone(tmp_path):
    fit = fit_of(tmp_path, scenes.outpost(), 0.2, 200, with_events=False)
    assert fit["skill"] == pytest.approx(0.2, abs=0.15)
    assert list(fit["features"]) == ["duration", "waiting", "distance", "waiting_place"]


def test_two_runs_do_not_settle_the_skill(tmp_path):
    low, high = fit_of(tmp_path, scenes.outpost(), 0.5, 2)["interval"]
    assert high - low > 0.5


def test_people_who_dawdle_fit_no_skill(tmp_path):
    def slowed(run):
        points, events = run.points.copy(), run.events.copy()
        points["time"], events["start"] = 3 * points["time"], 3 * events["start"]
        return replace(run, points=points, events=events)

    assert "duration" in differing(fit_of(tmp_path, scenes.outpost(), 0.5, 100, slowed))
