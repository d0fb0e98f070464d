"""Real runs on a level with verbs."""

import numpy as np
import pytest

from stealthlab.engine.errors import InputError
from stealthlab.engine.rules.events import Event
from stealthlab.planner.playtests.clean import clean_runs
from stealthlab.planner.playtests.playtests import fit_playtests, summarize_playtests, summarize_real
from stealthlab.planner.playtests.reading import read_runs
from stealthlab.planner.settings import Settings
from stealthlab.sandbox.wording.playtests import figure_rows
from tests import scenes, stealth_levels

SCENE = stealth_levels.short_sight()
SCENE["player"] |= {"sneak_speed": 0.8, "takedown": 1, "stones": 1}
SCENE["enemies"][0]["notice"] = 5
LEVEL = scenes.level_file(SCENE).level


def crossing(name, speed, *events):
    """Four rows a second, rounded to centimetres."""
    end = 10 / speed
    rows = [f"{name},{t:.2f},{1 + speed * t:.2f},3.3,," for t in np.arange(0, end, 0.25)]
    return [*rows, *(f"{name},2,,,{event}" for event in events), f"{name},{end:.2f},11,3.3,finished,"]


def read(folder, *runs):
    (path := folder / "runs.csv").write_text("\n".join(["run,t,x,y,event,what", *(row for run in runs for row in run)]))
    return read_runs([path], LEVEL)


def test_telemetry_is_clean_only_if_the_rules_sense_nothing_and_it_records_no_trace(tmp_path):
    traces = ("threw,", "took_down,guard", "body_found,")
    real = read(
        tmp_path, crossing(0, 0.81), crossing(1, 3.5), *(crossing(2 + i, 0.8, one) for i, one in enumerate(traces))
    )
    assert clean_runs(scenes.occupancy(SCENE), real).tolist() == [True, False, False, False, False]
    assert real.playthroughs.unseen.tolist() == [True, True, True, True, False]
    assert real.playthroughs.of(Event.TAKEDOWN)[0][["start", "end"]].tolist() == [(1, 2)]


def test_sneaking_is_not_waiting(tmp_path):
    assert summarize_real(read(tmp_path, crossing(0, 0.8)), LEVEL)["waiting"]["max"] == 0


def test_a_takedown_must_name_an_enemy(tmp_path):
    with pytest.raises(
        InputError, match=r"runs.csv:\d+: .* enemy who was taken down, not 'gaurd'; did you mean 'guard'"
    ):
        read(tmp_path, crossing(0, 3, "took_down,gaurd"))


def test_what_a_game_never_records_has_no_figure_and_sneaking_is_no_odd_speed(tmp_path):
    real = read(tmp_path, crossing(0, 0.8), crossing(1, 0.8, "threw,"))
    summary = summarize_playtests(fit_playtests(LEVEL, real, Settings(attempts=100), workers=1))
    cells = {label: cell for label, cell, _ in figure_rows(summary)}
    assert (cells["Stones, mean"], cells["Takedowns, mean"], cells["Glimpses, mean"]) == ("0.5", "–", "–")
    assert cells["Finished clean"].startswith("50%") and not summary["doubts"]["odd_speed"]
