"""Batches: the same however they are played, summed up truly, and quick to stop."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from stealthlab.assets import bundled_levels
from stealthlab.engine.errors import InputError
from stealthlab.engine.horde.simulation import Simulation
from stealthlab.engine.level.file import load_level
from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.director_runs.heat import RunHeat
from stealthlab.planner.director_runs.recording import Recording
from stealthlab.planner.director_runs.summary import summarize_runs
from stealthlab.planner.settings import RunSettings
from tests import audit, scenes

LEVEL = scenes.level_file(scenes.building(3)).level
SETTINGS = RunSettings(6, 7, "expert")
ENDLESS_BATCH = """
import multiprocessing, signal, sys, threading, time
from stealthlab.planner.director_runs.batch import direct
from stealthlab.planner.settings import RunSettings
from tests import scenes

def announce():
    while len(multiprocessing.active_children()) < 2:
        time.sleep(0.01)
    time.sleep(0.2)
    print("starting", flush=True)

signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell has its background jobs ignore it
threading.Thread(target=announce, daemon=True).start()
try:
    level = scenes.level_file(scenes.corridor()).level
    direct(level, RunSettings(10_000), workers=2, observer=lambda done: done == 1 and print("playing", flush=True))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.fixture(scope="module")
def runs():
    return direct(LEVEL, SETTINGS, workers=1)


def logs(runs):
    return [record.events for record in runs.records]


def test_one_seed_gives_the_same_with_two_workers_or_an_executor(runs):
    done = []
    with ThreadPoolExecutor(2) as threads:
        others = direct(LEVEL, SETTINGS, workers=2, observer=done.append), direct(LEVEL, SETTINGS, executor=threads)
    assert done == [1, 2, 3, 4, 5, 6]
    assert multiprocessing.active_children() == []
    for other in others:
        assert logs(other) == logs(runs)
        assert summarize_runs(other) | {"seconds": 0} == summarize_runs(runs) | {"seconds": 0}
        assert all(np.array_equal(other.maps.counts(kind), runs.maps.counts(kind)) for kind in RunHeat)


def test_runs_and_seeds_differ(runs):
    every = logs(runs) + logs(direct(LEVEL, RunSettings(2, 8, "expert"), workers=1))
    assert len(set(map(str, every))) == 8


def test_a_recording_has_the_same_log_and_shows_any_moment_again(runs):
    recording, places = Recording(Simulation(runs.arena, 7, 2, "expert", SETTINGS.skill)), {}
    while not recording.simulation.ending:
        recording.step()
        places[recording.simulation.time] = recording.simulation.entities.bodies["x"].copy()
    assert recording.log == logs(runs)[2]
    assert recording.length == pytest.approx(recording.log[-1]["t"])
    for time in list(places)[::-17]:
        moment = recording.at(time)
        assert moment.bodies["x"] == pytest.approx(places[time], abs=1e-4)
        assert (
            moment.director_state.phase
            == [e["phase"] for e in audit.events(recording.log, "phase") if e["t"] <= time][-1]
        )
    assert np.array_equal(recording.at(-1).bodies, recording.at(0).bodies)
    assert np.array_equal(recording.at(1e6).bodies, recording.at(recording.length).bodies)


def test_the_summary_and_the_heat_agree_with_the_log(runs):
    summary, events = summarize_runs(runs), [event for log in logs(runs) for event in log]
    ends, seconds = audit.events(events, "end"), sum(log[-1]["t"] for log in logs(runs))
    wipes = len(audit.events(ends, "end", outcome="wipe"))
    assert summary["outcomes"] == {"safe_room": 6 - wipes, "wipe": wipes, "timeout": 0}
    assert summary["simulated_seconds"] == pytest.approx(seconds)
    assert summary["wipe_rate"]["interval"] == pytest.approx(
        stats.binomtest(wipes, 6).proportion_ci(method="wilson"), abs=1e-3
    )
    peaks = len(audit.events(events, "phase", phase="peak"))
    assert summary["peaks_per_minute"] == pytest.approx(60 * peaks / seconds, abs=1e-3)
    marks = [event for event in events if event["event"] in ("phase", "end")]
    for phase, share in summary["phase_shares"].items():
        spans = [marks[i + 1]["t"] - mark["t"] for i, mark in enumerate(marks) if mark.get("phase") == phase]
        assert share == pytest.approx(sum(spans) / seconds, abs=1e-3)
    assert runs.maps.counts(RunHeat.SPAWNS).sum() == len(audit.events(events, "spawn"))
    assert runs.maps.counts(RunHeat.DOWNS).sum() == len(audit.events(events, "down")) > 0
    assert runs.maps.counts(RunHeat.MOVEMENT).max() == 6


def test_an_empty_level_is_one_long_lull_and_says_that_it_had_no_place():
    summary = summarize_runs(direct(scenes.level_file(scenes.room((80, 6), goal=(79, 3))).level, SETTINGS, workers=1))
    assert summary["longest_lull"] == summary["duration"]
    assert (summary["variety"], summary["ambushes"]) == (1, [])
    assert sum(summary["no_place"].get(boss, 0) for boss in ("tank", "witch")) == 6


def test_wipes_rise_with_difficulty_and_fall_with_skill():
    level = load_level(bundled_levels()["clinic"]).level

    def wipes(difficulty, skill=SETTINGS.skill):
        return summarize_runs(direct(level, RunSettings(10, 0, difficulty, skill), workers=1))["outcomes"]["wipe"]

    easy, normal, advanced, expert = map(wipes, ("easy", "normal", "advanced", "expert"))
    assert easy <= normal <= advanced <= expert
    assert normal + 5 <= expert
    assert wipes("advanced", 0) > advanced


@pytest.mark.parametrize(
    "keys", [{"runs": 0}, {"seed": -1}, {"difficulty": "hard"}, {"skill": 1.1}, {"skill": float("nan")}]
)
def test_bad_settings_are_named(keys):
    with pytest.raises(InputError, match=f"^{next(iter(keys))} must be"):
        RunSettings(**keys)


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(("moment", "killed"), [("starting", False), ("playing", False), ("playing", True)])
def test_no_worker_outlives_ctrl_c_or_its_parent(moment, killed):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-c", ENDLESS_BATCH], cwd=Path(__file__).parents[3], **pipes) as batch:
        try:
            assert f"{moment}\n" in iter(batch.stdout.readline, "")
            batch.kill() if killed else os.killpg(batch.pid, signal.SIGINT)
            errors = batch.communicate(timeout=60)[1]  # the pipes stay open while any worker lives
        except BaseException:
            os.killpg(batch.pid, signal.SIGKILL)
            raise
    assert "Traceback" not in errors
    assert batch.returncode == (-signal.SIGKILL if killed else 130)
