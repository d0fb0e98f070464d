"""Saving a proof. Its folder has a summary and a level like any results, so that its witness can be checked."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path

from stealthlab.engine.level.file import LevelFile
from stealthlab.engine.play.playthrough import Playthrough, Playthroughs
from stealthlab.planner.proof.answers import Proof
from stealthlab.planner.proof.summary import summarize_proof
from stealthlab.planner.results.files import PLAYTHROUGHS
from stealthlab.planner.results.folder import write_folder
from stealthlab.planner.results.risk import risks_of
from stealthlab.planner.results.saving import json_lines, results_contents

SAFEST = "safest.jsonl"
FILES = PLAYTHROUGHS, SAFEST


def save_proof(
    folder: str | PathLike[str], level_file: LevelFile, proof: Proof, extra: Mapping[str, bytes] | None = None
) -> None:
    """`extra` holds more files by name, such as pictures."""

    def lines(run: Playthrough | None) -> Iterator[bytes]:
        runs = run.alone() if run else Playthroughs.joined([])
        return json_lines(runs, risks_of(proof.occupancy, runs), level_file.level.enemy_names)

    files = {PLAYTHROUGHS: lines(proof.witness), SAFEST: lines(proof.slack.route if proof.slack else None)}
    write_folder(*results_contents(Path(folder), level_file, summarize_proof(proof), files, extra or {}))
