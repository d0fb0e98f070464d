"""`stealthlab direct`."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests import scenes

PICTURES = {"movement.png", "damage.png", "downs.png", "spawns.png", "intensity.png"}
FILES = {
    "events.jsonl",
    "runs.jsonl",
    "summary.json",
    "heat.npz",
    "heat.csv",
    "report.html",
    "level.toml",
    ".stealthlab.json",
}
ALONE = ("--workers", 1)


def saved(scene):
    Path("level.toml").write_text(scenes.toml_of(scene), "utf-8")
    return "level.toml"


def test_it_writes_the_log_the_summary_and_the_pictures(command):
    options = ("--runs", 3, "--seed", 4, "--difficulty", "easy", "--skill", 0.8, *ALONE)
    status, printed, _ = command("direct", "clinic", *options, "--out", "out", "--json")
    summary = json.loads(printed)
    assert status == 0 and summary == json.loads(Path("out/summary.json").read_text())
    assert [summary[key] for key in ("runs", "seed", "difficulty", "skill")] == [3, 4, "easy", 0.8]
    assert {path.name for path in Path("out").iterdir()} == FILES | PICTURES
    events = [json.loads(line) for line in Path("out/events.jsonl").read_text().splitlines()]
    order = [(event["run"], event["t"]) for event in events]
    assert order == sorted(order)
    assert sum(event["t"] for event in events if event["event"] == "end") == pytest.approx(summary["simulated_seconds"])


def test_the_table_names_the_skill_and_the_scale(command):
    printed = command("direct", "clinic", "--runs", 2, *ALONE)[1]
    for words in (
        "skill 0.5",
        "scaled by 0.5",
        "Wipe rate",
        "95% interval",
        "Peaks a minute",
        "relax",
        "lull",
        "Variety",
    ):
        assert words in printed
    assert "predictable ambushes" in printed


def test_with_nowhere_unseen_the_run_finishes_and_says_so(command):
    status, printed, _ = command(
        "direct", saved(scenes.room(size=(40, 6), goal=(39, 3))), "--runs", 2, *ALONE, "--out", "out"
    )
    assert status == 0 and "had no place" in printed
    assert '"spawn"' not in Path("out/events.jsonl").read_text()


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (scenes.room(walls=[scenes.rect(5, 0, 1, 6)]), "goal.at: the safe room at (9, 3) cannot be reached"),
        (
            scenes.room(walls=[scenes.rect(5, 0, 1, 2)], loot_spots=[{"at": [5.5, 1]}]),
            "loot_spots[0].at: (5.5, 1) is inside",
        ),
    ],
)
def test_a_bad_level_is_refused_with_its_place(command, scene, message):
    status, _, errors = command("direct", saved(scene), "--runs", 2, "--out", "out")
    assert status == 2 and errors.startswith("level.toml:") and message in errors
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--runs", "0"], "--runs must be"),
        (["--runs", "1", "--skill", "2"], "--skill must be"),
        (["--runs", "1", "--skill", "nan"], "--skill must be"),
        (["--runs", "1", "--difficulty", "hard"], "expert"),
        (["--out", "out"], "give --runs"),
    ],
)
def test_bad_options_are_refused(command, options, message):
    status, _, errors = command("direct", "clinic", *options)
    assert status == 2 and message in errors


def test_neither_command_spoils_the_others_results(command):
    level = saved(scenes.room())
    assert command("analyze", level, "--searches", 2, "--out", "a")[0] == 0
    assert command("direct", level, "--runs", 1, "--out", "d")[0] == 0
    assert "results of `analyze`" in command("direct", level, "--runs", 1, "--out", "a")[2]
    assert "results of `direct`" in command("analyze", level, "--out", "d")[2]
    assert command("render", "d", "-o", "p.png")[0] == 2


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_it_plays_a_batch_which_then_opens_as_a_table(process):
    printed, errors = process("direct", saved(scenes.room())).communicate(timeout=120)
    assert b"no display" in errors and b"20 runs" in printed and Path("level-runs/intensity.png").exists()
    assert process("level-runs").communicate(timeout=120)[0] == printed


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_ends_a_batch_with_no_traceback(process):
    guard = {"at": [3, 1], "patrol": [{"to": [7, 1]}, {"to": [3, 1]}]}
    scene = scenes.room(walls=[scenes.rect(4, 0, 1, 2)], enemies=[guard])
    child = process("direct", saved(scene | {"director": {"holdout": 1000}}), "--runs", "10000", "--workers", "2")
    assert b"warning" in child.stderr.readline()
    with pytest.raises(subprocess.TimeoutExpired):
        child.wait(4)
    child.send_signal(signal.SIGINT)
    errors = child.communicate(timeout=120)[1]  # the workers hold the pipe too, so this also waits for their end
    assert (child.returncode, errors.strip()) == (130, b"Stopped.")
