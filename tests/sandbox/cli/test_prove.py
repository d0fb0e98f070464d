"""`stealthlab prove`, and `--style all`."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from stealthlab.planner.styles import STYLES
from tests import oracle, scenes
from tests.scenes import room, sentry

SHUT = room(name="[bold]Shut", grid={"horizon": 10}, enemies=[sentry((6, 3), range=4, name="[red]gate")])
POSSIBLE = ["alcove", "cameras", "cargo-dock", "simple-weak-enemy", "simple-strong-enemy", "simple-frail-player"]
BOSSES = ["boss-no-pack", "boss-far-pack", "boss-near-pack", "boss-four-packs"]


def written(scene, name="level.toml"):
    Path(name).write_text(scenes.toml_of(scene))
    return name


def test_the_saved_playthroughs_are_unseen(command):
    scene = scenes.outpost()
    status, printed, _ = command("prove", written(scene), "--out", "proof", "--json")
    summary = json.loads(printed)
    assert (status, summary["stealth"]) == (0, "possible") and summary == json.loads(
        Path("proof/summary.json").read_text()
    )
    fastest, safest = (json.loads(Path("proof", name).read_text()) for name in ("playthroughs.jsonl", "safest.jsonl"))
    judge = oracle.Oracle(scene, 90)
    assert judge.faults(fastest) == judge.faults(safest) == fastest["fights"] == []
    assert fastest["points"][-1][0] == summary["fastest"]


def test_an_impossible_level_names_its_blocker_as_written(command):
    status, printed, _ = command("prove", written(SHUT), "--out", "proof")
    assert status == 0 and "Stealth is impossible" in printed and "[red]gate closes the way" in printed
    assert Path("proof/playthroughs.jsonl").read_text() == ""


def test_a_proof_and_searches_never_spoil_each_others_folder(command):
    level = written(room())
    assert (
        command("prove", level, "--out", "proof")[0]
        == command("analyze", level, "--out", "found", "--searches", "5")[0]
        == 0
    )
    before = {path: path.read_bytes() for path in Path().glob("*/*")}
    assert "holds the results of `analyze`" in command("prove", level, "--out", "found")[2]
    assert "holds the results of `prove`" in command("analyze", level, "--out", "proof")[2]
    assert {path: path.read_bytes() for path in before} == before
    assert command("prove", "found")[0] == command("analyze", "proof", "--searches", "5")[0] == 0


def test_every_style_has_a_row(command):
    status, printed, _ = command("analyze", written(room()), "--style", "all", "--searches", "5")
    assert status == 0 and all(style in printed for style in STYLES)


@pytest.mark.parametrize("name", POSSIBLE + BOSSES)
def test_the_reference_levels(command, reference, name):
    level = str(reference / f"levels/{name}.toml")
    summary = json.loads(command("prove", level, "--out", "proof", "--json")[1])
    expected = ("possible", None, []) if name in POSSIBLE else ("impossible", "watched", ["e4"])
    assert (summary["stealth"], summary["reason"], summary["blockers"]) == expected
    subprocess.run([sys.executable, "-B", reference / "referee.py", level, "proof/playthroughs.jsonl"], check=True)
